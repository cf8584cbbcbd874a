//! Gathers lights into batches, and writes each batch's pieces into a dynamic mesh.

mod cookies;
mod stops;
mod triangulate;
mod uniform;
mod vertices;

pub(crate) use cookies::Cookies;
pub(crate) use uniform::LightUniform;
pub(crate) use vertices::attributes;

use crate::update::{Emitter, Role};
use crate::{VisibilityPolygon, Volumetric2dSystems};
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::Rect;
use bevy::prelude::*;
use rayon::prelude::*;
use smallvec::SmallVec;
use triangulate::Triangles;

/// The most lights in one draw call. One light's change uploads its whole batch.
pub(crate) const BATCH_SIZE: usize = 64;

/// What the members of a batch have in common.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BatchKey {
    pub role: Role,
    pub layers: RenderLayers,
    pub cookie: Option<AssetId<Image>>,
    pub is_soft: bool,
    /// For suns, which of their areas it draws.
    pub sun_area: Option<usize>,
}

pub(crate) struct Batch {
    pub key: BatchKey,
    /// `None` while there are no triangles, as Bevy refuses an empty mesh. No entity holds it, so
    /// a game can neither despawn nor save it by mistake.
    pub mesh: Option<Handle<Mesh>>,
    pub lights: Vec<LightUniform>,
    /// Counts the changes to `lights`.
    pub revision: u64,
    pub bounds: Rect,
    members: Vec<Entity>,
    triangles: Triangles,
    lights_are_stale: bool,
    mesh_is_stale: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Batches {
    /// A batch keeps its index for good.
    pub batches: Vec<Batch>,
    /// The indices of each member's batches.
    places: EntityHashMap<SmallVec<[usize; 2]>>,
}

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        (assign, rebuild).chain().run_if(resource_exists::<Assets<Mesh>>),
        cookies::convert.run_if(resource_exists::<Assets<Image>>),
    );
    app.init_resource::<Batches>()
        .init_resource::<Cookies>()
        .add_systems(PostUpdate, systems.chain().in_set(Volumetric2dSystems::Meshes));
}

impl Batches {
    /// Makes an entity a member of one batch for each key, and of no other.
    fn place(&mut self, entity: Entity, keys: &[BatchKey], has_new_polygon: bool) {
        let Self { batches, places } = self;
        let own = places.entry(entity).or_default();
        own.retain(|&mut index| {
            let batch = &mut batches[index];
            let stays = keys.contains(&batch.key);
            if !stays {
                batch.members.retain(|&member| member != entity);
            }
            batch.lights_are_stale = true;
            batch.mesh_is_stale |= has_new_polygon || !stays;
            stays
        });
        for key in keys {
            if own.iter().all(|&index| batches[index].key != *key) {
                own.push(join(batches, entity, key));
            }
        }
        if keys.is_empty() {
            places.remove(&entity);
        }
    }
}

fn join(batches: &mut Vec<Batch>, entity: Entity, key: &BatchKey) -> usize {
    let with_room = batches.iter().position(|it| it.members.len() < BATCH_SIZE && it.key == *key);
    let index = with_room
        .or_else(|| batches.iter().position(|batch| batch.members.is_empty()))
        .unwrap_or_else(|| {
            batches.push(Batch {
                key: key.clone(),
                mesh: None,
                lights: default(),
                revision: 0,
                bounds: Rect::EMPTY,
                members: default(),
                triangles: default(),
                lights_are_stale: true,
                mesh_is_stale: true,
            });
            batches.len() - 1
        });
    let batch = &mut batches[index];
    batch.members.push(entity);
    (batch.key, batch.lights_are_stale, batch.mesh_is_stale) = (key.clone(), true, true);
    index
}

type Member<'a> = (Entity, &'a Emitter, Ref<'a, VisibilityPolygon>, Option<&'a RenderLayers>);

fn assign(
    mut batches: ResMut<Batches>,
    changed: Query<Member, (Or<(Changed<Emitter>, Changed<RenderLayers>)>, Allow<Disabled>)>,
    all: Query<Member>,
    (mut removed, mut lost_layers): (RemovedComponents<Emitter>, RemovedComponents<RenderLayers>),
    mut keys: Local<Vec<BatchKey>>,
) {
    removed.read().for_each(|entity| batches.place(entity, &[], true));
    for (entity, emitter, polygon, layers) in
        changed.iter().chain(all.iter_many(lost_layers.read()))
    {
        keys.clear();
        for role in Role::BOTH.into_iter().filter(|&it| it == Role::Light || emitter.has_fog_of_war)
        {
            let Some(beam) = emitter.beam(role) else { continue };
            let key = |sun_area| BatchKey {
                role,
                layers: layers.cloned().unwrap_or_default(),
                cookie: beam.look.cookie,
                is_soft: beam.source.softness > 0.0,
                sun_area,
            };
            match beam.is_sun() {
                true => keys.extend((0..emitter.sun_areas.len()).map(Some).map(key)),
                false => keys.push(key(None)),
            }
        }
        batches.place(entity, &keys, polygon.is_changed());
    }
}

fn rebuild(
    mut batches: ResMut<Batches>,
    mut meshes: ResMut<Assets<Mesh>>,
    members: Query<(&Emitter, &VisibilityPolygon)>,
) -> Result {
    let mut stale: Vec<_> =
        batches.batches.iter_mut().filter(|batch| batch.lights_are_stale).collect();
    stale.par_iter_mut().for_each(|batch| {
        let (role, area) = (batch.key.role, batch.key.sun_area.unwrap_or(0));
        let beams = || {
            let members = members.iter_many(&batch.members);
            members.filter_map(|(it, polygon)| it.beam(role).zip(polygon.sight(role, area)))
        };
        batch.lights.clear();
        batch.lights.extend(beams().map(|(beam, sight)| LightUniform::new(beam, sight)));
        batch.revision += 1;
        if batch.mesh_is_stale {
            batch.bounds = Rect::EMPTY;
            for ((_, sight), light) in beams().zip(0..).filter(|((_, sight), _)| !sight.is_dark()) {
                batch.triangles.add(sight, light);
                let (origin, radius) = (sight.source().origin, sight.source().radius as f32);
                let range = Rect::from_center_half_size(origin.as_vec2(), Vec2::splat(radius));
                batch.bounds = batch.bounds.union(range);
            }
        }
    });
    for batch in stale {
        batch.lights_are_stale = false;
        if !std::mem::take(&mut batch.mesh_is_stale) {
            continue;
        }
        if let Some(mesh) = batch.triangles.take_mesh() {
            let handle = batch.mesh.get_or_insert_with(|| meshes.reserve_handle());
            meshes.insert(handle.id(), mesh)?;
        } else if let Some(handle) = batch.mesh.take() {
            meshes.remove(&handle);
        }
    }
    Ok(())
}
