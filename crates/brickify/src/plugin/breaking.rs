//! Knocks bricks out of models.

use super::collider::density;
use super::shared_assets::SharedAssets;
use crate::volume::cell_chance;
use crate::{Bricks, Brush, Debris, DebrisBudget, LaidBrick, Layout, Voxels};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

/// A loose brick's collider is this much of its size, so that it is not stuck in its own hole.
const CLEARANCE: f32 = 0.94;

/// Makes a brickified entity break where it is hit hard, and drop the parts that an edit cuts off.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Velocity, ReadMassProperties, ActiveEvents = ActiveEvents::COLLISION_EVENTS)]
pub struct Breakable {
    /// How fast something must hit it, in world units a second. 5 by default.
    pub speed: f32,
    /// How far from the hit bricks are knocked out, in cell widths. 3 by default.
    pub reach: f32,
}

impl Default for Breakable {
    fn default() -> Self {
        Self { speed: 5.0, reach: 3.0 }
    }
}

/// Trigger this to knock the bricks within a sphere out of a brickified entity, as Rapier bodies.
/// Parts that are cut off fall too. The entity need not be [`Breakable`].
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Shatter {
    /// The entity with [`Bricks`].
    pub entity: Entity,
    /// The sphere's centre, in the world.
    pub center: Vec3,
    /// Its radius, in world units.
    pub radius: f32,
    /// Added to the motion that the bricks inherit. They also spread out at about half its speed.
    pub velocity: Vec3,
}

/// Triggered on a brickified entity when something has come off it.
#[derive(EntityEvent, Clone, Debug)]
pub struct BricksBroke {
    /// The entity with [`Bricks`].
    pub entity: Entity,
    /// How many bricks it lost.
    pub bricks: usize,
    /// The new bodies: single bricks, or whole parts with [`Bricks`] of their own. The
    /// [`DebrisBudget`] may allow fewer than one for each brick.
    pub debris: Vec<Entity>,
}

#[derive(Resource, Default)]
pub(super) struct Blows {
    pub queued: Vec<Shatter>,
    /// The models that were struck in this frame.
    pub struck: Vec<Entity>,
}

