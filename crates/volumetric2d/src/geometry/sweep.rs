//! Finds the first wall of a grid on each of a family of rays.
//!
//! Rows are walked away from the source, carrying the intervals of rays that are still lit. Wall
//! runs are found by bit scans, and rows that bring nothing new are passed in a tight loop, so the
//! cost follows what is seen and not the size of the grid. An interval is only ever cut at the ray
//! through a cell's corner, and a corner always gives the same number: nothing passes between walls
//! that touch there.

use super::bit_rows::BitRows;
use super::rays::{Crossings, Rays, greater, lesser};
use bevy::math::IRect;

/// Slack, in cells, when choosing cells to look at. Looking at one too many is harmless.
const SCAN_MARGIN: f64 = 1e-4;

/// What stops a ray: a grid line, or nothing within the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Face {
    /// 0 for an upright line, 1 for a level one, or [`Face::OPEN`]'s. Callers look it up in a
    /// table, as a branch on it could not be predicted.
    pub axis: u32,
    /// The line's x or y.
    pub offset: i32,
}

impl Face {
    pub const OPEN: Self = Self { axis: 2, offset: 0 };

    fn upright(x: i32) -> Self {
        Self { axis: 0, offset: x }
    }

    fn level(y: i32) -> Self {
        Self { axis: 1, offset: y }
    }
}

/// The rays from `start` up to the next hit's `start` end on `face`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub start: f64,
    pub face: Face,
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
    /// The next row to cross.
    row: i32,
    /// The columns of the walls that it last ran between, where those are known.
    flanks: [i32; 2],
}

const NO_FLANKS: [i32; 2] = [i32::MIN, i32::MAX];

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
        self.stack.push(Pending::Lit(Interval { from, to, row, flanks: NO_FLANKS }));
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
    #[inline(always)]
    fn follow(
        &mut self,
        walls: &BitRows,
        window: IRect,
        rays: &impl Rays,
        step: i32,
        mut lit: Interval,
    ) {
        let (left, right) = (f64::from(window.min.x), f64::from(window.max.x));
        let column = |x: f64| (fixed_point(lesser(greater(x, left), right)) >> 32) as i32;
        let lower = i32::from(step < 0);
        let mut near = rays.at_height(f64::from(lit.row + lower), step);
        loop {
            let rows = plain_rows(walls, window, near, rays.spread(step), step, lit);
            if rows > 0 {
                lit.row += rows * step;
                near = rays.at_height(f64::from(lit.row + lower), step);
                let [from, to] =
                    [near.ray(lit.flanks[0].saturating_add(1)), near.ray(lit.flanks[1])];
                if lit.from < from && lit.flanks[0] != NO_FLANKS[0] {
                    self.record(Hit { start: lit.from, face: Face::upright(lit.flanks[0] + 1) });
                    lit.from = from;
                }
                if to < lit.to && lit.flanks[1] != NO_FLANKS[1] {
                    self.stack.push(Pending::Hit(Hit {
                        start: greater(to, lit.from),
                        face: Face::upright(lit.flanks[1]),
                    }));
                    lit.to = to;
                }
                if lit.from >= lit.to {
                    return;
                }
            }
            if !(window.min.y..window.max.y).contains(&lit.row) {
                break;
            }

            let (row, near_y) = (walls.row(lit.row), lit.row + lower);
            let far = rays.at_height(f64::from(near_y + step), step);
            let (from_near, from_far) = (near.x(lit.from), far.x(lit.from));
            let (to_near, to_far) = (near.x(lit.to), far.x(lit.to));
            let (leftmost, rightmost) = (lesser(from_near, from_far), greater(to_near, to_far));
            if (leftmost > right && from_far >= from_near)
                || (rightmost < left && to_far <= to_near)
            {
                break;
            }
            // Of the walls left of where the rays enter the row, only the nearest can be hit.
            let (entry, end) =
                (column(from_near - SCAN_MARGIN), column(rightmost + (1.0 + SCAN_MARGIN)));
            let first = row.last_set(column(leftmost - SCAN_MARGIN)..entry).unwrap_or(entry);
            let mut borders = row.borders(first..end);
            let mut wall = borders.next();

            let base = self.stack.len();
            let mut cut = Cut {
                sweep: self,
                rest: Interval { row: lit.row + step, flanks: NO_FLANKS, ..lit },
                onward: None,
            };
            while let Some(start) = wall {
                let stop = borders.next().unwrap_or(end);
                cut.pass(lesser(near.ray(start), far.ray(start)), start);
                cut.stop(near.ray(start), Face::upright(start));
                cut.stop(near.ray(stop), Face::level(near_y));
                if cut.rest.from >= cut.rest.to {
                    break;
                }
                wall = borders.next();
                cut.stop(
                    lesser(far.ray(stop), wall.map_or(f64::MAX, |x| near.ray(x))),
                    Face::upright(stop),
                );
                cut.rest.flanks[0] = stop - 1;
            }
            cut.pass(f64::MAX, NO_FLANKS[1]);
            let Some(onward) = cut.onward else { return };
            if self.stack.len() > base + 1 {
                self.stack[base..].reverse();
            }
            (lit, near) = (onward, far);
        }
        self.record(Hit { start: lit.from, face: Face::OPEN });
    }
}

/// How many rows from `near` on hold nothing in the way of `lit` but more of its flanks.
#[inline(always)]
fn plain_rows(
    walls: &BitRows,
    window: IRect,
    near: Crossings,
    spread: Crossings,
    step: i32,
    lit: Interval,
) -> i32 {
    let (left_pace, right_pace) = (spread.x(lit.from), spread.x(lit.to));
    let left = near.x(lit.from) + lesser(left_pace, 0.0) - SCAN_MARGIN;
    let right = near.x(lit.to) + greater(right_pace, 0.0) + SCAN_MARGIN;
    // Rays that start within a row cross less than a whole one.
    if near.is_at_source()
        || left.abs() + right.abs() > 2e5
        || left_pace.abs() + right_pace.abs() > 2e4
    {
        return 0;
    }
    let [mut left, mut right, left_pace, right_pace] =
        [left, right, left_pace, right_pace].map(fixed_point);
    let (lowest, highest) = (lit.flanks[0].max(window.min.x), lit.flanks[1].min(window.max.x - 1));
    let mut row = lit.row;
    while ((row - window.min.y) as u32) < window.height() as u32 {
        let (first, last) =
            (((left >> 32) as i32).max(lowest), ((right >> 32) as i32).min(highest));
        let ends = [first == lit.flanks[0], last == lit.flanks[1]];
        // Once even the last ray has gone into a flank, there is nothing left to follow.
        if first > last || !walls.row(row).has_only_ends([first, last], ends) {
            break;
        }
        (left, right, row) = (left + left_pace, right + right_pace, row + step);
    }
    (row - lit.row) * step
}

/// A number within ±2¹⁹, in units of 2⁻³². Adding the offset lines its bits up, which is several
/// times quicker than a cast that has to saturate.
#[inline]
fn fixed_point(x: f64) -> i64 {
    const OFFSET: f64 = (3 << 19) as f64;
    (x + OFFSET).to_bits() as i64 - OFFSET.to_bits() as i64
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
        let to = lesser(until, self.rest.to);
        let taken = Interval { to, ..self.rest };
        (to > taken.from).then(|| {
            self.rest.from = to;
            taken
        })
    }

    #[inline]
    fn pass(&mut self, until: f64, right_flank: i32) {
        self.rest.flanks[1] = right_flank;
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
