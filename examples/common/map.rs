//! Moving AI maps, and lists of points on them.

use anyhow::Context;
use bevy::prelude::*;
use std::path::Path;
use volumetric2d::OccupancyGrid;

fn read(path: &Path) -> anyhow::Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("{} cannot be read", path.display()))
}

/// Reads a `.map` file into a grid of unit cells.
pub fn read_map(path: &Path) -> anyhow::Result<OccupancyGrid> {
    // The header is blanked rather than cut, so that errors give the file's own line numbers.
    let rows: Vec<_> = read(path)?
        .lines()
        .enumerate()
        .map(|(index, line)| if index < 4 { String::new() } else { line.into() })
        .collect();
    OccupancyGrid::from_rows(&rows.join("\n"), Vec2::ONE, |letter| !".GS".contains(letter))
        .with_context(|| path.display().to_string())
}

/// Reads `N` numbers from each line.
pub fn read_numbers<const N: usize>(path: &Path) -> anyhow::Result<Vec<[f32; N]>> {
    let parse = |line: &str| {
        line.split_whitespace()
            .map(|word| word.parse().ok())
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    };
    let text = read(path)?;
    let lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty());
    lines
        .map(|(line, number)| {
            parse(line)
                .with_context(|| format!("line {number} of {} is not {N} numbers", path.display()))
        })
        .collect()
}

/// From cells measured down from a map's top left corner to the grid's own space.
pub fn to_world(grid: &OccupancyGrid, x: f32, y: f32) -> Vec2 {
    (vec2(x, -y) + grid.size().as_vec2() * vec2(-0.5, 0.5)) * grid.cell_size
}

/// A solid border around some random blocks.
pub fn random_blocks(
    size: UVec2,
    cell_size: f32,
    blocks: usize,
    random: &mut fastrand::Rng,
) -> OccupancyGrid {
    let mut grid = OccupancyGrid::from_fn(size, Vec2::splat(cell_size), |cell| {
        cell.min(size - 1 - cell).min_element() == 0
    });
    let mut inside: Vec<_> = grid.positions().filter(|&cell| !grid.is_wall(cell)).collect();
    random.shuffle(&mut inside);
    inside.into_iter().take(blocks).for_each(|cell| grid.set(cell, true));
    grid
}
