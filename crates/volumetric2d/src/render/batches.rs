//! The render world's copy of the batches.

use super::pipelines::{Group, Pipelines};
use crate::mesh::{BATCH_SIZE, BatchKey, Batches, Cookies, LightUniform};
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
    cookie: Option<AssetId<Image>>,
    pub is_shaped: bool,
    /// With the cookie that it holds, which changes when the image loads.
    pub bindings: Option<(TextureViewId, BindGroup)>,
    lights: RawBufferVec<LightUniform>,
    revision: u64,
    is_uploaded: bool,
}

/// In the main world's order.
#[derive(Resource, Default, Deref)]
pub(super) struct GpuBatches(Vec<GpuBatch>);

pub(super) fn extract(
    batches: Extract<Res<Batches>>,
    cookies: Extract<Res<Cookies>>,
    mut gpu: ResMut<GpuBatches>,
) {
    for (index, batch) in batches.batches.iter().enumerate() {
        if index == gpu.len() {
            gpu.0.push(GpuBatch {
                key: batch.key.clone(),
                mesh: None,
                bounds: Rect::EMPTY,
                cookie: None,
                is_shaped: false,
                bindings: None,
                lights: RawBufferVec::new(BufferUsages::UNIFORM),
                revision: 0,
                is_uploaded: false,
            });
        }
        let copy = &mut gpu.0[index];
        copy.cookie = batch.key.cookie.map(|cookie| cookies.drawn_as(cookie));
        if copy.revision != batch.revision {
            (copy.key, copy.bounds) = (batch.key.clone(), batch.bounds);
            copy.mesh = batch.mesh.as_ref().map(Handle::id);
            copy.is_shaped = batch.lights.iter().any(LightUniform::is_shaped);
            copy.lights.clear();
            copy.lights.extend(batch.lights.iter().copied());
            (copy.revision, copy.is_uploaded) = (batch.revision, false);
        }
    }
}

pub(super) fn prepare(
    mut batches: ResMut<GpuBatches>,
    (device, queue, pipelines): (Res<RenderDevice>, Res<RenderQueue>, Res<Pipelines>),
    (images, white): (Res<RenderAssets<GpuImage>>, Res<FallbackImage>),
) {
    for batch in batches.0.iter_mut().filter(|batch| batch.mesh.is_some()) {
        if !std::mem::replace(&mut batch.is_uploaded, true) {
            batch.lights.reserve(BATCH_SIZE, &device);
            batch.lights.write_buffer(&device, &queue);
        }
        let cookie = batch.cookie.and_then(|cookie| images.get(cookie));
        let cookie =
            &cookie.filter(|it| is_drawable(it, &device)).unwrap_or(&white.d2).texture_view;
        if batch.bindings.as_ref().is_none_or(|(bound, _)| *bound != cookie.id())
            && let Some(lights) = batch.lights.binding()
        {
            let entries = BindGroupEntries::sequential((lights, cookie, &pipelines.sampler));
            let bindings =
                device.create_bind_group("light_batch", &pipelines.layout(Group::Batch), &entries);
            batch.bindings = Some((cookie.id(), bindings));
        }
    }
}

/// Binding any other image would end the app.
fn is_drawable(cookie: &GpuImage, device: &RenderDevice) -> bool {
    let texture = &cookie.texture;
    let view = cookie.texture_view_descriptor.as_ref().and_then(|view| view.dimension);
    let is_flat = texture.dimension() == TextureDimension::D2
        && texture.depth_or_array_layers() == 1
        && view.is_none_or(|view| view == TextureViewDimension::D2);
    let is_filterable = texture.format().sample_type(None, Some(device.features()))
        == Some(TextureSampleType::Float { filterable: true });
    if !is_flat {
        error_once!("a light's cookie is ignored: it must be one flat image, with no layers");
    } else if !is_filterable {
        let format = texture.format();
        error_once!(
            "a light's cookie is ignored: its format {format:?} needs its pixels in the main world"
        );
    }
    is_flat && is_filterable
}
