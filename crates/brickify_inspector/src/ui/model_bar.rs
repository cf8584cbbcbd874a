//! The model's settings, the tools for clicking on it, and the last notice.

use super::{ERROR, choice};
use crate::Editor;
use crate::editor::{Leave, Purpose, Tool};
use bevy_egui::egui::{self, Color32, DragValue, Slider, Ui};
use brickify::{Fill, Palette, Size};

pub(super) fn show(editor: &mut Editor, ui: &mut Ui) {
    let (rect, _) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), 36.0), egui::Sense::hover());
    let ink = if editor.notice.is_error { ERROR } else { Color32::from_gray(235) };
    ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink(2.0)))
        .colored_label(ink, &editor.notice.text)
        .on_hover_text(&editor.notice.text);
    ui.horizontal_wrapped(|ui| {
        ui.label("A click on the model:");
        let tools = [
            (
                Tool::Pick,
                "Finds its pattern",
                "Click a brick to jump to the pattern that placed it.",
            ),
            (
                Tool::Ask,
                "Asks why not",
                "Click a spot to learn why the selected pattern is not there.",
            ),
            (
                Tool::Capture,
                "Captures a pattern",
                "Click a spot to make a new pattern from the cells around it.",
            ),
        ];
        for (tool, name, help) in tools {
            if ui.selectable_value(&mut editor.tool, tool, name).on_hover_text(help).clicked() {
                editor.marks = None;
                editor.tell(help);
            }
        }
        ui.checkbox(&mut editor.highlights, "Highlight")
            .on_hover_text("Show the selected pattern's bricks in pink");
    });
    ui.horizontal_wrapped(|ui| settings(editor, ui));
    ui.add_space(4.0);
}

fn settings(editor: &mut Editor, ui: &mut Ui) {
    let (names, mut chosen) = (&editor.models.0, editor.models.1);
    if names.len() > 1
        && egui::ComboBox::from_id_salt("models")
            .show_index(ui, &mut chosen, names.len(), |index| {
                names.get(index).map_or("", String::as_str)
            })
            .changed()
    {
        editor.ask_to_leave(Leave::Inspect(chosen));
    }
    let settings = &mut editor.state.settings;
    match &mut settings.size {
        Size::Cells(cells) => ui.add(
            DragValue::new(cells)
                .range(1..=256)
                .clamp_existing_to_range(false)
                .speed(0.2)
                .update_while_editing(false)
                .prefix("size "),
        ),
        Size::CellWidth(width) => {
            let speed = *width / 100.0;
            ui.add(
                DragValue::new(width)
                    .range(1e-6..=1e6)
                    .speed(speed)
                    .update_while_editing(false)
                    .prefix("cell "),
            )
        }
    };
    choice(
        ui,
        "Fill",
        &mut settings.fill,
        &[("surface", Fill::Surface), ("shell", Fill::default()), ("solid", Fill::Solid)],
    );
    if let Fill::Shell(depth) = &mut settings.fill {
        ui.add(DragValue::new(depth).range(1..=32).speed(0.05).suffix(" deep"));
    }

    let mut palette = settings.palette.clone();
    let palettes = [
        ("best colours", Palette::default()),
        ("real colours", Palette::RealBricks),
        ("any colour", Palette::None),
        ("palette file…", Palette::Asset(Default::default())),
    ];
    let has_changed = choice(ui, "Palette", &mut palette, &palettes);
    if let Palette::Best(most) = &mut palette {
        ui.add(DragValue::new(most).range(1..=1024).speed(0.1));
    }
    match palette {
        Palette::Asset(_) if has_changed => editor.pick(Purpose::Palette),
        Palette::Asset(_) => {}
        palette => {
            (settings.palette, editor.state.palette_file) =
                (palette, editor.state.palette_file.take().filter(|_| !has_changed))
        }
    }

    if let Some(region) = editor.build.as_ref().map(|build| build.voxels.region()) {
        let mut top = editor.slice.unwrap_or(region.max.y).min(region.max.y);
        ui.add(
            Slider::new(&mut top, region.min.y + 1..=region.max.y).show_value(false).text("slice"),
        );
        editor.slice = Some(top).filter(|&top| top < region.max.y);
    }
}
