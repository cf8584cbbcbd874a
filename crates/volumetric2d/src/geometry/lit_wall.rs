//! How far light gets into the wall that it hits.

use super::obstacle::{Bounds, Obstacle};
use super::pieces::{Divider, Event};
use super::profile::Span;
use super::projection::{Line, Projection, Segment};
use super::sight::Sight;
use bevy::math::{DVec2, dvec2};

/// Adds what ends the light inside the wall behind `span`. False if there is no inside to light.
pub(super) fn find_wall(
    dividers: &mut Vec<Divider>,
    sight: &Sight,
    span: Span,
    to: f64,
    obstacles: &[Obstacle],
) -> bool {
    let Some(occluder) = span.occluder else { return false };
    let (source, projection, from) = (sight.source, sight.source.projection, span.start);
    let face = [from, to].map(|direction| projection.hit(direction, span.line));
    // No light is left to enter a wall that is out of range.
    if projection == Projection::Radial
        && span.line.0.length_squared() * source.radius * source.radius < 1.0
    {
        return false;
    }
    let (to_local, to_world) = (source.to_local(), source.to_world());
    let limits = wall_limits(projection, span.line, face, source.wall_depth);
    let deepest = [from, to].map(|end| projection.hit(end, limits[0].unwrap_or(span.line)));
    let area = Bounds::around(face)
        .union(Bounds::around(deepest))
        .intersection(Bounds::around(face).grown(source.wall_depth))
        .intersection(sight.reach)
        .grown(2.0 * sight.tolerance)
        .transformed(&to_world);
    let normal = (face[1] - face[0]).perp().normalize_or_zero();
    let is_on_face = |point: DVec2| normal.dot(point - face[0]).abs() <= sight.tolerance;

    let (before, mut has_inside) = (dividers.len(), false);
    for obstacle in obstacles.iter().filter(|obstacle| obstacle.bounds().touches(area)) {
        obstacle.solid_borders(area, |ends| {
            let (a, b) = (to_local.transform_point2(ends[0]), to_local.transform_point2(ends[1]));
            has_inside |= obstacle.id == occluder;
            // Most borders nearby are wholly to one side of the span's rays.
            let side = |end: DVec2, point: DVec2| projection.heading(end).perp_dot(point - end);
            if side(face[0], a).max(side(face[0], b)) <= 0.0
                || side(face[1], a).min(side(face[1], b)) >= 0.0
            {
                return;
            }
            let enters = projection.faces_source(a, b);
            let is_too_deep =
                |point| limits[0].is_some_and(|limit| projection.behind(limit, point) > 0.0);
            let is_face = enters && obstacle.id == occluder && lies_along(a, b, face, is_on_face);
            if is_face || (is_too_deep(a) && is_too_deep(b)) {
                return;
            }
            // Exits are put off a little, so that light carries on across a seam.
            let slack = if enters {
                DVec2::ZERO
            } else {
                (a - b).perp().normalize_or_zero() * sight.tolerance
            };
            let Some(line) = projection.line(a + slack, b - a) else { return };
            let event = if enters { Event::EnterSolid } else { Event::LeaveSolid };
            for segment in projection.segments(a, b) {
                if segment.from < to && from < segment.to {
                    dividers.push(Divider { segment: Segment { line, ..segment }, event });
                }
            }
        });
    }
    if has_inside {
        for line in limits.into_iter().flatten() {
            dividers.push(Divider { segment: Segment { from, to, line }, event: Event::End });
        }
    } else {
        dividers.truncate(before);
    }
    has_inside
}

/// Whether the border `a` → `b` holds the lit `face`.
fn lies_along(a: DVec2, b: DVec2, face: [DVec2; 2], is_on_face: impl Fn(DVec2) -> bool) -> bool {
    // A very short face has no reliable direction, so its own ends are tested as well.
    let normal = (b - a).perp().normalize_or_zero();
    let rounding = 1e-6 * (b - a).length();
    (is_on_face(a) && is_on_face(b))
        || face.iter().all(|&end| normal.dot(end - a).abs() <= rounding)
}

/// Lines that enclose all points up to `depth` along the rays behind `face`. The first runs beside
/// it. The others stop rays that graze it, which would otherwise take a long way to reach the first.
fn wall_limits(
    projection: Projection,
    line: Line,
    face: [DVec2; 2],
    depth: f64,
) -> [Option<Line>; 3] {
    if projection == Projection::Parallel {
        return [Some(Line(line.0 - dvec2(depth, 0.0))), None, None];
    }
    let distance = line.0.length().recip();
    let along = line.0.perp() * distance;
    let [first, last] = face.map(|end| along.dot(end));
    let shortest = dvec2(distance, first.max(-last).max(0.0)).length();
    let cap = |offset: f64, outward: DVec2| {
        (offset > 2.0 * distance).then(|| Line(outward / (offset + depth)))
    };
    [Some(Line(line.0 / (1.0 + depth / shortest))), cap(-first, -along), cap(last, along)]
}
