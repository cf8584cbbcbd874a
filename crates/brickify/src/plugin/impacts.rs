//! Turns Rapier's collisions into blows.

use super::breaking::Blows;
use super::collider::ChunkOf;
use crate::{Breakable, Bricks, Debris, Shatter};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use bevy_rapier3d::parry;
use bevy_rapier3d::prelude::*;

/// The longest that two bodies may have been moving apart since they met, in seconds.
const REBOUND: f32 = 0.05;

/// Rapier reports a collision after it has slowed the bodies, so their speeds are kept from before.
pub(super) fn find(
    mut blows: ResMut<Blows>,
    (collisions, mut cursor): (
        Option<Res<Messages<CollisionEvent>>>,
        Local<MessageCursor<CollisionEvent>>,
    ),
    mut earlier: Local<EntityHashMap<Vec3>>,
    worlds: Query<(&RapierContextColliders, &RapierRigidBodySet)>,
    (models, chunks): (Query<(&Breakable, &Bricks, &GlobalTransform)>, Query<&ChunkOf>),
    single_bricks: Query<(), (With<Debris>, Without<Bricks>)>,
) {
    let Some(collisions) = collisions else { return };
    let pairs = cursor.read(&collisions).filter_map(|event| match *event {
        CollisionEvent::Started(a, b, flags) if flags.is_empty() => Some([(a, b), (b, a)]),
        _ => None,
    });
    // Single bricks break nothing, or one blow would eat its way through the model.
    for (own, other) in pairs.flatten().filter(|&(_, other)| !single_bricks.contains(other)) {
        let entity = chunks.get(own).map_or(own, |chunk| chunk.0);
        let Ok((breakable, bricks, transform)) = models.get(entity) else { continue };
        let radius =
            breakable.reach * bricks.layout().grid().cell.x * transform.scale().abs().max_element();
        let blow = worlds.iter().find_map(|(colliders, bodies)| {
            let velocity_of = |collider| {
                colliders
                    .collider_parent(bodies, collider)
                    .and_then(|body| earlier.get(&body))
                    .copied()
                    .unwrap_or_default()
            };
            let approach = Some(velocity_of(other) - velocity_of(own))
                .filter(|approach| approach.length() >= breakable.speed)?;
            let shape_of =
                |collider| colliders.colliders.get(*colliders.entity2collider().get(&collider)?);
            let (own, other) = (shape_of(own)?, shape_of(other)?);
            let contact = parry::query::contact(
                own.position(),
                own.shape(),
                other.position(),
                other.shape(),
                REBOUND * approach.length(),
            )
            .ok()??;
            let is_hard = approach.dot(contact.normal1).abs() >= breakable.speed;
            is_hard.then_some(Shatter {
                entity,
                center: contact.point1,
                radius,
                velocity: 0.25 * approach,
            })
        });
        let is_new = |new: &Shatter| {
            !blows
                .queued
                .iter()
                .any(|old| old.entity == entity && old.center.distance(new.center) < radius)
        };
        if let Some(blow) = blow.filter(is_new) {
            blows.queued.push(blow);
        }
    }
    earlier.clear();
    for (_, bodies) in worlds.iter().filter(|_| !models.is_empty()) {
        let moving = bodies.bodies.iter().filter(|(_, body)| body.is_moving());
        earlier.extend(
            moving.filter_map(|(handle, body)| {
                Some((bodies.rigid_body_entity(handle)?, body.linvel()))
            }),
        );
    }
}
