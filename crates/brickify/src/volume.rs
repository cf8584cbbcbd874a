//! Storage for what each cell holds: dense bits, and sparse chunks for anything larger.

mod bits;
mod chunks;
mod flood;
mod region;

pub(crate) use bits::{Bits, set_bits};
pub(crate) use chunks::Chunks;
pub(crate) use flood::Start;
pub use region::Region;

use bevy::math::IVec3;

/// The steps to the six cells that share a face with a cell.
pub(crate) const FACES: [IVec3; 6] =
    [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::Y, IVec3::NEG_Y];

/// A well-mixed number that depends only on a cell and a seed.
pub(crate) fn cell_hash(cell: IVec3, seed: u64) -> u64 {
    let mix = |state: u64, part: i32| {
        let state = (state ^ u64::from(part as u32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        state ^ state >> 29
    };
    [cell.x, cell.y, cell.z, 1].into_iter().fold(seed, mix)
}

/// The same, as a fraction from 0 up to 1.
pub(crate) fn cell_chance(cell: IVec3, seed: u64) -> f32 {
    (cell_hash(cell, seed) >> 40) as f32 / (1 << 24) as f32
}
