//! Guards with torches, crates on conveyors, and a meter of how lit the player is.

use bevy::prelude::*;
use clap::Parser;
use showcase::{Screenshot, Status, art};
use volumetric2d::*;

const CELL: f32 = 40.0;
const CONTROLS: &str =
    "Arrows or WASD: sneak. A guard notices you only if you are lit and in the guard's cone.";
/// Below this illumination, the player is not noticed.
const SHADOW: f32 = 0.2;
const CALM: Color = Color::srgb(1.0, 0.93, 0.72);
const ALARMED: Color = Color::srgb(1.0, 0.25, 0.2);

/// `=` is a window, which moonlight comes through.
const MAP: &str = "
    ###===###===###===#####===###==#
    #..............................#
    #..............................#
    #..............................#
    #....##........................#
    #....##.............##....##...#
    #...................##....##...#
    #..............................#
    #..............................#
    #..............................#
    #..............................#
    #..............................#
    ####..####.........#######..####
    #........#.........#...........#
    #........#...##....#...........#
    #........#...##................#
    #..................#...........#
    ################################";

/// Guards, crates, and a meter of how lit the player is.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    screenshot: Screenshot,
}

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Meter;

/// Walks to and fro along `path`, looking ahead.
#[derive(Component)]
struct Patrol {
    path: [Vec2; 2],
    walked: f32,
}

/// Slides to and fro.
#[derive(Component)]
struct Crate {
    home: Vec2,
    turn: f32,
}

fn main() -> AppExit {
    showcase::app("stealth", uvec2(1280, 720), CONTROLS, &Arguments::parse().screenshot)
        .add_plugins(Volumetric2dPlugin)
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, (spawn_warehouse, spawn_people, spawn_meter))
        .add_systems(Update, (sneak, patrol, move_crates, watch))
        .run()
}

fn spawn_warehouse(mut commands: Commands, mut images: ResMut<Assets<Image>>) -> Result {
    commands.spawn((
        Camera2d,
        Lighting2d {
            ambient: Color::srgb(0.17, 0.19, 0.27),
            haze: Haze { reach: 380.0, ..Haze::with_density(0.16) },
            ..default()
        },
    ));
    let grid = OccupancyGrid::from_rows(MAP, Vec2::splat(CELL), |letter| match letter {
        '=' => Cell::Glass(Color::srgb(0.8, 0.92, 1.0)),
        letter => (letter == '#').into(),
    })?;
    let picture = art::paint(grid.size() * 20, |pixel| match grid.get(pixel / 20) {
        Cell::Wall => art::masonry(pixel, uvec2(10, 5), Srgba::rgb(0.9, 0.62, 0.52)),
        Cell::Glass(_) => Color::srgb(0.7, 0.85, 0.95),
        Cell::Free if (150..190).contains(&pixel.y) && (60..580).contains(&pixel.x) => {
            Srgba::gray(if pixel.x % 6 < 2 { 0.3 } else { 0.42 }).into()
        }
        Cell::Free => art::masonry(pixel, uvec2(40, 40), Srgba::rgb(0.6, 0.62, 0.64)),
    });
    commands.spawn((
        Sprite {
            image: images.add(picture),
            custom_size: Some(grid.size().as_vec2() * CELL),
            ..default()
        },
        grid,
    ));

    let moon = DirectionalLight2d {
        color: Color::srgb(0.5, 0.66, 1.0),
        intensity: 0.5,
        source_angle: 0.04,
        ..default()
    };
    commands.spawn((moon, Transform::from_rotation(Quat::from_rotation_z(-1.2))));
    for (x, y, color) in
        [(-520.0, -240.0, Color::srgb(0.3, 1.0, 0.6)), (520.0, -250.0, Color::srgb(1.0, 0.6, 0.25))]
    {
        let lamp = PointLight2d {
            color,
            intensity: 2.2,
            radius: 520.0,
            source_radius: 10.0,
            wall_depth: 36.0,
            ..default()
        };
        commands.spawn((
            lamp,
            Sprite::from_color(Color::WHITE, Vec2::splat(9.0)),
            Transform::from_xyz(x, y, 950.0),
        ));
    }

    let planks = images.add(art::paint(UVec2::splat(24), |pixel| {
        let is_frame = pixel.min(23 - pixel).min_element() < 3 || pixel.x.abs_diff(pixel.y) < 2;
        (Srgba::rgb(0.95, 0.7, 0.38)
            * if is_frame { 1.0 } else { 0.62 + 0.05 * (pixel.y % 5) as f32 })
        .with_alpha(1.0)
        .into()
    }));
    for (index, x) in [-400.0, -230.0, -40.0, 170.0, 390.0].into_iter().enumerate() {
        let size = Vec2::splat(44.0 + 6.0 * (index % 3) as f32);
        let sprite = Sprite { image: planks.clone(), custom_size: Some(size), ..default() };
        commands.spawn((
            Crate { home: vec2(x, -20.0), turn: 0.45 * index as f32 },
            Occluder2d::new(Rectangle::from_size(size)),
            sprite,
        ));
    }
    Ok(())
}

