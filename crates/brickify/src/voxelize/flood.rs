//! Finds the inside by flooding the outside.

use crate::volume::{Bits, FACES, Start};

/// The surface and all that it encloses. `caps` stop the flood, and count only next to the inside.
pub(super) fn enclosed(surface: &Bits, caps: Option<&Bits>) -> Bits {
    let Some(caps) = caps else { return unreached(surface) };
    let mut walls = surface.clone();
    walls.combine(caps, |surface, caps| surface | caps);
    let mut within = unreached(&walls);
    within.combine(&walls, |inside, walls| inside & !walls);
    let mut inside = surface.clone();
    inside.combine(&within, |surface, within| surface | within);
    for cell in caps.cells().filter(|&cell| FACES.iter().any(|&step| within.get(cell + step))) {
        inside.set(cell, true);
    }
    inside
}

/// The cells that cannot be reached from beyond the grid without crossing a wall.
fn unreached(walls: &Bits) -> Bits {
    walls.clone().inverted().flooded(Start::Border).inverted()
}
