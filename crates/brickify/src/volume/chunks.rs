use super::Region;
use bevy::math::IVec3;

const CHUNK_BITS: i32 = 3;
const CHUNK_CELLS: usize = 1 << (3 * CHUNK_BITS);

/// A value for every cell, with memory only for the 8³ chunks that hold something but the default.
#[derive(Clone, Debug)]
pub(crate) struct Chunks<T> {
    /// The box that `table` covers, in chunks.
    region: Region,
    /// Indices into `chunks`, where 0 is the chunk of defaults.
    table: Vec<u32>,
    chunks: Vec<[T; CHUNK_CELLS]>,
}

impl<T: Copy + PartialEq> Chunks<T> {
    pub fn new(cells: Region, default: T) -> Self {
        let region = cells.coarse(CHUNK_BITS);
        Self { region, table: vec![0; region.volume()], chunks: vec![[default; CHUNK_CELLS]] }
    }

    pub fn default_value(&self) -> T {
        self.chunks[0][0]
    }

    /// Whether every cell still has the default.
    pub fn is_uniform(&self) -> bool {
        self.chunks.len() == 1
    }

    /// Makes room for more cells.
    pub fn include(&mut self, cells: Region) {
        let region = self.region.union(cells.coarse(CHUNK_BITS));
        if region != self.region {
            self.table = region
                .cells()
                .map(|chunk| self.region.index(chunk).map_or(0, |index| self.table[index]))
                .collect();
            self.region = region;
        }
    }

    #[inline]
    fn offset(cell: IVec3) -> usize {
        let at = cell & ((1 << CHUNK_BITS) - 1);
        ((at.y << CHUNK_BITS | at.z) << CHUNK_BITS | at.x) as usize
    }

    #[inline]
    pub fn get(&self, cell: IVec3) -> T {
        let chunk = self.region.index(cell >> CHUNK_BITS).map_or(0, |index| self.table[index]);
        self.chunks[chunk as usize][Self::offset(cell)]
    }

    /// Does nothing outside.
    #[inline]
    pub fn set(&mut self, cell: IVec3, value: T) {
        let Some(index) = self.region.index(cell >> CHUNK_BITS) else { return };
        if self.table[index] == 0 {
            if value == self.default_value() {
                return;
            }
            self.table[index] = self.chunks.len() as u32;
            self.chunks.extend_from_within(..1);
        }
        self.chunks[self.table[index] as usize][Self::offset(cell)] = value;
    }
}
