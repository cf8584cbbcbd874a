//! The vertices of a batch's mesh. `Vertex` in `light.wgsl` says what each attribute holds.

use crate::geometry::{Fan, Piece, Projection, Sight};
use bevy::asset::RenderAssetUsages;
use bevy::math::dvec2;
use bevy::mesh::{
    Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat,
};
use bevy::prelude::*;

const ATTRIBUTES: [MeshVertexAttribute; 4] = [
    MeshVertexAttribute::new("Light_Place", 0x2D11_0000, VertexFormat::Float32x4),
    MeshVertexAttribute::new("Light_Tint", 0x2D11_0001, VertexFormat::Unorm16x4),
    MeshVertexAttribute::new("Light_Corners", 0x2D11_0002, VertexFormat::Float32x4),
    MeshVertexAttribute::new("Light_Fan", 0x2D11_0003, VertexFormat::Float32x4),
];

/// The attributes that a batch has, in order. Hard lights do without those of penumbras.
pub(crate) fn attributes(is_soft: bool) -> &'static [MeshVertexAttribute] {
    &ATTRIBUTES[..if is_soft { 4 } else { 2 }]
}

/// A vertex gets its place at once, and the rest when it is painted.
#[derive(Default)]
pub(super) struct Vertices {
    pub places: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
    tints: Vec<[u16; 4]>,
    corners: Vec<[f32; 4]>,
    fans: Vec<[f32; 4]>,
}

impl Vertices {
    pub fn is_painted(&self, vertex: usize) -> bool {
        vertex < self.tints.len()
    }

    /// Gives the vertices since the last call the look of `piece`.
    #[inline(always)]
    pub fn paint(&mut self, sight: &Sight, fan: &Fan, piece: &Piece) {
        let tint = piece.tint.extend(1.0) * f32::from(u16::MAX);
        self.tints.resize(self.places.len(), tint.as_u16vec4().into());
        if sight.source().softness > 0.0 {
            self.paint_penumbras(sight, fan, piece);
        }
    }

    fn paint_penumbras(&mut self, sight: &Sight, fan: &Fan, piece: &Piece) {
        let corners = piece.corners.map(|link| Some(sight.pieces.links[link? as usize].corner));
        let [left, right] = corners.map(|corner| corner.map_or(1.0, |it| it.gain as f32));
        let apex = match fan.projection {
            Projection::Radial => fan.origin.as_vec2(),
            Projection::Parallel => Vec2::MIN,
        };
        self.fans.resize(self.places.len(), [left, right, apex.x, apex.y]);

        for &[x, y, depth, _] in &self.places[self.corners.len()..] {
            let (point, behind) = (dvec2(x.into(), y.into()), f64::from(depth.max(0.0)));
            let [left, right] = corners.map(|corner| {
                let Some(corner) = corner else { return Vec2::NEG_Y };
                // In a wall, this is a multiple of the way to where the ray arrived at the face.
                let way = match fan.projection {
                    Projection::Radial => {
                        point - corner.point + (fan.origin - corner.point) * behind
                    }
                    Projection::Parallel => point - corner.point - dvec2(behind, 0.0),
                };
                dvec2(corner.across.dot(way), corner.along.dot(way)).as_vec2()
            });
            self.corners.push([left.x, left.y, right.x, right.y]);
        }
    }

    /// Hands the triangles over, keeping room for as many again.
    pub fn take_mesh(&mut self) -> Option<Mesh> {
        fn take<T>(values: &mut Vec<T>) -> Vec<T> {
            std::mem::replace(values, Vec::with_capacity(values.len() * 9 / 8))
        }
        let (indices, attributes) = (take(&mut self.indices), attributes(!self.fans.is_empty()));
        let values: [VertexAttributeValues; 4] = [
            take(&mut self.places).into(),
            VertexAttributeValues::Unorm16x4(take(&mut self.tints)),
            take(&mut self.corners).into(),
            take(&mut self.fans).into(),
        ];
        (!indices.is_empty()).then(|| {
            let mut mesh =
                Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD);
            for (&attribute, values) in attributes.iter().zip(values) {
                mesh.insert_attribute(attribute, values);
            }
            mesh.with_inserted_indices(Indices::U32(indices))
        })
    }
}
