//! Keeps a camera's light off the picture that it draws over.
//!
//! A target has two textures, between which Bevy flips for post-processing. The camera flips to the
//! spare one, draws and lights on a clear sheet there, and then blends the other in underneath.

use super::pipelines::{Group, PipelineKey, Pipelines};
use super::views::LitViews;
use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ViewTarget;

fn is_overlay(views: &LitViews, camera: Entity) -> bool {
    views.get(&camera).is_some_and(|view| view.is_overlay)
}

pub(super) fn set_aside(
    view: ViewQuery<&ViewTarget>,
    views: Res<LitViews>,
    mut context: RenderContext,
) {
    if !is_overlay(&views, view.entity()) {
        return;
    }
    let target = view.into_inner();
    _ = target.post_process_write();
    let cleared = RenderPassColorAttachment {
        resolve_target: None,
        ops: default(),
        ..target.get_color_attachment()
    };
    context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("set_underlay_aside"),
        color_attachments: &[Some(cleared)],
        ..default()
    });
}

pub(super) fn put_back(
    view: ViewQuery<(&ViewTarget, &Msaa)>,
    views: Res<LitViews>,
    mut pipelines: ResMut<Pipelines>,
    mut context: RenderContext,
) {
    if !is_overlay(&views, view.entity()) {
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
