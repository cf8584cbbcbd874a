//! Which corners shade which rays of a fan.
//!
//! Light gets to a point through a gap, and from there the gap's two sides each hide a slice of
//! the source. So within one fan, a point has at most one corner that counts on each side. Corners
//! are passed in order and kept in a chain, which is their convex hull. Along any ray, the one that
//! counts hands over to the next where the ray crosses the line through both.
//!
//! ```text
//!                       ╱ hand-over: `near` counts above this line, and `far` below
//!   source ───────────╱──────────▶ ray
//!                   ● far
//!            ● near
//! ```

use super::disc::{Corner, Disc, Side};
use super::profile::Span;
use super::projection::{Line, Projection};
use super::scan::Scan;
use super::sight::Fan;
use bevy::math::DVec2;

/// A corner this near the line through two others is on it. Keeping it would give two hand-overs on
/// one line, in an order that rounding decides.
const IN_LINE: f64 = 1e-9;
/// Where a lamp's first ray starts looking back for corners that shade it.
const LOOK_BACK: f64 = 1.5;

/// The index of a [`Link`] in its sight.
pub(crate) type LinkId = u32;

/// A corner in its chain. Points are in the frame of the sight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub corner: Corner,
    /// The corner, nearer to the source, that counts in place of this one from `limit` up.
    nearer: Option<LinkId>,
    limit: f64,
}

impl Link {
    pub fn alone(corner: Corner) -> Self {
        Self { corner, nearer: None, limit: 1.0 }
    }

    pub fn add_to(self, links: &mut Vec<Self>) -> LinkId {
        links.push(self);
        links.len() as LinkId - 1
    }
}

/// The end of an edge that stands out in front of its neighbour.
#[derive(Clone, Copy)]
pub(super) struct Silhouette {
    pub link: LinkId,
    pub side: Side,
    /// The span whose first ray passes it.
    pub before: usize,
    /// The span on its lit side.
    pub lit: usize,
}

/// What a span's first ray passes, on the corner's lit side.
#[derive(Clone, Copy, Default)]
struct Joint {
    /// By [`Side`], in the frame of the sight.
    corners: [Option<DVec2>; 2],
    /// The side on which a corner stands out in front of the next span.
    silhouette: Option<Side>,
}

#[derive(Default)]
pub(super) struct Penumbras {
    joints: Vec<Joint>,
    /// For each span and [`Side`], the furthest corner of the chain that shades it.
    chains: Vec<[Option<LinkId>; 2]>,
    pub silhouettes: Vec<Silhouette>,
}

/// A fan whose scan is done.
#[derive(Clone, Copy)]
pub(super) struct Scanned<'a> {
    pub fan: &'a Fan,
    pub scan: &'a Scan,
    /// The whole sight's.
    pub radius: f64,
    pub disc: Disc,
}

impl Penumbras {
    /// `inherited` has the chains that shade a fan from before its own corners.
    pub fn find(&mut self, view: Scanned, inherited: [Option<LinkId>; 2], links: &mut Vec<Link>) {
        self.find_joints(view);
        self.chains.clear();
        self.chains.resize(self.joints.len(), inherited);
        self.silhouettes.clear();
        for side in Side::BOTH {
            if view.fan.side == Some(side) {
                self.find_further_bends(view, side, inherited[side as usize], links);
            } else {
                self.find_chains(view, side, inherited[side as usize], links);
            }
        }
    }

    pub fn chains(&self, span: usize) -> [Option<LinkId>; 2] {
        self.chains[span]
    }

