use super::emitter::{Emitter, Role};
use super::occluders::Occluders;
use super::ranges::Ranges;
use crate::OccluderLayers;
use crate::geometry::{Projection, Sight, Source};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use rayon::prelude::*;
use smallvec::SmallVec;

/// Fewer polygons than this are not worth handing to another thread.
const POLYGONS_PER_TASK: usize = 8;

/// What a light or viewer sees, as a [`Sight`]. The plugin adds it and keeps it up to date.
///
/// It is marked as changed only when it has been recomputed. On an entity that is both a light and
/// a viewer it is the viewer's; [`light`](Self::light) gives the other. The sun's covers what the
/// lit cameras show.
#[derive(Component, Default)]
pub struct VisibilityPolygon {
    view: Slot,
    light: Slot,
    /// The sun's, for its areas after the first.
    further: Vec<Slot>,
    is_viewer: bool,
}

#[derive(Default)]
struct Slot {
    sight: Sight,
    cast_for: Option<Request>,
    /// Whether an occluder in its range has changed.
    is_stale: bool,
}

/// All that a sight depends on, apart from the occluders.
#[derive(PartialEq)]
struct Request {
    source: Source,
    blocked_by: OccluderLayers,
    /// Its entity and that one's ancestors, whose shapes it may shine out of.
    lineage: SmallVec<[Entity; 2]>,
}

impl VisibilityPolygon {
    /// What the entity's light reaches.
    pub fn light(&self) -> &Sight {
        &self.light.sight
    }

    /// The same, in several parts for a sun whose cameras are far apart.
    pub fn lights(&self) -> impl Iterator<Item = &Sight> {
        [&self.light].into_iter().chain(&self.further).map(|slot| &slot.sight)
    }

    /// Whether `point` is in range, in the cone and in no shadow. See [`Sight::contains`].
    pub fn contains(&self, point: Vec2) -> bool {
        match self.is_viewer {
            true => self.view.sight.contains(point),
            false => self.lights().any(|sight| sight.contains(point)),
        }
    }

    #[cfg(feature = "render")]
    pub(crate) fn sight(&self, role: Role, area: usize) -> Option<&Sight> {
        if role == Role::Viewer { Some(&self.view.sight) } else { self.lights().nth(area) }
    }

    fn slots_mut(&mut self) -> impl Iterator<Item = (Role, usize, &mut Slot)> {
        let lights = [&mut self.light].into_iter().chain(&mut self.further).enumerate();
        lights.map(|(area, slot)| (Role::Light, area, slot)).chain([(
            Role::Viewer,
            0,
            &mut self.view,
        )])
    }
}

impl std::ops::Deref for VisibilityPolygon {
    type Target = Sight;

    fn deref(&self) -> &Sight {
        if self.is_viewer { &self.view.sight } else { &self.light.sight }
    }
}

pub(super) fn mark_stale(
    mut emitters: Query<(&mut Emitter, &mut VisibilityPolygon)>,
    occluders: Res<Occluders>,
    ranges: Res<Ranges>,
) {
    for &(bounds, layers) in &occluders.changes {
        let bounds = bounds.padded();
        ranges.visit(bounds, |entity| {
            let Ok((mut emitter, mut polygon)) = emitters.get_mut(entity) else { return };
            for (_, _, slot) in polygon.bypass_change_detection().slots_mut() {
                let is_affected = |it: &Request| {
                    it.blocked_by.0 & layers != 0
                        && (it.source.region().touches(bounds) || slot.sight.is_sun_over(bounds))
                };
                if !slot.is_stale && slot.cast_for.as_ref().is_some_and(is_affected) {
                    slot.is_stale = true;
                    emitter.set_changed();
                }
            }
        });
    }
}

pub(super) fn recompute(
    mut emitters: Query<
        (Entity, &Emitter, &mut VisibilityPolygon),
        (Changed<Emitter>, Allow<Disabled>),
    >,
    occluders: Res<Occluders>,
) {
    let mut stale: Vec<&mut Slot> = Vec::new();
    for (entity, emitter, mut polygon) in &mut emitters {
        let further = emitter.sun_areas.len().saturating_sub(1);
        let unseen = polygon.bypass_change_detection();
        let mut is_changed =
            unseen.is_viewer != emitter.is_viewer || unseen.further.len() != further;
        unseen.is_viewer = emitter.is_viewer;
        unseen.further.resize_with(further, Slot::default);
        for (role, area, slot) in unseen.slots_mut() {
            let wanted = request(entity, emitter, (role, area));
            slot.is_stale |= slot.cast_for != wanted;
            slot.cast_for = wanted;
            is_changed |= slot.is_stale;
        }
        if is_changed {
            let slots = polygon.into_inner().slots_mut();
            stale.extend(slots.map(|(.., slot)| slot).filter(|slot| slot.is_stale));
        }
    }
    stale.par_iter_mut().with_min_len(POLYGONS_PER_TASK).for_each(|slot| {
        slot.is_stale = false;
        match &slot.cast_for {
            Some(Request { source, blocked_by, lineage }) => {
                let carriers = occluders.carriers(source.origin, lineage);
                slot.sight.cast(*source, occluders.blockers(*blocked_by, &carriers));
            }
            None => slot.sight.clear(),
        }
    });
}

fn request(entity: Entity, emitter: &Emitter, (role, area): (Role, usize)) -> Option<Request> {
    let beam = emitter.beam(role)?;
    let (mut source, mut lineage) = (beam.source, SmallVec::new());
    match source.projection {
        Projection::Parallel => {
            let area = emitter.sun_areas.get(area)?;
            (source.origin, source.radius) = (area.centre, area.radius);
        }
        Projection::Radial => {
            lineage.extend([entity].into_iter().chain(emitter.ancestors.iter().copied()))
        }
    }
    Some(Request { source, blocked_by: beam.blocked_by, lineage })
}
