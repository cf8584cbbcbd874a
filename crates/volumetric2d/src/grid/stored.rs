//! A grid as scenes store it.

use super::{Cell, GridError, OccupancyGrid};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "OccupancyGrid")]
pub(super) struct StoredGrid {
    version: u32,
    size: [u32; 2],
    cell_size: [f32; 2],
    offset: [f32; 2],
    casts_when_hidden: bool,
    /// Runs of wall: the first cell's x and y, and how many there are along the row.
    walls: Vec<[u32; 3]>,
    /// Cells of glass, with their linear colours.
    glass: Vec<([u32; 2], [f32; 3])>,
}

impl From<OccupancyGrid> for StoredGrid {
    fn from(grid: OccupancyGrid) -> Self {
        let (walls, size) = (&grid.cells.walls, grid.size().as_ivec2());
        let row = |y: i32| {
            let runs = walls.runs(y, 0..size.x, true);
            runs.map(move |run| [run.start as u32, y as u32, run.len() as u32])
        };
        let glass = grid.cells.tints().map(|(cell, tint)| (cell.as_uvec2().into(), tint.into()));
        let mut glass: Vec<([u32; 2], _)> = glass.collect();
        glass.sort_unstable_by_key(|&([x, y], _)| (y, x));
        Self {
            version: VERSION,
            size: grid.size().into(),
            cell_size: grid.cell_size.into(),
            offset: grid.offset.into(),
            casts_when_hidden: grid.casts_when_hidden,
            walls: (0..size.y).flat_map(row).collect(),
            glass,
        }
    }
}

impl TryFrom<StoredGrid> for OccupancyGrid {
    type Error = GridError;

    fn try_from(stored: StoredGrid) -> Result<Self, GridError> {
        if stored.version != VERSION {
            let found = stored.version;
            return Err(GridError::Stored(format!("it has version {found}, not {VERSION}")));
        }
        let mut grid = Self::try_new(stored.size.into(), stored.cell_size.into())?;
        (grid.offset, grid.casts_when_hidden) = (stored.offset.into(), stored.casts_when_hidden);
        let walls = stored.walls.into_iter().flat_map(|[x, y, count]| {
            (0..count).map(move |step| (uvec2(x.saturating_add(step), y), Cell::Wall))
        });
        let glass = stored.glass.into_iter().map(|(cell, tint)| {
            (cell.into(), Cell::Glass(LinearRgba::from_vec3(tint.into()).into()))
        });
        for (cell, value) in walls.chain(glass) {
            if cell.cmpge(grid.size()).any() {
                let size = grid.size();
                return Err(GridError::Stored(format!("cell {cell} is outside its {size} cells")));
            }
            grid.write(cell, value);
        }
        Ok(grid)
    }
}
