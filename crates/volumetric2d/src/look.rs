//! How bright a light is before anything is in its way. `light.wgsl` draws the same.

use crate::cookie;
use crate::geometry::smoothstep;
use bevy::prelude::*;

/// Everything about a light that leaves its polygon alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    /// Linear, with the intensity.
    pub color: Vec3,
    /// One over the radius, or 0 for the sun.
    pub inverse_radius: f32,
    /// `a·R` of the inverse-square falloff, or 0 for the linear one.
    pub steepness: f32,
    /// The transform's +x in the world.
    pub facing: Vec2,
    /// −1 if the transform mirrors, and 1 otherwise.
    pub handedness: f32,
    pub cone: Cone,
    pub cookie: Option<AssetId<Image>>,
    pub haze: f32,
}

/// The fade at the side of a spot light, by the cosine of the angle from its axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    pub outer_cosine: f32,
    pub sharpness: f32,
}

impl Cone {
    pub const ALL_ROUND: Self = Self { outer_cosine: -2.0, sharpness: 1.0 };

    pub fn new(inner_angle: f32, outer_angle: f32) -> Self {
        let [inner, outer] = [inner_angle.min(outer_angle), outer_angle]
            .map(|angle| angle.min(std::f32::consts::PI).cos());
        if inner == -1.0 {
            Self::ALL_ROUND
        } else {
            Self { outer_cosine: outer, sharpness: (inner - outer).max(1e-6).recip() }
        }
    }
}

impl Look {
    /// Even light of no colour.
    pub const PLAIN: Self = Self {
        color: Vec3::ZERO,
        inverse_radius: 0.0,
        steepness: 0.0,
        facing: Vec2::X,
        handedness: 1.0,
        cone: Cone::ALL_ROUND,
        cookie: None,
        haze: 0.0,
    };

    /// The linear colour at `offset` from the light, in the world.
    #[inline]
    pub fn at(&self, offset: Vec2, images: Option<&Assets<Image>>) -> Vec3 {
        if self.inverse_radius == 0.0 {
            return self.color;
        }
        let along = (offset.length() * self.inverse_radius).min(1.0);
        // (curve − floor)/(1 − floor), arranged so that steepness 0 is the linear falloff.
        let (steepness, stretched) = (self.steepness, self.steepness * along + 1.0);
        let on_screen = (1.0 - along) * (steepness + stretched + 1.0)
            / ((steepness + 2.0) * stretched * stretched);
        let cosine = offset.normalize_or(self.facing).dot(self.facing);
        let cone = smoothstep((cosine - self.cone.outer_cosine) * self.cone.sharpness);
        let cookie = self.cookie.zip(images).and_then(|(cookie, images)| {
            let turned =
                vec2(self.facing.dot(offset), -self.handedness * self.facing.perp_dot(offset));
            cookie::sample(images.get(cookie)?, 0.5 + 0.5 * turned * self.inverse_radius)
        });
        self.color * Srgba::gamma_function(on_screen) * cone * cookie.unwrap_or(Vec3::ONE)
    }
}
