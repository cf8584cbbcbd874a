mod build;
mod stored;

use crate::geometry::{Body, Cells, Nearby, Obstacle, Placement, Sight, Source};
use bevy::math::DAffine2;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering};
use thiserror::Error;

/// Beyond this many edits in a frame, they are tracked as one rectangle.
const MOST_EDITS: usize = 1024;

/// What one cell of an [`OccupancyGrid`] does to light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum Cell {
    /// Lets it through.
    #[default]
    Free,
    /// Stops it.
    Wall,
    /// Multiplies it by a colour. Touching cells of one colour act as one pane.
    Glass(Color),
}

impl From<bool> for Cell {
    fn from(is_wall: bool) -> Self {
        if is_wall { Self::Wall } else { Self::Free }
    }
}

/// Why a grid could not be built.
#[derive(Debug, Error, PartialEq)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum GridError {
    #[error("a grid of {0} cells is past the limit of {limit} a side", limit = OccupancyGrid::MAX_SIDE)]
    TooLarge(UVec2),
    #[error("the grid's text has no rows")]
    NoRows,
    #[error("line {line} of the grid has {found} cells, but the first row has {expected}")]
    Ragged { line: usize, found: usize, expected: usize },
    #[error("the grid's mask cannot be read: {0}")]
    Mask(String),
    #[error("the saved grid cannot be read: {0}")]
    Stored(String),
}

/// A grid of walls, glass and free cells, centred on its transform. Outside it is open.
///
/// ```text
///  y ▲ (0,1) (1,1) (2,1)
///    │ (0,0) (1,0) (2,0)
///    └───────────────────▶ x
/// ```
#[derive(Component, Debug, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "stored::StoredGrid", try_from = "stored::StoredGrid")]
#[require(Transform, Visibility)]
pub struct OccupancyGrid {
    /// The width and height of a cell, before the transform.
    pub cell_size: Vec2,
    /// Where the grid's centre is, before the transform. Zero by default.
    pub offset: Vec2,
    /// Whether it still casts shadows while its entity is hidden. Off by default.
    pub casts_when_hidden: bool,
    pub(crate) cells: Cells,
    /// The cells set since the plugin last looked.
    pub(crate) edits: Vec<IRect>,
    /// Tells an edited grid from another that has taken its place.
    pub(crate) identity: u64,
}

impl OccupancyGrid {
    /// The most cells along either side.
    pub const MAX_SIDE: u32 = 32_768;

    /// A grid of free cells. Past [`MAX_SIDE`](Self::MAX_SIDE), logs an error and has no cells.
    pub fn new(size: UVec2, cell_size: Vec2) -> Self {
        Self::try_new(size, cell_size).unwrap_or_else(|error| {
            error!("{error}");
            Self::with_cells(Cells::default(), cell_size)
        })
    }

    /// A grid of free cells.
    pub fn try_new(size: UVec2, cell_size: Vec2) -> Result<Self, GridError> {
        if size.max_element() > Self::MAX_SIDE {
            return Err(GridError::TooLarge(size));
        }
        Ok(Self::with_cells(Cells::new(size), cell_size))
    }

    fn with_cells(cells: Cells, cell_size: Vec2) -> Self {
        static NEXT_IDENTITY: AtomicU64 = AtomicU64::new(0);
        let identity = NEXT_IDENTITY.fetch_add(1, Ordering::Relaxed);
        Self {
            cell_size,
            offset: Vec2::ZERO,
            casts_when_hidden: false,
            cells,
            edits: Vec::new(),
            identity,
        }
    }

    /// The number of columns and rows.
    pub fn size(&self) -> UVec2 {
        self.cells.walls.size().as_uvec2()
    }

    /// Whether a cell stops light.
    pub fn is_wall(&self, cell: UVec2) -> bool {
        self.cells.walls.get(cell.x as i32, cell.y as i32)
    }

    /// What a cell holds. Cells outside the grid are free.
    pub fn get(&self, cell: UVec2) -> Cell {
        match self.cells.tint(cell.as_ivec2()) {
            Some(tint) => Cell::Glass(LinearRgba::from_vec3(tint).into()),
            None => self.is_wall(cell).into(),
        }
    }

