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
