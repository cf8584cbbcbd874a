//! Where every grid and shape is, and which parts of the world have changed this frame.

use super::spatial::SpatialHash;
use crate::geometry::{Body, Bounds, Obstacle, Outline, Placement, Source};
use crate::invalid::{self, Faults, Invalid};
use crate::{Occluder2d, OccluderLayers, OccupancyGrid};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;
use smallvec::SmallVec;

/// An entity may be both a grid and a shape.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Grid(Entity),
    Shape(Entity),
}

#[derive(PartialEq)]
struct PlacedGrid {
    placement: Placement,
    identity: u64,
    layers: OccluderLayers,
}

#[derive(Default, PartialEq)]
struct PlacedShape {
    outline: Outline,
    layers: OccluderLayers,
}

#[derive(Resource, Default)]
pub(crate) struct OccluderIndex {
    grids: EntityHashMap<PlacedGrid>,
    shapes: EntityHashMap<PlacedShape>,
    map: Map,
}

#[derive(Default)]
struct Map {
    places: SpatialHash<(Key, OccluderLayers)>,
    changes: SpatialHash<OccluderLayers>,
}

impl Map {
    fn add(&mut self, key: Key, bounds: Bounds, layers: OccluderLayers) {
        self.places.insert(bounds, (key, layers));
        self.changes.insert(bounds, layers);
    }

    fn remove(&mut self, key: Key, bounds: Bounds, layers: OccluderLayers) {
        self.places.remove(bounds, (key, layers));
        self.changes.insert(bounds, layers);
    }
}

impl OccluderIndex {
    fn replace_grid(&mut self, entity: Entity, new: Option<PlacedGrid>) {
        if let Some(old) = self.grids.remove(&entity) {
            self.map.remove(Key::Grid(entity), old.placement.bounds, old.layers);
        }
        if let Some(new) = new {
            self.map.add(Key::Grid(entity), new.placement.bounds, new.layers);
            self.grids.insert(entity, new);
        }
    }

    /// Returns the old shape, whose memory can be used again.
    fn replace_shape(&mut self, entity: Entity, new: Option<PlacedShape>) -> PlacedShape {
        let old = self.shapes.remove(&entity);
        if let Some(old) = &old {
            self.map.remove(Key::Shape(entity), old.outline.bounds, old.layers);
        }
        if let Some(new) = new {
            self.map.add(Key::Shape(entity), new.outline.bounds, new.layers);
            self.shapes.insert(entity, new);
        }
        old.unwrap_or_default()
    }
}

/// Read access to every grid and shape.
#[derive(SystemParam)]
pub(crate) struct Occluders<'w, 's> {
    index: Res<'w, OccluderIndex>,
    grids: Query<'w, 's, &'static OccupancyGrid>,
}

impl Occluders<'_, '_> {
    /// The obstacles that could matter to a source, in an order that is the same on every run.
    pub fn around(
        &self,
        source: Source,
        blocked_by: OccluderLayers,
    ) -> SmallVec<[Obstacle<'_>; 64]> {
        let mut keys = SmallVec::<[Key; 64]>::new();
        self.any_around(&self.index.map.places, source, |(key, layers)| {
            keys.extend(layers.overlaps(blocked_by).then_some(key));
            false
        });
        keys.sort_unstable();
        let obstacle = |key| match key {
            Key::Grid(id) => Some(Obstacle {
                id,
                body: Body::Grid(&self.grids.get(id).ok()?.cells, self.placement(id)?),
            }),
            Key::Shape(id) => {
                Some(Obstacle { id, body: Body::Shape(&self.index.shapes[&id].outline) })
            }
        };
        keys.into_iter().filter_map(obstacle).collect()
    }

    /// Where a grid is, unless it has been swapped for another since it was indexed.
    pub fn placement(&self, grid: Entity) -> Option<&Placement> {
        let placed = self.index.grids.get(&grid)?;
        (self.grids.get(grid).ok()?.identity == placed.identity).then_some(&placed.placement)
    }

    pub fn any_changed(&self) -> bool {
        !self.index.map.changes.is_empty()
    }

    pub fn changed_around(&self, source: Source, blocked_by: OccluderLayers) -> bool {
        self.any_around(&self.index.map.changes, source, |layers| layers.overlaps(blocked_by))
    }

    fn any_around<T: Copy + PartialEq>(
        &self,
        hash: &SpatialHash<T>,
        source: Source,
        mut test: impl FnMut(T) -> bool,
    ) -> bool {
        let reach = source.local_reach(self.index.map.places.extent);
        hash.any(reach.transformed(&source.to_world()), |bounds, item| {
            bounds.transformed(&source.to_local()).touches(reach) && test(item)
        })
    }
}

