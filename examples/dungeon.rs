//! A tile map with flickering torches, doors that open, and a fog of war.

use bevy::prelude::*;
use bevy::sprite_render::{TileData, TilemapChunk, TilemapChunkTileData};
use clap::Parser;
use showcase::{Screenshot, art};
use std::f32::consts::FRAC_PI_2;
use volumetric2d::*;

const TILE: u32 = 48;
/// The side of a tile's picture.
const PIXELS: u32 = 16;
const CONTROLS: &str =
    "Arrows or WASD: walk; doors open as you come near   F: fog of war   P: pixel-art light";

/// `#` wall, `t` torch, `c` crystal, `o` pillar, `D` door, `@` the player.
const MAP: &str = "
    ###########################
    #t......###t.....c###....c#
    #.......##.........##.....#
    #..o.o..##..o...o..##..c..#
    #.......##.........##.....#
    #.......##.........#####.##
    ###.######.........##.....#
    ###......D.@.......D.....t#
    ###.######.........##.....#
    #.....####..o...o..##.....#
    #.c...####.........#####.##
    #.....####t.......t###....#
    #..c..#######.#.######..o.#
    #....................t....#
    #.....######c...c#####....#
    ###########################";

/// The tile set has this many floors, then this many walls.
const KINDS: u32 = 4;

/// A tile map with torches, doors and a fog of war.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    screenshot: Screenshot,
}

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Flicker(f32);

#[derive(Component)]
struct Door;

fn main() -> AppExit {
    showcase::app("dungeon", uvec2(27, 16) * TILE, CONTROLS, &Arguments::parse().screenshot)
        .add_plugins(Volumetric2dPlugin)
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, spawn)
        .add_systems(Update, (walk, flicker, swing_doors, switch))
        .run()
}

fn spawn(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let haze = Haze { density: 0.1, reach: 260.0, cloud_size: 90.0, ..default() };
    commands.spawn((
        Camera2d,
        Lighting2d {
            ambient: Color::srgb(0.2, 0.21, 0.32),
            unseen: Color::srgb(0.4, 0.42, 0.52),
            haze,
            ..default()
        },
    ));

    let rows: Vec<_> = MAP.split_whitespace().rev().map(str::as_bytes).collect();
    let size = uvec2(rows[0].len() as u32, rows.len() as u32);
    let cells = || {
        (0..size.y)
            .flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)))
            .map(|cell| (cell, rows[cell.y as usize][cell.x as usize]))
    };
    let mut tileset =
        art::paint(uvec2(PIXELS, 2 * KINDS * PIXELS), |pixel| match pixel.y < KINDS * PIXELS {
            true => art::masonry(pixel, uvec2(8, 4), Srgba::rgb(0.92, 0.8, 0.7)),
            false => art::masonry(pixel, uvec2(16, 8), Srgba::rgb(0.56, 0.56, 0.58)),
        });
    tileset.reinterpret_stacked_2d_as_array(2 * KINDS)?;
    let tiles = cells().map(|(cell, letter)| {
        let index =
            (art::speckle(cell) * KINDS as f32) as u32 + if letter == b'#' { KINDS } else { 0 };
        Some(TileData::from_tileset_index(index as u16))
    });
    commands.spawn((
        TilemapChunk {
            chunk_size: size,
            tile_display_size: UVec2::splat(TILE),
            tileset: images.add(tileset),
            ..default()
        },
        TilemapChunkTileData(tiles.collect()),
        TileWalls::new(KINDS..2 * KINDS),
    ));

    let mut disc = |radius: f32, color: Color, z: f32| {
        (
            Mesh2d(meshes.add(Circle::new(radius))),
            MeshMaterial2d(materials.add(color)),
            Transform::from_xyz(0.0, 0.0, z),
        )
    };
    let lamp = |color, intensity, radius| PointLight2d {
        color,
        intensity,
        radius,
        floor: 0.2,
        source_radius: 12.0,
        wall_depth: 52.0,
        ..default()
    };
    for (cell, letter) in cells() {
        let place = Transform::from_translation(
            ((cell.as_vec2() + 0.5 - size.as_vec2() / 2.0) * TILE as f32).extend(1.0),
        );
        match letter {
            b't' => commands.spawn((
                (
                    place,
                    lamp(Color::srgb(1.0, 0.62, 0.28), 3.0, 480.0),
                    Flicker(art::speckle(cell)),
                ),
                children![
                    disc(13.0, Color::srgb(0.25, 0.2, 0.2), 0.0),
                    disc(9.0, Color::srgb(1.0, 0.6, 0.2), 1.0),
                    disc(5.0, Color::WHITE, 2.0)
                ],
            )),
            b'c' => commands.spawn((
                (
                    place.with_rotation(Quat::from_rotation_z(0.8)),
                    lamp(Color::srgb(0.3, 0.85, 1.0), 2.6, 380.0),
                ),
                Sprite::from_color(Color::srgb(0.85, 1.0, 1.0), Vec2::splat(15.0)),
            )),
            b'o' => commands.spawn((
                (place, Occluder2d::new(Circle::new(19.0))),
                children![
                    disc(19.0, Color::srgb(0.78, 0.7, 0.64), 0.0),
                    disc(14.0, Color::srgb(0.95, 0.87, 0.8), 1.0)
                ],
            )),
            b'D' => {
                // The hinge is set into the wall, so that the open door lies flush with it.
                let leaf = vec2(9.0, TILE as f32 + 9.0);
                let hinge = Vec3::Y * leaf.y / 2.0;
                let leaf = (
                    Occluder2d::new(Rectangle::from_size(leaf)),
                    Sprite::from_color(Color::srgb(0.8, 0.45, 0.2), leaf),
                    Transform::from_translation(-hinge),
                );
                commands.spawn((
                    Door,
                    place.with_translation(place.translation + hinge),
                    Visibility::default(),
                    children![leaf],
                ))
            }
            b'@' => commands.spawn((
                (Player, place, lamp(Color::srgb(1.0, 0.9, 0.7), 1.1, 380.0)),
                FieldOfView2d {
                    radius: 1100.0,
                    fog_of_war: true,
                    source_radius: 22.0,
                    wall_depth: 70.0,
                    ..default()
                },
                children![
                    disc(14.0, Color::srgb(0.1, 0.2, 0.16), 3.0),
                    disc(12.0, Color::srgb(0.2, 0.62, 0.4), 4.0),
                    disc(6.5, Color::srgb(1.0, 0.82, 0.66), 5.0)
                ],
            )),
            _ => continue,
        };
    }
    Ok(())
}

