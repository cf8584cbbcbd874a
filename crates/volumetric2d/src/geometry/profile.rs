use super::projection::{FULL_TURN, Line, Projection, Segment};
use bevy::ecs::entity::Entity;

/// Beside a lamp that stands on a wall, even the narrowest gap would take in much of its view.
const WIDEST_GAP: f64 = 0.1;

/// What the rays from `start` up to the next span's `start` end on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub start: f64,
    pub line: Line,
    /// `None` in a profile is the edge of the range; in a layer, a gap.
    pub occluder: Option<Entity>,
}

/// The nearest edge in every direction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub projection: Projection,
    pub spans: Vec<Span>,
    pub end: f64,
}

/// Appends a span, joining it to the last where they are one edge, and dropping empty ones.
#[inline]
pub(crate) fn push_span(spans: &mut Vec<Span>, span: Span) {
    if spans.last().is_some_and(|last| last.start >= span.start) {
        spans.pop();
    }
    if spans.last().is_none_or(|last| (last.line, last.occluder) != (span.line, span.occluder)) {
        spans.push(span);
    }
}

impl Profile {
    pub fn start_with(&mut self, projection: Projection, span: Span, end: f64) {
        self.spans.clear();
        self.spans.push(span);
        (self.projection, self.end) = (projection, end);
    }

    #[inline]
    pub fn end_of(&self, index: usize) -> f64 {
        self.spans.get(index + 1).map_or(self.end, |next| next.start)
    }

    /// Each span with the direction at which it ends.
    pub fn iter(&self) -> impl Iterator<Item = (Span, f64)> {
        self.spans.iter().enumerate().map(|(index, &span)| (span, self.end_of(index)))
    }

    pub fn span_at(&self, direction: f64) -> Option<Span> {
        let after = self.spans.partition_point(|span| span.start <= direction);
        (after > 0 && direction <= self.end).then(|| self.spans[after - 1])
    }

    /// Whether the last span is followed by the first.
    pub fn is_ring(&self) -> bool {
        self.projection == Projection::Radial && self.end == FULL_TURN
    }

    /// The span `step` places from `index`, around the ring if there is one.
    pub fn neighbour(&self, index: usize, step: isize) -> Option<usize> {
        let (count, index) = (self.spans.len() as isize, index as isize + step);
        ((0..count).contains(&index) || self.is_ring()).then(|| index.rem_euclid(count) as usize)
    }

    pub fn truncate(&mut self, end: f64) {
        self.spans.retain(|span| span.start < end);
        self.end = end;
    }

    /// Keeps, in each direction, the nearer of this profile and `layer`, which ends at `layer_end`.
    pub fn merge(&mut self, layer: &[Span], layer_end: f64, merged: &mut Vec<Span>) {
        let Some(first) = layer.first() else { return };
        let (mut from, end) = (first.start.max(self.spans[0].start), layer_end.min(self.end));
        if from >= end {
            return;
        }
        let projection = self.projection;
        let lowest = self.spans.partition_point(|span| span.start <= from) - 1;
        let (mut old, mut new) = (lowest, layer.partition_point(|span| span.start <= from) - 1);
        // One span on either side comes along, so that equal neighbours are joined.
        let replaced_from = lowest.saturating_sub(1);
        merged.clear();
        merged.extend(&self.spans[replaced_from..=lowest]);
        let mut first_ray = projection.ray(from);
        while from < end {
            let (old_end, new_end) =
                (self.end_of(old), layer.get(new + 1).map_or(layer_end, |span| span.start));
            let (ours, theirs, to) =
                (self.spans[old], layer[new], if old_end < new_end { old_end } else { new_end });
            // How much nearer their line is than ours, on the first ray and on the last.
            let last_ray = projection.ray(to);
            let lead = Line(theirs.line.0 - ours.line.0);
            let (first, last) = (lead.nearness(first_ray), lead.nearness(last_ray));
            let winner =
                |lead: f64| if lead > 0.0 && theirs.occluder.is_some() { theirs } else { ours };
            match (first * last < 0.0)
                .then(|| projection.crossing(ours.line, theirs.line, from, to))
                .flatten()
            {
                Some(crossing) => {
                    push_span(merged, Span { start: from, ..winner(first) });
                    push_span(merged, Span { start: crossing, ..winner(last) });
                }
                None => push_span(merged, Span { start: from, ..winner(first + last) }),
            }
            first_ray = last_ray;
            from = to;
            old += usize::from(old_end == to);
            new += usize::from(new_end == to);
        }
        if let Some(&rest) = self.spans.get(old) {
            push_span(merged, Span { start: end, ..rest });
        }
        let replaced_to = (old + 1).min(self.spans.len());
        if replaced_to - replaced_from == self.spans.len() {
            std::mem::swap(&mut self.spans, merged);
        } else {
            self.spans.splice(replaced_from..replaced_to, merged.iter().copied());
        }
    }

