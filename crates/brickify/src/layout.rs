//! Which brick covers which cell. This is plain data; entities and meshes are views of it.

mod connections;
mod explain;
mod looks;
mod matching;
mod repair;
mod update;

pub(crate) use connections::Bond;
pub use explain::Verdict;
pub use looks::BrickHit;
pub use update::Changes;

use crate::error::{BrickifyError, Result, require};
use crate::palette::Matcher;
use crate::volume::{Bits, Chunks};
use crate::{Coloring, Grid, Pattern, Plastic, Progress, Region, Rules, Variant, Voxels};
use bevy::prelude::*;
use std::sync::Arc;

/// Names a brick for as long as it is in its layout. After that, another may get the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
pub struct BrickId(pub u32);

impl BrickId {
    const NONE: Self = Self(u32::MAX);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    /// An index into the rules' variants.
    pub variant: u32,
    pub anchor: IVec3,
    pub color: Plastic,
}

/// The bricks that cover a model's voxels, each voxel exactly once.
#[derive(Clone)]
pub struct Layout {
    rules: Arc<Rules>,
    coloring: Coloring,
    matcher: Matcher,
    grid: Grid,
    /// The voxels that no brick covers yet.
    free: Bits,
    /// Voxels, and the hollow inside a shell.
    model: Bits,
    /// All but open air: the model and the special cells.
    blocked: Bits,
    /// The cells that have a brick.
    taken: Bits,
    visible: Bits,
    /// The palette colour of each visible voxel.
    painted: Chunks<Plastic>,
    owners: Chunks<BrickId>,
    bricks: Vec<Option<Placement>>,
    unused_ids: Vec<BrickId>,
    /// Whether any brick has been translucent.
    has_glass: bool,
}

/// One brick of a [`Layout`].
#[derive(Clone, Copy)]
pub struct LaidBrick<'a> {
    /// Its name in the layout.
    pub id: BrickId,
    /// The pattern that placed it.
    pub pattern: &'a Pattern,
    /// The orientation that matched.
    pub variant: &'a Variant,
    /// Where the variant's anchor is.
    pub anchor: IVec3,
    /// Its colour, after the palette.
    pub color: Plastic,
    grid: Grid,
}

impl<'a> LaidBrick<'a> {
    /// The voxels that it covers: its pattern's `1` cells.
    pub fn cells(self) -> impl Iterator<Item = IVec3> + 'a {
        self.offset(self.variant.voxels())
    }

    /// The open air that it has taken: its pattern's `X` cells.
    pub fn special(self) -> impl Iterator<Item = IVec3> + 'a {
        self.offset(self.variant.additions())
    }

    /// The box around both.
    pub fn region(self) -> Region {
        Region {
            min: self.variant.body.min + self.anchor,
            max: self.variant.body.max + self.anchor,
        }
    }

    /// From its [mesh](Rules::mesh) to the model's space.
    pub fn transform(self) -> Transform {
        let region = self.region();
        Transform {
            translation: self.grid.to_model(0.5 * (region.min + region.max).as_vec3()),
            rotation: self.variant.orientation.rotation(),
            scale: Vec3::splat(self.grid.cell.x),
        }
    }

    fn offset(self, cells: &'a [IVec3]) -> impl Iterator<Item = IVec3> + 'a {
        cells.iter().map(move |&cell| cell + self.anchor)
    }
}

impl Layout {
    /// A model is refused if even its style's largest brick would be needed more often than this.
    pub const MAX_BRICKS: usize = 10_000_000;

    /// Places each pattern in turn wherever it matches, then joins loose bricks if the style asks.
    pub fn new(
        voxels: &Voxels,
        rules: Arc<Rules>,
        coloring: Coloring,
        progress: &Progress,
    ) -> Result<Self> {
        let largest = rules.variants.iter().map(|variant| variant.voxel_count).fold(1, usize::max);
        let fewest = voxels.count() / largest;
        if fewest > Self::MAX_BRICKS {
            return Err(BrickifyError::TooManyBricks(fewest));
        }
        Self::bare(voxels, rules, coloring)?.filled(voxels, progress)
    }

    /// Other voxels in the same style and palette. Like an edit, it is not refused for its size.
    pub(crate) fn relaid(&self, voxels: &Voxels, progress: &Progress) -> Result<Self> {
        Self::bare(voxels, self.rules.clone(), self.coloring.clone())?.filled(voxels, progress)
    }

    fn filled(mut self, voxels: &Voxels, progress: &Progress) -> Result<Self> {
        self.lay(voxels, voxels.region(), true, &mut Vec::new(), progress)?;
        if self.rules.interlock {
            self.repair(voxels, progress)?;
        }
        Ok(self)
    }

    /// A layout with no bricks yet.
    fn bare(voxels: &Voxels, rules: Arc<Rules>, coloring: Coloring) -> Result<Self> {
        let (grid, data) = (voxels.grid(), &voxels.data);
        let height = rules.cell_height();
        require(
            grid.has_cell_height(height),
            "the voxels' cell height",
            format_args!("the style's, {height}"),
            grid.proportions().y,
        )?;
        coloring
            .palette
            .iter()
            .try_for_each(|palette| crate::palette::check_count(palette.colors.len()))?;
        let region = voxels.region().grown(Self::overhang(&rules));
        let mut matcher = Matcher::new(&coloring);
        let model = data.inside.resized(region);
        let mut layout = Self {
            painted: Chunks::new(region, matcher.get(data.colors.default_value(), IVec3::ZERO)),
            owners: Chunks::new(region, BrickId::NONE),
            free: data.filled.resized(region),
            blocked: model.clone(),
            model,
            taken: Bits::new(region),
            visible: Bits::from_words(region, |first| data.visible(first)),
            rules,
            coloring,
            matcher,
            grid,
            bricks: Vec::new(),
            unused_ids: Vec::new(),
            has_glass: false,
        };
        if !data.colors.is_uniform() || layout.coloring.dither {
            layout.visible.cells().for_each(|cell| {
                layout.painted.set(cell, layout.matcher.get(data.colors.get(cell), cell))
            });
        }
        Ok(layout)
    }

