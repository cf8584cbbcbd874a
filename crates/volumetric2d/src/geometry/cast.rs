//! Builds a [`Sight`] from a source and the obstacles around it.

use super::bend::{Bend, Bender};
use super::bounds::Region;
use super::disc::Disc;
use super::divide::Divider;
use super::footing::step_clear;
use super::glass::{Filter, Glass};
use super::penumbra::{Penumbras, Scanned};
use super::pieces::{Changes, Cutter};
use super::projection::Projection;
use super::scan::Scan;
use super::scene::{Blockers, Nearby};
use super::sight::{Fan, Sight};
use super::source::Source;
use bevy::math::{DVec2, dvec2};
use std::cell::RefCell;
use std::num::NonZeroU32;

/// Light that would need more fans than this bends no further.
const MOST_FANS: usize = 20_000;
/// Half the angle of the cone that stands for a line of sight. It takes in both sides of a seam.
const LINE_WIDTH: f64 = 1e-3;

/// Buffers that each thread reuses from one light to the next.
#[derive(Default)]
struct Caster {
    /// Fan `n` of the sight is bend `n − 1`.
    bends: Vec<Bend>,
    bent_spans: Vec<(usize, NonZeroU32)>,
    penumbras: Penumbras,
    glass: Glass,
    dividers: Vec<Divider>,
    cutter: Cutter,
}

thread_local! {
    static CASTER: RefCell<(Caster, Scan)> = RefCell::default();
}

impl Sight {
    /// Finds the polygon, and the pieces that drawing and light queries need.
    pub(crate) fn cast(&mut self, source: Source, blockers: Blockers) {
        let region = source.region();
        let nearby = blockers.within(region);
        match source.projection {
            Projection::Radial => self.cast_polygon(source, &nearby),
            Projection::Parallel => {
                self.clear();
                let upstream = blockers.nearest(&region, |bounds| source.distance_to(bounds));
                self.scan.along_sunlight(source, upstream.unwrap_or(0.0), &nearby);
            }
        }
        if !self.is_dark() {
            self.scan.anchors.sort_by_key(|&(shape, _)| shape);
            CASTER.with_borrow_mut(|(caster, scan)| caster.cast_fans(self, scan, &nearby));
        }
    }

    /// Finds a lamp's polygon only. A soft lamp's goes all round, whatever its cone.
    pub(crate) fn cast_polygon(&mut self, source: Source, nearby: &Nearby) {
        self.clear();
        if let Some(origin) = step_clear(source.origin, source.facing(), nearby) {
            let cone = source.cone.filter(|_| source.softness == 0.0);
            self.scan.around_lamp(Source { origin, cone, ..source }, nearby);
            self.scan.source.cone = source.cone;
        }
    }
}

/// Whether a viewer at `from` would see `to`.
pub(crate) fn is_in_sight(from: DVec2, to: DVec2, blockers: Blockers) -> bool {
    // The margin covers the step that takes a point on a wall's face clear of it.
    let toward = |from: DVec2| {
        let radius = 1.001 * from.distance(to) + 1e-5 * (1.0 + from.length());
        Source::lamp(from, radius).narrowed((to - from).normalize_or(DVec2::X), LINE_WIDTH)
    };
    let nearby = blockers.within(toward(from).region());
    step_clear(from, DVec2::ZERO, &nearby).is_some_and(|from| {
        CASTER.with_borrow_mut(|(_, scan)| {
            scan.around_lamp(toward(from), &nearby);
            from == to || scan.reaches(scan.source.local(to))
        })
    })
}

/// What all the fans of one sight share.
struct Shared<'a, 'b> {
    source: Source,
    /// For a soft source, its face and the part of the world that it has to light.
    soft: Option<(Disc, Region)>,
    nearby: &'a Nearby<'b>,
    /// The x at which the sun's pieces begin.
    start: Option<f64>,
}

