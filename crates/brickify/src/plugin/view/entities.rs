//! One entity for each brick.

use super::Stage;
use crate::{Assembly, Brick, BrickId, BrickMesh, Region};
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::prelude::*;
use std::sync::Arc;

/// Bricks to a parent. A parent's list of children is searched whenever one of them goes.
const GROUP_SIZE: usize = 256;
/// How many bricks are shown between looks at the clock.
const BATCH: usize = 32;

type BrickBundle = (
    Brick,
    ((Mesh3d, Aabb), MeshMaterial3d<StandardMaterial>, Transform, Visibility, NoAutoAabb),
    ChildOf,
);

/// Spreads a large model over several of Bevy's tables. Doubling one large table would stall a frame.
#[derive(Component)]
struct Shelf<const INDEX: u8>;

const SHELF_SIZE: usize = 4096;
const SHELVES: [fn(&Stage, &mut World, BrickBundle) -> Entity; 8] = [
    shelve::<0>,
    shelve::<1>,
    shelve::<2>,
    shelve::<3>,
    shelve::<4>,
    shelve::<5>,
    shelve::<6>,
    shelve::<7>,
];

fn shelve<const INDEX: u8>(stage: &Stage, world: &mut World, brick: BrickBundle) -> Entity {
    stage.spawn(world, (brick, Shelf::<INDEX>))
}

#[derive(Default)]
pub(super) struct BrickEntities {
    /// By brick id.
    slots: Vec<Option<(Entity, Look)>>,
    groups: Vec<Entity>,
    /// Ids to look at in this frame, whatever it costs.
    urgent: Vec<BrickId>,
    checks_all: bool,
    /// The next id of a new build to look at, as time allows.
    cursor: Option<usize>,
}

#[derive(Clone)]
struct Look {
    brick: Brick,
    shape: Arc<BrickMesh>,
    transform: Transform,
    is_visible: bool,
}

impl BrickEntities {
    pub fn get(&self, brick: BrickId) -> Option<Entity> {
        self.slots.get(brick.index())?.as_ref().map(|&(entity, _)| entity)
    }

    pub fn check(&mut self, bricks: Vec<BrickId>) {
        self.urgent.extend(bricks);
    }

    pub fn check_all(&mut self, gradually: bool) {
        if gradually { self.cursor = Some(0) } else { self.checks_all = true }
    }

    /// Returns whether nothing is left to do.
    pub fn show(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
        is_wanted: bool,
        assembly: Option<Assembly>,
        has_time: impl Fn() -> bool,
    ) -> bool {
        if !is_wanted {
            self.groups.drain(..).for_each(|group| _ = world.try_despawn(group));
            *self = default();
            return true;
        }
        let count = self.slots.len().max(stage.layout.ids().len());
        self.slots.reserve(count - self.slots.len());
        let extent = assembly.map(|assembly| {
            (
                assembly,
                stage
                    .layout
                    .bricks()
                    .fold(Region::default(), |all, brick| all.union(brick.region())),
            )
        });
        let mut urgent = std::mem::take(&mut self.urgent);
        if std::mem::take(&mut self.checks_all) {
            urgent = (0..self.cursor.unwrap_or(count) as u32).map(BrickId).collect();
        }
        urgent.into_iter().for_each(|id| self.show_brick(world, stage, id, extent));
        while let Some(first) = self.cursor {
            let end = (first + BATCH).min(count);
            (first..end).for_each(|id| self.show_brick(world, stage, BrickId(id as u32), extent));
            self.cursor = (end < count).then_some(end);
            if !has_time() {
                break;
            }
        }
        self.cursor.is_none()
    }

    fn show_brick(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
        id: BrickId,
        assembly: Option<(Assembly, Region)>,
    ) {
        self.slots.resize(self.slots.len().max(id.index() + 1), None);
        let (slot, layout) = (&mut self.slots[id.index()], stage.layout);
        let new = layout.get(id).map(|laid| {
            let (transform, is_visible) = match assembly {
                Some((assembly, extent)) => assembly
                    .place(laid, layout.grid(), extent)
                    .map_or((laid.transform(), false), |transform| (transform, true)),
                None => (laid.transform(), !layout.is_hidden(laid)),
            };
            Look {
                brick: Brick {
                    model: stage.model,
                    id,
                    pattern: laid.variant.pattern,
                    color: laid.color,
                },
                shape: layout
                    .rules()
                    .mesh(laid.variant, assembly.is_some() || layout.shows_studs(laid))
                    .clone(),
                transform,
                is_visible,
            }
        });
        let old = slot.take().filter(|&(entity, _)| world.get_entity(entity).is_ok());
        *slot = match (old, new) {
            (Some((entity, old)), Some(new)) => {
                update(world, stage, entity, &old, &new);
                Some((entity, new))
            }
            (None, Some(new)) => {
                while self.groups.len() <= id.index() / GROUP_SIZE {
                    self.groups.push(
                        world
                            .spawn((
                                Transform::default(),
                                Visibility::default(),
                                ChildOf(stage.root),
                            ))
                            .id(),
                    );
                }
                let looks = (
                    stage.mesh(world, &new.shape),
                    stage.material(world, new.brick.color),
                    new.transform,
                    new.visibility(),
                    NoAutoAabb,
                );
                let bundle: BrickBundle =
                    (new.brick, looks, ChildOf(self.groups[id.index() / GROUP_SIZE]));
                Some((SHELVES[id.index() / SHELF_SIZE % SHELVES.len()](stage, world, bundle), new))
            }
            (old, None) => {
                old.into_iter().for_each(|(entity, _)| _ = world.try_despawn(entity));
                None
            }
        };
    }
}

impl Look {
    fn visibility(&self) -> Visibility {
        if self.is_visible { Visibility::Inherited } else { Visibility::Hidden }
    }
}

/// Touches only the components that differ.
fn update(world: &mut World, stage: &mut Stage, entity: Entity, old: &Look, new: &Look) {
    fn set<C: Component<Mutability = bevy::ecs::component::Mutable> + PartialEq>(
        world: &mut World,
        entity: Entity,
        value: C,
    ) {
        if let Some(mut component) = world.get_mut::<C>(entity) {
            component.set_if_neq(value);
        }
    }
    if !Arc::ptr_eq(&old.shape, &new.shape) {
        let (mesh, bounds) = stage.mesh(world, &new.shape);
        set(world, entity, mesh);
        set(world, entity, bounds);
    }
    if old.brick.color != new.brick.color {
        let material = stage.material(world, new.brick.color);
        set(world, entity, material);
    }
    if old.brick != new.brick {
        set(world, entity, new.brick);
    }
    if old.transform != new.transform {
        set(world, entity, new.transform);
    }
    if old.is_visible != new.is_visible {
        set(world, entity, new.visibility());
    }
}
