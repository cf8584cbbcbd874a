//! Grids from closures, text and images.

use super::{Cell, GridError, OccupancyGrid};
use bevy::prelude::*;

impl OccupancyGrid {
    /// Asks `cell` for each cell, as a [`Cell`] or as `true` for a wall.
    pub fn from_fn<C: Into<Cell>>(
        size: UVec2,
        cell_size: Vec2,
        mut cell: impl FnMut(UVec2) -> C,
    ) -> Self {
        let mut grid = Self::new(size, cell_size);
        for at in cells_of(grid.size()) {
            grid.write(at, cell(at).into());
        }
        grid
    }

    /// Reads one letter a cell and one line a row, top row first. `legend` says what a letter is.
    ///
    /// Spaces around a row and blank lines are ignored, so free cells need a letter such as `.`.
    pub fn from_rows<C: Into<Cell>>(
        text: &str,
        cell_size: Vec2,
        mut legend: impl FnMut(char) -> C,
    ) -> Result<Self, GridError> {
        let lines = text
            .trim_start_matches('\u{feff}')
            .lines()
            .flat_map(|line| line.split('\r'))
            .map(str::trim)
            .zip(1..);
        let rows: Vec<_> = lines.filter(|(row, _)| !row.is_empty()).collect();
        let expected = rows.first().ok_or(GridError::NoRows)?.0.chars().count();
        let mut grid = Self::try_new(uvec2(expected as u32, rows.len() as u32), cell_size)?;
        for (&(row, line), y) in rows.iter().zip((0..rows.len() as u32).rev()) {
            let found = row.chars().count();
            if found != expected {
                return Err(GridError::Ragged { line, found, expected });
            }
            for (letter, x) in row.chars().zip(0..) {
                grid.write(uvec2(x, y), legend(letter).into());
            }
        }
        Ok(grid)
    }

    /// Reads one pixel a cell, the right way up. `legend` says what a colour is, for example
    /// `|color| color.alpha() > 0.5`.
    pub fn from_image<C: Into<Cell>>(
        mask: &Image,
        cell_size: Vec2,
        mut legend: impl FnMut(Color) -> C,
    ) -> Result<Self, GridError> {
        let mut grid = Self::try_new(mask.size(), cell_size)?;
        for at in cells_of(mask.size()) {
            let color = mask.get_color_at(at.x, mask.height() - 1 - at.y);
            grid.write(
                at,
                legend(color.map_err(|error| GridError::Mask(error.to_string()))?).into(),
            );
        }
        Ok(grid)
    }

    /// Every cell's position, row by row from the bottom.
    pub fn positions(&self) -> impl Iterator<Item = UVec2> + use<> {
        cells_of(self.size())
    }
}

fn cells_of(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}
