//! Keeps the inspected entity and its assets in step with the editor, writing only real changes.

use super::Inspected;
use crate::document::{Document, resolve};
use crate::{Draft, Editor};
use bevy::asset::AssetPath;
use bevy::asset::io::file::FileAssetReader;
use bevy::prelude::*;
use brickify::{BrickStyle, Brickify, BrickifyFailed, BuiltIn, ModelFile, Palette, Pattern, Shape};
use std::path::{Path, PathBuf};

#[derive(Resource, Default)]
pub(super) struct Binding {
    model: Option<Entity>,
    /// The entity's style when we last looked, and the editor's document then.
    style: Option<Handle<BrickStyle>>,
    generation: usize,
    /// What was last written to the assets and to the entity.
    draft: Option<Draft>,
    settings: Option<(Brickify, Option<PathBuf>, Option<PathBuf>)>,
    /// The game's asset folder.
    root: PathBuf,
}

impl Binding {
    pub fn find_root(&mut self, assets: &AssetPlugin) {
        self.root = FileAssetReader::get_base_path().join(&assets.file_path);
    }

    /// Files in the asset folder are named from there, as Bevy may refuse others.
    fn asset_path(&self, file: &Path) -> AssetPath<'static> {
        AssetPath::from_path_buf(file.strip_prefix(&self.root).unwrap_or(file).to_owned())
    }
}

pub(super) fn choose_model(
    mut commands: Commands,
    mut editor: ResMut<Editor>,
    mut binding: ResMut<Binding>,
    models: Query<(Entity, NameOrEntity, Has<Inspected>), With<Brickify>>,
) {
    if !editor.is_open {
        return;
    }
    let models: Vec<_> = models.iter().sort::<Entity>().collect();
    let current = models.iter().position(|&(entity, ..)| Some(entity) == binding.model);
    // The game's choice comes first, then the designer's.
    let marked = models
        .iter()
        .position(|&(entity, _, is_marked)| is_marked && Some(entity) != binding.model);
    let chosen = marked
        .or(current.map(|current| {
            if editor.models.0.len() == models.len() { editor.models.1 } else { current }
        }))
        .unwrap_or(0);
    editor.models = (models.iter().map(|(_, name, _)| name.to_string()).collect(), chosen);
    if let Some(&(entity, ..)) = models.get(chosen).filter(|_| current != Some(chosen)) {
        binding
            .model
            .replace(entity)
            .into_iter()
            .for_each(|old| _ = commands.entity(old).try_remove::<Inspected>());
        commands.entity(entity).insert(Inspected);
        // Edits outlive a model that is despawned, and go on to the next.
        binding.style =
            binding.style.take().filter(|_| current.is_none() && editor.has_unsaved_edits());
        (binding.settings, editor.build) = (None, None);
    }
}

