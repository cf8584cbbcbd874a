//! The item that lays the light map over the scene.

use super::light_map::LightMap;
use super::pipelines::{CompositeKey, PipelineKey, Pipelines};
use super::views::LitViews;
use bevy::camera::CompositingSpace;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::query::ROQueryItem;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::Read;
use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::*;
use bevy::render::render_resource::{CachedRenderPipelineId, RenderPipeline};
use bevy::render::view::ExtractedView;
use std::ops::Range;

/// The draws of a camera's composite: each pipeline with the patches that it covers.
#[derive(Component)]
pub(super) struct Composite([(Option<RenderPipeline>, Range<u32>); 2]);

pub(super) fn queue(
    mut commands: Commands,
    views: Res<LitViews>,
    cameras: Query<(&ExtractedView, &ExtractedCamera, &Msaa)>,
    (mut phases, draw_functions): (
        ResMut<ViewSortedRenderPhases<Transparent2d>>,
        Res<DrawFunctions<Transparent2d>>,
    ),
    mut pipelines: ResMut<Pipelines>,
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
            banded: lit.is_banded(),
        };
        let multiply = pipelines.get(PipelineKey::Multiply(key));
        let scatter_key = PipelineKey::Scatter(CompositeKey { graded: false, ..key });
        let scatter = lit.scatters().then(|| pipelines.get(scatter_key)).flatten();
        let fog = u32::from(!lit.has_haze)..lit.patches.len() as u32;
        commands.entity(entity).insert(Composite([(multiply, 0..1), (scatter, fog)]));
        phase.add_transient(Transparent2d {
            sort_key: FloatOrd(lit.unlit_z.next_up()),
            entity: (entity, view.retained_view_entity.main_entity),
            pipeline: CachedRenderPipelineId::INVALID,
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
    type Param = ();
    type ViewQuery = (Read<Composite>, Read<LightMap>);
    type ItemQuery = ();

    fn render<'w>(
        _: &Transparent2d,
        (composite, map): ROQueryItem<'w, '_, Self::ViewQuery>,
        _: Option<()>,
        (): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some(patches) = map.buffers.patches.buffer() else {
            return RenderCommandResult::Skip;
        };
        for (pipeline, instances) in &composite.0 {
            let Some(pipeline) = pipeline else { continue };
            pass.set_render_pipeline(pipeline);
            pass.set_bind_group(0, &map.view_bindings, &[]);
            pass.set_bind_group(1, &map.map_bindings, &[]);
            pass.set_vertex_buffer(0, patches.slice(..));
            pass.draw(0..6, instances.clone());
        }
        RenderCommandResult::Success
    }
}
