use crate::Region;
use crate::error::{BrickifyError, Result, require};
use bevy::prelude::*;

/// How large the cells are.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum Size {
    /// The model's longest side is this many cell widths. From 1 to [`Grid::MAX_SIZE`].
    Cells(u32),
    /// A cell is this wide in the model's units. Cells are counted from the model's origin, so that
    /// separate objects fit together.
    CellWidth(f32),
}

impl From<u32> for Size {
    fn from(cells: u32) -> Self {
        Self::Cells(cells)
    }
}

/// Where the cells are, in the model's space.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Grid {
    /// The lowest corner of cell (0, 0, 0).
    pub origin: Vec3,
    /// A cell's width, height and depth. Width and depth are equal.
    pub cell: Vec3,
}

impl Grid {
    /// The most cell widths along any side.
    pub const MAX_SIZE: u32 = 1024;
    /// The most cells in all: enough for a cube of 512 cell widths in plate-high cells.
    pub const MAX_CELLS: u64 = 350_000_000;
    /// The share of a cell by which rounding may put a face past a border that it lies on.
    pub(crate) const SLACK: f32 = 2e-3;

    /// The grid for a model between two corners, with cells `cell_height` times as high as wide.
    /// The model is centred in it sideways, and stands on the floor of layer 0.
    pub fn fit([min, max]: [Vec3; 2], size: Size, cell_height: f32) -> Result<Self> {
        let extent = max - min;
        let width = match size {
            Size::Cells(cells) => {
                require(
                    (1..=Self::MAX_SIZE).contains(&cells),
                    "the size",
                    format_args!("from 1 to {}", Self::MAX_SIZE),
                    cells,
                )?;
                extent.max_element() / cells as f32
            }
            Size::CellWidth(width) => width,
        };
        require(width.is_normal() && width > 0.0, "a cell's width", "finite and above 0", width)?;
        check_cell_height(cell_height)?;
        let cell = width * vec3(1.0, cell_height, 1.0);
        let origin = match size {
            Size::Cells(_) => (min
                - 0.5 * ((extent / cell - Self::SLACK).ceil().max(Vec3::ONE) * cell - extent))
                .with_y(min.y),
            Size::CellWidth(_) => (min / cell + Self::SLACK).floor() * cell,
        };
        let grid = Self { origin, cell };
        grid.cells_over([min, max]).map(|_| grid)
    }

    /// A point of the model, measured in cells.
    pub fn to_cells(self, point: Vec3) -> Vec3 {
        (point - self.origin) / self.cell
    }

    /// A point measured in cells, in the model's space.
    pub fn to_model(self, point: Vec3) -> Vec3 {
        self.origin + point * self.cell
    }

    /// The cell that holds a point of the model.
    pub fn cell_at(self, point: Vec3) -> IVec3 {
        self.to_cells(point).floor().as_ivec3()
    }

    /// The middle of a cell, in the model's space.
    pub fn center(self, cell: IVec3) -> Vec3 {
        self.to_model(cell.as_vec3() + 0.5)
    }

    pub(crate) fn has_cell_height(self, height: f32) -> bool {
        (self.proportions().y / height - 1.0).abs() < 1e-4
    }

    /// A cell's size, in cell widths.
    pub(crate) fn proportions(self) -> Vec3 {
        self.cell / self.cell.x
    }

    /// The cells that a box in the model's space takes up.
    pub(crate) fn cells_over(self, [min, max]: [Vec3; 2]) -> Result<Region> {
        let min = (self.to_cells(min) + Self::SLACK).floor();
        let max = (self.to_cells(max) - Self::SLACK).ceil().max(min + 1.0);
        self.check(min, max)?;
        Ok(Region { min: min.as_ivec3(), max: max.as_ivec3() })
    }

    /// Refuses a grid, or a box of its cells, that cannot be worked with.
    pub(crate) fn check(self, min: Vec3, max: Vec3) -> Result<()> {
        let is_usable = self.origin.is_finite()
            && self.cell.is_finite()
            && self.cell.min_element() > 0.0
            && self.cell.x == self.cell.z;
        require(is_usable, "a cell's size", "finite, above 0, and as deep as wide", self.cell)?;
        check_cell_height((self.proportions().y * 1e4).round() / 1e4)?;
        let (cells, furthest) = (max - min, min.abs().max(max.abs()).max_element());
        // Rounding up to whole cells may add one at either end.
        let fits = ((cells - 2.0) * self.proportions()).max_element() <= Self::MAX_SIZE as f32
            && cells.element_product() <= Self::MAX_CELLS as f32;
        if !fits {
            return Err(BrickifyError::GridTooLarge(cells.as_u64vec3()));
        }
        require(
            furthest < 1e6,
            "the model's distance from its grid, in cells,",
            "under a million",
            furthest,
        )
    }
}

pub(crate) fn check_cell_height(height: f32) -> Result<()> {
    require((0.1..=10.0).contains(&height), "cell_height", "from 0.1 to 10", height)
}
