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
/// Points on a ray whose nearness differs by less than this share are one.
const SAME_POINT: f64 = 1e-7;

#[derive(Default)]
pub(super) struct Triangles {
    /// The point in its light's frame, its [`depth`], and the light.
    places: Vec<[f32; 4]>,
    corners: Vec<[f32; 4]>,
    tints: Vec<[u16; 4]>,
    indices: Vec<u32>,
    stops: [Stops; 2],
}

/// Where the pieces of the two columns beside a ray start and end on it, nearest first.
#[derive(Default)]
struct Stops {
    stops: Vec<Stop>,
    /// For each column, the stop at which each of its pieces ends.
    ends: [Vec<usize>; 2],
}

struct Stop {
    point: DVec2,
    /// The last vertex that was made here, or [`NO_VERTEX`].
    vertex: u32,
}

const NO_VERTEX: u32 = u32::MAX;

impl Stops {
    #[inline(always)]
    fn find(&mut self, sight: &Sight, direction: f64, columns: [Option<&Column>; 2]) {
        let (projection, ray) = (sight.source.projection, sight.source.projection.ray(direction));
        let (point, mut last) = sight.start_line().map_or((DVec2::ZERO, f64::MAX), |line| {
            (projection.hit_along(ray, line), line.nearness(ray))
        });
        self.stops.clear();
        self.stops.push(Stop { point, vertex: NO_VERTEX });
        self.ends.iter_mut().for_each(Vec::clear);
        let mut pieces =
            columns.map(|column| column.map_or(&[][..], |it| &sight.pieces[it.pieces.clone()]));
        loop {
            let side = match pieces {
                [[], []] => return,
                [[a, ..], [b, ..]] => usize::from(b.far.nearness(ray) > a.far.nearness(ray)),
                [first, _] => usize::from(first.is_empty()),
            };
            let line = pieces[side][0].far;
            pieces[side] = &pieces[side][1..];
            let nearness = line.nearness(ray);
            if last - nearness > SAME_POINT * nearness.abs() {
                self.stops.push(Stop { point: projection.hit_along(ray, line), vertex: NO_VERTEX });
                last = nearness;
            }
            self.ends[side].push(self.stops.len() - 1);
        }
    }
}

/// Above zero, how far a point is behind its wall's face. Below, how far sunlight has come from a
/// pane. It is zero on a face, so the pieces on both sides share their vertices there.
#[inline(always)]
fn depth(projection: Projection, piece: &Piece, point: DVec2) -> f32 {
    let behind = piece.entry.map_or(0.0, |entry| projection.behind(entry, point));
    let behind = if behind > SAME_POINT { behind as f32 } else { 0.0 };
    match (piece.in_wall, projection) {
        (true, _) => behind,
        (false, Projection::Parallel) => -behind,
        (false, Projection::Radial) => 0.0,
    }
}

impl Triangles {
    pub fn add(&mut self, sight: &Sight, light: u16) {
        let (columns, projection) = (&sight.columns, sight.source.projection);
        let (Some(first), Some(last), Some(mut look)) =
            (columns.first(), columns.last(), sight.pieces.first())
        else {
            return;
        };
        let is_lamp = projection == Projection::Radial;
        let is_ring = is_lamp && sight.source.cone.is_none();
        if is_ring && sight.pieces.len() == columns.len() && sight.source.softness == 0.0 {
            self.add_fan(sight, f32::from(light));
            return self.paint(look);
        }
        let mut stops = std::mem::take(&mut self.stops);
        let [mut right, mut left] = stops.each_mut();
        right.find(sight, first.from, [is_ring.then_some(last), Some(first)]);
        for (index, column) in columns.iter().enumerate() {
            let next = columns.get(index + 1).or(is_ring.then_some(first));
            left.find(sight, column.to, [Some(column), next]);
            // Both sides of a lamp's column start at one point, which is left to the right side.
            let mut starts = [0, usize::from(is_lamp)];
            for (depth, piece) in sight.pieces[column.pieces.clone()].iter().enumerate() {
                if (look.tint, look.corners) != (piece.tint, piece.corners) {
                    self.paint(std::mem::replace(&mut look, piece));
                }
                let ends = [right.ends[1][depth], left.ends[0][depth]];
                let sides = [
                    &mut right.stops[starts[0]..=ends[0]],
                    &mut left.stops[starts[1].min(ends[1])..=ends[1]],
                ];
                self.add_piece(projection, piece, f32::from(light), sides);
                starts = ends;
            }
            if is_lamp {
                left.stops[0].vertex = right.stops[0].vertex;
            }
            std::mem::swap(&mut right, &mut left);
        }
        self.paint(look);
        self.stops = stops;
    }

