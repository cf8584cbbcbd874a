//! Keeps grids in step with tile maps.

#[cfg(feature = "render")]
mod chunk;
#[cfg(feature = "bevy_ecs_tilemap")]
mod ecs_tilemap;

use crate::{Cell, OccupancyGrid, Volumetric2dSystems};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// Says which tiles are walls, and keeps the entity's [`OccupancyGrid`] in step with its tile map.
///
/// Put it on a Bevy `TilemapChunk` or, with the `bevy_ecs_tilemap` feature, on a square map of that
/// crate. Tiles are named by their index in the tile set. Missing and invisible tiles are free.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(OccupancyGrid)]
#[component(on_remove = clear_grid)]
pub struct TileWalls {
    /// What the listed tiles are.
    pub tiles: HashMap<u32, Cell>,
    /// What every other tile is.
    pub others: Cell,
}

impl TileWalls {
    /// These tiles are walls, and all others are free.
    pub fn new(walls: impl IntoIterator<Item = u32>) -> Self {
        Self {
            tiles: walls.into_iter().map(|index| (index, Cell::Wall)).collect(),
            others: Cell::Free,
        }
    }

    /// Every tile is a wall, as on a level's collision layer.
    pub fn all() -> Self {
        Self { others: Cell::Wall, ..default() }
    }

    /// Makes one more tile a wall, glass or free.
    pub fn with(mut self, index: u32, cell: Cell) -> Self {
        self.tiles.insert(index, cell);
        self
    }

    fn cell(&self, tile: Option<u32>) -> Cell {
        tile.map_or(Cell::Free, |index| *self.tiles.get(&index).unwrap_or(&self.others))
    }

    /// Sets every cell. Only those that differ count as changes.
    fn copy(&self, grid: &mut OccupancyGrid, size: UVec2, tile_at: impl Fn(UVec2) -> Option<u32>) {
        if grid.size() != size {
            *grid = OccupancyGrid::new(size, grid.cell_size);
        }
        grid.positions().for_each(|at| grid.set(at, self.cell(tile_at(at))));
    }
}

fn clear_grid(
    mut world: bevy::ecs::world::DeferredWorld,
    context: bevy::ecs::lifecycle::HookContext,
) {
    if let Some(mut grid) = world.get_mut::<OccupancyGrid>(context.entity) {
        *grid = default();
    }
}

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        #[cfg(feature = "render")]
        chunk::follow,
        #[cfg(feature = "bevy_ecs_tilemap")]
        ecs_tilemap::follow,
    );
    app.add_systems(PostUpdate, systems.chain().in_set(Volumetric2dSystems::Tiles));
}
