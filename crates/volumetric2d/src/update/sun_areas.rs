use crate::Lighting2d;
use crate::geometry::Bounds;
use crate::ground::Ground;
use bevy::math::DVec2;
use bevy::prelude::*;

/// A circle that the sun is cast for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SunArea {
    pub centre: DVec2,
    pub radius: f64,
}

impl SunArea {
    /// It moves and grows in steps, so that a camera can pan and zoom a little for nothing.
    fn around(shown: Bounds) -> Self {
        let radius = (((0.6 * shown.size().length()).log2() * 4.0).ceil() / 4.0).exp2();
        let step = 0.2 * radius;
        Self { centre: (shown.centre() / step).round() * step, radius }
    }
}

/// All that the lit cameras show. Cameras that are near each other share an area.
#[derive(Resource, Default)]
pub(crate) struct SunAreas {
    pub areas: Vec<SunArea>,
    /// Each camera, with the index of its area.
    pub cameras: Vec<(Entity, usize)>,
}

pub(super) fn follow_cameras(
    mut sun: ResMut<SunAreas>,
    cameras: Query<(Entity, &Camera, &GlobalTransform), With<Lighting2d>>,
) {
    let mut views: Vec<_> = cameras
        .iter()
        .filter_map(|(entity, camera, transform)| {
            Some((camera.order, entity, Ground::new(camera, transform)?.bounds))
        })
        .collect();
    views.sort_by_key(|&(order, _, shown)| (order, shown.min.to_array().map(f64::to_bits)));
    let mut groups = Vec::<Bounds>::new();
    sun.cameras.clear();
    for (_, camera, shown) in views {
        let is_near = |group: &Bounds| {
            group.union(shown).size().length() <= group.size().length() + shown.size().length()
        };
        let index = groups.iter().position(is_near).unwrap_or(groups.len());
        groups.resize(groups.len().max(index + 1), Bounds::default());
        groups[index] = groups[index].union(shown);
        sun.cameras.push((camera, index));
    }
    sun.areas = groups.into_iter().map(SunArea::around).collect();
}
