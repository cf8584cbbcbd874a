use super::job::{Output, Presentation, Purpose};
use super::view::View;
use crate::{BrickId, Build, Layout, Plastic, Progress, Proxy, Region, Timings, Voxels};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use std::sync::Arc;

/// The bricks of a brickified entity. The plugin adds it and keeps it up to date.
#[derive(Component)]
pub struct Bricks {
    layout: Arc<Layout>,
    proxy: Arc<Proxy>,
    timings: Timings,
    /// The revision of the voxels that they were laid on.
    revision: u64,
    pub(super) presentation: Presentation,
    /// The child that holds all our entities.
    pub(super) root: Entity,
    pub(super) view: View,
    /// Counts builds, but not frames of animation.
    pub(super) build_count: usize,
    /// The lowest layer of the last build: parts that stand on it do not fall.
    pub(super) ground: i32,
    /// Edited places, until they have been checked for parts that came off.
    pub(super) cuts: Vec<Region>,
    pub(super) stale_colliders: HashSet<IVec3>,
    pub(super) chunk_colliders: HashMap<IVec3, Entity>,
}

/// One brick. Its entity is used again for whichever brick next has its id.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct Brick {
    /// The entity with [`Bricks`] that owns it.
    pub model: Entity,
    /// Its name in that entity's [`Layout`].
    pub id: BrickId,
    /// The index of its pattern in the style.
    pub pattern: usize,
    /// Its colour.
    pub color: Plastic,
}

#[derive(Component, Default)]
#[require(Transform, Visibility)]
pub(super) struct BrickRoot;

impl Bricks {
    /// Which brick is where.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// The boxes of the collider.
    pub fn proxy(&self) -> &Proxy {
        &self.proxy
    }

    /// How long the last build or frame of animation took.
    pub fn timings(&self) -> Timings {
        self.timings
    }

    /// A brick's entity, if bricks are drawn as entities and it has been spawned.
    pub fn entity(&self, brick: BrickId) -> Option<Entity> {
        self.view.entity(brick).filter(|_| self.layout.get(brick).is_some())
    }

    /// The bricks with the entity's voxels, to save or keep. Nothing is copied.
    pub fn to_build(&self, voxels: &Voxels) -> Build {
        Build {
            voxels: voxels.clone(),
            proxy: self.proxy.clone(),
            layout: self.layout.clone(),
            timings: self.timings,
        }
    }

    pub(super) fn new(root: Entity, Output { build, presentation, .. }: &Output) -> Self {
        Self {
            layout: build.layout.clone(),
            proxy: build.proxy.clone(),
            timings: build.timings,
            revision: build.voxels.data.revision,
            presentation: *presentation,
            root,
            view: default(),
            build_count: 0,
            ground: 0,
            cuts: default(),
            stale_colliders: default(),
            chunk_colliders: default(),
        }
    }

    pub(super) fn replace(
        &mut self,
        Output { build, presentation, merged, .. }: &Output,
        purpose: Purpose,
    ) {
        (self.layout, self.proxy, self.timings) =
            (build.layout.clone(), build.proxy.clone(), build.timings);
        (self.revision, self.presentation) = (build.voxels.data.revision, *presentation);
        if purpose == Purpose::Build {
            self.ground = build.voxels.data.filled.cells().next().map_or(0, |lowest| lowest.y);
        }
        self.build_count += usize::from(purpose != Purpose::Frame);
        self.stale_colliders.clear();
        self.view.replace(merged.clone(), purpose != Purpose::Frame);
    }

    /// Lays again whatever has changed in `voxels`.
    pub(super) fn follow(&mut self, voxels: &mut Voxels) {
        let is_in_step = voxels.edited_from == self.revision;
        let mut edits = voxels.take_edits();
        if voxels.data.revision == self.revision {
            return;
        }
        *voxels = voxels.clone().with_cell_height(self.layout.rules().cell_height());
        self.revision = voxels.data.revision;
        if voxels.grid() != self.layout.grid() {
            let layout = self.layout.relaid(voxels, &Progress::default());
            self.layout = Arc::new(layout.expect("the rules and palette have served before"));
            self.stale_colliders.extend(self.proxy.chunks());
            self.proxy = Arc::new(Proxy::new(voxels));
            self.stale_colliders.extend(self.proxy.chunks());
            return self.view.replace(Vec::new(), false);
        }
        if !is_in_step {
            edits = vec![self.layout.region().union(voxels.region())];
        }
        for &edit in &edits {
            self.stale_colliders.extend(Arc::make_mut(&mut self.proxy).update(voxels, edit));
        }
        let changes = Arc::make_mut(&mut self.layout).update(voxels, &edits);
        self.view.follow(&self.layout, changes);
        self.cuts.extend(edits);
    }
}

pub(super) fn follow_edits(mut entities: Query<(&mut Voxels, &mut Bricks), Changed<Voxels>>) {
    for (mut voxels, mut bricks) in &mut entities {
        if voxels.data.revision != bricks.revision {
            bricks.follow(voxels.bypass_change_detection());
        }
    }
}