    fn find_joints(&mut self, Scanned { fan, scan, radius, disc }: Scanned) {
        let (profile, projection) = (&scan.profile, scan.source.projection);
        let is_in_range = |point: &DVec2| match disc {
            Disc::Lamp { .. } => point.length_squared() < radius * radius,
            Disc::Sun { .. } => point.x < radius,
        };
        self.joints.clear();
        self.joints.extend(profile.spans.iter().enumerate().map(|(index, after)| {
            let Some(before) = profile.neighbour(index, -1).map(|it| profile.spans[it]) else {
                return Joint::default();
            };
            let ray = projection.ray(after.start);
            let [end, start] = [before, *after].map(|span| projection.hit_along(ray, span.line));
            let heading = projection.heading(ray).normalize();
            let step_back = heading.dot(start - end);
            let [slope_before, slope_after] =
                [before, *after].map(|it| it.line.0.dot(heading.perp()));
            let corner =
                |point, span: Span| span.occluder.map(|_| fan.to_sight(point)).filter(is_in_range);
            // A tip that points at the source also shades its own face.
            if step_back > scan.tolerance {
                let tip = corner(end, before);
                Joint {
                    corners: [tip, tip.filter(|_| slope_before > 0.0)],
                    silhouette: Some(Side::Left),
                }
            } else if step_back < -scan.tolerance {
                let tip = corner(start, *after);
                Joint {
                    corners: [tip.filter(|_| slope_after < 0.0), tip],
                    silhouette: Some(Side::Right),
                }
            } else if slope_before - slope_after > 1e-6 * before.line.0.length().min(1.0) {
                Joint { corners: [corner(end, before), corner(start, *after)], silhouette: None }
            } else {
                Joint::default()
            }
        }));
    }

    /// The joint by which a span is entered, when going toward `side`.
    fn entry(&self, span: usize, side: Side) -> usize {
        if side == Side::Left { span } else { (span + 1) % self.joints.len() }
    }

    fn find_chains(
        &mut self,
        view: Scanned,
        side: Side,
        mut top: Option<LinkId>,
        links: &mut Vec<Link>,
    ) {
        let (profile, count) = (&view.scan.profile, self.joints.len());
        let in_order =
            (0..count).map(|step| if side == Side::Left { step } else { count - 1 - step });
        let first_ray = |span: usize| match side {
            Side::Left => profile.spans[span].start,
            Side::Right => profile.end_of(span),
        };
        let is_just_behind = |&span: &usize| {
            profile.is_ring() && side.sign() * (first_ray(span) - 2.0) > 2.0 - LOOK_BACK
        };
        let behind = in_order.clone().filter(is_just_behind).map(|span| (span, false));
        for (span, is_final) in behind.chain(in_order.map(|span| (span, true))) {
            let (before, far) = (self.entry(span, side), view.far_point(first_ray(span)));
            top = counting_at(links, top, far);
            let joint = self.joints[before];
            if let Some(point) = joint.corners[side as usize] {
                let link = push(links, top, view.disc.corner(point, side), view.scan.tolerance);
                top = Some(link);
                if joint.silhouette == Some(side) && is_final {
                    self.silhouettes.push(Silhouette { link, side, before, lit: span });
                }
            }
            self.chains[span][side as usize] = top;
        }
    }

    /// On the side of its own corner nothing else shades a fan, but light may bend on past others.
    fn find_further_bends(
        &mut self,
        view: Scanned,
        side: Side,
        own: Option<LinkId>,
        links: &mut Vec<Link>,
    ) {
        for lit in 0..self.joints.len() {
            let before = self.entry(lit, side);
            let joint = self.joints[before];
            if let Some(point) =
                joint.corners[side as usize].filter(|_| joint.silhouette == Some(side))
            {
                let corner = view.disc.corner(point, side);
                let corner = own.map_or(corner, |own| matched(corner, &links[own as usize].corner));
                let link = Link::alone(corner).add_to(links);
                self.silhouettes.push(Silhouette { link, side, before, lit });
            }
        }
    }
}

impl Scanned<'_> {
    /// A point on a ray, beyond which the light does not matter.
    fn far_point(&self, direction: f64) -> DVec2 {
        let source = self.scan.source;
        self.fan.to_sight(match source.projection {
            Projection::Radial => Projection::Radial.ray(direction).normalize() * source.radius,
            Projection::Parallel => DVec2::new(source.radius, direction),
        })
    }
}

