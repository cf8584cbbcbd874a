use crate::Editor;
use crate::editor::Prompt;
use bevy_egui::egui::{Context, Modal};

pub(super) fn show(editor: &mut Editor, context: &Context) {
    let Some(prompt) = editor.files.prompt.take() else { return };
    // The last answer is always the one that loses nothing.
    let (question, answers): (_, &[_]) = match &prompt {
        Prompt::Unsaved(_) => (
            "Save your edits to this style first?".into(),
            &["Save first", "Discard them", "Cancel"],
        ),
        Prompt::ChangedOnDisk(_) => (
            "The file has changed on disk, and you have unsaved edits.".into(),
            &["Take the file's version", "Keep my edits"],
        ),
        Prompt::Overwrite { loss, .. } => (loss.clone(), &["Overwrite", "Cancel"]),
    };
    let modal = Modal::new("prompt".into()).show(context, |ui| {
        ui.label(question);
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            answers.iter().enumerate().fold(None, |chosen, (index, answer)| {
                ui.button(*answer).clicked().then_some(index).or(chosen)
            })
        })
        .inner
    });
    match (modal.inner.or(modal.should_close().then_some(answers.len() - 1)), prompt) {
        (None, prompt) => editor.files.prompt = Some(prompt),
        (Some(0), Prompt::Unsaved(leave)) => {
            editor.files.after_saving = Some(leave);
            editor.save();
        }
        (Some(1), Prompt::Unsaved(leave)) => editor.leave(leave),
        (Some(0), Prompt::ChangedOnDisk(document)) => editor.reload(*document),
        (Some(_), Prompt::ChangedOnDisk(document)) => editor.document = *document,
        (Some(0), Prompt::Overwrite { path, .. }) => editor.write(&path),
        (Some(_), _) => editor.files.after_saving = None,
    }
}
