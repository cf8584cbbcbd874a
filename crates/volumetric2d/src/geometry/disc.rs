//! The face of a lamp or of the sun, and how much of it a corner hides.

use super::profile::Profile;
use super::projection::Projection;
use super::source::Source;
use bevy::math::{DMat2, DVec2};
use std::f64::consts::PI;

/// The widest slice, in radians, by which the hidden part of a lamp is summed.
const SLICE: f64 = 0.05;
/// A corner is no sharper than this, which keeps its numbers within an `f32`.
const MOST_GAIN: f64 = 1e6;

/// The side of a corner on which light passes it, looking from the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// 1 for anticlockwise.
    pub fn sign(self) -> f64 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }
}

/// A source's face, in its own frame.
#[derive(Clone, Copy, Debug)]
pub(super) enum Disc {
    /// A lamp is an ellipse, which `to_round` turns into a circle of radius 1.
    Lamp {
        centre: DVec2,
        to_round: DMat2,
    },
    Sun {
        sine: f64,
    },
}

impl Disc {
    /// The part of a lamp that its centre cannot see does not shine. The rest is taken as the
    /// ellipse with the same centre and spread, so a torch on a wall is as bright as any other.
    pub fn new(source: Source, profile: &Profile) -> Self {
        let (radius, projection) = (source.softness, source.projection);
        if projection == Projection::Parallel {
            return Self::Sun { sine: radius };
        }
        // The area and its first and second moments, for a radius of 1.
        let (mut area, mut first, mut second) = (PI, DVec2::ZERO, DMat2::IDENTITY * (PI / 4.0));
        for (span, to) in profile.iter() {
            let nearness = span.line.0 * radius;
            if span.occluder.is_none() || nearness.length_squared() <= 1.0 {
                continue;
            }
            let [start, end] = [span.start, to].map(|side| projection.ray(side).normalize());
            let angle = start.perp_dot(end).abs().atan2(start.dot(end));
            let count = (angle / SLICE).ceil();
            for slice in 0..count as u32 {
                let width = angle / count;
                let way = DVec2::from_angle((f64::from(slice) + 0.5) * width).rotate(start);
                let wall = nearness.dot(way).max(1.0).recip();
                area -= width * (1.0 - wall.powi(2)) / 2.0;
                first -= way * (width * (1.0 - wall.powi(3)) / 3.0);
                second -= outer(way) * (width * (1.0 - wall.powi(4)) / 4.0);
            }
        }
        if area < 1e-3 {
            // It is boxed in, and too little is left to measure.
            let to_round = DMat2::IDENTITY * (1e3 / radius);
            return Self::Lamp { centre: DVec2::ZERO, to_round };
        }
        let centre = first / area;
        let spread = (second / area - outer(centre)) * 4.0;
        // The ellipse is the square root of that, taken by Cholesky's method.
        let x = spread.x_axis.x.max(1e-4).sqrt();
        let lean = spread.x_axis.y / x;
        let y = (spread.y_axis.y - lean * lean).max(1e-4).sqrt();
        let from_round = DMat2::from_cols_array(&[x, lean, 0.0, y]);
        Self::Lamp { centre: centre * radius, to_round: from_round.inverse() / radius }
    }

    pub fn corner(self, point: DVec2, side: Side) -> Corner {
        let (along, across, gain) = match self {
            Self::Sun { sine } => (DVec2::X, DVec2::Y, sine.recip()),
            Self::Lamp { centre, to_round } => {
                let round = to_round * (point - centre);
                let (way, distance) = (round.normalize_or(DVec2::X), round.length());
                let [along, across] = [way, way.perp()].map(|axis| to_round.transpose() * axis);
                // A corner within the lamp still fades out in a quarter turn to either side.
                let across = across * distance.clamp(1e-3, 1.0);
                let scale = along.length().recip();
                (along * scale, across * scale, distance)
            }
        };
        Corner { point, along, across: across * side.sign(), gain: gain.clamp(1.0, MOST_GAIN) }
    }
}

fn outer(vector: DVec2) -> DMat2 {
    DMat2::from_cols(vector * vector.x, vector * vector.y)
}

/// A corner that hides part of the source from points beyond it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub point: DVec2,
    /// With an offset from the corner, these give how far it is beyond, and toward the lit side.
    pub along: DVec2,
    pub across: DVec2,
    /// One over the sine of half the penumbra's angle.
    pub gain: f64,
}

impl Corner {
    /// Where the line from `point` past the corner crosses the source: −1 at the edge where all
    /// of it is hidden, and 1 or more where none is.
    pub fn clearance(&self, point: DVec2) -> f64 {
        self.clearance_along(point - self.point)
    }

    pub fn clearance_along(&self, way: DVec2) -> f64 {
        let (across, along) = (self.across.dot(way), self.along.dot(way));
        if along > 0.0 {
            self.gain * across / (across * across + along * along).sqrt()
        } else {
            1.0
        }
    }

    /// The way from the corner along which the source is just wholly hidden.
    pub fn dark_rim(&self) -> DVec2 {
        let sine = self.gain.recip();
        let forms = DMat2::from_cols(self.across, self.along).transpose();
        (forms.inverse() * DVec2::new(-sine, (1.0 - sine * sine).sqrt())).normalize()
    }
}

/// The share of a disc that a line hides at a [`Corner::clearance`]. `light.wgsl` draws the same.
pub(super) fn hidden_share(clearance: f64) -> f64 {
    let offset = clearance.clamp(-1.0, 1.0);
    (offset.acos() - offset * (1.0 - offset * offset).sqrt()) / PI
}