pub(super) fn queue_blow(blow: On<Shatter>, mut blows: ResMut<Blows>) {
    blows.queued.push(*blow);
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Victim {
    pub entity: Entity,
    pub voxels: &'static mut Voxels,
    pub bricks: &'static mut Bricks,
    pub transform: &'static GlobalTransform,
    velocity: Option<&'static Velocity>,
    inertia: Option<&'static ReadMassProperties>,
    pub mass: Option<&'static ColliderMassProperties>,
    pub body: Option<&'static RigidBody>,
    pub breakable: Option<&'static Breakable>,
}

impl VictimItem<'_, '_> {
    /// What a new body at `point` takes over from the model.
    pub fn inheritance(&self, point: Vec3, push: Velocity) -> impl Bundle + use<> {
        let own = self.velocity.copied().unwrap_or_default();
        let centre = self.transform.translation()
            + self.transform.rotation()
                * self.inertia.map_or(Vec3::ZERO, |inertia| inertia.local_center_of_mass);
        let velocity = Velocity {
            linear: own.linear_velocity_at_point(point, centre) + push.linear,
            angular: own.angular + push.angular,
        };
        (RigidBody::Dynamic, velocity, Debris { model: self.entity, age: default() })
    }
}

pub(super) type DebrisSettings =
    (Friction, Restitution, CollisionGroups, SolverGroups, GravityScale);

pub(super) fn strike(
    mut commands: Commands,
    mut blows: ResMut<Blows>,
    mut victims: Query<Victim>,
    budget: Res<DebrisBudget>,
    (mut shared, mut meshes, mut materials): (
        ResMut<SharedAssets>,
        ResMut<Assets<Mesh>>,
        ResMut<Assets<StandardMaterial>>,
    ),
) {
    for blow in std::mem::take(&mut blows.queued) {
        let Ok(mut victim) = victims.get_mut(blow.entity) else { continue };
        let layout = victim.bricks.layout().clone();
        let center = victim.transform.affine().inverse().transform_point3(blow.center);
        let brush = Brush::Sphere {
            center,
            radius: blow.radius / victim.transform.scale().abs().max_element(),
        };
        let mut cells: Vec<_> = brush.cells(layout.grid(), layout.region()).collect();
        let mut ids: Vec<_> =
            cells.iter().filter_map(|&cell| layout.brick_at(cell)).map(|brick| brick.id).collect();
        ids.sort_unstable();
        ids.dedup();
        let knocked: Vec<_> = ids.into_iter().filter_map(|id| layout.get(id)).collect();
        // An addition takes the voxel that it rests on with it, or it would be placed again.
        cells.extend(knocked.iter().flat_map(|brick| brick.cells().chain([brick.anchor])));

        let (mass, push) = (
            density(victim.mass, &victim.bricks),
            if blow.velocity.is_finite() { blow.velocity } else { Vec3::ZERO },
        );
        let debris = knocked
            .iter()
            .step_by(knocked.len().div_ceil(budget.most.max(1)).max(1))
            .take(budget.most)
            .map(|&brick| {
                let transform =
                    victim.transform.mul_transform(brick.transform()).compute_transform();
                let random =
                    Vec3::from([0, 1, 2].map(|seed| cell_chance(brick.anchor, seed) - 0.5));
                let spread = ((transform.translation - blow.center).normalize_or_zero() + random)
                    * 0.5
                    * push.length();
                let tumble = random * (push.length() / transform.scale.x.abs()).min(20.0);
                let body = commands
                    .spawn((
                        victim.inheritance(
                            transform.translation,
                            Velocity { linear: push + spread, angular: tumble },
                        ),
                        transform,
                        brick_collider(brick, &layout),
                        mass,
                    ))
                    .id();
                if victim.bricks.presentation.draw != crate::Draw::Nothing {
                    let (mesh, _) =
                        shared.mesh(layout.rules().mesh(brick.variant, true), &mut meshes);
                    let layers = victim.bricks.view.layers.clone().unwrap_or_default();
                    commands.entity(body).insert((
                        Mesh3d(mesh),
                        MeshMaterial3d(shared.material(brick.color, &mut materials)),
                        layers,
                    ));
                }
                commands.entity(victim.entity).clone_components::<DebrisSettings>(body);
                body
            });
        let broke =
            BricksBroke { entity: blow.entity, bricks: knocked.len(), debris: debris.collect() };
        drop(layout);
        victim.voxels.carve_cells(cells);
        victim.bricks.follow(&mut victim.voxels);
        blows.struck.push(blow.entity);
        if broke.bricks > 0 {
            commands.trigger(broke);
        }
    }
}

/// In the space of the brick's mesh.
fn brick_collider(brick: LaidBrick, layout: &Layout) -> Collider {
    let (body, cell) = (brick.pattern.layers.body(), layout.grid().proportions());
    if brick.variant.is_full && brick.variant.cells.len() < body.volume() {
        let (turn_back, middle) = (
            brick.variant.orientation.rotation().inverse(),
            0.5 * (brick.variant.body.min + brick.variant.body.max).as_vec3(),
        );
        let half = 0.5 * CLEARANCE * cell;
        let cubes = brick.variant.cells.iter().map(|at| {
            (
                turn_back * ((at.as_vec3() + 0.5 - middle) * cell),
                Quat::IDENTITY,
                Collider::cuboid(half.x, half.y, half.z),
            )
        });
        return Collider::compound(cubes.collect());
    }
    let half = 0.5 * CLEARANCE * body.size().as_vec3() * cell;
    let corners = || {
        layout
            .rules()
            .mesh(brick.variant, false)
            .triangles()
            .flatten()
            .map(|corner| corner * CLEARANCE)
            .collect::<Vec<_>>()
    };
    (!brick.variant.is_full)
        .then(|| Collider::convex_hull(&corners()))
        .flatten()
        .unwrap_or_else(|| Collider::cuboid(half.x, half.y, half.z))
}
