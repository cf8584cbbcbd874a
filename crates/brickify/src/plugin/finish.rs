//! Gives an entity its finished build, and takes it away again.

use super::bricks::{BrickRoot, Bricks};
use super::events::fail;
use super::job::{BrickifyProgress, Output, Purpose};
use super::start::Work;
use crate::Voxels;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;

/// What the user's entities had before the bricks took their place.
#[derive(Component, Default)]
pub(super) struct Replaced {
    pub collider: Option<Collider>,
    /// Meshes are hidden by taking them off every layer, which leaves `Visibility` to the user.
    layers: EntityHashMap<Option<RenderLayers>>,
}

pub(super) fn finish(
    mut commands: Commands,
    mut pending: Query<(Entity, &BrickifyProgress, Option<&mut Work>)>,
) {
    for (entity, progress, work) in &mut pending {
        let (job, purpose) = (progress.job.clone(), progress.purpose);
        let Some(result) = job.result() else { continue };
        commands.entity(entity).try_remove::<BrickifyProgress>();
        match (result, work) {
            // A frame may fail, as when a model is scaled to nothing. The last one stays.
            (Err(_), _) if purpose == Purpose::Frame => continue,
            (Err(error), _) => {
                fail(&mut commands, entity, error.clone());
                continue;
            }
            (Ok(output), Some(mut work)) if purpose != Purpose::Frame => {
                (work.built, work.model) =
                    (work.ordered.as_ref().map(|(recipe, _)| recipe.clone()), output.model.clone());
            }
            (Ok(_), _) => {}
        }
        commands.entity(entity).queue_silenced(move |mut entity: EntityWorldMut| {
            if let Some(Ok(output)) = job.result() {
                install(&mut entity, output, purpose);
            }
        });
    }
}

pub(super) fn install(entity: &mut EntityWorldMut, output: &Output, purpose: Purpose) {
    if let Ok(mut unsent) = output.unsent.lock() {
        let mut meshes = entity.resource_mut::<Assets<Mesh>>();
        unsent.drain(..).for_each(|(id, mesh)| _ = meshes.insert(id, mesh));
    }
    if !entity.contains::<Bricks>() {
        let (source, collider) = (entity.id(), entity.get::<Collider>().cloned());
        let root = entity.world_scope(|world| {
            world.spawn((BrickRoot, Name::new("Bricks"), ChildOf(source))).id()
        });
        entity.insert((Bricks::new(root, output), Replaced { collider, ..default() }));
    }
    // Voxels that were edited while their bricks were being laid stay, and the bricks catch up.
    let mut voxels = match entity.get::<Voxels>() {
        Some(own) if matches!(purpose, Purpose::Relay(revision) if revision != own.data.revision) => {
            own.clone()
        }
        _ => output.build.voxels.clone(),
    };
    voxels.take_edits();
    entity.insert(voxels);

    let Some(mut bricks) = entity.get_mut::<Bricks>() else { return };
    let (had_collider, chunks) =
        (bricks.presentation.collider, std::mem::take(&mut bricks.chunk_colliders));
    bricks.replace(output, purpose);
    entity.world_scope(|world| chunks.into_values().for_each(|chunk| _ = world.try_despawn(chunk)));
    match output.collider.clone().or_else(|| {
        entity.get::<Replaced>()?.collider.clone().filter(|_| !output.presentation.collider)
    }) {
        Some(collider) if output.presentation.collider || had_collider => {
            _ = entity.insert(collider)
        }
        None if had_collider => _ = entity.remove::<Collider>(),
        _ => {}
    }
    if purpose != Purpose::Frame {
        hide_source(entity);
    }
}

fn hide_source(entity: &mut EntityWorldMut) {
    let parts = entity.get::<Work>().map(|work| work.parts.clone()).unwrap_or_default();
    let Some(mut hidden) =
        entity.get_mut::<Replaced>().map(|mut replaced| std::mem::take(&mut replaced.layers))
    else {
        return;
    };
    let source = entity.id();
    let layers = entity.world_scope(|world| {
        hidden.retain(|&part, _| world.get_entity(part).is_ok());
        for &part in &parts {
            if let Ok(mut part) = world.get_entity_mut(part) {
                hidden.entry(part.id()).or_insert_with(|| part.get::<RenderLayers>().cloned());
                part.insert(RenderLayers::none());
            }
        }
        // The bricks are drawn on the entity's own layers, or else its first mesh's.
        let layers_of = |entity| {
            hidden
                .get(&entity)
                .cloned()
                .unwrap_or_else(|| world.get::<RenderLayers>(entity).cloned())
        };
        layers_of(source).or_else(|| layers_of(*parts.first()?))
    });
    entity
        .get_mut::<Replaced>()
        .into_iter()
        .zip([hidden])
        .for_each(|(mut replaced, hidden)| replaced.layers = hidden);
    entity
        .get_mut::<Bricks>()
        .into_iter()
        .zip([layers])
        .for_each(|(mut bricks, layers)| bricks.view.layers = layers);
}

pub(super) fn restore<C: Component>(removed: On<Remove, C>, mut commands: Commands) {
    commands.entity(removed.entity).queue_silenced(|mut entity: EntityWorldMut| {
        let keeps_voxels = entity.take::<Work>().is_some_and(|work| work.has_own_voxels);
        entity.remove::<BrickifyProgress>();
        if let Some((bricks, replaced)) = entity.take::<(Bricks, Replaced)>() {
            if bricks.presentation.collider {
                entity.remove::<Collider>();
                replaced.collider.into_iter().for_each(|collider| _ = entity.insert(collider));
            }
            if !keeps_voxels {
                entity.remove::<Voxels>();
            }
            entity.world_scope(|world| {
                _ = world.try_despawn(bricks.root);
                for (part, layers) in replaced.layers {
                    match (world.get_entity_mut(part), layers) {
                        (Ok(mut part), Some(layers)) => _ = part.insert(layers),
                        (Ok(mut part), None) => _ = part.remove::<RenderLayers>(),
                        (Err(_), _) => {}
                    }
                }
            });
        }
        // It may have been removed and added again before this ran.
        if entity.contains::<crate::Brickify>() {
            entity.insert(Work::default());
        }
    });
}
