//! Cuts a span into columns wherever a line on which its light changes starts, stops or crosses
//! another.

use super::disc::Side;
use super::glass::Filter;
use super::penumbra::LinkId;
use super::pieces::{Piece, Pieces};
use super::projection::{Projection, Segment};
use bevy::math::Vec3;

/// Past this many pieces on a ray, clear glass no longer starts one just to renew its haze.
const DEEP: usize = 64;

/// What happens to light at a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Event {
    /// Pieces begin here, with what glass has done before.
    Start(Filter),
    Pane(Filter),
    HandOver(Side, LinkId),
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

/// Two routes to one corner differ by this much, and must not leave a column between them.
pub(super) fn hair(from: f64, to: f64) -> f64 {
    1e-12 * (1.0 + from.abs().max(to.abs()))
}

#[derive(Default)]
pub(super) struct Division {
    pub dividers: Vec<Divider>,
    /// The dividers that the current rays cross, each with its nearness.
    active: Vec<(f64, Divider)>,
    /// The directions at which the columns still to come must end, last first.
    ends: Vec<f64>,
}

impl Division {
    /// `first` is the light before any divider.
    pub fn divide(
        &mut self,
        projection: Projection,
        [mut from, to]: [f64; 2],
        first: Piece,
        out: &mut Pieces,
    ) {
        let hair = hair(from, to);
        let is_within =
            |direction: f64, from: f64, to: f64| from + hair < direction && direction < to - hair;
        self.dividers.sort_by(|a, b| a.segment.from.total_cmp(&b.segment.from));
        self.ends.clear();
        let ends = self.dividers.iter().flat_map(|it| [it.segment.from, it.segment.to]);
        self.ends.extend(ends.filter(|&end| is_within(end, from, to)));
        self.ends.push(to);
        self.ends.sort_unstable_by(|a, b| b.total_cmp(a));
        self.ends.dedup_by(|next, kept| *kept - *next < hair);

        self.active.clear();
        let (mut waiting, mut is_first) = (self.dividers.iter().peekable(), true);
        while let Some(&to) = self.ends.last() {
            let middle = 0.5 * (from + to);
            while let Some(&divider) = waiting.next_if(|it| it.segment.from <= middle) {
                self.active.push((0.0, divider));
            }
            self.active.retain(|(_, divider)| middle <= divider.segment.to);
            let ray = projection.ray(middle);
            for (nearness, divider) in &mut self.active {
                *nearness = divider.segment.line.nearness(ray);
            }
            self.active.sort_by(|a, b| b.0.total_cmp(&a.0));

            // If any two cross, then so do two that are next to each other in the middle.
            let crossing = self.active.array_windows().find_map(|[(_, a), (_, b)]| {
                let crossing = projection.crossing(a.segment.line, b.segment.line, from, to)?;
                is_within(crossing, from, to).then_some(crossing)
            });
            if let Some(crossing) = crossing {
                self.ends.push(crossing);
                continue;
            }

            let start = out.pieces.len();
            stack_pieces(&self.active, first, &mut out.pieces);
            out.end_column(from, to, start, !is_first);
            (from, is_first) = (to, false);
            self.ends.pop();
        }
    }
}

/// Follows one ray through its dividers, nearest first.
fn stack_pieces(dividers: &[(f64, Divider)], mut piece: Piece, pieces: &mut Vec<Piece>) {
    let (mut solids, start) = (1, pieces.len());
    let mut has_started = !dividers.iter().any(|(_, it)| matches!(it.event, Event::Start(_)));
    for &(_, Divider { segment: Segment { line, .. }, event }) in dividers {
        let mut next = piece;
        match event {
            Event::EnterSolid => solids += 1,
            Event::LeaveSolid => solids -= 1,
            Event::End => solids = 0,
            Event::WallFace => (next.in_wall, next.entry) = (true, Some(line)),
            _ if piece.in_wall => {}
            Event::Pane(filter) if filter.tint == Vec3::ONE && pieces.len() > start + DEEP => {}
            Event::Start(filter) | Event::Pane(filter) => next = piece.filtered(filter),
            Event::HandOver(side, link) => next.corners[side as usize] = Some(link),
        }
        let is_out = next.tint == Vec3::ZERO;
        let ends = is_out || (solids <= 0 && (next.in_wall || event == Event::End));
        if has_started && (ends || next != piece) {
            pieces.push(Piece { far: line, ..piece });
        }
        if ends {
            return;
        }
        has_started |= matches!(event, Event::Start(_));
        piece = next;
    }
}
