//! Turns pieces into triangles.
//!
//! Neighbouring columns share a ray, and each piece takes in the corners that the other column has
//! on it. Otherwise the GPU would round their edges differently and leave sparkles between them.

use crate::geometry::{Column, Piece, Projection, Sight};
use bevy::asset::RenderAssetUsages;
use bevy::math::DVec2;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexFormat};
use bevy::prelude::*;
use smallvec::SmallVec;

/// `Vertex` in `light.wgsl`, in order.
pub(crate) const ATTRIBUTES: [MeshVertexAttribute; 3] = [
    MeshVertexAttribute::new("Light_Place", 0x2D11_0000, VertexFormat::Float32x4),
    MeshVertexAttribute::new("Light_Corners", 0x2D11_0001, VertexFormat::Float32x4),
    MeshVertexAttribute::new("Light_Tint", 0x2D11_0002, VertexFormat::Unorm16x4),
];

/// A corner that shades nothing, because every point is in front of it.
const NO_CORNER: [f32; 2] = [1e15, 0.0];

#[derive(Default)]
pub(super) struct Triangles {
    /// The point in its light's frame, how far it is behind the piece's entry, and the light.
    places: Vec<[f32; 4]>,
    corners: Vec<[f32; 4]>,
    /// The tint, and whether the piece is in a wall.
    tints: Vec<[u16; 4]>,
    indices: Vec<u32>,
}

/// Where a column's pieces start and end on one of its two rays, nearest first.
type Stops = SmallVec<[DVec2; 8]>;

impl Triangles {
    pub fn add(&mut self, sight: &Sight, light: u16) {
        let (columns, projection) = (&sight.columns, sight.source.projection);
        let stops = |column: &Column, direction: f64| -> Stops {
            let start =
                sight.start_line().map_or(DVec2::ZERO, |line| projection.hit(direction, line));
            let ends = sight.pieces[column.pieces.clone()]
                .iter()
                .map(|piece| projection.hit(direction, piece.far));
            [start].into_iter().chain(ends).collect()
        };
        let (Some(first), Some(last)) = (columns.first(), columns.last()) else { return };
        let is_ring = projection == Projection::Radial && sight.source.cone.is_none();
        let mut before = if is_ring { stops(last, last.to) } else { Stops::new() };
        let mut right = stops(first, first.from);
        for (index, column) in columns.iter().enumerate() {
            let left = stops(column, column.to);
            let next = columns.get(index + 1).or(is_ring.then_some(first));
            let after = next.map_or_else(Stops::new, |next| stops(next, next.from));
            for (depth, piece) in sight.pieces[column.pieces.clone()].iter().enumerate() {
                let sides = [(&right, &before), (&left, &after)];
                self.add_piece(
                    projection,
                    piece,
                    light,
                    sides.map(|(own, other)| (own[depth], own[depth + 1], other.as_slice())),
                );
            }
            (before, right) = (left, after);
        }
    }

    /// Each side is the piece's near and far point on a ray, and the neighbour's points on it.
    fn add_piece(
        &mut self,
        projection: Projection,
        piece: &Piece,
        light: u16,
        sides: [(DVec2, DVec2, &[DVec2]); 2],
    ) {
        let place = |point: DVec2| {
            let behind = piece.entry.map_or(0.0, |entry| projection.behind(entry, point));
            [point.x as f32, point.y as f32, behind as f32, f32::from(light)]
        };
        let [right, left] = sides.map(|(near, far, others)| {
            let start = self.places.len() as u32;
            let along = far - near;
            let length = along.length_squared();
            let is_between = |point: &&DVec2| {
                (1e-7 * length..(1.0 - 1e-7) * length).contains(&along.dot(**point - near))
            };
            self.places.push(place(near));
            self.places.extend(others.iter().filter(is_between).map(|&point| place(point)));
            self.places.push(place(far));
            start..self.places.len() as u32
        });
        let [a, b] =
            piece.corners.map(|corner| corner.map_or(NO_CORNER, |corner| corner.as_vec2().into()));
        self.corners.resize(self.places.len(), [a[0], a[1], b[0], b[1]]);
        let tint = piece.tint.extend(f32::from(piece.in_wall)) * f32::from(u16::MAX);
        self.tints.resize(self.places.len(), tint.to_array().map(|channel| channel as u16));

        // The sides are climbed in turn, so that no triangle has three points on one ray.
        let (mut on_right, mut on_left) = (right.start, left.start);
        if sides[0].0 == sides[1].0 {
            on_left += 1;
        }
        while on_right + 1 < right.end {
            self.indices.extend([on_right, on_right + 1, on_left]);
            on_right += 1;
        }
        while on_left + 1 < left.end {
            self.indices.extend([on_right, on_left + 1, on_left]);
            on_left += 1;
        }
    }

    /// Hands the triangles over, keeping room for as many again.
    pub fn take_mesh(&mut self) -> Option<Mesh> {
        fn take<T>(values: &mut Vec<T>) -> Vec<T> {
            std::mem::replace(values, Vec::with_capacity(values.len() * 9 / 8))
        }
        let [places, corners, tints] = ATTRIBUTES;
        (!self.indices.is_empty()).then(|| {
            Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
                .with_inserted_attribute(places, take(&mut self.places))
                .with_inserted_attribute(corners, take(&mut self.corners))
                .with_inserted_attribute(
                    tints,
                    bevy::mesh::VertexAttributeValues::Unorm16x4(take(&mut self.tints)),
                )
                .with_inserted_indices(Indices::U32(take(&mut self.indices)))
        })
    }
}
