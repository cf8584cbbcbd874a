use bevy::math::{DVec2, dvec2};

/// The direction that ends one turn around a lamp.
pub(crate) const FULL_TURN: f64 = 4.0;

/// How the rays of a source are numbered, in the source's own frame.
///
/// A *direction* names a ray and grows to the left. *Nearness* says how soon a ray meets a line.
/// It is linear in the ray, so lamps and the sun share all the code that compares edges.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Projection {
    /// Rays leave the origin. Directions run from 0 to [`FULL_TURN`] around the diamond
    /// `|x| + |y| = 1`, and nearness is one over the distance in that measure.
    #[default]
    Radial,
    /// Rays run along +x. The direction is y and the nearness is −x.
    Parallel,
}

/// A line that no ray runs along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Line(pub DVec2);

impl Line {
    #[inline]
    pub fn nearness(self, ray: DVec2) -> f64 {
        self.0.dot(ray)
    }
}

/// The part of a line that the rays from one direction to another meet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub from: f64,
    pub to: f64,
    pub line: Line,
}

impl Segment {
    /// The part that lies between two directions, if any does.
    pub fn within(self, from: f64, to: f64) -> Option<Self> {
        let part = Self { from: self.from.max(from), to: self.to.min(to), ..self };
        (part.from < part.to).then_some(part)
    }
}

impl Projection {
    #[inline]
    pub fn direction(self, point: DVec2) -> f64 {
        match self {
            Self::Radial => {
                let x = point.x / (point.abs().element_sum() + f64::MIN_POSITIVE);
                if point.y >= 0.0 { 1.0 - x } else { 3.0 + x }
            }
            Self::Parallel => point.y,
        }
    }

    #[inline]
    pub fn ray(self, direction: f64) -> DVec2 {
        match self {
            Self::Radial => {
                let x = (direction - 2.0).abs() - 1.0;
                dvec2(x, (1.0 - x.abs()).copysign(2.0 - direction))
            }
            Self::Parallel => dvec2(1.0, direction),
        }
    }

    /// The way that light travels at `point`. For a lamp it is as long as the way so far.
    pub fn heading(self, point: DVec2) -> DVec2 {
        match self {
            Self::Radial => point,
            Self::Parallel => DVec2::X,
        }
    }

    /// Where the ray in `direction` meets `line`.
    #[inline]
    pub fn hit(self, direction: f64, line: Line) -> DVec2 {
        self.hit_along(self.ray(direction), line)
    }

    #[inline]
    pub fn hit_along(self, ray: DVec2, line: Line) -> DVec2 {
        match self {
            Self::Radial => ray / line.nearness(ray),
            Self::Parallel => dvec2(-line.nearness(ray), ray.y),
        }
    }

    /// The line through `point` and along `along`, unless it is seen edge on.
    #[inline]
    pub fn line(self, point: DVec2, along: DVec2) -> Option<Line> {
        let length = along.abs().element_sum();
        match self {
            Self::Radial => {
                let offset = along.perp_dot(point);
                let edge_on = offset.abs() <= 1e-13 * length * point.abs().element_sum();
                (!edge_on).then(|| Line(along.perp() * offset.recip()))
            }
            Self::Parallel => (along.y.abs() > 1e-6 * length).then(|| {
                let slope = along.x / along.y;
                Line(dvec2(slope * point.y - point.x, -slope))
            }),
        }
    }

    /// Zero on `line`, growing behind it, and linear in `point` so that a GPU can interpolate it.
    pub fn behind(self, line: Line, point: DVec2) -> f64 {
        match self {
            Self::Radial => line.nearness(point) - 1.0,
            Self::Parallel => point.x + line.nearness(self.ray(point.y)),
        }
    }

    /// Whether rays enter, rather than leave, a solid that lies to the left of `a` → `b`.
    pub fn faces_source(self, a: DVec2, b: DVec2) -> bool {
        self.heading(a).perp_dot(b - a) < 0.0
    }

    /// The directions that an edge covers; in two parts if it crosses a lamp's first ray.
    #[inline]
    pub fn directions(self, a: DVec2, b: DVec2) -> impl Iterator<Item = [f64; 2]> {
        let (first, last) = if self.faces_source(a, b) { (b, a) } else { (a, b) };
        let (from, to) = (self.direction(first), self.direction(last));
        let wraps = self == Self::Radial && from - to > 1.0;
        let parts = if wraps { [[from, FULL_TURN], [0.0, to]] } else { [[from, to], [0.0; 2]] };
        parts.into_iter().filter(|[from, to]| from < to)
    }

    /// The edge between two points, in the parts of [`directions`](Self::directions).
    pub fn segments(self, a: DVec2, b: DVec2) -> impl Iterator<Item = Segment> {
        let line = self.line(a, b - a);
        self.directions(a, b).filter_map(move |[from, to]| Some(Segment { from, to, line: line? }))
    }

    /// The direction at which `a` and `b` swap places, if that is between `from` and `to`.
    #[inline]
    pub fn crossing(self, a: Line, b: Line, from: f64, to: f64) -> Option<f64> {
        let (first, last) = (self.ray(from), self.ray(to));
        let lead = Line(a.0 - b.0);
        let (before, after) = (lead.nearness(first), lead.nearness(last));
        if before * after >= 0.0 {
            return None;
        }
        let direction = self.direction(first.lerp(last, before / (before - after)));
        (from < direction && direction < to).then_some(direction)
    }
}
