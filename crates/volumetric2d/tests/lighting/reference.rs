//! Brute force: every wall cell and shape is a list of convex polygons, and every ray tests them all.

use crate::support::{Game, between, point_within};
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use fastrand::Rng;
use volumetric2d::*;

#[derive(Default)]
pub struct Reference {
    solids: Vec<Vec<DVec2>>,
    panes: Vec<(Vec<DVec2>, Vec3)>,
    /// How far inside a wall a light may be, if it is meant to be on its face.
    pub rounding: f64,
}

/// The distances between which a ray is strictly within a convex polygon, or crosses a segment.
fn overlap(polygon: &[DVec2], from: DVec2, way: DVec2) -> Option<[f64; 2]> {
    if let &[a, b] = polygon {
        let (distance, along) = (
            (a - from).perp_dot(b - a) / way.perp_dot(b - a),
            (a - from).perp_dot(way) / way.perp_dot(b - a),
        );
        return (distance > 0.0 && (0.0..=1.0).contains(&along)).then_some([distance; 2]);
    }
    let winding = (polygon[1] - polygon[0]).perp_dot(polygon[2] - polygon[0]).signum();
    let (mut enter, mut leave) = (0.0, f64::MAX);
    for (index, &a) in polygon.iter().enumerate() {
        let inward = (polygon[(index + 1) % polygon.len()] - a).perp() * winding;
        // Adding zero turns −0 into 0, for a ray along an edge.
        let crossing = inward.dot(a - from) / (inward.dot(way) + 0.0);
        if inward.dot(way) >= 0.0 {
            enter = crossing.max(enter)
        } else {
            leave = crossing.min(leave)
        }
    }
    (leave > enter).then_some([enter, leave])
}

impl Reference {
    /// How far `to` is inside the first solid on the way: 0 if it is in the open, `None` if the
    /// ray has come out again.
    pub fn depth(&self, from: DVec2, to: DVec2) -> Option<f64> {
        let (way, length) = (to - from).normalize_and_length();
        let mut hits: Vec<_> = self
            .solids
            .iter()
            .filter_map(|solid| overlap(solid, from, way))
            .filter(|hit| hit[0] < length && hit[1] > self.rounding)
            .collect();
        hits.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let Some(&[enter, _]) = hits.first() else { return Some(0.0) };
        let leave =
            hits.iter().fold(
                enter,
                |leave, hit| if hit[0] <= leave + 1e-6 { leave.max(hit[1]) } else { leave },
            );
        (length < leave && enter > 0.0).then_some(length - enter)
    }

    pub fn sees(&self, from: DVec2, to: DVec2) -> bool {
        self.depth(from, to) == Some(0.0)
    }

    pub fn tint(&self, from: DVec2, to: DVec2) -> Vec3 {
        let (way, length) = (to - from).normalize_and_length();
        self.panes
            .iter()
            .filter(|(pane, _)| overlap(pane, from, way).is_some_and(|hit| hit[0] < length))
            .map(|&(_, tint)| tint)
            .product()
    }

    pub fn add_grid(&mut self, game: &mut Game, grid: OccupancyGrid, transform: Transform) {
        let half = 0.5 * grid.cell_size.as_dvec2();
        for cell in grid.positions().filter(|&cell| grid.is_wall(cell)) {
            let middle = (2.0 * cell.as_dvec2() + 1.0 - grid.size().as_dvec2()) * half;
            self.solids.push(placed(box_corners(half).map(|corner| middle + corner), transform));
        }
        game.spawn((grid, transform));
    }

    /// A box for each wall of a grid.
    pub fn add_cells_as_shapes(&mut self, game: &mut Game, grid: &OccupancyGrid) {
        for cell in grid.positions().filter(|&cell| grid.is_wall(cell)) {
            let transform = Transform::from_translation(grid.cell_center(cell).extend(0.0));
            self.solids.push(placed(box_corners(0.5 * grid.cell_size.as_dvec2()), transform));
            game.spawn((Occluder2d::new(Rectangle::from_size(grid.cell_size)), transform));
        }
    }

    /// A box, a concave star or a thin wall, anywhere within `half_side` of the origin.
    pub fn add_shape(&mut self, game: &mut Game, random: &mut Rng, half_side: f32) {
        let transform =
            random_transform(random).with_translation(point_within(random, half_side).extend(0.0));
        let spikes: Vec<_> = (0..7)
            .map(|spike| Vec2::from_angle(spike as f32 * 0.8976) * between(random, 0.4, 2.5))
            .collect();
        let edges = spikes
            .iter()
            .zip(spikes.iter().cycle().skip(1))
            .map(|(a, b)| [a.as_dvec2(), b.as_dvec2()]);
        let shape: OccluderShape = match random.u8(..3) {
            0 => {
                self.solids.push(placed(box_corners(spikes[1].as_dvec2()), transform));
                Rectangle { half_size: spikes[1] }.into()
            }
            1 => {
                self.solids.extend(edges.map(|[a, b]| placed([DVec2::ZERO, a, b], transform)));
                Polygon::new(spikes).into()
            }
            _ => {
                self.solids.extend(edges.take(3).map(|edge| placed(edge, transform)));
                Polyline2d::new(spikes[..4].to_vec()).into()
            }
        };
        game.spawn((Occluder2d::new(shape), transform));
    }

