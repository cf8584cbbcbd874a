use super::events::fail;
use super::job::{BrickifyProgress, Job, Presentation, Purpose, SpareCore};
use super::recipes::{Hold, Watched, loaded};
use crate::{Build, Draw};
use bevy::ecs::entity::EntityHashSet;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// Shows a `.bricks` file. The entity gets all that [`Brickify`](crate::Brickify) would give it.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Transform, Visibility)]
pub struct BakedBricks {
    /// The build to show.
    pub build: Handle<Build>,
    /// How the bricks are drawn. As one entity each by default.
    pub draw: Draw,
    /// Whether the entity gets the proxy as its `Collider`. On by default.
    pub collider: bool,
}

impl BakedBricks {
    /// The defaults, for a build.
    pub fn new(build: Handle<Build>) -> Self {
        Self { build, draw: default(), collider: true }
    }
}

pub(super) fn start(
    mut commands: Commands,
    entities: Query<(Entity, Ref<BakedBricks>)>,
    (builds, meshes, server): (Res<Assets<Build>>, Res<Assets<Mesh>>, Res<AssetServer>),
    spare_core: Res<SpareCore>,
    mut events: MessageReader<AssetEvent<Build>>,
    mut waiting: Local<EntityHashSet>,
) {
    let events: Vec<_> = events.read().collect();
    let mut jobs = HashMap::new();
    waiting.retain(|&entity| entities.contains(entity));
    for (entity, baked) in &entities {
        if !(waiting.remove(&entity)
            || baked.is_changed()
            || events.iter().any(|event| event.is_modified(&baked.build)))
        {
            continue;
        }
        match loaded(&baked.build, &builds, &server, &mut Watched::new()) {
            Ok(build) => {
                let (build, presentation) =
                    (build.clone(), Presentation { draw: baked.draw, collider: baked.collider });
                let job = jobs
                    .entry((baked.build.id(), baked.draw as u8, baked.collider))
                    .or_insert_with(|| {
                        Job::spawn(presentation, &meshes, *spare_core, |_| Ok((build, None)))
                    });
                commands
                    .entity(entity)
                    .try_insert(BrickifyProgress { job: job.clone(), purpose: Purpose::Build });
            }
            Err(Hold::Loading) => _ = waiting.insert(entity),
            Err(Hold::Failed(error)) => fail(&mut commands, entity, error),
        }
    }
}
