//! The light that bends round a corner into its hard shadow.
//!
//! It comes from the part of the source that is off to the corner's lit side, and all of it falls
//! on what the corner itself sees. So it is one more fan, cast from the corner, and it can no more
//! cross a wall than the first. Fans overlap where light arrives through several gaps, and there
//! they add: a slit spreads its light, and a twig's shadow fades out.

use super::bounds::{Bounds, Region};
use super::disc::{Corner, Disc, Side, hidden_share};
use super::glass::Filter;
use super::penumbra::{Link, LinkId, Scanned, Silhouette, counting_at, push};
use super::projection::Projection;
use super::scan::Scan;
use super::scene::Nearby;
use super::sight::Fan;
use super::source::{NARROW, Source};
use bevy::math::DVec2;

/// A fan that nowhere has this share of the light is left out.
const FAINTEST: f64 = 1e-3;

/// A fan that has yet to be cast.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    /// In the frame of the sight.
    pub source: Source,
    pub side: Side,
    /// By [`Side`]: its own corner, and the chain that shades it from the other side.
    chains: [Option<LinkId>; 2],
    pub filter: Filter,
    /// How far beyond the corner the parent's ray goes.
    pub seam_length: f64,
}

/// What decides whether a silhouette needs a fan.
pub(super) struct Bender<'a, 'b> {
    pub view: Scanned<'a>,
    /// The sight's source, and the part of the world that it has to light.
    pub source: Source,
    pub lit: &'a Region,
    pub nearby: &'a Nearby<'b>,
    /// The fan's [`Bend::seam_length`], unless it is the first.
    pub seam_length: Option<f64>,
}

impl Bender<'_, '_> {
    /// `opposite` shades the silhouette's lit span from the other side. `filter_at` tells what
    /// glass has done to the light at a point of the fan.
    pub fn bend(
        &self,
        Silhouette { link, side, before, lit }: Silhouette,
        opposite: Option<LinkId>,
        links: &mut Vec<Link>,
        filter_at: impl FnOnce(DVec2) -> Filter,
    ) -> Option<Bend> {
        let Scanned { fan, scan, .. } = self.view;
        let (projection, spans) = (fan.projection, &scan.profile.spans);
        let mut corner = links[link as usize].corner;
        let (point, ray) = (fan.to_own(corner.point), projection.ray(spans[before].start));
        let heading = projection.heading(ray).normalize();
        let aside = heading.perp() * side.sign() * scan.tolerance;
        if self.is_past_seam(point, side) {
            return None;
        }

        let first = fan.axis.rotate(heading);
        if fan.side.is_none() {
            corner = unmatched(corner, self.view.disc.corner(corner.point, side), first);
        }
        let toward_shadow = |way: DVec2| -side.sign() * first.angle_to(way);
        let mut angle = toward_shadow(corner.dark_rim()).min(0.999 * NARROW);
        let mut strength = 1.0 - hidden_share(corner.clearance_along(first));
        if let Some(other) = counting_at(links, opposite, corner.point) {
            let other = &links[other as usize].corner;
            angle = angle.min(toward_shadow(corner.point - other.point));
            strength -= hidden_share(other.clearance(corner.point));
        }
        if !(angle > 1e-7 && strength > FAINTEST) {
            return None;
        }

        // It is cast from just beside the corner, at a point that its parent sees.
        let apex = point + 0.25 * aside;
        let last = DVec2::from_angle(-side.sign() * angle).rotate(first);
        let origin = fan.to_sight(apex);
        let radius = self.range(origin, first).max(self.range(origin, last));
        let far = [first, last].map(|way| origin + way * radius / (0.5 * angle).cos());
        let outline = [origin, far[0], far[1]].map(|point| self.source.world(point));
        let is_needed = self.lit.bounds.touches(Bounds::around(outline))
            && self.lit.sides.iter().all(|side| outline.iter().any(|&it| side.contains(it)));
        // Close to the parent's own seam, that may be just outside its cone.
        let span = scan.profile.span_at(projection.direction(apex)).unwrap_or(spans[lit]);
        let is_in_sight = projection.behind(span.line, apex) < 0.0;
        if !(is_needed && is_in_sight) || self.is_solid_at(outline[0]) {
            return None;
        }

        let mut chains = [opposite; 2];
        chains[side as usize] = Some(Link::alone(corner).add_to(links));
        let source = Source {
            axis: if side == Side::Left { last } else { first },
            cone: Some(angle),
            wall_depth: self.source.wall_depth,
            ..Source::lamp(origin, radius)
        };
        let filter = filter_at(point + 2.0 * (aside + heading * scan.tolerance));
        let seam_length = heading.dot(projection.hit_along(ray, spans[lit].line) - point);
        Some(Bend { source, side, chains, filter, seam_length })
    }

    /// A fan's first ray runs a hair beside its parent's, so it may slip past the wall that ended
    /// that one. The parent has dealt with whatever is there.
    fn is_past_seam(&self, point: DVec2, side: Side) -> bool {
        let (scan, Some(seam_length)) = (self.view.scan, self.seam_length) else { return false };
        let seam = Projection::Radial.ray(seam_direction(scan, side)).normalize();
        seam.perp_dot(point).abs() < 2.0 * scan.tolerance
            && seam.dot(point) > seam_length - 8.0 * scan.tolerance
    }

    /// How far a ray goes from `origin` before the light ends.
    fn range(&self, origin: DVec2, way: DVec2) -> f64 {
        let radius = self.source.radius;
        match self.view.disc {
            Disc::Lamp { .. } => {
                (radius * radius - way.perp_dot(origin).powi(2)).sqrt() - way.dot(origin)
            }
            Disc::Sun { .. } => (radius - origin.x) / way.x,
        }
    }

    fn is_solid_at(&self, point: DVec2) -> bool {
        let mut is_solid = false;
        self.nearby.visit(|bounds| bounds.contains(point), |it| is_solid |= it.is_solid_at(point));
        is_solid
    }
}

/// A corner that was sharpened to match its chain need not be so in its own shadow, as long as the
/// two halves of its penumbra meet along `seam`.
fn unmatched(matched: Corner, plain: Corner, seam: DVec2) -> Corner {
    let share = (plain.clearance_along(seam).abs() / 0.05).min(1.0);
    Corner { gain: plain.gain + (matched.gain - plain.gain) * share, ..plain }
}

/// The direction of the ray that a fan shares with its parent.
fn seam_direction(scan: &Scan, side: Side) -> f64 {
    if side == Side::Left { scan.profile.end } else { 0.0 }
}

impl Bend {
    /// Its chains, now that it has been scanned. If it has slipped past the wall that ended its
    /// parent's ray, then that wall has a corner there which neither scan has found.
    pub fn chains(&self, view: Scanned, links: &mut Vec<Link>) -> [Option<LinkId>; 2] {
        let (scan, other, mut chains) = (view.scan, self.side.other(), self.chains);
        let direction = seam_direction(scan, self.side);
        let end =
            scan.profile.span_at(direction).map(|it| Projection::Radial.hit(direction, it.line));
        if let Some(end) = end.filter(|end| end.length() > self.seam_length + 8.0 * scan.tolerance)
        {
            let corner =
                view.disc.corner(view.fan.to_sight(end.normalize() * self.seam_length), other);
            chains[other as usize] =
                Some(push(links, chains[other as usize], corner, scan.tolerance));
        }
        chains
    }

    pub fn fan(&self) -> Fan {
        Fan {
            projection: Projection::Radial,
            origin: self.source.origin,
            axis: self.source.axis,
            side: Some(self.side),
            ..Fan::default()
        }
    }
}
