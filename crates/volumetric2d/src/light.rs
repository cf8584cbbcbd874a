use crate::OccluderLayers;
use crate::update::{Emitter, touch_emitter};
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_4, FRAC_PI_8};

/// The brightness, on screen, that the classic falloff ends at and the default ambient light has.
pub(crate) const CLASSIC_FLOOR: f32 = 20.0 / 255.0;
pub(crate) const DEFAULT_WALL_DEPTH: f32 = 24.0;

/// How a light's brightness on screen falls from 1 at its centre to its floor `f` at its radius `R`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Falloff {
    /// `1 − (1 − f)·r/R`
    Linear,
    /// `1/(a·r + 1)²`, with `a = (√(1/f) − 1)/R`
    #[default]
    InverseSquare,
}

/// A light that shines all round from its transform's position. The transform's scale is ignored.
///
/// It is dark inside a wall or a shape, unless that is the body of its entity or an ancestor.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Emitter)]
#[component(on_remove = touch_emitter)]
pub struct PointLight2d {
    /// White by default.
    pub color: Color,
    /// Multiplies the colour, in linear space. At least 0; 1 by default.
    pub intensity: f32,
    /// Where the light ends, in world units. Above 0; 300 by default.
    pub radius: f32,
    /// Inverse square by default.
    pub falloff: Falloff,
    /// Where the falloff curve ends. The light adds `(curve − floor)/(1 − floor)`, so it always fades
    /// to nothing, and a higher floor makes it fuller. Between 0 and 1; 20/255 by default.
    pub floor: f32,
    /// The radius of the flame or bulb, in world units, which softens shadows. 0 by default: hard.
    pub source_radius: f32,
    /// How far light travels into the wall that it hits, in world units. 24 by default.
    pub wall_depth: f32,
    /// How strongly the light shows in haze and fog. At least 0; 1 by default.
    pub haze: f32,
    /// An image that multiplies the light. It covers the square around the radius, and is turned
    /// and mirrored with the transform.
    pub cookie: Option<Handle<Image>>,
    /// The occluders that stop this light. All by default; with none it casts no shadow.
    pub blocked_by: OccluderLayers,
}

impl Default for PointLight2d {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            intensity: 1.0,
            radius: 300.0,
            falloff: Falloff::default(),
            floor: CLASSIC_FLOOR,
            source_radius: 0.0,
            wall_depth: DEFAULT_WALL_DEPTH,
            haze: 1.0,
            cookie: None,
            blocked_by: OccluderLayers::ALL,
        }
    }
}

/// Narrows the entity's [`PointLight2d`] to a cone along its transform's +x.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(PointLight2d)]
#[component(on_remove = touch_emitter)]
pub struct SpotLight2d {
    /// The angle from the axis within which the light is full, in radians. π/8 by default.
    pub inner_angle: f32,
    /// The angle from the axis at which it has faded out, in radians, up to π. π/4 by default.
    pub outer_angle: f32,
}

impl Default for SpotLight2d {
    fn default() -> Self {
        Self { inner_angle: FRAC_PI_8, outer_angle: FRAC_PI_4 }
    }
}

/// The sun or moon: parallel light that travels along its transform's +x, from outside everything.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Emitter)]
#[component(on_remove = touch_emitter)]
pub struct DirectionalLight2d {
    /// White by default.
    pub color: Color,
    /// Multiplies the colour, in linear space. At least 0; 1 by default.
    pub intensity: f32,
    /// The angle from the sun's centre to its rim, which softens shadows. In radians,
    /// up to 0.5. 0 by default: hard.
    pub source_angle: f32,
    /// How far light travels into the wall that it hits, in world units. 24 by default.
    pub wall_depth: f32,
    /// How strongly the light shows in haze and fog. At least 0; 1 by default.
    pub haze: f32,
    /// The occluders that stop this light. All by default; with none it casts no shadow.
    pub blocked_by: OccluderLayers,
}

impl Default for DirectionalLight2d {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            intensity: 1.0,
            source_angle: 0.0,
            wall_depth: DEFAULT_WALL_DEPTH,
            haze: 1.0,
            blocked_by: OccluderLayers::ALL,
        }
    }
}
