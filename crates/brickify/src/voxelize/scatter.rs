//! The classic recipe: random rays from each cell's centre.

use super::accumulator::Accumulator;
use crate::error::Result;
use crate::progress::INTERIOR;
use crate::volume::{Bits, FACES, cell_hash};
use crate::{Grid, Model, Progress, Proxy, Region};
use bevy::prelude::*;
use bevy_rapier3d::parry::shape::FeatureId;
use rayon::prelude::*;

/// How far a surface ray goes, in cells.
const RAY_LENGTH: f32 = 2.0;
/// Blocks of `1 << BLOCK_BITS` cells a side are skipped if the surface is out of their reach.
const BLOCK_BITS: i32 = 2;

/// Directions spread evenly over the sphere, and turned at random for each cell.
fn directions(cell: IVec3, rays: u32, seed: u64) -> impl Iterator<Item = Vec3> {
    let mut random = fastrand::Rng::with_seed(cell_hash(cell, seed));
    let turn = Quat::from_vec4(
        Vec4::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize_or(Vec4::W),
    );
    (0..rays).map(move |ray| {
        let height = 1.0 - (2.0 * ray as f32 + 1.0) / rays as f32;
        let golden_angle = std::f32::consts::PI * (3.0 - 5f32.sqrt());
        turn * (Vec2::from_angle(golden_angle * ray as f32) * (1.0 - height * height).sqrt())
            .extend(height)
    })
}

pub(super) fn sample(
    model: &Model,
    grid: Grid,
    region: Region,
    rays: u32,
    seed: u64,
    accumulator: &mut Accumulator,
) {
    let collider = model.collider();
    let starts = accumulator.slab.grown(IVec3::splat(RAY_LENGTH as i32));
    let reach =
        RAY_LENGTH * grid.cell.max_element() + 0.5 * (1 << BLOCK_BITS) as f32 * grid.cell.length();
    for block in starts.coarse(BLOCK_BITS).cells() {
        let block = Region { min: block << BLOCK_BITS, max: (block + 1) << BLOCK_BITS };
        let middle = grid.to_model((block.min + block.max).as_vec3() / 2.0);
        if collider.project_local_point_with_max_dist(middle, false, reach).is_none() {
            continue;
        }
        for cell in block.intersection(starts).cells() {
            for direction in directions(cell, rays, seed) {
                let Some(hit) = collider.cast_local_ray_and_get_normal(
                    grid.center(cell),
                    direction * grid.cell,
                    RAY_LENGTH,
                    false,
                ) else {
                    continue;
                };
                let point = cell.as_vec3() + 0.5 + direction * hit.time_of_impact;
                let (inward, sample) = match hit.feature {
                    FeatureId::Face(face) if !model.triangles().is_empty() => {
                        // A hit from behind is numbered after all the fronts.
                        let triangle = face as usize % model.triangles().len();
                        let [a, b, c] = model.corners(triangle).map(|corner| corner - hit.point);
                        let normal = (b - a).cross(c - a);
                        let weights = vec3(
                            normal.dot(b.cross(c)),
                            normal.dot(c.cross(a)),
                            normal.dot(a.cross(b)),
                        ) / normal.length_squared();
                        (
                            -model.winding(triangle) * normal.normalize_or_zero(),
                            model.surface(triangle).sample(weights),
                        )
                    }
                    _ => (
                        if collider.contains_local_point(grid.center(cell)) {
                            -direction
                        } else {
                            direction
                        },
                        model.plain_color(),
                    ),
                };
                if let Some(sample) = sample {
                    let within = (point + inward * Grid::SLACK)
                        .floor()
                        .as_ivec3()
                        .clamp(region.min, region.max - 1);
                    accumulator.add(within, point, 1.0, sample);
                }
            }
        }
    }
}

/// The surface, and each empty cell whose rays all hit a proxy of it.
pub(super) fn enclosed(
    surface: &Bits,
    model: &Model,
    grid: Grid,
    rays: u32,
    seed: u64,
    progress: &Progress,
) -> Result<Bits> {
    let region = surface.region();
    let Some(proxy) = Proxy::of_bits(surface, grid).collider() else { return Ok(surface.clone()) };
    // The model itself stops the rays that slip through gaps in a scattered surface.
    let hits = |from: Vec3, direction: Vec3| {
        [&proxy, model.collider()]
            .iter()
            .any(|collider| collider.intersects_local_ray(from, direction, f32::MAX))
    };
    let is_inside = |cell: IVec3| {
        surface.get(cell)
            || directions(cell, rays, seed).all(|direction| hits(grid.center(cell), direction))
    };
    let layers = (region.min.y..region.max.y).into_par_iter().map(|y| {
        progress.reach(INTERIOR, 0, 1)?;
        let layer = Region { min: region.min.with_y(y), max: region.max.with_y(y + 1) };
        let mut bits = Bits::new(layer);
        layer.cells().for_each(|cell| bits.set(cell, is_inside(cell)));
        Ok(bits.words)
    });
    let mut inside = Bits::new(region);
    inside.words = layers.collect::<Result<Vec<_>>>()?.concat();

    // In a nook every ray may hit by luck. A cell that is really inside never touches the air.
    let lucky: Vec<_> = inside
        .cells()
        .filter(|&cell| !surface.get(cell) && FACES.iter().any(|&step| !inside.get(cell + step)))
        .collect();
    lucky.into_iter().for_each(|cell| inside.set(cell, false));
    Ok(inside)
}
