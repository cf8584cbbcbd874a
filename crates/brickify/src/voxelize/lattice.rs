//! Rays along the three axes, cast at each triangle only where it is.
//!
//! A triangle touches a cell only if one of its edges passes through the cell or one of the cell's
//! edges passes through it. So its own edges are walked, and rays are cast along the grid's lines,
//! each hit marking the four cells around it. That finds exactly the cells that it touches, however
//! thin it is. Finer rays, along the axis that it faces, then bring the colours.

use super::accumulator::Accumulator;
use crate::model::Surface;
use crate::volume::Bits;
use crate::{Blend, Grid, Model, Region};
use bevy::prelude::*;
use bevy_rapier3d::parry::query::Ray;
use bevy_rapier3d::parry::query::details::local_ray_intersection_with_triangle;
use smallvec::SmallVec;

/// The most colour rays along a cell's side, for textures with many texels to a cell.
const FINEST: f32 = 4.0;

pub(super) struct Lattice<'a> {
    model: &'a Model,
    grid: Grid,
    region: Region,
    /// The vertices, in cells from the region's corner.
    points: Vec<Vec3>,
    /// The triangles that reach into each slab.
    slabs: Vec<Vec<u32>>,
}

impl<'a> Lattice<'a> {
    pub fn new(model: &'a Model, grid: Grid, region: Region, slab_height: usize) -> Self {
        let points: Vec<_> = model
            .positions
            .iter()
            .map(|&point| grid.to_cells(point) - region.min.as_vec3())
            .collect();
        let mut slabs = vec![Vec::new(); (region.size().y as usize).div_ceil(slab_height)];
        let last = slabs.len() - 1;
        let slab_at = |y: f32| (y as usize / slab_height).min(last);
        for (triangle, index) in model.triangles().iter().zip(0..) {
            let heights = Vec3::from(triangle.map(|vertex| points[vertex as usize].y));
            let (low, high) = (
                heights.min_element() - 4.0 * Grid::SLACK,
                heights.max_element() + 4.0 * Grid::SLACK,
            );
            slabs[slab_at(low)..=slab_at(high)].iter_mut().for_each(|slab| slab.push(index));
        }
        Self { model, grid, region, points, slabs }
    }

    pub fn sample(&self, slab: usize, accumulator: &mut Accumulator) {
        if self.model.triangles().is_empty() {
            return self.sample_shape(accumulator);
        }
        for &index in &self.slabs[slab] {
            let corners =
                self.model.triangles()[index as usize].map(|vertex| self.points[vertex as usize]);
            let Some(triangle) = Triangle::new(
                corners,
                self.model.winding(index as usize),
                self.region,
                accumulator.slab,
            ) else {
                continue;
            };
            if accumulator.wants_color {
                let surface = self.model.surface(index as usize);
                accumulator.facing =
                    (self.model.piece(index as usize), triangle.normal.normalize_or_zero());
                triangle.color(&surface, accumulator);
                triangle.touch(|cell, weights| accumulator.touch(cell, || surface.sample(weights)));
            } else {
                triangle.touch(|cell, _| accumulator.touch(cell, || None));
            }
        }
    }

    /// A shape that is not a mesh takes Rapier's own ray cast, again from behind each hit.
    fn sample_shape(&self, accumulator: &mut Accumulator) {
        const STEP_PAST: f32 = 4.0 * Grid::SLACK;
        let (slab, collider) = (accumulator.slab, self.model.collider());
        let (low, high) = (slab.min.as_vec3() - 0.5, slab.max.as_vec3() + 0.5);
        for axis in 0..3 {
            let (mut starts, along) =
                (Region { min: 2 * slab.min, max: 2 * slab.max }, Vec3::AXES[axis]);
            starts.max[axis] = starts.min[axis] + 1;
            for start in starts.cells() {
                let mut point = (start.as_vec3() + 0.5) / 2.0;
                point[axis] = low[axis];
                while let Some(hit) = collider.cast_local_ray_and_get_normal(
                    self.grid.to_model(point),
                    along * self.grid.cell,
                    high[axis] - point[axis],
                    false,
                ) {
                    point += along * hit.time_of_impact;
                    // A face on a border belongs to the cell on its solid side.
                    let leaves = collider
                        .contains_local_point(self.grid.to_model(point - along * STEP_PAST));
                    let within = point + along * if leaves { -Grid::SLACK } else { Grid::SLACK };
                    accumulator.touch(
                        within.floor().as_ivec3().clamp(self.region.min, self.region.max - 1),
                        || None,
                    );
                    point += along * STEP_PAST;
                    if point[axis] >= high[axis] {
                        break;
                    }
                }
            }
        }
    }
}

