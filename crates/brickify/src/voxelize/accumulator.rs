use super::Blend;
use super::tally::{Patch, layered};
use crate::model::Sample;
use crate::volume::Bits;
use crate::{Plastic, Region, Rgb};
use bevy::prelude::*;

/// Past this many pieces in a cell, the rest count as one, as each is compared with every other.
const MOST_LAYERS: u32 = 8;

/// Collects the ray hits in one slab of the grid. Hits outside it are dropped.
pub(super) struct Accumulator {
    pub blend: Blend,
    /// Off for a model of one colour, which needs only the marks.
    pub wants_color: bool,
    pub slab: Region,
    /// The piece of the model that the next hits are on, and its unit normal there.
    pub facing: (u32, Vec3),
    marks: Bits,
    /// For each cell of the slab, one more than the index of its latest layer, or 0.
    places: Vec<u32>,
    layers: Vec<Layer>,
}

struct Layer {
    cell: IVec3,
    piece: u32,
    patch: Patch,
    /// The cell's entry in `places` before this layer.
    earlier: u32,
}

#[inline]
fn layer_at(layers: &[Layer], place: u32) -> Option<&Layer> {
    layers.get((place as usize).wrapping_sub(1))
}

impl Accumulator {
    pub fn new(blend: Blend, wants_color: bool) -> Self {
        Self {
            blend,
            wants_color,
            slab: default(),
            facing: default(),
            marks: default(),
            places: Vec::new(),
            layers: Vec::new(),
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
        let ((piece, normal), latest) = (self.facing, self.places[index]);
        let (mut place, mut depth) = (latest, 0);
        while let Some(layer) = layer_at(&self.layers, place)
            && layer.piece != piece
            && depth + 1 < MOST_LAYERS
        {
            (place, depth) = (layer.earlier, depth + 1);
        }
        if place == 0 {
            self.marks.set(cell, true);
            self.layers.push(Layer { cell, piece, earlier: latest, patch: default() });
            place = self.layers.len() as u32;
            self.places[index] = place;
        }
        let patch = &mut self.layers[place as usize - 1].patch;
        let offset = point - (cell.as_vec3() + 0.5);
        let weight = match self.blend {
            Blend::Weighted => area * (-6.0 * offset.length_squared()).exp(),
            Blend::Mean | Blend::Dominant => area,
        };
        patch.tally.add(self.blend, weight, sample);
        patch.area += area;
        patch.place += offset * area;
        patch.normal += normal * area;
    }

    pub fn finish(&mut self) -> (Bits, Vec<(IVec3, Plastic)>) {
        let layer_at = |place: u32| layer_at(&self.layers, place);
        let colors = self.layers.iter().filter_map(|first| {
            let latest = layer_at(std::mem::take(&mut self.places[self.slab.index(first.cell)?]))?;
            let Sample { linear, finish } = if latest.earlier == 0 {
                latest.patch.tally.result()
            } else {
                let layers = std::iter::successors(Some(latest), |layer| layer_at(layer.earlier));
                layered(self.blend, layers.map(|layer| &layer.patch))
            };
            Some((first.cell, Plastic { rgb: Rgb::from_linear(linear), finish }))
        });
        let colors = colors.collect();
        self.layers.clear();
        (std::mem::take(&mut self.marks), colors)
    }
}
