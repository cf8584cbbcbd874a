//! Sunlight through stained glass into a dusty hall, seen from the side.

use bevy::camera::{Hdr, ScalingMode};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use clap::Parser;
use showcase::{Screenshot, art};
use volumetric2d::*;

const CELLS: UVec2 = uvec2(160, 90);
const CELL: f32 = 8.0;
const WALL: u32 = 4;
const FLOOR: u32 = 9;
const CONTROLS: &str =
    "Up, Down: move the sun   Left, Right: less or more dust   Mouse: carry a candle";
const GLASS: [Srgba; 7] = [
    Srgba::rgb(1.0, 0.42, 0.34),
    Srgba::rgb(1.0, 0.76, 0.4),
    Srgba::rgb(1.0, 0.95, 0.78),
    Srgba::rgb(0.56, 0.86, 0.9),
    Srgba::rgb(0.42, 0.6, 1.0),
    Srgba::rgb(1.0, 0.9, 0.66),
    Srgba::rgb(1.0, 0.7, 0.36),
];

/// Sunlight through stained glass into a dusty hall.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    screenshot: Screenshot,
}

#[derive(Component)]
struct Carried;

fn main() -> AppExit {
    showcase::app("god rays", CELLS * CELL as u32, CONTROLS, &Arguments::parse().screenshot)
        .add_plugins(Volumetric2dPlugin)
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, (spawn_light, spawn_hall, spawn_furniture))
        .add_systems(
            Update,
            (steer, carry_candle.run_if(|picture: Res<Screenshot>| picture.path.is_none())),
        )
        .run()
}

fn spawn_light(mut commands: Commands) {
    let size = CELLS.as_vec2() * CELL;
    let haze = Haze {
        density: 0.06,
        reach: 260.0,
        streaks: 0.8,
        clouds: 0.9,
        cloud_size: 120.0,
        ..default()
    };
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection {
            scaling_mode: ScalingMode::AutoMin { min_width: size.x, min_height: size.y },
            ..OrthographicProjection::default_2d()
        }),
        (Hdr, Tonemapping::TonyMcMapface, Bloom { intensity: 0.22, ..Bloom::NATURAL }),
        Lighting2d { ambient: Color::srgb(0.2, 0.21, 0.33), haze, ..default() },
    ));
    commands.spawn((
        DirectionalLight2d {
            color: Color::srgb(1.0, 0.95, 0.85),
            intensity: 2.6,
            source_angle: 0.022,
            wall_depth: 40.0,
            haze: 13.0,
            ..default()
        },
        Transform::from_rotation(Quat::from_rotation_z(-0.72)),
    ));
    // Light that the floor throws back, which casts no shadow.
    for (x, y) in [(-330.0, -270.0), (120.0, -170.0)] {
        let bounce = PointLight2d {
            color: Color::srgb(1.0, 0.76, 0.5),
            intensity: 0.22,
            radius: 520.0,
            falloff: Falloff::Linear,
            haze: 0.0,
            blocked_by: OccluderLayers::NONE,
            ..default()
        };
        commands.spawn((bounce, Transform::from_xyz(x, y, 0.0)));
    }
    let mist = FogVolume2d {
        size: vec2(1700.0, 300.0),
        color: Color::srgb(0.85, 0.9, 1.0),
        density: 0.05,
        softness: 1.0,
        ..default()
    };
    commands.spawn((mist, Transform::from_xyz(0.0, -290.0, 0.0)));
}

/// The openings in the left wall and the roof, each as its first and last corner.
const WINDOWS: [[UVec2; 2]; 4] = [
    [uvec2(0, 26), uvec2(WALL, 49)],
    [uvec2(0, 57), uvec2(WALL, 80)],
    [uvec2(14, 86), uvec2(42, 90)],
    [uvec2(58, 86), uvec2(88, 90)],
];

fn spawn_hall(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let is_window = |cell: UVec2| {
        WINDOWS.iter().any(|&[min, max]| cell.cmpge(min).all() && cell.cmplt(max).all())
    };
    let steps = |x: u32| FLOOR + 2 * (x.saturating_sub(112) / 6).min(4);
    let grid = OccupancyGrid::from_fn(CELLS, Vec2::splat(CELL), |cell| {
        (cell.x < WALL || cell.x >= CELLS.x - 4 || cell.y < steps(cell.x) || cell.y >= 86)
            && !is_window(cell)
    });

    for [min, max] in WINDOWS {
        let [min, max] = [min, max].map(|corner| grid.cell_center(corner) - CELL / 2.0);
        let (start, end) = if min.x < -600.0 {
            (min.with_x(max.x - 3.0), max.with_x(max.x - 3.0))
        } else {
            (min.with_y(min.y + 3.0), max.with_y(min.y + 3.0))
        };
        for (pane, color) in
            GLASS.iter().cycle().skip((max.x + max.y).abs() as usize / 56).take(5).enumerate()
        {
            let [from, to] = [pane, pane + 1].map(|edge| start.lerp(end, edge as f32 / 5.0));
            commands.spawn(Occluder2d::glass(Polyline2d::new([from, to]), *color));
            let lead = Occluder2d::new(Circle::new(0.8));
            commands.spawn((lead, Transform::from_translation(to.extend(0.0))));
            let glow = Sprite::from_color(
                (LinearRgba::from(*color) * 5.0).with_alpha(1.0),
                ((to - from).abs() - 5.0).max(Vec2::splat(6.0)),
            );
            commands.spawn((glow, Transform::from_translation(from.midpoint(to).extend(950.0))));
        }
    }

    const PIXELS: u32 = 4;
    let picture = art::paint(CELLS * PIXELS, |pixel| match pixel / PIXELS {
        cell if grid.is_wall(cell) => {
            art::masonry(pixel, uvec2(16, 8), Srgba::rgb(0.8, 0.74, 0.66))
        }
        cell if is_window(cell) => Color::srgb(0.2, 0.22, 0.28),
        _ => arcade(pixel),
    });
    commands.spawn((
        Sprite {
            image: images.add(picture),
            custom_size: Some(CELLS.as_vec2() * CELL),
            ..default()
        },
        grid,
    ));
}

