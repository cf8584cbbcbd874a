//! Where the plane z = 0, on which the light lies, is in a camera's picture.

use crate::geometry::Bounds;
use bevy::math::{DMat3, DMat4, DVec2, DVec3};
use bevy::prelude::*;

/// Toward a horizon, the ground counts up to this many times as far as its nearest corner.
const HORIZON: f64 = 20.0;

pub(crate) struct Ground {
    /// What the camera shows of it.
    pub bounds: Bounds,
    #[cfg_attr(not(feature = "render"), expect(dead_code))]
    clip_from_world: DMat4,
}

impl Ground {
    /// `None` if the camera is off, or sees the ground edge on.
    pub fn new(camera: &Camera, transform: &GlobalTransform) -> Option<Self> {
        let clip_from_world = camera.clip_from_view().as_dmat4()
            * DMat4::from(transform.affine().as_daffine3().inverse());
        let foot = transform.translation().xy().as_dvec2();
        let world_from_clip = inverse(flatten(clip_from_world, foot.extend(0.0)))?;
        let corners = Bounds::square(DVec2::ZERO, 1.0).corners();
        let corners = corners.map(|corner| world_from_clip * corner.extend(1.0));
        let least = corners.iter().map(|corner| corner.z.abs()).fold(0.0, f64::max) / HORIZON;
        let bounds = Bounds::around(corners.map(|corner| foot + corner.xy() / corner.z.max(least)));
        (camera.is_active && bounds.size().min_element() > 0.0)
            .then_some(Self { bounds, clip_from_world })
    }

    /// From a point of the ground, measured from `centre`, to clip x, y and w.
    #[cfg(feature = "render")]
    pub fn to_clip(&self, centre: DVec2) -> DMat3 {
        flatten(self.clip_from_world, centre.extend(0.0))
    }

    /// The depth of the level plane at `z`, as its dot product with a screen point's (x, y, 1).
    #[cfg(feature = "render")]
    pub fn depth_of(&self, z: f32) -> DVec3 {
        let (matrix, z) = (self.clip_from_world, f64::from(z).clamp(-1e9, 1e9));
        let origin = self.bounds.centre().extend(z);
        let depths = DVec3::new(matrix.x_axis.z, matrix.y_axis.z, (matrix * origin.extend(1.0)).z);
        // A plane behind a perspective camera is nearer than all that it sees.
        inverse(flatten(matrix, origin))
            .filter(|from_clip| from_clip.z_axis.z > 0.0)
            .map_or(DVec3::Z, |from_clip| from_clip.transpose() * depths)
    }
}

/// From the level plane through `origin`, measured from there, to clip x, y and w.
fn flatten(clip_from_world: DMat4, origin: DVec3) -> DMat3 {
    let origin = clip_from_world * origin.extend(1.0);
    DMat3::from_cols(clip_from_world.x_axis.xyw(), clip_from_world.y_axis.xyw(), origin.xyw())
}

fn inverse(matrix: DMat3) -> Option<DMat3> {
    matrix.determinant().is_normal().then(|| matrix.inverse())
}
