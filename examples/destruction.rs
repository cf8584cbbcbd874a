//! Shoot a brick lighthouse down.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use brickify::*;
use clap::Parser;
use showcase::{SceneComplete, Screenshot, Status, studio};

const CONTROLS: &str = "Click: shoot   Space: a volley at the waist   X: carve under the pointer   R: rebuild   Drag: orbit";
const BALL_SPEED: f32 = 32.0;

/// Shoot a brick lighthouse down.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    screenshot: Screenshot,
}

#[derive(Component)]
struct Tower;

#[derive(Component)]
struct Ball(Timer);

#[derive(Event)]
struct Shot(Ray3d);

fn main() -> AppExit {
    showcase::app("destruction", uvec2(1280, 720), CONTROLS, &Arguments::parse().screenshot)
        .add_plugins((
            studio::plugin(vec3(5.0, 12.0, 31.0), Vec3::Y * 5.2, 14.5),
            RapierPhysicsPlugin::<NoUserData>::default(),
        ))
        .insert_resource(TimestepMode::Variable {
            max_dt: 1.0 / 30.0,
            time_scale: 1.0,
            substeps: 2,
        })
        .insert_resource(SceneComplete(false))
        .add_systems(Startup, (spawn_ground, spawn_tower))
        .add_systems(
            Update,
            (
                aim,
                volley,
                expire,
                (clear, spawn_tower)
                    .run_if(|keys: Res<ButtonInput<KeyCode>>| keys.just_pressed(KeyCode::KeyR)),
            ),
        )
        .add_observer(shoot)
        .add_observer(|_: On<Brickified>, mut complete: ResMut<SceneComplete>| **complete = true)
        .add_observer(
            |broke: On<BricksBroke>, mut status: ResMut<Status>, mut total: Local<usize>| {
                *total += broke.bricks;
                **status = format!("{} bricks broken off", *total);
            },
        )
        .run()
}

fn spawn_ground(mut commands: Commands) {
    commands.spawn((Collider::cuboid(200.0, 1.0, 200.0), Transform::from_xyz(0.0, -1.0, 0.0)));
}

fn spawn_tower(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let (red, white, slate) =
        (Color::srgb(0.82, 0.1, 0.1), Color::srgb(0.96, 0.95, 0.92), Color::srgb(0.16, 0.24, 0.36));
    let lamp = StandardMaterial { emissive: LinearRgba::rgb(1.0, 0.62, 0.08), ..default() };
    // Each drum's height, its radius at the top, and its material, from the ground up.
    let drums = [
        (0.9, 2.3, Color::srgb(0.45, 0.47, 0.5).into()),
        (1.5, 1.62, white.into()),
        (1.5, 1.47, red.into()),
        (1.5, 1.32, white.into()),
        (1.5, 1.17, red.into()),
    ];
    let top = [
        (1.5, 1.02, white.into()),
        (0.3, 1.6, slate.into()),
        (1.2, 0.8, lamp),
        (1.5, 0.05, red.into()),
    ];
    let overhangs = [2.6, 1.77, 1.62, 1.47, 1.32, 1.17, 1.6, 0.8, 1.3];
    let mut tower = commands.spawn((
        Tower,
        Brickify { size: Size::CellWidth(0.25), ..default() },
        RigidBody::Fixed,
        Breakable { reach: 3.6, ..default() },
    ));
    let mut base = 0.0;
    for ((height, radius_top, material), radius_bottom) in
        drums.into_iter().chain(top).zip(overhangs)
    {
        let drum = ConicalFrustum { radius_top, radius_bottom, height };
        tower.with_child((
            Mesh3d(meshes.add(drum)),
            MeshMaterial3d::<StandardMaterial>(materials.add(material)),
            Transform::from_xyz(0.0, base + height / 2.0, 0.0),
        ));
        base += height;
    }
}

fn clear(
    mut commands: Commands,
    things: Query<Entity, Or<(With<Tower>, With<Debris>, With<Ball>)>>,
) {
    things.iter().for_each(|thing| commands.entity(thing).despawn());
}

fn aim(
    mut commands: Commands,
    (keys, mouse, window): (
        Res<ButtonInput<KeyCode>>,
        Res<ButtonInput<MouseButton>>,
        Single<&Window>,
    ),
    camera: Single<(&Camera, &GlobalTransform)>,
    bricks: BrickQuery,
    mut models: Query<(&mut Voxels, &GlobalTransform)>,
    mut pressed_at: Local<Vec2>,
) {
    let Some((pointer, ray)) = window
        .cursor_position()
        .and_then(|pointer| Some((pointer, camera.0.viewport_to_world(camera.1, pointer).ok()?)))
    else {
        return;
    };
    if mouse.just_pressed(MouseButton::Left) {
        *pressed_at = pointer;
    }
    if mouse.just_released(MouseButton::Left) && pressed_at.distance(pointer) < 4.0 {
        let distance = bricks.cast_ray(ray).map_or(0.0, |(_, hit)| (hit.distance - 8.0).max(0.0));
        commands.trigger(Shot(Ray3d::new(ray.get_point(distance), ray.direction)));
    }
    if keys.pressed(KeyCode::KeyX)
        && let Some((model, hit)) = bricks.cast_ray(ray)
        && let Ok((mut voxels, transform)) = models.get_mut(model)
    {
        voxels.carve(Brush::Sphere {
            center: transform.affine().inverse().transform_point3(hit.point),
            radius: 0.6,
        });
    }
}

/// A picture gets a volley unasked.
fn volley(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    screenshot: Res<Screenshot>,
    complete: Res<SceneComplete>,
    mut frames_left: Local<Option<u32>>,
) {
    if keys.just_pressed(KeyCode::Space)
        || (screenshot.path.is_some() && **complete && frames_left.is_none())
    {
        *frames_left = Some(36);
    }
    if let Some(frames @ 1..) = frames_left.as_mut() {
        if *frames % 4 == 0 {
            let around = Quat::from_rotation_y(-1.2 + 2.4 * (*frames / 4) as f32);
            let (from, target) = (around * vec3(0.0, 4.6, 3.0), vec3(0.0, 4.6, 0.0));
            commands.trigger(Shot(Ray3d::new(from, Dir3::new(target - from).unwrap_or(Dir3::X))));
        }
        *frames -= 1;
    }
}

fn shoot(
    shot: On<Shot>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        (
            Ball(Timer::from_seconds(6.0, TimerMode::Once)),
            Transform::from_translation(shot.0.origin),
        ),
        (
            Mesh3d(meshes.add(Sphere::new(0.35))),
            MeshMaterial3d(materials.add(Color::srgb(0.12, 0.12, 0.14))),
        ),
        (
            RigidBody::Dynamic,
            Collider::ball(0.35),
            ColliderMassProperties::Density(12.0),
            Ccd::enabled(),
            Velocity::linear(shot.0.direction * BALL_SPEED),
        ),
    ));
}

fn expire(mut commands: Commands, mut balls: Query<(Entity, &mut Ball)>, time: Res<Time>) {
    for (entity, mut ball) in &mut balls {
        if ball.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
