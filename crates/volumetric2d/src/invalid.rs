//! Checks on the numbers in components.

use bevy::ecs::entity::EntityHashSet;
use bevy::math::Affine2;
use bevy::prelude::*;
use thiserror::Error;

#[derive(Debug, Error)]
#[error("{name} must be {wanted}, but is {value}")]
pub(crate) struct Invalid {
    name: &'static str,
    wanted: &'static str,
    value: String,
}

pub(crate) fn require<T: std::fmt::Debug>(
    holds: bool,
    name: &'static str,
    wanted: &'static str,
    value: T,
) -> Result<T, Invalid> {
    if holds { Ok(value) } else { Err(Invalid { name, wanted, value: format!("{value:?}") }) }
}

pub(crate) fn positive(name: &'static str, value: f32) -> Result<f32, Invalid> {
    require(value > 0.0 && value.is_finite(), name, "finite and above 0", value)
}

pub(crate) fn non_negative(name: &'static str, value: f32) -> Result<f32, Invalid> {
    require(value >= 0.0 && value.is_finite(), name, "finite and at least 0", value)
}

/// A colour as linear red, green and blue.
pub(crate) fn rgb(name: &'static str, color: Color) -> Result<Vec3, Invalid> {
    let rgb = color.to_linear().to_vec3();
    require(rgb.is_finite(), name, "finite", rgb).map(|rgb| rgb.max(Vec3::ZERO))
}

/// A transform, flattened onto the plane.
pub(crate) fn planar(transform: &GlobalTransform) -> Result<Affine2, Invalid> {
    let affine = transform.affine();
    let planar =
        Affine2::from_cols(affine.x_axis.xy(), affine.y_axis.xy(), affine.translation.xy());
    require(planar.is_finite(), "the transform", "finite", planar)
}

/// Logs an entity's fault once, and again only if it has been right in between.
#[derive(Default)]
pub(crate) struct Faults(EntityHashSet);

impl Faults {
    pub fn report<T>(
        &mut self,
        entity: Entity,
        what: &str,
        result: Result<T, Invalid>,
    ) -> Option<T> {
        match &result {
            Ok(_) if self.0.is_empty() => {}
            Ok(_) => _ = self.0.remove(&entity),
            Err(fault) if self.0.insert(entity) => error!("{what} {entity} is ignored: {fault}"),
            Err(_) => {}
        }
        result.ok()
    }
}