    /// The same, more quickly, for a lamp whose columns are each one piece of one look.
    fn add_fan(&mut self, sight: &Sight, light: f32) {
        let (places, indices) = (&mut self.places, &mut self.indices);
        let mut vertex = |point: DVec2| {
            places.push([point.x as f32, point.y as f32, 0.0, light]);
            places.len() as u32 - 1
        };
        let centre = vertex(DVec2::ZERO);
        // Where the columns before and after a ray end on it, and the nearer of the two.
        let mut stops = |direction: f64, pieces: [&Piece; 2]| {
            let ray = Projection::Radial.ray(direction);
            let [before, after] = pieces.map(|piece| piece.far.nearness(ray));
            let first = vertex(ray / before);
            let is_apart = (before - after).abs() > SAME_POINT * after;
            let second = if is_apart { vertex(ray / after) } else { first };
            [first, second, if before > after { first } else { second }]
        };
        let pieces = &sight.pieces;
        let seam = stops(0.0, [&pieces[pieces.len() - 1], &pieces[0]]);
        let [_, mut far_right, mut near_right] = seam;
        for (index, column) in sight.columns.iter().enumerate() {
            let [far_left, next, near_left] = match pieces.get(index + 1) {
                Some(after) => stops(column.to, [&pieces[index], after]),
                None => seam,
            };
            indices.extend_from_slice(&[centre, near_right, near_left]);
            if far_right != near_right {
                indices.extend_from_slice(&[near_right, far_right, near_left]);
            }
            if far_left != near_left {
                indices.extend_from_slice(&[far_right, far_left, near_left]);
            }
            (far_right, near_right) = (next, near_left);
        }
    }

    #[inline(always)]
    fn add_piece(
        &mut self,
        projection: Projection,
        piece: &Piece,
        light: f32,
        [right, left]: [&mut [Stop]; 2],
    ) {
        let mut vertex = |stop: &mut Stop| {
            let (depth, last) = (depth(projection, piece, stop.point), stop.vertex as usize);
            // A vertex that has not been painted yet has this piece's look, and can be shared.
            if last < self.tints.len() || self.places.get(last).is_none_or(|it| it[2] != depth) {
                stop.vertex = self.places.len() as u32;
                self.places.push([stop.point.x as f32, stop.point.y as f32, depth, light]);
            }
            stop.vertex
        };
        // The sides are climbed in turn, so that no triangle has three points on one ray.
        let (mut on_right, mut on_left) = (vertex(&mut right[0]), vertex(&mut left[0]));
        for stop in &mut right[1..] {
            let below = std::mem::replace(&mut on_right, vertex(stop));
            self.indices.extend_from_slice(&[below, on_right, on_left]);
        }
        for stop in &mut left[1..] {
            let below = std::mem::replace(&mut on_left, vertex(stop));
            self.indices.extend_from_slice(&[on_right, on_left, below]);
        }
    }

    /// Gives the vertices since the last call the look of `piece`.
    #[inline(always)]
    fn paint(&mut self, piece: &Piece) {
        let [a, b] = piece.corners.map(|corner| corner.map_or(NO_CORNER, |it| it.as_vec2()));
        self.corners.resize(self.places.len(), [a.x, a.y, b.x, b.y]);
        let tint = piece.tint.extend(1.0) * f32::from(u16::MAX);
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
