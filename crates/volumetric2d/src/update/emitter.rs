//! Reads every kind of light and viewer into one form.

use super::polygons::VisibilityPolygon;
use super::sun_areas::{SunArea, SunAreas};
use crate::geometry::{Projection, Source};
use crate::invalid::{self, Faults, Invalid};
use crate::look::{Cone, Look};
use crate::{
    DirectionalLight2d, Falloff, FieldOfView2d, OccluderLayers, PointLight2d, SpotLight2d,
};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::math::DVec2;
use bevy::prelude::*;
use smallvec::SmallVec;
use std::f32::consts::PI;

/// One entity can both shine and see, as a player with a torch does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Light,
    Viewer,
}

impl Role {
    pub const BOTH: [Self; 2] = [Self::Light, Self::Viewer];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Beam {
    pub source: Source,
    pub blocked_by: OccluderLayers,
    pub look: Look,
}

impl Beam {
    pub fn is_sun(&self) -> bool {
        self.source.projection == Projection::Parallel
    }
}

#[derive(Component, Default)]
#[require(VisibilityPolygon, Transform, Visibility)]
pub(crate) struct Emitter {
    /// By [`Role`]; `None` where the entity is off, or has no valid component for it.
    beams: [Option<Beam>; 2],
    pub is_viewer: bool,
    pub has_fog_of_war: bool,
    /// Where its light is needed, if it is a sun.
    pub sun_areas: Vec<SunArea>,
    pub ancestors: SmallVec<[Entity; 2]>,
}

impl Emitter {
    pub fn beam(&self, role: Role) -> Option<&Beam> {
        self.beams[role as usize].as_ref()
    }
}

/// Has an entity described again when it loses a component.
pub(crate) fn touch_emitter(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut emitter) = world.get_mut::<Emitter>(context.entity) {
        emitter.set_changed();
    }
}

pub(super) fn describe(
    mut emitters: Query<
        (
            Entity,
            &mut Emitter,
            (&GlobalTransform, &InheritedVisibility, Has<Disabled>),
            (
                Option<&PointLight2d>,
                Option<&SpotLight2d>,
                Option<&DirectionalLight2d>,
                Option<&FieldOfView2d>,
            ),
        ),
        Or<(
            Changed<Emitter>,
            Changed<GlobalTransform>,
            Changed<InheritedVisibility>,
            Changed<PointLight2d>,
            Changed<SpotLight2d>,
            Changed<FieldOfView2d>,
            With<DirectionalLight2d>,
        )>,
    >,
    sun_areas: Res<SunAreas>,
    mut faults: Local<[Faults; 2]>,
) {
    for (entity, mut emitter, (transform, visible, is_disabled), parts) in &mut emitters {
        let (point, spot, sun, viewer) = parts;
        let sun = sun.filter(|_| point.is_none());
        let light = point
            .map(|point| lamp_beam(point, spot, transform))
            .or_else(|| Some(sun_beam(sun?, transform)))
            .and_then(|beam| faults[Role::Light as usize].report(entity, "light", beam));
        let view =
            viewer.filter(|it| it.radius != 0.0 && it.half_angle != 0.0).and_then(|viewer| {
                faults[Role::Viewer as usize].report(entity, "viewer", view_beam(viewer, transform))
            });
        // Hiding a guard puts out his torch, but does not blind him.
        let beams = if is_disabled { [None; 2] } else { [light.filter(|_| visible.get()), view] };
        let has_fog_of_war = viewer.is_some_and(|viewer| viewer.fog_of_war);
        let areas = if sun.is_some() { &sun_areas.areas[..] } else { &[] };
        if (emitter.beams, emitter.is_viewer, emitter.has_fog_of_war, &emitter.sun_areas[..])
            != (beams, viewer.is_some(), has_fog_of_war, areas)
        {
            let emitter = &mut *emitter;
            (emitter.beams, emitter.is_viewer) = (beams, viewer.is_some());
            emitter.has_fog_of_war = has_fog_of_war;
            areas.clone_into(&mut emitter.sun_areas);
        }
    }
}

