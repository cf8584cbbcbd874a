//! Who carries each light and viewer, as it shines out of their shapes.

use super::emitter::Emitter;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use smallvec::SmallVec;

/// Whether any entity has got or lost a parent. Asking `Changed<ChildOf>` would go through every
/// tile of a large map.
#[derive(Resource, Default)]
pub(super) struct Reparented(bool);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Reparented>().add_observer(note::<Insert>).add_observer(note::<Remove>);
}

fn note<E: EntityEvent>(_: On<E, ChildOf>, mut reparented: ResMut<Reparented>) {
    reparented.0 = true;
}

pub(super) fn follow(
    mut reparented: ResMut<Reparented>,
    mut emitters: ParamSet<(
        Query<(Entity, &mut Emitter), Allow<Disabled>>,
        Query<(Entity, &mut Emitter), (Allow<Disabled>, Added<Emitter>)>,
    )>,
    parents: Query<&ChildOf, Allow<Disabled>>,
) {
    let update = |(entity, mut emitter): (Entity, Mut<Emitter>)| {
        let ancestors: SmallVec<_> = parents.iter_ancestors(entity).collect();
        if emitter.ancestors != ancestors {
            emitter.ancestors = ancestors;
        }
    };
    if std::mem::take(&mut reparented.0) {
        emitters.p0().iter_mut().for_each(update);
    } else {
        emitters.p1().iter_mut().for_each(update);
    }
}
