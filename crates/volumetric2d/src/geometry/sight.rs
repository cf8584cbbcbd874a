use super::bounds::Bounds;
use super::disc::Side;
use super::outline::is_same_place;
use super::pieces::{Column, Pieces};
use super::profile::Span;
use super::projection::{FULL_TURN, Line, Projection};
use super::scan::Scan;
use super::source::Source;
use bevy::ecs::entity::Entity;
use bevy::math::{DVec2, Vec2, dvec2};
use smallvec::SmallVec;
use std::ops::Range;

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
    pub(super) scan: Scan,
    /// The light from the source's centre, then that which bends round corners.
    pub(crate) fans: Vec<Fan>,
    pub(crate) pieces: Pieces,
}

/// Rays that leave one point, or the sun's, and the columns that they are cut into.
#[derive(Clone, Debug)]
pub(crate) struct Fan {
    pub projection: Projection,
    /// Its own frame, within the sight's.
    pub origin: DVec2,
    pub axis: DVec2,
    /// For light that bends round a corner, the side on which it joins the fan that it comes from.
    pub side: Option<Side>,
    pub last_ray: DVec2,
    /// The line at which its pieces begin, unless they do at its origin.
    pub start: Option<Line>,
    pub columns: Range<usize>,
}

impl Default for Fan {
    fn default() -> Self {
        Self {
            projection: Projection::Radial,
            origin: DVec2::ZERO,
            axis: DVec2::X,
            side: None,
            last_ray: DVec2::X,
            start: None,
            columns: 0..0,
        }
    }
}

impl Fan {
    #[inline]
    pub fn to_sight(&self, point: DVec2) -> DVec2 {
        self.origin + self.axis.rotate(point)
    }

    #[inline]
    pub fn to_own(&self, point: DVec2) -> DVec2 {
        (self.axis * dvec2(1.0, -1.0)).rotate(point - self.origin)
    }
}

impl Sight {
    /// Whether nothing at all is seen.
    pub fn is_dark(&self) -> bool {
        self.scan.profile.spans.is_empty()
    }

    /// Whether `point` is in range, in the cone and in no shadow. Glass hides nothing.
    ///
    /// The very position of an entity is not hidden by the entity's own shape, or a descendant's.
    pub fn contains(&self, point: Vec2) -> bool {
        let Scan { source, reach, profile, anchors, .. } = &self.scan;
        let (point, local) = (point.as_dvec2(), source.local(point.as_dvec2()));
        let in_range = match source.projection {
            Projection::Radial => local.length() <= source.radius,
            Projection::Parallel => {
                reach.contains(local) && source.region().sides.iter().all(|it| it.contains(point))
            }
        };
        let is_anchor_of = |shape: Entity| {
            let rest = &anchors[anchors.partition_point(|&(id, _)| id < shape)..];
            rest.iter().take_while(|it| it.0 == shape).any(|it| is_same_place(it.1, point))
        };
        let in_the_way = || profile.span_at(source.projection.direction(local))?.occluder;
        in_range && (self.scan.reaches(local) || in_the_way().is_some_and(is_anchor_of))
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
            let is_lamp = self.scan.source.projection == Projection::Radial;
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

    /// Whether a rectangle of the world touches a sun's polygon, which is wider than its region.
    pub(crate) fn is_sun_over(&self, bounds: Bounds) -> bool {
        let Scan { source, reach, .. } = self.scan;
        source.projection == Projection::Parallel
            && bounds.transformed(&source.to_local()).touches(reach)
    }

    pub(crate) fn source(&self) -> Source {
        self.scan.source
    }

    pub(crate) fn columns(&self, fan: &Fan) -> &[Column] {
        &self.pieces.columns[fan.columns.clone()]
    }

    pub(crate) fn clear(&mut self) {
        self.scan.profile.spans.clear();
        self.fans.clear();
        self.pieces.columns.clear();
        self.pieces.pieces.clear();
        self.pieces.links.clear();
    }

    #[inline]
    fn world(&self, point: DVec2) -> Vec2 {
        self.scan.source.world(point).as_vec2()
    }

    /// Directions may run past a full turn, for an edge that crosses a lamp's first ray.
    fn unwound(&self, direction: f64) -> f64 {
        if self.scan.profile.is_ring() && direction > FULL_TURN {
            direction - FULL_TURN
        } else {
            direction
        }
    }

    fn hit(&self, direction: f64, line: Line) -> DVec2 {
        self.scan.source.projection.hit(self.unwound(direction), line)
    }

    fn on_bounds(&self, direction: f64) -> DVec2 {
        let ray = self.scan.source.projection.ray(self.unwound(direction));
        match self.scan.source.projection {
            Projection::Radial => ray * self.scan.source.radius / ray.abs().max_element(),
            Projection::Parallel => dvec2(self.scan.source.radius, direction),
        }
    }

    /// Both ends of each span, then whatever closes the polygon. `place` takes them from the
    /// source's frame.
    #[inline]
    fn corners<T: Copy>(&self, place: impl Fn(DVec2) -> T) -> Vec<T> {
        let (projection, spans) = (self.scan.source.projection, &self.scan.profile.spans);
        let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return Vec::new() };
        let mut corners = Vec::with_capacity(2 * spans.len() + 2);
        corners.resize(2 * spans.len() - 1, place(projection.hit(first.start, first.line)));
        let joints = corners[1..].as_chunks_mut().0.iter_mut().zip(spans.array_windows());
        for ([end, start], [before, after]) in joints {
            let ray = projection.ray(after.start);
            *end = place(projection.hit_along(ray, before.line));
            *start = place(projection.hit_along(ray, after.line));
        }
        corners.push(place(projection.hit(self.scan.profile.end, last.line)));
        match projection {
            Projection::Parallel => {
                let [lower, .., upper] = self.scan.reach.corners();
                corners.extend([upper, lower].map(place));
            }
            Projection::Radial if self.scan.profile.is_ring() => {}
            Projection::Radial => corners.push(place(DVec2::ZERO)),
        }
        corners
    }

    /// The spans that end on an occluder, with the two halves at a lamp's first ray joined.
    fn walls(&self) -> impl Iterator<Item = (Span, f64, Entity)> {
        let is_split = self.scan.profile.is_ring()
            && matches!(
                self.scan.profile.spans[..],
                [first, .., last] if (first.line, first.occluder) == (last.line, last.occluder)
            );
        self.scan.profile.iter().skip(usize::from(is_split)).filter_map(move |(span, to)| {
            let rest = if is_split && to == FULL_TURN { self.scan.profile.end_of(0) } else { 0.0 };
            Some((span, to + rest, span.occluder?))
        })
    }
}
