//! Finds the first wall of a grid on each of a family of rays.
//!
//! Rows are walked away from the source, carrying the intervals of rays that are still lit. Wall
//! runs are found by bit scans, so the cost follows what is seen and not the size of the grid. An
//! interval is only ever cut at the ray through a cell's corner, and a corner always gives the
//! same number: nothing passes between walls that touch there.

use super::bit_rows::BitRows;
use bevy::math::{DVec2, IRect};

/// Slack, in cells, when choosing cells to look at. Looking at one too many is harmless.
const SCAN_MARGIN: f64 = 1e-4;

/// What stops a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Face {
    /// The grid line at this y.
    Level(i32),
    /// The grid line at this x.
    Upright(i32),
    /// Nothing within the window.
    Open,
}

/// The rays from `start` up to the next hit's `start` end on `face`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub start: f64,
    pub face: Face,
}

/// Rays that all go up or all go down, numbered from left to right.
pub(crate) trait Rays {
    /// The first row within `window` that the rays cross, when each row is `step` from the last.
    fn first_row(&self, window: IRect, step: i32) -> i32;
    fn at_height(&self, y: f64, step: i32) -> Crossings;
}

/// Where rays cross one level line: ray `u` is at `x = shift + u * spacing`.
#[derive(Clone, Copy)]
pub(crate) struct Crossings {
    shift: f64,
    spacing: f64,
    density: f64,
}

impl Crossings {
    fn x(self, ray: f64) -> f64 {
        self.shift + ray * self.spacing
    }

    fn ray(self, x: i32) -> f64 {
        (f64::from(x) - self.shift) * self.density
    }
}

/// Rays from a point that is on no grid line, numbered by their change in x for each row.
pub(crate) struct Fan(pub DVec2);

impl Fan {
    /// The number of a ray that is level for all purposes.
    pub const LEVEL: f64 = 1e30;
}

impl Rays for Fan {
    fn first_row(&self, window: IRect, step: i32) -> i32 {
        let own = self.0.y.floor() as i32;
        if step > 0 { own.max(window.min.y) } else { own.min(window.max.y - 1) }
    }

    #[inline]
    fn at_height(&self, y: f64, step: i32) -> Crossings {
        let spacing = ((y - self.0.y) * f64::from(step)).max(1e-100);
        Crossings { shift: self.0.x, spacing, density: spacing.recip() }
    }
}

/// Parallel rays with this change in x for each unit of y, numbered by their x at y = 0.
pub(crate) struct Comb(pub f64);

impl Rays for Comb {
    fn first_row(&self, window: IRect, step: i32) -> i32 {
        if step > 0 { window.min.y } else { window.max.y - 1 }
    }

    #[inline]
    fn at_height(&self, y: f64, _: i32) -> Crossings {
        Crossings { shift: self.0 * y, spacing: 1.0, density: 1.0 }
    }
}

/// Work put off until everything to its left is done.
#[derive(Clone, Copy)]
enum Pending {
    Hit(Hit),
    Lit(Interval),
}

#[derive(Clone, Copy)]
struct Interval {
    from: f64,
    to: f64,
    row: i32,
}

#[derive(Default)]
pub(crate) struct Sweep {
    stack: Vec<Pending>,
    hits: Vec<Hit>,
}

impl Sweep {
    /// What the rays `from..to` hit within `window`, left to right. `step` is 1 up or −1 down.
    pub fn run(
        &mut self,
        walls: &BitRows,
        window: IRect,
        rays: &impl Rays,
        step: i32,
        [from, to]: [f64; 2],
    ) -> &[Hit] {
        self.hits.clear();
        let row = rays.first_row(window, step);
        self.stack.push(Pending::Lit(Interval { from, to, row }));
        while let Some(pending) = self.stack.pop() {
            match pending {
                Pending::Hit(hit) => self.record(hit),
                Pending::Lit(lit) => self.follow(walls, window, rays, step, lit),
            }
        }
        &self.hits
    }

    #[inline]
    fn record(&mut self, hit: Hit) {
        if self.hits.last().is_none_or(|last| last.face != hit.face) {
            self.hits.push(hit);
        }
    }

