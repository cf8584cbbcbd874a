//! Bevelled faces and studs.
//!
//! A bevel bends the normals and darkens the edge, but leaves the face flat. Neighbouring
//! bricks then meet without a crack, so faces and bricks behind them can be left out.

use super::BrickMesh;
use super::mesh::Vertex;
use crate::Region;
use bevy::prelude::*;
use std::f32::consts::TAU;

/// How bright a bevel is. It is even across: multisampling extrapolates a gradient on so thin a
/// strip, which sparkles.
const SEAM_SHADE: f32 = 0.68;
const STUD_SIDES: u32 = 12;
/// From a stud's foot to its top: radius and height in cell widths, the normal's rise, and shade.
const STUD_RINGS: [[f32; 4]; 3] =
    [[0.3, 0.0, 0.0, 0.6], [0.3, 0.17, 0.35, 1.0], [0.265, 0.2, 1.0, 1.0]];

impl BrickMesh {
    /// Adds a convex face. `bevels` has the width along the edge from each corner to the next.
    pub(super) fn add_face(
        &mut self,
        corners: &[Vec3],
        normal: Vec3,
        bevels: &[f32],
        cover: Region,
    ) {
        let count = corners.len();
        let outward =
            |edge: usize| (corners[(edge + 1) % count] - corners[edge]).cross(normal).normalize();
        let first = self.vertices.len() as u32;
        for (corner, &position) in corners.iter().enumerate() {
            let edges = [(corner + count - 1) % count, corner];
            let ([before, after], [a, b]) = (edges.map(outward), edges.map(|edge| bevels[edge]));
            // The step inward that is `a` from one edge and `b` from the other.
            let inset = (after.cross(normal) * a - before.cross(normal) * b)
                / before.cross(after).dot(normal);
            let lean = before * f32::from(a > 0.0) + after * f32::from(b > 0.0);

            self.vertices.push(Vertex::new(position - inset, normal, 1.0));
            let leaning = (normal + 0.6 * lean).normalize();
            self.vertices.extend(
                [position - inset, position]
                    .map(|position| Vertex::new(position, leaning, SEAM_SHADE)),
            );
        }
        let inner = |corner: usize| first + 3 * (corner % count) as u32;
        self.indices
            .extend((2..count).flat_map(|corner| [inner(0), inner(corner - 1), inner(corner)]));
        for edge in (0..count).filter(|&edge| bevels[edge] > 0.0) {
            let (from, to) = (inner(edge) + 1, inner(edge + 1) + 1);
            self.indices.extend([from, from + 1, to + 1, from, to + 1, to]);
        }
        self.end_facet(cover);
    }

    pub(super) fn add_stud(&mut self, foot: Vec3, cover: Region) {
        let first = self.vertices.len() as u32;
        for [radius, height, rise, shade] in STUD_RINGS {
            self.vertices.extend((0..STUD_SIDES).map(|side| {
                let outward =
                    Quat::from_rotation_y(TAU * side as f32 / STUD_SIDES as f32) * Vec3::X;
                Vertex::new(
                    foot + (outward * radius).with_y(height),
                    outward.lerp(Vec3::Y, rise).normalize(),
                    shade,
                )
            }));
        }
        let top = STUD_RINGS.len() as u32 - 1;
        let at = |ring: u32, side: u32| first + ring * STUD_SIDES + side % STUD_SIDES;
        for (ring, side) in (0..top).flat_map(|ring| (0..STUD_SIDES).map(move |side| (ring, side)))
        {
            self.indices.extend([
                at(ring, side),
                at(ring, side + 1),
                at(ring + 1, side + 1),
                at(ring, side),
                at(ring + 1, side + 1),
                at(ring + 1, side),
            ]);
        }
        self.indices.extend(
            (2..STUD_SIDES).flat_map(|side| [at(top, 0), at(top, side - 1), at(top, side)]),
        );
        self.end_facet(cover);
    }
}
