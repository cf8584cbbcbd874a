//! What is worked out from a draft and kept until it changes: pictures, warnings and counts.

use super::WARNING;
use crate::{Draft, Editor, Viewpoint, lint, picture};
use bevy::platform::collections::HashMap;
use bevy_egui::egui::{self, Context, Sense, TextureHandle, Ui, vec2};
use brickify::{Build, Layout, Pattern, Rules};
use std::sync::{Arc, Weak};

const THUMBNAIL_SIDE: usize = 76;
const PREVIEW_SIDE: f32 = 164.0;

#[derive(Default)]
pub(crate) struct Previews {
    draft: Option<Draft>,
    rules: Option<Arc<Rules>>,
    /// The layout that was counted, and its rules, which have the designer's own meshes.
    built: Option<(Weak<Layout>, Arc<Rules>)>,
    counts: Vec<usize>,
    warnings: HashMap<usize, Option<String>>,
    thumbnails: HashMap<usize, (Pattern, TextureHandle)>,
    large: Option<((usize, usize, Viewpoint), TextureHandle)>,
    viewpoint: Viewpoint,
    turn: usize,
}

impl Previews {
    pub(super) fn refresh(&mut self, draft: &Draft, build: Option<&Build>) {
        if self.draft.as_ref() != Some(draft) {
            let is_same_cell =
                self.draft.as_ref().is_some_and(|old| old.cell_height == draft.cell_height);
            self.thumbnails.retain(|&index, (drawn, _)| {
                is_same_cell
                    && draft.entries.get(index).is_some_and(|entry| entry.pattern == *drawn)
            });
            (self.draft, self.rules, self.large) =
                (Some(draft.clone()), lint::rules_of(draft).map(Arc::new), None);
            self.warnings.clear();
        }
        let layout = build.map(|build| &build.layout);
        if self.built.as_ref().map(|(counted, _)| counted.as_ptr()) != layout.map(Arc::as_ptr) {
            self.built = layout.map(|layout| (Arc::downgrade(layout), layout.rules().clone()));
            self.counts = layout.map(|layout| layout.counts()).unwrap_or_default();
            self.thumbnails
                .retain(|_, (drawn, _)| !matches!(drawn.shape, brickify::Shape::Mesh(_)));
            self.large = None;
        }
    }

    pub(super) fn count(&self, index: usize) -> Option<usize> {
        self.counts.get(index).copied().filter(|_| {
            self.draft.as_ref().is_some_and(|draft| draft.entries.len() == self.counts.len())
        })
    }

    pub(super) fn warning(&mut self, index: usize) -> Option<&str> {
        let (draft, rules) = self
            .draft
            .as_ref()
            .filter(|draft| index < draft.entries.len())
            .zip(self.rules.as_ref())?;
        self.warnings.entry(index).or_insert_with(|| lint::warning(draft, rules, index)).as_deref()
    }

    /// The model's own rules if they are up to date for this pattern.
    fn rules_for(&self, index: usize) -> Option<&Arc<Rules>> {
        let draft = self.draft.as_ref()?;
        let is_current = |rules: &&Arc<Rules>| {
            rules.cell_height() == draft.cell_height
                && rules.patterns().nth(index)
                    == draft.entries.get(index).map(|entry| &entry.pattern)
        };
        self.built.as_ref().map(|(_, rules)| rules).filter(is_current).or(self.rules.as_ref())
    }

    pub(super) fn thumbnail(&mut self, context: &Context, index: usize) -> Option<TextureHandle> {
        if !self.thumbnails.contains_key(&index) {
            let rules = self.rules_for(index)?;
            let image = picture(
                rules,
                rules.variants(index).first()?,
                Viewpoint { conditions: false, ..Default::default() },
                THUMBNAIL_SIDE,
            );
            let pattern = self.draft.as_ref()?.entries[index].pattern.clone();
            self.thumbnails.insert(
                index,
                (pattern, context.load_texture("thumbnail", image, Default::default())),
            );
        }
        Some(self.thumbnails[&index].1.clone())
    }

    fn large(&mut self, context: &Context, index: usize) -> Option<TextureHandle> {
        let key = (index, self.turn, self.viewpoint);
        if self.large.as_ref().is_none_or(|(drawn, _)| *drawn != key) {
            let rules = self.rules_for(index)?;
            let image = picture(
                rules,
                rules.variants(index).get(self.turn)?,
                self.viewpoint,
                (PREVIEW_SIDE * context.pixels_per_point()) as usize,
            );
            self.large = Some((key, context.load_texture("pattern", image, Default::default())));
        }
        self.large.as_ref().map(|(_, texture)| texture.clone())
    }
}

/// The selected pattern's name, picture, turns and warning.
pub(super) fn heading(editor: &mut Editor, ui: &mut Ui) {
    let (index, previews) = (editor.selected, &mut editor.previews);
    previews.refresh(&editor.state.draft, editor.build.as_ref());
    let turns = previews.rules_for(index).map_or(0, |rules| rules.variants(index).len());
    previews.turn = if previews.turn < turns { previews.turn } else { 0 };
    ui.add_space(4.0);
    ui.horizontal_top(|ui| {
        let (rect, response) =
            ui.allocate_exact_size(vec2(PREVIEW_SIDE, PREVIEW_SIDE), Sense::drag());
        previews.viewpoint.yaw += 0.012 * response.drag_delta().x;
        previews.viewpoint.pitch =
            (previews.viewpoint.pitch + 0.012 * response.drag_delta().y).clamp(-1.5, 1.5);
        ui.painter().rect_filled(rect, 6.0, ui.visuals().extreme_bg_color);
        previews
            .large(ui.ctx(), index)
            .iter()
            .for_each(|texture| egui::Image::new(texture).paint_at(ui, rect));
        ui.vertical(|ui| {
            let label = ui.label("Pattern name");
            ui.text_edit_singleline(&mut editor.state.draft.entries[index].pattern.name)
                .labelled_by(label.id);
            ui.weak("Drag the picture to look around.");
            ui.checkbox(&mut previews.viewpoint.conditions, "Show its conditions");
            ui.label(format!("It is tried in {turns} turn{}", if turns == 1 { "" } else { "s" }));
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
                (0..turns).for_each(|turn| {
                    _ = ui.selectable_value(&mut previews.turn, turn, (turn + 1).to_string())
                });
            });
        });
    });
    // The line is always there, so that the cells do not jump under the brush when a warning comes.
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::hover());
    let mut line = ui.new_child(egui::UiBuilder::new().max_rect(rect));
    match previews.warning(index) {
        Some(warning) => line.label(egui::RichText::new(warning).size(11.5).color(WARNING)),
        None if index == editor.state.draft.filler() => {
            line.weak("The filler covers every voxel that no pattern has taken.")
        }
        None => line.weak(
            "Paint the cells to look for, seen from above. Slopes fall to the right. \
             The right button erases.",
        ),
    };
}
