//! A lit table and an orbit camera for the 3D examples.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap};
use bevy::prelude::*;
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraPlugin};
use brickify::{BrickifyFailed, BrickifyPlugin};

const BACKDROP: Color = Color::srgb(0.74, 0.78, 0.84);

/// Adds brickify, the table at y = 0, the lights, and a camera that looks at `focus` from `eye`
/// and shows `height` there.
pub fn plugin(eye: Vec3, focus: Vec3, height: f32) -> impl Plugin {
    move |app: &mut App| {
        app.add_plugins((BrickifyPlugin, PanOrbitCameraPlugin))
            // The tonemapper takes this much off the fog, and leaves the sky alone.
            .insert_resource(ClearColor(
                (BACKDROP.to_linear() - LinearRgba::gray(0.04).with_alpha(0.0)).into(),
            ))
            .insert_resource(GlobalAmbientLight {
                color: Color::srgb(0.9, 0.94, 1.0),
                brightness: 420.0,
                ..default()
            })
            .insert_resource(DirectionalLightShadowMap { size: 4096 })
            .add_systems(
                Startup,
                move |commands: Commands,
                      meshes: ResMut<Assets<Mesh>>,
                      materials: ResMut<Assets<StandardMaterial>>| {
                    spawn(commands, meshes, materials, eye, focus, height);
                },
            )
            .add_observer(report_failure);
    }
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    eye: Vec3,
    focus: Vec3,
    height: f32,
) {
    let distance = eye.distance(focus);
    commands.spawn((
        Camera3d::default(),
        Projection::from(PerspectiveProjection {
            fov: 2.0 * (0.5 * height / distance).atan(),
            ..default()
        }),
        Tonemapping::KhronosPbrNeutral,
        DistanceFog {
            color: BACKDROP,
            falloff: FogFalloff::Linear { start: 1.5 * distance, end: 3.0 * distance },
            ..default()
        },
        Transform::from_translation(eye).looking_at(focus, Vec3::Y),
        PanOrbitCamera { focus, ..default() },
    ));
    let shining_from =
        |from: Vec3| Transform::from_translation(from).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((
        DirectionalLight {
            illuminance: 3600.0,
            color: Color::srgb(1.0, 0.97, 0.92),
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 1,
            minimum_distance: 0.2 * distance,
            maximum_distance: 1.7 * distance,
            ..default()
        }
        .build(),
        shining_from(vec3(-2.0, 4.0, 3.0)),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 1100.0, color: Color::srgb(0.85, 0.9, 1.0), ..default() },
        shining_from(vec3(4.0, 1.5, 1.0)),
    ));
    let table = StandardMaterial {
        base_color: Color::srgb(0.8, 0.83, 0.88),
        perceptual_roughness: 1.0,
        reflectance: 0.0,
        ..default()
    };
    commands.spawn((
        Mesh3d(meshes.add(Circle::new(8.0 * distance))),
        MeshMaterial3d(materials.add(table)),
        Transform::from_xyz(0.0, -1e-3, 0.0).looking_to(Vec3::NEG_Y, Vec3::Z),
    ));
}

fn report_failure(
    failed: On<BrickifyFailed>,
    screenshot: Res<crate::Screenshot>,
    mut status: ResMut<crate::Status>,
    mut exit: MessageWriter<AppExit>,
) {
    **status = failed.error.to_string();
    if screenshot.path.is_some() {
        exit.write(AppExit::error());
    }
}

/// Scales a model to `size` and stands it on the table at `place`, turned by `yaw`.
pub fn stand(voxels: &brickify::Voxels, size: f32, place: Vec3, yaw: f32) -> Transform {
    let [min, max] = [voxels.region().min, voxels.region().max]
        .map(|corner| voxels.grid().to_model(corner.as_vec3()));
    let turned = Transform::from_rotation(Quat::from_rotation_y(yaw))
        .with_scale(Vec3::splat(size / (max.y - min.y).max(0.85 * (max - min).xz().length())));
    turned.with_translation(place - turned * min.midpoint(max).with_y(min.y))
}