    /// Merges many edges in one pass, and empties `edges`.
    pub fn merge_edges(
        &mut self,
        edges: &mut Vec<(Segment, Entity)>,
        buffers: &mut [Vec<Span>; 2],
    ) {
        if edges.is_empty() {
            return;
        }
        edges.sort_by(|(a, _), (b, _)| a.from.total_cmp(&b.from));
        // Spans are let back in only as the edges reach them, so that a merge has few to shift.
        let [waiting, merged] = buffers;
        waiting.clear();
        std::mem::swap(waiting, &mut self.spans);
        let (end, mut next) = (self.end, 0);
        for (Segment { from, to, line }, id) in edges.drain(..) {
            while let Some(&span) = waiting.get(next).filter(|it| next == 0 || it.start <= to) {
                self.spans.push(span);
                next += 1;
            }
            self.end = waiting.get(next).map_or(end, |span| span.start);
            self.merge(&[Span { start: from, line, occluder: Some(id) }], to, merged);
        }
        self.spans.extend(&waiting[next..]);
        self.end = end;
    }

    /// Whether no part of a segment is in front of the profile.
    pub fn hides(&self, segment: Segment) -> bool {
        let (mut from, end) = (segment.from.max(self.spans[0].start), segment.to.min(self.end));
        let mut index = self.spans.partition_point(|span| span.start <= from) - 1;
        while from < end {
            let to = self.end_of(index).min(end);
            let lead = Line(segment.line.0 - self.spans[index].line.0);
            if [from, to].iter().any(|&side| lead.nearness(self.projection.ray(side)) > 0.0) {
                return false;
            }
            (from, index) = (to, index + 1);
        }
        true
    }

    /// Closes gaps narrower than `width`, which rounding leaves between occluders meant to touch.
    pub fn seal(&mut self, width: f64) {
        let projection = self.projection;
        for index in 0..self.spans.len() {
            let Span { line, occluder, .. } = self.spans[index];
            if occluder.is_none() {
                continue;
            }
            let rim = projection.hit(self.end_of(index), line);
            let heading = projection.heading(rim);
            let depth = |direction, line| {
                heading.dot(projection.hit(direction, line) - rim) / heading.length()
            };
            // The diamond's directions change by at most the angle.
            let widest = (width / heading.length()).min(WIDEST_GAP);
            let mut gap = 0.0;
            for count in 1..self.spans.len() as isize - 1 {
                let (Some(inner), Some(beyond)) =
                    (self.neighbour(index, count), self.neighbour(index, count + 1))
                else {
                    break;
                };
                gap += self.end_of(inner) - self.spans[inner].start;
                if gap > widest {
                    break;
                }
                let other_rim = depth(self.spans[beyond].start, self.spans[beyond].line).max(0.0);
                let Some(lid) =
                    projection.line(rim + heading.normalize() * other_rim, heading.perp())
                else {
                    break;
                };
                for inner in (1..=count)
                    .filter_map(|step| self.neighbour(index, step))
                    .collect::<smallvec::SmallVec<[_; 4]>>()
                {
                    let (span, end) = (self.spans[inner], self.end_of(inner));
                    let [a, b] = [span.start, end].map(|side| depth(side, span.line) - other_rim);
                    // A lid must not stand in for a wall that is in front of it.
                    if a.max(b) > width && a.min(b) > -width {
                        self.spans[inner] = Span { line: lid, occluder, ..span };
                    }
                }
            }
        }
    }
}
