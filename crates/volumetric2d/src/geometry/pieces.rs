//! Cuts a polygon into the pieces that the mesh draws and the queries read.
//!
//! A column is a range of directions in which no two lines cross. Its pieces lie one behind another:
//!
//! ```text
//!            pane     hand-over   face   exit
//! source ── clear │ tinted │ tinted │ wall │
//! ```

use super::lit_wall::LitWall;
use super::obstacle::Obstacle;
use super::penumbra::{Penumbras, Side};
use super::projection::{Line, Projection, Segment};
use super::sight::Sight;
use bevy::math::{DVec2, Vec3};
use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub from: f64,
    pub to: f64,
    pub pieces: Range<usize>,
}

/// A part of a column that starts where the last one ended, and over which light changes smoothly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub far: Line,
    /// What glass on the way has left of the light.
    pub tint: Vec3,
    /// The corners whose penumbras may fall here, by [`Side`].
    pub corners: [Option<DVec2>; 2],
    /// The last pane or wall face that the light crossed.
    pub entry: Option<Line>,
    pub in_wall: bool,
}

/// What happens to light at a line.
#[derive(Clone, Copy)]
pub(super) enum Event {
    Pane(Vec3),
    HandOver(Side, DVec2),
    WallFace,
    EnterSolid,
    LeaveSolid,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Divider {
    pub segment: Segment,
    pub event: Event,
}

#[derive(Default)]
pub(crate) struct Cutter {
    penumbras: Penumbras,
    wall: LitWall,
    panes: Vec<Divider>,
    dividers: Vec<Divider>,
    active: Vec<Divider>,
    ends: Vec<f64>,
    crossings: Vec<f64>,
}

impl Cutter {
    pub fn cut(&mut self, sight: &mut Sight, obstacles: &[Obstacle]) {
        let (source, projection) = (sight.source, sight.source.projection);
        sight.softness = self.penumbras.find(&sight.profile, source, sight.tolerance);
        if let Some(angle) = source.cone {
            sight.profile.truncate(projection.direction(DVec2::from_angle(angle)));
        }
        let tint = self.find_panes(sight, obstacles);
        let plain =
            Piece { far: Line(DVec2::ZERO), tint, corners: [None; 2], entry: None, in_wall: false };
        if self.panes.is_empty() && source.softness == 0.0 && source.wall_depth == 0.0 {
            sight
                .pieces
                .extend(sight.profile.spans.iter().map(|span| Piece { far: span.line, ..plain }));
            let columns = sight.profile.iter().enumerate().map(|(index, (span, to))| Column {
                from: span.start,
                to,
                pieces: index..index + 1,
            });
            return sight.columns.extend(columns);
        }

        for index in 0..sight.profile.spans.len() {
            let span = sight.profile.spans[index];
            let (from, to) = (span.start, sight.profile.end_of(index));
            let across = |line, event| Divider { segment: Segment { from, to, line }, event };
            self.dividers.clear();
            let mut first = Piece { far: span.line, ..plain };
            if source.softness > 0.0 {
                first.corners = Side::BOTH.map(|side| {
                    self.penumbras.shading(projection, index, side, |line, corner| {
                        self.dividers.push(across(line, Event::HandOver(side, corner)));
                    })
                });
            }
            self.dividers.extend(
                self.panes.iter().filter(|pane| pane.segment.from < to && from < pane.segment.to),
            );
            let lights_wall = source.wall_depth > 0.0
                && self.wall.find(&mut self.dividers, sight, (span, to), obstacles);
            match (self.dividers.is_empty(), lights_wall) {
                (true, false) => sight.push_column(from, to, [first]),
                (true, true) => {
                    let wall = Piece { entry: Some(span.line), in_wall: true, ..first };
                    for (back, to) in self.wall.back.iter() {
                        sight.push_column(
                            back.start,
                            to,
                            [first, Piece { far: back.line, ..wall }],
                        );
                    }
                }
                (false, false) => {
                    self.dividers.push(across(span.line, Event::End));
                    self.divide(sight, from, to, first);
                }
                (false, true) => {
                    self.dividers.push(across(span.line, Event::WallFace));
                    self.dividers.extend(self.wall.back.iter().map(|(back, to)| Divider {
                        segment: Segment { from: back.start, to, line: back.line },
                        event: Event::End,
                    }));
                    self.divide(sight, from, to, first);
                }
            }
        }
    }

