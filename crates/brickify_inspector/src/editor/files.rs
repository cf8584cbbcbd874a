//! Opening and saving, and asking before anything would be lost.

use super::Editor;
use crate::document::{Document, link_to, read_pattern};
use crate::history::History;
use crate::{Draft, Entry};
use brickify::{BrickStyle, BuiltIn, Format, Linked};
use egui_file_dialog::{DialogState, FileDialog};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

/// Something that ends the work on the present document.
#[derive(Clone)]
pub(crate) enum Leave {
    New(Option<BuiltIn>),
    Open(PathBuf),
    Inspect(usize),
    Quit,
}

pub(crate) enum Prompt {
    Unsaved(Leave),
    ChangedOnDisk(Box<Document>),
    Overwrite { path: PathBuf, loss: String },
}

/// What the file picker is open for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    OpenStyle,
    SaveStyle,
    AddPattern,
    Model,
    Palette,
    Export(Format),
}

#[derive(Default)]
pub(crate) struct Files {
    pub prompt: Option<Prompt>,
    picker: Option<(Purpose, FileDialog)>,
    /// What to do once a save has succeeded.
    pub after_saving: Option<Leave>,
    /// What is wrong with the document's files on disk.
    pub problem: Option<String>,
    export: Option<JoinHandle<Result<String, String>>>,
    pub may_quit: bool,
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.prompt.is_some() || self.picker.is_some()
    }
}

impl Editor {
    /// Opens a style file, asking first if there are unsaved edits.
    pub fn open(&mut self, path: impl Into<PathBuf>) {
        self.ask_to_leave(Leave::Open(path.into()));
    }

