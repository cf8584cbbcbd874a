//! Where every grid and shape is, and which parts of the world have changed this frame.

use crate::geometry::{Blockers, Bounds, Form, Item, Leaf, Outline, Placed, Placement, Scene};
use crate::invalid::{self, Faults, Invalid};
use crate::{Occluder2d, OccluderLayers, OccupancyGrid};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::DVec2;
use bevy::prelude::*;
use smallvec::SmallVec;

/// A shape below this many times the size of a character's is taken for another character.
const LIKE_SIZE: f64 = 2.0;

/// Every grid and shape that casts shadows. It has its own copy of each grid's cells, so a system
/// may edit a grid while it asks what is lit.
#[derive(Resource, Default)]
pub(crate) struct Occluders {
    scene: Scene,
    /// With the identity of the grid that was copied.
    grids: EntityHashMap<(Leaf, u64)>,
    shapes: EntityHashMap<Leaf>,
    /// Each with the layers that it changed on.
    pub(super) changes: Vec<(Bounds, u32)>,
}

impl Occluders {
    /// The occluders on some layers, but for the shapes of some entities.
    pub fn blockers<'a>(&'a self, layers: OccluderLayers, ignored: &'a [Entity]) -> Blockers<'a> {
        Blockers { scene: &self.scene, layers: layers.0, ignored }
    }

    pub fn placement(&self, grid: Entity) -> Option<&Placement> {
        match &self.scene.get(self.grids.get(&grid)?.0).form {
            Form::Grid(_, placement) => Some(placement),
            Form::Shape(_) => None,
        }
    }

    /// Visits at least the shapes that stop light and touch an area, on any layer.
    pub fn visit_shapes<'a>(&'a self, area: Bounds, mut visit: impl FnMut(Entity, &'a Outline)) {
        if self.shapes.is_empty() {
            return;
        }
        self.blockers(OccluderLayers::ALL, &[]).visit(
            |bounds| bounds.padded().touches(area),
            |placed| {
                if let Some(shape) = placed.obstacle().opaque_outline() {
                    visit(placed.id, shape);
                }
            },
        );
    }

    /// The shapes that a lamp at `origin` shines out of, given its entity and that one's ancestors.
    ///
    /// Those are the bodies that carry it, and with one, any of a like size that it has walked into.
    /// A lamp on a shape's very face is not in it, so a wall may hold a torch.
    pub fn carriers(&self, origin: DVec2, lineage: &[Entity]) -> SmallVec<[Entity; 2]> {
        let mut around = SmallVec::<[(Entity, &Outline); 4]>::new();
        self.visit_shapes(Bounds::square(origin, 0.0), |id, shape| {
            around.extend(shape.encloses(origin).then_some((id, shape)));
        });
        let size = |shape: &Outline| shape.bounds.size().max_element();
        let is_body = |&&(id, shape): &&(Entity, &Outline)| {
            lineage.contains(&id) || shape.anchors.iter().any(|(owner, _)| lineage.contains(owner))
        };
        let largest = around.iter().filter(is_body).map(|it| size(it.1)).fold(0.0, f64::max);
        around.iter().filter(|it| size(it.1) < LIKE_SIZE * largest).map(|it| it.0).collect()
    }

    fn note_change(&mut self, leaf: Leaf) {
        let placed = self.scene.get(leaf);
        self.changes.push((placed.bounds(), placed.layers));
    }

    fn add(&mut self, placed: Placed) -> Leaf {
        let leaf = self.scene.insert(placed);
        self.note_change(leaf);
        leaf
    }

    fn replace(&mut self, leaf: Leaf, change: impl FnOnce(&mut Placed)) {
        self.note_change(leaf);
        self.scene.edit(leaf, change);
        self.note_change(leaf);
    }

    fn remove_grid(&mut self, entity: Entity) {
        if let Some((leaf, _)) = self.grids.remove(&entity) {
            self.note_change(leaf);
            self.scene.remove(leaf);
        }
    }

    fn remove_shape(&mut self, entity: Entity) {
        if let Some(leaf) = self.shapes.remove(&entity) {
            self.note_change(leaf);
            self.scene.remove(leaf);
        }
    }

