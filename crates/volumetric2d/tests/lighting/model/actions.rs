//! The things that games do.

use super::observation::Observation;
use super::{Id, things};
use crate::reference::{random_grid, random_transform};
use crate::support::*;
use bevy::camera::ComputedCameraValues;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::sprite_render::{TileData, TilemapChunk, TilemapChunkTileData};
use bevy_ecs_tilemap::prelude::*;
use fastrand::Rng;
use volumetric2d::*;

const MAP: TilemapSize = TilemapSize::new(4, 3);

type Action = fn(&mut Game, Entity, &mut Rng);

const ACTIONS: [(&str, Action); 14] = [
    ("spawn", |game, _, random| spawn(game, random)),
    ("add a part", add_part),
    ("remove a part", remove_part),
    ("despawn", |game, thing, _| game.entity(thing).despawn()),
    ("move", |game, thing, random| _ = game.entity(thing).insert(random_transform(random))),
    ("nudge", |game, thing, random| game.edit::<Transform>(thing).translation.x += random.f32()),
    ("reparent", reparent),
    ("hide or show", hide),
    ("disable or enable", disable),
    ("clone", clone),
    ("save and load", save_and_load),
    ("edit a tile", edit_tile),
    ("edit a cell", edit_cell),
    ("add a camera", add_camera),
];

/// Does something to one of the game's things, and says what.
pub fn act(game: &mut Game, random: &mut Rng) -> String {
    let mut things = things(game);
    things.retain(|&thing| !game.world().entity(thing).contains::<TilePos>());
    let (Some(thing), true) = (random.choice(&things).copied(), things.len() >= 6) else {
        spawn(game, random);
        return "spawn".into();
    };
    let ((name, action), id) = (random.choice(ACTIONS).unwrap(), game.edit::<Id>(thing).0);
    action(game, thing, random);
    format!("{name} {id}")
}

fn new_id(random: &mut Rng) -> Id {
    Id(random.u32(..1 << 24))
}

pub fn spawn(game: &mut Game, random: &mut Rng) {
    let thing = game.spawn((new_id(random), random_transform(random), Visibility::default()));
    match random.u8(..10) {
        0 => add_chunk(game, thing, random),
        1 => add_tile_map(game, thing, random),
        2 => _ = game.entity(thing).insert(random_grid(random, uvec2(9, 7), 0.1)),
        _ => (0..random.u8(1..3)).for_each(|_| add_part(game, thing, random)),
    }
}

fn add_part(game: &mut Game, thing: Entity, random: &mut Rng) {
    let (radius, soft) = (between(random, 3.0, 14.0), f32::from(random.bool()));
    let (source_radius, wall_depth) = (0.5 * soft, f32::from(random.u8(..2)));
    let blocked_by = OccluderLayers(random.u32(1..4));
    let size = vec2(between(random, 0.3, 3.0), between(random, 0.3, 3.0));
    let mut thing = game.entity(thing);
    match random.u8(..11) {
        0..3 => thing.insert(PointLight2d {
            radius,
            source_radius,
            wall_depth,
            blocked_by,
            ..default()
        }),
        3 => thing.insert((
            SpotLight2d::default(),
            PointLight2d { radius, source_radius, wall_depth, ..default() },
        )),
        4 => thing.insert(DirectionalLight2d {
            source_angle: 0.1 * soft,
            wall_depth,
            intensity: 0.2,
            ..default()
        }),
        5 => thing.insert(FieldOfView2d {
            radius,
            half_angle: between(random, 0.3, 4.0),
            fog_of_war: random.bool(),
            source_radius,
            wall_depth,
            blocked_by,
        }),
        6 => thing.insert(OccluderLayers::layer(1)),
        7 => {
            thing.insert(Occluder2d::glass(Rectangle::from_size(size), Color::srgb(1.0, 0.7, 0.4)))
        }
        8 => thing.insert(Occluder2d::new(Polyline2d::new([size, -size, size.perp()]))),
        _ => thing.insert(Occluder2d::new(Capsule2d::new(0.5 * size.x, size.y))),
    };
}

fn remove_part(game: &mut Game, thing: Entity, random: &mut Rng) {
    let mut thing = game.entity(thing);
    match random.u8(..5) {
        0 => thing.remove::<(SpotLight2d, PointLight2d)>(),
        1 => thing.remove::<(SpotLight2d, DirectionalLight2d)>(),
        2 => thing.remove::<FieldOfView2d>(),
        3 => thing.remove::<OccluderLayers>(),
        _ => thing.remove::<Occluder2d>(),
    };
}

