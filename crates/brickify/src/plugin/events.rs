use crate::BrickifyError;
use bevy::prelude::*;

/// Triggered on an entity when all its bricks are there, after each build. Edits and frames of
/// animation do not count.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Brickified {
    /// The entity with `Brickify` or `BakedBricks`.
    pub entity: Entity,
    /// The number of bricks.
    pub bricks: usize,
    /// The number of voxels.
    pub voxels: usize,
}

/// Triggered on an entity, and logged, when it cannot be built. Any earlier bricks stay, and it is
/// tried again when its settings or assets change.
#[derive(EntityEvent, Clone, Debug)]
pub struct BrickifyFailed {
    /// The entity with `Brickify` or `BakedBricks`.
    pub entity: Entity,
    /// What went wrong.
    pub error: BrickifyError,
}

pub(super) fn fail(commands: &mut Commands, entity: Entity, error: BrickifyError) {
    error!("{entity} could not be brickified: {error}");
    commands.trigger(BrickifyFailed { entity, error });
}
