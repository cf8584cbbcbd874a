use crate::geometry::Bounds;
use bevy::math::{DVec2, I64Vec2};
use bevy::platform::collections::HashMap;
use smallvec::SmallVec;

/// Finds the rectangles that touch an area, in a time that does not depend on how many others
/// there are.
///
/// Each is filed by its centre, in a hash grid whose cells are one to two times its size.
pub(super) struct SpatialHash<T> {
    levels: Vec<Level<T>>,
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
        Self { levels: Vec::new() }
    }
}

impl<T: Copy + PartialEq> SpatialHash<T> {
    pub fn insert(&mut self, bounds: Bounds, item: T) {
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
        self.levels.retain(|level| !level.cells.is_empty());
    }

    /// Visits the items whose rectangles touch `area`.
    pub fn visit(&self, area: Bounds, mut visit: impl FnMut(T)) {
        let mut visit_all = |items: &SmallVec<[(Bounds, T); 2]>| {
            items.iter().filter(|(bounds, _)| bounds.touches(area)).for_each(|&(_, it)| visit(it));
        };
        for level in &self.levels {
            // Nothing on this level reaches further than this from its centre.
            let wide = area.grown(level.cell_size / 2.0);
            if (wide.size() / level.cell_size + 1.0).element_product() >= level.cells.len() as f64 {
                level.cells.values().for_each(&mut visit_all);
                continue;
            }
            let (min, max) = (level.cell(wide.min), level.cell(wide.max));
            for y in min.y..=max.y {
                for x in min.x..=max.x {
                    level.cells.get(&I64Vec2::new(x, y)).into_iter().for_each(&mut visit_all);
                }
            }
        }
    }

    fn level_for(&mut self, bounds: Bounds) -> &mut Level<T> {
        // The next power of two, read off the exponent.
        let size = bounds.size().max_element().max(1e-9);
        let cell_size = f64::from_bits(((size.to_bits() >> 52) + 1) << 52);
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
