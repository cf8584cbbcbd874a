//! Follows changes to the voxels, keeping every brick that still fits.

use super::{Bond, BrickId, Layout};
use crate::volume::{FACES, set_bits};
use crate::{LaidBrick, Progress, Region, Symbol, Voxels};
use bevy::prelude::*;

/// What [`Layout::update`] did.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// The ids whose brick, or what is seen of it, may have changed.
    pub bricks: Vec<BrickId>,
    /// Boxes that hold every brick that was lifted.
    pub regions: Vec<Region>,
}

impl Layout {
    /// Brings the bricks into line with `voxels`, which have the same grid as before and differ
    /// from the last ones only within `changed`.
    pub fn update(&mut self, voxels: &Voxels, changed: &[Region]) -> Changes {
        self.make_room(voxels.region());
        let mut freed: Vec<_> = changed
            .iter()
            .map(|region| region.grown(IVec3::ONE).intersection(self.region()))
            .collect();
        freed.iter().for_each(|&region| self.copy_voxels(voxels, region));
        let mut touched = Vec::new();
        for region in &mut freed {
            let suspects = self.ids_in(region.grown(self.rules.sensitivity));
            touched.extend(&suspects);
            *region = region.union(self.lift_misfits(voxels, suspects, &mut touched));
        }
        for region in &mut freed {
            *region = region.union(self.lift_crumbs(voxels, *region, &mut touched));
        }

        let first_new = touched.len();
        for &region in &freed {
            self.lay(voxels, region, true, &mut touched, &Progress::default())
                .expect("nothing can cancel this");
        }
        let neighbours: Vec<_> = touched[first_new..]
            .iter()
            .flat_map(|&id| self.neighbours(id, Bond::Touching))
            .collect();
        touched.extend(neighbours);
        touched.sort_unstable();
        touched.dedup();
        Changes { bricks: touched, regions: freed }
    }

    /// Lifts the suspects that no longer fit, and returns the box around them.
    fn lift_misfits(
        &mut self,
        voxels: &Voxels,
        mut suspects: Vec<BrickId>,
        lifted: &mut Vec<BrickId>,
    ) -> Region {
        let mut freed = Region::default();
        while let Some(id) = suspects.pop() {
            if let Some(brick) = self.get(id).filter(|&brick| !self.still_fits(voxels, brick)) {
                // This may take the support from a brick that was placed on it with `=`.
                if self.rules.rests_on_bricks {
                    suspects.extend(self.ids_in(brick.region().grown(self.rules.sensitivity)));
                }
                freed = freed.union(self.lift(voxels, id));
                lifted.push(id);
            }
        }
        freed
    }

    /// Lifts the one-cell bricks beside the gaps, or repeated edits would leave nothing else.
    fn lift_crumbs(&mut self, voxels: &Voxels, gaps: Region, lifted: &mut Vec<BrickId>) -> Region {
        if !self.rules.interlock || self.rules.rests_on_bricks {
            return Region::default();
        }
        let beside = self
            .free
            .cells_in(gaps)
            .flat_map(|cell| FACES[..4].iter().map(move |&step| cell + step));
        let crumbs: Vec<_> = beside
            .filter_map(|cell| self.brick_at(cell))
            .filter(|brick| brick.variant.cells.len() == 1)
            .map(|brick| brick.id)
            .collect();
        lifted.extend(&crumbs);
        crumbs.into_iter().fold(Region::default(), |freed, id| freed.union(self.lift(voxels, id)))
    }

    fn make_room(&mut self, voxels: Region) {
        let region = self.model.region();
        let needed = region.union(voxels.grown(Self::overhang(&self.rules)));
        if needed != region {
            for plane in [
                &mut self.free,
                &mut self.model,
                &mut self.blocked,
                &mut self.taken,
                &mut self.visible,
            ] {
                *plane = plane.resized(needed);
            }
            self.painted.include(needed);
            self.owners.include(needed);
        }
    }

    /// Copies the model's shape and colours. Cells with a brick stay as they are until it is lifted.
    fn copy_voxels(&mut self, voxels: &Voxels, region: Region) {
        let data = &voxels.data;
        for first in region.words() {
            let (mask, taken) = (region.mask(first), self.taken.read(first));
            let (inside, visible) = (data.inside.read(first), data.visible(first));
            let wanted = [inside, inside | taken, data.filled.read(first) & !taken, visible];
            for (plane, wanted) in
                [&mut self.model, &mut self.blocked, &mut self.free, &mut self.visible]
                    .into_iter()
                    .zip(wanted)
            {
                let differences = (plane.read(first) ^ wanted) & mask;
                set_bits(first, differences).for_each(|cell| plane.set(cell, !plane.get(cell)));
            }
            set_bits(first, visible & mask).for_each(|cell| {
                self.painted.set(cell, self.matcher.get(data.colors.get(cell), cell))
            });
        }
    }

    fn still_fits(&self, voxels: &Voxels, brick: LaidBrick) -> bool {
        let holds = |&(offset, symbol): &(IVec3, Symbol)| {
            let cell = brick.anchor + offset;
            match symbol {
                Symbol::Brick => voxels.data.filled.get(cell),
                Symbol::Solid => self.model.get(cell),
                Symbol::Air | Symbol::Add => !self.model.get(cell),
                Symbol::Placed => self.taken.get(cell),
                Symbol::Any => true,
            }
        };
        brick.variant.tests.iter().all(holds)
            && self
                .shown_color(brick.variant, brick.anchor)
                .is_ok_and(|color| color.is_none_or(|color| color == brick.color))
    }

    /// Removes a brick whose cells may no longer be what they were, and returns its box.
    fn lift(&mut self, voxels: &Voxels, id: BrickId) -> Region {
        let Some(region) = self.get(id).map(LaidBrick::region) else { return Region::default() };
        if let Some(placement) = self.remove(id) {
            for cell in self.rules.variants[placement.variant as usize]
                .cells
                .iter()
                .map(|&cell| cell + placement.anchor)
            {
                self.free.set(cell, voxels.data.filled.get(cell));
                self.blocked.set(cell, self.model.get(cell));
            }
        }
        region
    }
}
