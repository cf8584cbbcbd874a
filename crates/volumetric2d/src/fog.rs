use bevy::prelude::*;

/// The outline of a [`FogVolume2d`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum FogShape {
    /// The ellipse that fits the size.
    #[default]
    Ellipse,
    /// The whole size.
    Rectangle,
}

/// A patch of fog that scatters light toward the viewer, on top of the camera's [`Haze`](crate::Haze).
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct FogVolume2d {
    /// The width and height, before the transform. 200 each by default.
    pub size: Vec2,
    /// An ellipse by default.
    pub shape: FogShape,
    /// Tints the scattered light. White by default.
    pub color: Color,
    /// The share of the light that is scattered. At least 0; 0.5 by default.
    pub density: f32,
    /// The share of the way from border to middle over which the fog thickens. 0 to 1; 0.6 by default.
    pub softness: f32,
}

impl Default for FogVolume2d {
    fn default() -> Self {
        Self {
            size: Vec2::splat(200.0),
            shape: FogShape::default(),
            color: Color::WHITE,
            density: 0.5,
            softness: 0.6,
        }
    }
}