    /// Gathers the glass that light can enter, and returns the tint of any that a lamp stands in.
    fn find_panes(&mut self, sight: &Sight, obstacles: &[Obstacle]) -> Vec3 {
        self.panes.clear();
        let (source, projection) = (sight.source, sight.source.projection);
        let mut own_tint = Vec3::ONE;
        for obstacle in obstacles.iter().filter(|obstacle| obstacle.has_glass()) {
            let to_local = source.to_local();
            obstacle.glass_borders(sight.reach.transformed(&source.to_world()), |ends, tint| {
                let [a, b] = ends.map(|end| to_local.transform_point2(end));
                if projection.faces_source(a, b) {
                    self.panes.extend(
                        projection
                            .segments(a, b)
                            .map(|segment| Divider { segment, event: Event::Pane(tint) }),
                    );
                }
            });
            if projection == Projection::Radial {
                own_tint *= obstacle.tint_at(source.origin).unwrap_or(Vec3::ONE);
            }
        }
        own_tint
    }

    /// Cuts `from..to` into columns wherever a divider starts, stops or crosses another.
    fn divide(&mut self, sight: &mut Sight, from: f64, to: f64, first: Piece) {
        let projection = sight.source.projection;
        let hair = hair(from, to);
        self.ends.clear();
        let is_within =
            |direction: f64, from: f64, to: f64| from + hair < direction && direction < to - hair;
        for Divider { segment, .. } in &self.dividers {
            for end in [segment.from, segment.to] {
                if is_within(end, from, to) {
                    self.ends.push(end);
                }
            }
        }
        self.ends.sort_unstable_by(f64::total_cmp);
        self.ends.dedup_by(|next, kept| *next - *kept < hair);
        self.ends.push(to);

        let (mut from, mut joinable) = (from, false);
        for &to in &self.ends {
            let middle = 0.5 * (from + to);
            self.active.clear();
            self.crossings.clear();
            for &divider in &self.dividers {
                let Segment { from: start, to: end, line } = divider.segment;
                if !(start..=end).contains(&middle) {
                    continue;
                }
                for other in &self.active {
                    if let Some(crossing) = projection.crossing(line, other.segment.line, from, to)
                        && is_within(crossing, from, to)
                    {
                        self.crossings.push(crossing);
                    }
                }
                self.active.push(divider);
            }
            self.crossings.sort_unstable_by(f64::total_cmp);
            self.crossings.push(to);
            for &to in &self.crossings {
                let ray = projection.ray(0.5 * (from + to));
                self.active.sort_unstable_by(|a, b| {
                    b.segment.line.nearness(ray).total_cmp(&a.segment.line.nearness(ray))
                });
                let start = sight.pieces.len();
                let nearest = sight.start_line().map_or(f64::MAX, |line| line.nearness(ray));
                stack_pieces(
                    &self.active,
                    first,
                    |line| line.nearness(ray) > nearest,
                    &mut sight.pieces,
                );
                match sight.columns.last_mut() {
                    Some(last)
                        if joinable
                            && sight.pieces[last.pieces.clone()] == sight.pieces[start..] =>
                    {
                        last.to = to;
                        sight.pieces.truncate(start);
                    }
                    _ => sight.columns.push(Column { from, to, pieces: start..sight.pieces.len() }),
                }
                (from, joinable) = (to, true);
            }
        }
    }
}

impl Sight {
    #[inline]
    fn push_column<const DEPTH: usize>(&mut self, from: f64, to: f64, pieces: [Piece; DEPTH]) {
        let start = self.pieces.len();
        self.pieces.extend(pieces);
        self.columns.push(Column { from, to, pieces: start..start + DEPTH });
    }
}

/// Two routes to one corner differ by this much, and must not leave a column between them.
pub(super) fn hair(from: f64, to: f64) -> f64 {
    1e-12 * (1.0 + from.abs().max(to.abs()))
}

/// Follows one ray through its dividers, nearest first.
fn stack_pieces(
    dividers: &[Divider],
    mut piece: Piece,
    is_before_start: impl Fn(Line) -> bool,
    pieces: &mut Vec<Piece>,
) {
    let mut solids = 1;
    for &Divider { segment: Segment { line, .. }, event } in dividers {
        let mut next = piece;
        match event {
            Event::EnterSolid => solids += 1,
            Event::LeaveSolid => solids -= 1,
            Event::End => solids = 0,
            Event::WallFace => (next.in_wall, next.entry) = (true, Some(line)),
            _ if piece.in_wall => {}
            Event::Pane(tint) => (next.tint, next.entry) = (piece.tint * tint, Some(line)),
            Event::HandOver(side, corner) => next.corners[side as usize] = Some(corner),
        }
        let ends = solids <= 0 && (next.in_wall || matches!(event, Event::End));
        if (ends || next != piece) && !is_before_start(line) {
            pieces.push(Piece { far: line, ..piece });
        }
        if ends {
            return;
        }
        piece = next;
    }
}
