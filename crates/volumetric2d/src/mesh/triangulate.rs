//! Turns pieces into triangles.

use super::stops::{SAME_POINT, Stop, Stops};
use super::vertices::Vertices;
use crate::geometry::{Column, Fan, Piece, Projection, Side, Sight};
use bevy::math::DVec2;
use bevy::prelude::*;

#[derive(Default)]
pub(super) struct Triangles {
    vertices: Vertices,
    stops: [Stops; 2],
    /// For each fan of the current sight, the stops on the ray that it bends off. They are empty if
    /// that ray is not drawn.
    seams: Vec<Stops>,
}

/// Above zero, how far a point is behind its wall's face. Below, how far sunlight has come from a
/// pane. It is zero on a face, so the pieces on both sides share their vertices there.
#[inline(always)]
fn depth(fan: &Fan, piece: &Piece, point: DVec2) -> f32 {
    let Some(entry) = piece.entry else { return 0.0 };
    let (behind, sign) = match piece.in_wall {
        true => (fan.projection.behind(entry, fan.to_own(point)), 1.0),
        false => (Projection::Parallel.behind(entry, point), -1.0),
    };
    if behind > SAME_POINT { sign * behind as f32 } else { 0.0 }
}

impl Triangles {
    pub fn add(&mut self, sight: &Sight, light: u16) {
        if self.seams.len() < sight.fans.len() {
            self.seams.resize_with(sight.fans.len(), Stops::default);
        }
        self.seams[..sight.fans.len()].iter_mut().for_each(|seam| seam.stops.clear());
        for index in 0..sight.fans.len() {
            self.add_fan(sight, index, f32::from(light));
        }
    }

    pub fn take_mesh(&mut self) -> Option<Mesh> {
        self.vertices.take_mesh()
    }

    fn add_fan(&mut self, sight: &Sight, index: usize, light: f32) {
        let (fan, source) = (&sight.fans[index], sight.source());
        let columns = sight.columns(fan);
        let (Some(first), Some(last)) = (columns.first(), columns.last()) else { return };
        let Some(mut look) = sight.pieces.pieces[first.pieces.start..last.pieces.end].first()
        else {
            return;
        };
        let is_pointed = fan.start.is_none();
        let is_ring = is_pointed && index == 0 && source.cone.is_none();
        if is_ring && source.softness == 0.0 && is_one_look(sight, look) {
            self.add_plain_ring(sight, light);
            return self.vertices.paint(sight, fan, look);
        }

        let Self { vertices, stops, seams } = self;
        let (own_seam, later_seams) = seams[index..].split_at_mut(1);
        let own_seam = &own_seam[0];
        let apex = own_seam.stops.first().map_or(fan.origin, |stop| stop.point);
        let mut find = |stops: &mut Stops, direction: f64, columns: [Option<&Column>; 2]| {
            let seam_side = match columns {
                [None, _] => Some(Side::Right),
                [_, None] => Some(Side::Left),
                _ => None,
            };
            if seam_side == fan.side && !own_seam.stops.is_empty() {
                stops.stops.clone_from(&own_seam.stops);
                return stops.ends.clone_from(&own_seam.ends);
            }
            stops.find(sight, (fan, apex), direction, columns);
            if let Some(bend) = columns[1].and_then(|after| after.bend).map(|it| it.get() as usize)
            {
                stops.join(
                    sight,
                    fan,
                    direction,
                    &sight.fans[bend],
                    &mut later_seams[bend - index - 1],
                );
            }
        };

        let [mut right, mut left] = stops.each_mut();
        find(right, first.from, [is_ring.then_some(last), Some(first)]);
        for (index, column) in columns.iter().enumerate() {
            find(
                left,
                column.to,
                [Some(column), columns.get(index + 1).or(is_ring.then_some(first))],
            );
            // Where both sides of a column start at one point, that is left to the right side.
            let mut starts = [0, usize::from(is_pointed)];
            for (depth, piece) in sight.pieces.of(column).iter().enumerate() {
                if (look.tint, look.corners) != (piece.tint, piece.corners) {
                    vertices.paint(sight, fan, std::mem::replace(&mut look, piece));
                }
                let ends = [right.ends[1][depth], left.ends[0][depth]];
                let sides = [
                    &mut right.stops[starts[0]..=ends[0]],
                    &mut left.stops[starts[1].min(ends[1])..=ends[1]],
                ];
                add_piece(vertices, fan, piece, light, sides);
                starts = ends;
            }
            if is_pointed {
                left.stops[0].vertex = right.stops[0].vertex;
            }
            std::mem::swap(&mut right, &mut left);
        }
        vertices.paint(sight, fan, look);
    }

    /// The same, more quickly, for a lamp whose columns are each one piece of one look.
    fn add_plain_ring(&mut self, sight: &Sight, light: f32) {
        let Vertices { places, indices, .. } = &mut self.vertices;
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
        let pieces = &sight.pieces.pieces;
        let seam = stops(0.0, [&pieces[pieces.len() - 1], &pieces[0]]);
        let [_, mut far_right, mut near_right] = seam;
        for (index, column) in sight.pieces.columns.iter().enumerate() {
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
}

fn is_one_look(sight: &Sight, look: &Piece) -> bool {
    let is_alike = |piece: &Piece| piece.tint == look.tint && !piece.in_wall;
    sight.pieces.pieces.len() == sight.pieces.columns.len()
        && sight.pieces.pieces.iter().all(is_alike)
}

#[inline(always)]
fn add_piece(
    vertices: &mut Vertices,
    fan: &Fan,
    piece: &Piece,
    light: f32,
    [right, left]: [&mut [Stop]; 2],
) {
    let vertex = |vertices: &mut Vertices, stop: &mut Stop| {
        let (depth, last) = (depth(fan, piece, stop.point), stop.vertex as usize);
        // A vertex that has not been painted yet has this piece's look, and can be shared.
        if vertices.is_painted(last) || vertices.places.get(last).is_none_or(|it| it[2] != depth) {
            stop.vertex = vertices.places.len() as u32;
            vertices.places.push([stop.point.x as f32, stop.point.y as f32, depth, light]);
        }
        stop.vertex
    };
    // The sides are climbed in turn, so that no triangle has three points on one ray.
    let (mut on_right, mut on_left) =
        (vertex(vertices, &mut right[0]), vertex(vertices, &mut left[0]));
    for stop in &mut right[1..] {
        let below = std::mem::replace(&mut on_right, vertex(vertices, stop));
        vertices.indices.extend_from_slice(&[below, on_right, on_left]);
    }
    for stop in &mut left[1..] {
        let below = std::mem::replace(&mut on_left, vertex(vertices, stop));
        vertices.indices.extend_from_slice(&[on_right, on_left, below]);
    }
}
