use super::{Inspected, InspectorViewport};
use crate::Editor;
use crate::editor::Leave;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowCloseRequested};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, LayerId, Ui, UiBuilder};

/// Holds a request to close back until unsaved work has been asked about.
pub(super) fn guard_closing(
    mut editor: ResMut<Editor>,
    mut requests: ResMut<Messages<WindowCloseRequested>>,
    window: Single<Entity, With<PrimaryWindow>>,
    mut is_closing: Local<bool>,
) {
    if std::mem::take(&mut editor.files.may_quit) {
        *is_closing = true;
        requests.write(WindowCloseRequested { window: *window });
    } else if !*is_closing && editor.has_unsaved_edits() && !requests.is_empty() {
        let (ours, others): (Vec<_>, Vec<_>) =
            requests.drain().partition(|request| request.window == *window);
        requests.write_batch(others);
        if !ours.is_empty() {
            editor.is_open = true;
            editor.ask_to_leave(Leave::Quit);
        }
    }
}

pub(super) fn read_input(
    mut editor: ResMut<Editor>,
    mut drops: MessageReader<FileDragAndDrop>,
    keys: Option<Res<ButtonInput<KeyCode>>>,
) {
    editor.is_open ^= keys.is_some_and(|keys| keys.just_pressed(KeyCode::F2));
    for drop in drops.read() {
        if let (FileDragAndDrop::DroppedFile { path_buf, .. }, true) = (drop, editor.is_open) {
            editor.drop_file(path_buf.clone());
        }
    }
}

pub(super) fn show(
    mut contexts: EguiContexts,
    mut editor: ResMut<Editor>,
    mut viewport: ResMut<InspectorViewport>,
    cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
    model: Query<&GlobalTransform, With<Inspected>>,
) -> Result {
    if !editor.is_open {
        viewport.set_if_neq(default());
        return Ok(());
    }
    let context = contexts.ctx_mut()?.clone();
    let mut ui = Ui::new(
        context.clone(),
        "inspector".into(),
        UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect()),
    );
    let area = editor.show(&mut ui);
    let physical = |point: egui::Pos2| vec2(point.x, point.y) * context.pixels_per_point();
    let rect =
        URect::from_corners(physical(area.rect.min).as_uvec2(), physical(area.rect.max).as_uvec2());
    viewport.set_if_neq(InspectorViewport {
        rect: Some(rect),
        has_pointer: !(area.hovered() || area.dragged()) || editor.files.is_asking(),
    });

    let camera = cameras
        .iter()
        .filter(|(camera, _)| camera.is_active)
        .max_by_key(|(camera, _)| camera.order);
    let (Some((camera, eye)), Ok(model), Some(layout)) =
        (camera, model.single(), editor.build.as_ref().map(|build| build.layout.clone()))
    else {
        return Ok(());
    };
    let scale = camera.target_scaling_factor().unwrap_or(1.0);
    if let Some(pointer) = area.interact_pointer_pos().filter(|_| area.clicked()) {
        let (ray, to_model) =
            (camera.viewport_to_world(eye, physical(pointer) / scale)?, model.affine().inverse());
        let ray = Ray3d::new(
            to_model.transform_point3(ray.origin),
            Dir3::new(to_model.transform_vector3(*ray.direction)).unwrap_or(Dir3::X),
        );
        if let Some(hit) = layout
            .cast_ray_at(ray, |brick| editor.slice.is_none_or(|top| brick.region().min.y < top))
        {
            editor.click(hit.cell);
        }
    }
    let marks = editor.marks.into_iter().flat_map(|(clicked, wrong)| {
        [Some((clicked, Color32::WHITE)), wrong.map(|cell| (cell, Color32::RED))]
    });
    for (cell, color) in marks.flatten() {
        let on_screen = |corner: IVec3| {
            let point = camera
                .world_to_viewport(
                    eye,
                    model.transform_point(layout.grid().to_model((cell + corner).as_vec3())),
                )
                .ok()?;
            Some(egui::pos2(point.x, point.y) * scale / context.pixels_per_point())
        };
        for (corner, axis) in brickify::Region::of_size(IVec3::splat(2))
            .cells()
            .flat_map(|corner| IVec3::AXES.map(|axis| (corner, axis)))
        {
            if let (0, Some(from), Some(to)) =
                (corner.dot(axis), on_screen(corner), on_screen(corner + axis))
            {
                ui.painter_at(area.rect).line_segment([from, to], (2.0, color));
            }
        }
    }
    Ok(())
}
