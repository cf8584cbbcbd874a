//! The source: triangles with their colours, or a Rapier shape.

mod openings;
mod paint;
mod part;
mod weld;

pub use paint::{Paint, Texture};
pub(crate) use paint::{Sample, Surface};
pub use part::{ModelPart, Pose};
pub(crate) use part::{positions, triangles};

use crate::error::{BrickifyError, Result, require};
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use part::Part;
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// Something to voxelize. It keeps the work that is done once a mesh, and is cheap to pose anew.
pub struct Model {
    pub(crate) positions: Vec<Vec3>,
    bounds: [Vec3; 2],
    rig: Arc<Rig>,
    /// For each part, −1 if its pose mirrors it, or else 1.
    windings: Vec<f32>,
    /// Built when first needed: lattice rays go straight to each triangle, without its BVH.
    collider: OnceLock<Collider>,
}

/// What all the poses of a model share.
#[derive(Default)]
struct Rig {
    parts: Vec<Part>,
    triangles: Vec<[u32; 3]>,
    /// The part of each triangle.
    owners: Vec<u32>,
    /// The connected piece of each vertex.
    pieces: Vec<u32>,
    /// The loops of vertices around holes that the fill must not pass.
    openings: Vec<Vec<u32>>,
    /// The colour of a shape that has no triangles.
    plain: Option<Sample>,
}

impl Model {
    /// Checks and joins the meshes of a model. Parts made of points or lines are left out.
    pub fn new(parts: Vec<ModelPart>) -> Result<Self> {
        let (mut rig, mut poses, mut vertex_count) = (Rig::default(), Vec::new(), 0);
        for ModelPart { name, mesh, paint, pose } in parts {
            let (part, triangles) = Part::read(name, &mesh, paint, vertex_count)?;
            vertex_count += part.vertex_count();
            rig.triangles.extend(triangles);
            rig.owners.resize(rig.triangles.len(), rig.parts.len() as u32);
            rig.parts.push(part);
            poses.push(pose);
        }
        let mut model = Self::pose(Arc::new(rig), &poses)?;
        let welded = weld::Welded::new(&model);
        let openings = openings::to_cap(&model, &welded);
        let rig = Arc::get_mut(&mut model.rig).expect("no other pose exists yet");
        (rig.openings, rig.pieces) = (openings, welded.pieces);
        Ok(model)
    }

    /// One mesh of one colour, times its vertex colours.
    pub fn from_mesh(mesh: impl Into<Mesh>, color: Color) -> Result<Self> {
        Self::new(vec![ModelPart::new(mesh, Paint::from(color))])
    }

    /// Any Rapier shape of finite size, in one colour.
    pub fn from_collider(mut collider: Collider, color: Color) -> Result<Self> {
        collider.set_scale(Vec3::ONE, 0);
        if let Some(trimesh) = collider.as_trimesh() {
            let mesh = Mesh::new(bevy::mesh::PrimitiveTopology::TriangleList, default())
                .with_inserted_attribute(
                    Mesh::ATTRIBUTE_POSITION,
                    trimesh.vertices().collect::<Vec<_>>(),
                )
                .with_inserted_indices(bevy::mesh::Indices::U32(trimesh.indices().concat()));
            return Self::from_mesh(mesh, color);
        }
        let aabb = collider.raw.compute_local_aabb();
        let extent = (aabb.maxs - aabb.mins).max_element();
        require(extent < 1e30, "the collider's extent", "finite", extent)?;
        let rig = Rig { plain: Some(Sample::solid(color.to_linear().to_vec3())), ..default() };
        Ok(Self {
            positions: Vec::new(),
            windings: Vec::new(),
            bounds: [aabb.mins, aabb.maxs],
            rig: Arc::new(rig),
            collider: collider.into(),
        })
    }

    /// The same model in another pose, given for each part in order.
    pub fn posed(&self, poses: &[Pose]) -> Result<Self> {
        require(
            poses.len() == self.rig.parts.len(),
            "the number of poses",
            self.rig.parts.len(),
            poses.len(),
        )?;
        Self::pose(self.rig.clone(), poses)
    }

    fn pose(rig: Arc<Rig>, poses: &[Pose]) -> Result<Self> {
        let parts: Vec<_> =
            rig.parts.par_iter().zip(poses).map(|(part, pose)| part.posed(pose)).collect();
        let positions = parts.into_iter().collect::<Result<Vec<_>>>()?.concat();
        // Vertices that no triangle uses must not stretch the grid.
        let corners =
            rig.triangles.iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize]));
        let with_area = corners.filter(|&[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO);
        let bounds = with_area
            .flatten()
            .fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)]);
        if bounds[0].x > bounds[1].x {
            return Err(BrickifyError::NoTriangles);
        }
        let windings = poses
            .iter()
            .map(|pose| {
                pose.joints.first().unwrap_or(&pose.transform).matrix3.determinant().signum()
            })
            .collect();
        Ok(Self { positions, bounds, rig, windings, collider: OnceLock::new() })
    }

    /// The lowest and highest corner of the box around the model.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    /// The Rapier collider that rays are cast at.
    pub fn collider(&self) -> &Collider {
        self.collider.get_or_init(|| {
            Collider::trimesh(self.positions.clone(), self.rig.triangles.clone())
                .expect("a model has triangles")
        })
    }

    /// Empty for a shape that is not a mesh.
    pub(crate) fn triangles(&self) -> &[[u32; 3]] {
        &self.rig.triangles
    }

    pub(crate) fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.rig.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    /// 1 if a triangle's corners run anticlockwise from outside, and −1 if a mirror has turned them.
    pub(crate) fn winding(&self, triangle: usize) -> f32 {
        self.windings[self.rig.owners[triangle] as usize]
    }

    /// A number that a triangle shares with all that are connected to it.
    pub(crate) fn piece(&self, triangle: usize) -> u32 {
        self.rig.pieces[self.rig.triangles[triangle][0] as usize]
    }

    pub(crate) fn surface(&self, triangle: usize) -> Surface<'_> {
        self.rig.parts[self.rig.owners[triangle] as usize].surface(self.rig.triangles[triangle])
    }

    /// The colour of the whole model, if it has only one.
    pub(crate) fn plain_color(&self) -> Option<Sample> {
        let mut colors = self.rig.parts.iter().map(Part::plain_color);
        let first = colors.next().unwrap_or(self.rig.plain);
        first.filter(|_| colors.all(|color| color == first))
    }

    /// Triangles that close the model's holes.
    pub(crate) fn caps(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.rig.openings.iter().flat_map(|opening| openings::fan(opening, &self.positions))
    }
}
