use crate::volume::cell_chance;
use crate::{Bricks, Grid, LaidBrick, Region};
use bevy::prelude::*;
use std::f32::consts::TAU;

/// The share of the whole build-up for which one brick is on the move.
const TRAVEL: f32 = 0.07;

/// Shows a brickified entity part of the way through being built. Drive `progress` either way.
///
/// Only the picture changes: the voxels and the collider stay whole.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct Assembly {
    /// From 0, no bricks, which is the default, to 1, all in place.
    pub progress: f32,
    /// How bricks arrive. From just above by default.
    pub motion: AssemblyMotion,
}

/// How the bricks of an [`Assembly`] arrive. Lower layers always come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum AssemblyMotion {
    /// Each drops into place from just above.
    #[default]
    Layers,
    /// Each spirals in from outside the model, tumbling.
    FlyIn,
}

impl Assembly {
    /// Where a brick is, or `None` before it sets out. `extent` is the box around all the bricks.
    pub(super) fn place(self, brick: LaidBrick, grid: Grid, extent: Region) -> Option<Transform> {
        let (home, random) = (brick.transform(), |seed| cell_chance(brick.anchor, seed));
        let middle = grid.to_model(0.5 * (extent.min + extent.max).as_vec3());
        let outward = (home.translation - middle).with_y(0.0);
        // Within a layer, the order goes round the model.
        let turn = (outward.xz().to_angle() / TAU + 0.5 + 0.2 * random(0)) / 1.2;
        let order = ((brick.region().min.y - extent.min.y) as f32 + turn) / extent.size().y as f32;
        let arrived = ((self.progress - order * (1.0 - TRAVEL)) / TRAVEL).min(1.0);
        if arrived <= 0.0 {
            return None;
        }
        let (away, size) =
            ((1.0 - arrived).powi(2), (extent.size().as_vec3() * grid.cell).max_element());
        let (offset, tumble) = match self.motion {
            AssemblyMotion::Layers => (Vec3::Y * 0.2 * size, Vec3::ZERO),
            AssemblyMotion::FlyIn => {
                let way = Quat::from_rotation_y(1.5 * away) * outward.normalize_or(Vec3::X);
                (
                    (way * (0.4 + 0.5 * random(1)) + Vec3::Y * (0.15 + 0.4 * random(2))) * size,
                    (vec3(random(3), random(4), random(5)) - 0.5) * 9.0,
                )
            }
        };
        Some(Transform {
            translation: home.translation + offset * away,
            rotation: Quat::from_scaled_axis(tumble * away) * home.rotation,
            scale: home.scale * (5.0 * arrived).min(1.0),
        })
    }
}

pub(super) fn follow(mut models: Query<(&mut Bricks, Option<&Assembly>)>) {
    for (mut bricks, assembly) in &mut models {
        let under_way = assembly
            .filter(|assembly| assembly.progress < 1.0)
            .map(|&assembly| Assembly { progress: assembly.progress.max(0.0), ..assembly });
        if bricks.view.assembly() != under_way {
            bricks.bypass_change_detection().view.set_assembly(under_way);
        }
    }
}
