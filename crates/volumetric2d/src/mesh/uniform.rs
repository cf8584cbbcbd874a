use crate::geometry::Sight;
use crate::update::Beam;
use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

/// `Light` in `light.wgsl`. It is kept apart from the mesh, so that a flicker uploads no geometry.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LightUniform {
    origin: Vec2,
    axis: Vec2,
    color: Vec3,
    haze: f32,
    facing: Vec2,
    outer_cosine: f32,
    cone_sharpness: f32,
    inverse_radius: f32,
    steepness: f32,
    handedness: f32,
    inverse_wall_depth: f32,
}

impl LightUniform {
    pub fn new(Beam { look, .. }: &Beam, sight: &Sight) -> Self {
        let source = sight.source();
        let inverse = |value: f64| if value > 0.0 { value.recip() as f32 } else { 0.0 };
        let axis = source.axis.as_vec2();
        Self {
            origin: source.origin.as_vec2(),
            axis,
            color: look.color,
            haze: look.haze,
            facing: vec2(axis.dot(look.facing), axis.perp_dot(look.facing)),
            outer_cosine: look.cone.outer_cosine,
            cone_sharpness: look.cone.sharpness,
            inverse_radius: look.inverse_radius,
            steepness: look.steepness,
            handedness: look.handedness,
            inverse_wall_depth: inverse(source.wall_depth),
        }
    }

    /// Whether the light lights walls or has a cone.
    pub fn is_shaped(&self) -> bool {
        self.inverse_wall_depth > 0.0 || self.outer_cosine >= -1.0
    }
}
