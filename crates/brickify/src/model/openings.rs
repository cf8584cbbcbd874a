//! Finds the holes in a mesh, and tells accidents, which are capped, from a cup's mouth.

use super::Model;
use super::weld::Welded;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use rayon::prelude::*;

/// A hole smaller than this share of its piece's surface is an accident.
const SMALL_HOLE: f32 = 0.04;
/// An opening is plugged if this share of it has more of the model on both sides.
const PLUGGED: f32 = 0.7;

/// The triangles from a loop's middle to each of its edges.
pub(super) fn fan<'a>(
    opening: &'a [u32],
    positions: &'a [Vec3],
) -> impl Iterator<Item = [Vec3; 3]> + Clone + 'a {
    let points = opening.iter().map(|&vertex| positions[vertex as usize]);
    let middle = points.clone().sum::<Vec3>() / opening.len() as f32;
    points.clone().zip(points.cycle().skip(1)).map(move |(a, b)| [middle, a, b])
}

fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    0.5 * (b - a).cross(c - a)
}

/// The loops that the fill must not pass: small holes, open bases, and those plugged by other parts.
pub(super) fn to_cap(model: &Model, Welded { triangles, pieces }: &Welded) -> Vec<Vec<u32>> {
    let mut loops = boundary_loops(triangles);
    if loops.is_empty() {
        return loops;
    }
    let mut areas = vec![0.0; model.positions.len()];
    for triangle in triangles {
        areas[pieces[triangle[0] as usize] as usize] +=
            area_vector(triangle.map(|vertex| model.positions[vertex as usize])).length();
    }
    let [min, max] = model.bounds;
    loops.retain(|opening| {
        let cap = fan(opening, &model.positions);
        let area: f32 = cap.clone().map(|triangle| area_vector(triangle).length()).sum();
        let surface = areas[pieces[opening[0] as usize] as usize];
        // A sheet is its own cap, and holds nothing.
        let is_sheet = surface < 1.05 * area;
        let is_base = opening
            .iter()
            .all(|&vertex| model.positions[vertex as usize].y < min.y + 0.05 * (max.y - min.y));
        !is_sheet && (area < SMALL_HOLE * surface || is_base || is_plugged(model, cap, area))
    });
    loops
}

/// Chains the edges that an odd number of triangles share, whichever way those face.
fn boundary_loops(triangles: &[[u32; 3]]) -> Vec<Vec<u32>> {
    let key = |a: u32, b: u32| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
    let mut edges: Vec<u64> =
        triangles.iter().flat_map(|&[a, b, c]| [key(a, b), key(b, c), key(c, a)]).collect();
    edges.par_sort_unstable();
    let boundary = edges
        .chunk_by(u64::eq)
        .filter(|copies| copies.len() % 2 == 1)
        .map(|copies| ((copies[0] >> 32) as u32, copies[0] as u32));
    let mut unused: std::collections::BTreeSet<_> =
        boundary.flat_map(|(a, b)| [(a, b), (b, a)]).collect();

    let (mut loops, mut path, mut steps) = (Vec::new(), Vec::new(), HashMap::new());
    while let Some(&(start, _)) = unused.first() {
        let mut here = start;
        // Every vertex has an even number of boundary edges, so a walk can end only where it began.
        while let Some(&(_, next)) = unused.range((here, 0)..=(here, u32::MAX)).next() {
            unused.remove(&(here, next));
            unused.remove(&(next, here));
            steps.insert(here, path.len());
            path.push(here);
            if let Some(&step) = steps.get(&next) {
                loops.push(path.drain(step..).inspect(|vertex| _ = steps.remove(vertex)).collect());
            }
            here = next;
        }
    }
    loops
}

/// Whether something, such as a lid or the body that a limb goes into, closes an opening.
fn is_plugged(model: &Model, cap: impl Iterator<Item = [Vec3; 3]> + Clone, area: f32) -> bool {
    let Some(normal) = cap.clone().map(area_vector).sum::<Vec3>().try_normalize() else {
        return false;
    };
    let width = area.sqrt();
    let plugged_area = |[middle, a, b]: [Vec3; 3]| {
        // These split the triangle into three bands of equal area.
        let plugged = [0.41, 0.71, 0.91].into_iter().filter(|&out| {
            let point = middle.lerp(a.midpoint(b), out);
            let [ahead, behind] = [normal, -normal].map(|way| {
                model.collider().cast_local_ray(point - way * 1e-4 * width, way, f32::MAX, false)
            });
            // A lid that lies in the opening's own plane is hit both ways.
            ahead.zip(behind).is_some_and(|(ahead, behind)| ahead.min(behind) < 0.5 * width)
        });
        area_vector([middle, a, b]).length() * plugged.count() as f32 / 3.0
    };
    cap.map(plugged_area).sum::<f32>() > PLUGGED * area
}
