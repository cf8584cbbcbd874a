use crate::Region;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The triangles of one brick, or of many merged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BrickMesh {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    #[serde(skip)]
    facets: Vec<Facet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// Multiplies the brick's colour.
    pub shade: [f32; 4],
}

/// A face or stud, which runs from the end of the last one.
#[derive(Clone, Debug, PartialEq)]
struct Facet {
    vertices_end: usize,
    indices_end: usize,
    /// The cells, from the corner of the brick's box as written, that hide it if all are full.
    cover: Region,
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, shade: f32) -> Self {
        Self { position: position.into(), normal: normal.into(), shade: [shade, shade, shade, 1.0] }
    }
}

impl BrickMesh {
    /// The number of triangles.
    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// The corners of each triangle, anticlockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices
            .as_chunks()
            .0
            .iter()
            .map(|triangle| triangle.map(|vertex| self.vertices[vertex as usize].position.into()))
    }

    /// A Bevy mesh with normals, and vertex colours that darken the seams.
    pub fn to_mesh(&self) -> Mesh {
        let vertices = self.vertices.iter();
        Mesh::new(PrimitiveTopology::TriangleList, default())
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                vertices.clone().map(|vertex| vertex.position).collect::<Vec<_>>(),
            )
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_NORMAL,
                vertices.clone().map(|vertex| vertex.normal).collect::<Vec<_>>(),
            )
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_COLOR,
                vertices.map(|vertex| vertex.shade).collect::<Vec<_>>(),
            )
            .with_inserted_indices(Indices::U32(self.indices.clone()))
    }

    pub(crate) fn from_mesh(mesh: &Mesh) -> Result<Self, String> {
        let positions = crate::model::positions(mesh)?;
        let triangles = crate::model::triangles(mesh, positions.len())?;
        let normals = mesh
            .attribute(Mesh::ATTRIBUTE_NORMAL)
            .and_then(VertexAttributeValues::as_float3)
            .unwrap_or_default();
        let colors = match mesh.attribute(Mesh::ATTRIBUTE_COLOR) {
            Some(VertexAttributeValues::Float32x4(colors)) => colors.as_slice(),
            _ => &[],
        };
        let vertex = |index: u32, flat: Vec3| Vertex {
            position: positions[index as usize].into(),
            normal: normals.get(index as usize).copied().unwrap_or(flat.into()),
            shade: colors.get(index as usize).copied().unwrap_or([1.0; 4]),
        };
        let mut own = Self::default();
        if normals.is_empty() {
            for triangle in &triangles {
                let [a, b, c] = triangle.map(|index| positions[index as usize]);
                own.vertices.extend(
                    triangle.map(|index| vertex(index, (b - a).cross(c - a).normalize_or(Vec3::Y))),
                );
            }
            own.indices.extend(0..own.vertices.len() as u32);
        } else {
            own.vertices.extend((0..positions.len() as u32).map(|index| vertex(index, Vec3::Y)));
            own.indices = triangles.into_flattened();
        }
        own.check().map(|()| own)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let is_usable = |&index: &u32| {
            self.vertices
                .get(index as usize)
                .is_some_and(|vertex| Vec3::from(vertex.position).is_finite())
        };
        match self.triangle_count() {
            0 => Err("it has no triangles".into()),
            _ if !self.indices.iter().all(is_usable) => {
                Err("a vertex is missing or not finite".into())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn end_facet(&mut self, cover: Region) {
        self.facets.push(Facet {
            vertices_end: self.vertices.len(),
            indices_end: self.indices.len(),
            cover,
        });
    }

    pub(super) fn moved(mut self, by: Vec3) -> Self {
        self.vertices
            .iter_mut()
            .for_each(|vertex| vertex.position = (Vec3::from(vertex.position) + by).into());
        self
    }

    /// A designer's mesh as one facet that nothing hides.
    pub(crate) fn raised(&self, by: f32) -> Self {
        let mut raised = self.clone().moved(Vec3::Y * by);
        raised.end_facet(default());
        raised
    }

    pub(crate) fn mirrored(mut self) -> Self {
        for vertex in &mut self.vertices {
            (vertex.position[0], vertex.normal[0]) = (-vertex.position[0], -vertex.normal[0]);
        }
        self.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    /// Adds the facets of `brick` that are not `hidden` by their cover, moved and tinted.
    pub(crate) fn append(
        &mut self,
        brick: &Self,
        transform: Transform,
        tint: Vec3,
        hidden: impl Fn(Region) -> bool,
    ) {
        let (affine, turn) = (transform.compute_affine(), Mat3::from_quat(transform.rotation));
        let (mut vertices_start, mut indices_start) = (0, 0);
        for facet in &brick.facets {
            if facet.cover.is_empty() || !hidden(facet.cover) {
                let shift = (self.vertices.len() as u32).wrapping_sub(vertices_start as u32);
                self.indices.extend(
                    brick.indices[indices_start..facet.indices_end]
                        .iter()
                        .map(|index| index.wrapping_add(shift)),
                );
                self.vertices.extend(
                    brick.vertices[vertices_start..facet.vertices_end].iter().map(|vertex| {
                        Vertex {
                            position: affine.transform_point3(vertex.position.into()).into(),
                            normal: (turn * Vec3::from(vertex.normal)).into(),
                            shade: (Vec4::from(vertex.shade) * tint.extend(1.0)).into(),
                        }
                    }),
                );
            }
            (vertices_start, indices_start) = (facet.vertices_end, facet.indices_end);
        }
    }
}
