use super::{ERROR, WARNING};
use crate::Editor;
use crate::editor::{Leave, Purpose};
use bevy_egui::egui::{self, Button, Context, Key, KeyboardShortcut, Modifiers, Ui};
use brickify::{BuiltIn, Format};

struct Command {
    name: &'static str,
    shortcut: KeyboardShortcut,
    run: fn(&mut Editor),
}

const fn command(name: &'static str, shift: bool, key: Key, run: fn(&mut Editor)) -> Command {
    Command {
        name,
        shortcut: KeyboardShortcut::new(Modifiers { shift, ..Modifiers::COMMAND }, key),
        run,
    }
}

const NEW: Command = command("New", false, Key::N, |editor| editor.ask_to_leave(Leave::New(None)));
const OPEN: Command = command("Open…", false, Key::O, |editor| editor.pick(Purpose::OpenStyle));
const SAVE: Command = command("Save", false, Key::S, Editor::save);
const SAVE_AS: Command =
    command("Save as…", true, Key::S, |editor| editor.pick(Purpose::SaveStyle));
const UNDO: Command = command("Undo", false, Key::Z, |editor| editor.step(-1));
const REDO: Command = command("Redo", true, Key::Z, |editor| editor.step(1));
const DUPLICATE: Command = command("Duplicate pattern", false, Key::D, Editor::duplicate);

pub(super) fn shortcuts(editor: &mut Editor, context: &Context) {
    // Those with Shift go first, as the others would match them too. A text field has its own undo.
    let editing = [
        REDO,
        Command { shortcut: KeyboardShortcut::new(Modifiers::COMMAND, Key::Y), ..REDO },
        UNDO,
        DUPLICATE,
    ];
    for command in [SAVE_AS, SAVE, NEW, OPEN]
        .into_iter()
        .chain(editing.into_iter().filter(|_| !context.text_edit_focused()))
    {
        if !editor.files.is_asking()
            && context.input_mut(|input| input.consume_shortcut(&command.shortcut))
        {
            (command.run)(editor);
        }
    }
}

fn item(editor: &mut Editor, ui: &mut Ui, is_enabled: bool, command: Command) {
    if ui
        .add_enabled(
            is_enabled,
            Button::new(command.name).shortcut_text(ui.ctx().format_shortcut(&command.shortcut)),
        )
        .clicked()
    {
        (command.run)(editor);
    }
}

pub(super) fn show(editor: &mut Editor, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            item(editor, ui, true, NEW);
            ui.menu_button("Start from a built-in style", |ui| {
                for style in BuiltIn::ALL
                    .into_iter()
                    .filter(|style| ui.button(style.name()).clicked())
                    .collect::<Vec<_>>()
                {
                    editor.ask_to_leave(Leave::New(Some(style)));
                }
            });
            [OPEN, SAVE, SAVE_AS].into_iter().for_each(|command| item(editor, ui, true, command));
            ui.separator();
            if ui
                .add_enabled(editor.state.model_file.is_some(), Button::new("Open a model…"))
                .clicked()
            {
                editor.pick(Purpose::Model);
            }
            ui.menu_button("Export the model", |ui| {
                for format in Format::ALL {
                    if ui
                        .add_enabled(
                            editor.build.is_some(),
                            Button::new(format!("{} (.{})…", describe(format), format.extension())),
                        )
                        .clicked()
                    {
                        editor.pick(Purpose::Export(format));
                    }
                }
            });
        });
        ui.menu_button("Edit", |ui| {
            item(editor, ui, editor.history.can_step(-1), UNDO);
            item(editor, ui, editor.history.can_step(1), REDO);
            item(editor, ui, true, DUPLICATE);
        });
        ui.separator();
        ui.label(
            editor
                .document
                .path
                .as_ref()
                .and_then(|path| path.file_name())
                .map_or("no file yet".into(), |name| name.to_string_lossy()),
        );
        if editor.has_unsaved_edits() {
            ui.colored_label(WARNING, "• unsaved");
        }
    });
    if let Some(problem) = &editor.files.problem {
        ui.colored_label(ERROR, format!("{problem}. The last good version is still in use."));
    }
}

fn describe(format: Format) -> &'static str {
    match format {
        Format::LDraw => "LDraw",
        Format::Glb => "glTF",
        Format::Vox => "MagicaVoxel",
        Format::PartsList => "Parts list",
        Format::Baked => "Baked for a game",
        Format::Report => "Report",
    }
}
