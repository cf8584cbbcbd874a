//! Painting a pattern, layer by layer.

use super::sign_button;
use crate::{Editor, reshape, words};
use bevy::math::{IVec3, ivec3};
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Sense, Stroke, Ui,
    WidgetInfo, WidgetType, vec2,
};
use brickify::{Layers, Symbol};

const LARGEST_CELL: f32 = 28.0;
const SIDES: [(&str, IVec3); 6] = [
    ("left", IVec3::NEG_X),
    ("back", IVec3::NEG_Z),
    ("top", IVec3::Y),
    ("right", IVec3::X),
    ("front", IVec3::Z),
    ("bottom", IVec3::NEG_Y),
];

pub(super) fn show(editor: &mut Editor, ui: &mut Ui) {
    egui::Grid::new("brushes").spacing([4.0, 2.0]).show(ui, |ui| {
        for pair in Symbol::ALL.as_chunks::<2>().0 {
            pair.iter().for_each(|&symbol| brush(ui, &mut editor.brush, symbol));
            ui.end_row();
        }
    });
    let layers = &mut editor.state.draft.entries[editor.selected].pattern.layers;
    let size = layers.size();
    let side = ((ui.available_width() - 12.0) / size.x as f32).min(LARGEST_CELL);
    let per_row = ((ui.available_width() / (side * size.x as f32 + 8.0).max(72.0)) as usize).max(1);
    for row in (0..size.y).collect::<Vec<_>>().chunks(per_row) {
        ui.horizontal_top(|ui| {
            row.iter().for_each(|&y| _ = ui.vertical(|ui| layer(ui, layers, y, side, editor.brush)))
        });
    }

    egui::Grid::new("sides").spacing([3.0, 2.0]).min_col_width(0.0).show(ui, |ui| {
        for row in SIDES.as_chunks::<3>().0 {
            for &(name, side) in row {
                ui.label(format!("  {name}"));
                for (sign, verb, by) in [("+", "Grow", 1), ("−", "Shrink", -1)] {
                    let resized = reshape::resized(layers, side, by);
                    if sign_button(ui, resized.is_some(), sign, &format!("{verb} {name}")) {
                        resized.into_iter().for_each(|resized| *layers = resized);
                    }
                }
            }
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        if ui
            .button("Loosen")
            .on_hover_text(
                "Keep only the conditions straight above, below, left and right of the brick",
            )
            .clicked()
        {
            *layers = reshape::loosened(layers);
        }
        if ui
            .button("Turn the cells")
            .on_hover_text("A quarter turn, so that another side is on the right")
            .clicked()
        {
            *layers = reshape::turned(layers);
        }
    });
}

fn brush(ui: &mut Ui, current: &mut Symbol, symbol: Symbol) {
    let (rect, response) = ui.allocate_exact_size(vec2(166.0, 22.0), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(
            WidgetType::RadioButton,
            true,
            *current == symbol,
            words::brush(symbol),
        )
    });
    if response.clicked() {
        *current = symbol;
    }
    let look = ui.style().interact_selectable(&response, *current == symbol);
    ui.painter().rect_filled(rect, 3.0, look.weak_bg_fill);
    icon(ui.painter(), Rect::from_min_size(rect.min, vec2(22.0, 22.0)).shrink(1.0), symbol);
    ui.painter().text(
        rect.left_center() + vec2(26.0, 0.0),
        Align2::LEFT_CENTER,
        words::brush(symbol),
        FontId::proportional(12.5),
        look.text_color(),
    );
}

fn layer(ui: &mut Ui, layers: &mut Layers, y: i32, side: f32, brush: Symbol) {
    let size = layers.size();
    ui.small(match y {
        _ if size.y == 1 => "only layer".into(),
        0 => "bottom layer".into(),
        _ if y == size.y - 1 => "top layer".into(),
        _ => format!("layer {}", y + 1),
    });
    let (rect, response) =
        ui.allocate_exact_size(vec2(size.x as f32, size.z as f32) * side, Sense::click_and_drag());
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Other, true, format!("Cells of layer {}", y + 1))
    });
    let cell_at = |point: Pos2| {
        ivec3(
            ((point.x - rect.left()) / side).floor() as i32,
            y,
            ((point.y - rect.top()) / side).floor() as i32,
        )
    };
    if let Some(pointer) = response.interact_pointer_pos() {
        let (erases, from) = ui.input(|input| {
            let from = input
                .pointer
                .press_origin()
                .filter(|_| input.pointer.any_pressed())
                .unwrap_or(pointer - input.pointer.delta());
            (
                input.pointer.secondary_down()
                    || input.pointer.button_released(PointerButton::Secondary),
                from,
            )
        });
        // A quick drag leaves no gaps. A click may come in the same frame as the move that led to it.
        let from = if response.clicked() || response.secondary_clicked() { pointer } else { from };
        let steps = (2.0 * from.distance(pointer) / side).ceil().max(1.0);
        (0..=steps as u32).for_each(|step| {
            layers.set(
                cell_at(from.lerp(pointer, step as f32 / steps)),
                if erases { Symbol::Any } else { brush },
            )
        });
    }
    for (x, z) in (0..size.z)
        .flat_map(|z| (0..size.x).map(move |x| (x, z)))
        .filter(|_| ui.is_rect_visible(rect))
    {
        let (cell, square) = (
            ivec3(x, y, z),
            Rect::from_min_size(rect.min + vec2(x as f32, z as f32) * side, vec2(side, side))
                .shrink(1.0),
        );
        icon(ui.painter(), square, layers.get(cell));
        if response.hover_pos().is_some_and(|pointer| cell_at(pointer) == cell) {
            ui.painter().rect_stroke(square, 3.0, (2.0, Color32::WHITE), egui::StrokeKind::Middle);
        }
    }
}

/// Each symbol has a mark of its own as well as a colour.
fn icon(painter: &Painter, square: Rect, symbol: Symbol) {
    let [r, g, b] = words::color(symbol);
    let (color, middle, unit) = (Color32::from_rgb(r, g, b), square.center(), square.width() / 4.0);
    let ink = Stroke::new((unit / 3.0).max(1.0), Color32::from_black_alpha(190));
    let line = |from: [f32; 2], to: [f32; 2], ink: Stroke| {
        _ = painter
            .line_segment([from, to].map(|point| middle + egui::Vec2::from(point) * unit), ink)
    };
    painter.rect_filled(
        square,
        3.0,
        if symbol == Symbol::Air { color.gamma_multiply(0.25) } else { color },
    );
    match symbol {
        Symbol::Brick => _ = painter.circle(middle, 1.1 * unit, Color32::from_white_alpha(90), ink),
        Symbol::Solid => [-0.9, 0.0, 0.9]
            .into_iter()
            .for_each(|shift| line([shift - 0.7, 1.3], [shift + 0.7, -1.3], ink)),
        Symbol::Air => [-0.5, 0.6].into_iter().for_each(|y| {
            let wave = (0..=12).map(|step| {
                middle + vec2(step as f32 / 5.0 - 1.2, y + 0.25 * (step as f32 * 0.6).sin()) * unit
            });
            painter.line(wave.collect(), Stroke { color, ..ink });
        }),
        Symbol::Add => {
            [[1.1, 0.0], [0.0, 1.1]].into_iter().for_each(|[x, y]| line([-x, -y], [x, y], ink))
        }
        Symbol::Placed => [-0.5, 0.5].into_iter().for_each(|y| line([-1.1, y], [1.1, y], ink)),
        Symbol::Any => _ = painter.circle_filled(middle, 0.25 * unit, Color32::from_gray(130)),
    }
}
