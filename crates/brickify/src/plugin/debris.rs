use bevy::prelude::*;
use std::time::Duration;

/// How long debris takes to shrink away, at the end of its life.
const FADE: Duration = Duration::from_millis(400);

/// A brick or a part that has come off a model. Remove this component to keep it for good.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
pub struct Debris {
    /// The model that it came from.
    pub model: Entity,
    /// How long ago.
    pub age: Duration,
}

/// Limits on [`Debris`].
#[derive(Resource, Clone, Copy, Debug, Reflect)]
#[reflect(Resource, Default)]
pub struct DebrisBudget {
    /// The most bodies at once. Past that, the oldest single bricks go first. 500 by default.
    pub most: usize,
    /// How long each lasts. 12 seconds by default.
    pub lifetime: Duration,
}

impl Default for DebrisBudget {
    fn default() -> Self {
        Self { most: 500, lifetime: Duration::from_secs(12) }
    }
}

pub(super) fn clear_away(
    mut commands: Commands,
    mut debris: Query<(Entity, &mut Debris, &mut Transform, Has<crate::Bricks>)>,
    budget: Res<DebrisBudget>,
    time: Res<Time>,
) {
    let mut living = Vec::new();
    for (entity, mut debris, mut transform, is_part) in &mut debris {
        let left_before = budget.lifetime.saturating_sub(debris.age).min(FADE);
        debris.age += time.delta();
        let left = budget.lifetime.saturating_sub(debris.age).min(FADE);
        if left.is_zero() {
            commands.entity(entity).try_despawn();
            continue;
        }
        // A part's origin may be far from it, and rescaling its collider is slow.
        if left < left_before && !is_part {
            transform.scale *= left.div_duration_f32(left_before);
        }
        living.push((!is_part, debris.age, entity));
    }
    if living.len() > budget.most {
        living.select_nth_unstable(budget.most);
        living[budget.most..]
            .iter()
            .for_each(|&(.., entity)| commands.entity(entity).try_despawn());
    }
}
