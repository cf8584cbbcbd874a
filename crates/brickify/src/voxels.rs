mod edit;

pub use edit::Brush;

use crate::error::Result;
use crate::volume::{Bits, Chunks, FACES};
use crate::{BrickifyError, Fill, Grid, Plastic, Region};
use bevy::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A model as coloured cells.
///
/// The plugin adds it to a brickified entity. Edit it there, and the bricks and the proxy collider
/// follow in the same frame. On an entity with no mesh, it is itself the source for `Brickify`.
/// A clone shares its memory until one of the two is edited.
#[derive(Component, Clone)]
pub struct Voxels {
    pub(crate) data: Arc<VoxelData>,
    /// The parts that have changed since the plugin last looked.
    pub(crate) edits: Vec<Region>,
    /// The revision that those edits started from.
    pub(crate) edited_from: u64,
}

#[derive(Clone)]
pub(crate) struct VoxelData {
    pub grid: Grid,
    /// How a cut is lined.
    pub fill: Fill,
    pub filled: Bits,
    /// The voxels, and the hollow inside a shell.
    pub inside: Bits,
    pub colors: Chunks<Plastic>,
    /// No other state of any model has this number.
    pub revision: u64,
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Voxels {
    /// The most voxels that a model may have: a solid cube of 512.
    pub const MAX_COUNT: usize = 512 * 512 * 512;

    /// Asks `voxel` for the colour of each cell from (0, 0, 0) up to `size`, or `None` for air.
    pub fn from_fn(
        grid: Grid,
        size: UVec3,
        mut voxel: impl FnMut(IVec3) -> Option<Plastic>,
    ) -> Result<Self> {
        grid.check(Vec3::ZERO, size.as_vec3())?;
        let region = Region::of_size(size.as_ivec3());
        let (mut filled, mut colors) = (Bits::new(region), None);
        for cell in region.cells() {
            if let Some(color) = voxel(cell) {
                filled.set(cell, true);
                colors.get_or_insert_with(|| Chunks::new(region, color)).set(cell, color);
            }
        }
        Ok(Self::from_parts(
            grid,
            Fill::Solid,
            filled.clone(),
            filled,
            colors.ok_or(BrickifyError::NoVoxels)?,
        ))
    }

    pub(crate) fn from_parts(
        grid: Grid,
        fill: Fill,
        filled: Bits,
        inside: Bits,
        colors: Chunks<Plastic>,
    ) -> Self {
        let revision = next_revision();
        Self {
            data: Arc::new(VoxelData { grid, fill, filled, inside, colors, revision }),
            edits: Vec::new(),
            edited_from: revision,
        }
    }

    /// The same voxels in cells of another height, given in cell widths.
    pub fn with_cell_height(mut self, height: f32) -> Self {
        if !self.grid().has_cell_height(height) {
            let data = Arc::make_mut(&mut self.data);
            (data.grid.cell.y, data.revision) = (data.grid.cell.x * height, next_revision());
            self.take_edits();
        }
        self
    }

    /// The voxels among some cells, as a model of their own.
    pub(crate) fn part(&self, cells: &Bits) -> Self {
        let region = Region::around(cells.cells());
        let (inside, mut filled) = (cells.resized(region), self.data.filled.resized(region));
        filled.combine(&inside, |filled, inside| filled & inside);
        let mut colors = Chunks::new(region, self.data.colors.default_value());
        filled.cells().for_each(|cell| colors.set(cell, self.data.colors.get(cell)));
        Self::from_parts(self.grid(), self.data.fill, filled, inside, colors)
    }

    /// Where the cells are.
    pub fn grid(&self) -> Grid {
        self.data.grid
    }

    /// A box that holds every voxel.
    pub fn region(&self) -> Region {
        self.data.filled.region()
    }

    /// The number of voxels.
    pub fn count(&self) -> usize {
        self.data.filled.count()
    }

    /// The colour of a voxel, before any palette, or `None` if the cell has none.
    pub fn get(&self, cell: IVec3) -> Option<Plastic> {
        self.data.filled.get(cell).then(|| self.data.colors.get(cell))
    }

    /// Whether a cell is part of the model: a voxel, or the hollow inside a shell.
    pub fn is_inside(&self, cell: IVec3) -> bool {
        self.data.inside.get(cell)
    }

    /// Every voxel, layer by layer from the bottom.
    pub fn iter(&self) -> impl Iterator<Item = (IVec3, Plastic)> {
        self.data.filled.cells().map(|cell| (cell, self.data.colors.get(cell)))
    }
}

impl VoxelData {
    /// Which of the 64 cells from `first` along x are voxels that can be seen.
    pub fn visible(&self, first: IVec3) -> u64 {
        let filled = self.filled.read(first);
        if filled == 0 {
            return 0;
        }
        // A slope or plate beside a voxel may bare it to the air diagonally above.
        let steps = FACES.into_iter().chain(FACES[..4].iter().map(|&step| step + IVec3::Y));
        filled & !steps.fold(u64::MAX, |all, step| all & self.inside.read(first + step))
    }
}

impl PartialEq for Voxels {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data, &other.data)
            || (self.grid() == other.grid()
                && self.iter().eq(other.iter())
                && self.data.inside.cells().eq(other.data.inside.cells()))
    }
}

impl std::fmt::Debug for Voxels {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} voxels in {:?}", self.count(), self.region())
    }
}
