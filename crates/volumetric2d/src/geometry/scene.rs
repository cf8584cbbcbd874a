//! All the grids and shapes of a world, and those among them that can matter to one source.

use super::bounds::{Bounds, Region};
use super::cells::Cells;
use super::obstacle::{Body, Obstacle, Placement};
use super::outline::Outline;
use super::tree::{Item, Tree};
use bevy::ecs::entity::Entity;
use smallvec::SmallVec;

/// Up to this many obstacles are quicker to go through than the tree.
const FEW: usize = 16;

pub(crate) type Scene = Tree<Placed>;

/// A grid or shape in its place.
pub(crate) struct Placed {
    pub id: Entity,
    /// A bit for each layer that it is on.
    pub layers: u32,
    pub form: Form,
}

pub(crate) enum Form {
    Grid(Cells, Placement),
    Shape(Outline),
}

impl Placed {
    pub fn obstacle(&self) -> Obstacle<'_> {
        let body = match &self.form {
            Form::Grid(cells, placement) => Body::Grid(cells, placement),
            Form::Shape(outline) => Body::Shape(outline),
        };
        Obstacle { id: self.id, body }
    }
}

impl Item for Placed {
    fn bounds(&self) -> Bounds {
        self.obstacle().bounds()
    }

    /// An entity may be both a grid and a shape.
    fn rank(&self) -> u64 {
        u64::from(self.id.index_u32()) << 1 | u64::from(matches!(self.form, Form::Shape(_)))
    }
}

/// The obstacles of a scene that stop one source.
#[derive(Clone, Copy)]
pub(crate) struct Blockers<'a> {
    pub scene: &'a Scene,
    /// A bit for each layer that counts.
    pub layers: u32,
    /// The entities whose shapes do not count.
    pub ignored: &'a [Entity],
}

impl<'a> Blockers<'a> {
    fn includes(&self, placed: &Placed) -> bool {
        let is_ignored = matches!(placed.form, Form::Shape(_)) && self.ignored.contains(&placed.id);
        placed.layers & self.layers != 0 && !is_ignored
    }

    pub fn visit(self, matters: impl FnMut(Bounds) -> bool, mut visit: impl FnMut(&'a Placed)) {
        if self.layers != 0 {
            self.scene.visit(matters, |placed| {
                if self.includes(placed) {
                    visit(placed);
                }
            });
        }
    }

    /// The least `distance` of any of them that touches a region.
    pub fn nearest(self, region: &Region, distance: impl Fn(Bounds) -> f64) -> Option<f64> {
        let mut search = self.scene.nearest_first(&distance);
        std::iter::from_fn(|| search.next(|bounds| self.layers != 0 && region.touches(bounds)))
            .find(|placed| self.includes(placed))
            .map(|placed| distance(placed.bounds()))
    }

    pub fn within(self, region: Region) -> Nearby<'a> {
        let (mut found, count) = (SmallVec::<[&Placed; FEW + 1]>::new(), std::cell::Cell::new(0));
        self.visit(
            |bounds| count.get() <= FEW && region.touches(bounds.padded()),
            |placed| {
                found.push(placed);
                count.set(found.len());
            },
        );
        if found.len() > FEW {
            return Nearby::Many(self, region);
        }
        found.sort_unstable_by_key(|placed| placed.rank());
        Nearby::Few(found.into_iter().map(Placed::obstacle).collect())
    }
}

/// The obstacles that touch a source's region.
#[expect(clippy::large_enum_variant, reason = "it lives on the stack, for one cast")]
pub(crate) enum Nearby<'a> {
    Few(SmallVec<[Obstacle<'a>; FEW]>),
    Many(Blockers<'a>, Region),
}

impl<'a> Nearby<'a> {
    pub fn is_one(&self) -> bool {
        matches!(self, Self::Few(obstacles) if obstacles.len() == 1)
    }

    pub fn may_have_glass(&self) -> bool {
        match self {
            Self::Few(obstacles) => obstacles.iter().any(Obstacle::has_glass),
            Self::Many(..) => true,
        }
    }

    /// Visits those whose bounds pass `matters`, in no fixed order.
    #[inline]
    pub fn visit(
        &self,
        mut matters: impl FnMut(Bounds) -> bool,
        mut visit: impl FnMut(Obstacle<'a>),
    ) {
        match self {
            Self::Few(obstacles) => {
                obstacles.iter().filter(|it| matters(it.bounds())).for_each(|&it| visit(it))
            }
            Self::Many(blockers, region) => blockers.visit(
                |bounds| matters(bounds) && region.touches(bounds.padded()),
                |placed| visit(placed.obstacle()),
            ),
        }
    }

    /// Shows `observer` those that matter to it. Many are shown nearest first, so that it can
    /// pass over what the first ones hide.
    pub fn show(&self, distance: impl Fn(Bounds) -> f64, observer: &mut impl Observer) {
        match self {
            Self::Few(obstacles) => {
                for &obstacle in obstacles {
                    if observer.reaches(obstacle.bounds()) {
                        observer.observe(obstacle);
                    }
                }
            }
            Self::Many(blockers, region) => {
                let mut search = blockers.scene.nearest_first(distance);
                while let Some(placed) = search.next(|bounds| {
                    observer.reaches(bounds)
                        && region.touches(bounds.padded())
                        && !observer.is_hidden(bounds)
                }) {
                    if blockers.includes(placed) {
                        observer.observe(placed.obstacle());
                    }
                }
            }
        }
    }
}

pub(crate) trait Observer {
    fn reaches(&self, bounds: Bounds) -> bool;
    fn is_hidden(&self, bounds: Bounds) -> bool;
    fn observe(&mut self, obstacle: Obstacle);
}