    /// Puts saved bricks back. `None` unless they cover each voxel exactly once.
    pub(crate) fn restore(
        voxels: &Voxels,
        rules: Arc<Rules>,
        coloring: Coloring,
        bricks: impl Iterator<Item = Placement>,
    ) -> Option<Self> {
        let mut layout = Self::bare(voxels, rules, coloring).ok()?;
        let region = layout.model.region();
        for placement in bricks {
            let variant = layout
                .rules
                .variants
                .get(placement.variant as usize)
                .filter(|_| region.contains(placement.anchor))?;
            let is_open = |cell: IVec3| region.contains(cell) && !layout.blocked.get(cell);
            let fits =
                variant.voxels().iter().all(|&cell| layout.free.get(cell + placement.anchor))
                    && variant.additions().iter().all(|&cell| is_open(cell + placement.anchor));
            fits.then(|| layout.place(placement))?;
        }
        (layout.free.count() == 0).then_some(layout)
    }

    /// How far past the voxels' box additions may go.
    fn overhang(rules: &Rules) -> IVec3 {
        let additions = rules.variants.iter().flat_map(Variant::additions);
        2 * additions.fold(IVec3::ZERO, |most, cell| most.max(cell.abs()))
    }

    /// The style that it was laid with.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The palette that it was laid with.
    pub fn coloring(&self) -> &Coloring {
        &self.coloring
    }

    /// Where the cells are.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The number of bricks.
    pub fn len(&self) -> usize {
        self.bricks.len() - self.unused_ids.len()
    }

    /// Whether there are no bricks.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every brick, by id.
    pub fn bricks(&self) -> impl Iterator<Item = LaidBrick<'_>> + Clone {
        self.ids().filter_map(|id| self.get(id))
    }

    /// One brick, unless it has been removed.
    pub fn get(&self, id: BrickId) -> Option<LaidBrick<'_>> {
        let Placement { variant, anchor, color } = self.placement(id)?;
        let variant = &self.rules.variants[variant as usize];
        Some(LaidBrick {
            id,
            pattern: self.rules.pattern_of(variant),
            variant,
            anchor,
            color,
            grid: self.grid,
        })
    }

    /// The brick in a cell.
    pub fn brick_at(&self, cell: IVec3) -> Option<LaidBrick<'_>> {
        self.get(self.owners.get(cell))
    }

    /// How many bricks each pattern placed. The last is the filler's count.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.rules.patterns().len()];
        self.bricks().for_each(|brick| counts[brick.variant.pattern] += 1);
        counts
    }

    /// The box of cells that the layout has room for.
    pub(crate) fn region(&self) -> Region {
        self.model.region()
    }

    /// Every id that is or has been in use.
    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = BrickId> + Clone + use<> {
        (0..self.bricks.len() as u32).map(BrickId)
    }

    pub(crate) fn placement(&self, id: BrickId) -> Option<Placement> {
        *self.bricks.get(id.index())?
    }

    /// The bricks with a cell in `region`, each once.
    pub(crate) fn ids_in(&self, region: Region) -> Vec<BrickId> {
        let mut ids: Vec<_> =
            self.taken.cells_in(region).map(|cell| self.owners.get(cell)).collect();
        ids.dedup();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    fn place(&mut self, placement: Placement) -> BrickId {
        let id = self.unused_ids.pop().unwrap_or_else(|| {
            self.bricks.push(None);
            BrickId(self.bricks.len() as u32 - 1)
        });
        self.bricks[id.index()] = Some(placement);
        self.has_glass |= placement.color.finish == crate::Finish::Glass;
        self.mark(placement, id);
        id
    }

    fn remove(&mut self, id: BrickId) -> Option<Placement> {
        let placement = self.bricks.get_mut(id.index())?.take()?;
        self.unused_ids.push(id);
        self.mark(placement, BrickId::NONE);
        Some(placement)
    }

    #[inline]
    fn mark(&mut self, Placement { variant, anchor, .. }: Placement, owner: BrickId) {
        let (variant, is_taken) = (&self.rules.variants[variant as usize], owner != BrickId::NONE);
        for (index, &cell) in variant.cells.iter().enumerate() {
            let cell = cell + anchor;
            self.owners.set(cell, owner);
            self.taken.set(cell, is_taken);
            if index < variant.voxel_count {
                self.free.set(cell, !is_taken);
            } else {
                self.blocked.set(cell, is_taken);
            }
        }
    }
}

impl PartialEq for Layout {
    /// The same bricks, whatever their ids.
    fn eq(&self, other: &Self) -> bool {
        let placements =
            |layout: &Self| layout.bricks.iter().flatten().copied().collect::<Vec<_>>();
        self.grid == other.grid
            && self.rules == other.rules
            && self.coloring == other.coloring
            && placements(self) == placements(other)
    }
}
