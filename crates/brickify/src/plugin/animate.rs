use super::job::{BrickifyProgress, Job, Purpose, SpareCore};
use super::source::Sources;
use super::start::Work;
use crate::{Bricks, Pose, Voxels};
use bevy::prelude::*;

/// Rebuilds a [`Brickify`](crate::Brickify) entity as its skins, morph targets and nodes move.
///
/// The grid and palette stay those of the first build, and bricks that still fit stay put. Each
/// pose is built in the background; poses that come while one is being built are skipped. A new
/// pose replaces any edits.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(LastFrame)]
pub struct Animated {
    /// Poses a second, for a stop-motion look. `None` by default: every frame.
    pub rate: Option<f32>,
}

#[derive(Component, Default)]
pub(super) struct LastFrame {
    /// The poses last built, and on which of the entity's builds.
    built: Option<(usize, Vec<Pose>)>,
    tick: f64,
}

pub(super) fn start_frame(
    mut commands: Commands,
    mut entities: Query<
        (Entity, &Animated, &mut LastFrame, &Work, &Voxels, &Bricks),
        Without<BrickifyProgress>,
    >,
    sources: Sources,
    time: Res<Time>,
) {
    for (entity, animated, mut last, work, voxels, bricks) in &mut entities {
        let tick = animated.rate.map(|rate| (time.elapsed_secs_f64() * f64::from(rate)).floor());
        let (Some(model), Some(recipe)) = (&work.model, &work.built) else { continue };
        if tick == Some(last.tick) || work.parts.is_empty() || !work.is_settled() {
            continue;
        }
        last.tick = tick.unwrap_or_default();
        let poses: Vec<_> = work.parts.iter().map(|&part| sources.pose(entity, part)).collect();
        let is_still = match &last.built {
            Some((build, shown)) if *build == bricks.build_count => *shown == poses,
            _ => work.keys.iter().map(|key| &key.pose).eq(&poses) && last.built.is_none(),
        };
        if !is_still {
            last.built = Some((bricks.build_count, poses.clone()));
            let (model, settings, previous) =
                (model.clone(), recipe.voxels, bricks.to_build(voxels));
            // A pose is soon done and is wanted at once, so it gets every core.
            let job = Job::spawn(
                bricks.presentation,
                &sources.meshes,
                SpareCore(false),
                move |progress| {
                    Ok((previous.reposed(&model.posed(&poses)?, settings, progress)?, None))
                },
            );
            commands.entity(entity).try_insert(BrickifyProgress { job, purpose: Purpose::Frame });
        }
    }
}
