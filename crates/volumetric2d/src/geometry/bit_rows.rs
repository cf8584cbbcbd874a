use bevy::math::{IVec2, UVec2};
use std::ops::Range;

/// One bit a cell, each row padded to whole words. Everything outside reads as unset.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BitRows {
    size: IVec2,
    words_per_row: usize,
    words: Vec<u64>,
}

impl BitRows {
    pub fn new(size: UVec2) -> Self {
        let words_per_row = size.x.div_ceil(64) as usize;
        Self {
            size: size.as_ivec2(),
            words_per_row,
            // One spare word lets any 64 bits be read from two.
            words: vec![0; words_per_row * size.y as usize + 1],
        }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn get(&self, x: i32, y: i32) -> bool {
        (0..self.size.x).contains(&x)
            && (0..self.size.y).contains(&y)
            && self.row(y).0[x as usize / 64] >> (x % 64) & 1 == 1
    }

    pub fn set(&mut self, cell: UVec2, value: bool) {
        let word = &mut self.words[cell.y as usize * self.words_per_row + cell.x as usize / 64];
        *word = *word & !(1 << (cell.x % 64)) | u64::from(value) << (cell.x % 64);
    }

    #[inline]
    pub fn row(&self, y: i32) -> Row<'_> {
        Row(&self.words[y as usize * self.words_per_row..])
    }

    /// Whether the set bits of row `y` from `first` to `last` are exactly the ends that are asked for.
    #[inline(always)]
    pub fn has_only_ends(&self, y: i32, [first, last]: [i32; 2], ends: [bool; 2]) -> bool {
        let span = (last - first) as u32;
        if span >= 64 {
            let row = self.row(y);
            return [first, last].map(|x| row.0[x as usize / 64] >> (x & 63) & 1 == 1) == ends
                && row.first(first + 1..last, true).is_none();
        }
        let bits = self.row(y).read(first);
        (bits ^ u64::from(ends[0])) << (63 - span) == u64::from(ends[1]) << 63
    }

    /// The longest runs of `value` in row `y`, which may lie outside, among the given columns.
    pub fn runs(
        &self,
        y: i32,
        mut columns: Range<i32>,
        value: bool,
    ) -> impl Iterator<Item = Range<i32>> {
        let row = (0..self.size.y).contains(&y).then(|| self.row(y));
        let first = move |columns: Range<i32>, value: bool| match row {
            Some(row) => row.first(columns, value),
            None => (!value && !columns.is_empty()).then_some(columns.start),
        };
        std::iter::from_fn(move || {
            let start = first(columns.clone(), value)?;
            columns.start = first(start..columns.end, !value).unwrap_or(columns.end);
            Some(start..columns.start)
        })
    }
}

/// The bits from the start of one row on. Column ranges must lie within it.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a>(&'a [u64]);

impl<'a> Row<'a> {
    /// The 64 bits from column `x`. Those past the row's end belong to the next.
    #[inline(always)]
    fn read(self, x: i32) -> u64 {
        let pair = &self.0[x as usize / 64..][..2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (x & 63)) as u64
    }

    /// The columns at which runs of set bits start and stop, in turn.
    #[inline(always)]
    pub fn borders(self, columns: Range<i32>) -> impl Iterator<Item = i32> + 'a {
        let (mut base, mut changes, mut carry) = (columns.start - 64, 0u64, 0);
        std::iter::from_fn(move || {
            while changes == 0 {
                base += 64;
                if base >= columns.end {
                    return None;
                }
                let bits = self.read(base);
                changes =
                    (bits ^ (bits << 1 | carry)) & u64::MAX >> (64 - (columns.end - base).min(64));
                carry = bits >> 63;
            }
            let offset = changes.trailing_zeros() as i32;
            changes &= changes - 1;
            Some(base + offset)
        })
    }

    #[inline]
    pub fn first(self, columns: Range<i32>, value: bool) -> Option<i32> {
        let flip = if value { 0 } else { u64::MAX };
        let mut x = columns.start;
        while x < columns.end {
            let ahead = (self.0[x as usize / 64] ^ flip) >> (x & 63);
            if ahead != 0 {
                let found = x + ahead.trailing_zeros() as i32;
                return (found < columns.end).then_some(found);
            }
            x = (x | 63) + 1;
        }
        None
    }

    #[inline]
    pub fn last_set(self, columns: Range<i32>) -> Option<i32> {
        let mut x = columns.end - 1;
        while x >= columns.start {
            let behind = self.0[x as usize / 64] << (63 - (x & 63));
            if behind != 0 {
                let found = x - behind.leading_zeros() as i32;
                return (found >= columns.start).then_some(found);
            }
            x = (x & !63) - 1;
        }
        None
    }
}
