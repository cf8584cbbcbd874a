//! Soft shadows.
//!
//! Seen from a point that is barely lit, a corner hides part of the source. The point is as bright
//! as the line from it past that corner is far from the source's centre. So a penumbra is a wedge
//! on the lit side of a hard shadow: it cannot leak, and it changes smoothly as the source moves.

use super::profile::Profile;
use super::projection::{Line, Projection};
use super::smoothstep;
use super::source::Source;
use bevy::math::{DVec2, dvec2};

/// The sine of the widest wedge. A lamp shrinks as it nears a corner, to keep within this.
const WIDEST: f64 = 0.7;
/// A corner this near the line through two others is on it. Keeping it would give two hand-overs on
/// one line, in an order that rounding decides.
const IN_LINE: f64 = 1e-9;

/// Which way a wedge opens from the ray through its corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    fn step(self) -> isize {
        match self {
            Self::Left => 1,
            Self::Right => -1,
        }
    }
}

/// The share of the light that gets past `corner` to `point`. `light.wgsl` draws the same.
pub(crate) fn past_corner(
    projection: Projection,
    corner: DVec2,
    softness: f64,
    point: DVec2,
) -> f32 {
    let (heading, beyond) = (projection.heading(corner), point - corner);
    if heading.dot(beyond) <= 0.0 {
        return 1.0;
    }
    smoothstep((heading.perp_dot(beyond).abs() / (beyond.length() * softness)) as f32)
}

#[derive(Clone, Copy)]
struct Corner {
    point: DVec2,
    side: Side,
    /// The span that the wedge opens into.
    span: usize,
}

/// A wedge that overlaps a span, from a corner `distance` spans away.
#[derive(Clone, Copy)]
struct Overlap {
    span: usize,
    side: Side,
    distance: usize,
    corner: DVec2,
}

/// The corners that shade each span of a profile.
#[derive(Default)]
pub(crate) struct Penumbras {
    corners: Vec<Corner>,
    overlaps: Vec<Overlap>,
    hull: Vec<DVec2>,
}

impl Penumbras {
    /// Returns the softness that the source can have where it stands.
    pub fn find(&mut self, profile: &Profile, source: Source, tolerance: f64) -> f64 {
        self.overlaps.clear();
        if source.softness == 0.0 {
            return 0.0;
        }
        self.find_corners(profile, tolerance);
        let projection = profile.projection;
        let limits =
            self.corners.iter().map(|corner| WIDEST * projection.heading(corner.point).length());
        let softness = limits.fold(source.softness, f64::min);

        for &Corner { point: corner, side, span } in &self.corners {
            let (heading, sign) = (projection.heading(corner), side.step() as f64);
            let sine = softness / heading.length();
            let rim = heading.rotate(dvec2((1.0 - sine * sine).sqrt(), sign * sine));
            let is_within_rim = |point: DVec2| sign * rim.perp_dot(point - corner) < 0.0;
            for distance in 0..profile.spans.len() {
                let Some(span) = profile.neighbour(span, side.step() * distance as isize) else {
                    break;
                };
                let ends = [profile.spans[span].start, profile.end_of(span)];
                let furthest = match projection {
                    Projection::Radial => {
                        projection.ray(ends[side as usize]).normalize() * source.horizon()
                    }
                    Projection::Parallel => dvec2(source.horizon(), ends[side as usize]),
                };
                if !is_within_rim(furthest) || heading.dot(projection.heading(furthest)) <= 0.0 {
                    break;
                }
                if ends
                    .iter()
                    .any(|&end| is_within_rim(projection.hit(end, profile.spans[span].line)))
                {
                    self.overlaps.push(Overlap { span, side, distance, corner });
                }
            }
        }
        self.overlaps
            .sort_unstable_by_key(|overlap| (overlap.span, overlap.side, overlap.distance));
        softness
    }

    /// Finds the ends of edges that stand out in front of their neighbours.
    fn find_corners(&mut self, profile: &Profile, tolerance: f64) {
        self.corners.clear();
        let projection = profile.projection;
        for (index, after) in profile.spans.iter().enumerate() {
            let Some(before_index) = profile.neighbour(index, -1) else { continue };
            let before = profile.spans[before_index];
            let (end, start) =
                (projection.hit(after.start, before.line), projection.hit(after.start, after.line));
            let step_back = projection.heading(end).normalize().dot(start - end);
            let bend =
                (before.line.0 - after.line.0).dot(projection.ray(after.start).perp().normalize());
            let juts =
                step_back.abs() <= tolerance && bend > 1e-6 * before.line.0.length().min(1.0);
            if before.occluder.is_some() && (juts || step_back > tolerance) {
                self.corners.push(Corner { point: end, side: Side::Left, span: index });
            }
            if after.occluder.is_some() && (juts || step_back < -tolerance) {
                self.corners.push(Corner { point: start, side: Side::Right, span: before_index });
            }
        }
    }

    /// The corner that shades a span from `side`, near the source. Each line given to `hand_over`
    /// is one behind which another corner hides more.
    pub fn shading(
        &mut self,
        projection: Projection,
        span: usize,
        side: Side,
        mut hand_over: impl FnMut(Line, DVec2),
    ) -> Option<DVec2> {
        let first =
            self.overlaps.partition_point(|overlap| (overlap.span, overlap.side) < (span, side));
        let overlaps = self.overlaps[first..]
            .iter()
            .take_while(|overlap| (overlap.span, overlap.side) == (span, side));
        let depth = |point: DVec2| projection.heading(point).dot(point);
        self.hull.clear();
        for &Overlap { corner, .. } in overlaps {
            if self.hull.last().is_some_and(|&last| depth(corner) >= depth(last)) {
                continue;
            }
            while let &[.., far, middle] = self.hull.as_slice()
                && projection
                    .line(far, corner - far)
                    .is_none_or(|line| projection.behind(line, middle) >= -IN_LINE)
            {
                self.hull.pop();
            }
            self.hull.push(corner);
        }
        for &[far, near] in self.hull.array_windows() {
            if let Some(line) = projection.line(near, far - near) {
                hand_over(line, far);
            }
        }
        self.hull.last().copied()
    }
}