pub(super) fn apply_style(
    mut editor: ResMut<Editor>,
    mut binding: ResMut<Binding>,
    mut model: Single<&mut Brickify, With<Inspected>>,
    (mut styles, mut patterns): (ResMut<Assets<BrickStyle>>, ResMut<Assets<Pattern>>),
    mut events: MessageReader<AssetEvent<BrickStyle>>,
    server: Res<AssetServer>,
) {
    if editor.generation != binding.generation {
        (binding.generation, binding.draft) = (editor.generation, None);
        model.style = binding.style.insert(styles.reserve_handle()).clone();
    } else if let Some(ours) =
        binding.style.clone().filter(|ours| *ours != model.style && editor.has_unsaved_edits())
    {
        model.style = ours;
    } else if binding.style.as_ref() != Some(&model.style) {
        let Some(document) = document_of(&model.style, &styles, &patterns, &binding.root) else {
            return;
        };
        editor.begin(document);
        (binding.generation, binding.style, binding.draft) =
            (editor.generation, Some(model.style.clone()), Some(editor.state.draft.clone()));
    }
    // Bevy's own reloading must not take the place of edits. The editor watches the file itself.
    let was_overwritten =
        events.read().any(|event| event.is_modified(&model.style)) && editor.has_unsaved_edits();
    let draft = &editor.state.draft;
    if binding.draft.as_ref() == Some(draft) && !was_overwritten {
        return;
    }
    binding.draft = Some(draft.clone());

    let (mut live, base) = (draft.clone(), editor.document.base());
    for entry in &mut live.entries {
        let holder = entry.file.as_ref().map_or(base.clone(), |file| resolve(&base, &file.path));
        if let Shape::Mesh(mesh) = &mut entry.pattern.shape
            && mesh.handle.is_none()
            && !mesh.path.is_empty()
        {
            let (file, label) = mesh
                .path
                .split_once('#')
                .map_or((mesh.path.as_str(), None), |(file, label)| (file, Some(label.to_owned())));
            mesh.handle = Some(
                server.load(
                    label
                        .into_iter()
                        .fold(binding.asset_path(&resolve(&holder, file)), AssetPath::with_label),
                ),
            );
        }
        // Another style may be using the same pattern file.
        if let Some(file) = &mut entry.file {
            file.handle =
                file.handle.take().or_else(|| server.get_handle(binding.asset_path(&holder)));
            file.handle.iter().for_each(|handle| {
                set_if_different(&mut patterns, handle, draft.usable(&entry.pattern))
            });
        }
    }
    // The built-in styles stay as they are for the rest of the game.
    if BuiltIn::ALL.iter().any(|style| style.handle() == model.style) {
        model.style = binding.style.insert(styles.reserve_handle()).clone();
    }
    set_if_different(&mut styles, &model.style, live.to_style(|file| file.handle.is_some()));
}

fn set_if_different<A: Asset + PartialEq>(assets: &mut Assets<A>, handle: &Handle<A>, value: A) {
    if assets.get(handle) != Some(&value) {
        _ = assets.insert(handle, value);
    }
}

/// `None` while the style is still loading.
fn document_of(
    style: &Handle<BrickStyle>,
    styles: &Assets<BrickStyle>,
    patterns: &Assets<Pattern>,
    root: &Path,
) -> Option<Document> {
    let loaded = styles.get(style)?;
    style.path().and_then(|path| Document::open(&root.join(path.path())).ok()).or_else(|| {
        let draft = Draft::new(loaded.clone(), |file| {
            file.handle.as_ref().and_then(|file| patterns.get(file)).cloned().ok_or(())
        });
        draft.ok().map(Document::unsaved)
    })
}

pub(super) fn apply_settings(
    mut editor: ResMut<Editor>,
    mut binding: ResMut<Binding>,
    model: Single<(&mut Brickify, Option<&mut ModelFile>), With<Inspected>>,
    server: Res<AssetServer>,
) {
    let ((mut settings, file), editor) = (model.into_inner(), &mut *editor);
    let without_style = |settings: &Brickify| Brickify { style: default(), ..settings.clone() };
    let actual = (without_style(&settings), file.as_ref().map(|file| file.0.clone()));
    if binding
        .settings
        .as_ref()
        .is_none_or(|(settings, file, _)| (settings, file) != (&actual.0, &actual.1))
    {
        // What the game itself sets is not for the designer to undo.
        (editor.state.settings, editor.state.model_file) = actual.clone();
        editor.history.rewrite(|state| (state.settings, state.model_file) = actual.clone());
    }
    let state = &mut editor.state;
    if let Some(palette) = state.palette_file.as_ref().filter(|&palette| {
        binding.settings.as_ref().is_none_or(|(.., loaded)| loaded.as_ref() != Some(palette))
    }) {
        state.settings.palette = Palette::Asset(server.load(binding.asset_path(palette)));
    }
    let style = settings.style.clone();
    settings.set_if_neq(Brickify { style, ..state.settings.clone() });
    match (file, &state.model_file) {
        (Some(mut file), Some(path)) => _ = file.set_if_neq(ModelFile(path.clone())),
        _ => state.model_file = None,
    }
    binding.settings =
        Some((state.settings.clone(), state.model_file.clone(), state.palette_file.clone()));
}

pub(super) fn report_failure(
    failed: On<BrickifyFailed>,
    inspected: Query<(), With<Inspected>>,
    mut editor: ResMut<Editor>,
) {
    if inspected.contains(failed.entity) {
        editor.complain(failed.error.to_string());
    }
}
