use super::Region;
use bevy::math::{IVec3, UVec3};

/// One bit for each cell of a box, in rows along x. Everything outside reads as unset.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bits {
    min: IVec3,
    size: UVec3,
    words_per_row: usize,
    /// Rows by z, then layers by y. The bits past a row's end are always unset.
    pub words: Vec<u64>,
}

/// The cells, from `first` along x, whose bits are set in `word`.
pub(crate) fn set_bits(first: IVec3, mut word: u64) -> impl Iterator<Item = IVec3> {
    std::iter::from_fn(move || {
        let offset = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(first.with_x(first.x + offset as i32))
    })
}

impl Bits {
    pub fn new(region: Region) -> Self {
        let size = region.size().as_uvec3();
        let words_per_row = size.x.div_ceil(64) as usize;
        Self {
            min: region.min,
            size,
            words_per_row,
            words: vec![0; words_per_row * size.y as usize * size.z as usize],
        }
    }

    /// Asks `word` for the 64 bits from each cell along x.
    pub fn from_words(region: Region, mut word: impl FnMut(IVec3) -> u64) -> Self {
        let mut bits = Self::new(region);
        let mut slots = bits.words.iter_mut();
        region.words().for_each(|first| {
            slots.next().into_iter().for_each(|slot| *slot = word(first) & region.mask(first))
        });
        bits
    }

    pub fn region(&self) -> Region {
        Region { min: self.min, max: self.min + self.size.as_ivec3() }
    }

    pub fn words_per_row(&self) -> usize {
        self.words_per_row
    }

    /// The same bits in another box.
    pub fn resized(&self, region: Region) -> Self {
        if region == self.region() {
            self.clone()
        } else {
            Self::from_words(region, |first| self.read(first))
        }
    }

    #[inline]
    fn row_start(&self, cell: IVec3) -> Option<usize> {
        let (y, z) =
            (cell.y.wrapping_sub(self.min.y) as u32, cell.z.wrapping_sub(self.min.z) as u32);
        (y < self.size.y && z < self.size.z)
            .then(|| (y as usize * self.size.z as usize + z as usize) * self.words_per_row)
    }

    /// The row that holds `cell`; empty outside.
    #[inline]
    pub fn row(&self, cell: IVec3) -> &[u64] {
        self.row_start(cell).map_or(&[], |start| &self.words[start..start + self.words_per_row])
    }

    /// The 64 bits from `first` along x.
    #[inline(always)]
    pub fn read(&self, first: IVec3) -> u64 {
        let (row, x) = (self.row(first), first.x - self.min.x);
        let word = |index: i32| u128::from(row.get(index as usize).copied().unwrap_or(0));
        ((word(x >> 6) | word((x >> 6) + 1) << 64) >> (x & 63)) as u64
    }

    #[inline]
    fn place(&self, cell: IVec3) -> Option<(usize, u64)> {
        let x = cell.x.wrapping_sub(self.min.x) as u32;
        self.row_start(cell)
            .filter(|_| x < self.size.x)
            .map(|start| (start + x as usize / 64, 1 << (x % 64)))
    }

    #[inline]
    pub fn get(&self, cell: IVec3) -> bool {
        self.place(cell).is_some_and(|(index, bit)| self.words[index] & bit != 0)
    }

    /// Does nothing outside.
    #[inline]
    pub fn set(&mut self, cell: IVec3, value: bool) {
        if let Some((index, bit)) = self.place(cell) {
            self.words[index] =
                if value { self.words[index] | bit } else { self.words[index] & !bit };
        }
    }

    pub fn inverted(mut self) -> Self {
        let last_word = u64::MAX >> (self.size.x.wrapping_neg() % 64);
        for row in self.words.chunks_mut(self.words_per_row.max(1)) {
            row.iter_mut().for_each(|word| *word = !*word);
            row[row.len() - 1] &= last_word;
        }
        self
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Replaces each word with what `combine` makes of it and the same word of `other`.
    pub fn combine(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        debug_assert_eq!(self.region(), other.region());
        self.words
            .iter_mut()
            .zip(&other.words)
            .for_each(|(word, &other)| *word = combine(*word, other));
    }

    /// The first cells of this volume's own words that touch `region`.
    pub fn words_in(&self, region: Region) -> impl Iterator<Item = IVec3> + use<> {
        let mut region = region.intersection(self.region());
        if !region.is_empty() {
            region.min.x -= (region.min.x - self.min.x) % 64;
        }
        region.words()
    }

    pub fn cells(&self) -> impl Iterator<Item = IVec3> {
        self.cells_in(self.region())
    }

    pub fn cells_in(&self, region: Region) -> impl Iterator<Item = IVec3> {
        let region = region.intersection(self.region());
        region.words().flat_map(move |first| set_bits(first, self.read(first) & region.mask(first)))
    }
}
