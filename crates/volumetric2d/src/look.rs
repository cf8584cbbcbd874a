//! How bright a light is before anything is in its way. `light.wgsl` draws the same.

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
        cone: Cone::ALL_ROUND,
        cookie: None,
        haze: 0.0,
    };

    /// The linear colour at `offset` from the light, in the world.
    pub fn at(&self, offset: Vec2, images: Option<&Assets<Image>>) -> Vec3 {
        let along = (offset.length() * self.inverse_radius).min(1.0);
        // (curve − floor)/(1 − floor), arranged so that steepness 0 is the linear falloff.
        let (steepness, stretched) = (self.steepness, self.steepness * along + 1.0);
        let on_screen = (1.0 - along) * (steepness + stretched + 1.0)
            / ((steepness + 2.0) * stretched * stretched);
        let cosine = offset.normalize_or(self.facing).dot(self.facing);
        let cone = smoothstep((cosine - self.cone.outer_cosine) * self.cone.sharpness);
        let cookie = self.cookie.zip(images).and_then(|(cookie, images)| {
            let turned = vec2(self.facing.dot(offset), -self.facing.perp_dot(offset));
            sample(images.get(cookie)?, 0.5 + 0.5 * turned * self.inverse_radius)
        });
        self.color * Srgba::gamma_function(on_screen) * cone * cookie.unwrap_or(Vec3::ONE)
    }
}

/// A bilinear sample, dimmed by its alpha. `None` if the pixels cannot be read on the CPU.
fn sample(image: &Image, uv: Vec2) -> Option<Vec3> {
    let at = uv * image.size_f32() - 0.5;
    let texel = |step: Vec2| {
        let texel = (at.floor() + step).as_uvec2().min(image.size().saturating_sub(UVec2::ONE));
        Some(image.get_color_at(texel.x, texel.y).ok()?.to_linear().to_vec4())
    };
    let weight = at - at.floor();
    let row = |y: f32| Some(texel(vec2(0.0, y))?.lerp(texel(vec2(1.0, y))?, weight.x));
    let color = row(0.0)?.lerp(row(1.0)?, weight.y);
    Some(color.xyz() * color.w)
}
