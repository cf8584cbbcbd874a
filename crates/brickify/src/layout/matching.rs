//! Slides patterns over the grid, testing 64 places at once.

use super::{BrickId, Layout, Placement};
use crate::error::Result;
use crate::progress::PATTERNS;
use crate::volume::{cell_hash, set_bits};
use crate::{Order, Plastic, Progress, Region, Symbol, Variant, Voxels};
use bevy::prelude::*;

impl Layout {
    /// Covers the free voxels in `region`, and notes the new bricks in `placed`.
    /// Patterns that cover no voxel are tried only `with_additions`.
    pub(super) fn lay(
        &mut self,
        voxels: &Voxels,
        region: Region,
        with_additions: bool,
        placed: &mut Vec<BrickId>,
        progress: &Progress,
    ) -> Result<()> {
        let rules = self.rules.clone();
        // A word is named by its first cell. Only those with a free voxel can hold an anchor.
        let mut open: Vec<_> =
            self.free.words_in(region).filter(|&first| self.free.read(first) != 0).collect();
        if rules.order == Order::ByVoxel {
            for (done, first) in std::mem::take(&mut open).into_iter().enumerate() {
                progress.reach(PATTERNS, done, region.volume() / 64)?;
                self.pack(voxels, first, placed);
            }
        }
        for (index, pattern) in rules.patterns().enumerate().filter(|(_, pattern)| pattern.enabled)
        {
            progress.reach(PATTERNS, index, rules.patterns().len())?;
            let count = placed.len();
            if rules.variants(index)[0].voxel_count > 0 {
                self.sweep(voxels, index, &open, placed);
            } else if with_additions {
                let reach = region.grown(pattern.layers.size());
                let words: Vec<_> = self
                    .blocked
                    .words_in(reach)
                    .filter(|&first| self.blocked.read(first) != 0)
                    .collect();
                self.sweep(voxels, index, &words, placed);
            }
            if placed.len() > count {
                open.retain(|&first| self.free.read(first) != 0);
            }
        }
        Ok(())
    }

    /// Starts the first pattern that fits at each free voxel of a word. The filler always does.
    fn pack(&mut self, voxels: &Voxels, first: IVec3, placed: &mut Vec<BrickId>) {
        let rules = self.rules.clone();
        while let Some(cell) = set_bits(first, self.free.read(first)).next() {
            let found = (0..rules.patterns().len()).find_map(|pattern| {
                // Each voxel begins at another orientation, or the pieces would all lie one way.
                let indices = rules.variant_range(pattern);
                let turns = indices
                    .clone()
                    .cycle()
                    .skip(cell_hash(cell, 0) as usize % indices.len().max(1))
                    .take(indices.len());
                turns.into_iter().find_map(|index| {
                    let variant = &rules.variants[index];
                    let fits = variant.voxel_count > 0
                        && variant.is_lucky(cell)
                        && self.matches(variant, cell, 1) != 0;
                    fits.then(|| self.allowed(voxels, index, cell)).flatten()
                })
            });
            let Some(placement) = found else { return };
            placed.push(self.place(placement));
        }
    }

    /// Places one pattern, layer by layer from the bottom.
    ///
    /// To stagger seams, every other layer prefers another orientation, every other pair is laid
    /// from the far end, and a brick that would sit squarely on its twin waits for a better place.
    fn sweep(
        &mut self,
        voxels: &Voxels,
        pattern: usize,
        words: &[IVec3],
        placed: &mut Vec<BrickId>,
    ) {
        let rules = self.rules.clone();
        let indices = rules.variant_range(pattern);
        let mut put_off = Vec::new();
        for layer in words.chunk_by(|a, b| a.y == b.y) {
            let turn = if rules.interlock { layer[0].y.rem_euclid(4) as usize } else { 0 };
            for index in indices.clone().cycle().skip(turn % 2).take(indices.len()) {
                let variant = &rules.variants[index];
                for word in 0..layer.len() {
                    let first = layer[if turn < 2 { word } else { layer.len() - 1 - word }];
                    let mut candidates = self.matches(variant, first, u64::MAX);
                    while candidates != 0 {
                        let bit =
                            if turn < 2 { candidates.trailing_zeros() } else { candidates.ilog2() };
                        candidates ^= 1 << bit;
                        let Some(placement) =
                            self.allowed(voxels, index, first + IVec3::X * bit as i32)
                        else {
                            continue;
                        };
                        if rules.interlock && self.sits_on_twin(placement) {
                            put_off.push(placement);
                            continue;
                        }
                        placed.push(self.place(placement));
                        // Its own additions may let a pattern with `=` match where it did not.
                        candidates = self.matches(
                            variant,
                            first,
                            if turn < 2 { u64::MAX << bit << 1 } else { (1 << bit) - 1 },
                        );
                    }
                }
            }
            for placement in put_off.drain(..) {
                if self.matches(&rules.variants[placement.variant as usize], placement.anchor, 1)
                    != 0
                {
                    placed.push(self.place(placement));
                }
            }
        }
    }

