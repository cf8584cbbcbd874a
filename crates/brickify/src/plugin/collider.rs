//! Keeps the proxy collider in step with edits.
//!
//! Rapier cannot change part of a compound. So at the first edit the one collider is split into a
//! child for each chunk, all on the same body, and from then on only edited chunks are rebuilt.

use crate::Bricks;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

/// On the collider of one chunk of this model.
#[derive(Component)]
pub(super) struct ChunkOf(pub Entity);

/// What a collider takes over from the model that it belongs to or came from.
pub(super) type ColliderSettings = (
    Friction,
    Restitution,
    CollisionGroups,
    SolverGroups,
    Sensor,
    ActiveEvents,
    ActiveCollisionTypes,
    ActiveHooks,
    ContactForceEventThreshold,
    ContactSkin,
);

pub(super) fn follow_edits(
    mut commands: Commands,
    mut models: Query<
        (Entity, &mut Bricks, Has<Collider>, Option<&ColliderMassProperties>),
        Changed<Bricks>,
    >,
) {
    for (model, mut bricks, is_whole, mass) in &mut models {
        let bricks = bricks.bypass_change_detection();
        let mut stale = std::mem::take(&mut bricks.stale_colliders);
        if stale.is_empty() || !bricks.presentation.collider {
            continue;
        }
        if is_whole {
            commands.entity(model).try_remove::<Collider>();
            stale.extend(bricks.proxy().chunks());
        }
        for chunk in stale {
            match (bricks.proxy().chunk_collider(chunk), bricks.chunk_colliders.get(&chunk)) {
                (Some(collider), Some(&entity)) => _ = commands.entity(entity).try_insert(collider),
                (Some(collider), None) => {
                    let entity = commands
                        .spawn((
                            collider,
                            ChunkOf(model),
                            Transform::default(),
                            ChildOf(bricks.root),
                            density(mass, bricks),
                        ))
                        .id();
                    commands.entity(model).clone_components::<ColliderSettings>(entity);
                    bricks.chunk_colliders.insert(chunk, entity);
                }
                (None, _) => bricks
                    .chunk_colliders
                    .remove(&chunk)
                    .into_iter()
                    .for_each(|entity| commands.entity(entity).try_despawn()),
            }
        }
    }
}

/// The density of a model's parts. A mass that was given for the whole is spread over its boxes.
pub(super) fn density(
    mass: Option<&ColliderMassProperties>,
    bricks: &Bricks,
) -> ColliderMassProperties {
    let volume = || {
        bricks.proxy().boxes().map(|cells| cells.volume()).sum::<usize>().max(1) as f32
            * bricks.layout().grid().cell.element_product()
    };
    match mass.copied().unwrap_or_default() {
        ColliderMassProperties::Mass(mass)
        | ColliderMassProperties::MassProperties(MassProperties { mass, .. }) => {
            ColliderMassProperties::Density(mass / volume())
        }
        density => density,
    }
}
