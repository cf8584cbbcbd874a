//! Starts the builds that are needed, keeping as much of the last as it can.

use super::events::fail;
use super::finish::Replaced;
use super::job::{BrickifyProgress, Job, Presentation, Purpose, SpareCore};
use super::recipes::{Hold, Recipes, Watched};
use super::source::{PartKey, Sources};
use crate::pipeline::timed;
use crate::{Brickify, BrickifyError, Bricks, Build, Draw, Model, Recipe, Voxels};
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use std::sync::{Arc, Weak};

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Stale {
    Nothing,
    Settings,
    #[default]
    Source,
}

/// What a `Brickify` entity was last asked to be built from.
#[derive(Component, Default)]
pub(super) struct Work {
    pub stale: Stale,
    pub source_assets: Watched,
    pub recipe_assets: Watched,
    /// The entities with the source's meshes, and what they held.
    pub parts: Vec<Entity>,
    pub keys: Vec<PartKey>,
    /// The last order given, and the one that the entity's voxels came from.
    pub ordered: Option<(Recipe, Presentation)>,
    pub built: Option<Recipe>,
    pub model: Option<Arc<Model>>,
    /// Keeps the result there for entities that ask for the same later.
    pub job: Option<Arc<Job>>,
    /// Whether the source is the user's own `Voxels`.
    pub has_own_voxels: bool,
    /// Why the present settings could not be ordered, so that it is reported only once.
    refusal: Option<BrickifyError>,
}

impl Work {
    pub fn is_settled(&self) -> bool {
        self.stale == Stale::Nothing && self.built.is_some()
    }
}

/// Builds that entities with the same source and settings can share.
#[derive(Resource, Default)]
pub(super) struct SharedJobs(Vec<SharedJob>);

impl SharedJobs {
    pub fn forget(&mut self, changed: &Watched) {
        self.0.retain(|entry| entry.job.strong_count() > 0 && entry.assets.is_disjoint(changed));
    }
}

struct SharedJob {
    keys: Vec<PartKey>,
    order: (Recipe, Presentation),
    assets: Watched,
    job: Weak<Job>,
}

type Subject<'a> = (
    Entity,
    &'a Brickify,
    &'a mut Work,
    (Option<&'a Voxels>, Has<Bricks>),
    (Option<&'a Collider>, Option<&'a Replaced>),
);

pub(super) fn start(
    mut commands: Commands,
    mut entities: Query<Subject>,
    sources: Sources,
    mut recipes: Recipes,
    mut shared: ResMut<SharedJobs>,
    spare_core: Res<SpareCore>,
) {
    for (entity, settings, mut work, (voxels, has_bricks), (collider, replaced)) in &mut entities {
        if work.stale == Stale::Nothing {
            continue;
        }
        work.has_own_voxels |= voxels.is_some() && !has_bricks;
        let collider = replaced.map_or(collider, |replaced| replaced.collider.as_ref());
        match order(
            Request { entity, settings, voxels, collider, spare_core: *spare_core },
            &mut work,
            &sources,
            &mut recipes,
            &mut shared,
        ) {
            Ok(None) => {}
            Ok(Some(progress)) => {
                work.refusal = None;
                commands.entity(entity).try_insert(progress);
            }
            Err(hold) => {
                (work.ordered, work.job) = (None, None);
                commands.entity(entity).try_remove::<BrickifyProgress>();
                let Hold::Failed(error) = hold else { continue };
                if work.refusal.replace(error.clone()).as_ref() != Some(&error) {
                    fail(&mut commands, entity, error);
                }
            }
        }
        work.stale = Stale::Nothing;
    }
}

struct Request<'a> {
    entity: Entity,
    settings: &'a Brickify,
    voxels: Option<&'a Voxels>,
    collider: Option<&'a Collider>,
    spare_core: SpareCore,
}

/// Starts or joins a job, unless the last order still stands.
fn order(
    request: Request,
    work: &mut Work,
    sources: &Sources,
    recipes: &mut Recipes,
    shared: &mut SharedJobs,
) -> Result<Option<BrickifyProgress>, Hold> {
    if work.stale == Stale::Source {
        (work.ordered, work.built, work.model) = (None, None, None);
        work.source_assets.clear();
        work.keys.clear();
        work.parts = sources.find(request.entity, &mut work.source_assets)?;
        work.keys.extend(work.parts.iter().filter_map(|&part| sources.key(request.entity, part)));
        sources.check(&work.keys, &mut work.source_assets)?;
    }
    work.recipe_assets.clear();
    let presentation =
        Presentation { draw: request.settings.draw, collider: request.settings.collider };
    let order = (recipes.resolve(request.settings, &mut work.recipe_assets)?, presentation);
    if work.ordered.as_ref() == Some(&order) {
        return Ok(None);
    }
    let recipe = order.0.clone();
    let keeps_voxels = (work.has_own_voxels && work.parts.is_empty())
        || work.built.as_ref().is_some_and(|built| built.shares_voxels_with(&recipe));
    let twin = || {
        shared
            .0
            .iter()
            .filter(|entry| entry.order == order && entry.keys == work.keys)
            .find_map(|entry| entry.job.upgrade())
    };

    let (job, purpose) = if let Some(voxels) = request.voxels.filter(|_| keeps_voxels).cloned() {
        let (model, purpose) = (work.model.clone(), Purpose::Relay(voxels.data.revision));
        (
            Job::spawn(presentation, &sources.meshes, request.spare_core, move |progress| {
                Ok((Build::from_voxels(voxels, &recipe, progress)?, model))
            }),
            purpose,
        )
    } else if let Some(job) = twin() {
        (job, Purpose::Build)
    } else {
        let read = reader(&request, work, sources)?;
        let job = Job::spawn(presentation, &sources.meshes, request.spare_core, move |progress| {
            let (model, time) = timed(read);
            let (model, mut build) = model.and_then(|model| {
                Build::new(&model, &recipe, progress).map(|build| (model, build))
            })?;
            build.timings.collider = time;
            Ok((build, Some(model)))
        });
        if !work.keys.is_empty() {
            shared.0.push(SharedJob {
                keys: work.keys.clone(),
                order: order.clone(),
                assets: work.source_assets.clone(),
                job: Arc::downgrade(&job),
            });
        }
        (job, Purpose::Build)
    };
    (work.ordered, work.job) =
        (Some(order), Some(job.clone()).filter(|_| purpose == Purpose::Build));
    Ok(Some(BrickifyProgress { job, purpose }))
}

/// Gathers what another thread needs to make the model.
fn reader(
    request: &Request,
    work: &mut Work,
    sources: &Sources,
) -> Result<Box<dyn FnOnce() -> Result<Arc<Model>, BrickifyError> + Send>, Hold> {
    if let Some(model) = work.model.clone() {
        return Ok(Box::new(|| Ok(model)));
    }
    if let Some(collider) = request.collider.filter(|_| work.parts.is_empty()).cloned() {
        let color = sources.color_of(request.entity, &mut work.source_assets)?;
        return Ok(Box::new(move || Model::from_collider(collider, color).map(Arc::new)));
    }
    let parts = sources.parts(&work.parts, &work.keys)?;
    let unpainted = parts.iter().zip(&work.keys).find(|(_, key)| key.material.is_none());
    if let Some((part, _)) = unpainted.filter(|_| request.settings.draw != Draw::Nothing) {
        warn!(
            "mesh {} of {} has no StandardMaterial or SourceMaterial, so it is taken to be white",
            part.name, request.entity
        );
    }
    Ok(Box::new(|| Model::new(parts).map(Arc::new)))
}
