//! The depth and colour of what lies under the surface.

use super::InteriorColor;
use crate::volume::{Bits, Chunks, FACES, set_bits};
use crate::{Plastic, Rgb};
use bevy::prelude::*;
use rayon::prelude::*;

/// The cells of `inside` whose middle is within `depth` cell widths of a cell that is not inside.
pub(crate) fn near_air(inside: &Bits, depth: u32, proportions: Vec3) -> Bits {
    // The ball of that radius, as rows: each with how far it reaches along x, the widest first.
    let gap = |cells: i32, size: f32| (cells.abs() as f32 - 0.5).max(0.0) * size;
    let reach = (depth as f32 / proportions + 0.5).as_ivec3().max(IVec3::ONE);
    let mut ball = Vec::new();
    for (y, z) in (-reach.y..=reach.y).flat_map(|y| (-reach.z..=reach.z).map(move |z| (y, z))) {
        let left = (depth as f32).powi(2) - gap(y, proportions.y).powi(2) - gap(z, 1.0).powi(2);
        if left >= 0.0 || z == 0 {
            ball.push(((left.max(0.0).sqrt() + 0.5) as u32, ivec3(0, y, z)));
        }
    }
    ball.sort_by_key(|&(half_width, _)| std::cmp::Reverse(half_width));

    let (region, width) = (inside.region(), inside.words_per_row());
    let mut shell = inside.clone();
    let layers = shell
        .words
        .par_chunks_mut((width * region.size().z as usize).max(1))
        .zip(region.min.y..region.max.y);
    layers.with_min_len(8).for_each(|(layer, y)| {
        let mut core = vec![0; width];
        for (row, z) in layer
            .chunks_mut(width)
            .zip(region.min.z..)
            .filter(|(row, _)| row.iter().any(|&word| word != 0))
        {
            // Each row of the ball is narrowed once for every step that is still to come.
            core.copy_from_slice(row);
            let mut steps = ball[0].0;
            for &(half_width, offset) in &ball {
                (half_width..std::mem::replace(&mut steps, half_width))
                    .for_each(|_| narrow(&mut core));
                match inside.row(ivec3(0, y, z) + offset) {
                    [] => core.fill(0),
                    other => core.iter_mut().zip(other).for_each(|(core, other)| *core &= other),
                }
            }
            (0..steps).for_each(|_| narrow(&mut core));
            row.iter_mut().zip(&core).for_each(|(word, core)| *word &= !core);
        }
    });
    shell
}

/// Takes one cell off both ends of every run.
fn narrow(row: &mut [u64]) {
    let mut before = 0;
    for index in 0..row.len() {
        let (word, after) = (row[index], row.get(index + 1).copied().unwrap_or(0));
        row[index] = word & (word << 1 | before >> 63) & (word >> 1 | after << 63);
        before = word;
    }
}

/// Colours the cells of `wanted` from those that are `known`, one step further in each round.
pub(crate) fn spread_colors(
    colors: &mut Chunks<Plastic>,
    mut known: Bits,
    wanted: &Bits,
    method: InteriorColor,
) {
    if colors.is_uniform() {
        return;
    }
    let mut waiting: Vec<_> = wanted
        .region()
        .words()
        .zip(0..)
        .filter(|&(_, index)| wanted.words[index] & !known.words[index] != 0)
        .collect();
    let mut found = Vec::new();
    loop {
        for &(first, index) in &waiting {
            let mut unknown = wanted.words[index] & !known.words[index];
            let mut beside = [0; 6];
            beside
                .iter_mut()
                .zip(FACES)
                .for_each(|(beside, step)| *beside = known.read(first + step));
            let reached = unknown & beside.iter().fold(0, |all, beside| all | beside);
            if reached == 0 {
                continue;
            }
            found.push((index, reached));
            for (&step, &known_there) in FACES.iter().zip(&beside) {
                for cell in set_bits(first, unknown & known_there) {
                    let mut color = colors.get(cell + step);
                    if method == InteriorColor::Weighted {
                        let others = FACES
                            .iter()
                            .zip(beside)
                            .filter(|(_, beside)| beside >> (cell.x - first.x) & 1 == 1);
                        let sum: Vec4 = others
                            .map(|(&step, _)| colors.get(cell + step).rgb.to_linear().extend(1.0))
                            .sum();
                        color.rgb = Rgb::from_linear(sum.xyz() / sum.w);
                    }
                    colors.set(cell, color);
                }
                unknown &= !known_there;
            }
        }
        if found.is_empty() {
            return;
        }
        found.drain(..).for_each(|(index, reached)| known.words[index] |= reached);
        waiting.retain(|&(_, index)| wanted.words[index] & !known.words[index] != 0);
    }
}
