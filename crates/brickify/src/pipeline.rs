//! All the stages, one after another.

use crate::error::Result;
use crate::{
    ColorPalette, Coloring, Grid, Layout, Model, Progress, Proxy, Rules, Size, VoxelSettings,
    Voxels, voxelize,
};
use bevy::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A model in bricks. It can be [saved](Self::save), and is the asset that a `.bricks` file loads as.
#[derive(Asset, TypePath, Clone)]
pub struct Build {
    /// The coloured cells.
    pub voxels: Voxels,
    /// The voxels as boxes, for physics.
    pub proxy: Arc<Proxy>,
    /// The bricks.
    pub layout: Arc<Layout>,
    /// How long each stage took.
    pub timings: Timings,
}

/// How long each stage of a [`Build`] took. A stage that was not needed took no time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timings {
    /// The work done once a mesh: reading it, finding its holes and, if needed, its collider.
    pub collider: Duration,
    /// Surface, colour and fill.
    pub voxelize: Duration,
    /// Greedy meshing.
    pub proxy: Duration,
    /// Palette, patterns and repair.
    pub layout: Duration,
}

/// Which colours a [`Recipe`] allows.
#[derive(Clone, Debug, PartialEq)]
pub enum Colors {
    /// Up to this many, chosen for the model.
    Best(usize),
    /// These.
    Palette(ColorPalette),
    /// Each voxel's own.
    Any,
}

impl Default for Colors {
    fn default() -> Self {
        Self::Best(crate::Palette::DEFAULT_COUNT)
    }
}

/// Everything that a [`Build`] depends on but its model: `Brickify` with its assets resolved.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    /// How large the cells are.
    pub size: Size,
    /// How the model becomes voxels.
    pub voxels: VoxelSettings,
    /// The style.
    pub rules: Arc<Rules>,
    /// The palette.
    pub colors: Colors,
    /// See [`Coloring::dither`].
    pub dither: bool,
    /// See [`Coloring::model_colors`].
    pub model_colors: bool,
}

impl Recipe {
    /// The defaults, at a size and in a style.
    pub fn new(size: impl Into<Size>, rules: impl Into<Arc<Rules>>) -> Self {
        Self {
            size: size.into(),
            voxels: default(),
            rules: rules.into(),
            colors: default(),
            dither: false,
            model_colors: false,
        }
    }

    /// Whether the voxels made for `other` would serve.
    pub(crate) fn shares_voxels_with(&self, other: &Self) -> bool {
        (self.size, self.voxels, self.rules.cell_height())
            == (other.size, other.voxels, other.rules.cell_height())
    }
}

pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

impl Build {
    /// Turns a model into bricks.
    pub fn new(model: &Model, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let grid = Grid::fit(model.bounds(), recipe.size, recipe.rules.cell_height())?;
        let (voxels, time) = timed(|| voxelize(model, grid, recipe.voxels, progress));
        let mut build = Self::from_voxels(voxels?, recipe, progress)?;
        build.timings.voxelize = time;
        Ok(build)
    }

    /// Lays bricks on voxels, whose cells take the style's height. The recipe's size is not used.
    pub fn from_voxels(voxels: Voxels, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let voxels = voxels.with_cell_height(recipe.rules.cell_height());
        let lay = || {
            let palette = match &recipe.colors {
                Colors::Best(most) => Some(ColorPalette::best_for(&voxels, *most)?),
                Colors::Palette(palette) => Some(palette.clone()),
                Colors::Any => None,
            };
            Layout::new(
                &voxels,
                recipe.rules.clone(),
                Coloring { palette, dither: recipe.dither, model_colors: recipe.model_colors },
                progress,
            )
        };
        let ((layout, layout_time), (proxy, proxy_time)) =
            (timed(lay), timed(|| Proxy::new(&voxels)));
        let timings = Timings { proxy: proxy_time, layout: layout_time, ..default() };
        Ok(Self { proxy: Arc::new(proxy), layout: Arc::new(layout?), voxels, timings })
    }

    /// The same model in another pose, on the same grid and palette. Bricks that still fit keep
    /// their ids.
    pub fn reposed(
        &self,
        model: &Model,
        settings: VoxelSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let (voxels, voxelize) = timed(|| voxelize(model, self.voxels.grid(), settings, progress));
        let voxels = voxels?;
        let lay = || {
            // A model that wanders would otherwise drag the whole box of its path along.
            if self.layout.region().union(voxels.region()).volume()
                > 8 * voxels.region().grown(IVec3::splat(8)).volume()
            {
                return self.layout.relaid(&voxels, progress);
            }
            let mut layout = Layout::clone(&self.layout);
            layout.update(&voxels, &[voxels.region().union(self.voxels.region())]);
            Ok(layout)
        };
        let ((layout, layout_time), (proxy, proxy_time)) =
            rayon::join(|| timed(lay), || timed(|| Proxy::new(&voxels)));
        let timings = Timings { voxelize, proxy: proxy_time, layout: layout_time, ..default() };
        Ok(Self { proxy: Arc::new(proxy), layout: Arc::new(layout?), voxels, timings })
    }

    /// Voxels with bricks that were laid before.
    pub(crate) fn restored(voxels: Voxels, layout: Layout) -> Self {
        Self {
            proxy: Arc::new(Proxy::new(&voxels)),
            layout: Arc::new(layout),
            voxels,
            timings: default(),
        }
    }
}

impl PartialEq for Build {
    /// Timings do not count.
    fn eq(&self, other: &Self) -> bool {
        self.voxels == other.voxels && self.proxy == other.proxy && self.layout == other.layout
    }
}
