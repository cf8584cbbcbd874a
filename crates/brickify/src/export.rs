//! Writes a build to files.

mod baked;
mod glb;
mod ldraw;
mod parts_list;
mod report;
mod vox;

pub use baked::BakedError;

use crate::{Build, ColorPalette, Layout, Plastic, Swatch};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use thiserror::Error;

/// A kind of file that a [`Build`] can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.ldr`: LDraw, with a building step for each layer.
    LDraw,
    /// `.glb`: binary glTF, with a node for each brick.
    Glb,
    /// `.vox`: MagicaVoxel, with a voxel for each cell in its brick's colour.
    Vox,
    /// `.csv`: how many of each part in each colour.
    PartsList,
    /// `.bricks`: the whole build, which a game loads without voxelizing.
    Baked,
    /// `.json`: voxels, boxes, bricks and timings.
    Report,
}

/// Why a build could not be written.
#[derive(Debug, Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ExportError {
    #[error("the ending {0:?} names no format; use .ldr, .glb, .vox, .csv, .bricks or .json")]
    UnknownFormat(String),
    #[error("a .{} file cannot hold this model: {reason}", format.extension())]
    Unsupported { format: Format, reason: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] =
        [Self::LDraw, Self::Glb, Self::Vox, Self::PartsList, Self::Baked, Self::Report];

    /// Its files' ending, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::LDraw => "ldr",
            Self::Glb => "glb",
            Self::Vox => "vox",
            Self::PartsList => "csv",
            Self::Baked => "bricks",
            Self::Report => "json",
        }
    }

    /// The format that a path's ending names, in any case.
    pub fn of(path: &Path) -> Result<Self, ExportError> {
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        Self::ALL
            .into_iter()
            .find(|format| format.extension().eq_ignore_ascii_case(&ending))
            .ok_or_else(|| ExportError::UnknownFormat(ending.into()))
    }

    fn refuses(self, reason: impl Into<String>) -> ExportError {
        ExportError::Unsupported { format: self, reason: reason.into() }
    }
}

impl Build {
    /// Writes the build in a format. `name` is the model's, for formats that have a place for it.
    pub fn write(
        &self,
        format: Format,
        name: &str,
        output: &mut impl Write,
    ) -> Result<(), ExportError> {
        match format {
            Format::LDraw => ldraw::write(&self.layout, name, output),
            Format::Glb => glb::write(&self.layout, name, output),
            Format::Vox => vox::write(&self.layout, output),
            Format::PartsList => {
                Ok(parts_list::write(&self.layout, output).map_err(io::Error::from)?)
            }
            Format::Baked => Ok(baked::write(self, output)?),
            Format::Report => Ok(report::write(self, output).map_err(io::Error::from)?),
        }
    }

    /// Writes the format that the path's ending names, [atomically](save_atomically).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ExportError> {
        let path = path.as_ref();
        let (format, name) =
            (Format::of(path)?, path.file_stem().unwrap_or_default().to_string_lossy());
        save_atomically(path, |mut output| self.write(format, &name, &mut output))
    }
}

/// Writes a file whole or not at all. Until `write` has succeeded, an existing file is untouched.
pub fn save_atomically<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    // Writing through a link keeps the link.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Unlike a temporary file's, these are the permissions that any new file gets.
    let mut draft =
        tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
    if let Ok(existing) = path.metadata() {
        if existing.permissions().readonly() {
            return Err(
                io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only").into()
            );
        }
        draft.as_file().set_permissions(existing.permissions())?;
    }
    let mut output = BufWriter::new(draft.as_file_mut());
    write(&mut output)?;
    output.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
    draft.persist(&path).map_err(|failed| failed.error)?;
    Ok(())
}

/// Looks up the names and LDraw codes of colours: in the layout's palette, then among real bricks.
fn swatches(layout: &Layout) -> impl Fn(Plastic) -> Swatch {
    let palettes =
        [layout.coloring().palette.clone().unwrap_or_default(), ColorPalette::real_bricks()];
    move |color| {
        let mut named = palettes
            .iter()
            .filter_map(|palette| palette.find(color))
            .filter(|swatch| **swatch != color.into());
        named.next().cloned().unwrap_or(color.into())
    }
}
