use crate::invalid::{self, Invalid};
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use std::f64::consts::{FRAC_PI_2, PI};

/// A set out of 32 layers. On a grid or shape, the layers that it is on: layer 0 if it has none.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
pub struct OccluderLayers(pub u32);

impl OccluderLayers {
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);
    /// No layer.
    pub const NONE: Self = Self(0);

    /// One layer, from 0 to 31. Any other number gives none.
    pub const fn layer(layer: u32) -> Self {
        Self(1u32.unbounded_shl(layer))
    }

    /// These layers and one more.
    pub const fn with(self, layer: u32) -> Self {
        Self(self.0 | Self::layer(layer).0)
    }

    /// These layers but one.
    pub const fn without(self, layer: u32) -> Self {
        Self(self.0 & !Self::layer(layer).0)
    }
}

impl Default for OccluderLayers {
    fn default() -> Self {
        Self::layer(0)
    }
}

/// The outline of an [`Occluder2d`]. Each converts from the Bevy primitive that it holds.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub enum OccluderShape {
    /// A box.
    Rectangle(Rectangle),
    /// Taken as a polygon of 32 to 256 sides, by its size.
    Circle(Circle),
    /// Upright, with ends like a circle's.
    Capsule(Capsule2d),
    /// Convex or concave, in either winding, with at least three points.
    Polygon(Polygon),
    /// A thin wall or pane with at least two points. It has no inside to light.
    Polyline(Polyline2d),
}

macro_rules! shape_from {
    ($($variant:ident($primitive:ty)),*) => {$(
        impl From<$primitive> for OccluderShape {
            fn from(primitive: $primitive) -> Self {
                Self::$variant(primitive)
            }
        }
    )*};
}
shape_from!(
    Rectangle(Rectangle),
    Circle(Circle),
    Capsule(Capsule2d),
    Polygon(Polygon),
    Polyline(Polyline2d)
);

/// A free shape that stops or tints light. It may move, turn, stretch and overlap anything.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Transform, Visibility)]
pub struct Occluder2d {
    /// The outline, before the transform.
    pub shape: OccluderShape,
    /// The colour that light is multiplied by on its way through, or `None` to stop it.
    pub glass: Option<Color>,
}

impl Occluder2d {
    /// A shape that stops light.
    pub fn new(shape: impl Into<OccluderShape>) -> Self {
        Self { shape: shape.into(), glass: None }
    }

    /// A shape that tints light.
    pub fn glass(shape: impl Into<OccluderShape>, color: impl Into<Color>) -> Self {
        Self { shape: shape.into(), glass: Some(color.into()) }
    }
}

impl OccluderShape {
    pub(crate) fn is_closed(&self) -> bool {
        !matches!(self, Self::Polyline(_))
    }

    /// Replaces `points` with the corners. Curves get more of them the more they are enlarged.
    pub(crate) fn trace(&self, enlargement: f64, points: &mut Vec<DVec2>) -> Result<(), Invalid> {
        points.clear();
        let mut rounded = |radius: f32, half_length: f32| {
            let (radius, half_length) = (
                f64::from(invalid::positive("the radius", radius)?),
                f64::from(invalid::non_negative("the length", half_length)?),
            );
            // Keeps within a tenth of a unit of the true curve, which is a pixel's tenth in most games.
            let steps =
                2 * (FRAC_PI_2 / (0.8 / (radius * enlargement)).sqrt()).clamp(8.0, 64.0) as u32;
            let ends = if half_length > 0.0 { steps + 1 } else { steps };
            let arc = (0..ends).map(|step| {
                DVec2::from_angle(PI * f64::from(step) / f64::from(steps)) * radius
                    + dvec2(0.0, half_length)
            });
            points.extend(arc.clone().chain(arc.map(|point| -point)));
            Ok(())
        };
        match self {
            Self::Circle(circle) => rounded(circle.radius, 0.0),
            Self::Capsule(capsule) => rounded(capsule.radius, capsule.half_length),
            Self::Rectangle(Rectangle { half_size }) => {
                let half = vec2(
                    invalid::positive("the half width", half_size.x)?,
                    invalid::positive("the half height", half_size.y)?,
                );
                points.extend(
                    [half, half.with_x(-half.x), -half, half.with_y(-half.y)]
                        .map(|corner| corner.as_dvec2()),
                );
                Ok(())
            }
            Self::Polygon(Polygon { vertices }) | Self::Polyline(Polyline2d { vertices }) => {
                for &vertex in vertices {
                    points.push(
                        invalid::require(vertex.is_finite(), "each point", "finite", vertex)?
                            .as_dvec2(),
                    );
                }
                points.dedup();
                let (least, wanted) =
                    if self.is_closed() { (3, "at least 3") } else { (2, "at least 2") };
                invalid::require(
                    points.len() >= least,
                    "the number of distinct points",
                    wanted,
                    points.len(),
                )
                .map(drop)
            }
        }
    }
}
