//! The colours that bricks may have.

mod choose;

use crate::error::{Result, require};
use crate::text::{self, ParseError, Version, is_default};
use crate::volume::cell_chance;
use crate::{Finish, Plastic, Rgb};
use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de};

/// A list of colours. Its files end in `.palette.ron`.
#[derive(Asset, TypePath, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColorPalette {
    /// The file format's version.
    #[serde(default)]
    pub version: Version,
    /// From 1 to [`MAX_COLORS`](Self::MAX_COLORS) of them.
    #[serde(deserialize_with = "colors")]
    pub colors: Vec<Swatch>,
}

/// One colour of a palette.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Swatch {
    /// What parts lists call it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// The colour.
    pub rgb: Rgb,
    /// Solid by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finish: Finish,
    /// Its LDraw colour code.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ldraw: Option<u32>,
}

impl Swatch {
    /// The colour with its finish.
    pub fn plastic(&self) -> Plastic {
        Plastic { rgb: self.rgb, finish: self.finish }
    }
}

impl From<Plastic> for Swatch {
    fn from(Plastic { rgb, finish }: Plastic) -> Self {
        Self { name: String::new(), rgb, finish, ldraw: None }
    }
}

impl ColorPalette {
    /// The most colours in a palette.
    pub const MAX_COLORS: usize = 1024;

    /// Colours that real bricks are made in, with their LDraw codes.
    pub fn real_bricks() -> Self {
        Self::from_ron(include_str!("../styles/bricks.palette.ron"))
            .expect("the built-in palette is valid")
    }

    /// Reads the text of a palette file.
    pub fn from_ron(text: &str) -> Result<Self, ParseError> {
        text::parse(text)
    }

    /// The text of a palette file.
    pub fn to_ron(&self) -> String {
        text::print(self, 2)
    }

    /// The swatch with exactly this colour and finish.
    pub fn find(&self, color: Plastic) -> Option<&Swatch> {
        self.colors.iter().find(|swatch| swatch.plastic() == color)
    }
}

pub(crate) fn check_count(count: usize) -> Result<()> {
    require(
        (1..=ColorPalette::MAX_COLORS).contains(&count),
        "the number of colours",
        format_args!("from 1 to {}", ColorPalette::MAX_COLORS),
        count,
    )
}

fn colors<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Swatch>, D::Error> {
    let colors = Vec::deserialize(input)?;
    check_count(colors.len()).map(|()| colors).map_err(de::Error::custom)
}

/// How voxels' colours become bricks' colours.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coloring {
    /// The colours to choose from, by distance in Oklab. `None` keeps each voxel's own.
    pub palette: Option<ColorPalette>,
    /// Whether a colour between two swatches becomes a speckle of both.
    pub dither: bool,
    /// Whether patterns with a fixed colour take the model's instead.
    pub model_colors: bool,
}

/// Finds palette colours.
#[derive(Clone)]
pub(crate) struct Matcher {
    swatches: Vec<(Vec3, Plastic)>,
    dither: bool,
    /// Recent colours, each with its nearest swatch, the one to dither with, and that one's share.
    recent: Vec<Option<(Plastic, Plastic, Plastic, f32)>>,
}

pub(crate) fn oklab(rgb: Rgb) -> Vec3 {
    Oklaba::from(LinearRgba::from_vec3(rgb.to_linear())).to_vec3()
}

impl Matcher {
    pub fn new(coloring: &Coloring) -> Self {
        let swatches = coloring
            .palette
            .iter()
            .flat_map(|palette| &palette.colors)
            .map(|swatch| (oklab(swatch.rgb), swatch.plastic()));
        Self { swatches: swatches.collect(), dither: coloring.dither, recent: vec![None; 4096] }
    }

    #[inline]
    pub fn get(&mut self, color: Plastic, cell: IVec3) -> Plastic {
        let [r, g, b] = color.rgb.0.map(|channel| usize::from(channel % 16));
        let slot = r << 8 | g << 4 | b;
        let found = self.recent[slot]
            .filter(|(key, ..)| *key == color)
            .unwrap_or_else(|| self.search(color));
        self.recent[slot] = Some(found);
        let (_, nearest, other, share) = found;
        if share > 0.0 && cell_chance(cell, 0) < share { other } else { nearest }
    }

    fn search(&self, color: Plastic) -> (Plastic, Plastic, Plastic, f32) {
        // Where the palette has no colour of this finish, a solid one is given the finish.
        let finish = [color.finish, Finish::Solid]
            .into_iter()
            .find(|&finish| self.swatches.iter().any(|(_, swatch)| swatch.finish == finish));
        let nearest = |target: Vec3| {
            let candidates = self
                .swatches
                .iter()
                .filter(|(_, swatch)| finish.is_none_or(|finish| swatch.finish == finish));
            let found = candidates.min_by(|a, b| {
                a.0.distance_squared(target).total_cmp(&b.0.distance_squared(target))
            });
            found.map_or((target, color), |&(lab, swatch)| {
                (lab, Plastic { finish: color.finish, ..swatch })
            })
        };
        let wanted = oklab(color.rgb);
        let (first_lab, first) = nearest(wanted);
        let beyond = [1.0, 4.0]
            .into_iter()
            .filter(|_| self.dither)
            .map(|reach| nearest(wanted + reach * (wanted - first_lab)));
        match beyond.into_iter().find(|&(_, other)| other != first) {
            Some((lab, other)) => (
                color,
                first,
                other,
                (wanted - first_lab).dot(lab - first_lab) / lab.distance_squared(first_lab),
            ),
            None => (color, first, first, 0.0),
        }
    }
}
