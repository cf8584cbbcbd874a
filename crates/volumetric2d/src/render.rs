//! Draws the light map, and lays it over the scene.
//!
//! Before a camera's main pass, the batches are added up in a light map, and in a haze map if there
//! is haze or fog. The composite is one item among the camera's transparent ones, sorted at
//! `unlit_z`: it multiplies what is below it by the light map, then adds the scattered light. What
//! earlier cameras drew is kept out of the way meanwhile, by `underlay`.

mod batches;
mod composite;
mod light_map;
mod pipelines;
mod underlay;
mod views;

use bevy::core_pipeline::core_2d::{Transparent2d, main_opaque_pass_2d, main_transparent_pass_2d};
use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::render_phase::AddRenderCommand;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};

pub(crate) fn plugin(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    let passes = (
        light_map::draw.in_set(Core2dSystems::Prepass),
        underlay::set_aside.before(main_opaque_pass_2d).in_set(Core2dSystems::MainPass),
        underlay::put_back.after(main_transparent_pass_2d).in_set(Core2dSystems::MainPass),
    );
    render_app
        .init_gpu_resource::<pipelines::Pipelines>()
        .init_gpu_resource::<batches::GpuBatches>()
        .init_gpu_resource::<views::LitViews>()
        .init_resource::<underlay::IsSetAside>()
        .add_render_command::<Transparent2d, composite::DrawComposite>()
        .add_systems(ExtractSchedule, (batches::extract, views::extract))
        .add_systems(
            Render,
            (
                composite::queue.in_set(RenderSystems::Queue),
                (batches::prepare, light_map::prepare)
                    .chain()
                    .in_set(RenderSystems::PrepareBindGroups),
            ),
        )
        .add_systems(Core2d, passes);
}
