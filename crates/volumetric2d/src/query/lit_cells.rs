//! The lit cells of a grid, found a tile at a time so that little is held but the answer.

use super::{LightQuery, on_screen};
use crate::geometry::{Placement, Sight};
use crate::update::Beam;
use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;
use smallvec::SmallVec;

/// The side of a tile, in cells. The sun is cast for each, and a row of one is a `u128`.
const TILE: u32 = 128;
/// The side of the blocks for which a light's fans are sifted.
const BLOCK: u32 = 8;

/// A tile's left column, and a bit for each lit cell of each of its rows.
type LitTile = (u32, Vec<u128>);

impl LightQuery<'_, '_> {
    /// The cells of a grid whose middle has an [`illumination`](Self::illumination) above
    /// `threshold`, row by row from the bottom.
    pub fn lit_cells(&self, grid: Entity, threshold: f32) -> Vec<UVec2> {
        let Some(placement) = self.occluders.placement(grid) else { return Vec::new() };
        let whole = URect { min: UVec2::ZERO, max: placement.size.as_uvec2() };
        let band = |band: u32| -> Vec<LitTile> {
            let rows = URect::new(0, band * TILE, whole.max.x, (band + 1) * TILE).intersect(whole);
            squares(rows, TILE)
                .filter_map(|tile| self.lit_tile(placement, tile, threshold))
                .collect()
        };
        let bands: Vec<_> = (0..whole.max.y.div_ceil(TILE)).into_par_iter().map(band).collect();

        let words = bands.iter().flatten().flat_map(|(_, rows)| rows);
        let mut lit = Vec::with_capacity(words.map(|row| row.count_ones() as usize).sum());
        for (tiles, bottom) in bands.iter().zip((0..).step_by(TILE as usize)) {
            for row in 0..TILE {
                for (left, rows) in tiles {
                    let mut bits = rows[row as usize];
                    while bits != 0 {
                        lit.push(uvec2(left + bits.trailing_zeros(), bottom + row));
                        bits &= bits - 1;
                    }
                }
            }
        }
        lit
    }

    fn lit_tile(&self, placement: &Placement, tile: URect, threshold: f32) -> Option<LitTile> {
        let area = placement.bounds_of(tile.as_irect());
        let mut lights = self.lights_over(area).peekable();
        lights.peek()?;
        let mut sums = vec![Vec3::ZERO; (TILE * TILE) as usize];
        let index = |cell: UVec2| ((cell.y - tile.min.y) * TILE + cell.x - tile.min.x) as usize;
        for (_, beam, sight) in lights {
            let range = placement.window(sight.source().lit_region().bounds).as_urect();
            for block in squares(range.intersect(tile), BLOCK) {
                self.shade_block(beam, &sight, placement, block, |cell, color| {
                    sums[index(cell)] += color
                });
            }
        }
        // Whoever stands on a cell's very middle does not shade it.
        self.occluders.visit_shapes(area, |_, shape| {
            for &(_, anchor) in &shape.anchors {
                let cell = placement.cell_at(anchor).as_uvec2();
                if cell.cmpge(tile.min).all() && cell.cmplt(tile.max).all() {
                    sums[index(cell)] = self.color(middle(placement, cell).as_vec2()).to_vec3();
                }
            }
        });

        // The screen's curve is slow, so it decides only what is near the threshold.
        let level = Srgba::gamma_function(threshold.max(0.0));
        let is_lit = |sum: &Vec3| {
            let brightest = sum.max_element();
            brightest > 1.001 * level || (brightest > 0.999 * level && on_screen(*sum) > threshold)
        };
        let row =
            |sums: &[Vec3]| sums.iter().rfold(0, |bits, sum| bits << 1 | u128::from(is_lit(sum)));
        Some((tile.min.x, sums.chunks(TILE as usize).map(row).collect()))
    }

    fn shade_block(
        &self,
        beam: &Beam,
        sight: &Sight,
        placement: &Placement,
        block: URect,
        mut add: impl FnMut(UVec2, Vec3),
    ) {
        let fans: SmallVec<[_; 4]> =
            sight.fans_over(placement.bounds_of(block.as_irect())).collect();
        if fans.is_empty() {
            return;
        }
        for y in block.min.y..block.max.y {
            for cell in (block.min.x..block.max.x).map(|x| uvec2(x, y)) {
                // It is rounded as a caller's point is, so that both fall on one side of an edge.
                let point = middle(placement, cell).as_vec2().as_dvec2();
                let transmission = sight.transmission_by(&fans, point);
                add(cell, self.shade(beam, sight, point, transmission));
            }
        }
    }
}

fn middle(placement: &Placement, cell: UVec2) -> DVec2 {
    placement.to_world.transform_point2(cell.as_dvec2() + 0.5)
}

/// Cuts a rectangle of cells into squares, which are smaller along its top and right.
fn squares(cells: URect, side: u32) -> impl Iterator<Item = URect> {
    let starts = move |from: u32, to: u32| (from..to).step_by(side as usize);
    starts(cells.min.y, cells.max.y).flat_map(move |y| {
        starts(cells.min.x, cells.max.x)
            .map(move |x| URect { min: uvec2(x, y), max: (uvec2(x, y) + side).min(cells.max) })
    })
}
