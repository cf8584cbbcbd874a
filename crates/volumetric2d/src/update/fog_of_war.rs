use crate::{FieldOfView2d, FogOfWar, Lighting2d};
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

/// Fog comes with any viewer that asks for it, but goes only when one stops asking. A viewer that
/// merely dies or goes blind must not show the whole map.
pub(super) fn follow_viewers(
    mut commands: Commands,
    viewers: Query<(Entity, &FieldOfView2d, Option<&RenderLayers>, Has<Disabled>)>,
    cameras: Query<(Entity, Option<&RenderLayers>, Has<FogOfWar>), With<Lighting2d>>,
    mut askers: Local<[EntityHashSet; 2]>,
) {
    askers.swap(0, 1);
    let [asking, asked_before] = &mut *askers;
    asking.clear();
    let (mut wanted, mut given_up) = (RenderLayers::none(), RenderLayers::none());
    for (entity, viewer, layers, is_disabled) in &viewers {
        if viewer.fog_of_war {
            asking.insert(entity);
            if !is_disabled {
                wanted = wanted.union(layers.unwrap_or_default());
            }
        } else if asked_before.contains(&entity) {
            given_up = given_up.union(layers.unwrap_or_default());
        }
    }
    for (camera, layers, has_fog) in &cameras {
        let layers = layers.unwrap_or_default();
        if wanted.intersects(layers) {
            if !has_fog {
                commands.entity(camera).try_insert(FogOfWar);
            }
        } else if given_up.intersects(layers) {
            commands.entity(camera).try_remove::<FogOfWar>();
        }
    }
}
