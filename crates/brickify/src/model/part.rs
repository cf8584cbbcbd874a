use super::paint::{Paint, Sample, Surface};
use crate::error::{BrickifyError, Result};
use bevy::math::Affine3A;
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology, UvChannel, VertexAttributeValues};
use bevy::prelude::*;
use std::sync::Arc;

/// One mesh of a [`Model`](super::Model).
#[derive(Clone)]
pub struct ModelPart {
    /// What errors call it.
    pub name: String,
    /// A triangle list or strip, with or without indices.
    pub mesh: Arc<Mesh>,
    /// Its material.
    pub paint: Paint,
    /// Where it is.
    pub pose: Pose,
}

impl ModelPart {
    /// A part at the model's origin.
    pub fn new(mesh: impl Into<Mesh>, paint: Paint) -> Self {
        Self { name: "(unnamed)".into(), mesh: Arc::new(mesh.into()), paint, pose: default() }
    }
}

/// Where a part's vertices are at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// From the mesh to the model. A skinned mesh ignores it, as it does when drawn.
    pub transform: Affine3A,
    /// For a skinned mesh, from its rest pose to the model, for each joint.
    pub joints: Vec<Affine3A>,
    /// The weight of each morph target.
    pub morph_weights: Vec<f32>,
}

/// A part's vertices, checked and in one format.
pub(super) struct Part {
    name: String,
    first_vertex: u32,
    rest: Vec<Vec3>,
    /// Each target's offsets for all vertices, one target after another.
    morphs: Vec<Vec3>,
    skin: Vec<([u16; 4], [f32; 4])>,
    colors: Vec<Vec4>,
    /// For the base texture and the emissive one, already transformed.
    uvs: [Vec<Vec2>; 2],
    paint: Paint,
}

impl Part {
    /// Also returns the triangles, with vertices numbered from `first_vertex`.
    pub fn read(
        name: String,
        mesh: &Mesh,
        mut paint: Paint,
        first_vertex: u32,
    ) -> Result<(Self, Vec<[u32; 3]>)> {
        for texture in [&mut paint.texture, &mut paint.emissive_texture].into_iter().flatten() {
            texture
                .make_readable()
                .map_err(|cause| BrickifyError::Texture { mesh: name.clone(), cause })?;
        }
        Self::read_mesh(name.clone(), mesh, paint, first_vertex)
            .map_err(|cause| BrickifyError::Mesh { mesh: name, cause })
    }

