use super::obstacle::Bounds;
use super::projection::Projection;
use bevy::math::{DAffine2, DMat2, DVec2, dvec2};
use std::f64::consts::{PI, SQRT_2};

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

    pub fn to_world(self) -> DAffine2 {
        DAffine2::from_cols(self.axis, self.axis.perp(), self.origin)
    }

    pub fn to_local(self) -> DAffine2 {
        let turn = DMat2::from_cols(self.axis, self.axis.perp()).transpose();
        DAffine2::from_mat2_translation(turn, -(turn * self.origin))
    }

    /// Where, in the source's frame, an obstacle could matter, given that all lie within `world`.
    pub fn local_reach(self, world: Bounds) -> Bounds {
        let square = Bounds::square(DVec2::ZERO, self.radius);
        if self.projection == Projection::Radial || world.is_empty() {
            return square;
        }
        let upstream = (world.transformed(&self.to_local()).min.x - self.radius).min(-self.radius);
        let spread = self.softness / (1.0 - self.softness * self.softness).sqrt();
        let half_width = self.radius + spread * (self.radius - upstream);
        Bounds { min: dvec2(upstream, -half_width), max: dvec2(self.radius, half_width) }
    }

    /// No point of the polygon is further along its ray than this.
    pub fn horizon(self) -> f64 {
        self.radius * SQRT_2
    }
}