/// The cells of the caps that close a model's holes, if it has any.
pub(super) fn caps(model: &Model, grid: Grid, region: Region) -> Option<Bits> {
    let mut marks = None;
    for cap in model.caps() {
        let marks = marks.get_or_insert_with(|| Bits::new(region));
        if let Some(triangle) = Triangle::new(
            cap.map(|point| grid.to_cells(point) - region.min.as_vec3()),
            1.0,
            region,
            region,
        ) {
            triangle.touch(|cell, _| marks.set(cell, true));
        }
    }
    marks
}

/// A triangle in cells from `offset`. No coordinate is negative, so truncation finds the cell.
struct Triangle {
    corners: [Vec3; 3],
    /// Its length is the area.
    normal: Vec3,
    offset: IVec3,
    /// The heights outside which nothing is wanted.
    heights: [f32; 2],
}

impl Triangle {
    #[inline]
    fn new(mut corners: [Vec3; 3], winding: f32, region: Region, slab: Region) -> Option<Self> {
        let area_vector = |[a, b, c]: [Vec3; 3]| 0.5 * (b - a).cross(c - a);
        let normal = Some(winding * area_vector(corners)).filter(|&normal| normal != Vec3::ZERO)?;
        // A corner on a border is drawn in from it, so that it claims no cell that it only grazes.
        // A face that lies in a border goes to the cell behind it.
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        for corner in &mut corners {
            let border = (*corner + 0.5).as_ivec3().as_vec3();
            let is_on_border = (*corner - border).abs().cmplt(Vec3::splat(Grid::SLACK));
            if is_on_border.any() {
                let inward = Vec3::select(
                    (middle - border).abs().cmplt(Vec3::splat(Grid::SLACK)),
                    -normal,
                    middle - border,
                );
                *corner =
                    Vec3::select(is_on_border, border + inward.signum() * Grid::SLACK, *corner);
            }
            *corner =
                corner.max(Vec3::splat(Grid::SLACK)).min(region.size().as_vec3() - Grid::SLACK);
        }
        let heights =
            [(slab.min.y - region.min.y) as f32 - 0.01, (slab.max.y - region.min.y) as f32 + 0.01];
        Some(Self { corners, normal, offset: region.min, heights })
    }

    /// Visits every cell that the triangle touches, with the barycentric weights of a point there.
    #[inline]
    fn touch(&self, mut visit: impl FnMut(IVec3, Vec3)) {
        let [a, b, c] = self.corners.map(|corner| corner.as_ivec3());
        let spread = a.max(b).max(c) - a.min(b).min(c);
        if spread.element_sum() <= 1 {
            return [a, b, c]
                .into_iter()
                .zip(Vec3::AXES)
                .for_each(|(cell, weights)| visit(cell + self.offset, weights));
        }
        (0..3).for_each(|edge| self.walk_edge(edge, &mut visit));
        for axis in 0..3 {
            let [first, second] = across(axis);
            if spread[first] > 0 && spread[second] > 0 {
                self.cast(axis, 1.0, [0.0; 2], |point, weights| {
                    let cell = point.as_ivec3() + self.offset;
                    let steps = [
                        IVec3::ZERO,
                        IVec3::AXES[first],
                        IVec3::AXES[second],
                        IVec3::ONE - IVec3::AXES[axis],
                    ];
                    steps.into_iter().for_each(|step| visit(cell - step, weights));
                });
            }
        }
    }

