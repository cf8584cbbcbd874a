//! Many moving lights on a map. With `--plain`, the benchmark that other crates are timed on.

use bevy::prelude::*;
use bevy::window::PresentMode;
use bevy::winit::WinitSettings;
use clap::Parser;
use showcase::{SceneComplete, Screenshot, Status, art, map};
use std::path::PathBuf;
use std::time::Instant;
use volumetric2d::*;

const VIEW: UVec2 = uvec2(1200, 900);
const WARM_UP_FRAMES: usize = 10;
const TIMED_FRAMES: usize = 20;

/// Many moving lights on a map.
#[derive(Parser, Resource)]
struct Arguments {
    /// A .map file. Random blocks by default.
    #[arg(requires = "lights")]
    map: Option<PathBuf>,
    /// `x y radius` on each line, in cells from the map's top left corner.
    lights: Option<PathBuf>,
    /// White floor, no ambient light or haze, hard shadows, unlit walls. Implies --time.
    #[arg(long)]
    plain: bool,
    /// Softens the shadows of --plain, with lamps of this radius.
    #[arg(long, value_name = "CELLS", default_value_t = 0.0, requires = "plain")]
    source_radius: f32,
    /// Print the median time of 20 frames after 10, and exit.
    #[arg(long)]
    time: bool,
    #[command(flatten)]
    screenshot: Screenshot,
}

#[derive(Component)]
struct Sway {
    home: Vec2,
    reach: f32,
}

fn main() -> anyhow::Result<AppExit> {
    let mut arguments = Arguments::parse();
    arguments.time |= arguments.plain;
    let (mut grid, lights) = match arguments.map.as_ref().zip(arguments.lights.as_ref()) {
        Some((cells, lights)) => (map::read_map(cells)?, map::read_numbers(lights)?),
        None => random_scene(),
    };
    let cell = (VIEW.as_vec2() / grid.size().as_vec2()).min_element();
    grid.cell_size = Vec2::splat(cell);

    // Text would spoil a picture that is to be measured.
    let mut app = showcase::app(
        "many lights",
        VIEW,
        if arguments.time { "" } else { "Space: stop or start" },
        &arguments.screenshot,
    );
    app.add_plugins(Volumetric2dPlugin)
        .insert_resource(SceneComplete(false))
        .add_systems(Update, step);
    app.insert_resource(Status(format!("{} lights", lights.len())));
    let world = app.world_mut();
    if arguments.time {
        world.query::<&mut Window>().single_mut(world)?.present_mode = PresentMode::AutoNoVsync;
        world.insert_resource(WinitSettings::continuous());
    }

    let floor = Transform::from_xyz(0.0, 0.0, -1.0);
    if arguments.plain {
        world.spawn((Camera2d, Msaa::Off, Lighting2d { ambient: Color::BLACK, ..default() }));
        world.spawn((Sprite::from_color(Color::WHITE, VIEW.as_vec2()), floor));
    } else {
        world.spawn((
            Camera2d,
            Msaa::Off,
            Lighting2d {
                haze: Haze { reach: 8.0 * cell, ..Haze::with_density(0.25) },
                ..default()
            },
        ));
        let shade = |cell| if grid.is_wall(cell) { 1.0 } else { 0.55 + 0.06 * art::speckle(cell) };
        let image =
            world.add_asset(art::paint(grid.size(), |cell| Srgba::gray(shade(cell)).into()));
        world.spawn((
            Sprite { image, custom_size: Some(grid.size().as_vec2() * cell), ..default() },
            floor,
        ));
    }
    for (index, [x, y, radius]) in lights.into_iter().enumerate() {
        let plain = PointLight2d {
            radius: radius * cell,
            source_radius: arguments.source_radius * cell,
            wall_depth: 0.0,
            ..default()
        };
        let color = Color::hsl(index as f32 * 137.5 % 360.0, 0.9, 0.66);
        let rich = PointLight2d {
            color,
            intensity: 1.6,
            floor: 0.25,
            source_radius: 0.3 * cell,
            wall_depth: 0.8 * cell,
            ..plain.clone()
        };
        world.spawn((
            if arguments.plain { plain } else { rich },
            Sway { home: map::to_world(&grid, x, y), reach: 0.1 * cell },
        ));
    }
    world.spawn(grid);
    Ok(app.insert_resource(arguments).run())
}

fn random_scene() -> (OccupancyGrid, Vec<[f32; 3]>) {
    let mut random = fastrand::Rng::with_seed(7);
    let grid = map::random_blocks(uvec2(80, 60), 1.0, 420, &mut random);
    let free = random.choose_multiple(grid.positions().filter(|&cell| !grid.is_wall(cell)), 120);
    let lights = free.iter().map(|cell| [cell.x as f32 + 0.5, 59.5 - cell.y as f32, 9.0]).collect();
    (grid, lights)
}

/// Moves every light each frame, and parks them at home for the picture.
fn step(
    arguments: Res<Arguments>,
    keys: Res<ButtonInput<KeyCode>>,
    mut lights: Query<(&Sway, &mut Transform)>,
    (mut starts, mut is_stopped): (Local<Vec<Instant>>, Local<bool>),
    (mut complete, mut exit): (ResMut<SceneComplete>, MessageWriter<AppExit>),
    mut frame: Local<usize>,
) {
    let end = WARM_UP_FRAMES + TIMED_FRAMES;
    *is_stopped ^= keys.just_pressed(KeyCode::Space);
    *frame += 1;
    starts.extend((*frame <= end).then(Instant::now));
    **complete = arguments.screenshot.path.is_some() && (*frame >= end || !arguments.time);
    if !*is_stopped {
        let turn = Vec2::from_angle(*frame as f32 * if arguments.time { 0.3 } else { 0.05 });
        for (sway, mut transform) in &mut lights {
            transform.translation =
                (sway.home + if **complete { Vec2::ZERO } else { turn * sway.reach }).extend(0.0);
        }
    }
    if arguments.time && *frame == end {
        let mut times: Vec<_> = starts[WARM_UP_FRAMES..]
            .array_windows()
            .map(|&[before, after]| after - before)
            .collect();
        times.sort();
        println!(r#"{{"frame_ms": {:.2}}}"#, times[times.len() / 2].as_secs_f64() * 1e3);
        if arguments.screenshot.path.is_none() {
            exit.write(AppExit::Success);
        }
    }
}
