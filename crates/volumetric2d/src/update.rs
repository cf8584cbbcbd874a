//! The systems that keep polygons in step with the world.

mod disabled;
mod emitter;
mod fog_of_war;
mod hidden;
mod lineage;
mod occluders;
mod polygons;
mod ranges;
mod spatial;
mod sun_areas;

pub(crate) use emitter::{Beam, Emitter, Role, touch_emitter};
pub(crate) use occluders::Occluders;
pub use polygons::VisibilityPolygon;
pub(crate) use ranges::Ranges;
#[cfg(feature = "render")]
pub(crate) use sun_areas::SunAreas;

use crate::Volumetric2dSystems;
use bevy::camera::visibility::VisibilityPlugin;
use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    let index = (occluders::forget_removed, occluders::index_grids, occluders::index_shapes);
    let cast = (
        sun_areas::follow_cameras,
        lineage::follow,
        emitter::describe,
        ranges::index,
        polygons::mark_stale,
        polygons::recompute,
        fog_of_war::follow_viewers,
    );
    app.init_resource::<Occluders>()
        .init_resource::<Ranges>()
        .init_resource::<sun_areas::SunAreas>()
        .add_plugins((disabled::plugin, fog_of_war::plugin, lineage::plugin))
        .add_systems(
            PostUpdate,
            (
                index.chain().in_set(Volumetric2dSystems::Occluders),
                cast.chain().in_set(Volumetric2dSystems::Polygons),
            ),
        );
    if !app.is_plugin_added::<VisibilityPlugin>() {
        app.add_systems(PostUpdate, hidden::propagate.before(Volumetric2dSystems::Occluders));
    }
}
