//! The `.bricks` format: [`MAGIC`], a version byte, then [`Baked`] in postcard's encoding.

use crate::layout::Placement;
use crate::volume::{Bits, Chunks};
use crate::{
    BrickMesh, BrickStyle, Build, ColorPalette, Coloring, Fill, Finish, Grid, Layout, Plastic,
    Region, Rgb, Rules, Voxels,
};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use thiserror::Error;

const MAGIC: &[u8] = b"brickify";
const VERSION: u8 = 1;

/// Why a `.bricks` file could not be read.
#[derive(Clone, Debug, Error, PartialEq)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum BakedError {
    #[error("it is not a .bricks file")]
    NotBaked,
    #[error("its format version is {0}, and this brickify reads version {VERSION}")]
    Version(u8),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

type Color = ([u8; 3], Finish);

#[derive(Serialize, Deserialize)]
struct Baked {
    origin: [f32; 3],
    cell: [f32; 3],
    region: Region,
    /// 0 for `Surface`, a shell's depth, or nothing for `Solid`.
    depth: Option<u32>,
    /// Bit rows: along x in whole words, then by z, then by y.
    filled: Vec<u64>,
    inside: Vec<u64>,
    /// Each voxel's colour in the same order, as runs.
    colors: Vec<(u32, Color)>,
    /// The text of a style file with every pattern in it, and those patterns' own meshes.
    style: String,
    meshes: Vec<Option<BrickMesh>>,
    palette: Option<String>,
    dither: bool,
    model_colors: bool,
    /// The pattern, which of its distinct orientations, its anchor, and the colour.
    bricks: Vec<(u32, u8, [i32; 3], Color)>,
}

pub(super) fn write(
    Build { voxels, layout, .. }: &Build,
    output: &mut impl Write,
) -> io::Result<()> {
    let (data, rules, coloring) = (&voxels.data, layout.rules(), layout.coloring());
    let mut colors: Vec<(u32, Color)> = Vec::new();
    for (_, Plastic { rgb, finish }) in voxels.iter() {
        match colors.last_mut() {
            Some((count, last)) if *last == (rgb.0, finish) => *count += 1,
            _ => colors.push((1, (rgb.0, finish))),
        }
    }
    let bricks = layout.ids().filter_map(|id| layout.placement(id)).map(
        |Placement { variant, anchor, color }| {
            let pattern = rules.variants[variant as usize].pattern;
            (
                pattern as u32,
                (variant as usize - rules.variant_range(pattern).start) as u8,
                anchor.into(),
                (color.rgb.0, color.finish),
            )
        },
    );
    let baked = Baked {
        origin: data.grid.origin.into(),
        cell: data.grid.cell.into(),
        region: voxels.region(),
        depth: match data.fill {
            Fill::Surface => Some(0),
            Fill::Shell(depth) => Some(depth),
            Fill::Solid => None,
        },
        filled: data.filled.words.clone(),
        inside: data.inside.words.clone(),
        colors,
        style: rules.to_style().to_ron(),
        meshes: rules.custom_meshes().map(Option::<&_>::cloned).collect(),
        palette: coloring.palette.as_ref().map(ColorPalette::to_ron),
        dither: coloring.dither,
        model_colors: coloring.model_colors,
        bricks: bricks.collect(),
    };
    output.write_all(&[MAGIC, &[VERSION]].concat())?;
    output.write_all(&postcard::to_stdvec(&baked).map_err(io::Error::other)?)
}

fn damaged(cause: impl ToString) -> BakedError {
    BakedError::Damaged(cause.to_string())
}

fn plastic((rgb, finish): Color) -> Plastic {
    Plastic { rgb: Rgb(rgb), finish }
}

impl Build {
    /// Reads the bytes of a `.bricks` file.
    pub fn from_baked(bytes: &[u8]) -> Result<Self, BakedError> {
        let baked: Baked = match bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first) {
            Some((&VERSION, body)) => postcard::from_bytes(body).map_err(damaged)?,
            Some((&version, _)) => return Err(BakedError::Version(version)),
            None => return Err(BakedError::NotBaked),
        };
        let (voxels, rules) = (baked.voxels()?, baked.rules()?);
        let bricks = baked.bricks.iter().map(|&(pattern, turn, anchor, color)| {
            let variant = rules
                .variant_range(pattern as usize)
                .nth(turn.into())
                .ok_or_else(|| damaged("a brick names no pattern"))?;
            Ok(Placement { variant: variant as u32, anchor: anchor.into(), color: plastic(color) })
        });
        let bricks = bricks.collect::<Result<Vec<_>, _>>()?;
        let palette =
            baked.palette.as_deref().map(ColorPalette::from_ron).transpose().map_err(damaged)?;
        let coloring = Coloring { palette, dither: baked.dither, model_colors: baked.model_colors };
        let layout = Layout::restore(&voxels, rules.into(), coloring, bricks.into_iter())
            .ok_or_else(|| damaged("its bricks do not match its voxels"))?;
        Ok(Self::restored(voxels, layout))
    }
}

impl Baked {
    fn voxels(&self) -> Result<Voxels, BakedError> {
        let (grid, region) =
            (Grid { origin: self.origin.into(), cell: self.cell.into() }, self.region);
        grid.check(region.min.as_vec3(), region.max.as_vec3()).map_err(damaged)?;
        let bits = |words: &[u64]| {
            let mut words = words.iter();
            let bits = (!region.is_empty() && words.len() == region.words().count())
                .then(|| Bits::from_words(region, |_| *words.next().unwrap_or(&0)));
            bits.ok_or_else(|| damaged("its voxels do not fill its grid"))
        };
        let (filled, mut inside) = (bits(&self.filled)?, bits(&self.inside)?);
        inside.combine(&filled, |inside, filled| inside | filled);
        if self.colors.iter().map(|&(count, _)| count as usize).sum::<usize>() != filled.count() {
            return Err(damaged("its colours do not match its voxels"));
        }
        let mut colors = Chunks::new(
            region,
            self.colors.first().map(|&(_, color)| plastic(color)).unwrap_or_default(),
        );
        let each = self
            .colors
            .iter()
            .flat_map(|&(count, color)| std::iter::repeat_n(plastic(color), count as usize));
        filled.cells().zip(each).for_each(|(cell, color)| colors.set(cell, color));
        let fill = self.depth.map_or(Fill::Solid, |depth| {
            if depth == 0 { Fill::Surface } else { Fill::Shell(depth) }
        });
        crate::VoxelSettings { fill, ..default() }.check().map_err(damaged)?;
        Ok(Voxels::from_parts(grid, fill, filled, inside, colors))
    }

    fn rules(&self) -> Result<Rules, BakedError> {
        let mut style = BrickStyle::from_ron(&self.style).map_err(damaged)?;
        self.meshes.iter().flatten().try_for_each(BrickMesh::check).map_err(damaged)?;
        let patterns: Vec<_> = style.inline_patterns_mut().map(|pattern| pattern.clone()).collect();
        if patterns.len() != self.meshes.len() {
            return Err(damaged("its meshes do not match its patterns"));
        }
        Rules::from_parts(&style, patterns.into_iter().zip(self.meshes.iter().cloned()).collect())
            .map_err(damaged)
    }
}
