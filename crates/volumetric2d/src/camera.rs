use crate::light::CLASSIC_FLOOR;
use bevy::prelude::*;

/// Lights what a 2D camera draws, and nothing under it, with the lights on its `RenderLayers`.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct Lighting2d {
    /// How white looks where no light reaches. Lights brighten it from there. 20/255 grey by default.
    pub ambient: Color,
    /// Dust in the air, which makes beams visible. None by default.
    pub haze: Haze,
    /// Multiplies what the [`FogOfWar`] hides. Black by default.
    pub unseen: Color,
    /// Sprites and meshes above this z keep their full brightness. 900 by default.
    pub unlit_z: f32,
    /// The light map's resolution, relative to the camera's. Below 1 is faster and blurrier; 2
    /// smooths hard shadows. Up to 2; 1 by default.
    pub resolution: f32,
    /// Snaps light to the game's own pixels, in place of `resolution`. Off by default.
    pub pixel_art: Option<PixelArt>,
}

impl Default for Lighting2d {
    fn default() -> Self {
        Self {
            ambient: Srgba::gray(CLASSIC_FLOOR).into(),
            haze: Haze::NONE,
            unseen: Color::BLACK,
            unlit_z: 900.0,
            resolution: 1.0,
            pixel_art: None,
        }
    }
}

/// Dust that scatters light toward the viewer. Its look applies to fog volumes too.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Default)]
pub struct Haze {
    /// The share of the light that is scattered. At least 0; 0.15 by default.
    pub density: f32,
    /// Tints the scattered light. White by default.
    pub color: Color,
    /// The distance over which a beam dims to 37%, in world units: from a lamp, or from the last
    /// pane that sunlight crossed. Above 0; 600 by default.
    pub reach: f32,
    /// How much beams break up into rays. 0 to 1; 0.5 by default.
    pub streaks: f32,
    /// How uneven the dust is. 0 to 1; 0.5 by default.
    pub clouds: f32,
    /// The size of a cloud, in world units. The sun's rays are an eighth as wide. 160 by default.
    pub cloud_size: f32,
    /// How the clouds drift, in world units a second. (12, 5) by default.
    pub wind: Vec2,
}

impl Haze {
    /// Clear air.
    pub const NONE: Self = Self::with_density(0.0);

    /// The default look, at another density.
    pub const fn with_density(density: f32) -> Self {
        Self {
            density,
            color: Color::WHITE,
            reach: 600.0,
            streaks: 0.5,
            clouds: 0.5,
            cloud_size: 160.0,
            wind: Vec2::new(12.0, 5.0),
        }
    }
}

impl Default for Haze {
    fn default() -> Self {
        Self::with_density(0.15)
    }
}

/// Light that is one flat colour across each of the game's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Default)]
pub struct PixelArt {
    /// The side of a pixel, in world units. Pixels start at the world's origin. 1 by default.
    pub pixel_size: f32,
    /// The number of steps from dark to full brightness. 0 by default: smooth.
    pub bands: u32,
}

impl Default for PixelArt {
    fn default() -> Self {
        Self { pixel_size: 1.0, bands: 0 }
    }
}

/// On a lit camera, hides all that no viewer with [`fog_of_war`] sees.
///
/// The plugin adds it when there is such a viewer on the camera's `RenderLayers`, and takes it away
/// when the last one has that turned off. It stays if they are despawned, disabled or blinded. Add
/// it yourself to have fog before there is a viewer, or remove it to lift the fog once none is left.
///
/// [`fog_of_war`]: crate::FieldOfView2d::fog_of_war
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
pub struct FogOfWar;
