//! Cuts a fan into the pieces that the mesh draws and the queries read.
//!
//! A column is a range of directions in which no two lines cross. Its pieces lie one behind another:
//!
//! ```text
//!            pane     hand-over   face   exit
//! source ── clear │ tinted │ tinted │ wall │
//! ```

use super::disc::Side;
use super::divide::{Divider, Division, Event};
use super::glass::Filter;
use super::lit_wall::LitWall;
use super::penumbra::{Link, LinkId, Penumbras, clear_of_face, shading};
use super::projection::{Line, Segment};
use super::scan::Scan;
use super::scene::Nearby;
use super::sight::Fan;
use bevy::math::{DVec2, Vec3};
use std::num::NonZeroU32;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub from: f64,
    pub to: f64,
    pub pieces: Range<usize>,
    /// The fan that bends off its first ray.
    pub bend: Option<NonZeroU32>,
}

/// A part of a column that starts where the last one ended, and over which light changes smoothly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub far: Line,
    /// What glass on the way has left of the light.
    pub tint: Vec3,
    /// The corners whose penumbras may fall here, by [`Side`].
    pub corners: [Option<LinkId>; 2],
    /// In a wall, its face. Elsewhere, [`Filter::pane`].
    pub entry: Option<Line>,
    pub in_wall: bool,
}

impl Piece {
    pub(super) const CLEAR: Self = Self {
        far: Line(DVec2::ZERO),
        tint: Vec3::ONE,
        corners: [None; 2],
        entry: None,
        in_wall: false,
    };

    pub(super) fn filtered(self, filter: Filter) -> Self {
        let Filter { tint, pane } = Filter { tint: self.tint, pane: self.entry }.then(filter);
        Self { tint, entry: pane, ..self }
    }
}

/// The columns and pieces of all the fans of a sight.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pieces {
    pub columns: Vec<Column>,
    pub pieces: Vec<Piece>,
    /// The corners that the pieces name.
    pub links: Vec<Link>,
}

impl Pieces {
    pub fn of(&self, column: &Column) -> &[Piece] {
        &self.pieces[column.pieces.clone()]
    }

    #[inline]
    fn push_column<const DEPTH: usize>(&mut self, from: f64, to: f64, pieces: [Piece; DEPTH]) {
        let start = self.pieces.len();
        self.pieces.extend(pieces);
        self.end_column(from, to, start, false);
    }

    /// Makes a column of the pieces from `start` on. It `may_join` the last, if they are alike.
    #[inline]
    pub(super) fn end_column(&mut self, from: f64, to: f64, start: usize, may_join: bool) {
        match self.columns.last_mut() {
            Some(last) if may_join && self.pieces[last.pieces.clone()] == self.pieces[start..] => {
                last.to = to;
                self.pieces.truncate(start);
            }
            _ => {
                self.columns.push(Column { from, to, pieces: start..self.pieces.len(), bend: None })
            }
        }
    }
}

/// What changes the light within a fan.
pub(super) struct Changes<'a, 'b> {
    /// What glass has done before it.
    pub filter: Filter,
    /// The panes and the start line, by their first direction.
    pub glass: &'a [Divider],
    pub penumbras: Option<&'a Penumbras>,
    /// For each span that has one, in order, the fan that bends off its first ray.
    pub bends: &'a [(usize, NonZeroU32)],
    pub nearby: &'a Nearby<'b>,
}

#[derive(Default)]
pub(super) struct Cutter {
    wall: LitWall,
    division: Division,
    /// The dividers of glass that cross the current span.
    glass: Vec<Divider>,
}

impl Cutter {
    pub fn cut(&mut self, fan: &Fan, scan: &Scan, changes: &Changes, out: &mut Pieces) {
        let plain = Piece::CLEAR.filtered(changes.filter);
        if changes.glass.is_empty() && changes.penumbras.is_none() && scan.source.wall_depth == 0.0
        {
            let start = out.pieces.len();
            out.pieces.extend(scan.profile.spans.iter().map(|it| Piece { far: it.line, ..plain }));
            let columns = scan.profile.iter().zip(start..).map(|((span, to), index)| Column {
                from: span.start,
                to,
                pieces: index..index + 1,
                bend: None,
            });
            return out.columns.extend(columns);
        }

        self.glass.clear();
        let (mut glass, mut bends) =
            (changes.glass.iter().peekable(), changes.bends.iter().peekable());
        for (index, (span, to)) in scan.profile.iter().enumerate() {
            while let Some(&divider) = glass.next_if(|it| it.segment.from < to) {
                self.glass.push(divider);
            }
            self.glass.retain(|it| span.start < it.segment.to);
            let column = out.columns.len();
            self.cut_span(fan, scan, changes, (index, Piece { far: span.line, ..plain }), out);
            if changes.penumbras.is_some() && scan.source.wall_depth > 0.0 {
                let face =
                    [span.start, to].map(|it| fan.to_sight(fan.projection.hit(it, span.line)));
                let pieces = &mut out.pieces[out.columns[column].pieces.start..];
                for piece in pieces.iter_mut().filter(|piece| piece.in_wall) {
                    for link in piece.corners.iter_mut().flatten() {
                        *link = clear_of_face(&mut out.links, *link, face, scan.tolerance);
                    }
                }
            }
            out.columns[column].bend = bends.next_if(|it| it.0 == index).map(|it| it.1);
        }
    }

    #[inline]
    fn cut_span(
        &mut self,
        fan: &Fan,
        scan: &Scan,
        changes: &Changes,
        (index, mut first): (usize, Piece),
        out: &mut Pieces,
    ) {
        let (span, projection) = (scan.profile.spans[index], fan.projection);
        let (from, to) = (span.start, scan.profile.end_of(index));
        let ends = || [from, to].map(|direction| projection.hit(direction, span.line));
        if fan.start.is_some_and(|line| ends().iter().all(|&it| projection.behind(line, it) < 0.0))
        {
            return out.push_column(from, to, []);
        }

        let dividers = &mut self.division.dividers;
        let across = |line, event| Divider { segment: Segment { from, to, line }, event };
        dividers.clear();
        dividers.extend(&self.glass);
        if let Some(penumbras) = changes.penumbras {
            let edge = (ends(), scan.tolerance);
            for (side, top) in Side::BOTH.into_iter().zip(penumbras.chains(index)) {
                first.corners[side as usize] =
                    shading(&out.links, (fan, side, top), edge, |line, id| {
                        dividers.push(across(line, Event::HandOver(side, id)));
                    });
            }
        }
        // A fan's own corner has no face to light: the fan before it has lit that wall.
        let is_own_wall = fan.side.is_some() && span.line.0.length() * scan.tolerance > 1.0;
        let lights_wall = scan.source.wall_depth > 0.0
            && !is_own_wall
            && self.wall.find(dividers, scan, (span, to), changes.nearby);
        match (dividers.is_empty(), lights_wall) {
            (true, false) => return out.push_column(from, to, [first]),
            (true, true) => {
                let wall = Piece { entry: Some(span.line), in_wall: true, ..first };
                for (back, to) in self.wall.back.iter() {
                    out.push_column(back.start, to, [first, Piece { far: back.line, ..wall }]);
                }
                return;
            }
            (false, false) => dividers.push(across(span.line, Event::End)),
            (false, true) => {
                dividers.push(across(span.line, Event::WallFace));
                dividers.extend(self.wall.back.iter().map(|(back, to)| Divider {
                    segment: Segment { from: back.start, to, line: back.line },
                    event: Event::End,
                }));
            }
        }
        self.division.divide(projection, [from, to], first, out);
    }
}