    fn set_grid(&mut self, id: Entity, grid: &OccupancyGrid, placement: Placement, layers: u32) {
        let Some(&(leaf, _)) = self.grids.get(&id).filter(|it| it.1 == grid.identity) else {
            self.remove_grid(id);
            let leaf =
                self.add(Placed { id, layers, form: Form::Grid(grid.cells.clone(), placement) });
            self.grids.insert(id, (leaf, grid.identity));
            return;
        };
        self.scene.edit(leaf, |placed| {
            let Form::Grid(cells, _) = &mut placed.form else { return };
            for &edit in &grid.edits {
                cells.copy_from(&grid.cells, edit);
                self.changes.push((placement.bounds_of(edit), layers));
            }
        });
        if self.placement(id) != Some(&placement) || self.scene.get(leaf).layers != layers {
            self.replace(leaf, |placed| {
                placed.layers = layers;
                if let Form::Grid(_, old) = &mut placed.form {
                    *old = placement;
                }
            });
        }
    }

    /// Leaves the old outline in `outline`, whose memory can be used again.
    fn set_shape(&mut self, id: Entity, outline: &mut Outline, layers: u32) {
        let Some(&leaf) = self.shapes.get(&id) else {
            let leaf = self.add(Placed { id, layers, form: Form::Shape(std::mem::take(outline)) });
            self.shapes.insert(id, leaf);
            return;
        };
        let old = self.scene.get(leaf);
        if old.layers != layers || !matches!(&old.form, Form::Shape(old) if old == outline) {
            self.replace(leaf, |placed| {
                placed.layers = layers;
                if let Form::Shape(old) = &mut placed.form {
                    std::mem::swap(old, outline);
                }
            });
        }
    }
}

type Moved<T> = Or<(
    Changed<T>,
    Changed<GlobalTransform>,
    Changed<InheritedVisibility>,
    Changed<OccluderLayers>,
    Changed<ChildOf>,
)>;

type Setting<'a> =
    (&'a GlobalTransform, &'a InheritedVisibility, Option<&'a OccluderLayers>, Has<Disabled>);

pub(super) fn forget_removed(
    mut occluders: ResMut<Occluders>,
    (mut grids, mut shapes): (RemovedComponents<OccupancyGrid>, RemovedComponents<Occluder2d>),
    (mut layers, mut parents): (RemovedComponents<OccluderLayers>, RemovedComponents<ChildOf>),
    mut remaining: Query<AnyOf<(&mut OccupancyGrid, &mut Occluder2d)>>,
) {
    occluders.changes.clear();
    grids.read().for_each(|entity| occluders.remove_grid(entity));
    shapes.read().for_each(|entity| occluders.remove_shape(entity));
    for entity in layers.read().chain(parents.read()) {
        if let Ok((grid, shape)) = remaining.get_mut(entity) {
            grid.into_iter().for_each(|mut grid| grid.set_changed());
            shape.into_iter().for_each(|mut shape| shape.set_changed());
        }
    }
}

pub(super) fn index_grids(
    mut occluders: ResMut<Occluders>,
    mut grids: Query<(Entity, &mut OccupancyGrid, Setting), Moved<OccupancyGrid>>,
    mut faults: Local<Faults>,
) {
    for (entity, mut grid, (transform, visible, layers, is_disabled)) in &mut grids {
        let grid = grid.bypass_change_detection();
        let casts = !is_disabled && (visible.get() || grid.casts_when_hidden);
        let placement = faults.report(entity, "grid", place_grid(grid, transform)).flatten();
        match placement.filter(|_| casts) {
            Some(placement) => {
                occluders.set_grid(entity, grid, placement, layers.copied().unwrap_or_default().0);
            }
            None => occluders.remove_grid(entity),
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
    mut occluders: ResMut<Occluders>,
    shapes: Query<(Entity, &Occluder2d, Setting), Moved<Occluder2d>>,
    (transforms, parents): (Query<&GlobalTransform>, Query<&ChildOf>),
    (mut faults, mut points, mut outline): (Local<Faults>, Local<Vec<DVec2>>, Local<Outline>),
) {
    for (entity, shape, (transform, visible, layers, is_disabled)) in &shapes {
        let traced = trace_shape(shape, transform, &mut points, &mut outline);
        if faults.report(entity, "occluder", traced).is_none() || !visible.get() || is_disabled {
            occluders.remove_shape(entity);
            continue;
        }
        let lineage = [entity].into_iter().chain(parents.iter_ancestors(entity));
        let place =
            |entity| Some((entity, transforms.get(entity).ok()?.translation().xy().as_dvec2()));
        outline.set_anchors(lineage.map_while(place));
        occluders.set_shape(entity, &mut outline, layers.copied().unwrap_or_default().0);
    }
}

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
