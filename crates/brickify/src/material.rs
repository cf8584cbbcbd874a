use crate::{Finish, Plastic};
use bevy::prelude::*;

pub(crate) const ROUGHNESS: f32 = 0.32;
pub(crate) const GLASS_ALPHA: f32 = 0.5;
/// Bright enough to bloom on an HDR camera.
const GLOW: f32 = 2.0;

impl From<Plastic> for StandardMaterial {
    fn from(Plastic { rgb, finish }: Plastic) -> Self {
        let color = Color::from(rgb);
        let plastic = Self { base_color: color, perceptual_roughness: ROUGHNESS, ..default() };
        match finish {
            Finish::Solid => plastic,
            Finish::Glass => Self {
                base_color: color.with_alpha(GLASS_ALPHA),
                alpha_mode: AlphaMode::Blend,
                perceptual_roughness: 0.15,
                ..plastic
            },
            Finish::Glow => Self { emissive: color.to_linear() * GLOW, ..plastic },
        }
    }
}
