//! A complete tool for making brick styles, built around the inspector.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, Viewport};
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use bevy_egui::{EguiGlobalSettings, PrimaryEguiContext};
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraSystemSet};
use brickify::*;
use brickify_inspector::{Editor, InspectorViewport, PatternInspectorPlugin};
use clap::Parser;
use showcase::{SceneComplete, Screenshot, studio};
use std::path::PathBuf;

/// A tool for making brick styles.
#[derive(Parser, Resource)]
struct Arguments {
    /// A .glb, .gltf or .obj file. A house by default.
    model: Option<PathBuf>,
    /// A built-in style's name, or a .style.ron file.
    #[arg(default_value = "classic")]
    style: String,
    /// Cell widths along the model's longest side.
    #[arg(long, default_value_t = 24)]
    size: u32,
    #[command(flatten)]
    screenshot: Screenshot,
}

fn main() -> AppExit {
    let arguments = Arguments::parse();
    showcase::app(
        "pattern editor",
        uvec2(1280, 720),
        "Drag: orbit   Right drag: pan   Wheel: zoom   F2: hide the panels",
        &arguments.screenshot,
    )
    .add_plugins((
        studio::plugin(vec3(0.0, 2.0, 2.9), Vec3::Y * 0.36, 1.45),
        PatternInspectorPlugin,
    ))
    .insert_resource(arguments)
    .insert_resource(SceneComplete(false))
    .add_systems(Startup, spawn)
    .add_systems(PostUpdate, fit_camera.before(PanOrbitCameraSystemSet))
    .add_observer(stand)
    .run()
}

fn spawn(
    mut commands: Commands,
    arguments: Res<Arguments>,
    mut editor: ResMut<Editor>,
    mut egui: ResMut<EguiGlobalSettings>,
) {
    let style = BuiltIn::named(&arguments.style).unwrap_or_else(|| {
        editor.open(&arguments.style);
        default()
    });
    let model = ModelFile(
        arguments.model.clone().unwrap_or_else(|| showcase::asset_path("models/house.obj")),
    );
    commands.spawn((
        model,
        Brickify { collider: false, ..Brickify::new(arguments.size).with_style(style) },
    ));

    // The panels get a camera of their own, so that the model's can be fitted between them.
    egui.auto_create_primary_context = false;
    let output_mode = CameraOutputMode::Write {
        blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    let camera = Camera { order: 1, output_mode, clear_color: Color::NONE.into(), ..default() };
    commands.spawn((PrimaryEguiContext, Camera2d, camera, Msaa::Off, RenderLayers::none()));
}

fn fit_camera(
    mut commands: Commands,
    viewport: Res<InspectorViewport>,
    camera: Single<(Entity, &mut Camera, &mut PanOrbitCamera)>,
) {
    let (entity, mut camera, mut orbit) = camera.into_inner();
    let rect = viewport.rect.filter(|rect| !rect.is_empty());
    camera.viewport = rect.map(|rect| Viewport {
        physical_position: rect.min,
        physical_size: rect.size(),
        ..default()
    });
    orbit.enabled = !viewport.has_pointer;
    commands.entity(entity).insert_if_new(IsDefaultUiCamera);
}

fn stand(
    _: On<Brickified>,
    model: Single<(&Voxels, &mut Transform)>,
    mut complete: ResMut<SceneComplete>,
) {
    let (voxels, mut transform) = model.into_inner();
    *transform = studio::stand(voxels, 1.0, Vec3::ZERO, -0.6);
    **complete = true;
}
