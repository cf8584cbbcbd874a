//! Which bricks hold on to which.

use super::{BrickId, Layout};
use crate::union_find::UnionFind;
use bevy::prelude::*;
use smallvec::SmallVec;

/// What counts as two bricks being joined.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bond {
    /// One is on top of the other, as studs need.
    Stacked,
    /// They share any face.
    Touching,
}

impl Layout {
    /// The bricks directly above or below one, which its studs would hold.
    pub fn stacked_with(&self, id: BrickId) -> SmallVec<[BrickId; 8]> {
        self.distinct_neighbours(id, Bond::Stacked)
    }

    /// The bricks that share any face with one.
    pub fn touching(&self, id: BrickId) -> SmallVec<[BrickId; 8]> {
        self.distinct_neighbours(id, Bond::Touching)
    }

    /// The groups of bricks that hold together by stacking, the largest first.
    pub fn pieces(&self) -> Vec<Vec<BrickId>> {
        self.groups(Bond::Stacked)
    }

    /// The number of bricks that are not in the largest of the [`pieces`](Self::pieces).
    pub fn loose_count(&self) -> usize {
        self.pieces().iter().skip(1).map(Vec::len).sum()
    }

    pub(crate) fn groups(&self, bond: Bond) -> Vec<Vec<BrickId>> {
        let mut joined = UnionFind::new(self.bricks.len());
        for id in self.ids() {
            self.neighbours(id, bond)
                .filter(|&other| other > id)
                .for_each(|other| _ = joined.join(id.0, other.0));
        }
        let mut members: Vec<_> =
            self.bricks().map(|brick| (joined.root(brick.id.0), brick.id)).collect();
        members.sort_unstable();
        let mut groups: Vec<Vec<_>> = members
            .chunk_by(|a, b| a.0 == b.0)
            .map(|group| group.iter().map(|&(_, id)| id).collect())
            .collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups
    }

    /// May repeat a brick.
    #[inline]
    pub(crate) fn neighbours(&self, id: BrickId, bond: Bond) -> impl Iterator<Item = BrickId> {
        let (cells, anchor) = self.placement(id).map_or((&[][..], IVec3::ZERO), |placement| {
            let variant = &self.rules.variants[placement.variant as usize];
            (
                &variant.around[..if bond == Bond::Stacked {
                    variant.stacking_count
                } else {
                    variant.around.len()
                }],
                placement.anchor,
            )
        });
        cells
            .iter()
            .map(move |&cell| self.owners.get(cell + anchor))
            .filter(|&other| other != BrickId::NONE)
    }

    fn distinct_neighbours(&self, id: BrickId, bond: Bond) -> SmallVec<[BrickId; 8]> {
        let mut ids: SmallVec<_> = self.neighbours(id, bond).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

/// Counts the separate pieces that some bricks are in, looking no further than it must.
#[derive(Default)]
pub(crate) struct Search {
    /// For each brick, the search that last reached it and the seed that it was reached from.
    reached: Vec<(u32, u32)>,
    round: u32,
    queue: Vec<BrickId>,
    unvisited: Vec<u32>,
}

impl Search {
    /// Spreads from all seeds at once, until at most one group still grows. If that takes more than
    /// `budget` bricks, groups that have not met count as separate.
    pub fn count_pieces(&mut self, layout: &Layout, seeds: &[BrickId], budget: usize) -> usize {
        self.round += 1;
        self.reached.resize(layout.bricks.len().max(self.reached.len()), (0, 0));
        self.queue.clear();
        for &seed in seeds {
            if self.reached[seed.index()].0 != self.round {
                self.reached[seed.index()] = (self.round, self.queue.len() as u32);
                self.queue.push(seed);
            }
        }
        let mut groups = UnionFind::new(self.queue.len());
        let (mut pieces, mut growing) = (self.queue.len(), self.queue.len());
        self.unvisited.clear();
        self.unvisited.resize(pieces, 1);
        for next in 0..budget {
            if growing <= 1 {
                break;
            }
            let id = self.queue[next];
            let mut group = groups.root(self.reached[id.index()].1);
            for other in layout.neighbours(id, Bond::Stacked) {
                let (round, seed) = self.reached[other.index()];
                if round != self.round {
                    self.reached[other.index()] = (self.round, group);
                    self.queue.push(other);
                    self.unvisited[group as usize] += 1;
                } else if let Some([kept, gone]) = groups.join(group, seed) {
                    self.unvisited[kept as usize] += self.unvisited[gone as usize];
                    (group, pieces, growing) = (kept, pieces - 1, growing - 1);
                }
            }
            self.unvisited[group as usize] -= 1;
            growing -= usize::from(self.unvisited[group as usize] == 0);
        }
        pieces
    }
}
