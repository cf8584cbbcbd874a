//! What a light or viewer sees, worked out with no ECS and no GPU.
//!
//! `sweep` finds the nearest wall of one grid in each direction, `profile` keeps the nearest of all
//! grids and shapes, and `pieces` cuts the result where glass, penumbras and walls change the light.

mod bit_rows;
mod cast;
mod cells;
mod lit_wall;
mod obstacle;
mod penumbra;
mod pieces;
mod profile;
mod projection;
mod rays;
mod sight;
mod source;
mod sweep;

pub(crate) use cells::Cells;
pub(crate) use obstacle::{Body, Bounds, Obstacle, Outline, Placement};
#[cfg(feature = "render")]
pub(crate) use pieces::{Column, Piece};
pub(crate) use projection::Projection;
pub use sight::{Edge, Sight};
pub(crate) use source::Source;

/// The same curve as WGSL's `smoothstep(0, 1, t)`.
pub(crate) fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