    /// Sets a cell to a [`Cell`], or to `true` for a wall and `false` for free.
    ///
    /// Setting what is already there recomputes nothing. A cell outside the grid is left alone,
    /// and the first such call logs an error.
    pub fn set(&mut self, cell: UVec2, value: impl Into<Cell>) {
        if cell.cmpge(self.size()).any() {
            error_once!("cell {cell} cannot be set: it is outside a grid of {} cells", self.size());
            return;
        }
        if self.write(cell, value.into()) {
            if self.edits.len() == MOST_EDITS {
                let all = self.edits.drain(..).fold(IRect::EMPTY, |all, edit| all.union(edit));
                self.edits.push(all);
            }
            self.edits.push(IRect { min: cell.as_ivec2(), max: cell.as_ivec2() + 1 });
        }
    }

    /// Returns whether the cell changed.
    fn write(&mut self, cell: UVec2, value: Cell) -> bool {
        let tint = match value {
            Cell::Glass(color) => Some(color.to_linear().to_vec3().max(Vec3::ZERO).min(Vec3::ONE)),
            _ => None,
        };
        let (wall_changes, tint_changes) =
            (self.is_wall(cell) != (value == Cell::Wall), self.cells.tint(cell.as_ivec2()) != tint);
        self.cells.walls.set(cell, value == Cell::Wall);
        if tint_changes {
            self.cells.set_tint(cell, tint);
        }
        wall_changes || tint_changes
    }

    /// The middle of a cell, before the transform.
    pub fn cell_center(&self, cell: UVec2) -> Vec2 {
        self.to_local().transform_point2(cell.as_dvec2() + 0.5).as_vec2()
    }

    /// The cell that holds a point given before the transform.
    pub fn cell_at(&self, point: Vec2) -> Option<UVec2> {
        let cell = (point - self.offset) / self.cell_size + 0.5 * self.size().as_vec2();
        (cell.cmpge(Vec2::ZERO).all() && cell.cmplt(self.size().as_vec2()).all())
            .then(|| cell.as_uvec2())
    }

    /// Finds what a point sees of this grid alone, with no `App`, reusing `sight`'s memory.
    ///
    /// The grid is taken to have no transform. Its edges name `Entity::PLACEHOLDER`.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use volumetric2d::*;
    /// let grid = OccupancyGrid::from_rows("####\n#..#\n####", Vec2::ONE, |letter| letter == '#')?;
    /// let mut sight = Sight::default();
    /// grid.look_from(Vec2::new(0.5, 0.25), 10.0, &mut sight);
    /// assert!((sight.area() - 2.0).abs() < 1e-9);
    /// # Ok::<(), GridError>(())
    /// ```
    pub fn look_from(&self, origin: Vec2, radius: f32, sight: &mut Sight) {
        let placement = Placement::new(self.to_local(), self.cells.walls.size());
        let obstacle = placement.as_ref().map(|placement| Obstacle {
            id: Entity::PLACEHOLDER,
            body: Body::Grid(&self.cells, placement),
        });
        if origin.is_finite() && radius > 0.0 {
            sight.cast_polygon(
                Source::lamp(origin.as_dvec2(), radius.min(f32::MAX).into()),
                &Nearby::Few(obstacle.into_iter().collect()),
            );
        } else {
            sight.clear();
        }
    }

    /// From cells to the entity's own space.
    pub(crate) fn to_local(&self) -> DAffine2 {
        let cell_size = self.cell_size.as_dvec2();
        let corner = self.offset.as_dvec2() - 0.5 * cell_size * self.size().as_dvec2();
        DAffine2::from_mat2_translation(bevy::math::DMat2::from_diagonal(cell_size), corner)
    }
}

impl Default for OccupancyGrid {
    fn default() -> Self {
        Self::with_cells(Cells::default(), Vec2::ONE)
    }
}

impl Clone for OccupancyGrid {
    fn clone(&self) -> Self {
        Self {
            offset: self.offset,
            casts_when_hidden: self.casts_when_hidden,
            ..Self::with_cells(self.cells.clone(), self.cell_size)
        }
    }
}

impl PartialEq for OccupancyGrid {
    fn eq(&self, other: &Self) -> bool {
        (self.cell_size, self.offset, self.casts_when_hidden)
            == (other.cell_size, other.offset, other.casts_when_hidden)
            && self.cells == other.cells
    }
}
