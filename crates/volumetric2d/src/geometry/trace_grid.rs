//! Turns what `sweep` finds in a grid's cells into spans in a source's frame.

use super::bounds::Bounds;
use super::cells::Cells;
use super::obstacle::Placement;
use super::profile::{Span, push_span};
use super::projection::{FULL_TURN, Line, Projection};
use super::rays::{Comb, Spokes};
use super::sweep::{Face, Hit, Sweep};
use bevy::ecs::entity::Entity;
use bevy::math::{DAffine2, DVec2, dvec2};

/// How far, in cells, a lamp is kept from grid lines, so that no face is seen exactly edge on.
const OFF_LINE: f64 = 1e-7;
/// The flattest that sunlight may cross a grid's rows, in cells along for each row.
const FLATTEST: f64 = 1e7;

/// A grid as one source sees it. Tracing fills a layer, which has gaps where no wall is hit.
pub(super) struct Grid<'a> {
    pub id: Entity,
    pub cells: &'a Cells,
    pub placement: &'a Placement,
    /// From cells to the source's frame.
    pub to_local: DAffine2,
    /// The source's reach in the world.
    pub reach: Bounds,
}

impl Grid<'_> {
    pub fn is_within(&self, local_reach: Bounds) -> bool {
        let cells = Bounds { min: DVec2::ZERO, max: self.cells.walls.size().as_dvec2() };
        local_reach.holds(cells.transformed(&self.to_local))
    }

    /// With `cone_end`, only the rays up to that direction, which is less than half a turn.
    pub fn trace_lamp(
        &self,
        origin: DVec2,
        cone_end: Option<f64>,
        sweep: &mut Sweep,
        layer: &mut Vec<Span>,
    ) {
        let at = self.placement.to_cells.transform_point2(origin);
        let corner = at.floor();
        let at = corner + (at - corner).clamp(DVec2::splat(OFF_LINE), DVec2::splat(1.0 - OFF_LINE));
        let (window, turn) = (self.placement.window(self.reach), self.to_local.matrix2);
        let is_mirrored = turn.determinant() < 0.0;
        // A grid line's nearness is its normal, in the source's frame, over its distance in cells.
        let normals = turn.inverse().transpose();
        let faces = [
            (normals.x_axis, at.x, Some(self.id)),
            (normals.y_axis, at.y, Some(self.id)),
            (DVec2::ZERO, 1.0, None),
        ];

        // Directions keep growing past a full turn, and what lies beyond it is brought round after.
        layer.clear();
        let (mut latest, mut turns) = (if cone_end.is_some() { 0.0 } else { f64::NAN }, 0.0);
        let halves = match cone_end {
            Some(end) => self.halves_of_cone(end),
            None => [1, -1].map(|step| (step, [-Spokes::LEVEL, Spokes::LEVEL])),
        };
        for (step, [from, to]) in halves.into_iter().filter(|(_, [from, to])| from < to) {
            let hits = sweep.run(&self.cells.walls, window, &Spokes(at), step, [from, to]);
            let mut is_first = true;
            for (ray, face) in in_order(hits, to, (step > 0) != is_mirrored) {
                let start =
                    Projection::Radial.direction(turn * dvec2(ray, f64::from(step))) + turns;
                let (normal, own_offset, occluder) = faces[face.axis as usize];
                let line = Line(normal / (f64::from(face.offset) - own_offset));
                let mut span = Span { start, line, occluder };
                if latest < start && start <= latest + 3.0 && !is_first {
                    layer.push(span);
                } else {
                    std::hint::cold_path();
                    if start < latest - 1.0 {
                        // It has come round past the first ray.
                        (span.start, turns) = (start + FULL_TURN, turns + FULL_TURN);
                    } else if start < latest || start > latest + 3.0 {
                        // It is a hair behind, by rounding.
                        span.start = latest;
                    }
                    push_span(layer, span);
                }
                (latest, is_first) = (span.start, false);
            }
        }
        if cone_end.is_some() {
            layer.iter_mut().take(1).for_each(|first| first.start = 0.0);
        } else if layer.first().is_some_and(|first| first.start > 0.0) {
            let end = layer[0].start;
            let within = layer.partition_point(|span| span.start < FULL_TURN);
            if let Some(&split) = layer[..within].last() {
                layer.insert(within, Span { start: FULL_TURN, ..split });
            }
            layer[within..]
                .iter_mut()
                .for_each(|span| span.start = (span.start - FULL_TURN).min(end));
            layer.rotate_left(within);
        }
    }

    /// The rays of a cone that go up the grid and those that go down, in the order of direction.
    fn halves_of_cone(&self, end: f64) -> [(i32, [f64; 2]); 2] {
        let to_cells = self.to_local.matrix2.inverse();
        let [(step, first), (last_step, last)] = [0.0, end].map(|direction| {
            let ray = to_cells * Projection::Radial.ray(direction);
            (
                if ray.y >= 0.0 { 1 } else { -1 },
                (ray.x / ray.y.abs()).clamp(-Spokes::LEVEL, Spokes::LEVEL),
            )
        });
        let between = |a: f64, b: f64| [a.min(b), a.max(b)];
        if step == last_step {
            return [(step, between(first, last)), (-step, [0.0; 2])];
        }
        let turns_left = (step > 0) != (to_cells.determinant() < 0.0);
        let level = if turns_left { -Spokes::LEVEL } else { Spokes::LEVEL };
        [(step, between(first, level)), (last_step, between(level, last))]
    }

    pub fn trace_sun(&self, local_reach: Bounds, sweep: &mut Sweep, layer: &mut Vec<Span>) {
        let to_cells = self.to_local.inverse();
        let heading = to_cells.x_axis;
        let slope = (heading.x / heading.y).clamp(-FLATTEST, FLATTEST);
        let step = if heading.y.is_sign_positive() { 1 } else { -1 };
        // Each ray is pinned at its point nearest to the grid's corner, where its slope matters least.
        let across = dvec2(1.0, -slope) / (1.0 + slope * slope);
        let (base, rate) = (self.to_local.translation.y, (self.to_local.matrix2 * across).y);
        let [first, last] = [local_reach.min.y, local_reach.max.y].map(|side| (side - base) / rate);

        layer.clear();
        let (from, to) = (first.min(last), first.max(last));
        let hits = sweep.run(
            &self.cells.walls,
            self.placement.window(self.reach),
            &Comb(slope),
            step,
            [from, to],
        );
        for (ray, face) in in_order(hits, to, rate < 0.0) {
            let start = if ray == first { local_reach.min.y } else { base + rate * ray };
            let (line, occluder) = match DVec2::AXES.get(face.axis as usize) {
                Some(&normal) => {
                    let point = self.to_local.transform_point2(normal * f64::from(face.offset));
                    (
                        Projection::Parallel
                            .line(point, self.to_local.transform_vector2(normal.perp())),
                        Some(self.id),
                    )
                }
                None => (Some(Line(DVec2::ZERO)), None),
            };
            // A face that is seen edge on has no width.
            line.into_iter().for_each(|line| push_span(layer, Span { start, line, occluder }));
        }
    }
}

/// Each hit with the ray at which it begins, from the left or from the right.
#[inline]
fn in_order(hits: &[Hit], end: f64, from_right: bool) -> impl Iterator<Item = (f64, Face)> {
    (0..hits.len()).map(move |count| {
        let index = if from_right { hits.len() - 1 - count } else { count };
        (hits.get(index + usize::from(from_right)).map_or(end, |hit| hit.start), hits[index].face)
    })
}
