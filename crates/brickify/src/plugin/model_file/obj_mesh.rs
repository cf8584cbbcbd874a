use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

/// `source` has faces of any number of corners, and separate indices for each attribute.
pub(super) fn to_mesh(source: &tobj::Mesh) -> Mesh {
    let corners = triangle_corners(source);
    let indices = corners.iter().map(|&corner| source.indices[corner]).collect();
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            source.positions.as_chunks::<3>().0.to_vec(),
        )
        .with_inserted_indices(Indices::U32(indices));
    if !source.vertex_color.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, colors(&source.vertex_color));
    }
    if source.normals.is_empty() {
        // Bevy's default weighting gives no normal to the tiny triangles of a scan.
        mesh.compute_area_weighted_normals();
    }
    if !source.normals.is_empty() || !source.texcoords.is_empty() {
        mesh.duplicate_vertices();
    }
    if !source.normals.is_empty() {
        let normals = at_corners::<3>(&corners, &source.normal_indices, &source.normals);
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, normals.collect::<Vec<_>>());
    }
    if !source.texcoords.is_empty() {
        let uvs = at_corners(&corners, &source.texcoord_indices, &source.texcoords);
        mesh.insert_attribute(
            Mesh::ATTRIBUTE_UV_0,
            uvs.map(|[u, v]| [u, 1.0 - v]).collect::<Vec<_>>(),
        );
    }
    mesh
}

fn at_corners<const N: usize>(
    corners: &[usize],
    indices: &[u32],
    values: &[f32],
) -> impl Iterator<Item = [f32; N]> {
    corners.iter().map(|&corner| values.as_chunks().0[indices[corner] as usize])
}

/// Scanners write sRGB, from 0 to 1 or from 0 to 255.
fn colors(channels: &[f32]) -> Vec<[f32; 4]> {
    let white = if channels.iter().any(|&channel| channel >= 2.0) { 255.0 } else { 1.0 };
    let linear = |&color| LinearRgba::from(Srgba::from_vec3(Vec3::from(color) / white));
    channels.as_chunks::<3>().0.iter().map(|color| linear(color).to_f32_array()).collect()
}

/// Three places in the list of all faces' corners for each triangle. Faces may be concave.
fn triangle_corners(source: &tobj::Mesh) -> Vec<usize> {
    if source.face_arities.is_empty() {
        return (0..source.indices.len()).collect();
    }
    let (mut corners, mut first) = (Vec::new(), 0);
    let (mut face, mut flat, mut ears) = (Vec::new(), Vec::new(), Vec::<u32>::new());
    let mut earcut = Earcut::new();
    for count in source.face_arities.iter().map(|&count| count as usize) {
        let positions = source.positions.as_chunks::<3>().0;
        face.clear();
        face.extend(source.indices[first..first + count].iter().map(|&it| positions[it as usize]));
        if is_fan(&face) || !project3d_to_2d(&face, count, &mut flat) {
            corners.extend((2..count).flat_map(|last| [first, first + last - 1, first + last]));
        } else {
            earcut.earcut(flat.iter().copied(), &[], &mut ears);
            corners.extend(ears.iter().map(|&corner| first + corner as usize));
        }
        first += count;
    }
    corners
}

/// Whether the triangles from the first corner all face one way, and so cover just the face.
fn is_fan(face: &[[f32; 3]]) -> bool {
    let spoke = |corner: usize| Vec3::from(face[corner]) - Vec3::from(face[0]);
    let mut normals = (2..face.len()).map(|last| spoke(last - 1).cross(spoke(last)));
    let normal: Vec3 = normals.clone().sum();
    !normals.any(|own| own.dot(normal) < 0.0)
}
