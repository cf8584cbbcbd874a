//! Turns pieces into triangles.
//!
//! Neighbouring columns share a ray, and each piece takes in the corners that the other column has
//! on it. Otherwise the GPU would round their edges differently and leave sparkles between them.

use crate::geometry::{Column, Piece, Projection, Sight};
use bevy::asset::RenderAssetUsages;
use bevy::math::DVec2;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexFormat};
use bevy::prelude::*;

/// `Vertex` in `light.wgsl`, in order.
pub(crate) const ATTRIBUTES: [MeshVertexAttribute; 3] = [
    MeshVertexAttribute::new("Light_Place", 0x2D11_0000, VertexFormat::Float32x4),
    MeshVertexAttribute::new("Light_Corners", 0x2D11_0001, VertexFormat::Float32x4),
    MeshVertexAttribute::new("Light_Tint", 0x2D11_0002, VertexFormat::Unorm16x4),
];

/// A corner that shades nothing, because every point is in front of it.
const NO_CORNER: Vec2 = vec2(1e15, 0.0);

#[derive(Default)]
pub(super) struct Triangles {
    /// The point in its light's frame, how far it is behind the piece's entry, and the light.
    places: Vec<[f32; 4]>,
    corners: Vec<[f32; 4]>,
    /// The tint, and whether the piece is in a wall.
    tints: Vec<[u16; 4]>,
    indices: Vec<u32>,
    stops: [Stops; 2],
}

/// Where the pieces of the two columns beside a ray start and end on it, nearest first.
#[derive(Default)]
struct Stops {
    points: Vec<DVec2>,
    /// Where the second column's begin.
    split: usize,
}

impl Stops {
    #[inline(always)]
    fn find(&mut self, sight: &Sight, direction: f64, columns: [Option<&Column>; 2]) {
        let (projection, ray) = (sight.source.projection, sight.source.projection.ray(direction));
        let start = sight.start_line().map_or(DVec2::ZERO, |line| projection.hit_along(ray, line));
        self.points.clear();
        for column in columns {
            self.split = self.points.len();
            if let Some(column) = column {
                self.points.push(start);
                for piece in &sight.pieces[column.pieces.clone()] {
                    self.points.push(projection.hit_along(ray, piece.far));
                }
            }
        }
    }
}

/// The points of a side after its first.
#[inline(always)]
fn climb((near, far, others): (DVec2, DVec2, &[DVec2])) -> impl Iterator<Item = DVec2> {
    let along = far - near;
    let between = 1e-7 * along.length_squared()..(1.0 - 1e-7) * along.length_squared();
    // The neighbour's first point is where every column starts.
    others
        .iter()
        .skip(1)
        .copied()
        .filter(move |&point| between.contains(&along.dot(point - near)))
        .chain([far])
}

impl Triangles {
    pub fn add(&mut self, sight: &Sight, light: u16) {
        let (columns, projection) = (&sight.columns, sight.source.projection);
        let (Some(first), Some(last), Some(mut look)) =
            (columns.first(), columns.last(), sight.pieces.first())
        else {
            return;
        };
        let is_ring = projection == Projection::Radial && sight.source.cone.is_none();
        let [mut right, mut left] = std::mem::take(&mut self.stops);
        right.find(sight, first.from, [is_ring.then_some(last), Some(first)]);
        for (index, column) in columns.iter().enumerate() {
            left.find(
                sight,
                column.to,
                [Some(column), columns.get(index + 1).or(is_ring.then_some(first))],
            );
            let ((before, own_right), (own_left, after)) =
                (right.points.split_at(right.split), left.points.split_at(left.split));
            for (depth, piece) in sight.pieces[column.pieces.clone()].iter().enumerate() {
                if (piece.tint, piece.in_wall, piece.corners)
                    != (look.tint, look.in_wall, look.corners)
                {
                    self.paint(std::mem::replace(&mut look, piece));
                }
                let sides = [
                    (own_right[depth], own_right[depth + 1], before),
                    (own_left[depth], own_left[depth + 1], after),
                ];
                self.add_piece(projection, piece, f32::from(light), sides);
            }
            std::mem::swap(&mut right, &mut left);
        }
        self.paint(look);
        self.stops = [right, left];
    }

    /// Each side is the piece's near and far point on a ray, and the neighbour's points on it.
    #[inline]
    fn add_piece(
        &mut self,
        projection: Projection,
        piece: &Piece,
        light: f32,
        sides: [(DVec2, DVec2, &[DVec2]); 2],
    ) {
        let places = &mut self.places;
        let mut add = |point: DVec2| {
            let behind = piece.entry.map_or(0.0, |entry| projection.behind(entry, point));
            places.push([point.x as f32, point.y as f32, behind as f32, light]);
            places.len() as u32 - 1
        };
        let (right, mut left) = (climb(sides[0]), climb(sides[1]));
        // The sides are climbed in turn, so that no triangle has three points on one ray.
        let mut on_right = add(sides[0].0);
        let mut on_left = add(if sides[0].0 == sides[1].0 {
            left.next().unwrap_or(sides[1].1)
        } else {
            sides[1].0
        });
        right.for_each(|point| {
            let next = add(point);
            self.indices.extend_from_slice(&[
                std::mem::replace(&mut on_right, next),
                next,
                on_left,
            ]);
        });
        left.for_each(|point| {
            let next = add(point);
            self.indices.extend_from_slice(&[
                on_right,
                next,
                std::mem::replace(&mut on_left, next),
            ]);
        });
    }

    /// Gives the vertices since the last call the look of `piece`.
    fn paint(&mut self, piece: &Piece) {
        let corner = |side: usize| piece.corners[side].map_or(NO_CORNER, |corner| corner.as_vec2());
        self.corners
            .resize(self.places.len(), [corner(0).x, corner(0).y, corner(1).x, corner(1).y]);
        let tint = piece.tint.extend(f32::from(piece.in_wall)) * f32::from(u16::MAX);
        self.tints.resize(self.places.len(), tint.as_u16vec4().into());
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
