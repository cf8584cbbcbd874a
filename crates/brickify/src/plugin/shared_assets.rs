use crate::{BrickMesh, Plastic};
use bevy::asset::StrongHandle;
use bevy::camera::primitives::{Aabb, MeshAabb};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Weak};

/// One mesh for each shape and one material for each colour, for as long as any brick has them.
#[derive(Resource, Default)]
pub(super) struct SharedAssets {
    /// By the hash of the geometry, so that separately compiled styles share too.
    meshes: HashMap<u64, (Weak<StrongHandle>, Aabb)>,
    /// The hash of each shape that is still in use, by its address.
    hashes: HashMap<usize, (Weak<BrickMesh>, u64)>,
    materials: HashMap<Plastic, (Weak<StrongHandle>, ())>,
}

impl SharedAssets {
    pub fn mesh(
        &mut self,
        shape: &Arc<BrickMesh>,
        assets: &mut Assets<Mesh>,
    ) -> (Handle<Mesh>, Aabb) {
        let (_, hash) = self.hashes.entry(Arc::as_ptr(shape) as usize).or_insert_with(|| {
            let bits: Vec<_> = shape
                .vertices
                .iter()
                .flat_map(|vertex| {
                    vertex.position.into_iter().chain(vertex.normal).chain(vertex.shade)
                })
                .map(f32::to_bits)
                .collect();
            (Arc::downgrade(shape), self.meshes.hasher().hash_one((bits, &shape.indices)))
        });
        shared(&mut self.meshes, *hash, || {
            let mesh = shape.to_mesh();
            let bounds = mesh.compute_aabb().unwrap_or_default();
            (assets.add(mesh), bounds)
        })
    }

    pub fn material(
        &mut self,
        color: Plastic,
        assets: &mut Assets<StandardMaterial>,
    ) -> Handle<StandardMaterial> {
        shared(&mut self.materials, color, || (assets.add(color), ())).0
    }

    pub fn forget_unused(&mut self) {
        self.meshes.retain(|_, (handle, _)| handle.strong_count() > 0);
        self.hashes.retain(|_, (shape, _)| shape.strong_count() > 0);
        self.materials.retain(|_, (handle, _)| handle.strong_count() > 0);
    }
}

fn shared<K: Eq + Hash, A: Asset, T: Copy>(
    known: &mut HashMap<K, (Weak<StrongHandle>, T)>,
    key: K,
    make: impl FnOnce() -> (Handle<A>, T),
) -> (Handle<A>, T) {
    if let Some((handle, extra)) =
        known.get(&key).and_then(|(handle, extra)| Some((handle.upgrade()?, *extra)))
    {
        return (Handle::Strong(handle), extra);
    }
    let (handle, extra) = make();
    if let Handle::Strong(strong) = &handle {
        known.insert(key, (Arc::downgrade(strong), extra));
    }
    (handle, extra)
}
