use bevy::prelude::*;

/// The way that the arrow keys or WASD point, of length 1 or 0.
pub fn heading(keys: &ButtonInput<KeyCode>) -> Vec2 {
    use KeyCode::*;
    let ways = [
        ([ArrowRight, KeyD], Vec2::X),
        ([ArrowLeft, KeyA], Vec2::NEG_X),
        ([ArrowUp, KeyW], Vec2::Y),
        ([ArrowDown, KeyS], Vec2::NEG_Y),
    ];
    ways.into_iter()
        .filter(|&(either, _)| keys.any_pressed(either))
        .map(|(_, way)| way)
        .sum::<Vec2>()
        .normalize_or_zero()
}

/// Moves a round character, sliding along whatever blocks light.
pub fn walk(character: &mut Mut<Transform>, step: Vec2, light: &volumetric2d::LightQuery) {
    const RADIUS: f32 = 13.0;
    for step in [step.with_y(0.0), step.with_x(0.0)].into_iter().filter(|&step| step != Vec2::ZERO)
    {
        let here = character.translation.xy();
        if light.line_of_sight(here, here + step + step.normalize() * RADIUS) {
            character.translation += step.extend(0.0);
        }
    }
}
