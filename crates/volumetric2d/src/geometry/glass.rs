//! The panes that the rays of a fan enter.

use super::bounds::{Bounds, Region};
use super::divide::{Divider, Event, hair};
use super::outline::nearest_on;
use super::projection::{Line, Projection, Segment};
use super::scan::Scan;
use super::scene::Nearby;
use super::sight::Fan;
use bevy::math::{DVec2, DVec3, FloatOrd, Vec3};
use std::collections::BinaryHeap;

/// A channel that glass has dimmed below this is out.
const DIMMEST: f32 = 1e-4;
/// Fewer panes than this are not worth sifting.
const FEW: usize = 32;

/// What glass has done to light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Filter {
    pub tint: Vec3,
    /// For sunlight, the last pane that it crossed, in the frame of the sight. Haze fades from there.
    pub pane: Option<Line>,
}

impl Filter {
    pub const CLEAR: Self = Self { tint: Vec3::ONE, pane: None };

    pub fn then(self, next: Self) -> Self {
        let tint = self.tint * next.tint;
        let tint = Vec3::select(tint.cmplt(Vec3::splat(DIMMEST)), Vec3::ZERO, tint);
        // A pane that takes nothing but what is out already would only make more pieces.
        let is_spent = tint == self.tint && next.tint != Vec3::ONE;
        Self { tint, pane: if is_spent { self.pane } else { next.pane.or(self.pane) } }
    }
}

#[derive(Clone, Copy)]
struct Pane {
    segment: Segment,
    filter: Filter,
    /// How far the rays travel to its nearest and furthest points. Only the order counts.
    depths: [f64; 2],
}

#[derive(Default)]
pub(super) struct Glass {
    panes: Vec<Pane>,
}

impl Glass {
    /// Finds the panes in sight, and returns the tint of any that the fan starts in.
    pub fn gather(&mut self, scan: &Scan, fan: &Fan, is_sun: bool, nearby: &Nearby) -> Vec3 {
        self.panes.clear();
        let mut own_tint = Vec3::ONE;
        if !nearby.may_have_glass() {
            return own_tint;
        }
        let (source, projection) = (scan.source, scan.source.projection);
        let region = lit_region(scan);
        let is_many = matches!(nearby, Nearby::Many(..));
        let mut add = |ends: [DVec2; 2], tint: Vec3| {
            let [a, b] = ends.map(|end| source.local(end));
            // A pane through a fan's corner has been counted on the way there.
            let is_at_apex = || a.perp_dot(b).abs() < 2.0 * scan.tolerance * a.distance(b);
            if !projection.faces_source(a, b) || (fan.side.is_some() && is_at_apex()) {
                return;
            }
            let [from, to] = [a, b].map(|end| fan.to_sight(end));
            let pane = Projection::Parallel.line(from, to - from).filter(|_| is_sun);
            let depths = match projection {
                Projection::Radial => {
                    let nearest = nearest_on([a, b], DVec2::ZERO);
                    [nearest.length_squared(), a.length_squared().max(b.length_squared())]
                }
                Projection::Parallel => [a.x.min(b.x), a.x.max(b.x)],
            };
            let (first, last) = (scan.profile.spans[0].start, scan.profile.end);
            for segment in projection.segments(a, b).filter_map(|it| it.within(first, last)) {
                if !scan.profile.hides(segment) {
                    self.panes.push(Pane { segment, filter: Filter { tint, pane }, depths });
                }
            }
        };
        nearby.visit(
            |bounds| region.touches(bounds) && !(is_many && scan.hides(bounds)),
            |obstacle| {
                if obstacle.has_glass() {
                    obstacle.glass_borders(&region, &mut add);
                    if projection == Projection::Radial && fan.side.is_none() {
                        own_tint *= obstacle.tint_at(source.origin).unwrap_or(Vec3::ONE);
                    }
                }
            },
        );
        own_tint
    }

    /// What the panes on the way have made of `filter` at a point of the fan.
    pub fn filter_at(&self, projection: Projection, point: DVec2, filter: Filter) -> Filter {
        let direction = projection.direction(point);
        let ray = projection.ray(direction);
        let crossed = self.panes.iter().filter(|Pane { segment, .. }| {
            (segment.from..segment.to).contains(&direction)
                && projection.behind(segment.line, point) > 0.0
        });
        let nearness = |pane: &&Pane| pane.segment.line.nearness(ray);
        let last = crossed.clone().min_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        let tint = crossed.map(|pane| pane.filter.tint).product();
        filter.then(Filter { tint, pane: last.and_then(|pane| pane.filter.pane) })
    }

