//! The pass that adds up the lights.

use super::batches::GpuBatches;
use super::pipelines::{Group, LightKey, MAP_FORMAT, PipelineKey, Pipelines};
use super::views::{LitViews, Patch, ViewUniform};
use crate::update::Role;
use bevy::image::ToExtents;
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::texture::TextureCache;

/// A lit camera's textures and buffers.
#[derive(Component)]
pub(super) struct LightMap {
    pub view_bindings: BindGroup,
    pub map_bindings: BindGroup,
    pub buffers: ViewBuffers,
    light: TextureView,
    haze: Option<TextureView>,
    /// The index and pipeline of each batch that this camera shows.
    draws: Vec<(usize, RenderPipeline)>,
}

pub(super) struct ViewBuffers {
    uniform: RawBufferVec<ViewUniform>,
    pub patches: RawBufferVec<Patch>,
}

impl Default for ViewBuffers {
    fn default() -> Self {
        Self {
            uniform: RawBufferVec::new(BufferUsages::UNIFORM),
            patches: RawBufferVec::new(BufferUsages::VERTEX),
        }
    }
}

pub(super) fn prepare(
    mut commands: Commands,
    (views, batches): (Res<LitViews>, Res<GpuBatches>),
    mut maps: Query<(Entity, &mut LightMap)>,
    (device, queue, mut textures): (Res<RenderDevice>, Res<RenderQueue>, ResMut<TextureCache>),
    mut pipelines: ResMut<Pipelines>,
) {
    for (entity, _) in maps.iter().filter(|(entity, _)| !views.contains_key(entity)) {
        commands.entity(entity).remove::<LightMap>();
    }
    for (&entity, view) in views.iter() {
        let mut buffers = maps
            .get_mut(entity)
            .map(|(_, mut map)| std::mem::take(&mut map.buffers))
            .unwrap_or_default();
        buffers.uniform.clear();
        buffers.uniform.push(view.uniform);
        buffers.uniform.write_buffer(&device, &queue);
        buffers.patches.clear();
        buffers.patches.extend(view.patches.iter().copied());
        buffers.patches.write_buffer(&device, &queue);
        let Some(uniform) = buffers.uniform.binding() else { continue };

        let mut texture = |label| {
            let descriptor = TextureDescriptor {
                label: Some(label),
                size: view
                    .map_size
                    .min(UVec2::splat(device.limits().max_texture_dimension_2d))
                    .to_extents(),
                mip_level_count: 1,
                sample_count: 1,
                dimension: TextureDimension::D2,
                format: MAP_FORMAT,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            };
            textures.get(&device, descriptor).default_view
        };
        let (light, haze) = (texture("light_map"), view.scatters().then(|| texture("haze_map")));
        let bind = |group, entries: &[BindGroupEntry]| {
            device.create_bind_group("light_map", &pipelines.layout(group), entries)
        };
        let view_bindings = bind(Group::View, &BindGroupEntries::single(uniform));
        let map_bindings = bind(
            Group::Maps,
            &BindGroupEntries::sequential((
                &light,
                haze.as_ref().unwrap_or(&light),
                &pipelines.sampler,
            )),
        );

        let mut shown: Vec<_> =
            batches.iter().enumerate().filter(|(_, it)| view.shows(it)).collect();
        // A hard viewer keeps the greater of two sights, which would undo part of a soft one's sum.
        shown.sort_by_key(|(_, batch)| batch.key.is_soft);
        let draws = shown.into_iter().filter_map(|(index, batch)| {
            let key = LightKey {
                viewers: batch.key.role == Role::Viewer,
                shaped: batch.is_shaped,
                soft: batch.key.is_soft,
                cookie: batch.key.cookie.is_some(),
                haze: haze.is_some(),
            };
            Some((index, pipelines.get(PipelineKey::Light(key))?))
        });
        let draws = draws.collect();
        commands.entity(entity).insert(LightMap {
            view_bindings,
            map_bindings,
            buffers,
            light,
            haze,
            draws,
        });
    }
}

pub(super) fn draw(
    view: ViewQuery<&LightMap>,
    batches: Res<GpuBatches>,
    (meshes, allocator): (Res<RenderAssets<RenderMesh>>, Res<MeshAllocator>),
    mut context: RenderContext,
) {
    let map = view.into_inner();
    let cleared = |view| {
        Some(RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: default(),
        })
    };
    let attachments = [cleared(&map.light), map.haze.as_deref().and_then(cleared)];
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("light_map"),
        color_attachments: &attachments[..1 + usize::from(map.haze.is_some())],
        ..default()
    });
    pass.set_bind_group(0, &map.view_bindings, &[]);
    for (index, pipeline) in &map.draws {
        let batch = &batches[*index];
        if let (Some(mesh), Some((_, bindings))) = (batch.mesh, &batch.bindings)
            && let (Some(vertices), Some(indices)) =
                (allocator.mesh_vertex_slice(&mesh), allocator.mesh_index_slice(&mesh))
            && let Some(&RenderMeshBufferInfo::Indexed { count, index_format }) =
                meshes.get(mesh).map(|mesh| &mesh.buffer_info)
        {
            pass.set_render_pipeline(pipeline);
            pass.set_bind_group(1, bindings, &[]);
            pass.set_vertex_buffer(0, vertices.buffer.slice(..));
            pass.set_index_buffer(indices.buffer.slice(..), index_format);
            pass.draw_indexed(
                indices.range.start..indices.range.start + count,
                vertices.range.start as i32,
                0..1,
            );
        }
    }
}
