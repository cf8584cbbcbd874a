//! Bricks fly in to build a model, and come apart again.

use bevy::prelude::*;
use brickify::*;
use clap::Parser;
use showcase::{SceneComplete, Screenshot, Status, studio};
use std::path::PathBuf;

const CONTROLS: &str =
    "Drag: orbit   Wheel: zoom   Space: pause   Left, Right: scrub   M: fly in or drop in";
/// Seconds from nothing to the whole model.
const DURATION: f32 = 7.0;

/// Bricks fly in to build a model, and come apart again.
#[derive(Parser, Resource)]
struct Arguments {
    /// A .glb, .gltf or .obj file. A parrot by default.
    model: Option<PathBuf>,
    /// Cell widths along the model's longest side.
    #[arg(long, default_value_t = 40)]
    size: u32,
    /// How far built the model starts, from 0 to 1.
    #[arg(long, default_value_t = 0.6)]
    start: f32,
    #[command(flatten)]
    screenshot: Screenshot,
}

/// Runs from 0 to 2 as the model is built and taken apart.
#[derive(Component)]
struct Clock {
    phase: f32,
    is_paused: bool,
}

fn main() -> AppExit {
    let arguments = Arguments::parse();
    showcase::app("assemble", uvec2(1280, 720), CONTROLS, &arguments.screenshot)
        .add_plugins(studio::plugin(vec3(0.0, 1.6, 3.0), Vec3::Y * 0.52, 1.45))
        .insert_resource(arguments)
        .insert_resource(SceneComplete(false))
        .add_systems(Startup, spawn)
        .add_systems(Update, drive)
        .add_observer(begin)
        .run()
}

fn spawn(mut commands: Commands, arguments: Res<Arguments>) {
    commands.spawn((
        ModelFile(
            arguments.model.clone().unwrap_or_else(|| showcase::asset_path("models/parrot.glb")),
        ),
        Brickify { collider: false, ..Brickify::new(arguments.size) },
        Assembly { progress: 0.0, motion: AssemblyMotion::FlyIn },
        Visibility::Hidden,
    ));
}

fn begin(
    done: On<Brickified>,
    mut commands: Commands,
    voxels: Single<&Voxels>,
    arguments: Res<Arguments>,
    mut complete: ResMut<SceneComplete>,
) {
    let clock = Clock { phase: arguments.start, is_paused: false };
    commands.entity(done.entity).insert((
        studio::stand(&voxels, 1.0, Vec3::ZERO, -0.6),
        Visibility::Inherited,
        clock,
    ));
    **complete = true;
}

fn drive(
    model: Single<(&mut Clock, &mut Assembly)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut status: ResMut<Status>,
) {
    let (mut clock, mut assembly) = model.into_inner();
    clock.is_paused ^= keys.just_pressed(KeyCode::Space);
    clock.phase += (f32::from(!clock.is_paused) + 3.0 * showcase::heading(&keys).x)
        * time.delta_secs()
        / DURATION;
    // It rests for a moment when it is whole.
    assembly.progress = (1.1 - (clock.phase.rem_euclid(2.2) - 1.1).abs()).min(1.0);
    if keys.just_pressed(KeyCode::KeyM) {
        assembly.motion = if assembly.motion == AssemblyMotion::FlyIn {
            AssemblyMotion::Layers
        } else {
            AssemblyMotion::FlyIn
        };
    }
    **status = format!("{:.0}% built", 100.0 * assembly.progress);
}
