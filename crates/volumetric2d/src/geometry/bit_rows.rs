use bevy::math::{IVec2, UVec2};
use std::ops::Range;

/// How many cells one read is sure to give: a word, less the bits before the first in its byte.
const READ: i32 = 57;

/// One bit a cell, row after row. Everything outside reads as unset.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BitRows {
    size: IVec2,
    bytes: Vec<u8>,
}

impl BitRows {
    pub fn new(size: UVec2) -> Self {
        // The spare bytes let a word be read from any cell.
        Self { size: size.as_ivec2(), bytes: vec![0; size.element_product() as usize / 8 + 8] }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn get(&self, x: i32, y: i32) -> bool {
        (0..self.size.x).contains(&x)
            && (0..self.size.y).contains(&y)
            && self.row(y).read(x) & 1 == 1
    }

    pub fn set(&mut self, cell: UVec2, value: bool) {
        let index = cell.y as usize * self.size.x as usize + cell.x as usize;
        let byte = &mut self.bytes[index / 8];
        *byte = *byte & !(1 << (index % 8)) | u8::from(value) << (index % 8);
    }

    #[inline]
    pub fn row(&self, y: i32) -> Row<'_> {
        Row { bytes: &self.bytes, start: y * self.size.x }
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

/// The bits of one row. Column ranges must lie within it.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    bytes: &'a [u8],
    start: i32,
}

impl Row<'_> {
    /// At least [`READ`] bits from column `x`. Those past the row's end belong to the next.
    #[inline(always)]
    fn read(self, x: i32) -> u64 {
        let index = (self.start + x) as u32 as usize;
        let mut word = [0; 8];
        word.copy_from_slice(&self.bytes[index / 8..index / 8 + 8]);
        u64::from_le_bytes(word) >> (index % 8)
    }

    /// Whether the set bits from `first` to `last` are exactly the ends that are asked for.
    #[inline(always)]
    pub fn has_only_ends(self, [first, last]: [i32; 2], ends: [bool; 2]) -> bool {
        let span = last - first;
        if span >= READ {
            return [first, last].map(|x| self.read(x) & 1 == 1) == ends
                && self.first(first + 1..last, true).is_none();
        }
        (self.read(first) ^ u64::from(ends[0])) << (63 - span) == u64::from(ends[1]) << 63
    }

    /// The columns at which runs of set bits start and stop, in turn.
    #[inline(always)]
    pub fn borders(self, columns: Range<i32>) -> impl Iterator<Item = i32> {
        let (mut base, mut changes, mut carry) = (columns.start - READ, 0u64, 0);
        std::iter::from_fn(move || {
            while changes == 0 {
                base += READ;
                if base >= columns.end {
                    return None;
                }
                let bits = self.read(base);
                changes =
                    (bits ^ (bits << 1 | carry)) & ((1 << (columns.end - base).min(READ)) - 1);
                carry = bits >> (READ - 1) & 1;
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
            let ahead = (self.read(x) ^ flip) << (64 - READ);
            if ahead != 0 {
                let found = x + ahead.trailing_zeros() as i32 - (64 - READ);
                return (found < columns.end).then_some(found);
            }
            x += READ;
        }
        None
    }

    #[inline]
    pub fn last_set(self, mut columns: Range<i32>) -> Option<i32> {
        while !columns.is_empty() {
            let x = columns.start.max(columns.end - READ);
            let behind = self.read(x) << (64 - (columns.end - x));
            if behind != 0 {
                return Some(columns.end - 1 - behind.leading_zeros() as i32);
            }
            columns.end = x;
        }
        None
    }
}
