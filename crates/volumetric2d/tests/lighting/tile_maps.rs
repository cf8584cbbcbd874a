use crate::support::*;
use bevy::prelude::*;
use bevy::sprite_render::{TileData, TilemapChunk, TilemapChunkTileData};
use bevy_ecs_tilemap::prelude::*;
use volumetric2d::*;

#[test]
fn a_grid_follows_a_tilemap_chunk() {
    let mut game = Game::new();
    game.add_plugins(AssetPlugin::default());
    game.support_chunks();
    game.spawn(sun());
    let tiles = TilemapChunkTileData(
        [7, 1, 1, 1].map(|index| Some(TileData::from_tileset_index(index))).into(),
    );
    let chunk = game.spawn((
        TilemapChunk { chunk_size: uvec2(2, 2), tile_display_size: uvec2(16, 10), ..default() },
        tiles,
        TileWalls::new([7]),
    ));
    assert!(!game.is_lit(50.0, -9.0) && game.is_lit(50.0, -11.0) && game.is_lit(50.0, 1.0));
    game.edit::<TilemapChunkTileData>(chunk).swap(0, 3);
    assert!(game.is_lit(50.0, -9.0) && !game.is_lit(50.0, 1.0));
    game.entity(chunk).remove::<TileWalls>();
    assert!(game.is_lit(50.0, 1.0));
}

#[test]
fn a_grid_follows_a_bevy_ecs_tilemap() {
    let mut game = Game::new();
    game.spawn(sun());
    let (map, position, mut storage) = (
        game.spawn(TileWalls::new([7])),
        TilePos::new(1, 2),
        TileStorage::empty(TilemapSize::new(3, 4)),
    );
    let tile = game.spawn((position, TilemapId(map), TileTextureIndex(7), TileVisible(true)));
    storage.set(&position, tile);
    game.entity(map).insert((
        storage,
        TilemapGridSize::new(16.0, 16.0),
        TilemapTileSize::new(16.0, 16.0),
        TilemapType::Square,
        TilemapAnchor::BottomLeft,
    ));
    let shaded = |game: &mut Game| [31.0, 33.0, 47.0, 49.0].map(|y| !game.is_lit(99.0, y));
    assert_eq!(shaded(&mut game), [false, true, true, false]);
    game.edit::<TileTextureIndex>(tile).0 = 1;
    assert_eq!(shaded(&mut game), [false; 4]);
    game.edit::<TileTextureIndex>(tile).0 = 7;
    assert_eq!(shaded(&mut game), [false, true, true, false]);
    game.entity(tile).despawn();
    assert_eq!(shaded(&mut game), [false; 4]);
}

#[test]
fn a_collision_layer_casts_while_hidden_and_other_walls_do_not_unless_asked() {
    let cases = [
        (TileWalls::all(), true),
        (TileWalls::all().casting_when_hidden(false), false),
        (TileWalls::new([0]), false),
        (TileWalls::new([0]).casting_when_hidden(true), true),
    ];
    for (walls, casts) in cases {
        let mut game = Game::new();
        game.spawn(sun());
        let layer = game.spawn((Transform::default(), Visibility::default()));
        let (map, mut storage) =
            (game.spawn((walls, ChildOf(layer))), TileStorage::empty(TilemapSize::new(1, 1)));
        let tile = game.spawn((
            TilePos::new(0, 0),
            TilemapId(map),
            TileTextureIndex(0),
            TileVisible(false),
        ));
        storage.set(&TilePos::new(0, 0), tile);
        let sizes = (TilemapGridSize::new(16.0, 16.0), TilemapTileSize::new(16.0, 16.0));
        game.entity(map).insert((storage, sizes, TilemapType::Square, TilemapAnchor::Center));
        assert_eq!(game.is_lit(99.0, 0.0), !casts, "with an invisible tile");
        game.edit::<TileVisible>(tile).0 = true;
        assert!(!game.is_lit(99.0, 0.0));
        game.entity(layer).insert(Visibility::Hidden);
        assert_eq!(game.is_lit(99.0, 0.0), !casts, "on a hidden layer");
    }
}
