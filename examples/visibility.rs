//! Times visibility polygons on a Moving AI map, and prints their areas as JSON. Opens no window.

use bevy::prelude::*;
use clap::Parser;
use showcase::map;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;
use volumetric2d::{OccupancyGrid, Sight};

/// Times visibility polygons on a map. Outside the map counts as wall.
#[derive(Parser)]
struct Arguments {
    /// A .map file.
    map: PathBuf,
    /// `x y` on each line, in cells from the map's top left corner.
    points: PathBuf,
    /// Half the side of the square that bounds each polygon. No limit by default.
    #[arg(long, value_name = "CELLS")]
    radius: Option<f32>,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let (cells, points) = (map::read_map(&arguments.map)?, map::read_numbers(&arguments.points)?);
    let points: Vec<_> = points.into_iter().map(|[x, y]| map::to_world(&cells, x, y)).collect();

    let start = Instant::now();
    let size = cells.size() + 2;
    let grid = OccupancyGrid::from_fn(size, Vec2::ONE, |cell| {
        cell.min(size - 1 - cell).min_element() == 0 || cells.is_wall(cell - 1)
    });
    let prepare_ms = start.elapsed().as_secs_f64() * 1e3;

    let radius = arguments.radius.unwrap_or(size.max_element() as f32);
    let mut sight = Sight::default();
    let start = Instant::now();
    for &point in &points {
        grid.look_from(point, radius, &mut sight);
        black_box(sight.lit_polygon());
    }
    let query_us = start.elapsed().as_secs_f64() * 1e6 / points.len().max(1) as f64;

    let area = |&point: &Vec2| {
        grid.look_from(point, radius, &mut sight);
        sight.area()
    };
    let areas: Vec<_> = points.iter().map(area).collect();
    println!(
        "{}",
        serde_json::json!({ "prepare_ms": prepare_ms, "query_us": query_us, "areas": areas })
    );
    Ok(())
}
