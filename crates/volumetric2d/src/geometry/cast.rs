//! Builds a [`Sight`] from a source and the obstacles around it.

use super::cells::Cells;
use super::obstacle::{Body, Bounds, Obstacle, Outline, Placement, step_clear};
use super::pieces::Cutter;
use super::profile::{Profile, Span, push_span};
use super::projection::{FULL_TURN, Line, Projection};
use super::rays::{Comb, Fan};
use super::sight::Sight;
use super::source::Source;
use super::sweep::{Face, Hit, Sweep};
use bevy::ecs::entity::Entity;
use bevy::math::{DAffine2, DVec2, dvec2};
use std::cell::RefCell;

/// How far, in cells, a lamp is kept from grid lines, so that no face is seen exactly edge on.
const OFF_LINE: f64 = 1e-7;
/// The flattest that sunlight may cross a grid's rows, in cells along for each row.
const FLATTEST: f64 = 1e7;

/// Buffers that each thread reuses from one light to the next.
#[derive(Default)]
struct Scratch {
    sweep: Sweep,
    layer: Vec<Span>,
    merged: Vec<Span>,
    cutter: Cutter,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Sight {
    /// Finds the polygon, and the pieces that drawing and light queries need.
    pub(crate) fn cast(&mut self, source: Source, obstacles: &[Obstacle]) {
        self.cast_polygon(source, obstacles);
        if self.is_dark() {
            return;
        }
        SCRATCH.with_borrow_mut(|scratch| scratch.cutter.cut(self, obstacles));
    }

    /// Finds the polygon only.
    pub(crate) fn cast_polygon(&mut self, mut source: Source, obstacles: &[Obstacle]) {
        self.clear();
        self.tolerance = obstacles.iter().map(Obstacle::tolerance).fold(0.0, f64::max);
        if source.projection == Projection::Radial {
            let Some(origin) = step_clear(source.origin, self.tolerance, obstacles) else { return };
            source.origin = origin;
        }
        let world = obstacles.iter().map(Obstacle::bounds).fold(Bounds::default(), Bounds::union);
        (self.source, self.reach) = (source, source.local_reach(world));
        start_with_bounds(&mut self.profile, source.projection, self.reach);

        let (to_local, reach) = (source.to_local(), self.reach.transformed(&source.to_world()));
        SCRATCH.with_borrow_mut(|scratch| {
            for obstacle in obstacles {
                match obstacle.body {
                    Body::Grid(cells, placement) => {
                        let grid = Grid {
                            id: obstacle.id,
                            cells,
                            placement,
                            to_local: to_local * placement.to_world,
                            reach,
                        };
                        let end = match source.projection {
                            Projection::Radial => grid.trace_lamp(source.origin, scratch),
                            Projection::Parallel => grid.trace_sun(self.reach, scratch),
                        };
                        // A closed room within the bounds needs no clipping to them.
                        if source.projection == Projection::Radial
                            && obstacles.len() == 1
                            && grid.is_within(self.reach)
                            && scratch.layer.iter().all(|span| span.occluder.is_some())
                        {
                            std::mem::swap(&mut self.profile.spans, &mut scratch.layer);
                        } else {
                            self.profile.merge(&scratch.layer, end, &mut scratch.merged);
                        }
                    }
                    Body::Shape(outline) if outline.tint.is_none() => {
                        merge_shape(
                            &mut self.profile,
                            obstacle.id,
                            outline,
                            &to_local,
                            &mut scratch.merged,
                        );
                    }
                    Body::Shape(_) => {}
                }
            }
        });
        if obstacles.len() > 1 {
            self.profile.seal(self.tolerance);
        }
    }
}

fn start_with_bounds(profile: &mut Profile, projection: Projection, reach: Bounds) {
    let span = |start, line| Span { start, line: Line(line), occluder: None };
    profile.projection = projection;
    match projection {
        Projection::Radial => {
            let sides = [
                (0.0, DVec2::X),
                (0.5, DVec2::Y),
                (1.5, DVec2::NEG_X),
                (2.5, DVec2::NEG_Y),
                (3.5, DVec2::X),
            ];
            let nearness = reach.max.x.recip();
            profile.spans.extend(sides.map(|(start, normal)| span(start, normal * nearness)));
            profile.end = FULL_TURN;
        }
        Projection::Parallel => {
            profile.spans.push(span(reach.min.y, dvec2(-reach.max.x, 0.0)));
            profile.end = reach.max.y;
        }
    }
}

fn merge_shape(
    profile: &mut Profile,
    id: Entity,
    outline: &Outline,
    to_local: &DAffine2,
    merged: &mut Vec<Span>,
) {
    let projection = profile.projection;
    for [a, b] in outline.edges().map(|ends| ends.map(|end| to_local.transform_point2(end))) {
        if !outline.closed || projection.faces_source(a, b) {
            for segment in projection.segments(a, b) {
                let span = Span { start: segment.from, line: segment.line, occluder: Some(id) };
                profile.merge(&[span], segment.to, merged);
            }
        }
    }
}

/// A grid as one source sees it. Tracing fills `Scratch::layer`, and returns where that ends.
struct Grid<'a> {
    id: Entity,
    cells: &'a Cells,
    placement: &'a Placement,
    /// From cells to the source's frame.
    to_local: DAffine2,
    /// The source's reach in the world.
    reach: Bounds,
}

impl Grid<'_> {
    fn is_within(&self, local_reach: Bounds) -> bool {
        let cells = Bounds { min: DVec2::ZERO, max: self.cells.walls.size().as_dvec2() };
        local_reach.union(cells.transformed(&self.to_local)) == local_reach
    }

    fn trace_lamp(&self, origin: DVec2, Scratch { sweep, layer, .. }: &mut Scratch) -> f64 {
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
        let (mut latest, mut turns) = (f64::NAN, 0.0);
        for step in [1, -1] {
            let hits =
                sweep.run(&self.cells.walls, window, &Fan(at), step, [-Fan::LEVEL, Fan::LEVEL]);
            let mut is_first = true;
            for (ray, face) in in_order(hits, Fan::LEVEL, (step > 0) != is_mirrored) {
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
        if layer.first().is_some_and(|first| first.start > 0.0) {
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
        FULL_TURN
    }

    fn trace_sun(&self, local_reach: Bounds, Scratch { sweep, layer, .. }: &mut Scratch) -> f64 {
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
        local_reach.max.y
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
