//! The systems that keep polygons in step with the world.

mod emitter;
mod hidden;
mod occluders;
mod polygons;
mod spatial;
mod sun_area;

pub(crate) use emitter::{Beam, Emitter, Role, touch_emitter};
pub(crate) use occluders::Occluders;
pub use polygons::VisibilityPolygon;

use crate::Volumetric2dSystems;
use bevy::camera::visibility::VisibilityPlugin;
use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<occluders::OccluderIndex>()
        .init_resource::<sun_area::SunArea>()
        .add_systems(
            PostUpdate,
            (
                (occluders::forget_removed, occluders::index_grids, occluders::index_shapes)
                    .chain()
                    .in_set(Volumetric2dSystems::Occluders),
                (sun_area::follow_cameras, emitter::describe, polygons::recompute)
                    .chain()
                    .in_set(Volumetric2dSystems::Polygons),
            ),
        );
    if !app.is_plugin_added::<VisibilityPlugin>() {
        app.add_systems(PostUpdate, hidden::propagate.before(Volumetric2dSystems::Occluders));
    }
}
