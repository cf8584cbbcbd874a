//! Finds the parts of a model that an edit has cut off.

use crate::volume::{Bits, Start};
use crate::{Build, Layout, Region, Voxels};
use bevy::prelude::*;

/// The parts beside the cuts that have nothing to hold them. On a `ground` layer, that is all that
/// do not stand on it; without one, all but the largest.
pub(super) fn parts_cut_off(inside: &Bits, cuts: &[Region], ground: Option<i32>) -> Vec<Bits> {
    let (mut unvisited, mut parts) = (inside.clone(), Vec::new());
    for cut in cuts {
        loop {
            let Some(seed) = unvisited.cells_in(*cut).next() else { break };
            let part = unvisited.flooded(Start::Cell(seed));
            unvisited.combine(&part, |unvisited, part| unvisited & !part);
            parts.push(part.resized(Region::around(part.cells())));
        }
    }
    parts.sort_by_cached_key(Bits::count);
    let stands = |part: &Bits| ground.is_some_and(|ground| part.region().min.y <= ground);
    // What was afloat before, apart from the model's base, is not dropped for being scratched.
    if !parts.iter().any(stands) && (ground.is_none() || unvisited.count() > 0) {
        parts.pop();
    }
    parts.retain(|part| !stands(part));
    parts
}

/// Some cells of a model, with the bricks that they have now.
pub(super) fn part_of(voxels: &Voxels, layout: &Layout, cells: &Bits) -> Option<Build> {
    let part = voxels.part(cells);
    let bricks = layout
        .ids_in(cells.region().grown(IVec3::ONE))
        .into_iter()
        .filter_map(|id| layout.placement(id))
        .filter(|brick| cells.get(brick.anchor));
    let (rules, coloring) = (layout.rules(), layout.coloring());
    // A brick whose cells are not joined may lie in two parts. Then this one is laid afresh.
    let layout = Layout::restore(&part, rules.clone(), coloring.clone(), bricks)
        .or_else(|| Layout::new(&part, rules.clone(), coloring.clone(), &default()).ok())?;
    (!layout.is_empty()).then(|| Build::restored(part, layout))
}
