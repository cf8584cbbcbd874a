//! Joins loose bricks by laying their neighbourhood again.
//!
//! Where a loose piece lies beside another, the bricks around that seam are lifted, one brick is
//! placed across it, and the patterns cover the rest. The result is kept if it has fewer pieces.

use super::connections::{Bond, Search};
use super::{BrickId, Layout, Placement};
use crate::error::Result;
use crate::progress::REPAIR;
use crate::volume::FACES;
use crate::{Progress, Region, Voxels};
use bevy::prelude::*;

/// How many cells around a seam are lifted, in each round.
const REACHES: [i32; 5] = [0, 1, 1, 2, 2];
const SEAMS_PER_PIECE: usize = 6;
const BRIDGES_PER_SEAM: usize = 5;
/// The most bricks that a search for a connection may visit.
const SEARCH_BUDGET: usize = 600;
/// The most placements that a repair may try for each brick, and at least. A style that leaves many
/// bricks loose which nothing can join would otherwise take a very long time to give up.
const EFFORT: [usize; 2] = [100, 200_000];

impl Layout {
    pub(super) fn repair(&mut self, voxels: &Voxels, progress: &Progress) -> Result<()> {
        let mut search = Search::default();
        let mut attempts = (EFFORT[0] * self.len()).max(EFFORT[1]) / self.rules.variants.len();
        for (round, reach) in REACHES.into_iter().enumerate() {
            let loose = self.seams();
            if loose.is_empty() {
                break;
            }
            for seams in loose {
                progress.reach(REPAIR, round, REACHES.len())?;
                for seam in spread(&seams, SEAMS_PER_PIECE, round) {
                    let Some(left) = attempts.checked_sub(1) else { return Ok(()) };
                    attempts = left;
                    if self.bridge(voxels, seam, reach, round, &mut search)? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// For each piece but the largest, the pairs of cells where it lies beside another piece.
    fn seams(&self) -> Vec<Vec<[IVec3; 2]>> {
        let pieces = self.pieces();
        let mut piece_of = vec![0; self.bricks.len()];
        for (index, piece) in pieces.iter().enumerate().skip(1) {
            piece.iter().for_each(|id| piece_of[id.index()] = index);
        }
        let seams_of = |(index, piece): (usize, &Vec<BrickId>)| -> Vec<_> {
            let cells = piece.iter().filter_map(|&id| self.get(id)).flat_map(|brick| brick.cells());
            let pairs =
                cells.flat_map(|cell| FACES[..4].iter().map(move |&step| [cell, cell + step]));
            pairs
                .filter(|&[_, other]| {
                    self.model.get(other)
                        && piece_of
                            .get(self.owners.get(other).index())
                            .is_some_and(|&other| other != index)
                })
                .collect()
        };
        pieces.iter().enumerate().skip(1).map(seams_of).filter(|seams| !seams.is_empty()).collect()
    }

    /// Returns whether the two cells end up in one piece.
    fn bridge(
        &mut self,
        voxels: &Voxels,
        seam: [IVec3; 2],
        reach: i32,
        round: usize,
        search: &mut Search,
    ) -> Result<bool> {
        let ends = seam.map(|cell| self.owners.get(cell));
        if search.count_pieces(self, &ends, SEARCH_BUDGET) == 1 {
            return Ok(true);
        }
        let mut lifted = self.ids_in(Region::around(seam).grown(ivec3(reach, 0, reach)));
        lifted.retain(|&id| self.get(id).is_some_and(|brick| brick.variant.additions().is_empty()));
        let before = search.count_pieces(self, &lifted, SEARCH_BUDGET);
        let mut rim: Vec<_> = lifted
            .iter()
            .flat_map(|&id| self.neighbours(id, Bond::Stacked))
            .filter(|id| !lifted.contains(id))
            .collect();
        rim.sort_unstable();
        rim.dedup();
        let region = lifted
            .iter()
            .filter_map(|&id| self.get(id))
            .fold(Region::default(), |all, brick| all.union(brick.region()));
        let old: Vec<_> = lifted.iter().filter_map(|&id| self.remove(id)).collect();

        for bridge in spread(&self.bridges(voxels, seam), BRIDGES_PER_SEAM, round) {
            let mut new = vec![self.place(bridge)];
            self.lay(voxels, region, false, &mut new, &Progress::default())?;
            if search.count_pieces(self, &[new.as_slice(), &rim].concat(), SEARCH_BUDGET) < before {
                return Ok(true);
            }
            new.into_iter().rev().for_each(|id| _ = self.remove(id));
        }
        old.into_iter().rev().for_each(|placement| _ = self.place(placement));
        Ok(false)
    }

    /// Every brick that may be placed over both cells, in the style's order.
    fn bridges(&mut self, voxels: &Voxels, [a, b]: [IVec3; 2]) -> Vec<Placement> {
        let rules = self.rules.clone();
        let mut bridges = Vec::new();
        for (index, variant) in
            rules.variants.iter().enumerate().filter(|(_, variant)| variant.additions().is_empty())
        {
            for anchor in variant.voxels().iter().map(|&cell| a - cell) {
                if self.matches(variant, anchor, 1) != 0 && variant.voxels().contains(&(b - anchor))
                {
                    bridges.extend(self.allowed(voxels, index, anchor));
                }
            }
        }
        bridges
    }
}

/// Up to `most` of the items, evenly spaced, and other ones in each round.
fn spread<T: Copy>(items: &[T], most: usize, round: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(most).max(1);
    items.iter().copied().skip(round % step).step_by(step)
}
