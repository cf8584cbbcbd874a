//! Highlights and slices the inspected model.

use super::Inspected;
use crate::Editor;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use brickify::{Brick, Bricks, Voxels};

pub(super) fn take_build(
    mut editor: ResMut<Editor>,
    model: Single<(Ref<Bricks>, &Voxels), With<Inspected>>,
) {
    if !editor.is_open {
        // Holding on to the voxels would make each of the game's edits copy them.
        editor.build = None;
    } else if model.0.is_changed() || editor.build.is_none() {
        editor.build = Some(model.0.to_build(model.1));
    }
}

#[derive(Default)]
pub(super) struct Marking {
    shown: (Option<Entity>, Option<usize>, Option<i32>),
    highlight: Option<Handle<StandardMaterial>>,
    /// The materials that highlighted bricks really have.
    originals: EntityHashMap<Handle<StandardMaterial>>,
}

pub(super) fn mark(
    editor: Res<Editor>,
    inspected: Query<Entity, With<Inspected>>,
    models: Query<Ref<Bricks>>,
    mut bricks: Query<(Entity, Ref<Brick>, &mut MeshMaterial3d<StandardMaterial>, &mut Visibility)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut marking: Local<Marking>,
) {
    let model = inspected.iter().next().filter(|_| editor.is_open);
    let (selected, slice) = (Some(editor.selected).filter(|_| editor.highlights), editor.slice);
    let (last_model, last_selected, last_slice) =
        std::mem::replace(&mut marking.shown, (model, selected, slice));
    if model.is_none() && last_model.is_none() {
        return;
    }
    let is_new = (last_model, last_selected, last_slice) != marking.shown;
    let pink = || StandardMaterial {
        base_color: Color::srgb(1.0, 0.2, 0.75),
        emissive: LinearRgba::rgb(0.35, 0.01, 0.2),
        ..default()
    };
    let highlight = marking.highlight.get_or_insert_with(|| materials.add(pink())).clone();
    marking.originals.retain(|&entity, _| bricks.contains(entity));

    for (entity, brick, mut material, mut visibility) in &mut bricks {
        let is_inspected = Some(brick.model) == model;
        let is_due = is_new || brick.is_changed() || material.is_changed() || slice.is_some();
        let Some(owner) = models
            .get(brick.model)
            .ok()
            .filter(|_| is_due && (is_inspected || Some(brick.model) == last_model))
        else {
            continue;
        };
        match (is_inspected && selected == Some(brick.pattern), material.0 == highlight) {
            (true, false) => {
                _ = marking
                    .originals
                    .insert(entity, std::mem::replace(&mut material.0, highlight.clone()))
            }
            (false, true) => marking
                .originals
                .remove(&entity)
                .into_iter()
                .for_each(|original| material.0 = original),
            _ => {}
        }
        if let Some(laid) =
            owner.layout().get(brick.id).filter(|_| slice.is_some() || last_slice.is_some())
        {
            let is_shown = slice
                .filter(|_| is_inspected)
                .map_or_else(|| !owner.layout().is_hidden(laid), |top| laid.region().min.y < top);
            visibility.set_if_neq(if is_shown {
                Visibility::Inherited
            } else {
                Visibility::Hidden
            });
        }
    }
}
