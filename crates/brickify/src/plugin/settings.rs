use super::start::Work;
use crate::{Blend, BrickStyle, BuiltIn, ColorPalette, Fill, InteriorColor, Sampling, Size};
use bevy::prelude::*;

/// Turns an entity into bricks, and keeps them in step with these settings.
///
/// The source is the `Mesh3d`s on the entity and under it, as a scene has them. If there are none,
/// it is the entity's [`Voxels`](crate::Voxels) or else its Rapier `Collider`. Once the bricks are
/// there the meshes are hidden. Removing this component puts everything back.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, Work)]
pub struct Brickify {
    /// How large the cells are. 32 along the longest side by default.
    pub size: Size,
    /// Which bricks to use. [`BuiltIn::Classic`] by default.
    pub style: Handle<BrickStyle>,
    /// How much of the inside gets bricks. A shell 2 cells deep by default.
    pub fill: Fill,
    /// The colours that bricks may have. The best 12 for the model by default.
    pub palette: Palette,
    /// Whether a colour between two of the palette's becomes a speckle of both. Off by default.
    pub dither: bool,
    /// Whether patterns with a fixed colour take the model's instead. Off by default.
    pub model_colors: bool,
    /// Which rays are cast. A lattice by default.
    pub sampling: Sampling,
    /// How the samples in a cell become one colour. Their mean by default.
    pub blend: Blend,
    /// How voxels under the surface are coloured. As the nearest on it by default.
    pub interior: InteriorColor,
    /// How the bricks are drawn. As one entity each by default.
    pub draw: Draw,
    /// Whether the entity gets the proxy as its `Collider`. On by default.
    pub collider: bool,
}

impl Brickify {
    /// The defaults, with this many cell widths along the model's longest side.
    pub fn new(size: u32) -> Self {
        Self {
            size: Size::Cells(size),
            style: BuiltIn::Classic.handle(),
            fill: default(),
            palette: default(),
            dither: false,
            model_colors: false,
            sampling: default(),
            blend: default(),
            interior: default(),
            draw: default(),
            collider: true,
        }
    }

    /// The same in another style: a [`BuiltIn`] or a handle.
    pub fn with_style(self, style: impl Into<Handle<BrickStyle>>) -> Self {
        Self { style: style.into(), ..self }
    }
}

impl Default for Brickify {
    fn default() -> Self {
        Self::new(32)
    }
}

/// The colours that bricks may have.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub enum Palette {
    /// Up to this many, chosen for the model.
    Best(usize),
    /// Those that real bricks are made in.
    RealBricks,
    /// Your own.
    Asset(Handle<ColorPalette>),
    /// Each voxel's own. A textured model will be nearly all one-cell bricks.
    None,
}

impl Palette {
    /// How many colours the default palette may have.
    pub const DEFAULT_COUNT: usize = 12;
}

impl Default for Palette {
    fn default() -> Self {
        Self::Best(Self::DEFAULT_COUNT)
    }
}

/// How bricks are drawn. Editing, picking and breaking work with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Draw {
    /// One [`Brick`](crate::Brick) entity each. Those that cannot be seen are hidden.
    #[default]
    Entities,
    /// A few meshes with only the faces that can be seen. Best for large models that stand still.
    Merged,
    /// Not at all, as on a server.
    Nothing,
}