    fn color(&self, surface: &Surface, accumulator: &mut Accumulator) {
        let area = self.normal.length();
        let per_side = (surface.texel_density(self.corners).clamp(2.0, FINEST) + 0.1) as u32 as f32;
        let per_side = if accumulator.blend == Blend::Mean { per_side } else { FINEST };
        let axis = self.normal.abs().max_position();
        let rays = self.normal[axis].abs() * per_side * per_side;
        let mut add = |point: Vec3, weights: Vec3, area: f32| {
            if let Some(sample) = surface.sample(weights) {
                accumulator.add(
                    point.as_ivec3() + self.offset,
                    point + self.offset.as_vec3(),
                    area,
                    sample,
                );
            }
        };
        if rays < 1.0 {
            add(self.corners.iter().sum::<Vec3>() / 3.0, Vec3::splat(1.0 / 3.0), area);
        } else {
            // Rays through the very middles would run along the diagonals of squares, and hit twice.
            self.cast(axis, per_side, [0.5, 0.487], |point, weights| {
                add(point, weights, area / rays)
            });
        }
    }

    /// The shares of the way along an edge between which it is at a wanted height.
    #[inline]
    fn wanted_part(&self, from: Vec3, to: Vec3) -> Option<[f32; 2]> {
        let [low, high] = self.heights;
        if (low..high).contains(&from.y) && (low..high).contains(&to.y) {
            return Some([0.0, 1.0]);
        }
        let [a, b] = self.heights.map(|height| (height - from.y) / (to.y - from.y));
        Some([a.min(b).max(0.0), a.max(b).min(1.0)]).filter(|[start, end]| start <= end)
    }

    /// Steps along an edge from cell to cell, always through a face.
    #[inline]
    fn walk_edge(&self, edge: usize, visit: &mut impl FnMut(IVec3, Vec3)) {
        let next = (edge + 1) % 3;
        let (from, to) = (self.corners[edge], self.corners[next]);
        let Some([start, end]) = self.wanted_part(from, to) else { return };
        let weights = |share: f32| Vec3::AXES[edge].lerp(Vec3::AXES[next], share.clamp(0.0, 1.0));
        let (mut cell, last) = (from.lerp(to, start).as_ivec3(), from.lerp(to, end).as_ivec3());
        visit(cell + self.offset, weights(start));
        let (step, pace) = ((last - cell).signum(), (to - from).recip());
        while cell != last {
            let borders = (cell + step.max(IVec3::ZERO)).as_vec3();
            let shares = Vec3::select(cell.cmpeq(last), Vec3::MAX, (borders - from) * pace);
            let axis = shares.min_position();
            cell[axis] += step[axis];
            visit(cell + self.offset, weights(shares[axis]));
        }
    }

    /// Casts the rays along `axis` that pass at `(n + phase) / per_cell` on the other two.
    #[inline]
    fn cast(&self, axis: usize, per_cell: f32, phases: [f32; 2], mut hit: impl FnMut(Vec3, Vec3)) {
        let [a, b, c] = self.corners;
        let mut outline = SmallVec::<[Vec3; 6]>::new();
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let part =
                self.wanted_part(from, to).into_iter().flatten().filter(|&share| share < 1.0);
            outline.extend(part.map(|share| from.lerp(to, share)));
        }
        let (low, high) = outline
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| (low.min(point), high.max(point)));
        let lines = |low: f32, high: f32, phase: f32| {
            (low * per_cell - phase + 0.999) as i32..(high * per_cell - phase + 1.001) as i32
        };
        let [rows, columns] = across(axis);
        let mut origin = a.min(b).min(c) - 1.0;
        for row in lines(low[rows], high[rows], phases[0]) {
            origin[rows] = (row as f32 + phases[0]) / per_cell;
            let (mut left, mut right, mut from) = (f32::MAX, 0.0, outline[outline.len() - 1]);
            for &to in &outline {
                let share = (origin[rows] - from[rows]) / (to[rows] - from[rows]);
                if (0.0..=1.0).contains(&share) {
                    let crossing = from[columns].lerp(to[columns], share);
                    (left, right) = (crossing.min(left), crossing.max(right));
                }
                from = to;
            }
            for column in lines(left, right, phases[1]) {
                origin[columns] = (column as f32 + phases[1]) / per_cell;
                if let Some((_, weights)) = local_ray_intersection_with_triangle(
                    a,
                    b,
                    c,
                    &Ray::new(origin, Vec3::AXES[axis]),
                ) {
                    let mut point = origin;
                    // A grazing ray's distance is unreliable, but its weights are not.
                    point[axis] = weights.dot(vec3(a[axis], b[axis], c[axis]));
                    hit(point, weights);
                }
            }
        }
    }
}

fn across(axis: usize) -> [usize; 2] {
    [[1, 2], [2, 0], [1, 0]][axis]
}