impl Caster {
    fn cast_fans(&mut self, sight: &mut Sight, bent: &mut Scan, nearby: &Nearby) {
        let mut first = std::mem::take(&mut sight.scan);
        let source = first.source;
        let shared = Shared {
            source,
            soft: (source.softness > 0.0)
                .then(|| (Disc::new(source, &first.profile), source.lit_region())),
            nearby,
            start: (source.projection == Projection::Parallel)
                .then(|| (-source.radius - source.wall_depth).max(first.reach.min.x)),
        };
        self.bends.clear();
        self.add_fan(sight, &mut first, None, &shared);
        while let Some(&bend) = self.bends.get(sight.fans.len() - 1) {
            let (origin, axis) =
                (source.world(bend.source.origin), source.axis.rotate(bend.source.axis));
            bent.beyond_corner(Source { origin, axis, ..bend.source }, &first, nearby);
            self.add_fan(sight, bent, Some(bend), &shared);
        }
        sight.scan = first;
    }

    fn add_fan(&mut self, sight: &mut Sight, scan: &mut Scan, bend: Option<Bend>, shared: &Shared) {
        let Shared { source, nearby, .. } = *shared;
        let mut fan =
            bend.map_or(Fan { projection: source.projection, ..Fan::default() }, |it| it.fan());
        let first_column = sight.pieces.columns.len();
        if scan.profile.spans.is_empty() {
            return sight.fans.push(fan);
        }
        fan.start = shared.start.filter(|&x| bend.is_none() || fan.origin.x < x).and_then(|x| {
            let [a, b] = [0.0, 1.0].map(|y| fan.to_own(dvec2(x, y)));
            fan.projection.line(a, b - a)
        });

        let is_sun = source.projection == Projection::Parallel;
        let own_tint = self.glass.gather(scan, &fan, is_sun, nearby);
        let filter = bend.map_or(Filter { tint: own_tint, pane: None }, |bend| bend.filter);
        self.bent_spans.clear();
        if let Some((disc, ref lit)) = shared.soft {
            let view = Scanned { fan: &fan, scan, radius: source.radius, disc };
            let inherited =
                bend.map_or([None; 2], |bend| bend.chains(view, &mut sight.pieces.links));
            self.penumbras.find(view, inherited, &mut sight.pieces.links);
            let seam_length = bend.map(|bend| bend.seam_length);
            let bender = Bender { view, source, lit, nearby, seam_length };
            self.find_bends(&bender, filter, sight);
        }
        if bend.is_none() && source.cone.is_some() {
            scan.profile.truncate(source.last_direction());
        }

        if !scan.profile.spans.is_empty() {
            self.glass.dividers(scan, fan.start, &mut self.dividers);
            let changes = Changes {
                filter,
                glass: &self.dividers,
                penumbras: shared.soft.is_some().then_some(&self.penumbras),
                bends: &self.bent_spans,
                nearby,
            };
            self.cutter.cut(&fan, scan, &changes, &mut sight.pieces);
        }
        fan.last_ray = Projection::Radial.ray(scan.profile.end).normalize();
        sight.fans.push(Fan { columns: first_column..sight.pieces.columns.len(), ..fan });
    }

    fn find_bends(&mut self, bender: &Bender, filter: Filter, sight: &mut Sight) {
        let projection = bender.view.fan.projection;
        for &silhouette in &self.penumbras.silhouettes {
            let opposite = self.penumbras.chains(silhouette.lit)[silhouette.side.other() as usize];
            let filter_at = |point| self.glass.filter_at(projection, point, filter);
            if self.bends.len() < MOST_FANS
                && let Some(bend) =
                    bender.bend(silhouette, opposite, &mut sight.pieces.links, filter_at)
                && bend.filter.tint.max_element() > 0.0
            {
                self.bends.push(bend);
                let fan = NonZeroU32::new(self.bends.len() as u32);
                self.bent_spans.extend(fan.map(|fan| (silhouette.before, fan)));
            }
        }
        self.bent_spans.sort_unstable();
    }
}
