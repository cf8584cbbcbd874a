//! Patterns and styles, as designers write them.

mod built_in;
mod layers;
mod pattern;

pub use built_in::BuiltIn;
pub use layers::{Layers, Symbol};
pub use pattern::{BrickColor, LDrawPart, Pattern, Rotations, Shape};

use crate::text::{self, ParseError, Version};
use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de};

/// An ordered list of patterns, and the cells that they are laid in. Its files end in `.style.ron`.
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrickStyle {
    /// The file format's version.
    #[serde(skip_serializing_if = "Version::is_implied")]
    pub version: Version,
    /// What the style is called.
    pub name: String,
    /// A cell's height in cell widths: 1.2 for bricks, which is the default, 0.4 for plates, or 1
    /// for cubes. From 0.1 to 10.
    #[serde(deserialize_with = "cell_height")]
    pub cell_height: f32,
    /// Whether seams are staggered and loose bricks are laid again. On by default.
    pub interlock: bool,
    /// Whether patterns or voxels take turns. Patterns by default.
    #[serde(skip_serializing_if = "text::is_default")]
    pub order: Order,
    /// The patterns, from the first choice to the last.
    pub patterns: Vec<StylePattern>,
    /// The brick for each voxel that is left. Its layers must be `[["1"]]`.
    #[serde(deserialize_with = "filler")]
    pub filler: Pattern,
}

/// The order in which a style is laid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// Each pattern is placed wherever it matches before the next is tried, so early ones get
    /// every place that they want.
    #[default]
    ByPattern,
    /// Each voxel in turn, from the bottom up, starts the first pattern that fits there. Pieces pack
    /// tightly and mix. Patterns with no `1` follow afterwards.
    ByVoxel,
}

/// A pattern in a style.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StylePattern {
    /// Written in the style itself.
    Pattern(Pattern),
    /// Kept in a `.pattern.ron` file, which styles can share.
    File(Linked<Pattern>),
}

/// An asset that a file names by its path, relative to that file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Linked<A: Asset> {
    /// The path, as it is written.
    pub path: String,
    /// The asset. The loaders fill it in.
    #[serde(skip)]
    pub handle: Option<Handle<A>>,
}

/// Links with a path are equal whether or not they have been loaded.
impl<A: Asset> PartialEq for Linked<A> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && (!self.path.is_empty() || self.handle == other.handle)
    }
}

impl Default for BrickStyle {
    fn default() -> Self {
        let filler = Pattern { name: "filler".into(), ..default() };
        Self {
            version: default(),
            name: "style".into(),
            cell_height: 1.2,
            interlock: true,
            order: default(),
            patterns: Vec::new(),
            filler,
        }
    }
}

impl BrickStyle {
    /// Reads the text of a style file. Patterns named by path are not loaded.
    pub fn from_ron(text: &str) -> Result<Self, ParseError> {
        text::parse(text)
    }

    /// The text of a style file: one line a field, with defaults left out.
    pub fn to_ron(&self) -> String {
        text::print(&Self { version: Version::STATED, ..self.clone() }, 3)
    }

    /// The patterns that are written in the style itself, and its filler.
    pub fn inline_patterns_mut(&mut self) -> impl Iterator<Item = &mut Pattern> {
        let inline = self.patterns.iter_mut().filter_map(|entry| match entry {
            StylePattern::Pattern(pattern) => Some(pattern),
            StylePattern::File(_) => None,
        });
        inline.chain([&mut self.filler])
    }
}

impl From<Pattern> for StylePattern {
    fn from(pattern: Pattern) -> Self {
        Self::Pattern(pattern)
    }
}

impl From<Handle<Pattern>> for StylePattern {
    fn from(handle: Handle<Pattern>) -> Self {
        Self::File(handle.into())
    }
}

impl<A: Asset> From<Handle<A>> for Linked<A> {
    fn from(handle: Handle<A>) -> Self {
        Self {
            path: handle.path().map(|path| format!("/{path}")).unwrap_or_default(),
            handle: Some(handle),
        }
    }
}

fn cell_height<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    let height = f32::deserialize(input)?;
    crate::grid::check_cell_height(height).map(|()| height).map_err(de::Error::custom)
}

fn filler<'de, D: Deserializer<'de>>(input: D) -> Result<Pattern, D::Error> {
    let filler = <Pattern as Deserialize>::deserialize(input)?;
    filler.check_filler().map(|()| filler).map_err(de::Error::custom)
}