    fn read_mesh(
        name: String,
        mesh: &Mesh,
        paint: Paint,
        first_vertex: u32,
    ) -> Result<(Self, Vec<[u32; 3]>), String> {
        let rest = positions(mesh)?;
        let attribute = |attribute: MeshVertexAttribute| match mesh
            .try_attribute_option(attribute)
            .ok()
            .flatten()
        {
            Some(values) if values.len() < rest.len() => Err(format!(
                "{} has {} values for {} vertices",
                attribute.name,
                values.len(),
                rest.len()
            )),
            values => Ok(values),
        };
        let uvs = |texture: &Option<super::Texture>| {
            let Some(texture) = texture else { return Ok(Vec::new()) };
            let channel = if texture.channel == UvChannel::Uv0 {
                Mesh::ATTRIBUTE_UV_0
            } else {
                Mesh::ATTRIBUTE_UV_1
            };
            attribute(channel).map(|values| match values {
                Some(VertexAttributeValues::Float32x2(uvs)) => {
                    uvs.iter().map(|&uv| paint.uv_transform.transform_point2(uv.into())).collect()
                }
                _ => Vec::new(),
            })
        };
        let part = Self {
            name,
            first_vertex,
            morphs: mesh.try_morph_targets().map_or(Vec::new(), |targets| {
                targets.iter().map(|target| target.position).collect()
            }),
            skin: match (
                attribute(Mesh::ATTRIBUTE_JOINT_INDEX)?,
                attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT)?,
            ) {
                (
                    Some(VertexAttributeValues::Uint16x4(joints)),
                    Some(VertexAttributeValues::Float32x4(weights)),
                ) => joints.iter().copied().zip(weights.iter().copied()).collect(),
                _ => Vec::new(),
            },
            colors: match attribute(Mesh::ATTRIBUTE_COLOR)? {
                Some(VertexAttributeValues::Float32x4(colors)) => {
                    colors.iter().map(|&color| color.into()).collect()
                }
                _ => Vec::new(),
            },
            uvs: [uvs(&paint.texture)?, uvs(&paint.emissive_texture)?],
            rest,
            paint,
        };
        let triangles = triangles(mesh, part.rest.len())?
            .into_iter()
            .map(|triangle| triangle.map(|vertex| vertex + first_vertex))
            .collect();
        Ok((part, triangles))
    }

    pub fn vertex_count(&self) -> u32 {
        self.rest.len() as u32
    }

    pub fn posed(&self, pose: &Pose) -> Result<Vec<Vec3>> {
        let fault = |cause| BrickifyError::Mesh { mesh: self.name.clone(), cause };
        let mut points = self.rest.clone();
        for (offsets, &weight) in self.morphs.chunks(points.len().max(1)).zip(&pose.morph_weights) {
            points.iter_mut().zip(offsets).for_each(|(point, &offset)| *point += weight * offset);
        }
        if pose.joints.is_empty() || self.skin.is_empty() {
            points.iter_mut().for_each(|point| *point = pose.transform.transform_point3(*point));
        } else {
            for (point, (joints, weights)) in points.iter_mut().zip(&self.skin) {
                let pulls = joints.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0).map(
                    |(&joint, &weight)| {
                        let missing = || {
                            fault(format!("a vertex names joint {joint} of {}", pose.joints.len()))
                        };
                        Ok(weight
                            * pose
                                .joints
                                .get(usize::from(joint))
                                .ok_or_else(missing)?
                                .transform_point3(*point))
                    },
                );
                *point = pulls.sum::<Result<Vec3>>()?;
            }
        }
        match points.iter().position(|point| !point.is_finite()) {
            Some(vertex) => Err(fault(format!("vertex {vertex} is at {}", points[vertex]))),
            None => Ok(points),
        }
    }

    pub fn surface(&self, triangle: [u32; 3]) -> Surface<'_> {
        fn at<T: Copy>(values: &[T], vertices: [usize; 3]) -> Option<[T; 3]> {
            (!values.is_empty()).then(|| vertices.map(|vertex| values[vertex]))
        }
        let vertices = triangle.map(|vertex| (vertex - self.first_vertex) as usize);
        Surface {
            paint: &self.paint,
            colors: at(&self.colors, vertices),
            uvs: [at(&self.uvs[0], vertices), at(&self.uvs[1], vertices)],
        }
    }

    pub fn plain_color(&self) -> Option<Sample> {
        let is_plain = self.colors.is_empty() && self.uvs.iter().all(Vec::is_empty);
        Surface { paint: &self.paint, colors: None, uvs: [None; 2] }
            .sample(Vec3::X)
            .filter(|_| is_plain)
    }
}

pub(crate) fn positions(mesh: &Mesh) -> Result<Vec<Vec3>, String> {
    let values = (mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION)).map_err(
        |_| "its data has left the main world; keep RenderAssetUsages::MAIN_WORLD on it",
    )?;
    let points =
        values.and_then(VertexAttributeValues::as_float3).ok_or("it has no 3D positions")?;
    Ok(points.iter().map(|&point| point.into()).collect())
}

pub(crate) fn triangles(mesh: &Mesh, vertex_count: usize) -> Result<Vec<[u32; 3]>, String> {
    let is_strip = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => false,
        PrimitiveTopology::TriangleStrip => true,
        _ => return Ok(Vec::new()),
    };
    let (indices, restart): (Vec<u32>, _) = match mesh.try_indices_option().ok().flatten() {
        Some(bevy::mesh::Indices::U16(indices)) => {
            (indices.iter().map(|&index| index.into()).collect(), u16::MAX.into())
        }
        Some(bevy::mesh::Indices::U32(indices)) => (indices.clone(), u32::MAX),
        None => ((0..vertex_count as u32).collect(), u32::MAX),
    };
    let triangles: Vec<[u32; 3]> = if is_strip {
        let strips = indices
            .split(|&index| index == restart)
            .flat_map(|strip| strip.array_windows().zip([false, true].into_iter().cycle()));
        strips.map(|(&[a, b, c], is_odd)| if is_odd { [b, a, c] } else { [a, b, c] }).collect()
    } else {
        indices.as_chunks().0.to_vec()
    };
    match triangles.as_flattened().iter().find(|&&index| index as usize >= vertex_count) {
        Some(index) => Err(format!("index {index} is past its {vertex_count} vertices")),
        None => Ok(triangles),
    }
}