    /// A ragged polygon with many points, off to one side.
    pub fn add_star(&mut self, game: &mut Game, random: &mut Rng, count: u16) {
        let (transform, step) =
            (Transform::from_xyz(7.0, 6.0, 0.0), std::f32::consts::TAU / f32::from(count));
        let spikes: Vec<_> = (0..count)
            .map(|spike| Vec2::from_angle(f32::from(spike) * step) * between(random, 6.0, 7.5))
            .collect();
        for (a, b) in spikes.iter().zip(spikes.iter().cycle().skip(1)) {
            self.solids.push(placed([DVec2::ZERO, a.as_dvec2(), b.as_dvec2()], transform));
        }
        game.spawn((Occluder2d::new(Polygon::new(spikes)), transform));
    }

    pub fn add_pane(&mut self, game: &mut Game, random: &mut Rng, half_side: f32) {
        let transform =
            random_transform(random).with_translation(point_within(random, half_side).extend(0.0));
        let (half, tint) = (
            vec2(between(random, 0.2, 3.0), 0.4),
            Vec3::from([(); 3].map(|()| between(random, 0.3, 1.0))),
        );
        let (shape, corners) = match random.bool() {
            true => (
                OccluderShape::from(Rectangle { half_size: half }),
                box_corners(half.as_dvec2()).to_vec(),
            ),
            false => {
                (Polyline2d::new([-half, half]).into(), vec![-half.as_dvec2(), half.as_dvec2()])
            }
        };
        self.panes.push((placed(corners, transform), tint));
        game.spawn((Occluder2d::glass(shape, LinearRgba::from_vec3(tint)), transform));
    }

    /// Overlapping grids and shapes around the origin.
    pub fn cluttered(game: &mut Game, random: &mut Rng) -> Self {
        let mut reference = Self::default();
        for _ in 0..random.u8(..3) {
            let size = uvec2(random.u32(1..14), random.u32(1..14));
            let grid = random_grid(random, size, 0.12);
            reference.add_grid(game, grid, random_transform(random));
        }
        (0..random.u8(..7)).for_each(|_| reference.add_shape(game, random, 10.0));
        reference
    }
}

fn box_corners(half: DVec2) -> [DVec2; 4] {
    [half, dvec2(-half.x, half.y), -half, dvec2(half.x, -half.y)]
}

fn placed(points: impl IntoIterator<Item = DVec2>, transform: Transform) -> Vec<DVec2> {
    let affine = transform.compute_affine().as_daffine3();
    points.into_iter().map(|point| affine.transform_point3(point.extend(0.0)).xy()).collect()
}

pub fn random_grid(random: &mut Rng, size: UVec2, density: f32) -> OccupancyGrid {
    let cell = vec2(random.choice([0.5, 1.0, 1.7]).unwrap(), random.choice([1.0, 1.3]).unwrap());
    OccupancyGrid::from_fn(size, cell, |_| random.f32() < density)
}

/// Moved, stretched, often mirrored, and turned by a right angle or any other.
pub fn random_transform(random: &mut Rng) -> Transform {
    let angle = if random.bool() {
        f32::from(random.u8(..4)) * std::f32::consts::FRAC_PI_2
    } else {
        between(random, -3.2, 3.2)
    };
    let [x, y] =
        [(); 2].map(|()| between(random, 0.6, 1.5) * if random.u8(..4) == 0 { -1.0 } else { 1.0 });
    Transform {
        translation: point_within(random, 5.0).extend(0.0),
        rotation: Quat::from_rotation_z(angle),
        scale: vec3(x, y, 1.0),
    }
}

/// The answer at a point, unless it changes within a hair of it.
pub fn settled<T: PartialEq>(point: Vec2, answer: impl Fn(DVec2) -> T) -> Option<T> {
    settled_within(0.01, point, answer)
}

pub fn settled_within<T: PartialEq>(
    hair: f32,
    point: Vec2,
    answer: impl Fn(DVec2) -> T,
) -> Option<T> {
    let here = answer(point.as_dvec2());
    box_corners(DVec2::splat(hair.into()))
        .iter()
        .all(|&step| answer(point.as_dvec2() + step) == here)
        .then_some(here)
}

pub fn polygon_holds(corners: &[Vec2], point: Vec2) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges
        .filter(|(a, b)| {
            (a.y > point.y) != (b.y > point.y)
                && a.x.lerp(b.x, (point.y - a.y) / (b.y - a.y)) > point.x
        })
        .count()
        % 2
        == 1
}
