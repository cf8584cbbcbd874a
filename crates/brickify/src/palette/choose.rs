//! The best few colours for one model.

use super::{ColorPalette, oklab};
use crate::error::Result;
use crate::{Plastic, Rgb, Voxels};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// Colours closer than this in Oklab get no swatch of their own, which would only cut bricks up.
const DISTINCT: f32 = 0.07;
/// A colour that is a mix of two swatches, and covers less than this share, is only their border.
const BORDER_SHARE: f32 = 0.025;

/// Voxels of nearly one colour.
struct Bin {
    color: Plastic,
    count: f32,
    /// Oklab, with finishes set far apart.
    point: Vec4,
}

impl ColorPalette {
    /// Up to `most` colours that stand for the visible voxels. Small marks such as eyes get theirs.
    pub fn best_for(voxels: &Voxels, most: usize) -> Result<Self> {
        super::check_count(most)?;
        let bins = histogram(voxels);
        let total: f32 = bins.iter().map(|bin| bin.count).sum();
        // Each swatch starts at the colour that is served worst, with little regard to its amount.
        let mut gaps = vec![1.0f32; bins.len()];
        let mut centres: Vec<Plastic> = Vec::new();
        while centres.len() < most {
            let wanting = bins.iter().zip(&gaps).filter(|&(_, &gap)| gap > DISTINCT);
            let Some((seed, _)) = wanting
                .max_by(|a, b| (a.1 * a.0.count.sqrt()).total_cmp(&(b.1 * b.0.count.sqrt())))
            else {
                break;
            };
            let near = || bins.iter().filter(|bin| bin.point.distance(seed.point) <= DISTINCT);
            let centre = mean(near());
            let is_border = near().map(|bin| bin.count).sum::<f32>() < BORDER_SHARE * total
                && is_mix(centre, &centres);
            for (bin, gap) in bins.iter().zip(&mut gaps) {
                let distance = bin.point.distance(seed.point);
                *gap = if is_border && distance > DISTINCT { *gap } else { gap.min(distance) };
            }
            centres.extend((!is_border).then_some(centre));
        }
        Ok(Self { colors: centres.into_iter().map(Into::into).collect(), ..default() })
    }
}

fn histogram(voxels: &Voxels) -> Vec<Bin> {
    let mut sums = HashMap::<Plastic, Vec4>::new();
    let mut add = |color: Plastic| {
        let key = Plastic { rgb: Rgb(color.rgb.0.map(|channel| channel >> 3)), ..color };
        *sums.entry(key).or_default() += color.rgb.to_linear().extend(1.0);
    };
    let data = &voxels.data;
    if !data.colors.is_uniform() {
        data.filled
            .region()
            .words()
            .flat_map(|first| crate::volume::set_bits(first, data.visible(first)))
            .for_each(|cell| add(data.colors.get(cell)));
    } else {
        add(data.colors.default_value());
    }
    let mut sums: Vec<_> = sums.into_iter().collect();
    sums.sort_unstable_by_key(|&(key, _)| key);
    let bin = |(key, sum): (Plastic, Vec4)| {
        let rgb = Rgb::from_linear(sum.xyz() / sum.w);
        Bin {
            color: Plastic { rgb, ..key },
            count: sum.w,
            point: oklab(rgb).extend(f32::from(key.finish as u8)),
        }
    };
    sums.into_iter().map(bin).collect()
}

/// Leans toward the commonest colours, so that a flat colour stays exact beside its fringes.
fn mean<'a>(bins: impl Iterator<Item = &'a Bin>) -> Plastic {
    let (sum, finish) = bins.fold((Vec4::ZERO, default()), |(sum, _), bin| {
        (sum + bin.color.rgb.to_linear().extend(1.0) * bin.count.powi(2), bin.color.finish)
    });
    Plastic { rgb: Rgb::from_linear(sum.xyz() / sum.w), finish }
}

fn is_mix(color: Plastic, swatches: &[Plastic]) -> bool {
    let (linear, lab) = (color.rgb.to_linear(), oklab(color.rgb));
    let pairs = swatches
        .iter()
        .enumerate()
        .flat_map(|(index, a)| swatches[..index].iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| color.finish == a.finish || color.finish == b.finish).any(|(a, b)| {
        let (from, to) = (a.rgb.to_linear(), b.rgb.to_linear());
        let share = (linear - from).dot(to - from) / from.distance_squared(to);
        (0.0..1.0).contains(&share)
            && oklab(Rgb::from_linear(from.lerp(to, share))).distance(lab) < 0.3 * DISTINCT
    })
}