/// The far side of the hall: pointed arches between columns.
fn arcade(pixel: UVec2) -> Color {
    let across = ((pixel.x + 98) % 120) as f32 - 59.5;
    let rise = (pixel.y as f32 - 215.0).max(0.0);
    let outside = vec2(across.abs() + 46.0, rise).length() - 90.0;
    let stone = |shade: f32| Srgba::rgb(1.0, 0.95, 0.92) * shade;
    match outside {
        ..0.0 => art::masonry(pixel, uvec2(20, 10), stone(0.27)),
        ..16.0 => stone(0.42 + 0.07 * (outside * 1.15).sin()).with_alpha(1.0).into(),
        _ => art::masonry(pixel, uvec2(14, 7), stone(0.38)),
    }
}

fn candle() -> impl Bundle {
    let light = PointLight2d {
        color: Color::srgb(1.0, 0.66, 0.3),
        intensity: 2.0,
        radius: 230.0,
        source_radius: 5.0,
        haze: 2.0,
        ..default()
    };
    let flame = Sprite::from_color(LinearRgba::rgb(9.0, 4.5, 1.2), vec2(4.0, 8.0));
    let wax = Sprite::from_color(Color::srgb(0.95, 0.9, 0.8), vec2(6.0, 24.0));
    (
        light,
        children![
            (flame, Transform::from_xyz(0.0, 0.0, 950.0)),
            (wax, Transform::from_xyz(0.0, -17.0, 1.0))
        ],
    )
}

fn spawn_furniture(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let (marble, oak) =
        (materials.add(Color::srgb(0.86, 0.84, 0.8)), materials.add(Color::srgb(0.62, 0.42, 0.26)));
    let mut solid =
        |shape: OccluderShape, mesh: Mesh, material: &Handle<ColorMaterial>, x: f32, y: f32| {
            commands.spawn((
                Occluder2d::new(shape),
                Mesh2d(meshes.add(mesh)),
                MeshMaterial2d(material.clone()),
                Transform::from_xyz(x, y, 1.0),
            ));
        };
    let mut block = |width, height, material, x, y| {
        solid(
            Rectangle::new(width, height).into(),
            Rectangle::new(width, height).into(),
            material,
            x,
            y,
        )
    };
    for x in (0..5).map(|pew| -440.0 + 92.0 * pew as f32) {
        block(8.0, 62.0, &oak, x, -257.0);
        block(38.0, 7.0, &oak, x + 21.0, -262.0);
        block(6.0, 24.0, &oak, x + 34.0, -276.0);
    }
    block(84.0, 44.0, &marble, 530.0, -202.0);
    block(104.0, 10.0, &marble, 530.0, -175.0);
    block(64.0, 14.0, &marble, 130.0, -281.0);
    block(44.0, 70.0, &marble, 130.0, -240.0);
    let robe = Capsule2d::new(17.0, 66.0);
    solid(robe.into(), robe.into(), &marble, 130.0, -168.0);
    solid(Circle::new(13.0).into(), Circle::new(13.0).into(), &marble, 130.0, -107.0);

    for x in [498.0, 562.0] {
        commands.spawn((candle(), Transform::from_xyz(x, -141.0, 0.0)));
    }
    commands.spawn((candle(), Carried, Visibility::Hidden));
}

fn steer(
    mut sun: Single<&mut Transform, With<DirectionalLight2d>>,
    mut lighting: Single<&mut Lighting2d>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let heading = showcase::heading(&keys) * time.delta_secs();
    if heading != Vec2::ZERO {
        sun.rotation = Quat::from_rotation_z(
            (sun.rotation.to_scaled_axis().z - 0.4 * heading.y).clamp(-1.9, -0.05),
        );
        lighting.haze.density = (lighting.haze.density + 0.08 * heading.x).clamp(0.0, 0.4);
    }
}

fn carry_candle(
    candle: Single<(&mut Transform, &mut Visibility), With<Carried>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut moves: MessageReader<CursorMoved>,
) {
    let (mut transform, mut visibility) = candle.into_inner();
    if let Some(point) = moves
        .read()
        .last()
        .and_then(|moved| camera.0.viewport_to_world_2d(camera.1, moved.position).ok())
    {
        (transform.translation, *visibility) = (point.extend(0.0), Visibility::Inherited);
    }
}
