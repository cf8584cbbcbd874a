use super::Orientation;
use crate::shape;
use crate::volume::{FACES, cell_chance};
use crate::{Pattern, Plastic, Region, Symbol};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

/// A pattern in one orientation.
///
/// Cells are counted from its *anchor*: its first `1`, or else the `#` or `=` nearest its brick.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The index of the pattern in its style. The filler's is one past the last.
    pub pattern: usize,
    /// How the pattern is turned.
    pub orientation: Orientation,
    /// Every cell that asks for something.
    pub tests: Vec<(IVec3, Symbol)>,
    /// The box that the brick fills.
    pub body: Region,
    /// The `1` cells, then the `X` cells.
    pub(crate) cells: Vec<IVec3>,
    pub(crate) voxel_count: usize,
    /// The cells in which the brick does not reach the top.
    pub(crate) low: Vec<IVec3>,
    /// The cells that its studs stand in.
    pub(crate) studs: Vec<IVec3>,
    /// The cells that share a face with it: above and below first, then beside.
    pub(crate) around: Vec<IVec3>,
    pub(crate) stacking_count: usize,
    /// Whether it fills its cells completely.
    pub(crate) is_full: bool,
    pub(crate) fixed_color: Option<Plastic>,
    stride: IVec3,
    offset: IVec3,
    chance: f32,
    seed: u64,
}

impl Variant {
    /// Leaves out orientations that would match exactly where an earlier one does.
    pub(super) fn all(
        pattern: &Pattern,
        index: usize,
        cell_height: f32,
    ) -> impl Iterator<Item = Self> {
        let mut seen = HashSet::new();
        let variants = Orientation::all(pattern.rotations, pattern.mirror)
            .map(move |orientation| Self::new(pattern, index, orientation, cell_height));
        variants.filter(move |variant| {
            let mut tests: Vec<_> =
                variant.tests.iter().map(|&(cell, symbol)| (cell.to_array(), symbol)).collect();
            tests.sort_unstable();
            seen.insert((tests, variant.stride, variant.offset.rem_euclid(variant.stride)))
        })
    }

    fn new(pattern: &Pattern, index: usize, orientation: Orientation, cell_height: f32) -> Self {
        let mut tests: Vec<_> = pattern
            .layers
            .iter()
            .filter(|&(_, symbol)| symbol != Symbol::Any)
            .map(|(cell, symbol)| (orientation.apply(cell), symbol))
            .collect();
        tests.sort_unstable_by_key(|&(cell, symbol)| (symbol, cell.y, cell.z, cell.x));
        let body: Vec<_> = tests
            .iter()
            .take_while(|(_, symbol)| symbol.is_body())
            .map(|&(cell, _)| cell)
            .collect();
        let anchors = tests
            .iter()
            .filter(|(_, symbol)| matches!(symbol, Symbol::Brick | Symbol::Solid | Symbol::Placed));
        let distance = |cell: IVec3| body.iter().map(|&own| own.distance_squared(cell)).min();
        let anchor = match tests[0] {
            (cell, Symbol::Brick) => cell,
            _ => anchors
                .min_by_key(|&&(cell, symbol)| (symbol, distance(cell)))
                .map_or(IVec3::ZERO, |&(cell, _)| cell),
        };
        let cells: Vec<_> = body.iter().map(|&cell| cell - anchor).collect();
        let own: HashSet<_> = cells.iter().copied().collect();
        let beside = |steps: &[IVec3]| -> Vec<IVec3> {
            steps
                .iter()
                .flat_map(|&step| cells.iter().map(move |&cell| cell + step))
                .filter(|cell| !own.contains(cell))
                .collect()
        };
        let (stacking, sides) = (beside(&FACES[4..]), beside(&FACES[..4]));

        let tops = shape::tops(pattern, cell_height);
        let placed = |cell: IVec3| orientation.apply(cell) - anchor;
        let is_upright = orientation.apply(IVec3::Y) == IVec3::Y;
        let permuted = |values: IVec3| {
            let absolute = |axis: usize| orientation.apply(IVec3::AXES[axis]).abs() * values[axis];
            absolute(0) + absolute(1) + absolute(2)
        };
        // Air is rare next to a voxel, and far cells are the least like the anchor. Testing those
        // first rules out most places at once.
        tests.sort_by_key(|&(cell, symbol)| {
            (!matches!(symbol, Symbol::Air | Symbol::Add), -cell.distance_squared(anchor))
        });
        Self {
            pattern: index,
            orientation,
            body: Region::around(cells.iter().copied()),
            voxel_count: tests.iter().filter(|(_, symbol)| *symbol == Symbol::Brick).count(),
            tests: tests.into_iter().map(|(cell, symbol)| (cell - anchor, symbol)).collect(),
            low: tops
                .iter()
                .filter(|top| is_upright && top.is_low)
                .map(|top| placed(top.cell))
                .collect(),
            studs: tops
                .iter()
                .filter(|top| top.has_stud)
                .map(|top| placed(top.cell + IVec3::Y * i32::from(!top.is_low)))
                .collect(),
            stacking_count: stacking.len(),
            around: [stacking, sides].concat(),
            cells,
            is_full: shape::is_full(pattern, cell_height),
            fixed_color: pattern.color.fixed(),
            stride: permuted(UVec3::from(pattern.stride).as_ivec3()),
            offset: permuted(pattern.offset.into()),
            chance: pattern.chance,
            seed: pattern
                .name
                .bytes()
                .fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())),
        }
    }

    /// The `1` cells.
    pub fn voxels(&self) -> &[IVec3] {
        &self.cells[..self.voxel_count]
    }

    /// The `X` cells.
    pub fn additions(&self) -> &[IVec3] {
        &self.cells[self.voxel_count..]
    }

    /// Whether the stride allows its anchor at `cell`.
    #[inline]
    pub fn is_on_stride(&self, cell: IVec3) -> bool {
        self.stride == IVec3::ONE
            || (cell + self.body.min).rem_euclid(self.stride) == self.offset.rem_euclid(self.stride)
    }

    /// Whether the chance allows its anchor at `cell`.
    #[inline]
    pub fn is_lucky(&self, cell: IVec3) -> bool {
        self.chance == 1.0 || cell_chance(cell, self.seed) < self.chance
    }

    /// Whether it is tried at every place.
    pub fn is_unconditional(&self) -> bool {
        self.stride == IVec3::ONE && self.chance == 1.0
    }
}
