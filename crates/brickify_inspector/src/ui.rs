//! The panels.

mod fields;
mod layers;
mod list;
mod menu;
mod model_bar;
mod previews;
mod prompts;

pub(crate) use previews::Previews;

use crate::Editor;
use bevy_egui::egui::{
    self, Color32, Panel, Response, ScrollArea, Sense, Ui, WidgetInfo, WidgetType,
};

const WARNING: Color32 = Color32::from_rgb(255, 196, 70);
const ERROR: Color32 = Color32::from_rgb(255, 120, 110);
/// Seconds between looks at the document's files.
const WATCH_INTERVAL: f64 = 0.5;

impl Editor {
    /// Shows the panels around the edges of `ui`. The response is for the area left for the model.
    pub fn show(&mut self, ui: &mut Ui) -> Response {
        let context = ui.ctx().clone();
        // The symbols' colours need a dark ground, and hints must be easy to read on it.
        *ui.visuals_mut() = egui::Visuals::dark();
        ui.visuals_mut().widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        ui.visuals_mut().weak_text_color = Some(Color32::from_gray(150));
        if ui.input(|input| {
            (input.time / WATCH_INTERVAL).floor()
                != ((input.time - f64::from(input.unstable_dt)) / WATCH_INTERVAL).floor()
        }) {
            self.look_at_disk();
        }
        menu::shortcuts(self, &context);
        Panel::top("menu").show(ui, |ui| menu::show(self, ui));
        Panel::left("patterns")
            .default_size(262.0)
            .min_size(230.0)
            .show(ui, |ui| list::show(self, ui));
        Panel::right("pattern").default_size(366.0).min_size(340.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                previews::heading(self, ui);
                if self.selected < self.state.draft.filler() {
                    layers::show(self, ui);
                    ui.separator();
                }
                fields::pattern(self, ui);
            });
        });
        Panel::bottom("model").show(ui, |ui| model_bar::show(self, ui));
        let model = ui.interact(
            ui.available_rect_before_wrap(),
            ui.id().with("model"),
            Sense::click_and_drag(),
        );
        prompts::show(self, &context);
        self.follow_files(&context);

        // A drag, or a name that is being typed, is one step.
        if !ui.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
            self.history.commit(&self.state);
        }
        model
    }
}

/// A small button whose face is a sign, with words for its tooltip and for screen readers.
fn sign_button(ui: &mut Ui, is_enabled: bool, sign: &str, words: &str) -> bool {
    let response = ui
        .add_enabled(is_enabled, egui::Button::new(sign).min_size(egui::vec2(22.0, 0.0)))
        .on_hover_text(words);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, is_enabled, words));
    response.clicked()
}

/// A drop-down of named values. Values with data count as the same whatever it is.
fn choice<T: Clone>(ui: &mut Ui, id: &str, value: &mut T, options: &[(&str, T)]) -> bool {
    let current = options
        .iter()
        .position(|(_, option)| std::mem::discriminant(option) == std::mem::discriminant(value));
    let mut chosen = current;
    let menu = egui::ComboBox::from_id_salt(id)
        .selected_text(current.map_or("", |index| options[index].0))
        .height(400.0)
        .width(0.0)
        .show_ui(ui, |ui| {
            for (index, (name, _)) in options.iter().enumerate() {
                ui.selectable_value(&mut chosen, Some(index), *name);
            }
        });
    menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, id));
    chosen.filter(|_| chosen != current).map(|index| *value = options[index].1.clone()).is_some()
}
