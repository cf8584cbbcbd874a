//! What the text files have in common: RON, a version, and errors that say where.

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use thiserror::Error;

/// What is wrong with a pattern, style or palette file, and where.
#[derive(Clone, Debug, Error, PartialEq)]
#[error("line {line}, column {column}: {cause}")]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1.
    pub column: usize,
    /// What is wrong.
    pub cause: String,
}

/// The version of the file formats. Reading a newer one is an error; leaving it out means 1.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Version {
    /// Only a file's outermost value states its version.
    is_stated: bool,
}

impl Version {
    const CURRENT: u32 = 1;
    pub(crate) const STATED: Self = Self { is_stated: true };

    pub(crate) fn is_implied(&self) -> bool {
        !self.is_stated
    }
}

impl PartialEq for Version {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        Version::CURRENT
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            Self::CURRENT => Ok(Self::default()),
            0 => Err("there is no format version 0; the first is 1".into()),
            _ => Err(format!(
                "format version {version} is newer than {}, the last that this brickify reads",
                Self::CURRENT
            )),
        }
    }
}

fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ParseError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    options().from_str(&text).map_err(|error| ParseError {
        line: error.span.end.line,
        column: error.span.end.col,
        cause: error.code.to_string(),
    })
}

/// Values nested deeper than `depth` stay on one line.
pub(crate) fn print(value: &impl Serialize, depth: usize) -> String {
    let style = ron::ser::PrettyConfig::new().depth_limit(depth).new_line("\n");
    options().to_string_pretty(value, style).expect("plain data can always be written") + "\n"
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
