use bevy::prelude::*;

/// Makes `Visibility` count on a server, which has none of Bevy's systems for it.
pub(super) fn propagate(
    mut entities: Query<(Entity, &mut InheritedVisibility)>,
    settings: Query<&Visibility>,
    parents: Query<&ChildOf>,
) {
    for (entity, mut inherited) in &mut entities {
        let lineage = [entity].into_iter().chain(parents.iter_ancestors(entity));
        let nearest = lineage
            .map_while(|entity| settings.get(entity).ok())
            .find(|&&setting| setting != Visibility::Inherited);
        inherited.set_if_neq(if nearest == Some(&Visibility::Hidden) {
            InheritedVisibility::HIDDEN
        } else {
            InheritedVisibility::VISIBLE
        });
    }
}
