use crate::geometry::Bounds;
use bevy::math::{DVec2, I64Vec2};
use bevy::platform::collections::HashMap;
use smallvec::SmallVec;

/// Finds the rectangles that touch an area. Adding, moving and removing one take constant time.
///
/// Each is filed by its centre, in a hash grid whose cells are a few times its size.
pub(super) struct SpatialHash<T> {
    levels: Vec<Level<T>>,
    /// Holds everything added since it was last cleared.
    pub extent: Bounds,
}

struct Level<T> {
    cell_size: f64,
    cells: HashMap<I64Vec2, SmallVec<[(Bounds, T); 2]>>,
}

impl<T> Level<T> {
    fn cell(&self, point: DVec2) -> I64Vec2 {
        (point / self.cell_size).floor().as_i64vec2()
    }
}

impl<T> Default for SpatialHash<T> {
    fn default() -> Self {
        Self { levels: Vec::new(), extent: Bounds::default() }
    }
}

impl<T: Copy + PartialEq> SpatialHash<T> {
    pub fn insert(&mut self, bounds: Bounds, item: T) {
        self.extent = self.extent.union(bounds);
        let level = self.level_for(bounds);
        level.cells.entry(level.cell(bounds.centre())).or_default().push((bounds, item));
    }

    pub fn remove(&mut self, bounds: Bounds, item: T) {
        let level = self.level_for(bounds);
        let cell = level.cell(bounds.centre());
        if let Some(items) = level.cells.get_mut(&cell) {
            items.retain(|(_, other)| *other != item);
            if items.is_empty() {
                level.cells.remove(&cell);
            }
        }
    }

    pub fn clear(&mut self) {
        self.extent = Bounds::default();
        self.levels.iter_mut().for_each(|level| level.cells.clear());
    }

    pub fn is_empty(&self) -> bool {
        self.levels.iter().all(|level| level.cells.is_empty())
    }

    /// Whether `test` holds for any rectangle that touches `area`.
    pub fn any(&self, area: Bounds, mut test: impl FnMut(Bounds, T) -> bool) -> bool {
        let mut any_of = |items: &[(Bounds, T)]| {
            items.iter().any(|&(bounds, item)| bounds.touches(area) && test(bounds, item))
        };
        self.extent.touches(area)
            && self.levels.iter().any(|level| {
                // Nothing on this level reaches further than this from its centre.
                let wide = area.grown(level.cell_size / 8.0);
                if ((wide.max - wide.min) / level.cell_size + 1.0).element_product()
                    >= level.cells.len() as f64
                {
                    return level.cells.values().any(|items| any_of(items));
                }
                let (min, max) = (level.cell(wide.min), level.cell(wide.max));
                (min.y..=max.y).any(|y| {
                    (min.x..=max.x).any(|x| {
                        level.cells.get(&I64Vec2::new(x, y)).is_some_and(|items| any_of(items))
                    })
                })
            })
    }

    fn level_for(&mut self, bounds: Bounds) -> &mut Level<T> {
        // A power of two that is 4 to 16 times the size, read off the exponent.
        let size = (bounds.max - bounds.min).max_element().max(1e-9);
        let cell_size = f64::from_bits((((size.to_bits() >> 52) + 4) & !1) << 52);
        let index =
            self.levels.iter().position(|level| level.cell_size == cell_size).unwrap_or_else(
                || {
                    self.levels.push(Level { cell_size, cells: HashMap::default() });
                    self.levels.len() - 1
                },
            );
        &mut self.levels[index]
    }
}
