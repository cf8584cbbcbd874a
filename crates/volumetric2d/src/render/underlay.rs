//! Keeps a camera's light off the picture that it draws over.
//!
//! A target has two textures, between which Bevy flips for post-processing. The camera flips to the
//! spare one, draws and lights on a clear sheet there, and then blends the other in underneath.

use super::pipelines::{Group, PipelineKey, Pipelines};
use super::views::LitViews;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ViewTarget;

/// Whether the camera that is being drawn has set a picture aside.
#[derive(Resource, Default)]
pub(super) struct IsSetAside(bool);

/// Whether a camera may start from a picture that is not its own: that of a camera under it or,
/// if it is the first, of the last frame. Beside others, as on a split screen, it has only their
/// clear colour, which it lights as its own.
fn may_have_underlay(camera: &ExtractedCamera, cameras: &Query<&ExtractedCamera>) -> bool {
    let area = |camera: &ExtractedCamera| match &camera.viewport {
        Some(it) => {
            URect { min: it.physical_position, max: it.physical_position + it.physical_size }
        }
        None => URect { min: UVec2::ZERO, max: UVec2::MAX },
    };
    let mut earlier = cameras
        .iter()
        .filter(|it| it.target == camera.target && it.order < camera.order)
        .peekable();
    match earlier.peek() {
        Some(_) => earlier.any(|under| !area(under).intersect(area(camera)).is_empty()),
        None => matches!(camera.clear_color, ClearColorConfig::None),
    }
}

pub(super) fn set_aside(
    view: ViewQuery<(&ViewTarget, &ExtractedCamera)>,
    (views, cameras): (Res<LitViews>, Query<&ExtractedCamera>),
    mut is_set_aside: ResMut<IsSetAside>,
    mut context: RenderContext,
) {
    let (is_lit, (target, camera)) = (views.contains_key(&view.entity()), view.into_inner());
    is_set_aside.0 = false;
    if !(is_lit && may_have_underlay(camera, &cameras)) {
        return;
    }
    // With MSAA, Bevy keeps the picture whatever the camera's clear colour, so only the attachment
    // can tell. Whoever asks for it first has to do any clearing.
    let mut attachment = target.get_color_attachment();
    if attachment.ops.load == LoadOp::Load {
        is_set_aside.0 = true;
        _ = target.post_process_write();
        attachment = RenderPassColorAttachment { ops: default(), ..target.get_color_attachment() };
    }
    context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("set_underlay_aside"),
        color_attachments: &[Some(RenderPassColorAttachment {
            resolve_target: None,
            ..attachment
        })],
        ..default()
    });
}

pub(super) fn put_back(
    view: ViewQuery<(&ViewTarget, &Msaa)>,
    is_set_aside: Res<IsSetAside>,
    mut pipelines: ResMut<Pipelines>,
    mut context: RenderContext,
) {
    if !is_set_aside.0 {
        return;
    }
    let (target, msaa) = view.into_inner();
    let key =
        PipelineKey::Underlay { format: target.main_texture_format(), samples: msaa.samples() };
    let Some(pipeline) = pipelines.get(key) else { return };
    let picture = BindGroupEntries::single(target.main_texture_other_view());
    let bindings = context.render_device().create_bind_group(
        "underlay",
        &pipelines.layout(Group::Underlay),
        &picture,
    );
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("put_underlay_back"),
        color_attachments: &[Some(target.get_color_attachment())],
        ..default()
    });
    pass.set_render_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.draw(0..3, 0..1);
}
