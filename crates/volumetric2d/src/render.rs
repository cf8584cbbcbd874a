//! Draws the light map, and lays it over the scene.
//!
//! Before a camera's main pass, the batches are added up in a light map, and in a haze map if there
//! is haze or fog. The composite is one item among the camera's transparent ones, sorted at
//! `unlit_z`: it multiplies what is below it by the light map, then adds the scattered light.

mod batches;
mod composite;
mod light_map;
mod pipelines;
mod views;

use bevy::asset::embedded_asset;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::render_phase::AddRenderCommand;
use bevy::render::render_resource::SpecializedRenderPipelines;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};
use bevy::shader::load_shader_library;

pub(crate) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    load_shader_library!(app, "render/common.wgsl");
    embedded_asset!(app, "render/light.wgsl");
    embedded_asset!(app, "render/composite.wgsl");

    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<pipelines::Pipelines>()
        .init_gpu_resource::<SpecializedRenderPipelines<pipelines::Pipelines>>()
        .init_gpu_resource::<batches::GpuBatches>()
        .init_gpu_resource::<views::LitViews>()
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
        .add_systems(Core2d, light_map::draw.in_set(Core2dSystems::Prepass));
}
