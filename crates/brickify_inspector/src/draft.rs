use bevy::prelude::*;
use brickify::{BrickStyle, Linked, Order, Pattern, Rotations, StylePattern};

/// A style as it is being edited, with every pattern at hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    /// See [`BrickStyle::name`].
    pub name: String,
    /// See [`BrickStyle::cell_height`].
    pub cell_height: f32,
    /// See [`BrickStyle::interlock`].
    pub interlock: bool,
    /// See [`BrickStyle::order`].
    pub order: Order,
    /// The patterns in order, then the filler.
    pub entries: Vec<Entry>,
}

/// One pattern of a [`Draft`].
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The pattern. It may be half finished.
    pub pattern: Pattern,
    /// Its own file, if it has one.
    pub file: Option<Linked<Pattern>>,
}

impl From<Pattern> for Entry {
    fn from(pattern: Pattern) -> Self {
        Self { pattern, file: None }
    }
}

impl Draft {
    /// `read` gives the pattern in each file that the style names.
    pub(crate) fn new<E>(
        style: BrickStyle,
        mut read: impl FnMut(&Linked<Pattern>) -> Result<Pattern, E>,
    ) -> Result<Self, E> {
        let BrickStyle { name, cell_height, interlock, order, patterns, filler, .. } = style;
        let entries = patterns.into_iter().chain([filler.into()]).map(|entry| match entry {
            StylePattern::Pattern(pattern) => Ok(pattern.into()),
            StylePattern::File(file) => Ok(Entry { pattern: read(&file)?, file: Some(file) }),
        });
        Ok(Self {
            name,
            cell_height,
            interlock,
            order,
            entries: entries.collect::<Result<_, E>>()?,
        })
    }

    pub(crate) fn inline(style: BrickStyle) -> Self {
        Self::new(style, |_| Err(())).expect("the style names no file")
    }

    /// The index of the filler.
    pub fn filler(&self) -> usize {
        self.entries.len() - 1
    }

    /// Why a pattern cannot be placed in this style.
    pub(crate) fn fault(&self, pattern: &Pattern) -> Option<String> {
        let needs_cubes = pattern.rotations == Rotations::All && self.cell_height != 1.0;
        let lacks_mesh = matches!(
            &pattern.shape,
            brickify::Shape::Mesh(mesh) if mesh.path.is_empty() && mesh.handle.is_none()
        );
        (pattern.check().err())
            .or_else(|| {
                needs_cubes.then(|| "it can be tipped over only if the cells are cubes".into())
            })
            .or_else(|| lacks_mesh.then(|| "it has no mesh yet".into()))
    }

    /// A pattern as it is built and saved: switched off while it is half finished, so that the
    /// style always loads.
    pub(crate) fn usable(&self, pattern: &Pattern) -> Pattern {
        Pattern { enabled: pattern.enabled && self.fault(pattern).is_none(), ..pattern.clone() }
    }

    /// The style. `keeps_link` says which patterns stay in their own files.
    pub fn to_style(&self, keeps_link: impl Fn(&Linked<Pattern>) -> bool) -> BrickStyle {
        let patterns = self.entries[..self.filler()].iter().map(|entry| match &entry.file {
            Some(file) if keeps_link(file) => StylePattern::File(file.clone()),
            _ => self.usable(&entry.pattern).into(),
        });
        let filler = &self.entries[self.filler()].pattern;
        let filler = if self.fault(filler).is_some() {
            Pattern { shape: default(), rotations: default(), ..filler.clone() }
        } else {
            filler.clone()
        };
        let &Self { cell_height, interlock, order, .. } = self;
        BrickStyle {
            version: default(),
            name: self.name.clone(),
            cell_height,
            interlock,
            order,
            patterns: patterns.collect(),
            filler,
        }
    }
}