/// The position, the way that +x points, and −1 if the transform mirrors.
fn pose(transform: &GlobalTransform) -> Result<(Vec2, Vec2, f32), Invalid> {
    let planar = invalid::planar(transform)?;
    let handedness = if planar.matrix2.determinant() < 0.0 { -1.0 } else { 1.0 };
    Ok((planar.translation, planar.x_axis.normalize_or(Vec2::X), handedness))
}

fn point_source(
    transform: &GlobalTransform,
    radius: f32,
    half_angle: f32,
    source_radius: f32,
    wall_depth: f32,
) -> Result<(Source, Look), Invalid> {
    let (origin, facing, handedness) = pose(transform)?;
    let source = Source {
        softness: invalid::non_negative("source_radius", source_radius)?.into(),
        wall_depth: invalid::non_negative("wall_depth", wall_depth)?.into(),
        ..Source::lamp(origin.as_dvec2(), invalid::positive("radius", radius)?.into())
    };
    let source = source.narrowed(
        facing.as_dvec2().normalize(),
        invalid::positive("the cone's angle", half_angle)?.into(),
    );
    Ok((source, Look { facing, handedness, inverse_radius: radius.recip(), ..Look::PLAIN }))
}

fn lamp_beam(
    light: &PointLight2d,
    spot: Option<&SpotLight2d>,
    transform: &GlobalTransform,
) -> Result<Beam, Invalid> {
    let [inner, outer] = spot.map_or([f32::MAX; 2], |spot| [spot.inner_angle, spot.outer_angle]);
    let (source, look) =
        point_source(transform, light.radius, outer, light.source_radius, light.wall_depth)?;
    let floor =
        invalid::require((0.0..=1.0).contains(&light.floor), "floor", "from 0 to 1", light.floor)?;
    let look = Look {
        color: invalid::rgb("color", light.color)?
            * invalid::non_negative("intensity", light.intensity)?,
        steepness: match light.falloff {
            Falloff::Linear => 0.0,
            Falloff::InverseSquare => floor.max(1e-6).sqrt().recip() - 1.0,
        },
        cone: if spot.is_some() {
            Cone::new(invalid::non_negative("inner_angle", inner)?, outer)
        } else {
            Cone::ALL_ROUND
        },
        cookie: light.cookie.as_ref().map(Handle::id),
        haze: invalid::non_negative("haze", light.haze)?,
        ..look
    };
    Ok(Beam { source, look, blocked_by: light.blocked_by })
}

fn sun_beam(sun: &DirectionalLight2d, transform: &GlobalTransform) -> Result<Beam, Invalid> {
    let angle = invalid::require(
        (0.0..=0.5).contains(&sun.source_angle),
        "source_angle",
        "from 0 to 0.5",
        sun.source_angle,
    )?;
    // A soft sun is turned by too little to see, so that no face of an upright wall is edge on.
    let twist = DVec2::from_angle((1e-3 * f64::from(angle)).min(2e-5));
    let source = Source {
        projection: Projection::Parallel,
        axis: twist.rotate(pose(transform)?.1.as_dvec2().normalize()),
        softness: angle.sin().into(),
        wall_depth: invalid::non_negative("wall_depth", sun.wall_depth)?.into(),
        ..Source::lamp(DVec2::ZERO, 0.0)
    };
    let color =
        invalid::rgb("color", sun.color)? * invalid::non_negative("intensity", sun.intensity)?;
    let look = Look { color, haze: invalid::non_negative("haze", sun.haze)?, ..Look::PLAIN };
    Ok(Beam { source, look, blocked_by: sun.blocked_by })
}

fn view_beam(viewer: &FieldOfView2d, transform: &GlobalTransform) -> Result<Beam, Invalid> {
    let (source, look) = point_source(
        transform,
        viewer.radius,
        viewer.half_angle,
        viewer.source_radius,
        viewer.wall_depth,
    )?;
    // A cone's sides fade inward, by no more than is left behind it, so that they close up unseen.
    let half_angle = viewer.half_angle.min(PI);
    let cone = Cone::new(half_angle - (0.15 * half_angle).min(PI - half_angle), half_angle);
    Ok(Beam { source, look: Look { cone, ..look }, blocked_by: viewer.blocked_by })
}