fn spawn_people(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let (shoulders, head, skin) = (
        meshes.add(Ellipse::new(9.0, 16.0)),
        meshes.add(Circle::new(7.0)),
        materials.add(Color::srgb(0.95, 0.78, 0.62)),
    );
    // People are drawn above `unlit_z`, so that they can always be made out.
    let mut person = |coat: Color| {
        children![
            (
                Mesh2d(shoulders.clone()),
                MeshMaterial2d(materials.add(coat)),
                Transform::from_xyz(0.0, 0.0, 950.0)
            ),
            (
                Mesh2d(head.clone()),
                MeshMaterial2d(skin.clone()),
                Transform::from_xyz(1.0, 0.0, 951.0)
            ),
        ]
    };
    commands.spawn((
        Player,
        Transform::from_xyz(-150.0, -90.0, 0.0),
        Visibility::default(),
        person(Color::srgb(0.2, 0.75, 0.6)),
    ));
    for path in [
        [vec2(-560.0, 90.0), vec2(-60.0, 70.0)],
        [vec2(90.0, 250.0), vec2(-60.0, 80.0)],
        [vec2(570.0, 70.0), vec2(120.0, 50.0)],
        [vec2(60.0, -280.0), vec2(-20.0, -100.0)],
    ] {
        commands.spawn((
            Patrol { path, walked: 0.0 },
            PointLight2d {
                color: CALM,
                intensity: 2.6,
                radius: 560.0,
                floor: 0.3,
                source_radius: 4.0,
                wall_depth: 40.0,
                ..default()
            },
            SpotLight2d { inner_angle: 0.26, outer_angle: 0.42 },
            FieldOfView2d { radius: 480.0, half_angle: 0.42, ..default() },
            person(Color::srgb(0.75, 0.2, 0.22)),
        ));
    }
}

fn spawn_meter(mut commands: Commands) {
    let frame = Node {
        position_type: PositionType::Absolute,
        right: px(16),
        bottom: px(12),
        width: px(220),
        height: px(18),
        border: px(2).all(),
        ..default()
    };
    commands.spawn((
        frame,
        BorderColor::all(Color::WHITE),
        BackgroundColor(Color::BLACK),
        children![(Meter, Node::default())],
    ));
}

fn sneak(
    mut player: Single<&mut Transform, With<Player>>,
    light: LightQuery,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let heading = showcase::heading(&keys);
    showcase::walk(&mut player, heading * 170.0 * time.delta_secs(), &light);
    if heading != Vec2::ZERO {
        player.rotation = Quat::from_rotation_z(heading.to_angle());
    }
}

fn patrol(mut guards: Query<(&mut Patrol, &mut Transform)>, time: Res<Time>) {
    for (mut patrol, mut transform) in &mut guards {
        let ([from, to], is_first_step) = (patrol.path, patrol.walked == 0.0);
        patrol.walked += 55.0 * time.delta_secs();
        let phase = patrol.walked / from.distance(to) % 2.0;
        let ahead = Quat::from_rotation_z(
            if phase < 1.0 { to - from } else { from - to }.to_angle()
                + 0.3 * (patrol.walked / 45.0).sin(),
        );
        transform.translation = from.lerp(to, 1.0 - (phase - 1.0).abs()).extend(0.0);
        transform.rotation = if is_first_step {
            ahead
        } else {
            transform.rotation.rotate_towards(ahead, 2.5 * time.delta_secs())
        };
    }
}

fn move_crates(mut crates: Query<(&Crate, &mut Transform)>, time: Res<Time>) {
    for (&Crate { home, turn }, mut transform) in &mut crates {
        let slide = Vec2::X * 80.0 * (0.4 * time.elapsed_secs_wrapped()).sin();
        *transform = Transform::from_translation((home + slide).extend(1.0))
            .with_rotation(Quat::from_rotation_z(turn));
    }
}

fn watch(
    player: Single<Entity, With<Player>>,
    light: LightQuery,
    mut guards: Query<(Entity, &mut PointLight2d), With<Patrol>>,
    meter: Single<(&mut Node, &mut BackgroundColor), With<Meter>>,
    mut status: ResMut<Status>,
) {
    let illumination = light.illumination_of(*player);
    let mut is_seen = false;
    for (guard, mut torch) in &mut guards {
        let sees = illumination > SHADOW && light.sees(guard, *player);
        torch.color = if sees { ALARMED } else { CALM };
        is_seen |= sees;
    }
    let (mut bar, mut color) = meter.into_inner();
    (bar.width, color.0) =
        (percent(100.0 * illumination.min(1.0)), if is_seen { ALARMED } else { CALM });
    status.set_if_neq(Status(format!(
        "{:.0}% lit{}",
        100.0 * illumination,
        if is_seen { ": seen!" } else { "" }
    )));
}