type Moved<T> = Or<(
    Changed<T>,
    Changed<GlobalTransform>,
    Changed<InheritedVisibility>,
    Changed<OccluderLayers>,
)>;

pub(super) fn forget_removed(
    mut index: ResMut<OccluderIndex>,
    (mut grids, mut shapes): (RemovedComponents<OccupancyGrid>, RemovedComponents<Occluder2d>),
    mut layers: RemovedComponents<OccluderLayers>,
    mut remaining: Query<AnyOf<(&mut OccupancyGrid, &mut Occluder2d)>>,
) {
    index.map.changes.clear();
    grids.read().for_each(|entity| index.replace_grid(entity, None));
    shapes.read().for_each(|entity| drop(index.replace_shape(entity, None)));
    for entity in layers.read() {
        if let Ok((grid, shape)) = remaining.get_mut(entity) {
            grid.into_iter().for_each(|mut grid| grid.set_changed());
            shape.into_iter().for_each(|mut shape| shape.set_changed());
        }
    }
}

pub(super) fn index_grids(
    mut index: ResMut<OccluderIndex>,
    mut grids: Query<
        (
            Entity,
            &mut OccupancyGrid,
            &GlobalTransform,
            &InheritedVisibility,
            Option<&OccluderLayers>,
        ),
        Moved<OccupancyGrid>,
    >,
    mut faults: Local<Faults>,
) {
    for (entity, mut grid, transform, visible, layers) in &mut grids {
        let grid = grid.bypass_change_detection();
        let layers = layers.copied().unwrap_or_default();
        let placement = faults
            .report(entity, "grid", place_grid(grid, transform))
            .flatten()
            .filter(|_| visible.get());
        let placed =
            placement.map(|placement| PlacedGrid { placement, identity: grid.identity, layers });
        match placed {
            Some(placed) if index.grids.get(&entity) == Some(&placed) => {
                for edit in &grid.edits {
                    let edit = Bounds { min: edit.min.as_dvec2(), max: edit.max.as_dvec2() };
                    index.map.changes.insert(edit.transformed(&placed.placement.to_world), layers);
                }
            }
            placed => index.replace_grid(entity, placed),
        }
        grid.edits.clear();
    }
}

/// A grid with no cells, or scaled to nothing, is valid and has no place.
fn place_grid(
    grid: &OccupancyGrid,
    transform: &GlobalTransform,
) -> Result<Option<Placement>, Invalid> {
    invalid::positive("a cell's width", grid.cell_size.x)?;
    invalid::positive("a cell's height", grid.cell_size.y)?;
    invalid::require(grid.offset.is_finite(), "the offset", "finite", grid.offset)?;
    let to_world = invalid::planar(transform)?.as_daffine2() * grid.to_local();
    Ok(Placement::new(to_world, grid.size().as_ivec2()).filter(|_| grid.size().min_element() > 0))
}

pub(super) fn index_shapes(
    mut index: ResMut<OccluderIndex>,
    shapes: Query<
        (Entity, &Occluder2d, &GlobalTransform, &InheritedVisibility, Option<&OccluderLayers>),
        Moved<Occluder2d>,
    >,
    (mut faults, mut points, mut spare): (Local<Faults>, Local<Vec<DVec2>>, Local<Spare>),
) {
    for (entity, shape, transform, visible, layers) in &shapes {
        let new = &mut spare.0;
        new.layers = layers.copied().unwrap_or_default();
        let traced = trace_shape(shape, transform, &mut points, &mut new.outline);
        if faults.report(entity, "occluder", traced).is_none() || !visible.get() {
            index.replace_shape(entity, None);
        } else if index.shapes.get(&entity) != Some(new) {
            *new = index.replace_shape(entity, Some(std::mem::take(new)));
        }
    }
}

#[derive(Default)]
pub(super) struct Spare(PlacedShape);

fn trace_shape(
    occluder: &Occluder2d,
    transform: &GlobalTransform,
    points: &mut Vec<DVec2>,
    outline: &mut Outline,
) -> Result<(), Invalid> {
    let to_world = invalid::planar(transform)?.as_daffine2();
    let tint = occluder.glass.map(|color| invalid::rgb("the glass's colour", color)).transpose()?;
    occluder.shape.trace(to_world.x_axis.length().max(to_world.y_axis.length()), points)?;
    let points = points.iter().map(|&point| to_world.transform_point2(point));
    outline.set(points, occluder.shape.is_closed(), tint.map(|tint| tint.min(Vec3::ONE)));
    Ok(())
}
