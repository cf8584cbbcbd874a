//! Finds the meshes under an entity, with their materials and poses.

use super::bricks::BrickRoot;
use super::recipes::{Hold, Watched, loaded};
use crate::{BakedBricks, Brickify, BrickifyError, ModelPart, Paint, Pose};
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::world_serialization::{WorldInstance, WorldInstanceSpawner};
use std::sync::Arc;

/// On a mesh, the material that its bricks take their colours from, in place of its own.
///
/// A mesh that is drawn with your own shader needs one, as only a `StandardMaterial` can be read.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct SourceMaterial(pub Handle<StandardMaterial>);

/// One mesh of a source. Entities whose parts are equal have the same model.
#[derive(Clone, PartialEq)]
pub(super) struct PartKey {
    pub mesh: Handle<Mesh>,
    pub material: Option<Handle<StandardMaterial>>,
    pub pose: Pose,
}

/// On an entity whose scene is not known yet: nothing while it may still come, or else why not.
#[derive(Component)]
pub(super) struct Opening(pub Option<BrickifyError>);

#[derive(SystemParam)]
pub(super) struct Sources<'w, 's> {
    server: Res<'w, AssetServer>,
    pub meshes: Res<'w, Assets<Mesh>>,
    materials: Res<'w, Assets<StandardMaterial>>,
    images: Res<'w, Assets<Image>>,
    scenes: Option<Res<'w, Assets<WorldAsset>>>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
    bindposes: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
    children: Query<'w, 's, &'static Children>,
    /// Our own entities, and models that have bricks of their own.
    excluded: Query<'w, 's, (), Or<(With<BrickRoot>, With<Brickify>, With<BakedBricks>)>>,
    visibilities: Query<'w, 's, &'static Visibility>,
    places: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    scene_roots: Query<'w, 's, (&'static WorldAssetRoot, Option<&'static WorldInstance>)>,
    drawn: Query<'w, 's, &'static Mesh3d>,
    painted:
        Query<'w, 's, AnyOf<(&'static SourceMaterial, &'static MeshMaterial3d<StandardMaterial>)>>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
    morphs: Query<'w, 's, (Option<&'static MeshMorphWeights>, Option<&'static MorphWeights>)>,
    names: Query<'w, 's, &'static Name>,
    opening: Query<'w, 's, &'static Opening>,
}

impl Sources<'_, '_> {
    /// The entities with a mesh, once every scene among them has spawned.
    pub fn find(&self, root: Entity, watched: &mut Watched) -> Result<Vec<Entity>, Hold> {
        let (mut found, mut open) = (Vec::new(), vec![root]);
        while let Some(entity) = open.pop() {
            if let Ok(Opening(failure)) = self.opening.get(entity) {
                return Err(failure.clone().map_or(Hold::Loading, Hold::Failed));
            }
            if let (Ok((scene, instance)), Some(scenes), Some(spawner)) =
                (self.scene_roots.get(entity), &self.scenes, &self.spawner)
            {
                loaded(&scene.0, scenes, &self.server, watched)?;
                instance
                    .filter(|instance| spawner.instance_is_ready(***instance))
                    .ok_or(Hold::Loading)?;
            }
            found.extend(self.drawn.contains(entity).then_some(entity));
            let counts = |&child: &Entity| {
                !self.excluded.contains(child)
                    && self.visibilities.get(child) != Ok(&Visibility::Hidden)
            };
            open.extend(self.children.relationship_sources::<Children>(entity).filter(counts));
        }
        Ok(found)
    }

    /// `None` if the entity has lost its mesh.
    pub fn assets_of(
        &self,
        entity: Entity,
    ) -> Option<(&Handle<Mesh>, Option<&Handle<StandardMaterial>>)> {
        Some((&self.drawn.get(entity).ok()?.0, self.material_of(entity)))
    }

    fn material_of(&self, entity: Entity) -> Option<&Handle<StandardMaterial>> {
        let (stand_in, own) = self.painted.get(entity).ok()?;
        stand_in.map(|material| &material.0).or(own.map(|material| &material.0))
    }

    pub fn key(&self, root: Entity, entity: Entity) -> Option<PartKey> {
        let (mesh, material) = self.assets_of(entity)?;
        Some(PartKey {
            mesh: mesh.clone(),
            material: material.cloned(),
            pose: self.pose(root, entity),
        })
    }

