//! The item that lays the light map over the scene.

use super::light_map::LightMap;
use super::pipelines::{CompositeKey, PipelineKey, Pipelines};
use super::views::LitViews;
use bevy::camera::CompositingSpace;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::query::ROQueryItem;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::{Read, SRes};
use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::*;
use bevy::render::render_resource::{
    CachedRenderPipelineId, PipelineCache, SpecializedRenderPipelines,
};
use bevy::render::view::ExtractedView;
use std::ops::Range;

/// The draws of a camera's composite: each pipeline with the patches that it covers.
#[derive(Component)]
pub(super) struct Composite([Option<(CachedRenderPipelineId, Range<u32>)>; 2]);

pub(super) fn queue(
    mut commands: Commands,
    views: Res<LitViews>,
    cameras: Query<(&ExtractedView, &ExtractedCamera, &Msaa)>,
    (mut phases, draw_functions): (
        ResMut<ViewSortedRenderPhases<Transparent2d>>,
        Res<DrawFunctions<Transparent2d>>,
    ),
    (pipelines, mut variants, cache): (
        Res<Pipelines>,
        ResMut<SpecializedRenderPipelines<Pipelines>>,
        Res<PipelineCache>,
    ),
) {
    for (&entity, lit) in views.iter() {
        let Ok((view, camera, msaa)) = cameras.get(entity) else { continue };
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        let key = CompositeKey {
            format: view.target_format,
            samples: msaa.samples(),
            blends_in_srgb: camera.compositing_space == Some(CompositingSpace::Srgb),
            scaled: lit.is_scaled,
            graded: lit.is_graded(),
        };
        let multiply = variants.specialize(&cache, &pipelines, PipelineKey::Multiply(key));
        let scatter = lit
            .scatters()
            .then(|| variants.specialize(&cache, &pipelines, PipelineKey::Scatter(key)));
        let fog = u32::from(!lit.has_haze)..lit.patches.len() as u32;
        commands
            .entity(entity)
            .insert(Composite([Some((multiply, 0..1)), scatter.map(|scatter| (scatter, fog))]));
        phase.add_transient(Transparent2d {
            sort_key: FloatOrd(lit.unlit_z.next_up()),
            entity: (entity, view.retained_view_entity.main_entity),
            pipeline: multiply,
            draw_function: draw_functions.read().id::<DrawComposite>(),
            batch_range: 0..1,
            extracted_index: usize::MAX,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        });
    }
}

pub(super) struct DrawComposite;

impl RenderCommand<Transparent2d> for DrawComposite {
    type Param = SRes<PipelineCache>;
    type ViewQuery = (Read<Composite>, Read<LightMap>);
    type ItemQuery = ();

    fn render<'w>(
        _: &Transparent2d,
        (composite, map): ROQueryItem<'w, '_, Self::ViewQuery>,
        _: Option<()>,
        cache: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let (cache, Some(patches)) = (cache.into_inner(), map.buffers.patches.buffer()) else {
            return RenderCommandResult::Skip;
        };
        for (pipeline, instances) in composite.0.iter().flatten() {
            let Some(pipeline) = cache.get_render_pipeline(*pipeline) else { continue };
            pass.set_render_pipeline(pipeline);
            pass.set_bind_group(0, &map.view_bindings, &[]);
            pass.set_bind_group(1, &map.map_bindings, &[]);
            pass.set_vertex_buffer(0, patches.slice(..));
            pass.draw(0..6, instances.clone());
        }
        RenderCommandResult::Success
    }
}