fn tile_walls(random: &mut Rng) -> TileWalls {
    let walls = if random.bool() { TileWalls::all() } else { TileWalls::new([0]) };
    walls.with(1, Cell::Glass(Color::srgb(0.5, 0.8, 1.0))).with(2, Cell::Free)
}

fn chunk_tile(random: &mut Rng) -> Option<TileData> {
    let tile =
        TileData { visible: random.u8(..4) > 0, ..TileData::from_tileset_index(random.u16(..4)) };
    random.bool().then_some(tile)
}

fn add_chunk(game: &mut Game, thing: Entity, random: &mut Rng) {
    let tiles = TilemapChunkTileData((0..MAP.count()).map(|_| chunk_tile(random)).collect());
    let chunk = TilemapChunk { chunk_size: MAP.into(), tile_display_size: UVec2::ONE, ..default() };
    game.entity(thing).insert((chunk, tiles, tile_walls(random)));
}

fn add_tile_map(game: &mut Game, thing: Entity, random: &mut Rng) {
    let sizes = (TilemapGridSize::new(1.0, 1.0), TilemapTileSize::new(1.0, 1.0));
    let layout = (sizes, TilemapType::Square, TilemapAnchor::Center);
    game.entity(thing).insert((TileStorage::empty(MAP), layout, tile_walls(random)));
    (0..8).for_each(|_| edit_tile_of(game, thing, random));
}

/// One of the things that have a component, disabled or not.
fn any_with<C: Component>(game: &mut Game, random: &mut Rng) -> Option<Entity> {
    let mut things = things(game);
    things.retain(|&thing| game.world().entity(thing).contains::<C>());
    random.choice(things)
}

fn edit_tile(game: &mut Game, _: Entity, random: &mut Rng) {
    any_with::<TileWalls>(game, random).into_iter().for_each(|map| edit_tile_of(game, map, random));
}

fn edit_tile_of(game: &mut Game, map: Entity, random: &mut Rng) {
    let place = TilePos::new(random.u32(..MAP.x), random.u32(..MAP.y));
    if let Some(mut tiles) = game.world_mut().get_mut::<TilemapChunkTileData>(map) {
        tiles[place.to_index(&MAP)] = chunk_tile(random);
        return;
    }
    let tile = game.world().get::<TileStorage>(map).unwrap().get(&place);
    let Some(tile) = tile.filter(|&tile| game.world().get_entity(tile).is_ok()) else {
        let look = (TileTextureIndex(random.u32(..4)), TileVisible(true));
        let tile = game.spawn((new_id(random), place, TilemapId(map), look, ChildOf(map)));
        return game.edit::<TileStorage>(map).set(&place, tile);
    };
    match random.u8(..6) {
        0 => game.edit::<TileTextureIndex>(tile).0 = random.u32(..4),
        1 => game.edit::<TileVisible>(tile).0 ^= true,
        2 => _ = game.entity(tile).insert(Disabled),
        3 => _ = game.entity(tile).remove::<Disabled>(),
        4 => game.entity(tile).despawn(),
        _ => _ = game.edit::<TileStorage>(map).remove(&place),
    }
}

fn edit_cell(game: &mut Game, _: Entity, random: &mut Rng) {
    let grid = any_with::<OccupancyGrid>(game, random);
    if let Some(grid) = grid.filter(|&grid| !game.world().entity(grid).contains::<TileWalls>()) {
        let cell = random.choice([Cell::Free, Cell::Wall, Cell::Glass(Color::srgb(1.0, 0.5, 0.5))]);
        game.edit::<OccupancyGrid>(grid)
            .set(uvec2(random.u32(..9), random.u32(..7)), cell.unwrap());
    }
}

fn is_disabled(game: &Game, thing: Entity) -> bool {
    game.world().entity(thing).contains::<Disabled>()
}

fn parent(game: &Game, thing: Entity) -> Option<Entity> {
    game.world().get::<ChildOf>(thing).map(ChildOf::parent)
}

