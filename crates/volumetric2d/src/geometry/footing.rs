//! Where a lamp really stands, when it is placed exactly on a wall.

use super::bounds::Bounds;
use super::obstacle::Obstacle;
use super::scene::Nearby;
use bevy::math::{DVec2, dvec2};
use smallvec::SmallVec;

/// No probe lies along an axis or a diagonal, where faces are likely.
const PROBES: [DVec2; 8] = {
    let (a, b) = (0.92, 0.38);
    [
        dvec2(a, b),
        dvec2(b, a),
        dvec2(-b, a),
        dvec2(-a, b),
        dvec2(-a, -b),
        dvec2(-b, -a),
        dvec2(b, -a),
        dvec2(a, -b),
    ]
};

/// Moves a lamp that stands on a face, corner or thin wall just clear of it. `None` if it is inside
/// a wall.
///
/// On a thin wall it goes to the side that it is `facing`. If that is zero, it goes to the inside
/// of the wall's bend, which for a loop is the room.
pub(super) fn step_clear(origin: DVec2, facing: DVec2, nearby: &Nearby) -> Option<DVec2> {
    let mut obstacles = SmallVec::<[Obstacle; 4]>::new();
    nearby.visit(|bounds| bounds.padded().contains(origin), |it| obstacles.push(it));
    let tolerance = obstacles.iter().map(Obstacle::tolerance).fold(0.0, f64::max);
    let surroundings = Bounds::square(origin, tolerance);
    if obstacles.iter().all(|obstacle| obstacle.is_surely_clear_of(surroundings)) {
        return Some(origin);
    }
    obstacles.sort_unstable_by_key(|obstacle| obstacle.id);
    let is_free = |offset: &DVec2| {
        !obstacles.iter().any(|obstacle| obstacle.is_solid_at(origin + *offset * tolerance))
    };
    let thin_wall_near = |point: DVec2, distance: f64| {
        let outlines = obstacles.iter().filter_map(Obstacle::opaque_outline);
        outlines.filter(|it| !it.closed).find_map(|it| it.edge_near(point, distance))
    };
    let free = PROBES.into_iter().filter(is_free);

    if let Some([a, b]) = thin_wall_near(origin, 0.25 * tolerance) {
        let left = (b - a).perp().normalize();
        let side = if left.dot(facing) < -1e-6 { -left } else { left };
        return free
            .filter(|&probe| thin_wall_near(origin + probe * tolerance, 0.05 * tolerance).is_none())
            .max_by(|a, b| a.dot(side).total_cmp(&b.dot(side)))
            .map(|probe| origin + probe * tolerance);
    }

    let away = free.clone().sum::<DVec2>();
    let away = if away.length_squared() > 0.01 { away.normalize() } else { DVec2::ZERO };
    // Where walls meet at a corner the point itself is ambiguous, so a free side is chosen.
    let is_pinched = away == DVec2::ZERO && !(is_free(&PROBES[0]) && is_free(&PROBES[2]));
    let offset = (!is_pinched).then_some(away).filter(is_free).or_else(|| free.clone().next())?;
    Some(origin + offset * tolerance)
}
