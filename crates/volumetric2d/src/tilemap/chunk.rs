use super::TileWalls;
use crate::OccupancyGrid;
use bevy::prelude::*;
use bevy::sprite_render::{TilemapChunk, TilemapChunkTileData};

pub(super) fn follow(
    mut chunks: Query<
        (&TileWalls, &TilemapChunk, &TilemapChunkTileData, &mut OccupancyGrid),
        Or<(Changed<TileWalls>, Changed<TilemapChunk>, Changed<TilemapChunkTileData>)>,
    >,
) {
    for (walls, chunk, tiles, mut grid) in &mut chunks {
        grid.cell_size = chunk.tile_display_size.as_vec2();
        walls.copy(&mut grid, chunk.chunk_size, |at| {
            let tile = (*tiles.get((at.y * chunk.chunk_size.x + at.x) as usize)?)?;
            Some((tile.tileset_index.into(), tile.visible))
        });
    }
}
