//! Joins the vertices that are at one place, which seams and unindexed meshes keep apart.

use super::Model;
use crate::union_find::UnionFind;
use bevy::platform::collections::HashMap;

/// Vertices closer than this share of the model's size are one.
const WELD: f32 = 4e-6;

pub(super) struct Welded {
    /// With each vertex replaced by the first at its place, and without those that then collapse.
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex, the first vertex of the connected piece that it is in.
    pub pieces: Vec<u32>,
}

impl Welded {
    pub fn new(model: &Model) -> Self {
        let [min, max] = model.bounds;
        let scale = (WELD * (max - min).max_element()).recip();
        let mut firsts = HashMap::with_capacity(model.positions.len());
        let places = model.positions.iter().map(|&point| ((point - min) * scale + 0.37).as_ivec3());
        let same: Vec<u32> =
            places.zip(0..).map(|(place, vertex)| *firsts.entry(place).or_insert(vertex)).collect();
        let triangles =
            model.triangles().iter().map(|triangle| triangle.map(|vertex| same[vertex as usize]));
        let triangles: Vec<_> = triangles.filter(|&[a, b, c]| a != b && b != c && c != a).collect();
        let mut joined = UnionFind::new(same.len());
        for &[a, b, c] in &triangles {
            joined.join(a, b);
            joined.join(a, c);
        }
        Self { triangles, pieces: same.into_iter().map(|vertex| joined.root(vertex)).collect() }
    }
}
