//! Changes to the cells of a pattern as a whole.

use bevy::prelude::*;
use brickify::{Layers, Region, Symbol, Voxels};

const SIDES: [IVec3; 4] = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z];

fn window(layers: &Layers, region: Region) -> Layers {
    Layers::from_fn(region.size(), |cell| layers.get(cell + region.min))
}

/// Adds a slice of "anything" on one side, or takes one off if `by` is −1. `None` past the limits.
pub(crate) fn resized(layers: &Layers, side: IVec3, by: i32) -> Option<Layers> {
    let region =
        Region { min: side.min(IVec3::ZERO) * by, max: layers.size() + side.max(IVec3::ZERO) * by };
    (!region.is_empty() && region.size().max_element() <= Layers::MAX_SIDE)
        .then(|| window(layers, region))
}

/// A quarter turn, clockwise as the layers are shown.
pub(crate) fn turned(layers: &Layers) -> Layers {
    let size = layers.size();
    Layers::from_fn(size.zyx(), |cell| layers.get(ivec3(cell.z, cell.y, size.z - 1 - cell.x)))
}

/// Keeps only the conditions straight above, below, left and right of the brick, and trims the rest.
pub(crate) fn loosened(layers: &Layers) -> Layers {
    let matters = |cell: IVec3| {
        [IVec3::ZERO, IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y]
            .iter()
            .any(|&step| layers.get(cell + step).is_body())
    };
    let loose =
        Layers::from_fn(
            layers.size(),
            |cell| if matters(cell) { layers.get(cell) } else { Symbol::Any },
        );
    window(
        &loose,
        Region::around(
            loose.iter().filter(|&(_, symbol)| symbol != Symbol::Any).map(|(cell, _)| cell),
        ),
    )
}

/// The cells around a voxel, turned so that its most open side is on the right, where slopes fall.
pub(crate) fn captured(voxels: &Voxels, centre: IVec3) -> Layers {
    let around = || Region::around([IVec3::ZERO]).grown(IVec3::ONE).cells();
    let outward: IVec3 = around().filter(|&step| !voxels.is_inside(centre + step)).sum();
    let right = SIDES
        .into_iter()
        .rev()
        .max_by_key(|&side| (!voxels.is_inside(centre + side), side.dot(outward)))
        .unwrap_or(IVec3::X);
    Layers::from_fn(IVec3::splat(3), |cell| {
        let step =
            right * (cell.x - 1) + IVec3::Y * (cell.y - 1) + right.cross(IVec3::Y) * (cell.z - 1);
        match (step == IVec3::ZERO, voxels.is_inside(centre + step)) {
            (true, true) => Symbol::Brick,
            (true, false) => Symbol::Add,
            (false, true) => Symbol::Solid,
            (false, false) => Symbol::Air,
        }
    })
}
