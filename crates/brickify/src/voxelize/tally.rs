//! How the samples in one cell become one colour.

use super::Blend;
use crate::Finish;
use crate::model::Sample;
use bevy::prelude::*;

/// Linear colours closer than this count as one when finding the dominant.
const SAME_COLOR: f32 = 0.08;
/// Patches whose normals have at least this cosine may lie one on the other.
const PARALLEL: f32 = 0.9;

#[derive(Default)]
pub(super) struct Tally {
    /// The weighted sum of colours, and of the weights.
    sum: Vec4,
    /// The weight of each finish.
    finishes: [f32; 3],
    /// For `Dominant`: by how much the colour in `sum` outweighs all others.
    lead: f32,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, blend: Blend, weight: f32, sample: Sample) {
        self.finishes[sample.finish as usize] += weight;
        // A majority vote that needs one counter: unlike colours cancel out.
        if blend == Blend::Dominant {
            let agrees = (self.sum.xyz() - sample.linear * self.sum.w).abs().max_element()
                <= SAME_COLOR * self.sum.w;
            self.lead += if agrees { weight } else { -weight };
            match (agrees, self.lead < 0.0) {
                (true, _) => {}
                (false, true) => (self.sum, self.lead) = (Vec4::ZERO, -self.lead),
                (false, false) => return,
            }
        }
        self.sum += sample.linear.extend(1.0) * weight;
    }

    #[inline]
    pub fn result(&self) -> Sample {
        let [solid, glass, glow] = self.finishes;
        let finish = match solid.max(glass).max(glow) {
            most if most == solid => Finish::Solid,
            most if most == glass => Finish::Glass,
            _ => Finish::Glow,
        };
        Sample { linear: self.sum.xyz() / self.sum.w, finish }
    }
}

/// What one connected piece of the model has in one cell. The place and normal are sums, weighted by area.
#[derive(Default)]
pub(super) struct Patch {
    pub tally: Tally,
    pub area: f32,
    pub place: Vec3,
    pub normal: Vec3,
}

impl Patch {
    /// Whether this lies on `other`, as a label does on a box, and is not just beside it.
    fn hides(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|patch| patch.normal.normalize_or_zero());
        let outward = (own + others).normalize_or_zero();
        let offset = self.place / self.area - other.place / other.area;
        let room = 0.5 * (self.area.sqrt() - other.area.sqrt()).abs() + 0.15;
        own.dot(others) > PARALLEL
            && offset.dot(outward) > 1e-4
            && offset.reject_from_normalized(outward).length() < room
            && self.tally.result().finish != Finish::Glass
    }
}

/// The colour of a cell that several pieces pass through, leaving out what they hide of each other.
pub(super) fn layered<'a>(
    blend: Blend,
    patches: impl Iterator<Item = &'a Patch> + Clone,
) -> Sample {
    let mut all = Tally::default();
    for patch in patches.clone() {
        let hidden: f32 =
            patches.clone().filter(|other| other.hides(patch)).map(|other| other.area).sum();
        let seen = (1.0 - hidden / patch.area).max(1e-4);
        all.add(blend, seen * patch.tally.finishes.iter().sum::<f32>(), patch.tally.result());
    }
    all.result()
}
