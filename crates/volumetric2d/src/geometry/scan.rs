//! Finds the nearest edge on each ray from one point, or on each of the sun's.

use super::bounds::{Bounds, Region};
use super::obstacle::{Body, Obstacle};
use super::profile::{Profile, Span, push_span};
use super::projection::{FULL_TURN, Line, Projection, Segment};
use super::scene::{Nearby, Observer};
use super::source::{NARROW, Source};
use super::sweep::Sweep;
use super::trace_grid::Grid;
use bevy::ecs::entity::Entity;
use bevy::math::{DAffine2, DVec2, dvec2};
use smallvec::SmallVec;
use std::cell::RefCell;

/// What the rays of one source end on.
#[derive(Clone, Debug, Default)]
pub(super) struct Scan {
    pub source: Source,
    /// The bounds of the polygon, in the source's frame.
    pub reach: Bounds,
    /// The distance below which two things count as touching.
    pub tolerance: f64,
    pub profile: Profile,
    /// The anchors of the shapes that may be in the profile.
    pub anchors: Vec<(Entity, DVec2)>,
}

/// Buffers that each thread reuses from one scan to the next.
#[derive(Default)]
struct Scratch {
    sweep: Sweep,
    spans: [Vec<Span>; 2],
    /// The edges of shapes, which wait to be merged together.
    edges: Vec<(Segment, Entity)>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Scan {
    /// Scans from a lamp that is clear of all walls, out to the square around its range.
    pub fn around_lamp(&mut self, source: Source, nearby: &Nearby) {
        self.start(source, Bounds::square(DVec2::ZERO, source.radius), FULL_TURN);
        let sides = [
            (0.0, DVec2::X),
            (0.5, DVec2::Y),
            (1.5, DVec2::NEG_X),
            (2.5, DVec2::NEG_Y),
            (3.5, DVec2::X),
        ];
        let nearness = source.radius.recip();
        self.profile
            .spans
            .extend(sides.map(|(start, normal)| open(start, Line(normal * nearness))));
        if source.cone.is_some() {
            self.profile.truncate(source.last_direction());
        }
        self.trace(source.lit_region(), nearby);
    }

    /// Scans sunlight from `upstream`, the least x of any obstacle, to the far side of its area.
    pub fn along_sunlight(&mut self, source: Source, upstream: f64, nearby: &Nearby) {
        let upstream = upstream.min(0.0) - source.radius;
        let half_width = source.radius + source.spread() * (source.radius - upstream);
        let reach =
            Bounds { min: dvec2(upstream, -half_width), max: dvec2(source.radius, half_width) };
        self.start(source, reach, half_width);
        self.profile.spans.push(open(-half_width, Line(dvec2(-source.radius, 0.0))));
        self.trace(self.region(), nearby);
    }

    /// Scans a narrow cone from a point within `outer`, out to the bounds of that scan.
    pub fn beyond_corner(&mut self, source: Source, outer: &Self, nearby: &Nearby) {
        let end = source.last_direction();
        let [a, b, c, d] = outer.reach.corners().map(|it| source.local(outer.source.world(it)));
        let mut sides = SmallVec::<[Segment; 5]>::new();
        for [from, to] in [[a, b], [b, c], [c, d], [d, a]] {
            let segments = Projection::Radial.segments(from, to);
            sides.extend(segments.filter_map(|segment| segment.within(0.0, end)));
        }
        sides.sort_unstable_by(|a, b| a.from.total_cmp(&b.from));
        let ends = sides.iter().flat_map(|side| {
            [side.from, side.to].map(|direction| Projection::Radial.hit(direction, side.line))
        });
        self.start(source, Bounds::around(ends.chain([DVec2::ZERO])), end);
        self.tolerance = outer.tolerance;
        sides
            .iter()
            .for_each(|side| push_span(&mut self.profile.spans, open(side.from, side.line)));
        self.profile.spans.iter_mut().take(1).for_each(|first| first.start = 0.0);
        self.trace(self.region(), nearby);
    }

    /// The part of the world that its rays can cross.
    pub fn region(&self) -> Region {
        let Self { source, reach, .. } = *self;
        let mut region = Region::from(reach.transformed(&source.to_world()));
        match source.projection {
            Projection::Parallel => region.sides = source.region().sides,
            Projection::Radial if self.profile.is_ring() => {}
            Projection::Radial => region.sides = source.lit_region().sides,
        }
        region
    }

    /// Whether a rectangle of the world is wholly in shadow.
    pub fn hides(&self, bounds: Bounds) -> bool {
        let (source, bounds) = (self.source, bounds.padded());
        if source.projection == Projection::Radial && bounds.contains(source.origin) {
            return false;
        }
        let [a, b, c, d] = bounds.corners().map(|corner| source.local(corner));
        [[a, b], [b, c], [c, d], [d, a]].into_iter().all(|[from, to]| {
            !source.projection.faces_source(from, to)
                || source.projection.segments(from, to).all(|side| self.profile.hides(side))
        })
    }

    /// Whether the ray to a point of the source's frame gets there. One on a lit face counts.
    pub fn reaches(&self, point: DVec2) -> bool {
        let projection = self.source.projection;
        let short = point - projection.heading(point).normalize_or_zero() * 2.0 * self.tolerance;
        self.profile
            .span_at(projection.direction(point))
            .is_some_and(|span| projection.behind(span.line, short) <= 0.0)
    }

    fn start(&mut self, source: Source, reach: Bounds, end: f64) {
        (self.source, self.reach, self.tolerance) = (source, reach, 0.0);
        (self.profile.projection, self.profile.end) = (source.projection, end);
        self.profile.spans.clear();
        self.anchors.clear();
    }

    fn trace(&mut self, region: Region, nearby: &Nearby) {
        if self.profile.spans.is_empty() {
            return;
        }
        let source = self.source;
        SCRATCH.with_borrow_mut(|scratch| {
            let to_local = source.to_local();
            let mut tracer =
                Tracer { scan: self, region, to_local, scratch, is_alone: nearby.is_one() };
            nearby.show(|bounds| source.distance_to(bounds), &mut tracer);
            self.profile.merge_edges(&mut scratch.edges, &mut scratch.spans);
        });
        if !nearby.is_one() {
            self.profile.seal(self.tolerance);
        }
    }
}

fn open(start: f64, line: Line) -> Span {
    Span { start, line, occluder: None }
}

/// Merges one obstacle after another into a scan.
struct Tracer<'a> {
    scan: &'a mut Scan,
    region: Region,
    to_local: DAffine2,
    scratch: &'a mut Scratch,
    is_alone: bool,
}

