use super::obstacle::Bounds;
use super::penumbra::past_corner;
use super::pieces::{Column, Piece};
use super::profile::{Profile, Span};
use super::projection::{FULL_TURN, Line, Projection};
use super::smoothstep;
use super::source::Source;
use bevy::ecs::entity::Entity;
use bevy::math::{DVec2, Vec2, Vec3, dvec2};
use smallvec::SmallVec;

/// The part of an occluder's border that a source reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// The end that the source sees on its right.
    pub start: Vec2,
    /// The end that the source sees on its left.
    pub end: Vec2,
    /// The grid or shape that the edge belongs to.
    pub occluder: Entity,
}

/// What one light or viewer sees. All points are in world space.
///
/// The polygons fill the square around the source's range, turned to match a cone or the sun.
/// They are empty for a source that is hidden or inside a wall.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    pub(crate) source: Source,
    /// The bounds of the polygon, in the source's frame.
    pub(crate) reach: Bounds,
    pub(super) tolerance: f64,
    /// The source's softness, after shrinking to keep clear of corners.
    pub(crate) softness: f64,
    pub(super) profile: Profile,
    pub(crate) columns: Vec<Column>,
    pub(crate) pieces: Vec<Piece>,
}

impl Sight {
    /// Whether nothing at all is seen.
    pub fn is_dark(&self) -> bool {
        self.profile.spans.is_empty()
    }

    /// Whether `point` is in range, in the cone and in no shadow. Glass hides nothing.
    pub fn contains(&self, point: Vec2) -> bool {
        let (projection, point) = (self.source.projection, self.local(point));
        let in_range = match projection {
            Projection::Radial => point.length() <= self.source.radius,
            Projection::Parallel => self.reach.touches(Bounds::square(point, 0.0)),
        };
        // A point on a lit face counts as seen.
        let short = point - projection.heading(point).normalize_or_zero() * 2.0 * self.tolerance;
        in_range
            && self
                .profile
                .span_at(projection.direction(point))
                .is_some_and(|span| projection.behind(span.line, short) <= 0.0)
    }

    /// The corners of the lit polygon, anticlockwise.
    pub fn lit_polygon(&self) -> Vec<Vec2> {
        let mut corners = self.corners(|corner| self.world(corner));
        // Edges that meet give their corner twice. Overwriting it is quicker than testing first.
        let (mut count, mut last) = (0, u64::MAX);
        for index in 0..corners.len() {
            let corner = corners[index];
            let bits = u64::from(corner.x.to_bits()) | u64::from(corner.y.to_bits()) << 32;
            corners[count] = corner;
            count += usize::from(std::mem::replace(&mut last, bits) != bits);
        }
        corners.truncate(count);
        corners
    }

    /// The area of the lit polygon.
    pub fn area(&self) -> f64 {
        let corners = self.corners(|corner| corner);
        0.5 * corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .map(|(a, &b)| a.perp_dot(b))
            .sum::<f64>()
    }

