//! The style: its settings, and its patterns in order.

use super::{WARNING, fields, sign_button};
use crate::editor::Purpose;
use crate::{Editor, templates};
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Rect, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, WidgetType,
    pos2, vec2,
};

const ROW_HEIGHT: f32 = 40.0;

/// The index of the row that is being dragged.
struct Dragged(usize);

pub(super) fn show(editor: &mut Editor, ui: &mut Ui) {
    ui.add_space(4.0);
    fields::style(&mut editor.state.draft, ui);
    ui.separator();
    ui.horizontal(|ui| toolbar(editor, ui));
    ui.weak("Higher patterns get first pick. Drag to reorder.");
    editor.previews.refresh(&editor.state.draft, editor.build.as_ref());
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let moves: Vec<_> = (0..editor.state.draft.entries.len())
            .filter_map(|index| row(editor, ui, index))
            .collect();
        moves.into_iter().for_each(|(from, to)| editor.reorder(from, to));
        if let Some(pointer) = ui
            .ctx()
            .pointer_latest_pos()
            .filter(|_| egui::DragAndDrop::has_payload_of_type::<Dragged>(ui.ctx()))
        {
            let inner = ui.clip_rect().shrink(ROW_HEIGHT / 2.0);
            ui.scroll_with_delta_animation(
                vec2(0.0, 0.5 * (inner.clamp(pointer).y - pointer.y)),
                egui::style::ScrollAnimation::none(),
            );
        }
    });
}

fn toolbar(editor: &mut Editor, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.menu_button("Add…", |ui| {
        for template in templates::all() {
            if ui.button(&template.name).clicked() {
                editor.add(template.into());
            }
        }
        ui.separator();
        if ui.button("from a pattern file…").clicked() {
            editor.pick(Purpose::AddPattern);
        }
    });
    let (selected, filler) = (editor.selected, editor.state.draft.filler());
    for (sign, words, to) in [
        ("⏫", "Move to the top", 0),
        ("⬆", "Move up", selected.saturating_sub(1)),
        ("⬇", "Move down", selected + 1),
    ] {
        if sign_button(ui, selected < filler && to < filler && to != selected, sign, words) {
            editor.reorder(selected, to);
        }
    }
    if sign_button(ui, true, "Copy", "Duplicate") {
        editor.duplicate();
    }
    if sign_button(ui, selected < filler, "Delete", "Delete") {
        editor.delete();
    }
}

/// Returns the move that a drop on this row asks for.
fn row(editor: &mut Editor, ui: &mut Ui, index: usize) -> Option<(usize, usize)> {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click_and_drag());
    let is_filler = index == editor.state.draft.filler();
    response.widget_info(|| {
        WidgetInfo::labeled(
            WidgetType::Button,
            true,
            format!("Pattern {}", editor.state.draft.entries[index].pattern.name),
        )
    });
    if response.clicked() || response.drag_started() {
        editor.selected = index;
    }
    if index == editor.selected && std::mem::take(&mut editor.scrolls_to_selected) {
        response.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
    }
    if !is_filler {
        response.dnd_set_drag_payload(Dragged(index));
    }
    if !ui.is_rect_visible(rect) {
        return None;
    }

    let (painter, visuals) = (ui.painter().clone(), ui.visuals().clone());
    if index == editor.selected || response.hovered() {
        painter.rect_filled(
            rect,
            4.0,
            if index == editor.selected {
                visuals.selection.bg_fill
            } else {
                visuals.widgets.inactive.bg_fill
            },
        );
    }
    if let Some(thumbnail) = editor.previews.thumbnail(ui.ctx(), index) {
        egui::Image::new(&thumbnail)
            .paint_at(ui, Rect::from_min_size(rect.min + vec2(22.0, 1.0), vec2(38.0, 38.0)));
    }
    let (has_warning, count) =
        (editor.previews.warning(index).is_some(), editor.previews.count(index));
    let pattern = &mut editor.state.draft.entries[index].pattern;
    let ink = if pattern.enabled { Color32::from_gray(235) } else { visuals.weak_text_color() };
    painter.text(
        pos2(rect.left() + 66.0, rect.top() + 13.0),
        Align2::LEFT_CENTER,
        &pattern.name,
        FontId::proportional(13.0),
        ink,
    );
    let placed = count.map_or(String::new(), |count| {
        format!("{count} placed{}", if is_filler { " where nothing else fits" } else { "" })
    });
    let (detail, ink) = if has_warning {
        ("⚠ can never match".into(), WARNING)
    } else {
        (placed, ink.gamma_multiply(0.7))
    };
    painter.text(
        pos2(rect.left() + 66.0, rect.top() + 28.0),
        Align2::LEFT_CENTER,
        detail,
        FontId::proportional(11.0),
        ink,
    );
    if !is_filler {
        let switch = ui
            .new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(4.0, 11.0))))
            .checkbox(&mut pattern.enabled, "")
            .on_hover_text("Switch on or off");
        switch.widget_info(|| {
            WidgetInfo::selected(
                WidgetType::Checkbox,
                true,
                pattern.enabled,
                format!("Use {}", pattern.name),
            )
        });
    }

    let from = response.dnd_hover_payload::<Dragged>()?.0;
    let is_below = !is_filler && ui.ctx().pointer_latest_pos()?.y > rect.center().y;
    painter.hline(
        rect.x_range(),
        if is_below { rect.bottom() } else { rect.top() },
        (2.0, WARNING),
    );
    let gap = index + usize::from(is_below);
    response.dnd_release_payload::<Dragged>().map(|_| (from, gap - usize::from(from < gap)))
}
