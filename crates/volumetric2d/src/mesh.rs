//! Gathers lights into batches, and writes each batch's pieces into a dynamic mesh.

mod triangulate;
mod uniform;

pub(crate) use triangulate::ATTRIBUTES;
pub(crate) use uniform::LightUniform;

use crate::update::{Emitter, Role};
use crate::{VisibilityPolygon, Volumetric2dSystems};
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::math::Rect;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use rayon::prelude::*;
use triangulate::Triangles;

/// The most lights in one draw call. One light's change uploads its whole batch.
pub(crate) const BATCH_SIZE: usize = 64;

/// What the members of a batch have in common.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BatchKey {
    pub role: Role,
    pub layers: RenderLayers,
    pub cookie: Option<AssetId<Image>>,
}

pub(crate) struct Batch {
    pub key: BatchKey,
    /// The holder of the batch's `Mesh2d`, which is hidden from Bevy's own passes.
    pub entity: Entity,
    /// `None` while there are no triangles, as Bevy refuses an empty mesh.
    pub mesh: Option<AssetId<Mesh>>,
    pub lights: Vec<LightUniform>,
    /// Counts the changes to `lights`.
    pub revision: u64,
    pub bounds: Rect,
    handle: Handle<Mesh>,
    members: Vec<Entity>,
    triangles: Triangles,
    lights_are_stale: bool,
    mesh_is_stale: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Batches {
    pub batches: Vec<Batch>,
    /// The index of each member's batch.
    places: HashMap<(Entity, Role), usize>,
}

pub(crate) fn plugin(app: &mut App) {
    let systems = (assign, rebuild).chain().run_if(resource_exists::<Assets<Mesh>>);
    app.init_resource::<Batches>()
        .add_systems(PostUpdate, systems.in_set(Volumetric2dSystems::Meshes));
}

impl Batches {
    fn leave(&mut self, entity: Entity, role: Role) {
        if let Some(index) = self.places.remove(&(entity, role)) {
            let batch = &mut self.batches[index];
            batch.members.retain(|&member| member != entity);
            (batch.lights_are_stale, batch.mesh_is_stale) = (true, true);
        }
    }

    fn join(
        &mut self,
        entity: Entity,
        key: BatchKey,
        new_mesh: impl FnOnce() -> (Entity, Handle<Mesh>),
    ) -> usize {
        let with_room = self
            .batches
            .iter()
            .position(|batch| batch.members.len() < BATCH_SIZE && batch.key == key);
        let index = with_room
            .or_else(|| self.batches.iter().position(|batch| batch.members.is_empty()))
            .unwrap_or_else(|| {
                let (entity, handle) = new_mesh();
                self.batches.push(Batch {
                    key: key.clone(),
                    entity,
                    handle,
                    mesh: None,
                    lights: default(),
                    revision: 0,
                    bounds: Rect::EMPTY,
                    members: default(),
                    triangles: default(),
                    lights_are_stale: true,
                    mesh_is_stale: true,
                });
                self.batches.len() - 1
            });
        self.places.insert((entity, key.role), index);
        let batch = &mut self.batches[index];
        batch.members.push(entity);
        (batch.key, batch.mesh_is_stale) = (key, true);
        index
    }
}

type Member<'a> = (Entity, &'a Emitter, Ref<'a, VisibilityPolygon>, Option<&'a RenderLayers>);

fn assign(
    mut commands: Commands,
    mut batches: ResMut<Batches>,
    meshes: Res<Assets<Mesh>>,
    changed: Query<
        Member,
        Or<(Changed<Emitter>, Changed<VisibilityPolygon>, Changed<RenderLayers>)>,
    >,
    all: Query<Member>,
    (mut removed, mut lost_layers): (RemovedComponents<Emitter>, RemovedComponents<RenderLayers>),
) {
    for entity in removed.read() {
        Role::BOTH.into_iter().for_each(|role| batches.leave(entity, role));
    }
    for (entity, emitter, polygon, layers) in
        changed.iter().chain(all.iter_many(lost_layers.read()))
    {
        for role in Role::BOTH {
            let Some(beam) =
                emitter.beam(role).filter(|_| role == Role::Light || emitter.has_fog_of_war)
            else {
                batches.leave(entity, role);
                continue;
            };
            let key = BatchKey {
                role,
                layers: layers.cloned().unwrap_or_default(),
                cookie: beam.look.cookie,
            };
            let place = batches
                .places
                .get(&(entity, role))
                .copied()
                .filter(|&index| batches.batches[index].key == key);
            let index = place.unwrap_or_else(|| {
                batches.leave(entity, role);
                batches.join(entity, key, || {
                    let mesh = meshes.reserve_handle();
                    (
                        commands
                            .spawn((
                                Name::new("Light batch"),
                                Mesh2d(mesh.clone()),
                                Visibility::Hidden,
                                NoFrustumCulling,
                            ))
                            .id(),
                        mesh,
                    )
                })
            });
            let batch = &mut batches.batches[index];
            batch.lights_are_stale = true;
            batch.mesh_is_stale |= polygon.is_changed();
        }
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
        let role = batch.key.role;
        let beams = || {
            members
                .iter_many(&batch.members)
                .filter_map(|(emitter, polygon)| Some((emitter.beam(role)?, polygon.sight(role))))
        };
        batch.lights.clear();
        batch.lights.extend(beams().map(|(beam, sight)| LightUniform::new(beam, sight)));
        batch.revision += 1;
        if batch.mesh_is_stale {
            batch.bounds = Rect::EMPTY;
            for ((beam, sight), light) in beams().zip(0..) {
                batch.triangles.add(sight, light);
                let range = Rect::from_center_half_size(
                    beam.source.origin.as_vec2(),
                    Vec2::splat(beam.source.radius as f32),
                );
                batch.bounds = batch.bounds.union(range);
            }
        }
    });
    for batch in stale {
        batch.lights_are_stale = false;
        if std::mem::take(&mut batch.mesh_is_stale) {
            batch.mesh = None;
            if let Some(mesh) = batch.triangles.take_mesh() {
                meshes.insert(&batch.handle, mesh)?;
                batch.mesh = Some(batch.handle.id());
            }
        }
    }
    Ok(())
}
