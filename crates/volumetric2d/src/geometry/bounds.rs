//! Simple areas that say which obstacles need no closer look.

use bevy::math::{DAffine2, DVec2, dvec2};

/// An upright rectangle that includes its border.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Default for Bounds {
    /// Holds nothing.
    fn default() -> Self {
        Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY }
    }
}

impl Bounds {
    pub const EVERYTHING: Self = Self { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };

    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points
            .into_iter()
            .fold(Self::default(), |bounds, point| bounds.union(Self::square(point, 0.0)))
    }

    pub fn square(centre: DVec2, half_side: f64) -> Self {
        Self { min: centre - half_side, max: centre + half_side }
    }

    pub fn is_empty(self) -> bool {
        !self.touches(self)
    }

    pub fn centre(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// Anticlockwise.
    pub fn corners(self) -> [DVec2; 4] {
        [self.min, dvec2(self.max.x, self.min.y), self.max, dvec2(self.min.x, self.max.y)]
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn holds(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    pub fn contains(self, point: DVec2) -> bool {
        self.touches(Self::square(point, 0.0))
    }

    /// The least value of `way · point` in here.
    pub fn least_along(self, way: DVec2) -> f64 {
        (way * self.min).min(way * self.max).element_sum()
    }

    pub fn transformed(self, transform: &DAffine2) -> Self {
        let centre = transform.transform_point2(self.centre());
        let half_size = transform.matrix2.abs() * (0.5 * self.size());
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// How far apart `f32` rounding may leave things in here that were meant to touch.
    pub fn rounding(self) -> f64 {
        4.0 * f64::from(f32::EPSILON) * self.min.abs().max(self.max.abs()).max_element()
    }

    /// Grown by its [`rounding`](Self::rounding).
    pub fn padded(self) -> Self {
        self.grown(self.rounding())
    }
}

/// The points for which `outward · point ≤ offset`. The default holds everything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HalfPlane {
    pub outward: DVec2,
    pub offset: f64,
}

impl HalfPlane {
    /// What lies to the left of the line through `point` and along `along`.
    pub fn left_of(point: DVec2, along: DVec2) -> Self {
        Self { outward: -along.perp(), offset: point.perp_dot(along) }
    }

    pub fn contains(self, point: DVec2) -> bool {
        self.outward.dot(point) <= self.offset
    }

    pub fn touches(self, bounds: Bounds) -> bool {
        bounds.least_along(self.outward) <= self.offset
    }
}

/// A convex area: a rectangle that is cut by up to three lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Region {
    pub bounds: Bounds,
    pub sides: [HalfPlane; 3],
}

impl From<Bounds> for Region {
    fn from(bounds: Bounds) -> Self {
        Self { bounds, ..Self::default() }
    }
}

impl Region {
    /// May also be true for a rectangle that is just beyond a corner.
    #[inline]
    pub fn touches(&self, bounds: Bounds) -> bool {
        self.bounds.touches(bounds) && self.sides.iter().all(|side| side.touches(bounds))
    }

    /// Grown by at least `margin`.
    pub fn grown(mut self, margin: f64) -> Self {
        for side in &mut self.sides {
            side.offset += margin * side.outward.abs().element_sum();
        }
        Self { bounds: self.bounds.grown(margin), ..self }
    }
}