    pub fn pose(&self, root: Entity, entity: Entity) -> Pose {
        let joints = self.skins.get(entity).ok().and_then(|skin| {
            let bindposes = self.bindposes.as_ref()?.get(&skin.inverse_bindposes)?;
            Some(
                skin.joints
                    .iter()
                    .zip(bindposes.iter())
                    .map(|(&joint, &bindpose)| {
                        self.relative(root, joint) * Affine3A::from_mat4(bindpose)
                    })
                    .collect(),
            )
        });
        let morph_weights = match self.morphs.get(entity) {
            Ok((Some(MeshMorphWeights::Value { weights }), _)) => weights.as_slice(),
            Ok((Some(MeshMorphWeights::Reference(holder)), _)) => self
                .morphs
                .get(*holder)
                .ok()
                .and_then(|(_, shared)| shared)
                .map_or(&[][..], MorphWeights::weights),
            _ => &[],
        };
        Pose {
            transform: self.relative(root, entity),
            joints: joints.unwrap_or_default(),
            morph_weights: morph_weights.to_vec(),
        }
    }

    /// From an entity's space to the root's. Global transforms are a frame old here, and would be
    /// of no use while the root is scaled to nothing.
    fn relative(&self, root: Entity, mut entity: Entity) -> Affine3A {
        let mut transform = Affine3A::IDENTITY;
        while entity != root {
            let (local, parent) = self.places.get(entity).unwrap_or((&Transform::IDENTITY, None));
            transform = local.compute_affine() * transform;
            match parent {
                Some(parent) => entity = parent.parent(),
                None if root == Entity::PLACEHOLDER => break,
                None => return self.relative(Entity::PLACEHOLDER, root).inverse() * transform,
            }
        }
        transform
    }

    /// Holds until every mesh, material and texture of the parts is there.
    pub fn check(&self, keys: &[PartKey], watched: &mut Watched) -> Result<(), Hold> {
        let nothing = Arc::new(Image::default_uninit());
        keys.iter().try_for_each(|key| {
            loaded(&key.mesh, &self.meshes, &self.server, watched)?;
            self.paint(key, watched, |_, _| nothing.clone()).map(drop)
        })
    }

    /// Copies the parts' assets, each once, for another thread.
    pub fn parts(&self, entities: &[Entity], keys: &[PartKey]) -> Result<Vec<ModelPart>, Hold> {
        let (mut meshes, mut images, mut watched) =
            (HashMap::new(), HashMap::new(), Watched::new());
        let part = |(&entity, key): (&Entity, &PartKey)| {
            let mesh = loaded(&key.mesh, &self.meshes, &self.server, &mut watched)?;
            Ok(ModelPart {
                name: self
                    .names
                    .get(entity)
                    .map_or_else(|_| entity.to_string(), |name| format!("\"{name}\"")),
                mesh: meshes.entry(key.mesh.id()).or_insert_with(|| Arc::new(mesh.clone())).clone(),
                paint: self.paint(key, &mut watched, |id, image| {
                    images.entry(id).or_insert_with(|| Arc::new(image.clone())).clone()
                })?,
                pose: key.pose.clone(),
            })
        };
        entities.iter().zip(keys).map(part).collect()
    }

    /// The base colour of an entity's material, for a source that is a collider.
    pub fn color_of(&self, entity: Entity, watched: &mut Watched) -> Result<Color, Hold> {
        let material = self
            .material_of(entity)
            .map(|material| loaded(material, &self.materials, &self.server, watched));
        Ok(material.transpose()?.map_or(Color::WHITE, |material| material.base_color))
    }

    fn paint(
        &self,
        key: &PartKey,
        watched: &mut Watched,
        mut share: impl FnMut(AssetId<Image>, &Image) -> Arc<Image>,
    ) -> Result<Paint, Hold> {
        let Some(material) = &key.material else { return Ok(Color::WHITE.into()) };
        let material = loaded(material, &self.materials, &self.server, watched)?;
        Paint::from_material(material, |image| {
            Ok(share(image.id(), loaded(image, &self.images, &self.server, watched)?))
        })
    }
}
