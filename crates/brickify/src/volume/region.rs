use bevy::math::{IVec3, ivec3};
use serde::{Deserialize, Serialize};

/// A box of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[[i32; 3]; 2]", into = "[[i32; 3]; 2]")]
pub struct Region {
    /// The lowest cell.
    pub min: IVec3,
    /// One past the highest cell on each axis.
    pub max: IVec3,
}

impl Region {
    /// The cells from (0, 0, 0) up to `size`.
    pub fn of_size(size: IVec3) -> Self {
        Self { min: IVec3::ZERO, max: size }
    }

    /// The smallest box that holds these cells.
    pub fn around(cells: impl IntoIterator<Item = IVec3>) -> Self {
        cells
            .into_iter()
            .fold(Self::default(), |region, cell| region.union(Self { min: cell, max: cell + 1 }))
    }

    /// The number of cells along each axis.
    pub fn size(self) -> IVec3 {
        (self.max - self.min).max(IVec3::ZERO)
    }

    /// The number of cells.
    pub fn volume(self) -> usize {
        self.size().as_usizevec3().element_product()
    }

    /// Whether it has no cell.
    pub fn is_empty(self) -> bool {
        self.max.cmple(self.min).any()
    }

    /// Whether `cell` is one of its cells.
    pub fn contains(self, cell: IVec3) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { min: self.min.min(other.min), max: self.max.max(other.max) },
        }
    }

    /// The cells that are in both.
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// This box, with `margin` more cells on every side.
    pub fn grown(self, margin: IVec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Every cell: x changes fastest, then z, then y.
    pub fn cells(self) -> impl Iterator<Item = IVec3> + Clone {
        self.steps(1)
    }

    /// The first cell of each run of 64 along x, in the same order.
    pub(crate) fn words(self) -> impl Iterator<Item = IVec3> + Clone {
        self.steps(64)
    }

    fn steps(self, along_x: usize) -> impl Iterator<Item = IVec3> + Clone {
        let Self { min, max } = self;
        (min.y..max.y).flat_map(move |y| {
            (min.z..max.z)
                .flat_map(move |z| (min.x..max.x).step_by(along_x).map(move |x| ivec3(x, y, z)))
        })
    }

    /// Which of the 64 cells from `word` along x are not past this box.
    pub(crate) fn mask(self, word: IVec3) -> u64 {
        !u64::MAX.unbounded_shl((self.max.x - word.x).max(0) as u32)
    }

    /// The place of a cell in the order of [`cells`](Self::cells).
    #[inline]
    pub(crate) fn index(self, cell: IVec3) -> Option<usize> {
        let (at, size) = ((cell - self.min).as_uvec3(), self.size().as_uvec3());
        (at.x < size.x && at.y < size.y && at.z < size.z).then(|| {
            (at.y as usize * size.z as usize + at.z as usize) * size.x as usize + at.x as usize
        })
    }

    /// The cubes of `1 << bits` cells a side that this box touches.
    pub(crate) fn coarse(self, bits: i32) -> Self {
        if self.is_empty() {
            Self::default()
        } else {
            Self { min: self.min >> bits, max: ((self.max - 1) >> bits) + 1 }
        }
    }
}

impl From<[[i32; 3]; 2]> for Region {
    fn from([min, max]: [[i32; 3]; 2]) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

impl From<Region> for [[i32; 3]; 2] {
    fn from(region: Region) -> Self {
        [region.min.into(), region.max.into()]
    }
}
