//! Notices when an entity's settings, source or assets have changed.

use super::recipes::{CompiledStyles, Watched};
use super::source::{Opening, PartKey, Sources};
use super::start::{SharedJobs, Stale, Work};
use crate::{BrickStyle, Brickify, ColorPalette, Pattern};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstance;

#[derive(SystemParam)]
pub(super) struct AssetChanges<'w, 's> {
    styles: MessageReader<'w, 's, AssetEvent<BrickStyle>>,
    patterns: MessageReader<'w, 's, AssetEvent<Pattern>>,
    palettes: MessageReader<'w, 's, AssetEvent<ColorPalette>>,
    meshes: MessageReader<'w, 's, AssetEvent<Mesh>>,
    materials: MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
    images: MessageReader<'w, 's, AssetEvent<Image>>,
}

impl AssetChanges<'_, '_> {
    /// The assets that were modified, and those that were added.
    fn read(&mut self) -> [Watched; 2] {
        fn note<A: Asset>(
            events: &mut MessageReader<AssetEvent<A>>,
            [modified, added]: &mut [Watched; 2],
        ) {
            for event in events.read() {
                match event {
                    AssetEvent::Modified { id } => modified.insert(id.untyped()),
                    AssetEvent::Added { id } => added.insert(id.untyped()),
                    _ => false,
                };
            }
        }
        let mut sets = default();
        note(&mut self.styles, &mut sets);
        note(&mut self.patterns, &mut sets);
        note(&mut self.palettes, &mut sets);
        note(&mut self.meshes, &mut sets);
        note(&mut self.materials, &mut sets);
        note(&mut self.images, &mut sets);
        sets
    }
}

pub(super) fn notice(
    mut entities: Query<(
        Ref<Brickify>,
        &mut Work,
        Option<Ref<WorldInstance>>,
        Option<Ref<Mesh3d>>,
        Option<Ref<Opening>>,
    )>,
    mut changes: AssetChanges,
    sources: Sources,
    (mut compiled, mut shared): (ResMut<CompiledStyles>, ResMut<SharedJobs>),
) {
    let [modified, added] = changes.read();
    compiled.forget(&modified);
    shared.forget(&modified);
    for (settings, mut work, scene, mesh, opening) in &mut entities {
        // An asset that turns up matters only to an entity that failed for want of it.
        let has_changed = |watched: &Watched| {
            !watched.is_disjoint(&modified)
                || (work.ordered.is_none() && !watched.is_disjoint(&added))
        };
        let is_swapped = |(&part, key): (&Entity, &PartKey)| {
            sources.assets_of(part) != Some((&key.mesh, key.material.as_ref()))
        };
        let is_new = scene.is_some_and(|scene| scene.is_changed())
            || mesh.is_some_and(|mesh| mesh.is_added())
            || opening.is_some_and(|opening| opening.is_changed());
        if is_new
            || has_changed(&work.source_assets)
            || work.parts.iter().zip(&work.keys).any(is_swapped)
        {
            work.stale = Stale::Source;
        } else if work.stale == Stale::Nothing
            && (settings.is_changed() || has_changed(&work.recipe_assets))
        {
            work.stale = if work.ordered.is_some() { Stale::Settings } else { Stale::Source };
        }
    }
}