    /// The edges that cast the shadows, from the source's right to its left.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.walls().map(|(span, to, occluder)| Edge {
            start: self.world(self.hit(span.start, span.line)),
            end: self.world(self.hit(to, span.line)),
            occluder,
        })
    }

    /// The shadow of each of the [`edges`](Self::edges), anticlockwise: the edge's start, the
    /// stretch of the bounds behind it with any corners, and the edge's end.
    pub fn shadow_polygons(&self) -> impl Iterator<Item = SmallVec<[Vec2; 6]>> {
        self.walls().map(|(span, to, _)| {
            let is_lamp = self.source.projection == Projection::Radial;
            let corners = (0..8)
                .map(|corner| f64::from(corner) + 0.5)
                .filter(|&corner| is_lamp && span.start < corner && corner < to);
            let stretch = [span.start]
                .into_iter()
                .chain(corners)
                .chain([to])
                .map(|direction| self.on_bounds(direction));
            let points = [self.hit(span.start, span.line)]
                .into_iter()
                .chain(stretch)
                .chain([self.hit(to, span.line)]);
            points.map(|point| self.world(point)).collect()
        })
    }

    pub(crate) fn clear(&mut self) {
        self.profile.spans.clear();
        self.columns.clear();
        self.pieces.clear();
    }

    pub(crate) fn local(&self, point: Vec2) -> DVec2 {
        (self.source.axis * dvec2(1.0, -1.0)).rotate(point.as_dvec2() - self.source.origin)
    }

    /// The line at which the sun's columns start. A lamp's start at the lamp.
    pub(crate) fn start_line(&self) -> Option<Line> {
        (self.source.projection == Projection::Parallel)
            .then_some(Line(dvec2(-self.reach.min.x, 0.0)))
    }

    /// The share of each colour that shadows, glass and walls let through to a point in the
    /// source's frame. `light.wgsl` draws the same.
    pub(crate) fn transmission(&self, point: DVec2) -> Vec3 {
        let projection = self.source.projection;
        let direction = projection.direction(point);
        let column = self.columns.get(self.columns.partition_point(|column| column.to < direction));
        let pieces = column
            .filter(|column| column.from <= direction)
            .map_or(&[][..], |column| &self.pieces[column.pieces.clone()]);
        let Some(piece) = pieces.iter().find(|piece| projection.behind(piece.far, point) <= 0.0)
        else {
            return Vec3::ZERO;
        };
        // Inside a wall, the light is what arrived at its face, fading with depth.
        let (arrival, fade) = match piece.entry.filter(|_| piece.in_wall) {
            Some(face) => {
                let arrival = projection.hit(direction, face);
                (
                    arrival,
                    smoothstep((1.0 - arrival.distance(point) / self.source.wall_depth) as f32),
                )
            }
            None => (point, 1.0),
        };
        let shades = piece
            .corners
            .iter()
            .flatten()
            .map(|&corner| past_corner(projection, corner, self.softness, arrival));
        piece.tint * fade * shades.product::<f32>()
    }

    #[inline]
    fn world(&self, point: DVec2) -> Vec2 {
        (self.source.origin + self.source.axis.rotate(point)).as_vec2()
    }

    /// Directions may run past a full turn, for an edge that crosses a lamp's first ray.
    fn unwound(&self, direction: f64) -> f64 {
        if self.profile.is_ring() && direction > FULL_TURN {
            direction - FULL_TURN
        } else {
            direction
        }
    }

    fn hit(&self, direction: f64, line: Line) -> DVec2 {
        self.source.projection.hit(self.unwound(direction), line)
    }

    fn on_bounds(&self, direction: f64) -> DVec2 {
        let ray = self.source.projection.ray(self.unwound(direction));
        match self.source.projection {
            Projection::Radial => ray * self.source.radius / ray.abs().max_element(),
            Projection::Parallel => dvec2(self.source.radius, direction),
        }
    }

    /// Both ends of each span, then whatever closes the polygon. `place` takes them from the
    /// source's frame.
    #[inline]
    fn corners<T: Copy>(&self, place: impl Fn(DVec2) -> T) -> Vec<T> {
        let (projection, spans) = (self.source.projection, &self.profile.spans);
        let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return Vec::new() };
        let mut corners = Vec::with_capacity(2 * spans.len() + 2);
        corners.resize(2 * spans.len() - 1, place(projection.hit(first.start, first.line)));
        let joints = corners[1..].as_chunks_mut().0.iter_mut().zip(spans.array_windows());
        for ([end, start], [before, after]) in joints {
            let ray = projection.ray(after.start);
            *end = place(projection.hit_along(ray, before.line));
            *start = place(projection.hit_along(ray, after.line));
        }
        corners.push(place(projection.hit(self.profile.end, last.line)));
        match self.start_line() {
            Some(line) => corners.extend(
                [self.reach.max.y, self.reach.min.y].map(|side| place(projection.hit(side, line))),
            ),
            None if self.profile.is_ring() => {}
            None => corners.push(place(DVec2::ZERO)),
        }
        corners
    }

    /// The spans that end on an occluder, with the two halves at a lamp's first ray joined.
    fn walls(&self) -> impl Iterator<Item = (Span, f64, Entity)> {
        let is_split = self.profile.is_ring()
            && matches!(
                self.profile.spans[..],
                [first, .., last] if (first.line, first.occluder) == (last.line, last.occluder)
            );
        self.profile.iter().skip(usize::from(is_split)).filter_map(move |(span, to)| {
            let rest = if is_split && to == FULL_TURN { self.profile.end_of(0) } else { 0.0 };
            Some((span, to + rest, span.occluder?))
        })
    }
}
