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
            words: vec![0; words_per_row * size.y as usize],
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
        Row(&self.words[y as usize * self.words_per_row..][..self.words_per_row])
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
pub(crate) struct Row<'a>(&'a [u64]);

impl Row<'_> {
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