    /// Which of `candidates`, the 64 anchors from `first` along x, have the cells that `variant` asks for.
    #[inline]
    pub(super) fn matches(&self, variant: &Variant, first: IVec3, mut candidates: u64) -> u64 {
        if variant.voxel_count > 0 {
            candidates &= self.free.read(first);
        }
        for &(offset, symbol) in &variant.tests {
            if candidates == 0 {
                break;
            }
            let at = first + offset;
            candidates &= match symbol {
                Symbol::Brick => self.free.read(at),
                Symbol::Solid => self.model.read(at),
                Symbol::Air | Symbol::Add => !self.blocked.read(at),
                Symbol::Placed => self.taken.read(at),
                Symbol::Any => u64::MAX,
            };
        }
        candidates
    }

    /// The brick for an anchor whose cells match, unless one of the other rules forbids it.
    #[inline]
    pub(super) fn allowed(
        &mut self,
        voxels: &Voxels,
        index: usize,
        anchor: IVec3,
    ) -> Option<Placement> {
        let variant = &self.rules.variants[index];
        if !variant.is_on_stride(anchor)
            || !variant.is_lucky(anchor)
            || self.would_float(variant, anchor)
        {
            return None;
        }
        let color = self
            .shown_color(variant, anchor)
            .ok()?
            .unwrap_or_else(|| self.matcher.get(voxels.data.colors.get(anchor), anchor));
        Some(Placement { variant: index as u32, anchor, color })
    }

    /// The colour that a brick must have, if any. An error holds two visible colours that clash.
    #[inline]
    pub(super) fn shown_color(
        &self,
        variant: &Variant,
        anchor: IVec3,
    ) -> Result<Option<Plastic>, [Plastic; 2]> {
        if let Some(fixed) = variant.fixed_color.filter(|_| !self.coloring.model_colors) {
            return Ok(Some(fixed));
        }
        if variant.voxel_count == 0 {
            let resting_on = self
                .placement(self.owners.get(anchor))
                .filter(|_| !self.model.get(anchor))
                .map(|brick| brick.color);
            return Ok(resting_on.or(self.visible.get(anchor).then(|| self.painted.get(anchor))));
        }
        if self.painted.is_uniform() {
            return Ok(Some(self.painted.default_value()));
        }
        let visible = variant
            .voxels()
            .iter()
            .map(|&cell| cell + anchor)
            .filter(|&cell| self.visible.get(cell));
        let mut colors = visible.map(|cell| self.painted.get(cell));
        let Some(first) = colors.next() else { return Ok(None) };
        colors.find(|&color| color != first).map_or(Ok(Some(first)), |other| Err([first, other]))
    }

    /// Whether an addition would end up over a slope or a low plate, or beyond the layout's room.
    #[inline]
    pub(super) fn would_float(&self, variant: &Variant, anchor: IVec3) -> bool {
        let is_special = |cell: IVec3| self.blocked.get(cell) && !self.model.get(cell);
        let is_low = |cell: IVec3| {
            self.brick_at(cell)
                .is_some_and(|brick| brick.variant.low.contains(&(cell - brick.anchor)))
        };
        let mut additions = variant.additions().iter().map(|&cell| cell + anchor);
        variant.low.iter().any(|&cell| is_special(cell + anchor + IVec3::Y))
            || additions.any(|cell| is_low(cell - IVec3::Y) || !self.model.region().contains(cell))
    }

    /// Whether the same brick lies under both ends of this one, or would but for one cell.
    fn sits_on_twin(&self, placement: Placement) -> bool {
        let body = self.rules.variants[placement.variant as usize].body.size();
        let length = body.x.max(body.z);
        length > 1
            && self
                .placement(self.owners.get(placement.anchor + (body / 2).with_y(-1)))
                .is_some_and(|below| {
                    let shift = (below.anchor - placement.anchor).with_y(0).abs();
                    let along = if body.x >= body.z { shift.x } else { shift.z };
                    below.variant == placement.variant
                        && along == shift.element_sum()
                        && along < (length / 2).min(2)
                })
    }
}
