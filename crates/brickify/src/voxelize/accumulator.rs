use super::Blend;
use crate::model::Sample;
use crate::volume::Bits;
use crate::{Finish, Plastic, Region, Rgb};
use bevy::prelude::*;

/// Linear colours closer than this count as one when finding the dominant.
const SAME_COLOR: f32 = 0.08;

/// Collects the ray hits in one slab of the grid. Hits outside it are dropped.
pub(super) struct Accumulator {
    pub blend: Blend,
    /// Off for a model of one colour, which needs only the marks.
    pub wants_color: bool,
    pub slab: Region,
    marks: Bits,
    /// For each cell of the slab, one more than its index in `cells`, or 0.
    places: Vec<u32>,
    cells: Vec<Tally>,
}

struct Tally {
    cell: IVec3,
    /// The weighted sum of colours, and of the weights.
    sum: Vec4,
    /// The weight of each finish.
    finishes: [f32; 3],
    /// For `Dominant`: by how much the colour in `sum` outweighs all others.
    lead: f32,
}

impl Accumulator {
    pub fn new(blend: Blend, wants_color: bool) -> Self {
        Self {
            blend,
            wants_color,
            slab: default(),
            marks: default(),
            places: Vec::new(),
            cells: Vec::new(),
        }
    }

    pub fn start(&mut self, slab: Region) {
        (self.slab, self.marks) = (slab, Bits::new(slab));
        if self.wants_color && self.places.len() < slab.volume() {
            self.places = vec![0; slab.volume()];
        }
    }

    /// Marks a cell that the surface touches. `sample` is asked only if the cell has no colour yet,
    /// and then counts for next to nothing against a real hit.
    #[inline]
    pub fn touch(&mut self, cell: IVec3, sample: impl FnOnce() -> Option<Sample>) {
        if !self.wants_color {
            self.marks.set(cell, true);
        } else if self.slab.index(cell).is_some_and(|index| self.places[index] == 0)
            && let Some(sample) = sample()
        {
            self.add(cell, cell.as_vec3() + 0.5, 1e-6, sample);
        }
    }

    /// Adds a hit at `point`, in cells, that stands for `area` of the surface.
    #[inline]
    pub fn add(&mut self, cell: IVec3, point: Vec3, area: f32, sample: Sample) {
        let Some(index) = self.slab.index(cell).filter(|_| self.wants_color) else {
            return self.marks.set(cell, true);
        };
        if self.places[index] == 0 {
            self.marks.set(cell, true);
            self.cells.push(Tally { cell, sum: Vec4::ZERO, finishes: [0.0; 3], lead: 0.0 });
            self.places[index] = self.cells.len() as u32;
        }
        let tally = &mut self.cells[self.places[index] as usize - 1];
        let weight = match self.blend {
            Blend::Weighted => area * (-6.0 * point.distance_squared(cell.as_vec3() + 0.5)).exp(),
            Blend::Mean | Blend::Dominant => area,
        };
        tally.finishes[sample.finish as usize] += weight;
        // A majority vote that needs one counter: unlike colours cancel out.
        if self.blend == Blend::Dominant {
            let agrees = (tally.sum.xyz() - sample.linear * tally.sum.w).abs().max_element()
                <= SAME_COLOR * tally.sum.w;
            tally.lead += if agrees { weight } else { -weight };
            match (agrees, tally.lead < 0.0) {
                (true, _) => {}
                (false, true) => (tally.sum, tally.lead) = (Vec4::ZERO, -tally.lead),
                (false, false) => return,
            }
        }
        tally.sum += sample.linear.extend(1.0) * weight;
    }

    pub fn finish(&mut self) -> (Bits, Vec<(IVec3, Plastic)>) {
        let colors = self.cells.drain(..).map(
            |Tally { cell, sum, finishes: [solid, glass, glow], .. }| {
                self.slab.index(cell).into_iter().for_each(|index| self.places[index] = 0);
                let finish = match solid.max(glass).max(glow) {
                    most if most == solid => Finish::Solid,
                    most if most == glass => Finish::Glass,
                    _ => Finish::Glow,
                };
                (cell, Plastic { rgb: Rgb::from_linear(sum.xyz() / sum.w), finish })
            },
        );
        (std::mem::take(&mut self.marks), colors.collect())
    }
}
