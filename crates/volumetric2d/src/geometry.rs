//! What a light or viewer sees, worked out with no systems and no GPU.
//!
//! `scene` finds the obstacles that matter, `sweep` the nearest wall of one grid in each direction,
//! and `scan` the nearest of all grids and shapes. `bend` adds a fan of rays for each corner that a
//! soft source shines round, and `pieces` cuts each fan where glass, penumbras and walls change its
//! light. `cast` runs them in turn.

mod bend;
mod bit_rows;
mod bounds;
mod cast;
mod cells;
mod disc;
mod divide;
mod footing;
mod glass;
mod lit_wall;
mod obstacle;
mod outline;
mod penumbra;
mod pieces;
mod profile;
mod projection;
mod rays;
mod scan;
mod scene;
mod sight;
mod source;
mod sweep;
mod trace_grid;
mod transmission;
mod tree;

pub(crate) use bounds::Bounds;
pub(crate) use cast::is_in_sight;
pub(crate) use cells::Cells;
pub(crate) use obstacle::{Body, Obstacle, Placement};
pub(crate) use outline::Outline;
pub(crate) use projection::Projection;
pub(crate) use scene::{Blockers, Form, Nearby, Placed, Scene};
pub use sight::{Edge, Sight};
pub(crate) use source::Source;
pub(crate) use tree::{Item, Leaf};
#[cfg(feature = "render")]
pub(crate) use {
    disc::Side,
    pieces::{Column, Piece},
    sight::Fan,
};

/// The same curve as WGSL's `smoothstep(0, 1, t)`.
pub(crate) fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
