use bevy::prelude::*;

/// The points with `normal · point ≤ distance`.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Vec3,
    pub distance: f32,
}

/// The faces of the solid within all `planes`, which lies within `extent` of the origin: each
/// plane's index, and its corners anticlockwise from outside.
pub(super) fn faces(planes: &[Plane], extent: f32) -> impl Iterator<Item = (usize, Vec<Vec3>)> {
    let face = move |(index, plane): (usize, &Plane)| {
        let across = plane.normal.any_orthonormal_vector() * 2.0 * extent;
        let up = plane.normal.cross(across);
        let sheet = [across, up, -across, -up]
            .map(|corner| corner + plane.normal * plane.distance)
            .to_vec();
        let others = planes.iter().enumerate().filter(|&(other, _)| other != index);
        (index, others.fold(sheet, |corners, (_, other)| clip(&corners, other)))
    };
    planes.iter().enumerate().map(face).filter(|(_, corners)| corners.len() >= 3)
}

fn clip(corners: &[Vec3], plane: &Plane) -> Vec<Vec3> {
    let height = |point: Vec3| {
        Some(plane.normal.dot(point) - plane.distance)
            .filter(|height| height.abs() > 1e-4)
            .unwrap_or(0.0)
    };
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let kept = edges.flat_map(|(&from, &to)| {
        let (start, end) = (height(from), height(to));
        [
            (start <= 0.0).then_some(from),
            (start * end < 0.0).then(|| from.lerp(to, start / (start - end))),
        ]
    });
    kept.flatten().collect()
}
