use crate::OccluderLayers;
use crate::light::DEFAULT_WALL_DEPTH;
use crate::update::{Emitter, touch_emitter};
use bevy::prelude::*;
use std::f32::consts::PI;

/// Eyes: a circle, or a cone along the transform's +x.
///
/// Ask the entity's [`VisibilityPolygon`](crate::VisibilityPolygon) what it
/// [`contains`](crate::Sight::contains), or [`LightQuery::sees`](crate::LightQuery::sees). A hidden
/// viewer still sees; a disabled one does not.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Emitter)]
#[component(on_remove = touch_emitter)]
pub struct FieldOfView2d {
    /// How far the viewer sees, in world units. At 0 it is blind. 300 by default.
    pub radius: f32,
    /// The angle from the axis to either side, in radians. π by default: all round.
    pub half_angle: f32,
    /// Whether cameras on the viewer's `RenderLayers` get a [`FogOfWar`](crate::FogOfWar), which
    /// this viewer lifts. Off by default.
    pub fog_of_war: bool,
    /// Softens the fog of war behind corners, as a light's source radius does. 0 by default.
    pub source_radius: f32,
    /// How far the fog of war is lifted from the walls that are seen, in world units. 24 by default.
    pub wall_depth: f32,
    /// The occluders that block the view. All by default.
    pub blocked_by: OccluderLayers,
}

impl Default for FieldOfView2d {
    fn default() -> Self {
        Self {
            radius: 300.0,
            half_angle: PI,
            fog_of_war: false,
            source_radius: 0.0,
            wall_depth: DEFAULT_WALL_DEPTH,
            blocked_by: OccluderLayers::ALL,
        }
    }
}
