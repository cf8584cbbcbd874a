//! Keeps what is drawn in step with a layout.

mod entities;
mod merged;

pub(super) use merged::{ChunkMesh, chunk_meshes};

use super::shared_assets::SharedAssets;
use crate::{Assembly, BrickId, Brickified, Bricks, Changes, Draw, Layout, Voxels};
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use entities::BrickEntities;
use merged::MergedChunks;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long each frame may spend on spawning the bricks of new builds. 1.5 ms by default.
///
/// Edits and frames of animation always show at once.
#[derive(Resource, Clone, Copy, Debug, Reflect)]
#[reflect(Resource, Default)]
pub struct SpawnBudget(pub Duration);

impl Default for SpawnBudget {
    fn default() -> Self {
        Self(Duration::from_micros(1500))
    }
}

#[derive(Default)]
pub(super) struct View {
    pub layers: Option<RenderLayers>,
    /// The build-up that the bricks are shown in, if it is under way.
    assembly: Option<Assembly>,
    entities: BrickEntities,
    chunks: MergedChunks,
    is_stale: bool,
    /// Whether `Brickified` is due once everything is shown.
    announces: bool,
}

impl View {
    pub fn entity(&self, brick: BrickId) -> Option<Entity> {
        self.entities.get(brick)
    }

    /// Every brick may have changed. A new build is shown little by little.
    pub fn replace(&mut self, merged: Vec<ChunkMesh>, is_new_build: bool) {
        self.entities.check_all(is_new_build);
        self.chunks.replace(merged);
        self.announces |= is_new_build;
        self.is_stale = true;
    }

    pub fn follow(&mut self, layout: &Layout, changes: Changes) {
        self.chunks.follow(layout, &changes);
        self.entities.check(changes.bricks);
        self.is_stale = true;
    }

    pub fn assembly(&self) -> Option<Assembly> {
        self.assembly
    }

    pub fn set_assembly(&mut self, assembly: Option<Assembly>) {
        self.assembly = assembly;
        self.entities.check_all(false);
        self.is_stale = true;
    }
}

/// What spawning needs besides the world.
struct Stage<'a> {
    model: Entity,
    root: Entity,
    layout: &'a Layout,
    layers: Option<RenderLayers>,
    shared: &'a mut SharedAssets,
}

impl Stage<'_> {
    fn material(
        &mut self,
        world: &mut World,
        color: crate::Plastic,
    ) -> MeshMaterial3d<StandardMaterial> {
        MeshMaterial3d(self.shared.material(color, &mut world.resource_mut()))
    }

    fn mesh(&mut self, world: &mut World, shape: &Arc<crate::BrickMesh>) -> (Mesh3d, Aabb) {
        let (mesh, bounds) = self.shared.mesh(shape, &mut world.resource_mut());
        (Mesh3d(mesh), bounds)
    }

    fn spawn(&self, world: &mut World, bundle: impl Bundle) -> Entity {
        match self.layers.clone() {
            Some(layers) => world.spawn((bundle, layers)).id(),
            None => world.spawn(bundle).id(),
        }
    }
}

/// This has the world to itself so that the budget measures the real cost of spawning.
pub(super) fn show(world: &mut World, models: &mut QueryState<(Entity, &Bricks)>) {
    let stale: Vec<_> = models
        .iter(world)
        .filter(|(_, bricks)| bricks.view.is_stale)
        .map(|(model, _)| model)
        .collect();
    if stale.is_empty() {
        return;
    }
    let (start, budget) = (Instant::now(), world.resource::<SpawnBudget>().0);
    let mut shared = std::mem::take(&mut *world.resource_mut::<SharedAssets>());
    shared.forget_unused();
    let mut finished = Vec::new();
    for model in stale {
        let Some(mut bricks) = world.get_mut::<Bricks>(model) else { continue };
        let (mut view, layout, root) = (
            std::mem::take(&mut bricks.bypass_change_detection().view),
            bricks.layout().clone(),
            bricks.root,
        );
        // Bricks that are on the move cannot be merged.
        let draw = Some(bricks.presentation.draw)
            .filter(|&draw| draw != Draw::Merged || view.assembly.is_none())
            .unwrap_or(Draw::Entities);
        if world.get_entity(root).is_ok() {
            let mut stage = Stage {
                model,
                root,
                layout: &layout,
                layers: view.layers.clone(),
                shared: &mut shared,
            };
            view.chunks.show(world, &mut stage, draw == Draw::Merged);
            view.is_stale = !view.entities.show(
                world,
                &mut stage,
                draw == Draw::Entities,
                view.assembly,
                || start.elapsed() < budget,
            );
        }
        if !view.is_stale && std::mem::take(&mut view.announces) {
            finished.push(Brickified {
                entity: model,
                bricks: layout.len(),
                voxels: world.get::<Voxels>(model).map_or(0, Voxels::count),
            });
        }
        if let Some(mut bricks) = world.get_mut::<Bricks>(model) {
            bricks.bypass_change_detection().view = view;
        }
    }
    *world.resource_mut::<SharedAssets>() = shared;
    finished.into_iter().for_each(|event| world.trigger(event));
}