    /// Takes a file that was dropped on the window: a model, style, pattern or palette.
    pub fn drop_file(&mut self, path: PathBuf) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let endings = [
            (".pattern.ron", Purpose::AddPattern),
            (".palette.ron", Purpose::Palette),
            (".ron", Purpose::OpenStyle),
        ];
        self.use_file(
            endings
                .into_iter()
                .find(|(ending, _)| name.ends_with(ending))
                .map_or(Purpose::Model, |(_, purpose)| purpose),
            path,
        );
    }

    pub(crate) fn ask_to_leave(&mut self, leave: Leave) {
        if self.has_unsaved_edits() {
            self.files.prompt = Some(Prompt::Unsaved(leave))
        } else {
            self.leave(leave)
        }
    }

    pub(crate) fn leave(&mut self, leave: Leave) {
        match leave {
            Leave::New(style) => self.begin(Document::unsaved(Draft::inline(
                style.map_or_else(BrickStyle::default, BuiltIn::style),
            ))),
            Leave::Open(path) => match Document::open(&path) {
                Ok(document) => self.begin(document),
                Err(error) => self.complain(error),
            },
            Leave::Inspect(model) => self.models.1 = model,
            Leave::Quit => self.files.may_quit = true,
        }
    }

    pub(crate) fn begin(&mut self, document: Document) {
        self.state.draft = document.saved.clone();
        (self.history, self.document, self.files.problem, self.notice) =
            (History::new(self.state.clone()), document, None, Default::default());
        self.generation += 1;
        self.select(0);
    }

    /// Takes what is on disk, as a step that can be undone.
    pub(crate) fn reload(&mut self, document: Document) {
        self.history.commit(&self.state);
        (self.state.draft, self.document) = (document.saved.clone(), document);
        self.selected = self.selected.min(self.state.draft.filler());
        self.tell("The file changed on disk, and was read again.");
    }

    pub(crate) fn look_at_disk(&mut self) {
        let Some(path) = self
            .document
            .path
            .clone()
            .filter(|_| !self.files.is_asking() && self.document.has_changed_on_disk())
        else {
            return;
        };
        self.files.problem = None;
        match Document::open(&path) {
            Ok(document) if document.saved == self.document.saved => self.document = document,
            Ok(document) if self.has_unsaved_edits() => {
                self.files.prompt = Some(Prompt::ChangedOnDisk(document.into()))
            }
            Ok(document) => self.reload(document),
            Err(error) => self.files.problem = Some(error),
        }
    }

    pub(crate) fn save(&mut self) {
        match self.document.path.clone() {
            Some(path) => self.save_as(path),
            None => self.pick(Purpose::SaveStyle),
        }
    }

    /// Saves the style under a path, asking first if that would destroy anything.
    pub fn save_as(&mut self, path: PathBuf) {
        let path = std::path::absolute(&path).unwrap_or(path);
        let is_broken = self.files.problem.is_some()
            && self.document.path.as_ref() == Some(&path)
            && path.exists();
        match self
            .document
            .loss_from_saving(&self.state.draft, &path)
            .or_else(|| is_broken.then(|| "The file holds someone's unfinished changes.".into()))
        {
            Some(loss) => self.files.prompt = Some(Prompt::Overwrite { path, loss }),
            None => self.write(&path),
        }
    }

    pub(crate) fn write(&mut self, path: &Path) {
        let (before, then) = (self.document.clone(), self.files.after_saving.take());
        match self.document.save(&self.state.draft, path) {
            Ok(draft) => {
                self.history.rewrite(|state| state.draft = before.moved(&state.draft, path));
                (self.state.draft, self.files.problem) = (draft, None);
                self.tell(format!("Saved {}", path.display()));
                then.into_iter().for_each(|leave| self.leave(leave));
            }
            Err(error) => self.complain(format!("{error}. Your edits are still here.")),
        }
    }

    pub(crate) fn pick(&mut self, purpose: Purpose) {
        let (title, endings, name) = match purpose {
            Purpose::OpenStyle => ("Open a style", vec!["ron"], None),
            Purpose::AddPattern => ("Add a pattern file", vec!["ron"], None),
            Purpose::Palette => ("Use a palette", vec!["ron"], None),
            Purpose::Model => ("Open a model", vec!["glb", "gltf", "obj"], None),
            Purpose::SaveStyle => {
                ("Save the style", Vec::new(), Some(format!("{}.style.ron", self.state.draft.name)))
            }
            Purpose::Export(format) => (
                "Export the model",
                Vec::new(),
                Some(format!("{}.{}", self.state.draft.name, format.extension())),
            ),
        };
        let folder = self.document.base().parent().map(Path::to_owned).unwrap_or_default();
        let mut picker = FileDialog::new()
            .title(title)
            .initial_directory(folder)
            .anchor(bevy_egui::egui::Align2::CENTER_CENTER, [0.0; 2]);
        match name {
            Some(name) => {
                picker = picker.default_file_name(&name);
                picker.save_file();
            }
            None => {
                let kinds = endings.join(", ");
                picker =
                    picker.add_file_filter_extensions(&kinds, endings).default_file_filter(&kinds);
                picker.pick_file();
            }
        }
        self.files.picker = Some((purpose, picker));
    }

    /// Shows the file picker, and takes in whatever has finished.
    pub(crate) fn follow_files(&mut self, context: &bevy_egui::egui::Context) {
        if let Some((purpose, mut picker)) = self.files.picker.take() {
            match picker.update(context).state().clone() {
                DialogState::Open => self.files.picker = Some((purpose, picker)),
                DialogState::Picked(path) => self.use_file(purpose, path),
                _ => self.files.after_saving = None,
            }
        }
        match self
            .files
            .export
            .take_if(|export| export.is_finished())
            .and_then(|export| export.join().ok())
        {
            Some(Ok(text)) => self.tell(text),
            Some(Err(text)) => self.complain(text),
            None => {}
        }
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::OpenStyle => self.open(path),
            // The picker has asked about a file of that very name.
            Purpose::SaveStyle
                if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"))
                    && path.exists() =>
            {
                self.write(&path)
            }
            Purpose::SaveStyle
                if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron")) =>
            {
                self.save_as(path)
            }
            Purpose::SaveStyle => self.save_as(path.with_added_extension("style.ron")),
            Purpose::AddPattern => match read_pattern(&path) {
                Ok((pattern, text)) => {
                    self.add(Entry {
                        pattern,
                        file: Some(Linked {
                            path: link_to(&self.document.base(), &path),
                            handle: None,
                        }),
                    });
                    self.document.watch(path, text);
                }
                Err(error) => self.complain(error),
            },
            Purpose::Model => self.state.model_file = Some(path),
            Purpose::Palette => self.state.palette_file = Some(path),
            Purpose::Export(_) => {
                let Some(build) = self.build.clone() else { return };
                self.tell("Exporting…");
                self.files.export = Some(std::thread::spawn(move || match build.save(&path) {
                    Ok(()) => Ok(format!("Exported {}", path.display())),
                    Err(error) => Err(format!("{} was not written: {error}", path.display())),
                }));
            }
        }
    }
}