/// Bevy places nothing under a disabled parent, so what goes there is disabled too.
fn reparent(game: &mut Game, thing: Entity, random: &mut Rng) {
    let new = any_with::<Transform>(game, random).filter(|_| random.u8(..4) > 0);
    let mut lineage = std::iter::successors(new, |&ancestor| parent(game, ancestor));
    let Some(new) = new.filter(|_| lineage.all(|ancestor| ancestor != thing)) else {
        game.entity(thing).remove::<ChildOf>();
        return;
    };
    game.entity(thing).insert(ChildOf(new));
    if random.bool() {
        game.entity(thing).insert(at(0.1, 0.05));
    }
    if is_disabled(game, new) {
        game.entity(thing).insert_recursive::<Children>(Disabled);
    }
}

fn hide(game: &mut Game, thing: Entity, random: &mut Rng) {
    let settings =
        [Visibility::Hidden, Visibility::Inherited, Visibility::Inherited, Visibility::Visible];
    game.entity(thing).insert(random.choice(settings).unwrap());
}

fn disable(game: &mut Game, thing: Entity, random: &mut Rng) {
    let Some(mut top) = any_with::<Disabled>(game, random).filter(|_| random.u8(..3) > 0) else {
        game.entity(thing).insert_recursive::<Children>(Disabled);
        return;
    };
    while let Some(parent) = parent(game, top).filter(|&parent| is_disabled(game, parent)) {
        top = parent;
    }
    game.entity(top).remove_recursive::<Children, Disabled>();
    // Bevy misses a move that was made meanwhile. The plugin mends that for its own entities only.
    let mut others = game.world_mut().query_filtered::<(&mut Transform, &mut Visibility), (
        Without<VisibilityPolygon>,
        Without<Occluder2d>,
        Without<OccupancyGrid>,
    )>();
    for (mut transform, mut visibility) in others.iter_mut(game.world_mut()) {
        transform.set_changed();
        visibility.set_changed();
    }
}

fn clone(game: &mut Game, thing: Entity, random: &mut Rng) {
    // A tile belongs to one map.
    if !game.world().entity(thing).contains::<TileStorage>() {
        let copy = game.entity(thing).clone_and_spawn();
        game.entity(copy).insert((new_id(random), random_transform(random)));
    }
}

/// Saves all but what Bevy itself cannot, takes it out of the world, and loads it again.
fn save_and_load(game: &mut Game, _: Entity, _: &mut Rng) {
    let before = Observation::of(game);
    let things = things(game);
    let unsaved: Vec<_> = things
        .iter()
        .map(|&thing| {
            let thing = game.world().entity(thing);
            let tiles = thing.get::<TilemapChunkTileData>().cloned();
            (thing.get::<Camera>().cloned(), thing.get::<TilemapChunk>().cloned().zip(tiles))
        })
        .collect();
    let text = game.save(&things, |scene| {
        scene
            .deny_component::<Camera>()
            .deny_component::<bevy::camera::CameraMainTextureUsages>()
            .deny_component::<TilemapChunk>()
            .deny_component::<Mesh2d>()
            .deny_component::<MeshMaterial2d<bevy::sprite_render::TilemapChunkMaterial>>()
            .deny_component::<bevy::camera::visibility::VisibilityClass>()
    });
    things.iter().for_each(|&thing| _ = game.world_mut().try_despawn(thing));
    let loaded = game.load(&text).unwrap();
    for (thing, (camera, chunk)) in things.iter().zip(unsaved) {
        let mut thing = game.entity(loaded[thing]);
        camera.map(|camera| thing.insert(camera));
        chunk.map(|chunk| thing.insert(chunk));
        // Scenes leave bevy_ecs_tilemap's entities for the game to map.
        if let Some(mut map) = thing.get_mut::<TilemapId>() {
            map.0 = loaded[&map.0];
        }
        if let Some(mut storage) = thing.get_mut::<TileStorage>() {
            storage
                .iter_mut()
                .for_each(|tile| *tile = tile.and_then(|it| loaded.get(&it).copied()));
        }
    }
    Observation::of(game).assert_same(&before, "after loading");
}

fn add_camera(game: &mut Game, _: Entity, random: &mut Rng) {
    let half = between(random, 3.0, 12.0);
    let clip_from_view = Mat4::orthographic_rh(-half, half, -half, half, 1e3, -1e3);
    let camera = Camera {
        order: random.isize(..),
        computed: ComputedCameraValues { clip_from_view, ..default() },
        ..default()
    };
    let range = if random.bool() { 8.0 } else { 300.0 };
    let place = point_within(random, range);
    game.spawn((new_id(random), camera, Lighting2d::default(), at(place.x, place.y)));
}
