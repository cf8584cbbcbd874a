//! Carving, adding and painting.

use super::{VoxelData, Voxels};
use crate::error::{Result, require};
use crate::voxelize::{near_air, spread_colors};
use crate::{Fill, Grid, InteriorColor, Plastic, Region};
use bevy::prelude::*;
use std::sync::Arc;

/// Spare cells added when the voxels outgrow their box, so that the next stroke need not grow it.
const HEADROOM: i32 = 8;
/// Beyond this many edits in a frame, they are tracked as one box.
const MOST_EDITS: usize = 64;

/// The cells whose middle is within a shape, given in the model's space.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Brush {
    Sphere { center: Vec3, radius: f32 },
    Box { center: Vec3, half_size: Vec3 },
}

impl Brush {
    fn bounds(self) -> [Vec3; 2] {
        match self {
            Self::Sphere { center, radius } => [center - radius, center + radius],
            Self::Box { center, half_size } => [center - half_size, center + half_size],
        }
    }

    /// The cells of `within` that it covers. A brush that is not finite covers none.
    pub(crate) fn cells(self, grid: Grid, within: Region) -> impl Iterator<Item = IVec3> {
        let [min, max] = self.bounds().map(|corner| grid.cell_at(corner));
        Region { min, max: max.saturating_add(IVec3::ONE) }.intersection(within).cells().filter(
            move |&cell| match self {
                Self::Sphere { center, radius } => grid.center(cell).distance(center) <= radius,
                Self::Box { center, half_size } => {
                    (grid.center(cell) - center).abs().cmple(half_size).all()
                }
            },
        )
    }
}

impl Voxels {
    /// Removes the voxels under a brush. Where that opens a shell, the cut gets a shell of its own.
    pub fn carve(&mut self, brush: Brush) {
        self.carve_cells(brush.cells(self.grid(), self.region()));
    }

    /// The same for any cells.
    pub fn carve_cells(&mut self, cells: impl IntoIterator<Item = IVec3>) {
        let cells: Vec<_> = cells.into_iter().filter(|&cell| self.is_inside(cell)).collect();
        let depth = match self.data.fill {
            Fill::Shell(depth) => depth,
            Fill::Surface | Fill::Solid => 1,
        };
        let reach = (depth as f32 / self.grid().proportions() + 0.5).as_ivec3().max(IVec3::ONE);
        let lined = Region::around(cells.iter().copied()).grown(reach);
        let Some(data) = self.edit(&cells, lined) else { return };

        // The window is wide enough that its own border, which reads as air, does not reach the lining.
        let window = lined.grown(reach).intersection(data.filled.region());
        let known = data.filled.resized(window);
        for &cell in &cells {
            data.inside.set(cell, false);
            data.filled.set(cell, false);
        }
        let mut lining = near_air(&data.inside.resized(window), depth, data.grid.proportions())
            .resized(lined)
            .resized(window);
        lining.cells().for_each(|cell| data.filled.set(cell, true));
        // Colour travels through the carved cells too, to reach the bottom of a deep cut.
        cells.iter().for_each(|&cell| lining.set(cell, true));
        spread_colors(&mut data.colors, known, &lining, InteriorColor::Nearest);
    }

    /// Fills the cells under a brush with voxels of one colour. The grid grows as needed.
    pub fn add(&mut self, brush: Brush, color: impl Into<Plastic>) -> Result<()> {
        let [min, max] = brush.bounds();
        require(
            min.is_finite() && max.is_finite(),
            "a brush",
            "finite",
            format_args!("{brush:?}"),
        )?;
        let (grid, color) = (self.grid(), color.into());
        let needed = self.region().union(grid.cells_over([min, max])?);
        grid.check(needed.min.as_vec3(), needed.max.as_vec3())?;
        let cells: Vec<_> =
            brush.cells(grid, needed).filter(|&cell| self.get(cell) != Some(color)).collect();
        let added = Region::around(cells.iter().copied());
        let Some(data) = self.edit(&cells, added) else { return Ok(()) };
        if data.filled.region().union(added) != data.filled.region() {
            let region = data.filled.region().union(added.grown(IVec3::splat(HEADROOM)));
            (data.filled, data.inside) = (data.filled.resized(region), data.inside.resized(region));
            data.colors.include(region);
        }
        for cell in cells {
            data.inside.set(cell, true);
            data.filled.set(cell, true);
            data.colors.set(cell, color);
        }
        Ok(())
    }

    /// Gives the voxels under a brush a new colour.
    pub fn paint(&mut self, brush: Brush, color: impl Into<Plastic>) {
        let color = color.into();
        let cells: Vec<_> = brush
            .cells(self.grid(), self.region())
            .filter(|&cell| self.get(cell).is_some_and(|old| old != color))
            .collect();
        if let Some(data) = self.edit(&cells, Region::around(cells.iter().copied())) {
            cells.into_iter().for_each(|cell| data.colors.set(cell, color));
        }
    }

    /// The parts that have been edited since this was last called. The plugin calls it each frame.
    pub fn take_edits(&mut self) -> Vec<Region> {
        self.edited_from = self.data.revision;
        std::mem::take(&mut self.edits)
    }

    fn edit(&mut self, cells: &[IVec3], changed: Region) -> Option<&mut VoxelData> {
        if cells.is_empty() {
            return None;
        }
        if self.edits.len() == MOST_EDITS {
            self.edits = vec![self.edits.iter().fold(changed, |all, &edit| all.union(edit))];
        }
        self.edits.push(changed);
        let data = Arc::make_mut(&mut self.data);
        data.revision = super::next_revision();
        Some(data)
    }
}
