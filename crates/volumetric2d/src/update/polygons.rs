use super::emitter::{Emitter, Role};
use super::occluders::Occluders;
use crate::OccluderLayers;
use crate::geometry::{Sight, Source};
use bevy::prelude::*;
use rayon::prelude::*;

/// Fewer polygons than this are not worth handing to another thread.
const POLYGONS_PER_TASK: usize = 16;

/// What a light or viewer sees, as a [`Sight`]. The plugin adds it and keeps it up to date.
///
/// It is marked as changed only when it has been recomputed. On an entity that is both a light and
/// a viewer it is the viewer's; [`light`](Self::light) gives the other. The sun's covers what the
/// lit cameras show.
#[derive(Component, Default)]
pub struct VisibilityPolygon {
    slots: [Slot; 2],
    is_viewer: bool,
}

#[derive(Default)]
struct Slot {
    sight: Sight,
    cast_for: Option<(Source, OccluderLayers)>,
}

impl VisibilityPolygon {
    /// What the entity's light reaches.
    pub fn light(&self) -> &Sight {
        self.sight(Role::Light)
    }

    pub(crate) fn sight(&self, role: Role) -> &Sight {
        &self.slots[role as usize].sight
    }
}

impl std::ops::Deref for VisibilityPolygon {
    type Target = Sight;

    fn deref(&self) -> &Sight {
        self.sight(if self.is_viewer { Role::Viewer } else { Role::Light })
    }
}

pub(super) fn recompute(
    mut emitters: Query<(Ref<Emitter>, &mut VisibilityPolygon)>,
    occluders: Occluders,
) {
    let any_changed = occluders.any_changed();
    let mut stale: Vec<&mut Slot> = Vec::new();
    for (emitter, polygon) in &mut emitters {
        if !any_changed && !emitter.is_changed() {
            continue;
        }
        let wanted =
            Role::BOTH.map(|role| emitter.beam(role).map(|beam| (beam.source, beam.blocked_by)));
        let is_stale = [0, 1].map(|role| {
            wanted[role] != polygon.slots[role].cast_for
                || (any_changed
                    && wanted[role].is_some_and(|(source, blocked_by)| {
                        occluders.changed_around(source, blocked_by)
                    }))
        });
        if is_stale == [false; 2] {
            continue;
        }
        let polygon = polygon.into_inner();
        polygon.is_viewer = emitter.is_viewer;
        for (role, slot) in polygon.slots.iter_mut().enumerate().filter(|&(role, _)| is_stale[role])
        {
            slot.cast_for = wanted[role];
            stale.push(slot);
        }
    }
    stale.par_iter_mut().with_min_len(POLYGONS_PER_TASK).for_each(|slot| match slot.cast_for {
        Some((source, blocked_by)) if source.radius > 0.0 => {
            slot.sight.cast(source, &occluders.around(source, blocked_by))
        }
        _ => slot.sight.clear(),
    });
}
