//! Every field of a style and a pattern but the cells.

use super::choice;
use crate::{Draft, Editor};
use bevy_egui::egui::{self, DragValue, Grid, Slider, TextEdit, Ui};
use brickify::{BrickColor, Linked, Order, Rgb, Rotations, Shape};

fn row<R>(ui: &mut Ui, name: &str, help: &str, contents: impl FnOnce(&mut Ui) -> R) {
    ui.label(name).on_hover_text(help);
    ui.horizontal(contents);
    ui.end_row();
}

pub(super) fn style(draft: &mut Draft, ui: &mut Ui) {
    Grid::new("style").num_columns(2).show(ui, |ui| {
        row(ui, "Style", "What the style is called", |ui| ui.text_edit_singleline(&mut draft.name));
        row(ui, "Cells", "A cell's height, in cell widths", |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (name, height) in [("bricks", 1.2), ("plates", 0.4), ("cubes", 1.0)] {
                ui.selectable_value(&mut draft.cell_height, height, name);
            }
            ui.add(DragValue::new(&mut draft.cell_height).range(0.1..=10.0).speed(0.01));
        });
        let help = "By voxel, pieces pack more tightly. \
                    Interlocking staggers seams and joins loose bricks.";
        row(ui, "Laying", help, |ui| {
            choice(
                ui,
                "Order",
                &mut draft.order,
                &[("by pattern", Order::ByPattern), ("by voxel", Order::ByVoxel)],
            );
            ui.checkbox(&mut draft.interlock, "interlock");
        });
    });
}

pub(super) fn pattern(editor: &mut Editor, ui: &mut Ui) {
    let is_filler = editor.selected == editor.state.draft.filler();
    let entry = &mut editor.state.draft.entries[editor.selected];
    let pattern = &mut entry.pattern;
    Grid::new("pattern").num_columns(2).show(ui, |ui| {
        row(ui, "Shape", "What the brick looks like", |ui| {
            let shapes = [
                ("box", Shape::Box),
                ("plate", Shape::Plate),
                ("smooth tile", Shape::Tile),
                ("slope", Shape::Slope),
                ("corner slope", Shape::CornerSlope),
                ("inverted slope", Shape::InvertedSlope),
                ("wedge", Shape::Wedge),
                ("bevelled piece", Shape::Piece),
                ("my own mesh", Shape::Mesh(Linked { path: String::new(), handle: None })),
            ];
            choice(ui, "Brick shape", &mut pattern.shape, &shapes);
            ui.checkbox(&mut pattern.studs, "studs");
        });
        if let Shape::Mesh(mesh) = &mut pattern.shape {
            row(
                ui,
                "Mesh",
                "Its path from the style's file. Model it in cell widths, standing on the origin.",
                |ui| {
                    if ui
                        .add(
                            TextEdit::singleline(&mut mesh.path)
                                .hint_text("tile.glb#Mesh0/Primitive0"),
                        )
                        .changed()
                    {
                        mesh.handle = None;
                    }
                },
            );
        }
        row(ui, "Colour", "A brick in the model's colour covers only one visible colour", |ui| {
            let rgb = pattern.color.fixed().map_or(Rgb([180, 60, 40]), |color| color.rgb);
            let kinds = [
                ("the model's", BrickColor::Model),
                ("fixed", BrickColor::Fixed(rgb)),
                ("glass", BrickColor::Glass(rgb)),
                ("glowing", BrickColor::Glow(rgb)),
            ];
            choice(ui, "Brick colour", &mut pattern.color, &kinds);
            if let BrickColor::Fixed(rgb) | BrickColor::Glass(rgb) | BrickColor::Glow(rgb) =
                &mut pattern.color
            {
                ui.color_edit_button_srgb(&mut rgb.0);
            }
        });
        if !is_filler {
            row(ui, "Turns", "The ways that the pattern is tried", |ui| {
                choice(
                    ui,
                    "Rotations",
                    &mut pattern.rotations,
                    &[
                        ("only as painted", Rotations::AsWritten),
                        ("four upright", Rotations::Upright),
                        ("all 24", Rotations::All),
                    ],
                );
                ui.checkbox(&mut pattern.mirror, "mirrored too");
            });
            row(ui, "Every", "The stride: try only every so many cells", |ui| {
                axes(ui, &mut pattern.stride, 1..=1024)
            });
            row(ui, "Shifted by", "The offset: where the stride starts", |ui| {
                axes(ui, &mut pattern.offset, -1024..=1024)
            });
            row(ui, "Chance", "The share of places at which it is tried", |ui| {
                ui.add(
                    Slider::new(&mut pattern.chance, 0.0..=1.0)
                        .clamping(egui::SliderClamping::Edits),
                )
            });
        }
        row(ui, "LDraw", "The real part, for LDraw files and parts lists", |ui| {
            if let Some(part) = optional(ui, "part", &mut pattern.ldraw, Default::default) {
                ui.add(TextEdit::singleline(&mut part.part).hint_text("3001").desired_width(60.0));
                ui.add(
                    DragValue::new(&mut part.turns)
                        .range(0..=3)
                        .clamp_existing_to_range(false)
                        .suffix(" turns"),
                );
            }
        });
        if let Some(part) = &mut pattern.ldraw {
            row(ui, "", "", |ui| {
                for coordinate in optional(ui, "own origin", &mut part.origin, || [0.5, 1.0, 0.5])
                    .into_iter()
                    .flatten()
                {
                    ui.add(DragValue::new(coordinate).speed(0.05));
                }
            });
        }
        if !is_filler {
            row(
                ui,
                "Saved",
                "A pattern in a file of its own can be shared by several styles",
                |ui| {
                    if let Some(file) = optional(ui, "apart", &mut entry.file, || Linked {
                        path: format!("{}.pattern.ron", pattern.name),
                        handle: None,
                    }) && ui.text_edit_singleline(&mut file.path).changed()
                    {
                        file.handle = None;
                    }
                },
            );
        }
    });
}

fn axes<T: egui::emath::Numeric>(
    ui: &mut Ui,
    values: &mut [T; 3],
    range: std::ops::RangeInclusive<i32>,
) {
    for (value, name) in values.iter_mut().zip([" across", " up", " along"]) {
        ui.add(
            DragValue::new(value)
                .range(range.clone())
                .clamp_existing_to_range(false)
                .speed(0.05)
                .suffix(name),
        );
    }
}

fn optional<'a, T>(
    ui: &mut Ui,
    name: &str,
    value: &'a mut Option<T>,
    new: impl FnOnce() -> T,
) -> Option<&'a mut T> {
    let mut is_there = value.is_some();
    if ui.checkbox(&mut is_there, name).changed() {
        *value = is_there.then(new);
    }
    value.as_mut()
}