/// Adds a corner to a chain, dropping those that it leaves no say.
pub(super) fn push(
    links: &mut Vec<Link>,
    mut top: Option<LinkId>,
    corner: Corner,
    tolerance: f64,
) -> LinkId {
    let mut new = Link::alone(corner);
    while let Some(link) = top.map(|id| links[id as usize]) {
        let limit = link.corner.clearance(corner.point);
        if limit < link.limit - IN_LINE && !link.corner.point.abs_diff_eq(corner.point, tolerance) {
            new = Link { corner: matched(corner, &link.corner), nearer: top, limit };
            break;
        }
        top = link.nearer;
    }
    new.add_to(links)
}

/// Makes `corner` agree with `nearer` on the line through both. They already do, unless one of
/// their chain is within the lamp.
fn matched(corner: Corner, nearer: &Corner) -> Corner {
    let way = corner.point - nearer.point;
    let ratio = nearer.clearance_along(way) / corner.clearance_along(way);
    let is_measured = ratio > 0.0 && corner.clearance_along(way).abs() > 1e-4;
    Corner {
        gain: if is_measured { (corner.gain * ratio).max(1.0) } else { corner.gain },
        ..corner
    }
}

/// The corner of a chain that counts at a point, if any does.
pub(super) fn counting_at(links: &[Link], mut top: Option<LinkId>, point: DVec2) -> Option<LinkId> {
    while let Some(link) = top.map(|id| &links[id as usize])
        && link.corner.clearance(point) >= link.limit
    {
        top = link.nearer;
    }
    top
}

/// The corner that counts where a span's rays start. Each line given to `hand_over` is one behind
/// which another does. `ends` are those of the span's edge, in the fan's frame.
pub(super) fn shading(
    links: &[Link],
    (fan, side, mut top): (&Fan, Side, Option<LinkId>),
    (ends, tolerance): ([DVec2; 2], f64),
    mut hand_over: impl FnMut(Line, LinkId),
) -> Option<LinkId> {
    let ends = ends.map(|end| fan.to_sight(end));
    while let Some(id) = top {
        let Link { corner, nearer, limit } = links[id as usize];
        let Some(nearer_id) = nearer else {
            let is_shaded = ends.iter().any(|&end| {
                !end.abs_diff_eq(corner.point, tolerance) && corner.clearance(end) < limit
            });
            return (is_shaded || fan.side.is_some()).then_some(id);
        };
        let near = links[nearer_id as usize].corner.point;
        let way = corner.point - near;
        let is_past =
            |point: DVec2, margin: f64| side.sign() * way.perp_dot(point - near) < -margin;
        if fan.projection == Projection::Radial && is_past(fan.origin, 0.0) {
            break;
        }
        let margin = tolerance * way.abs().element_sum();
        if ends.iter().any(|&end| is_past(end, margin)) {
            let [near, far] = [near, corner.point].map(|point| fan.to_own(point));
            match fan.projection.line(near, far - near) {
                Some(line) => hand_over(line, id),
                None => break,
            }
        }
        top = nearer;
    }
    top
}

/// A corner at an end of a face shades all of the face alike, but at the corner itself that is 0/0,
/// and so it would be on the whole ray into the wall. One further back along the face does the same.
pub(super) fn clear_of_face(
    links: &mut Vec<Link>,
    id: LinkId,
    [a, b]: [DVec2; 2],
    tolerance: f64,
) -> LinkId {
    let corner = links[id as usize].corner;
    let Some([end, other]) =
        [[a, b], [b, a]].into_iter().find(|[end, _]| end.abs_diff_eq(corner.point, tolerance))
    else {
        return id;
    };
    Link::alone(Corner { point: 2.0 * end - other, ..corner }).add_to(links)
}