impl Observer for Tracer<'_> {
    fn reaches(&self, bounds: Bounds) -> bool {
        self.region.touches(bounds)
    }

    fn is_hidden(&self, bounds: Bounds) -> bool {
        self.scan.hides(bounds)
    }

    fn observe(&mut self, obstacle: Obstacle) {
        self.scan.tolerance = self.scan.tolerance.max(obstacle.tolerance());
        if let Body::Grid(cells, placement) = obstacle.body {
            let to_local = self.to_local * placement.to_world;
            let reach = self.region.bounds;
            return self.add_grid(&Grid { id: obstacle.id, cells, placement, to_local, reach });
        }
        let Some(outline) = obstacle.opaque_outline() else { return };
        let (Scan { profile, anchors, .. }, edges) = (&mut *self.scan, &mut self.scratch.edges);
        anchors.extend(outline.anchors.iter().map(|&(_, anchor)| (obstacle.id, anchor)));
        outline.edges(
            |bounds| self.region.touches(bounds),
            |ends| {
                let [a, b] = ends.map(|end| self.to_local.transform_point2(end));
                if !outline.closed || profile.projection.faces_source(a, b) {
                    edges.extend(profile.projection.segments(a, b).map(|it| (it, obstacle.id)));
                }
            },
        );
        // A pass goes through the whole profile, so it waits until it has enough to do.
        if edges.len() > 8 + profile.spans.len() / 8 {
            profile.merge_edges(edges, &mut self.scratch.spans);
        }
    }
}

impl Tracer<'_> {
    fn add_grid(&mut self, grid: &Grid) {
        let Scratch { sweep, spans: [layer, merged], .. } = self.scratch;
        let Scan { source, reach, profile, .. } = self.scan;
        match source.projection {
            Projection::Radial => {
                let cone_end = source.cone.filter(|&angle| angle < NARROW).map(|_| profile.end);
                grid.trace_lamp(source.origin, cone_end, sweep, layer);
            }
            Projection::Parallel => grid.trace_sun(*reach, sweep, layer),
        }
        let is_wall = |span: &Span| span.occluder.is_some();
        // A closed room within the bounds needs no clipping to them.
        if self.is_alone && profile.is_ring() && grid.is_within(*reach) && layer.iter().all(is_wall)
        {
            return std::mem::swap(&mut profile.spans, layer);
        }
        if let (Some(first), Some(last)) =
            (layer.iter().position(is_wall), layer.iter().rposition(is_wall))
        {
            let end = layer.get(last + 1).map_or(profile.end, |gap| gap.start);
            profile.merge(&layer[first..=last], end, merged);
        }
    }
}
