//! A model beside its voxels, its tetrominoes and its bricks.

use bevy::prelude::*;
use brickify::*;
use clap::Parser;
use showcase::{SceneComplete, Screenshot, Status, studio};
use std::path::PathBuf;

const CONTROLS: &str = "Drag: orbit   Right drag: pan   Wheel: zoom   Up, Down: size   S: style   P: palette   C: tetromino colours";
const SPACING: f32 = 1.1;
const DISTANCE: f32 = 7.6;

/// A model beside its voxels, its tetrominoes and its bricks.
#[derive(Parser, Resource)]
struct Arguments {
    /// A .glb, .gltf or .obj file. A parrot by default.
    model: Option<PathBuf>,
    /// Cell widths along the model's longest side.
    #[arg(long, default_value_t = 40)]
    size: u32,
    /// The style of the bricks on the right: a built-in one, or a .style.ron file.
    #[arg(long, default_value = "classic")]
    style: String,
    /// How far the model is turned, in degrees.
    #[arg(long, default_value_t = -35.0, allow_hyphen_values = true)]
    turn: f32,
    /// Show only the bricks, close up.
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    screenshot: Screenshot,
}

/// Where on the table a copy of the model stands.
#[derive(Component)]
struct Place(f32);

/// The copy whose style the keys change.
#[derive(Component)]
struct Featured;

fn main() -> AppExit {
    let arguments = Arguments::parse();
    let (window, eye) = if arguments.alone {
        (uvec2(1000, 900), vec3(0.0, 1.5, 2.7))
    } else {
        (uvec2(1600, 560), vec3(0.0, 3.2, DISTANCE))
    };
    showcase::app("bricks", window, CONTROLS, &arguments.screenshot)
        .add_plugins(studio::plugin(eye, Vec3::Y * 0.37, if arguments.alone { 1.45 } else { 1.66 }))
        .insert_resource(arguments)
        .insert_resource(SceneComplete(false))
        .add_systems(Startup, spawn)
        .add_systems(Update, switch)
        .add_observer(arrange)
        .run()
}

fn spawn(mut commands: Commands, arguments: Res<Arguments>, assets: Res<AssetServer>) -> Result {
    let model = ModelFile(
        arguments.model.clone().unwrap_or_else(|| showcase::asset_path("models/parrot.glb")),
    );
    let style = match BuiltIn::named(&arguments.style) {
        Some(style) => style.handle(),
        None => assets.load(std::path::absolute(&arguments.style)?),
    };
    // Each is shown once its size is known.
    let copy = |place: f32| (model.clone(), Place(place * SPACING), Visibility::Hidden);
    let bricks = Brickify { collider: false, ..Brickify::new(arguments.size) };
    if !arguments.alone {
        commands.spawn(copy(-1.5));
        commands.spawn((
            copy(-0.5),
            Brickify {
                palette: Palette::None,
                draw: Draw::Merged,
                ..bricks.clone().with_style(BuiltIn::Cubes)
            },
        ));
        commands.spawn((copy(0.5), bricks.clone().with_style(BuiltIn::Tetromino)));
    }
    commands.spawn((
        copy(if arguments.alone { 0.0 } else { 1.5 }),
        bricks.with_style(style),
        Featured,
    ));
    Ok(())
}

fn arrange(
    done: On<Brickified>,
    featured: Query<(&Voxels, &Bricks), With<Featured>>,
    mut copies: Query<(&Place, &mut Transform, &mut Visibility, Has<Brickify>)>,
    arguments: Res<Arguments>,
    (mut status, mut complete, mut finished): (ResMut<Status>, ResMut<SceneComplete>, Local<usize>),
) {
    *finished += 1;
    **complete = *finished >= copies.iter().filter(|(.., has_bricks)| *has_bricks).count();
    let Ok((voxels, bricks)) = featured.get(done.entity) else { return };
    for (place, mut transform, mut visibility, _) in &mut copies {
        // Each shows the camera the same side.
        let yaw = arguments.turn.to_radians() - (place.0 / DISTANCE).atan();
        *transform = studio::stand(voxels, 1.0, Vec3::X * place.0, yaw);
        *visibility = Visibility::Inherited;
    }
    let (layout, timings) = (bricks.layout(), bricks.timings());
    let fillers = 100 * layout.counts().last().unwrap_or(&0) / done.bricks.max(1);
    let (style, time) =
        (layout.rules().to_style().name, timings.voxelize + timings.proxy + timings.layout);
    **status = format!(
        "{style} at size {}: {} voxels, {} bricks, {fillers}% fillers, {} loose, built in {:.1} ms",
        arguments.size,
        done.voxels,
        done.bricks,
        layout.loose_count(),
        1e3 * time.as_secs_f32()
    );
}

fn switch(
    keys: Res<ButtonInput<KeyCode>>,
    mut copies: Query<(&mut Brickify, Has<Featured>)>,
    mut arguments: ResMut<Arguments>,
) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::ArrowUp => arguments.size = (arguments.size + 8).min(160),
            KeyCode::ArrowDown => arguments.size = arguments.size.saturating_sub(8).max(8),
            _ => {}
        }
        for (mut settings, is_featured) in &mut copies {
            settings.size = Size::Cells(arguments.size);
            match key {
                KeyCode::KeyS if is_featured => {
                    let next = BuiltIn::ALL
                        .iter()
                        .position(|style| style.handle() == settings.style)
                        .map_or(0, |index| index + 1);
                    settings.style = BuiltIn::ALL[next % BuiltIn::ALL.len()].handle();
                }
                KeyCode::KeyP if is_featured => {
                    settings.palette =
                        if settings.palette == default() { Palette::RealBricks } else { default() }
                }
                KeyCode::KeyC => settings.model_colors ^= true,
                _ => {}
            }
        }
    }
}
