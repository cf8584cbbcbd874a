//! The points at which pieces start and end along one ray.
//!
//! Neighbouring columns share a ray, and each piece takes in the corners that the other column has
//! on it. Otherwise the GPU would round their edges differently and leave sparkles between them.
//! The same goes for a fan that bends off the ray.

use crate::geometry::{Column, Fan, Projection, Side, Sight};
use bevy::math::DVec2;

/// Points on a ray whose nearness differs by less than this share are one.
pub(super) const SAME_POINT: f64 = 1e-7;
const NO_VERTEX: u32 = u32::MAX;

/// The stops of one ray, nearest first.
#[derive(Clone, Default)]
pub(super) struct Stops {
    pub stops: Vec<Stop>,
    /// For the column before the ray and the one after, the stop at which each of its pieces ends.
    pub ends: [Vec<usize>; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// In the frame of the sight.
    pub point: DVec2,
    /// The last vertex that was made here, or [`NO_VERTEX`].
    pub vertex: u32,
}

impl Stop {
    fn at(point: DVec2) -> Self {
        Self { point, vertex: NO_VERTEX }
    }
}

impl Stops {
    /// `apex` is where the fan's rays start, unless it has a start line.
    #[inline(always)]
    pub fn find(
        &mut self,
        sight: &Sight,
        (fan, apex): (&Fan, DVec2),
        direction: f64,
        columns: [Option<&Column>; 2],
    ) {
        let (projection, ray) = (fan.projection, fan.projection.ray(direction));
        let hit = |line| fan.to_sight(projection.hit_along(ray, line));
        let (point, mut last) =
            fan.start.map_or((apex, f64::MAX), |it| (hit(it), it.nearness(ray)));
        self.stops.clear();
        self.stops.push(Stop::at(point));
        self.ends.iter_mut().for_each(Vec::clear);
        let mut pieces = columns.map(|column| column.map_or(&[][..], |it| sight.pieces.of(it)));
        loop {
            let side = match pieces {
                [[], []] => return,
                [[a, ..], [b, ..]] => usize::from(b.far.nearness(ray) > a.far.nearness(ray)),
                [first, _] => usize::from(first.is_empty()),
            };
            let line = pieces[side][0].far;
            pieces[side] = &pieces[side][1..];
            let nearness = line.nearness(ray);
            if last - nearness > SAME_POINT * nearness.abs() {
                self.stops.push(Stop::at(hit(line)));
                last = nearness;
            }
            self.ends[side].push(self.stops.len() - 1);
        }
    }

    /// Takes in the stops of `bend` along this ray of `fan`, and gives `seam` those that it needs.
    pub fn join(&mut self, sight: &Sight, fan: &Fan, direction: f64, bend: &Fan, seam: &mut Self) {
        seam.stops.clear();
        seam.ends.iter_mut().for_each(Vec::clear);
        let columns = sight.columns(bend);
        let (column, own_ray, side) = match bend.side {
            Some(Side::Left) => (columns.last(), bend.last_ray, 0),
            _ => (columns.first(), DVec2::X, 1),
        };
        let Some(column) = column else { return };
        let hit = |line| bend.to_sight(Projection::Radial.hit_along(own_ray, line));
        let way =
            fan.axis.rotate(fan.projection.heading(fan.projection.ray(direction))).normalize();

        let first = self.insert(bend.start.map_or(bend.origin, hit), way, 0);
        let mut last = first;
        for piece in sight.pieces.of(column) {
            last = self.insert(hit(piece.far), way, last);
            seam.ends[side].push(last - first);
        }
        seam.stops.extend(self.stops[first..=last].iter().map(|stop| Stop::at(stop.point)));
    }

    /// The index, from `least` on, of the stop that is abreast of a point. It is made if need be.
    fn insert(&mut self, point: DVec2, way: DVec2, least: usize) -> usize {
        let ahead = |stop: &Stop| way.dot(stop.point - point);
        let margin = 1e-5 * ahead(&self.stops[0]).abs();
        let index = least + self.stops[least..].partition_point(|stop| ahead(stop) < -margin);
        if self.stops.get(index).is_some_and(|stop| index == least || ahead(stop) <= margin) {
            return index;
        }
        let on_ray = self.stops[0].point - way * ahead(&self.stops[0]);
        self.stops.insert(index, Stop::at(on_ray));
        self.ends.iter_mut().flatten().filter(|end| **end >= index).for_each(|end| *end += 1);
        index
    }
}