    /// Follows the leftmost rays of `lit` to their end, and stacks whatever splits off.
    fn follow(
        &mut self,
        walls: &BitRows,
        window: IRect,
        rays: &impl Rays,
        step: i32,
        mut lit: Interval,
    ) {
        let (left, right) = (f64::from(window.min.x), f64::from(window.max.x));
        // Clamping first makes truncation a floor. `f64::clamp` is slower, as it checks its limits.
        let column = |x: f64| {
            let x = if x > left { x } else { left };
            (if x < right { x } else { right }) as i32
        };
        let mut far = rays.at_height(f64::from(lit.row + i32::from(step < 0)), step);
        while (window.min.y..window.max.y).contains(&lit.row) {
            let near_y = lit.row + i32::from(step < 0);
            let near = std::mem::replace(&mut far, rays.at_height(f64::from(near_y + step), step));
            let row = walls.row(lit.row);
            lit.row += step;

            let (from_near, from_far) = (near.x(lit.from), far.x(lit.from));
            let (to_near, to_far) = (near.x(lit.to), far.x(lit.to));
            let leftmost = if from_far < from_near { from_far } else { from_near };
            let rightmost = if to_far > to_near { to_far } else { to_near };
            let end = column(rightmost + (1.0 + SCAN_MARGIN));
            let scan = column(leftmost - SCAN_MARGIN)..end;
            let Some(first_wall) = row.first(scan.clone(), true) else {
                let has_left = (leftmost > right && from_far >= from_near)
                    || (rightmost < left && to_far <= to_near);
                if has_left {
                    break;
                }
                continue;
            };
            // Of the walls left of where the rays enter the row, only the nearest can be hit.
            let entry = column(from_near - SCAN_MARGIN);
            let mut wall = Some(row.last_set(first_wall..entry).unwrap_or(first_wall));

            let base = self.stack.len();
            let mut cut = Cut { sweep: self, rest: lit, onward: None };
            while let Some(start) = wall.filter(|_| cut.rest.from < cut.rest.to) {
                let stop = row.first(start..end, false).unwrap_or(end);
                wall = row.first(stop..end, true);
                let (start_near, start_far) = (near.ray(start), far.ray(start));
                cut.pass(if start_far < start_near { start_far } else { start_near });
                cut.stop(start_near, Face::Upright(start));
                cut.stop(near.ray(stop), Face::Level(near_y));
                let (stop_far, next_near) = (far.ray(stop), wall.map_or(f64::MAX, |x| near.ray(x)));
                cut.stop(
                    if stop_far < next_near { stop_far } else { next_near },
                    Face::Upright(stop),
                );
            }
            cut.pass(f64::MAX);
            let Some(onward) = cut.onward else { return };
            self.stack[base..].reverse();
            lit = onward;
        }
        self.record(Hit { start: lit.from, face: Face::Open });
    }
}

/// Divides an interval, left to right, among the faces and gaps of one row.
struct Cut<'a> {
    sweep: &'a mut Sweep,
    rest: Interval,
    /// The leftmost part that gets through. Whatever is right of it has to wait.
    onward: Option<Interval>,
}

impl Cut<'_> {
    #[inline]
    fn take(&mut self, until: f64) -> Option<Interval> {
        let to = if until < self.rest.to { until } else { self.rest.to };
        let taken = Interval { to, ..self.rest };
        (to > taken.from).then(|| {
            self.rest.from = to;
            taken
        })
    }

    #[inline]
    fn pass(&mut self, until: f64) {
        match self.take(until) {
            Some(lit) if self.onward.is_some() => self.sweep.stack.push(Pending::Lit(lit)),
            Some(lit) => self.onward = Some(lit),
            None => {}
        }
    }

    #[inline]
    fn stop(&mut self, until: f64, face: Face) {
        match self.take(until).map(|taken| Hit { start: taken.from, face }) {
            Some(hit) if self.onward.is_some() => self.sweep.stack.push(Pending::Hit(hit)),
            Some(hit) => self.sweep.record(hit),
            None => {}
        }
    }
}
