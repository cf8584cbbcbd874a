//! A style made ready for laying: every pattern in every orientation.

mod orientation;
mod variant;

pub use orientation::Orientation;
pub use variant::Variant;

use crate::error::{BrickifyError, Result};
use crate::shape::BrickMesh;
use crate::{BrickStyle, Linked, Order, Pattern, Rotations, Shape, StylePattern};
use bevy::prelude::*;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The most cells that a style's patterns may test, over all their orientations.
const MOST_TESTS: usize = 20_000_000;

/// A style with its files resolved and its patterns checked and turned. The filler comes last.
pub struct Rules {
    name: String,
    cell_height: f32,
    pub(crate) interlock: bool,
    pub(crate) order: Order,
    rules: Vec<Rule>,
    pub(crate) variants: Vec<Variant>,
    /// How far outside its brick's box any pattern looks.
    pub(crate) sensitivity: IVec3,
    /// Whether any pattern uses `=`.
    pub(crate) rests_on_bricks: bool,
}

struct Rule {
    pattern: Pattern,
    variants: Range<usize>,
    custom_mesh: Option<Arc<BrickMesh>>,
    /// As written and mirrored, each with and without studs.
    meshes: [OnceLock<Arc<BrickMesh>>; 4],
}

impl Rules {
    /// For a style that names no other file.
    pub fn new(style: &BrickStyle) -> Result<Self> {
        Self::with_assets(style, &default(), &default())
    }

    /// For a style whose pattern files and meshes have been loaded.
    pub fn with_assets(
        style: &BrickStyle,
        patterns: &Assets<Pattern>,
        meshes: &Assets<Mesh>,
    ) -> Result<Self> {
        fn loaded<'a, A: Asset>(link: &Linked<A>, assets: &'a Assets<A>) -> Result<&'a A> {
            link.handle
                .as_ref()
                .and_then(|handle| assets.get(handle))
                .ok_or_else(|| BrickifyError::MissingAsset(link.path.clone()))
        }
        let entries = style.patterns.iter().map(|entry| match entry {
            StylePattern::Pattern(pattern) => Ok(pattern),
            StylePattern::File(link) => loaded(link, patterns),
        });
        let with_meshes = entries.chain([Ok(&style.filler)]).map(|pattern| {
            let pattern = pattern?;
            let mesh = match &pattern.shape {
                Shape::Mesh(link) if pattern.enabled => Some(
                    BrickMesh::from_mesh(loaded(link, meshes)?)
                        .map_err(|cause| fault(pattern, format!("its mesh: {cause}")))?,
                ),
                _ => None,
            };
            Ok((pattern.clone(), mesh))
        });
        Self::from_parts(style, with_meshes.collect::<Result<_>>()?)
    }

    /// Takes the settings from `style`, and the patterns and filler, with their own meshes, as given.
    pub(crate) fn from_parts(
        style: &BrickStyle,
        patterns: Vec<(Pattern, Option<BrickMesh>)>,
    ) -> Result<Self> {
        crate::grid::check_cell_height(style.cell_height)?;
        style.filler.check_filler().map_err(|cause| fault(&style.filler, cause))?;
        let (mut rules, mut variants, mut tests) = (Vec::new(), Vec::new(), 0);
        for (pattern, mesh) in patterns {
            let first = variants.len();
            if pattern.enabled {
                pattern.check().map_err(|cause| fault(&pattern, cause))?;
                if pattern.rotations == Rotations::All && style.cell_height != 1.0 {
                    return Err(fault(
                        &pattern,
                        format!(
                            "all 24 rotations need cubic cells, but cell_height is {}",
                            style.cell_height
                        ),
                    ));
                }
                variants.extend(Variant::all(&pattern, rules.len(), style.cell_height));
                tests += variants[first..].iter().map(|variant| variant.tests.len()).sum::<usize>();
                if tests > MOST_TESTS {
                    return Err(fault(
                        &pattern,
                        format!(
                            "with it the style tests more than the limit of {MOST_TESTS} cells"
                        ),
                    ));
                }
            }
            rules.push(Rule {
                pattern,
                variants: first..variants.len(),
                custom_mesh: mesh.map(Arc::new),
                meshes: default(),
            });
        }
        let outside = variants.iter().flat_map(|variant| {
            variant
                .tests
                .iter()
                .map(|&(cell, _)| (variant.body.min - cell).max(cell + 1 - variant.body.max))
        });
        let sensitivity = outside.fold(IVec3::ZERO, IVec3::max);
        let rests_on_bricks = rules
            .iter()
            .any(|rule| rule.pattern.enabled && rule.pattern.layers.has(crate::Symbol::Placed));
        Ok(Self {
            sensitivity,
            rests_on_bricks,
            name: style.name.clone(),
            cell_height: style.cell_height,
            interlock: style.interlock,
            order: style.order,
            rules,
            variants,
        })
    }

    /// A cell's height, in cell widths.
    pub fn cell_height(&self) -> f32 {
        self.cell_height
    }

    /// The style's patterns in order, then its filler.
    pub fn patterns(&self) -> impl ExactSizeIterator<Item = &Pattern> {
        self.rules.iter().map(|rule| &rule.pattern)
    }

    /// The pattern that a variant is a turn of.
    pub fn pattern_of(&self, variant: &Variant) -> &Pattern {
        &self.rules[variant.pattern].pattern
    }

    /// The distinct orientations of a pattern, in the order that they are tried.
    pub fn variants(&self, pattern: usize) -> &[Variant] {
        &self.variants[self.variant_range(pattern)]
    }

    /// The style, with every pattern written in it.
    pub fn to_style(&self) -> BrickStyle {
        let mut patterns: Vec<_> = self.patterns().cloned().collect();
        let filler = patterns.pop().unwrap_or_default();
        let patterns = patterns.into_iter().map(Into::into).collect();
        BrickStyle {
            version: default(),
            name: self.name.clone(),
            cell_height: self.cell_height,
            interlock: self.interlock,
            order: self.order,
            patterns,
            filler,
        }
    }

    /// A variant's brick, in cell widths around the middle of its box, before it is turned.
    pub fn mesh(&self, variant: &Variant, with_studs: bool) -> &Arc<BrickMesh> {
        let (rule, mirrored) = (&self.rules[variant.pattern], variant.orientation.is_mirrored());
        let with_studs = with_studs && !variant.studs.is_empty();
        rule.meshes[2 * usize::from(mirrored) + usize::from(with_studs)].get_or_init(|| {
            let mesh = match &rule.custom_mesh {
                Some(mesh) => mesh
                    .raised(-0.5 * rule.pattern.layers.body().size().y as f32 * self.cell_height),
                None => BrickMesh::generate(&rule.pattern, self.cell_height, with_studs),
            };
            Arc::new(if mirrored { mesh.mirrored() } else { mesh })
        })
    }

    pub(crate) fn variant_range(&self, pattern: usize) -> Range<usize> {
        self.rules.get(pattern).map_or(0..0, |rule| rule.variants.clone())
    }

    pub(crate) fn custom_meshes(&self) -> impl Iterator<Item = Option<&BrickMesh>> {
        self.rules.iter().map(|rule| rule.custom_mesh.as_deref())
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        (self.cell_height, self.interlock, self.order)
            == (other.cell_height, other.interlock, other.order)
            && self.patterns().eq(other.patterns())
            && self.custom_meshes().eq(other.custom_meshes())
    }
}

fn fault(pattern: &Pattern, cause: String) -> BrickifyError {
    BrickifyError::Pattern { pattern: pattern.name.clone(), cause }
}
