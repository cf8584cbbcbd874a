//! A draft's files: reading, saving, and noticing when something else has written them.

use crate::Draft;
use brickify::{BrickStyle, Pattern, Shape, save_atomically};
use std::path::{Component, Path, PathBuf};

/// Where a draft is kept, and what was there when it was last read or written.
#[derive(Clone)]
pub(crate) struct Document {
    pub path: Option<PathBuf>,
    pub saved: Draft,
    /// The style's file and its patterns' files, with their text.
    known: Vec<(PathBuf, Option<String>)>,
}

pub(crate) fn read_pattern(path: &Path) -> Result<(Pattern, String), String> {
    read(path, Pattern::from_ron)
}

fn read<T>(
    path: &Path,
    parse: fn(&str) -> Result<T, brickify::ParseError>,
) -> Result<(T, String), String> {
    let text = std::fs::read_to_string(path)
        .map_err(|error| format!("{} cannot be read: {error}", path.display()))?;
    Ok((parse(&text).map_err(|error| format!("{}, {error}", path.display()))?, text))
}

/// The file that `link`, written in the file `from`, names.
pub(crate) fn resolve(from: &Path, link: &str) -> PathBuf {
    let mut path = from.parent().map(Path::to_owned).unwrap_or_default();
    for part in Path::new(&link.replace('\\', "/")).components() {
        if part != Component::ParentDir || !path.pop() {
            path.push(part);
        }
    }
    path
}

/// How the file `from` would name `target`.
pub(crate) fn link_to(from: &Path, target: &Path) -> String {
    let folder = from.parent().unwrap_or(from);
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(target.components().skip(shared))
        .map(|part| part.as_os_str().to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}

impl Document {
    pub fn unsaved(draft: Draft) -> Self {
        Self { path: None, saved: draft, known: Vec::new() }
    }

    pub fn open(path: &Path) -> Result<Self, String> {
        let path = std::path::absolute(path).map_err(|error| error.to_string())?;
        let (style, text) = read(&path, BrickStyle::from_ron)?;
        let mut known = vec![(path.clone(), Some(text))];
        let saved = Draft::new(style, |link| {
            let file = resolve(&path, &link.path);
            let (pattern, text) = read_pattern(&file)?;
            known.push((file, Some(text)));
            Ok::<_, String>(pattern)
        })?;
        Ok(Self { path: Some(path), saved, known })
    }

    /// The file that links are relative to. Until there is one, that is the working directory.
    pub fn base(&self) -> PathBuf {
        self.path.clone().or_else(|| std::path::absolute("unsaved").ok()).unwrap_or_default()
    }

    /// Notes what a file holds.
    pub fn watch(&mut self, path: PathBuf, text: String) {
        self.known.retain(|(known, _)| *known != path);
        self.known.push((path, Some(text)));
    }

    /// Whether any file differs from when this was last asked, or they were read or written.
    pub fn has_changed_on_disk(&mut self) -> bool {
        let changes = self.known.iter_mut().filter_map(|(path, known)| {
            let text = std::fs::read_to_string(path).ok();
            (*known != text).then(|| *known = text)
        });
        changes.count() > 0
    }

    /// What saving to `path` would destroy, if anything.
    pub fn loss_from_saving(&self, draft: &Draft, path: &Path) -> Option<String> {
        self.writes(&self.moved(draft, path), path).into_iter().find_map(|(file, _)| {
            let (text, name) = (std::fs::read_to_string(&file).ok()?, file.file_name()?.display());
            let has_comments = text.lines().any(|line| {
                line.split('"').step_by(2).any(|code| code.contains("//") || code.contains("/*"))
            });
            match self.known.iter().find(|(known, _)| *known == file) {
                None => Some(format!("{name} already exists.")),
                Some((_, known)) if known.as_ref() != Some(&text) => {
                    Some(format!("{name} has been changed by something else."))
                }
                Some(_) => {
                    has_comments.then(|| format!("{name} has comments, which will not be kept."))
                }
            }
        })
    }

    /// Saves to `path`, and returns the draft with its links as they are written there.
    pub fn save(&mut self, draft: &Draft, path: &Path) -> Result<Draft, String> {
        let draft = self.moved(draft, path);
        // The style goes last, so that it never names a pattern file that is not there.
        for (file, text) in self.writes(&draft, path) {
            let saved = save_atomically(&file, |output| output.write_all(text.as_bytes()));
            saved.map_err(|error| format!("{} was not saved: {error}", file.display()))?;
            self.watch(file, text);
        }
        let links = draft
            .entries
            .iter()
            .filter_map(|entry| Some(resolve(path, &entry.file.as_ref()?.path)));
        self.known = links
            .chain([path.to_owned()])
            .map(|file| (file.clone(), std::fs::read_to_string(file).ok()))
            .collect();
        (self.path, self.saved) = (Some(path.to_owned()), draft.clone());
        Ok(draft)
    }

    /// The draft with its links made relative to another file.
    pub fn moved(&self, draft: &Draft, to: &Path) -> Draft {
        let (mut draft, from) = (draft.clone(), self.base());
        for entry in draft.entries.iter_mut().filter(|_| from.parent() != to.parent()) {
            let link = match (&mut entry.file, &mut entry.pattern.shape) {
                (Some(file), _) => &mut file.path,
                (None, Shape::Mesh(mesh)) => &mut mesh.path,
                _ => continue,
            };
            *link = link_to(to, &resolve(&from, link));
        }
        draft
    }

    /// The files that differ from the draft, with their new text.
    fn writes(&self, draft: &Draft, path: &Path) -> Vec<(PathBuf, String)> {
        let patterns = draft.entries.iter().filter_map(|entry| {
            let (file, pattern) =
                (resolve(path, &entry.file.as_ref()?.path), draft.usable(&entry.pattern));
            (!read_pattern(&file).is_ok_and(|(on_disk, _)| on_disk == pattern))
                .then(|| (file, pattern.to_ron()))
        });
        let style = draft.to_style(|_| true);
        let is_saved = read(path, BrickStyle::from_ron).is_ok_and(|(on_disk, _)| on_disk == style);
        patterns.chain((!is_saved).then(|| (path.to_owned(), style.to_ron()))).collect()
    }
}
