//! A character that is rebuilt in bricks as it moves, beside the original.

use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use brickify::*;
use clap::Parser;
use showcase::{SceneComplete, Screenshot, Status, studio};
use std::path::PathBuf;

const CONTROLS: &str = "Drag: orbit   Wheel: zoom   R: stop motion   N: next animation";

/// A character that is rebuilt in bricks as it moves.
#[derive(Parser, Resource)]
struct Arguments {
    /// A .glb or .gltf file with an animation. A parrot by default.
    model: Option<PathBuf>,
    /// Cell widths along the model's longest side.
    #[arg(long, default_value_t = 48)]
    size: u32,
    #[command(flatten)]
    screenshot: Screenshot,
}

/// Where on the table a copy of the model stands.
#[derive(Component)]
struct Place(f32);

/// The animations, with the one that is playing first.
#[derive(Component)]
struct Playlist(Vec<AnimationNodeIndex>);

fn main() -> AppExit {
    let arguments = Arguments::parse();
    showcase::app("animated", uvec2(1280, 720), CONTROLS, &arguments.screenshot)
        .add_plugins(studio::plugin(vec3(0.0, 1.5, 3.0), Vec3::Y * 0.42, 1.35))
        .insert_resource(arguments)
        .insert_resource(SceneComplete(false))
        .add_systems(Startup, spawn)
        .add_systems(Update, (switch, report))
        .add_observer(find_animations)
        .add_observer(begin)
        .run()
}

fn spawn(mut commands: Commands, arguments: Res<Arguments>) {
    let model = ModelFile(
        arguments.model.clone().unwrap_or_else(|| showcase::asset_path("models/parrot.glb")),
    );
    commands.spawn((model.clone(), Place(-0.52), Visibility::Hidden));
    commands.spawn((
        model,
        Place(0.5),
        Visibility::Hidden,
        Brickify { collider: false, ..Brickify::new(arguments.size) },
        Animated::default(),
    ));
}

fn find_animations(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    (children, players): (Query<&Children>, Query<Entity, With<AnimationPlayer>>),
    (files, mut graphs): (Res<Assets<Gltf>>, ResMut<Assets<AnimationGraph>>),
) {
    let (graph, nodes) = AnimationGraph::from_clips(
        files.iter().flat_map(|(_, file)| file.animations.iter().rev().cloned()),
    );
    let graph = AnimationGraphHandle(graphs.add(graph));
    for player in players.iter_many(children.iter_descendants(ready.entity)) {
        commands.entity(player).insert((graph.clone(), Playlist(nodes.clone())));
    }
}

fn play(player: &mut AnimationPlayer, playlist: &Playlist) {
    if let Some(&first) = playlist.0.first() {
        player.stop_all().play(first).repeat();
    }
}

fn begin(
    _: On<Brickified>,
    voxels: Single<&Voxels>,
    mut copies: Query<(&Place, &mut Transform, &mut Visibility)>,
    mut players: Query<(&mut AnimationPlayer, &Playlist)>,
    mut complete: ResMut<SceneComplete>,
) {
    // The longest side is turned toward the camera.
    let size = voxels.region().size();
    for (place, mut transform, mut visibility) in &mut copies {
        (*transform, *visibility) = (
            studio::stand(
                &voxels,
                0.9,
                Vec3::X * place.0,
                if size.z > size.x { 0.9 } else { -0.6 },
            ),
            Visibility::Inherited,
        );
    }
    players.iter_mut().for_each(|(mut player, playlist)| play(&mut player, playlist));
    **complete = true;
}

fn switch(
    keys: Res<ButtonInput<KeyCode>>,
    mut animated: Single<&mut Animated>,
    mut players: Query<(&mut AnimationPlayer, &mut Playlist)>,
) {
    if keys.just_pressed(KeyCode::KeyR) {
        animated.rate = animated.rate.xor(Some(8.0));
    }
    for (mut player, mut playlist) in players
        .iter_mut()
        .filter(|(_, playlist)| keys.just_pressed(KeyCode::KeyN) && playlist.0.len() > 1)
    {
        playlist.0.rotate_left(1);
        play(&mut player, &playlist);
    }
}

fn report(bricks: Single<&Bricks, Changed<Bricks>>, mut status: ResMut<Status>) {
    let timings = bricks.timings();
    **status = format!(
        "{} bricks, rebuilt in {:.1} ms",
        bricks.layout().len(),
        1e3 * (timings.voxelize + timings.layout).as_secs_f32()
    );
}
