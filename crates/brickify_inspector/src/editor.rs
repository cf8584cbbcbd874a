//! The inspector's state, and what a designer's commands do to it.

mod files;

pub(crate) use files::{Leave, Prompt, Purpose};

use crate::document::Document;
use crate::history::History;
use crate::ui::Previews;
use crate::{Draft, Entry, reshape, words};
use bevy::prelude::*;
use brickify::{BrickStyle, Brickify, Build, Pattern, Symbol, Verdict};
use std::path::PathBuf;

/// All that undo covers.
#[derive(Clone, PartialEq)]
pub(crate) struct State {
    pub draft: Draft,
    /// The model's settings. Its style is not ours to keep.
    pub settings: Brickify,
    pub model_file: Option<PathBuf>,
    pub palette_file: Option<PathBuf>,
}

/// What a click on the model does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tool {
    Pick,
    Ask,
    Capture,
}

/// A line for the designer.
#[derive(Clone, Default)]
pub(crate) struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// The inspector. The plugin keeps one as a resource, and ties it to the [`Inspected`](crate::Inspected) entity.
#[derive(Resource)]
pub struct Editor {
    /// Whether the plugin shows it. On at first.
    pub is_open: bool,
    /// The model as it was last built. The plugin keeps this up to date.
    pub build: Option<Build>,
    pub(crate) state: State,
    pub(crate) history: History<State>,
    pub(crate) document: Document,
    /// Counts the times that another document has been opened.
    pub(crate) generation: usize,
    pub(crate) selected: usize,
    pub(crate) scrolls_to_selected: bool,
    pub(crate) brush: Symbol,
    pub(crate) tool: Tool,
    pub(crate) highlights: bool,
    /// The number of layers left showing.
    pub(crate) slice: Option<i32>,
    /// The cell that was asked about, and the one that disagreed.
    pub(crate) marks: Option<(IVec3, Option<IVec3>)>,
    pub(crate) notice: Notice,
    pub(crate) files: files::Files,
    pub(crate) previews: Previews,
    /// The names of the models to choose from, and the index of the chosen one.
    pub(crate) models: (Vec<String>, usize),
}

impl Default for Editor {
    fn default() -> Self {
        let draft = Draft::inline(BrickStyle::default());
        let state = State {
            draft: draft.clone(),
            settings: default(),
            model_file: None,
            palette_file: None,
        };
        Self {
            is_open: true,
            build: None,
            history: History::new(state.clone()),
            state,
            document: Document::unsaved(draft),
            generation: 0,
            selected: 0,
            scrolls_to_selected: false,
            brush: Symbol::Brick,
            tool: Tool::Pick,
            highlights: true,
            slice: None,
            marks: None,
            notice: default(),
            files: default(),
            previews: default(),
            models: default(),
        }
    }
}

impl Editor {
    /// The style as it is now.
    pub fn draft(&self) -> &Draft {
        &self.state.draft
    }

    /// Whether there are edits that no file has.
    pub fn has_unsaved_edits(&self) -> bool {
        self.state.draft != self.document.saved
    }

    /// Does what the chosen tool does at a cell of the model.
    pub fn click(&mut self, cell: IVec3) {
        let Some(Build { voxels, layout, .. }) = self.build.clone() else { return };
        self.marks = None;
        match self.tool {
            Tool::Pick => {
                if let Some(brick) = layout.brick_at(cell) {
                    self.select(brick.variant.pattern);
                    self.tell(format!("That brick is \"{}\".", brick.pattern.name));
                }
            }
            Tool::Ask => {
                let verdict = layout.explain(self.selected, cell);
                self.marks = Some((
                    cell,
                    if let Verdict::Cell { cell, .. } = verdict { Some(cell) } else { None },
                ));
                self.tell(words::verdict(&layout, self.selected, cell, verdict));
            }
            Tool::Capture => {
                self.add(
                    Pattern {
                        name: "captured".into(),
                        layers: reshape::captured(&voxels, cell),
                        ..default()
                    }
                    .into(),
                );
                self.tool = Tool::Pick;
                self.tell(
                    "Captured. Press Loosen or paint \"anything\" to make it match more places, \
                     give it a shape, and move it up the list.",
                );
            }
        }
    }

    pub(crate) fn tell(&mut self, text: impl Into<String>) {
        self.notice = Notice { text: text.into(), is_error: false };
    }

    pub(crate) fn complain(&mut self, text: impl Into<String>) {
        self.notice = Notice { text: text.into(), is_error: true };
    }

    pub(crate) fn select(&mut self, index: usize) {
        (self.selected, self.scrolls_to_selected) = (index.min(self.state.draft.filler()), true);
    }

    /// Puts a pattern at the end of the list, under a name of its own.
    pub(crate) fn add(&mut self, entry: Entry) {
        self.insert(self.state.draft.filler(), entry);
    }

    fn insert(&mut self, index: usize, mut entry: Entry) {
        let (entries, name) = (&mut self.state.draft.entries, &mut entry.pattern.name);
        let mut names =
            [name.clone()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
        if let Some(unique) = names.find(|name| {
            entry.file.is_some() || entries.iter().all(|other| other.pattern.name != *name)
        }) {
            *name = unique;
        }
        entries.insert(index, entry);
        self.select(index);
    }

    pub(crate) fn duplicate(&mut self) {
        self.insert(
            (self.selected + 1).min(self.state.draft.filler()),
            self.state.draft.entries[self.selected].pattern.clone().into(),
        );
    }

    pub(crate) fn delete(&mut self) {
        if self.selected < self.state.draft.filler() {
            self.state.draft.entries.remove(self.selected);
        }
    }

    /// Moves a pattern so that it ends up at `to`. The filler stays last.
    pub(crate) fn reorder(&mut self, from: usize, to: usize) {
        if from < self.state.draft.filler() {
            let entry = self.state.draft.entries.remove(from);
            let to = to.min(self.state.draft.filler());
            self.state.draft.entries.insert(to, entry);
            self.select(to);
        }
    }

    /// Undoes by −1 or redoes by 1, and shows the pattern that it concerns.
    pub(crate) fn step(&mut self, by: isize) {
        let before = self.state.draft.entries.clone();
        self.history.step(&mut self.state, by);
        let changed = before
            .iter()
            .zip(&self.state.draft.entries)
            .position(|(before, after)| before != after);
        self.select(changed.unwrap_or(self.selected));
    }
}
