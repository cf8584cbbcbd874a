//! Keeps grids in step with tile maps.

#[cfg(feature = "render")]
mod chunk;
#[cfg(feature = "bevy_ecs_tilemap")]
mod ecs_tilemap;

use crate::{Cell, OccupancyGrid, Volumetric2dSystems};
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// Says which tiles are walls, and keeps the entity's [`OccupancyGrid`] in step with its tile map.
///
/// Put it on a Bevy `TilemapChunk` or, with the `bevy_ecs_tilemap` feature, on a square map of that
/// crate. Tiles are named by their index in the tile set. Missing tiles are free.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(OccupancyGrid)]
#[component(on_remove = clear_grid)]
pub struct TileWalls {
    /// What the listed tiles are.
    pub tiles: HashMap<u32, Cell>,
    /// What every other tile is.
    pub others: Cell,
    /// Whether tiles count even while they, or their map, are not drawn.
    pub casts_when_hidden: bool,
}

impl TileWalls {
    /// These tiles are walls while they are drawn, and all others are free.
    pub fn new(walls: impl IntoIterator<Item = u32>) -> Self {
        Self { tiles: walls.into_iter().map(|index| (index, Cell::Wall)).collect(), ..default() }
    }

    /// Every tile is a wall, drawn or not, as on a level's collision layer.
    pub fn all() -> Self {
        Self { others: Cell::Wall, casts_when_hidden: true, ..default() }
    }

    /// Chooses whether tiles count even while they, or their map, are not drawn.
    pub fn casting_when_hidden(self, casts_when_hidden: bool) -> Self {
        Self { casts_when_hidden, ..self }
    }

    /// Makes one more tile a wall, glass or free.
    pub fn with(mut self, index: u32, cell: Cell) -> Self {
        self.tiles.insert(index, cell);
        self
    }

    fn cell(&self, tile: Option<Tile>) -> Cell {
        tile.filter(|&(_, is_visible)| is_visible || self.casts_when_hidden)
            .map_or(Cell::Free, |(index, _)| *self.tiles.get(&index).unwrap_or(&self.others))
    }

    /// Sets every cell. Only those that differ count as changes.
    fn copy(&self, grid: &mut OccupancyGrid, size: UVec2, tile_at: impl Fn(UVec2) -> Option<Tile>) {
        if grid.size() != size {
            *grid = OccupancyGrid::new(size, grid.cell_size);
        }
        grid.casts_when_hidden = self.casts_when_hidden;
        grid.positions().for_each(|at| grid.set(at, self.cell(tile_at(at))));
    }
}

/// A tile's index in its tile set, and whether it is drawn.
type Tile = (u32, bool);

/// A map that was disabled has missed any edits.
fn read_again(enabled: On<Remove, Disabled>, mut maps: Query<&mut TileWalls, Allow<Disabled>>) {
    if let Ok(mut walls) = maps.get_mut(enabled.entity) {
        walls.set_changed();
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
    #[cfg(feature = "bevy_ecs_tilemap")]
    app.add_plugins(ecs_tilemap::plugin);
    app.register_type::<TileWalls>()
        .add_observer(read_again)
        .add_systems(PostUpdate, systems.chain().in_set(Volumetric2dSystems::Tiles));
}
