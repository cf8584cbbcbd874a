//! A few meshes for each chunk.

use super::Stage;
use crate::proxy::CHUNK_BITS;
use crate::{Changes, Layout, Plastic, Region};
use bevy::asset::{AssetHandleProvider, RenderAssetUsages};
use bevy::camera::primitives::{Aabb, MeshAabb};
use bevy::camera::visibility::NoAutoAabb;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use rayon::prelude::*;

/// The bricks of one material whose first cells are in one chunk.
#[derive(Clone)]
pub(crate) struct ChunkMesh {
    chunk: IVec3,
    material: Plastic,
    mesh: Handle<Mesh>,
    bounds: Aabb,
}

type Built = (Vec<ChunkMesh>, Vec<(AssetId<Mesh>, Mesh)>);

/// Merges the chunks that touch `region`. The meshes have yet to be added to the assets.
pub(crate) fn chunk_meshes(
    layout: &Layout,
    region: Region,
    handles: &AssetHandleProvider,
) -> Built {
    merge(layout, region.coarse(CHUNK_BITS).cells().collect(), handles)
}

fn merge(layout: &Layout, chunks: Vec<IVec3>, handles: &AssetHandleProvider) -> Built {
    let meshes = chunks.into_par_iter().flat_map_iter(|chunk| {
        let cells = Region { min: chunk << CHUNK_BITS, max: (chunk + 1) << CHUNK_BITS };
        let own = layout.ids_in(cells).into_iter().filter(move |&id| {
            layout
                .get(id)
                .is_some_and(|brick| (brick.anchor + brick.variant.cells[0]) >> CHUNK_BITS == chunk)
        });
        layout.merge(own).into_iter().map(move |(material, merged)| {
            let (mut mesh, handle) = (merged.to_mesh(), handles.reserve_handle().typed::<Mesh>());
            mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
            (
                ChunkMesh {
                    chunk,
                    material,
                    mesh: handle.clone(),
                    bounds: mesh.compute_aabb().unwrap_or_default(),
                },
                (handle.id(), mesh),
            )
        })
    });
    meshes.unzip()
}

#[derive(Default)]
pub(super) struct MergedChunks {
    shown: Vec<(IVec3, Entity)>,
    /// Meshes from the background that are to replace all that is shown. If there are none, every
    /// chunk has to be merged here.
    replacement: Option<Vec<ChunkMesh>>,
    stale: HashSet<IVec3>,
}

impl MergedChunks {
    pub fn replace(&mut self, meshes: Vec<ChunkMesh>) {
        self.replacement = Some(meshes);
        self.stale.clear();
    }

    pub fn follow(&mut self, layout: &Layout, changes: &Changes) {
        let bricks =
            changes.bricks.iter().filter_map(|&id| layout.get(id)).map(|brick| brick.region());
        self.stale.extend(
            changes
                .regions
                .iter()
                .copied()
                .chain(bricks)
                .flat_map(|region| region.coarse(CHUNK_BITS).cells()),
        );
    }

    pub fn show(&mut self, world: &mut World, stage: &mut Stage, is_wanted: bool) {
        let replacement = self.replacement.take();
        let mut stale = std::mem::take(&mut self.stale);
        let outdated = self.shown.extract_if(.., |(chunk, _)| {
            !is_wanted || replacement.is_some() || stale.contains(chunk)
        });
        let mut spare: Vec<_> = outdated.map(|(_, entity)| entity).collect();
        if is_wanted {
            if replacement.as_ref().is_some_and(Vec::is_empty) {
                stale.extend(stage.layout.region().coarse(CHUNK_BITS).cells());
            }
            let mut assets = world.resource_mut::<Assets<Mesh>>();
            let (fresh, data) =
                merge(stage.layout, stale.iter().copied().collect(), &assets.get_handle_provider());
            data.into_iter().for_each(|(id, mesh)| _ = assets.insert(id, mesh));
            let ready =
                replacement.into_iter().flatten().filter(|mesh| !stale.contains(&mesh.chunk));
            for ChunkMesh { chunk, material, mesh, bounds } in ready.chain(fresh) {
                let looks = (Mesh3d(mesh), stage.material(world, material), bounds);
                let entity = match spare.pop().and_then(|entity| world.get_entity_mut(entity).ok())
                {
                    Some(mut entity) => entity.insert(looks).id(),
                    None => stage.spawn(world, (looks, NoAutoAabb, ChildOf(stage.root))),
                };
                self.shown.push((chunk, entity));
            }
        } else {
            self.replacement = Some(Vec::new());
        }
        spare.into_iter().for_each(|entity| _ = world.try_despawn(entity));
    }
}
