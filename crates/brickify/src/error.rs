use bevy::math::U64Vec3;
use thiserror::Error;

/// Why a model could not be turned into bricks.
#[derive(Clone, Debug, Error, PartialEq)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum BrickifyError {
    #[error("{path} could not be loaded: {cause}")]
    Load { path: String, cause: String },
    #[error("{0} does not exist, and is not being loaded")]
    MissingAsset(String),
    #[error("the model has no triangles with any area")]
    NoTriangles,
    #[error("the model leaves no voxels: it is empty or wholly transparent")]
    NoVoxels,
    #[error("mesh {mesh} cannot be used: {cause}")]
    Mesh { mesh: String, cause: String },
    #[error("the texture of mesh {mesh} cannot be read: {cause}")]
    Texture { mesh: String, cause: String },
    #[error("{name} must be {wanted}, but is {value}")]
    Setting { name: &'static str, wanted: String, value: String },
    #[error(
        "a grid of {0} cells is past the limit of {sides} cell widths a side and {cells} cells in all",
        sides = crate::Grid::MAX_SIZE,
        cells = crate::Grid::MAX_CELLS
    )]
    GridTooLarge(U64Vec3),
    #[error(
        "{0} voxels are past the limit of {limit}: choose a smaller size or a shell",
        limit = crate::Voxels::MAX_COUNT
    )]
    TooManyVoxels(usize),
    #[error(
        "it would take at least {0} bricks, past the limit of {limit}: choose a smaller size or a shell",
        limit = crate::Layout::MAX_BRICKS
    )]
    TooManyBricks(usize),
    #[error("pattern \"{pattern}\" cannot be used: {cause}")]
    Pattern { pattern: String, cause: String },
    #[error("the work was cancelled")]
    Cancelled,
}

pub(crate) type Result<T, E = BrickifyError> = std::result::Result<T, E>;

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    wanted: impl ToString,
    value: impl ToString,
) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(BrickifyError::Setting { name, wanted: wanted.to_string(), value: value.to_string() })
    }
}