fn walk(
    mut player: Single<&mut Transform, With<Player>>,
    light: LightQuery,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    showcase::walk(&mut player, showcase::heading(&keys) * 200.0 * time.delta_secs(), &light);
}

/// Only the intensity changes, so no polygon is recomputed.
fn flicker(mut torches: Query<(&mut PointLight2d, &Flicker)>, time: Res<Time>) {
    for (mut light, Flicker(seed)) in &mut torches {
        let phase = time.elapsed_secs_wrapped() + 100.0 * seed;
        light.intensity = 3.0 + 0.3 * (7.0 * phase).sin() + 0.2 * (17.3 * phase).sin();
    }
}

fn swing_doors(
    mut doors: Query<&mut Transform, (With<Door>, Without<Player>)>,
    player: Single<&Transform, With<Player>>,
    time: Res<Time>,
) {
    for mut door in &mut doors {
        let angle = if player.translation.distance(door.translation) < 2.5 * TILE as f32 {
            FRAC_PI_2.copysign(door.translation.x)
        } else {
            0.0
        };
        let swung = door.with_rotation(
            door.rotation.rotate_towards(Quat::from_rotation_z(angle), 4.0 * time.delta_secs()),
        );
        door.set_if_neq(swung);
    }
}

fn switch(
    keys: Res<ButtonInput<KeyCode>>,
    mut view: Single<&mut FieldOfView2d>,
    mut lighting: Single<&mut Lighting2d>,
) {
    if keys.just_pressed(KeyCode::KeyF) {
        view.fog_of_war ^= true;
    }
    if keys.just_pressed(KeyCode::KeyP) {
        lighting.pixel_art = lighting
            .pixel_art
            .xor(Some(PixelArt { pixel_size: (TILE / PIXELS) as f32, bands: 10 }));
    }
}
