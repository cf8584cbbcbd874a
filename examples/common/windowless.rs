//! An app with no window, for tests and benchmarks.

use bevy::app::{PluginGroupBuilder, PluginsState};
use bevy::asset::UnapprovedPathMode;
use bevy::camera::visibility::VisibilityPlugin;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::window::ExitCondition;
use volumetric2d::Volumetric2dPlugin;

/// All of Bevy but its window and log. With no settings, it has no GPU.
pub fn plugins(gpu: Option<WgpuSettings>) -> PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: gpu.unwrap_or(WgpuSettings { backends: None, ..default() }).into(),
            ..default()
        })
        .set(AssetPlugin {
            unapproved_path_mode: UnapprovedPathMode::Allow,
            watch_for_changes_override: Some(false),
            ..default()
        })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<PipelinedRenderingPlugin>()
}

/// volumetric2d with its meshes and Bevy's visibility, and nothing else.
pub fn lighting_app() -> App {
    let mut app = App::new();
    let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
    app.add_plugins((MinimalPlugins, TransformPlugin, assets))
        .init_asset::<Mesh>()
        .init_asset::<SkinnedMeshInverseBindposes>()
        .add_plugins((VisibilityPlugin, Volumetric2dPlugin));
    app
}

/// Does what `App::run` would before the first frame.
pub fn start(app: &mut App) {
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
}
