//! Whatever a game does, the result is that of a world which was built in the state it ends in.

mod actions;
mod observation;

use crate::support::*;
use bevy::camera::visibility::VisibilityPlugin;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::sprite_render::{TilemapChunk, TilemapChunkTileData};
use bevy_ecs_tilemap::prelude::*;
use fastrand::Rng;
use observation::Observation;
use volumetric2d::*;

/// Names an entity in every copy of its world.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Reflect)]
#[reflect(Component)]
struct Id(u32);

/// A client has Bevy's own visibility, and a server the plugin's.
fn new_game(is_client: bool) -> Game {
    let mut game = Game::with(|app| {
        app.add_plugins(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
            .init_asset::<Mesh>()
            .init_asset::<bevy::mesh::skinning::SkinnedMeshInverseBindposes>();
        if is_client {
            app.add_plugins(VisibilityPlugin);
        }
    });
    game.support_chunks();
    game
}

/// Everything with an [`Id`], in its order.
fn things(game: &mut Game) -> Vec<Entity> {
    let mut query = game.world_mut().query_filtered::<(&Id, Entity), Allow<Disabled>>();
    let mut things: Vec<_> = query.iter(game.world()).map(|(&id, entity)| (id, entity)).collect();
    things.sort();
    things.into_iter().map(|(_, entity)| entity).collect()
}

/// A new world with only the components that the game itself has set.
fn built_afresh(game: &mut Game, is_client: bool) -> Game {
    let (mut fresh, things) = (new_game(is_client), things(game));
    let copies: EntityHashMap<_> = things.iter().map(|&old| (old, fresh.spawn(()))).collect();
    for old in things {
        let (old, mut new) = (game.world().entity(old), fresh.entity(copies[&old]));
        macro_rules! copy {
            ($($component:ty),*) => {$(
                old.get::<$component>().cloned().map(|component| new.insert(component));
            )*};
        }
        copy!(Id, Transform, Visibility, Disabled, OccluderLayers, Occluder2d, Camera, Lighting2d);
        copy!(PointLight2d, SpotLight2d, DirectionalLight2d, FieldOfView2d);
        copy!(TileWalls, TilemapChunkTileData, TilemapChunk);
        copy!(TilemapGridSize, TilemapTileSize, TilemapType, TilemapAnchor);
        copy!(TilePos, TileTextureIndex, TileVisible);
        if !old.contains::<TileWalls>() {
            copy!(OccupancyGrid);
        }
        old.get::<ChildOf>().map(|parent| new.insert(ChildOf(copies[&parent.0])));
        old.get::<TilemapId>().map(|map| new.insert(TilemapId(copies[&map.0])));
        if let Some(mut storage) = old.get::<TileStorage>().cloned() {
            storage
                .iter_mut()
                .for_each(|tile| *tile = tile.and_then(|it| copies.get(&it).copied()));
            new.insert(storage);
        }
    }
    fresh
}

#[test]
fn after_each_step_all_is_as_in_a_world_built_afresh() {
    let mut lit = 0;
    for seed in 0..40 {
        let (is_client, mut random) = (seed % 2 == 0, Rng::with_seed(seed));
        let mut game = new_game(is_client);
        (0..8).for_each(|_| actions::spawn(&mut game, &mut random));
        for step in 0..50 {
            // Several things may happen in one frame, and undo each other.
            let count = random.usize(1..4);
            let done: Vec<_> = (0..count).map(|_| actions::act(&mut game, &mut random)).collect();
            let found = Observation::of(&mut game);
            let expected = Observation::of(&mut built_afresh(&mut game, is_client));
            found.assert_same(&expected, &format!("seed {seed}, step {step}, after {done:?}"));
            lit += found.lit_points();
        }
    }
    assert!(lit > 20_000, "only {lit} points were lit");
}
