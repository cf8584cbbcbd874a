//! Runs Bevy's loaders and the plugin, with no window or GPU.

use crate::arguments::Arguments;
use bevy::asset::{AssetMetaCheck, UnapprovedPathMode};
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use brickify::{
    Brickified, BrickifyError, BrickifyFailed, BrickifyPlugin, BrickifyProgress, Bricks, Build,
    ModelFile, SpareCore, Voxels,
};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

/// Shorter runs show no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Resource)]
struct Outcome(Result<Build, BrickifyError>);

pub fn build(arguments: &Arguments) -> anyhow::Result<Build> {
    let mut app = app();
    let settings = arguments.settings(app.world().resource());
    let model = app
        .world_mut()
        .spawn((ModelFile(arguments.model.clone()), settings))
        .observe(keep_build)
        .observe(keep_error)
        .id();

    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}")?;
    let (start, bar) = (Instant::now(), ProgressBar::new(1000).with_style(style));
    loop {
        app.update();
        if let Some(Outcome(result)) = app.world_mut().remove_resource() {
            bar.finish_and_clear();
            return result.map_err(|error| match error {
                BrickifyError::Load { .. } => error.into(),
                _ => anyhow::Error::from(error).context(arguments.model.display().to_string()),
            });
        }
        if start.elapsed() > PATIENCE {
            let progress =
                app.world().get::<BrickifyProgress>(model).map(BrickifyProgress::fraction);
            bar.set_message(if progress.is_some() { "building" } else { "reading" });
            bar.set_position((1000.0 * progress.unwrap_or_default()) as u64);
        }
        // Looking less often as time goes on leaves the cores to the work.
        std::thread::sleep((start.elapsed() / 16).min(Duration::from_millis(50)));
    }
}

fn app() -> App {
    let mut app = App::new();
    // Failures reach the user as our own error. A missing material file is only ever logged.
    let log = LogPlugin {
        level: Level::ERROR,
        filter: "off,brickify::plugin::model_file=error".into(),
        ..default()
    };
    let assets = AssetPlugin {
        unapproved_path_mode: UnapprovedPathMode::Allow,
        meta_check: AssetMetaCheck::Never,
        watch_for_changes_override: Some(false),
        ..default()
    };
    let no_gpu = RenderPlugin {
        render_creation: WgpuSettings { backends: None, ..default() }.into(),
        ..default()
    };
    app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE))
        .add_plugins((
            MinimalPlugins,
            log,
            TransformPlugin,
            assets,
            bevy::world_serialization::WorldSerializationPlugin,
        ))
        .add_plugins((
            WindowPlugin {
                primary_window: None,
                exit_condition: bevy::window::ExitCondition::DontExit,
                ..default()
            },
            no_gpu,
        ))
        .add_plugins((
            ImagePlugin::default(),
            bevy::mesh::MeshPlugin,
            bevy::camera::CameraPlugin,
            bevy::gizmos::GizmoPlugin,
            bevy::light::LightPlugin,
        ))
        .add_plugins((
            bevy::core_pipeline::CorePipelinePlugin,
            bevy::gltf::GltfPlugin::default(),
            bevy::pbr::PbrPlugin::default(),
        ))
        .add_plugins((bevy::animation::AnimationPlugin, BrickifyPlugin))
        .insert_resource(SpareCore(false));
    app.finish();
    app.cleanup();
    app
}

fn keep_build(
    done: On<Brickified>,
    models: Query<(&Bricks, &Voxels)>,
    mut commands: Commands,
) -> Result {
    let (bricks, voxels) = models.get(done.entity)?;
    commands.insert_resource(Outcome(Ok(bricks.to_build(voxels))));
    Ok(())
}

fn keep_error(failed: On<BrickifyFailed>, mut commands: Commands) {
    commands.insert_resource(Outcome(Err(failed.error.clone())));
}
