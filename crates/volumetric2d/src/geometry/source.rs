use super::bounds::{Bounds, HalfPlane, Region};
use super::projection::{FULL_TURN, Projection};
use bevy::math::{DAffine2, DMat2, DVec2, dvec2};
use std::f64::consts::{FRAC_PI_4, PI};

/// A cone below this angle is convex, with room for rounding.
pub(super) const NARROW: f64 = 3.0;

/// Everything about a light or viewer that its polygon depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Source {
    pub projection: Projection,
    /// Where a lamp stands, or the middle of the area that the sun is needed for.
    pub origin: DVec2,
    /// The source's own +x in the world: the first ray of a cone, or the way that sunlight travels.
    pub axis: DVec2,
    /// Half the side of the square that bounds the polygon.
    pub radius: f64,
    /// The angle that a lamp covers, anticlockwise from `axis`, if it is less than a turn.
    pub cone: Option<f64>,
    /// A lamp's radius, or the sine of the sun's.
    pub softness: f64,
    pub wall_depth: f64,
}

impl Source {
    pub fn lamp(origin: DVec2, radius: f64) -> Self {
        Self { origin, radius, axis: DVec2::X, ..Self::default() }
    }

    pub fn narrowed(self, facing: DVec2, half_angle: f64) -> Self {
        if half_angle >= PI {
            return self;
        }
        Self {
            axis: DVec2::from_angle(-half_angle).rotate(facing),
            cone: Some(2.0 * half_angle),
            ..self
        }
    }

    /// The middle ray of a cone, or zero for a lamp that shines all round.
    pub fn facing(self) -> DVec2 {
        self.cone.map_or(DVec2::ZERO, |angle| DVec2::from_angle(0.5 * angle).rotate(self.axis))
    }

    /// The direction at which a lamp's rays end.
    pub fn last_direction(self) -> f64 {
        self.cone.map_or(FULL_TURN, |angle| Projection::Radial.direction(DVec2::from_angle(angle)))
    }

    pub fn to_world(self) -> DAffine2 {
        DAffine2::from_cols(self.axis, self.axis.perp(), self.origin)
    }

    pub fn to_local(self) -> DAffine2 {
        let turn = DMat2::from_cols(self.axis, self.axis.perp()).transpose();
        DAffine2::from_mat2_translation(turn, -(turn * self.origin))
    }

    pub fn local(self, point: DVec2) -> DVec2 {
        (self.axis * dvec2(1.0, -1.0)).rotate(point - self.origin)
    }

    #[inline]
    pub fn world(self, point: DVec2) -> DVec2 {
        self.origin + self.axis.rotate(point)
    }

    /// What lies to the left of a line that is given in the source's frame.
    pub fn left_of(self, point: DVec2, along: DVec2) -> HalfPlane {
        HalfPlane::left_of(self.world(point), self.axis.rotate(along))
    }

    /// How far to the side the sun's outermost rays drift, for each unit that they travel.
    pub fn spread(self) -> f64 {
        self.softness / (1.0 - self.softness * self.softness).sqrt()
    }

    /// The part of the world that it lights. For the sun, that is the area that it is needed for.
    pub fn lit_region(self) -> Region {
        let mut reach = Bounds::square(DVec2::ZERO, self.radius);
        let mut sides = [HalfPlane::default(); 3];
        match (self.projection, self.cone) {
            (Projection::Radial, Some(angle)) if angle < NARROW => {
                let last = DVec2::from_angle(angle);
                sides[0] = self.left_of(DVec2::ZERO, DVec2::X);
                sides[1] = self.left_of(DVec2::ZERO, -last);
                if angle < FRAC_PI_4 {
                    let max = dvec2(1.0, last.y / last.x) * self.radius;
                    reach = Bounds { min: DVec2::ZERO, max };
                }
            }
            (Projection::Radial, _) => {}
            (Projection::Parallel, _) => {
                sides = Self { softness: 0.0, ..self }.region().sides;
            }
        }
        Region { bounds: reach.transformed(&self.to_world()), sides }
    }

    /// The part of the world where an obstacle could change its light.
    pub fn region(self) -> Region {
        match self.projection {
            // A corner outside a cone can still throw a penumbra into it.
            Projection::Radial if self.softness > 0.0 => Self { cone: None, ..self }.lit_region(),
            Projection::Radial => self.lit_region(),
            Projection::Parallel => {
                let (far, spread) = (DVec2::splat(self.radius), self.spread());
                let sides = [
                    self.left_of(far, DVec2::Y),
                    self.left_of(far, dvec2(-1.0, spread)),
                    self.left_of(far.with_y(-far.y), dvec2(1.0, spread)),
                ];
                Region { bounds: Bounds::EVERYTHING, sides }
            }
        }
    }

    /// How far light travels before it can reach a rectangle of the world. Only the order counts.
    pub fn distance_to(self, bounds: Bounds) -> f64 {
        match self.projection {
            Projection::Radial => {
                self.origin.max(bounds.min).min(bounds.max).distance_squared(self.origin)
            }
            Projection::Parallel => bounds.least_along(self.axis) - self.origin.dot(self.axis),
        }
    }
}