    /// Replaces `dividers` with those of the panes that can still change the light, by their first
    /// direction. The panes before `start`, where the fan's pieces begin, become tints along it.
    pub fn dividers(&mut self, scan: &Scan, start: Option<Line>, dividers: &mut Vec<Divider>) {
        dividers.clear();
        let projection = scan.source.projection;
        if let Some(line) = start {
            let is_upstream = |pane: &mut Pane| {
                let Segment { from, to, line: own } = pane.segment;
                [from, to]
                    .iter()
                    .all(|&end| Line(own.0 - line.0).nearness(projection.ray(end)) > 0.0)
            };
            let upstream: Vec<_> = self.panes.extract_if(.., is_upstream).collect();
            let whole = Segment { from: scan.profile.spans[0].start, to: scan.profile.end, line };
            flatten(&upstream, whole, dividers);
        }
        if self.panes.len() > FEW {
            self.drop_spent();
        }
        dividers.extend(
            self.panes
                .iter()
                .map(|pane| Divider { segment: pane.segment, event: Event::Pane(pane.filter) }),
        );
        dividers.sort_by(|a, b| a.segment.from.total_cmp(&b.segment.from));
    }

    /// Cuts away the parts of panes that no light of a colour that they would dim gets to.
    fn drop_spent(&mut self) {
        self.panes.sort_unstable_by(|a, b| a.depths[0].total_cmp(&b.depths[0]));
        // What is left behind the panes that have been wholly passed, from each direction on.
        let mut front = vec![(f64::MIN, Filter::CLEAR)];
        let mut passing = Vec::<Pane>::new();
        self.panes.retain_mut(|pane| {
            let is_passed = |it: &mut Pane| it.depths[1] <= pane.depths[0];
            // Where many overlap in depth, little can be dropped, and looking would cost more.
            for Pane { segment, filter, .. } in
                passing.extract_if(..passing.len().min(FEW), is_passed)
            {
                let [first, end] = [segment.from, segment.to].map(|side| split(&mut front, side));
                let filter = Filter { pane: None, ..filter };
                front[first..end].iter_mut().for_each(|(_, left)| *left = left.then(filter));
            }
            let Segment { from, to, .. } = pane.segment;
            let first = front.partition_point(|&(start, _)| start <= from) - 1;
            let end = front.partition_point(|&(start, _)| start < to);
            let tint = pane.filter.tint;
            let matters = |&index: &usize| {
                let left = front[index].1.tint;
                left * tint != left || (tint == Vec3::ONE && pane.filter.pane.is_some())
            };
            let Some(first) = (first..end).find(matters) else { return false };
            let last = (first..end).rfind(matters).unwrap_or(first);
            pane.segment.from = from.max(front[first].0);
            pane.segment.to = front.get(last + 1).map_or(to, |next| next.0.min(to));
            passing.push(*pane);
            true
        });
    }
}

/// The index of the stretch that starts at `direction`, which is made if there is none.
fn split(front: &mut Vec<(f64, Filter)>, direction: f64) -> usize {
    let index = front.partition_point(|&(start, _)| start < direction);
    if front.get(index).is_none_or(|&(start, _)| start > direction) {
        front.insert(index, (direction, front[index - 1].1));
    }
    index
}

/// Cuts `whole` into stretches, each with what the panes that lie before it do to its rays.
fn flatten(panes: &[Pane], whole: Segment, dividers: &mut Vec<Divider>) {
    let mut ends = Vec::with_capacity(2 * panes.len() + 1);
    for (index, Pane { segment, .. }) in panes.iter().enumerate() {
        ends.extend([(segment.from, Some(index), 1.0), (segment.to, Some(index), -1.0)]);
    }
    ends.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    ends.push((whole.to, None, 0.0));
    // Logarithms are summed, so that a pane can be taken out again.
    let logarithms: Vec<_> =
        panes.iter().map(|pane| pane.filter.tint.max(Vec3::splat(1e-9)).as_dvec3().ln()).collect();
    let (mut sum, mut from, mut furthest) = (DVec3::ZERO, whole.from, BinaryHeap::new());
    for (to, pane, sign) in ends {
        if to - from > hair(from, to) || pane.is_none() {
            while furthest.peek().is_some_and(|&(_, it): &(_, usize)| panes[it].segment.to < to) {
                furthest.pop();
            }
            let pane = furthest.peek().and_then(|&(_, index)| panes[index].filter.pane);
            let tint = sum.exp().as_vec3().min(Vec3::ONE);
            let event = Event::Start(Filter::CLEAR.then(Filter { tint, pane }));
            match dividers.last_mut() {
                Some(last) if last.event == event => last.segment.to = to,
                _ => dividers.push(Divider { segment: Segment { from, to, ..whole }, event }),
            }
            from = to;
        }
        if let Some(index) = pane {
            sum += sign * logarithms[index];
            if sign > 0.0 {
                furthest.push((FloatOrd(panes[index].depths[1] as f32), index));
            }
        }
    }
}

/// The part of the world that a scan's rays cross before they end.
fn lit_region(scan: &Scan) -> Region {
    let (source, region) = (scan.source, scan.region());
    let mut bounds = Bounds::square(source.origin, 0.0);
    for (span, to) in scan.profile.iter() {
        for direction in [span.start, to] {
            let end = source.projection.hit(direction, span.line);
            let start = match source.projection {
                Projection::Radial => DVec2::ZERO,
                Projection::Parallel => end.with_x(scan.reach.min.x),
            };
            bounds = bounds.union(Bounds::around([start, end].map(|point| source.world(point))));
        }
    }
    Region { bounds: bounds.intersection(region.bounds), ..region }.grown(scan.tolerance)
}
