//! Finds the lights and viewers that reach a place, however many others there are.

use super::emitter::{Emitter, Role};
use super::spatial::SpatialHash;
use crate::geometry::Bounds;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use std::f64::consts::SQRT_2;

/// A range is filed with this share of its size to spare, so that a small move costs nothing.
const SLACK: f64 = 0.06;

#[derive(Resource, Default)]
pub(crate) struct Ranges {
    hash: SpatialHash<Entity>,
    filed: EntityHashMap<Bounds>,
    suns: Vec<Entity>,
}

impl Ranges {
    /// Visits, once each, at least the entities whose light or view an area could affect.
    pub fn visit(&self, area: Bounds, mut visit: impl FnMut(Entity)) {
        self.suns.iter().copied().for_each(&mut visit);
        self.hash.visit(area, visit);
    }

    fn file(&mut self, entity: Entity, emitter: Option<&Emitter>) {
        let (mut bounds, mut is_sun) = (Bounds::default(), false);
        for beam in Role::BOTH.into_iter().filter_map(|role| emitter?.beam(role)) {
            let source = beam.source;
            // The square around a cone turns with it.
            let half_side = source.radius * if source.cone.is_some() { SQRT_2 } else { 1.0 };
            bounds = bounds.union(Bounds::square(source.origin, half_side));
            is_sun |= beam.is_sun();
        }
        self.suns.retain(|&sun| sun != entity);
        self.suns.extend(is_sun.then_some(entity));
        let wanted = (!is_sun && !bounds.is_empty()).then_some(bounds);

        if let Some(&old) = self.filed.get(&entity) {
            if wanted.is_some_and(|new| old.holds(new) && old.size().x < 2.0 * new.size().x) {
                return;
            }
            self.hash.remove(old, entity);
            self.filed.remove(&entity);
        }
        if let Some(new) = wanted.map(|new| new.grown(SLACK * new.size().x)) {
            self.hash.insert(new, entity);
            self.filed.insert(entity, new);
        }
    }
}

pub(super) fn index(
    mut ranges: ResMut<Ranges>,
    changed: Query<(Entity, &Emitter), (Changed<Emitter>, Allow<Disabled>)>,
    mut removed: RemovedComponents<Emitter>,
) {
    removed.read().for_each(|entity| ranges.file(entity, None));
    changed.iter().for_each(|(entity, emitter)| ranges.file(entity, Some(emitter)));
}
