//! How far light gets into the wall that it hits.

use super::bounds::{Bounds, Region};
use super::divide::{Divider, Event, hair};
use super::obstacle::{Body, Obstacle};
use super::profile::{Profile, Span};
use super::projection::{Line, Projection, Segment};
use super::scan::Scan;
use super::scene::Nearby;
use super::source::Source;
use bevy::math::{DVec2, dvec2};
use smallvec::SmallVec;

/// The wall behind one span.
#[derive(Default)]
pub(super) struct LitWall {
    /// Where light ends at the latest.
    pub back: Profile,
    merged: Vec<Span>,
}

impl LitWall {
    /// Finds the back of the wall behind `span`. False if there is no inside to light.
    ///
    /// Where occluders may overlap, light ends only once it has left them all, so their borders go
    /// to `dividers` to be counted.
    pub fn find(
        &mut self,
        dividers: &mut Vec<Divider>,
        scan: &Scan,
        (span, to): (Span, f64),
        nearby: &Nearby,
    ) -> bool {
        let Some(occluder) = span.occluder else { return false };
        let (source, projection, from) = (scan.source, scan.source.projection, span.start);
        let rays = [from, to].map(|end| projection.ray(end));
        let face = rays.map(|ray| projection.hit_along(ray, span.line));
        let Some((limit, caps)) = wall_limits(source, span.line, face) else { return false };
        let area = Bounds::around(face)
            .union(Bounds::around(rays.map(|ray| projection.hit_along(ray, limit))))
            .intersection(Bounds::around(face).grown(source.wall_depth))
            .intersection(scan.reach)
            .grown(2.0 * scan.tolerance)
            .transformed(&source.to_world());
        // A grid is searched by rectangle, but among shapes it pays to follow the span's own rays.
        let mut region = Region::from(area);
        if !matches!(nearby, Nearby::Few(few) if few.iter().all(|it| matches!(it.body, Body::Grid(..))))
        {
            let [right, left] = face.map(|end| (end, projection.heading(end)));
            region.sides[0] = source.left_of(right.0, right.1);
            region.sides[1] = source.left_of(left.0, -left.1);
            region = region.grown(2.0 * scan.tolerance);
        }
        let mut solids = SmallVec::<[Obstacle; 8]>::new();
        nearby.visit(
            |bounds| region.touches(bounds),
            |it| solids.extend(it.has_inside().then_some(it)),
        );
        if solids.iter().all(|solid| solid.id != occluder) {
            return false;
        }
        self.back.start_with(projection, Span { line: limit, ..span }, to);

        let is_alone = solids.len() == 1;
        let (to_local, hair) = (source.to_local(), hair(from, to));
        for obstacle in &solids {
            obstacle.solid_borders(&region, |ends| {
                let [a, b] = ends.map(|end| to_local.transform_point2(end));
                let enters = projection.faces_source(a, b);
                // Most borders nearby are wholly to one side of the span's rays, or too deep.
                let side = |end: DVec2, point| projection.heading(end).perp_dot(point - end);
                if (enters & is_alone)
                    | (side(face[0], a).max(side(face[0], b)) <= 0.0)
                    | (side(face[1], a).min(side(face[1], b)) >= 0.0)
                    | (projection.behind(limit, a).min(projection.behind(limit, b)) > 0.0)
                    || (enters && obstacle.id == occluder && holds(a, b, face, scan.tolerance))
                {
                    return;
                }
                // Exits are put off a little, so that light carries on across a seam.
                let slack = if enters || is_alone {
                    DVec2::ZERO
                } else {
                    (a - b).perp().normalize_or_zero() * scan.tolerance
                };
                let Some(line) = projection.line(a + slack, b - a) else { return };
                for [start, end] in projection.directions(a, b) {
                    if start >= to - hair || end <= from + hair {
                        continue;
                    }
                    if is_alone {
                        let start = if start < from + hair { from } else { start };
                        let end = if end > to - hair { to } else { end };
                        self.back.merge(&[Span { start, line, ..span }], end, &mut self.merged);
                    } else {
                        let event = if enters { Event::EnterSolid } else { Event::LeaveSolid };
                        let segment = Segment { from: start, to: end, line };
                        dividers.push(Divider { segment, event });
                    }
                }
            });
        }
        for line in caps.into_iter().flatten() {
            self.back.merge(&[Span { line, ..span }], to, &mut self.merged);
        }
        true
    }
}

/// Whether the border `a` → `b` holds the lit `face`.
fn holds(a: DVec2, b: DVec2, face: [DVec2; 2], tolerance: f64) -> bool {
    let lie_along = |points: [DVec2; 2], [start, end]: [DVec2; 2], within: f64| {
        let normal = (end - start).perp().normalize_or_zero();
        points.iter().all(|&point| normal.dot(point - start).abs() <= within)
    };
    // A very short face has no reliable direction, so its own ends are tested as well.
    lie_along([a, b], face, tolerance) || lie_along(face, [a, b], 1e-6 * (b - a).length())
}

/// Lines that enclose all points up to the wall depth along the rays behind `face`, unless it is out
/// of range. The first runs beside it. The others stop rays that graze it, which would otherwise
/// take a long way to reach the first.
fn wall_limits(source: Source, line: Line, face: [DVec2; 2]) -> Option<(Line, [Option<Line>; 2])> {
    let depth = source.wall_depth;
    if source.projection == Projection::Parallel {
        return Some((Line(line.0 - dvec2(depth, 0.0)), [None; 2]));
    }
    let distance = line.0.length().recip();
    let along = line.0.perp() * distance;
    let [first, last] = face.map(|end| along.dot(end));
    let shortest = dvec2(distance, first.max(-last).max(0.0)).length();
    let cap = |offset: f64, outward: DVec2| {
        (offset > 2.0 * distance).then(|| Line(outward / (offset + depth)))
    };
    (shortest < source.radius).then(|| {
        (Line(line.0 * (shortest / (shortest + depth))), [cap(-first, -along), cap(last, along)])
    })
}
