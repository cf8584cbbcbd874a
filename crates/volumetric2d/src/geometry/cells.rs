use super::bit_rows::BitRows;
use bevy::math::{IRect, IVec2, UVec2, Vec3, ivec2};
use bevy::platform::collections::HashMap;
use std::ops::Range;

/// The walls and glass of a grid, in units of cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    pub walls: BitRows,
    /// Which cells have a tint. Left empty until one does.
    glass: BitRows,
    tints: HashMap<IVec2, Vec3>,
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.walls == other.walls && self.tints == other.tints
    }
}

impl Cells {
    pub fn new(size: UVec2) -> Self {
        Self { walls: BitRows::new(size), ..Self::default() }
    }

    pub fn has_glass(&self) -> bool {
        !self.tints.is_empty()
    }

    pub fn tint(&self, cell: IVec2) -> Option<Vec3> {
        self.glass.get(cell.x, cell.y).then(|| self.tints[&cell])
    }

    pub fn set_tint(&mut self, cell: UVec2, tint: Option<Vec3>) {
        let old = match tint {
            Some(tint) => self.tints.insert(cell.as_ivec2(), tint),
            None => self.tints.remove(&cell.as_ivec2()),
        };
        if old.is_some() != tint.is_some() {
            if self.glass.size() != self.walls.size() {
                self.glass = BitRows::new(self.walls.size().as_uvec2());
            }
            self.glass.set(cell, tint.is_some());
        }
    }

    pub fn tints(&self) -> impl Iterator<Item = (IVec2, Vec3)> {
        self.tints.iter().map(|(&cell, &tint)| (cell, tint))
    }

    /// Makes at least the cells in `window` what they are in `other`, which has the same size.
    pub fn copy_from(&mut self, other: &Self, window: IRect) {
        // Whole words are copied so much faster than cells that all of them soon cost less.
        if window.size().element_product() > 1 + self.walls.size().element_product() / 256 {
            return self.clone_from(other);
        }
        for y in window.min.y..window.max.y {
            for cell in (window.min.x..window.max.x).map(|x| ivec2(x, y)) {
                self.walls.set(cell.as_uvec2(), other.walls.get(cell.x, cell.y));
                self.set_tint(cell.as_uvec2(), other.tint(cell));
            }
        }
    }

    /// Visits the straight borders of the walls in `window`, each with its wall on the left.
    pub fn wall_borders(&self, window: IRect, mut visit: impl FnMut(IVec2, IVec2)) {
        let walls = &self.walls;
        for y in window.min.y..window.max.y {
            for run in walls.runs(y, window.min.x..window.max.x, true) {
                for free in walls.runs(y - 1, run.clone(), false) {
                    visit(ivec2(free.start, y), ivec2(free.end, y));
                }
                for free in walls.runs(y + 1, run.clone(), false) {
                    visit(ivec2(free.end, y + 1), ivec2(free.start, y + 1));
                }
                // An upright border is reported whole, from its lowest row.
                let top = |wall: i32, free: i32| {
                    let is_border = |y: i32| walls.get(wall, y) && !walls.get(free, y);
                    let starts = is_border(y) && (y == window.min.y || !is_border(y - 1));
                    starts.then(|| {
                        (y + 1..window.max.y).find(|&y| !is_border(y)).unwrap_or(window.max.y)
                    })
                };
                if let Some(top) = top(run.start, run.start - 1) {
                    visit(ivec2(run.start, top), ivec2(run.start, y));
                }
                if let Some(top) = top(run.end - 1, run.end) {
                    visit(ivec2(run.end, y), ivec2(run.end, top));
                }
            }
        }
    }

    /// Visits the borders of the glass in part of a row. Touching cells of one tint are one pane.
    pub fn glass_borders(
        &self,
        y: i32,
        columns: Range<i32>,
        mut visit: impl FnMut(IVec2, IVec2, Vec3),
    ) {
        const SIDES: [(IVec2, IVec2); 4] = [
            (IVec2::ZERO, IVec2::X),
            (IVec2::X, IVec2::Y),
            (IVec2::ONE, IVec2::NEG_X),
            (IVec2::Y, IVec2::NEG_Y),
        ];
        for x in self.glass.runs(y, columns, true).flatten() {
            let cell = ivec2(x, y);
            let tint = self.tints[&cell];
            for (corner, along) in SIDES {
                if self.tint(cell - along.perp()) != Some(tint) {
                    visit(cell + corner, cell + corner + along, tint);
                }
            }
        }
    }
}
