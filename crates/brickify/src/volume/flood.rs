//! Flood fill, a whole row at a time.

use super::Bits;
use bevy::math::IVec3;

/// Where a flood comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    /// All around the box.
    Border,
    Cell(IVec3),
}

impl Bits {
    /// The set cells that can be reached from `start` through faces.
    pub fn flooded(&self, start: Start) -> Bits {
        let region = self.region();
        let (size, width) = (region.size().as_usizevec3(), self.words_per_row());
        let (beyond, rows) = (if start == Start::Border { u64::MAX } else { 0 }, size.y * size.z);
        let mut is_stale = vec![start == Start::Border; rows];
        let seed = match start {
            Start::Cell(cell) => region.index(cell).map(|index| (index / size.x, index % size.x)),
            Start::Border => None,
        };
        seed.into_iter().for_each(|(row, _)| is_stale[row] = true);

        let (mut flood, mut reached, mut forward) = (Bits::new(region), vec![0; width], true);
        while is_stale.contains(&true) {
            for row in (0..rows).map(|row| if forward { row } else { rows - 1 - row }) {
                if !std::mem::take(&mut is_stale[row]) {
                    continue;
                }
                let (y, z) = (row / size.z, row % size.z);
                let neighbours = [
                    (z > 0).then(|| row - 1),
                    (z + 1 < size.z).then(|| row + 1),
                    (y > 0).then(|| row - size.z),
                    (y + 1 < size.y).then(|| row + size.z),
                ];
                for (word, reached) in reached.iter_mut().enumerate() {
                    *reached = neighbours.iter().fold(0, |all, other| {
                        all | other.map_or(beyond, |other| flood.words[other * width + word])
                    });
                }
                reached[0] |= beyond & 1;
                reached[width - 1] |= beyond & 1 << ((size.x - 1) % 64);
                if let Some((_, x)) = seed.filter(|&(seeded, _)| seeded == row) {
                    reached[x / 64] |= 1 << (x % 64);
                }
                fill_runs(&self.words[row * width..][..width], &mut reached);
                let known = &mut flood.words[row * width..][..width];
                if known.iter().zip(&reached).any(|(known, reached)| known != reached) {
                    known.copy_from_slice(&reached);
                    neighbours.into_iter().flatten().for_each(|other| is_stale[other] = true);
                }
            }
            forward = !forward;
        }
        flood
    }
}

/// Leaves in `seeds` every run of `open` that held one.
fn fill_runs(open: &[u64], seeds: &mut [u64]) {
    let mut carry = 0;
    for (&open, seeds) in open.iter().zip(seeds.iter_mut()) {
        // Adding a seed to its run ripples a carry up to the run's end.
        let start = (*seeds | carry) & open;
        *seeds = (open.wrapping_add(start) ^ open | start) & open;
        carry = *seeds >> 63;
    }
    carry = 0;
    for (&open, seeds) in open.iter().zip(seeds.iter_mut()).rev() {
        let (mut filled, mut through) = ((*seeds | carry) & open, open);
        for shift in [1, 2, 4, 8, 16, 32] {
            filled |= filled >> shift & through;
            through &= through >> shift;
        }
        *seeds = filled;
        carry = filled << 63;
    }
}
