use super::collider::ChunkOf;
use crate::{BrickHit, BrickId, Bricks};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// Finds bricks from rays and points in the world, however they are drawn.
#[derive(SystemParam)]
pub struct BrickQuery<'w, 's> {
    models: Query<'w, 's, (Entity, &'static Bricks, &'static GlobalTransform)>,
    chunks: Query<'w, 's, &'static ChunkOf>,
}

impl BrickQuery<'_, '_> {
    /// The first brick along a ray, and the entity that it belongs to. Needs no physics.
    pub fn cast_ray(&self, ray: Ray3d) -> Option<(Entity, BrickHit)> {
        let hits = self.models.iter().filter_map(|(model, bricks, transform)| {
            let to_model = transform.affine().inverse();
            let direction = Dir3::new(to_model.transform_vector3(*ray.direction)).ok()?;
            let hit = bricks
                .layout()
                .cast_ray(Ray3d::new(to_model.transform_point3(ray.origin), direction))?;
            let (point, normal) = (
                transform.transform_point(hit.point),
                (to_model.matrix3.transpose() * hit.normal).normalize(),
            );
            Some((model, BrickHit { point, normal, distance: point.distance(ray.origin), ..hit }))
        });
        hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
    }

    /// The brick that Rapier hit, from the collider's entity and the point, and the entity that it
    /// belongs to. `None` if the collider is not a proxy.
    pub fn at_hit(&self, collider: Entity, point: Vec3) -> Option<(Entity, BrickId)> {
        let (model, bricks, transform) = self.models.get(self.model_of(collider)?).ok()?;
        Some((
            model,
            bricks.layout().brick_near(transform.affine().inverse().transform_point3(point))?.id,
        ))
    }

    /// The brickified entity that a collider belongs to. After an edit, its proxy is several children.
    pub fn model_of(&self, collider: Entity) -> Option<Entity> {
        Some(self.chunks.get(collider).map_or(collider, |chunk| chunk.0))
            .filter(|&model| self.models.contains(model))
    }
}
