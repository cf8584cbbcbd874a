use super::TileWalls;
use crate::OccupancyGrid;
use crate::invalid::{self, Faults};
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

pub(super) fn follow(
    mut maps: Query<(
        Entity,
        Ref<TileWalls>,
        Ref<TileStorage>,
        (Ref<TilemapGridSize>, Ref<TilemapTileSize>, Ref<TilemapType>, Ref<TilemapAnchor>),
        &mut OccupancyGrid,
    )>,
    tiles: Query<(&TileTextureIndex, Option<&TileVisible>)>,
    edited: Query<(&TilemapId, &TilePos), Or<(Changed<TileTextureIndex>, Changed<TileVisible>)>>,
    mut removed: RemovedComponents<TileTextureIndex>,
    mut faults: Local<Faults>,
) {
    let tile_at = |storage: &TileStorage, at: UVec2| {
        let (index, visible) = tiles.get(storage.checked_get(&at.into())?).ok()?;
        visible.is_none_or(|visible| visible.0).then_some(index.0)
    };
    // A despawned tile no longer says which map it was on.
    let any_removed = removed.read().count() > 0;
    for (entity, walls, storage, (spacing, tile_size, kind, anchor), mut grid) in &mut maps {
        let moved = spacing.is_changed()
            || tile_size.is_changed()
            || kind.is_changed()
            || anchor.is_changed();
        if !(any_removed || moved || walls.is_changed() || storage.is_changed()) {
            continue;
        }
        let is_square = invalid::require(*kind == TilemapType::Square, "its type", "Square", *kind);
        let size = faults
            .report(entity, "tile map", is_square)
            .map_or(UVec2::ZERO, |_| storage.size.into());
        walls.copy(&mut grid, size, |at| tile_at(&storage, at));
        let first =
            TilePos::new(0, 0).center_in_world(&storage.size, &spacing, &tile_size, &kind, &anchor);
        grid.cell_size = Vec2::from(*spacing);
        grid.offset = first + 0.5 * (size.as_vec2() - 1.0) * grid.cell_size;
    }
    for (map, &at) in &edited {
        if let Ok((_, walls, storage, _, mut grid)) = maps.get_mut(map.0)
            && UVec2::from(at).cmplt(grid.size()).all()
        {
            grid.set(at.into(), walls.cell(tile_at(&storage, at.into())));
        }
    }
}
