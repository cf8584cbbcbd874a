//! What can be seen of the bricks: picking, culling and merging.

use super::{LaidBrick, Layout};
use crate::shape::BrickMesh;
use crate::{BrickId, Finish, Plastic, Region};
use bevy::prelude::*;
use std::collections::BTreeMap;

/// Where a ray meets a brick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BrickHit {
    /// The brick.
    pub brick: BrickId,
    /// The cell of it that was hit.
    pub cell: IVec3,
    /// The point, in the space that the ray was given in.
    pub point: Vec3,
    /// The normal of the face, in that space.
    pub normal: Vec3,
    /// How far along the ray the point is.
    pub distance: f32,
}

impl Layout {
    /// The first brick along a ray in the model's space, by its true shape but for its studs.
    pub fn cast_ray(&self, ray: Ray3d) -> Option<BrickHit> {
        self.cast_ray_at(ray, |_| true)
    }

    /// The same, passing through the bricks that `counts` turns down.
    pub fn cast_ray_at(&self, ray: Ray3d, counts: impl Fn(LaidBrick) -> bool) -> Option<BrickHit> {
        let (region, origin, heading) =
            (self.taken.region(), self.grid.to_cells(ray.origin), *ray.direction / self.grid.cell);
        let [low, high] =
            [region.min, region.max].map(|corner| (corner.as_vec3() - origin) / heading);
        let enters = low.min(high).max_element().max(0.0);
        let mut cell =
            (origin + heading * enters).floor().as_ivec3().clamp(region.min, region.max - 1);
        let step = heading.signum().as_ivec3();
        while region.contains(cell) && enters <= low.max(high).min_element() {
            let borders = (cell + step.max(IVec3::ZERO)).as_vec3();
            let exits = Vec3::select(
                heading.cmpeq(Vec3::ZERO),
                Vec3::INFINITY,
                (borders - origin) / heading,
            );
            let hit = self
                .brick_at(cell)
                .filter(|&brick| counts(brick))
                .and_then(|brick| self.hit_brick(brick, cell, ray));
            if let Some(hit) =
                hit.filter(|hit| hit.distance <= exits.min_element() + 1e-3 * self.grid.cell.x)
            {
                return Some(hit);
            }
            cell[exits.min_position()] += step[exits.min_position()];
        }
        None
    }

    fn hit_brick(&self, brick: LaidBrick, cell: IVec3, ray: Ray3d) -> Option<BrickHit> {
        use bevy_rapier3d::parry::query::{Ray, details::local_ray_intersection_with_triangle};
        let transform = brick.transform();
        let to_brick = transform.compute_affine().inverse();
        let local = Ray::new(
            to_brick.transform_point3(ray.origin),
            to_brick.transform_vector3(*ray.direction),
        );
        let hits = self.rules.mesh(brick.variant, false).triangles().filter_map(|corners| {
            // Rapier's test lets a ray slip between two triangles, unless they overlap a little.
            let middle = corners.iter().sum::<Vec3>() / 3.0;
            let [a, b, c] = corners.map(|corner| middle.lerp(corner, 1.001));
            local_ray_intersection_with_triangle(a, b, c, &local)
        });
        let (hit, _) = hits.min_by(|a, b| a.0.time_of_impact.total_cmp(&b.0.time_of_impact))?;
        let distance = hit.time_of_impact;
        Some(BrickHit {
            brick: brick.id,
            cell,
            point: ray.get_point(distance),
            normal: transform.rotation * hit.normal,
            distance,
        })
    }

    /// The brick nearest a point in the model's space, within a cell of it. Give it the point of a
    /// Rapier hit on the proxy.
    pub fn brick_near(&self, point: Vec3) -> Option<LaidBrick<'_>> {
        let at = self.grid.to_cells(point);
        let gap = |cell: IVec3| at.clamp(cell.as_vec3(), cell.as_vec3() + 1.0).distance_squared(at);
        let near =
            Region::around([at.floor().clamp(Vec3::splat(-1e9), Vec3::splat(1e9)).as_ivec3()])
                .grown(IVec3::ONE);
        self.brick_at(self.taken.cells_in(near).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))?)
    }

    /// Whether nothing of a brick can be seen from outside.
    pub fn is_hidden(&self, brick: LaidBrick) -> bool {
        brick.variant.around.iter().all(|&cell| self.covers(cell + brick.anchor, brick.color))
    }

    /// Whether any of a brick's studs can be seen.
    pub fn shows_studs(&self, brick: LaidBrick) -> bool {
        let is_buried = |cell: IVec3| {
            self.brick_at(cell).map_or(self.model.get(cell), |above| above.id != brick.id)
        };
        !brick.variant.studs.iter().all(|&cell| is_buried(cell + brick.anchor))
    }

    /// Whether a cell hides the face of a neighbour of that colour.
    fn covers(&self, cell: IVec3, color: Plastic) -> bool {
        match self.placement(self.owners.get(cell)) {
            Some(other) => {
                self.rules.variants[other.variant as usize].is_full
                    && (other.color.finish != Finish::Glass || other.color == color)
            }
            // The hollow of a shell is seen only through glass.
            None => self.model.get(cell) && !self.has_glass,
        }
    }

    /// The faces of some bricks that can be seen, in the model's space, with their colours in the
    /// vertices. Each mesh comes with the colour of its material, which is white unless it glows.
    pub fn merge(&self, bricks: impl IntoIterator<Item = BrickId>) -> BTreeMap<Plastic, BrickMesh> {
        let mut meshes = BTreeMap::<_, BrickMesh>::new();
        for brick in bricks.into_iter().filter_map(|id| self.get(id)) {
            let (material, tint) = match brick.color.finish {
                Finish::Glow => (brick.color, Vec3::ONE),
                finish => {
                    (Plastic { rgb: crate::Rgb([255; 3]), finish }, brick.color.rgb.to_linear())
                }
            };
            // The corner that the pattern's cells are counted from, once it is turned.
            let (region, orientation) = (brick.region(), brick.variant.orientation);
            let corner = IVec3::select(
                orientation.apply(IVec3::ONE).cmpgt(IVec3::ZERO),
                region.min,
                region.max - 1,
            );
            let is_covered = |cover: Region| {
                cover.cells().all(|cell| self.covers(corner + orientation.apply(cell), brick.color))
            };
            let mesh = self.rules.mesh(brick.variant, self.shows_studs(brick));
            meshes.entry(material).or_default().append(mesh, brick.transform(), tint, is_covered);
        }
        meshes.retain(|_, mesh| mesh.triangle_count() > 0);
        meshes
    }
}
