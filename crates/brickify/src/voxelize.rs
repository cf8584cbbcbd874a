//! From a model to coloured voxels: surface, colour and interior.

mod accumulator;
mod flood;
mod interior;
mod lattice;
mod scatter;
mod tally;

pub(crate) use interior::{near_air, spread_colors};

use crate::error::{BrickifyError, Result, require};
use crate::progress::{INTERIOR, SURFACE};
use crate::volume::{Bits, Chunks};
use crate::{Grid, Model, Plastic, Progress, Region, Voxels};
use accumulator::Accumulator;
use bevy::prelude::*;
use rayon::prelude::*;

/// For `Scatter`: 32 from each cell of a cube of 512.
const MOST_RAYS: u64 = 1 << 32;

/// Which rays are cast at the model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Sampling {
    /// Rays along the three axes, through the cell lattice. Finds every cell that the surface touches.
    #[default]
    Lattice,
    /// Random rays from each cell's centre. Far slower, and may miss thin parts.
    Scatter {
        /// How many from each cell, from 1 to 1,024. Below about 12, the surface has holes.
        rays: u32,
        /// The same seed gives the same voxels.
        seed: u64,
    },
}

/// How much of the inside gets voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub enum Fill {
    /// Only the cells that the surface touches.
    Surface,
    /// This many cell widths deep in every direction. From 1 to 32.
    Shell(u32),
    /// All of it.
    Solid,
}

impl Default for Fill {
    fn default() -> Self {
        Self::Shell(2)
    }
}

/// How the samples in a cell become one colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Blend {
    /// Their mean.
    #[default]
    Mean,
    /// Their mean, with more weight near the cell's centre.
    Weighted,
    /// The one that covers most of the cell, which keeps flat-coloured art crisp.
    Dominant,
}

/// How voxels under the surface are coloured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum InteriorColor {
    /// As the nearest surface voxel, counted in steps between cells.
    #[default]
    Nearest,
    /// As the mean of the neighbours that are nearer the surface, so colours blend with depth.
    Weighted,
}

/// How a model becomes voxels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub struct VoxelSettings {
    /// `Lattice` by default.
    pub sampling: Sampling,
    /// `Shell(2)` by default.
    pub fill: Fill,
    /// `Mean` by default.
    pub blend: Blend,
    /// `Nearest` by default.
    pub interior: InteriorColor,
}

impl VoxelSettings {
    pub(crate) fn check(self) -> Result<()> {
        if let Sampling::Scatter { rays, .. } = self.sampling {
            require((1..=1024).contains(&rays), "the number of rays", "from 1 to 1024", rays)?;
        }
        match self.fill {
            Fill::Shell(depth) => {
                require((1..=32).contains(&depth), "a shell's depth", "from 1 to 32", depth)
            }
            _ => Ok(()),
        }
    }
}

/// Casts rays at a model to find its surface and colours, then fills it.
pub fn voxelize(
    model: &Model,
    grid: Grid,
    settings: VoxelSettings,
    progress: &Progress,
) -> Result<Voxels> {
    settings.check()?;
    let region = grid.cells_over(model.bounds())?;
    if let Sampling::Scatter { rays, .. } = settings.sampling {
        let all = region.volume() as u64 * u64::from(rays);
        require(all <= MOST_RAYS, "cells × rays", format_args!("at most {MOST_RAYS}"), all)?;
    }
    let (surface, mut colors) = sample_surface(model, grid, region, settings, progress)?;

    let inside = match settings.sampling {
        Sampling::Lattice => flood::enclosed(&surface, lattice::caps(model, grid, region).as_ref()),
        Sampling::Scatter { rays, seed } => {
            scatter::enclosed(&surface, model, grid, rays, seed, progress)?
        }
    };
    progress.reach(INTERIOR, 1, 2)?;
    let filled = match settings.fill {
        Fill::Surface => surface.clone(),
        Fill::Shell(depth) => near_air(&inside, depth, grid.proportions()),
        Fill::Solid => inside.clone(),
    };
    match filled.count() {
        0 => return Err(BrickifyError::NoVoxels),
        count if count > Voxels::MAX_COUNT => return Err(BrickifyError::TooManyVoxels(count)),
        _ => {}
    }
    spread_colors(&mut colors, surface, &filled, settings.interior);
    progress.reach(INTERIOR, 2, 2)?;
    Ok(Voxels::from_parts(grid, settings.fill, filled, inside, colors))
}

fn sample_surface(
    model: &Model,
    grid: Grid,
    region: Region,
    settings: VoxelSettings,
    progress: &Progress,
) -> Result<(Bits, Chunks<Plastic>)> {
    let plain = model.plain_color();
    // A low model gets thin slabs, so that there are enough to share among threads.
    let slab_height = (region.size().y / 6).clamp(2, 8);
    let slabs: Vec<_> = (region.min.y..region.max.y)
        .step_by(slab_height as usize)
        .map(|y| Region {
            min: region.min.with_y(y),
            max: region.max.with_y((y + slab_height).min(region.max.y)),
        })
        .collect();
    let lattice = (settings.sampling == Sampling::Lattice)
        .then(|| lattice::Lattice::new(model, grid, region, slab_height as usize));
    let done = std::sync::atomic::AtomicUsize::new(0);
    let sampled = slabs.par_iter().enumerate().map_init(
        || Accumulator::new(settings.blend, plain.is_none()),
        |accumulator, (index, &slab)| {
            accumulator.start(slab);
            match (&lattice, settings.sampling) {
                (_, Sampling::Scatter { rays, seed }) => {
                    scatter::sample(model, grid, region, rays, seed, accumulator)
                }
                (lattice, _) => {
                    lattice.iter().for_each(|lattice| lattice.sample(index, accumulator))
                }
            }
            progress.reach(
                SURFACE,
                1 + done.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
                slabs.len(),
            )?;
            Ok(accumulator.finish())
        },
    );
    let sampled = sampled.collect::<Result<Vec<_>>>()?;

    let first_color =
        sampled.iter().find_map(|(_, colors)| colors.first()).map(|&(_, color)| color);
    let default = plain
        .map(|plain| Plastic { rgb: crate::Rgb::from_linear(plain.linear), finish: plain.finish })
        .or(first_color);
    let (mut surface, mut colors) =
        (Bits::new(region), Chunks::new(region, default.unwrap_or_default()));
    surface.words.clear();
    for (marks, slab_colors) in sampled {
        surface.words.extend(marks.words);
        slab_colors.into_iter().for_each(|(cell, color)| colors.set(cell, color));
    }
    Ok((surface, colors))
}
