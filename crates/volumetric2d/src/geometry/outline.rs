use super::bounds::Bounds;
use bevy::ecs::entity::Entity;
use bevy::math::{DVec2, Vec3};
use smallvec::{SmallVec, smallvec};

/// How many edges in a row share the smallest rectangle.
const RUN: usize = 8;

/// A free shape, in the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outline {
    /// A closed outline ends on its first point.
    points: Vec<DVec2>,
    /// Rectangles around runs of edges. Number `n` holds `2n` and `2n + 1`. Empty for one run.
    runs: Vec<Bounds>,
    /// A closed outline runs anticlockwise around a solid. An open one has no inside.
    pub closed: bool,
    /// What light is multiplied by on its way through, or `None` if it is stopped.
    pub tint: Option<Vec3>,
    pub bounds: Bounds,
    /// The entities whose body it is, with their places: its own and its ancestors, as far up as
    /// they stand in it.
    pub anchors: SmallVec<[(Entity, DVec2); 2]>,
}

impl Outline {
    pub fn set(&mut self, points: impl Iterator<Item = DVec2>, closed: bool, tint: Option<Vec3>) {
        self.points.clear();
        self.points.extend(points);
        self.points.extend(self.points.first().copied().filter(|_| closed));
        (self.closed, self.tint) = (closed, tint);
        self.bounds = Bounds::around(self.points.iter().copied());
        let (edges, first) = (self.points.array_windows(), self.points.first());
        let area = edges.zip(first.into_iter().cycle()).map(|([a, b], o)| (a - o).perp_dot(b - o));
        if area.sum::<f64>() < 0.0 {
            self.points.reverse();
        }

        self.runs.clear();
        let count = self.points.len().saturating_sub(1).div_ceil(RUN).next_power_of_two();
        if count > 1 {
            self.runs.resize(count, Bounds::default());
            for run in 0..count {
                self.runs.push(Bounds::around(self.run(run).iter().copied()));
            }
            for index in (1..count).rev() {
                self.runs[index] = self.runs[2 * index].union(self.runs[2 * index + 1]);
            }
        }
    }

    /// `lineage` starts with its own entity.
    pub fn set_anchors(&mut self, mut lineage: impl Iterator<Item = (Entity, DVec2)>) {
        let is_inside = |&(_, place): &_| self.closed && self.tint.is_none() && self.holds(place);
        let own = lineage.next().filter(is_inside);
        self.anchors = own.into_iter().chain(lineage.take_while(is_inside)).collect();
    }

    pub fn is_anchored_at(&self, point: DVec2) -> bool {
        self.anchors.iter().any(|&(_, anchor)| is_same_place(anchor, point))
    }

    fn run(&self, run: usize) -> &[DVec2] {
        let end = self.points.len();
        &self.points[(run * RUN).min(end)..((run + 1) * RUN + 1).min(end)]
    }

    /// Visits, in order, at least the edges whose bounds pass `matters`.
    #[inline]
    pub fn edges(
        &self,
        mut matters: impl FnMut(Bounds) -> bool,
        mut visit: impl FnMut([DVec2; 2]),
    ) {
        let first_run = (self.runs.len() / 2).max(1);
        let mut stack: SmallVec<[usize; 32]> = smallvec![1];
        while let Some(index) = stack.pop() {
            if index > 1 && (self.runs[index].is_empty() || !matters(self.runs[index])) {
                continue;
            }
            match index.checked_sub(first_run) {
                Some(run) => self.run(run).array_windows().for_each(|&edge| visit(edge)),
                None => stack.extend([2 * index + 1, 2 * index]),
            }
        }
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let mut is_inside = false;
        if self.closed && self.bounds.contains(point) {
            let rightward = Bounds { min: point, max: point.with_x(f64::MAX) };
            self.edges(
                |bounds| bounds.touches(rightward),
                |[a, b]| {
                    is_inside ^= (a.y > point.y) != (b.y > point.y)
                        && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y);
                },
            );
        }
        is_inside
    }

    /// Whether a point is inside or on the outline.
    pub fn holds(&self, point: DVec2) -> bool {
        self.contains(point) || self.edge_near(point, self.tolerance()).is_some()
    }

    /// Whether a point is inside, and not on, the outline.
    pub fn encloses(&self, point: DVec2) -> bool {
        self.contains(point) && self.edge_near(point, self.tolerance()).is_none()
    }

    /// An edge that passes within `distance` of a point.
    pub fn edge_near(&self, point: DVec2, distance: f64) -> Option<[DVec2; 2]> {
        let (area, mut found) = (Bounds::square(point, distance), None);
        if self.bounds.touches(area) {
            self.edges(
                |bounds| bounds.touches(area),
                |[a, b]| {
                    if nearest_on([a, b], point).distance(point) <= distance {
                        found = found.or(Some([a, b]));
                    }
                },
            );
        }
        found
    }

    /// How far from `point`, in lengths of `way`, a ray last crosses the outline before `limit`.
    pub fn last_crossing(&self, point: DVec2, way: DVec2, limit: f64) -> Option<f64> {
        let area = Bounds::around([point, point + way * limit.min(f64::MAX.sqrt())]);
        let mut last = None;
        self.edges(
            |bounds| bounds.touches(area),
            |[a, b]| {
                let [distance, share] =
                    [b - a, way].map(|line| (a - point).perp_dot(line) / way.perp_dot(b - a));
                if (0.0..=limit).contains(&distance) && (-1e-9..=1.0 + 1e-9).contains(&share) {
                    last = Some(distance.max(last.unwrap_or(0.0)));
                }
            },
        );
        last
    }

    /// The distance below which something counts as touching it.
    pub fn tolerance(&self) -> f64 {
        self.bounds.rounding().min(0.01 * self.bounds.size().element_sum())
    }
}

/// Whether two points differ by no more than the rounding of a transform.
pub(crate) fn is_same_place(a: DVec2, b: DVec2) -> bool {
    a.abs_diff_eq(b, Bounds::square(a, 0.0).rounding())
}

/// The point of an edge that is nearest to `point`.
pub(super) fn nearest_on([a, b]: [DVec2; 2], point: DVec2) -> DVec2 {
    a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
}
