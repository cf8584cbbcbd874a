//! The render world's copy of the batches.

use super::pipelines::Pipelines;
use crate::mesh::{BATCH_SIZE, BatchKey, Batches, LightUniform};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::{FallbackImage, GpuImage};

pub(super) struct GpuBatch {
    pub key: BatchKey,
    pub mesh: Option<AssetId<Mesh>>,
    pub bounds: Rect,
    pub is_shaped: bool,
    /// With the cookie that it holds, which changes when the image loads.
    pub bindings: Option<(TextureViewId, BindGroup)>,
    lights: RawBufferVec<LightUniform>,
    revision: u64,
    is_uploaded: bool,
}

/// The batches that have members, in the main world's order.
#[derive(Resource, Default, Deref)]
pub(super) struct GpuBatches(Vec<(Entity, GpuBatch)>);

pub(super) fn extract(
    batches: Extract<Res<Batches>>,
    mut gpu: ResMut<GpuBatches>,
    mut old: Local<EntityHashMap<GpuBatch>>,
) {
    old.extend(gpu.0.drain(..));
    for batch in batches.batches.iter().filter(|batch| !batch.lights.is_empty()) {
        let copy = match old.remove(&batch.entity) {
            Some(copy) if copy.revision == batch.revision => copy,
            stale => {
                let (mut lights, bindings) = stale.map_or_else(
                    || (RawBufferVec::new(BufferUsages::UNIFORM), None),
                    |copy| (copy.lights, copy.bindings),
                );
                lights.clear();
                lights.extend(batch.lights.iter().copied());
                GpuBatch {
                    key: batch.key.clone(),
                    mesh: batch.mesh,
                    bounds: batch.bounds,
                    is_shaped: batch.lights.iter().any(LightUniform::is_shaped),
                    bindings,
                    lights,
                    revision: batch.revision,
                    is_uploaded: false,
                }
            }
        };
        gpu.0.push((batch.entity, copy));
    }
    old.clear();
}

pub(super) fn prepare(
    mut batches: ResMut<GpuBatches>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    (pipelines, cache): (Res<Pipelines>, Res<PipelineCache>),
    (images, white): (Res<RenderAssets<GpuImage>>, Res<FallbackImage>),
) {
    for (_, batch) in &mut batches.0 {
        if !std::mem::replace(&mut batch.is_uploaded, true) {
            batch.lights.reserve(BATCH_SIZE, &device);
            batch.lights.write_buffer(&device, &queue);
        }
        let cookie = &batch
            .key
            .cookie
            .and_then(|cookie| images.get(cookie))
            .unwrap_or(&white.d2)
            .texture_view;
        if batch.bindings.as_ref().is_none_or(|(bound, _)| *bound != cookie.id())
            && let Some(lights) = batch.lights.binding()
        {
            let entries = BindGroupEntries::sequential((lights, cookie, &pipelines.sampler));
            let bindings = device.create_bind_group(
                "light_batch",
                &cache.get_bind_group_layout(&pipelines.batch_layout),
                &entries,
            );
            batch.bindings = Some((cookie.id(), bindings));
        }
    }
}
