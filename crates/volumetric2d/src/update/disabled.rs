//! Bevy reports neither that an entity has been disabled nor what happened to it meanwhile.

use super::emitter::Emitter;
use crate::{Occluder2d, OccupancyGrid};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(look_again::<Add>).add_observer(look_again::<Remove>);
}

fn look_again<E: EntityEvent>(
    event: On<E, Disabled>,
    mut entities: Query<
        (&mut Transform, &mut GlobalTransform, &mut Visibility),
        (Allow<Disabled>, Or<(With<Emitter>, With<Occluder2d>, With<OccupancyGrid>)>),
    >,
) {
    if let Ok((mut transform, mut global, mut visibility)) = entities.get_mut(event.event_target())
    {
        transform.set_changed();
        global.set_changed();
        visibility.set_changed();
    }
}
