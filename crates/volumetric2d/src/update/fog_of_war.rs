use crate::{FieldOfView2d, FogOfWar, Lighting2d};
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

#[derive(Resource, Default)]
pub(super) struct Askers {
    /// The viewers that had `fog_of_war` when last seen.
    viewers: EntityHashSet,
    /// The layers of each that has turned it off since.
    given_up: Vec<RenderLayers>,
}

impl Askers {
    fn note(&mut self, entity: Entity, viewer: &FieldOfView2d, layers: Option<&RenderLayers>) {
        if viewer.fog_of_war {
            self.viewers.insert(entity);
        } else if self.viewers.remove(&entity) {
            self.given_up.push(layers.cloned().unwrap_or_default());
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Askers>().add_observer(note_last_wish);
}

/// A viewer may turn the fog off and be despawned within one frame.
fn note_last_wish(
    removed: On<Remove, FieldOfView2d>,
    viewers: Query<(&FieldOfView2d, Option<&RenderLayers>), Allow<Disabled>>,
    mut askers: ResMut<Askers>,
) {
    if let Ok((viewer, layers)) = viewers.get(removed.entity) {
        askers.note(removed.entity, viewer, layers);
    }
    askers.viewers.remove(&removed.entity);
}

/// Fog comes with any viewer that asks for it, but goes only when the last one stops asking. A
/// viewer that merely dies or goes blind must not show the whole map.
pub(super) fn follow_viewers(
    mut commands: Commands,
    viewers: Query<(Entity, &FieldOfView2d, Option<&RenderLayers>, Has<Disabled>)>,
    cameras: Query<(Entity, Option<&RenderLayers>, Has<FogOfWar>), With<Lighting2d>>,
    mut askers: ResMut<Askers>,
) {
    let (mut wanted, mut kept) = (RenderLayers::none(), RenderLayers::none());
    for (entity, viewer, layers, is_disabled) in &viewers {
        askers.note(entity, viewer, layers);
        if viewer.fog_of_war {
            let asked = if is_disabled { &mut kept } else { &mut wanted };
            *asked = asked.union(layers.unwrap_or_default());
        }
    }
    let given_up = std::mem::take(&mut askers.given_up);
    for (camera, layers, has_fog) in &cameras {
        let layers = layers.unwrap_or_default();
        if wanted.intersects(layers) {
            if !has_fog {
                commands.entity(camera).try_insert(FogOfWar);
            }
        } else if !kept.intersects(layers) && given_up.iter().any(|it| it.intersects(layers)) {
            commands.entity(camera).try_remove::<FogOfWar>();
        }
    }
}
