//! Why a pattern is, or is not, at a cell.

use super::{BrickId, Layout};
use crate::{Order, Plastic, Symbol, Variant};
use bevy::prelude::*;

/// The answer of [`Layout::explain`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// The pattern did place this brick there.
    Placed(BrickId),
    /// The pattern is switched off.
    Disabled,
    /// At its nearest fit, the model is not what the pattern asks for.
    Cell {
        /// The first cell that disagrees.
        cell: IVec3,
        /// What the pattern wants there.
        wanted: Symbol,
        /// How many cells disagree.
        count: usize,
    },
    /// The stride skips every place that fits.
    Stride,
    /// The chance skips every place that fits.
    Chance,
    /// The brick would cover both of these visible colours.
    Colors([Plastic; 2]),
    /// It fits, but this brick took the place first.
    Beaten(BrickId),
    /// It would leave an addition floating over a slope or a low plate.
    Floating,
    /// It fits, but this brick was put there to join a loose piece, or was kept through an edit.
    Relaid(BrickId),
}

impl Layout {
    /// Says why the pattern with this index has no brick at `cell`, from its nearest miss.
    pub fn explain(&self, pattern: usize, cell: IVec3) -> Verdict {
        if let Some(brick) = self.brick_at(cell).filter(|brick| brick.variant.pattern == pattern) {
            return Verdict::Placed(brick.id);
        }
        let attempts = self.rules.variants(pattern).iter().flat_map(|variant| {
            // A pattern that only adds is asked about by the voxel that it would rest on.
            let cells = variant
                .cells
                .iter()
                .copied()
                .chain((variant.voxel_count == 0).then_some(IVec3::ZERO));
            cells.map(move |own| self.judge(variant, cell - own))
        });
        attempts.min_by_key(distance).unwrap_or(Verdict::Disabled)
    }

    fn judge(&self, variant: &Variant, anchor: IVec3) -> Verdict {
        let tests = || variant.tests.iter().map(|&(offset, symbol)| (anchor + offset, symbol));
        let earlier = |cell: IVec3| {
            self.brick_at(cell)
                .filter(|brick| {
                    brick.variant.pattern <= variant.pattern || self.rules.order == Order::ByVoxel
                })
                .map(|brick| brick.id)
        };
        let mut wrong = tests().filter(|&(cell, symbol)| match symbol {
            Symbol::Brick => !(self.model.get(cell) && self.taken.get(cell)),
            Symbol::Solid => !self.model.get(cell),
            Symbol::Air | Symbol::Add => self.model.get(cell),
            Symbol::Placed => earlier(cell).is_none(),
            Symbol::Any => false,
        });
        if let Some((cell, wanted)) = wrong.next() {
            return Verdict::Cell { cell, wanted, count: 1 + wrong.count() };
        }
        let contested = || {
            tests()
                .filter(|(_, symbol)| matches!(symbol, Symbol::Brick | Symbol::Air | Symbol::Add))
                .map(|(cell, _)| cell)
        };
        if !variant.is_on_stride(anchor) {
            Verdict::Stride
        } else if !variant.is_lucky(anchor) {
            Verdict::Chance
        } else if let Err(colors) = self.shown_color(variant, anchor) {
            Verdict::Colors(colors)
        } else if let Some(winner) = contested().find_map(earlier) {
            Verdict::Beaten(winner)
        } else if let Some(other) = contested()
            .find_map(|cell| self.brick_at(cell))
            .filter(|_| !self.would_float(variant, anchor))
        {
            Verdict::Relaid(other.id)
        } else {
            Verdict::Floating
        }
    }
}

/// How far an attempt was from placing its brick.
fn distance(verdict: &Verdict) -> usize {
    match verdict {
        Verdict::Placed(_) | Verdict::Relaid(_) => 0,
        Verdict::Floating => 1,
        Verdict::Beaten(_) => 2,
        Verdict::Colors(_) => 3,
        Verdict::Chance => 4,
        Verdict::Stride => 5,
        Verdict::Cell { count, .. } => 5 + count,
        Verdict::Disabled => usize::MAX,
    }
}
