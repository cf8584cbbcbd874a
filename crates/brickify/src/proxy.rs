//! Greedy meshing: the voxels as few boxes, for Rapier.

use crate::volume::Bits;
use crate::{Grid, Region, Voxels};
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use rayon::prelude::*;
use std::collections::BTreeMap;

pub(crate) const CHUNK_BITS: i32 = 5;
const SIDE: usize = 1 << CHUNK_BITS;

/// Boxes that cover each voxel exactly once. No box crosses a chunk, so an edit redoes few.
#[derive(Clone, Debug, PartialEq)]
pub struct Proxy {
    grid: Grid,
    chunks: BTreeMap<[i32; 3], Vec<Region>>,
}

impl Proxy {
    /// The number of cells along a chunk's side.
    pub const CHUNK_SIZE: i32 = SIDE as i32;

    /// Merges voxels into boxes.
    pub fn new(voxels: &Voxels) -> Self {
        Self::of_bits(&voxels.data.filled, voxels.grid())
    }

    pub(crate) fn of_bits(bits: &Bits, grid: Grid) -> Self {
        let chunks: Vec<_> = bits.region().coarse(CHUNK_BITS).cells().collect();
        let chunks =
            chunks.into_par_iter().with_min_len(8).map(|chunk| (chunk.into(), merge(bits, chunk)));
        Self { grid, chunks: chunks.filter(|(_, boxes)| !boxes.is_empty()).collect() }
    }

    /// Redoes the chunks that touch `region`, and returns those whose boxes changed.
    pub fn update(&mut self, voxels: &Voxels, region: Region) -> Vec<IVec3> {
        let changed = region.coarse(CHUNK_BITS).cells().filter(|&chunk| {
            let boxes = merge(&voxels.data.filled, chunk);
            let has_changed = self.boxes_in(chunk) != boxes;
            match boxes.is_empty() {
                true => self.chunks.remove(&chunk.to_array()),
                false => self.chunks.insert(chunk.into(), boxes),
            };
            has_changed
        });
        changed.collect()
    }

    /// Every box, in cells.
    pub fn boxes(&self) -> impl Iterator<Item = Region> {
        self.chunks.values().flatten().copied()
    }

    /// A compound of all the boxes, in the model's space. `None` if there are none.
    pub fn collider(&self) -> Option<Collider> {
        compound(self.grid, self.boxes())
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = IVec3> {
        self.chunks.keys().map(|&chunk| chunk.into())
    }

    pub(crate) fn chunk_collider(&self, chunk: IVec3) -> Option<Collider> {
        compound(self.grid, self.boxes_in(chunk).iter().copied())
    }

    fn boxes_in(&self, chunk: IVec3) -> &[Region] {
        self.chunks.get(&chunk.to_array()).map_or(&[], Vec::as_slice)
    }
}

pub(crate) fn compound(grid: Grid, boxes: impl Iterator<Item = Region>) -> Option<Collider> {
    // Boxes of one size share a shape.
    let mut cuboids = bevy::platform::collections::HashMap::new();
    let shapes: Vec<_> = boxes
        .map(|cells| {
            let half = 0.5 * cells.size().as_vec3() * grid.cell;
            let cuboid = cuboids
                .entry(cells.size())
                .or_insert_with(|| Collider::cuboid(half.x, half.y, half.z));
            (grid.to_model(cells.min.as_vec3()) + half, Quat::IDENTITY, cuboid.clone())
        })
        .collect();
    (!shapes.is_empty()).then(|| Collider::compound(shapes))
}

/// Grows each box along x, then z, then y, as far as it will go.
fn merge(bits: &Bits, chunk: IVec3) -> Vec<Region> {
    let corner = chunk << CHUNK_BITS;
    let size =
        (bits.region().max - corner).clamp(IVec3::ZERO, IVec3::splat(SIDE as i32)).as_usizevec3();
    let at = |x: usize, y: usize, z: usize| corner + ivec3(x as i32, y as i32, z as i32);
    // The spare row and layer stay empty, and end every box.
    let mut rows = [[0u32; SIDE + 1]; SIDE + 1];
    for (y, layer) in rows[..size.y].iter_mut().enumerate() {
        layer[..size.z]
            .iter_mut()
            .enumerate()
            .for_each(|(z, row)| *row = bits.read(at(0, y, z)) as u32);
    }
    let mut boxes = Vec::new();
    for y in 0..size.y {
        for z in 0..size.z {
            while rows[y][z] != 0 {
                let row = rows[y][z];
                let run = row & !row.wrapping_add(row & row.wrapping_neg());
                let holds = |row: &u32| row & run == run;
                let far = z + rows[y][z..].iter().take_while(|row| holds(row)).count();
                let top = y
                    + 1
                    + rows[y + 1..]
                        .iter()
                        .take_while(|layer| layer[z..far].iter().all(holds))
                        .count();
                rows[y..top]
                    .iter_mut()
                    .for_each(|layer| layer[z..far].iter_mut().for_each(|row| *row &= !run));
                boxes.push(Region {
                    min: at(run.trailing_zeros() as usize, y, z),
                    max: at(SIDE - run.leading_zeros() as usize, top, far),
                });
            }
        }
    }
    boxes
}
