use crate::Lighting2d;
use crate::camera::world_from_clip;
use crate::geometry::Bounds;
use bevy::math::DVec2;
use bevy::prelude::*;

/// A circle around all that the lit cameras show, with room to pan and zoom before it must move.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub(super) struct SunArea {
    pub centre: DVec2,
    /// 0 while there is no such camera.
    pub radius: f64,
}

pub(super) fn follow_cameras(
    mut area: ResMut<SunArea>,
    cameras: Query<(&Camera, &GlobalTransform), With<Lighting2d>>,
) {
    let views = cameras.iter().filter_map(|(camera, transform)| world_from_clip(camera, transform));
    let shown = views
        .map(|view| Bounds::square(DVec2::ZERO, 1.0).transformed(&view.as_daffine2()))
        .fold(Bounds::default(), Bounds::union);
    if shown.is_empty() {
        area.set_if_neq(SunArea::default());
        return;
    }
    let (centre, radius) = (shown.centre(), 0.5 * shown.min.distance(shown.max));
    if centre.distance(area.centre) + radius > area.radius || area.radius > 3.0 * radius {
        *area = SunArea { centre, radius: 1.25 * radius };
    }
}
