use crate::support::*;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use brickify::*;

#[derive(Resource, Default)]
struct Breaks(Vec<BricksBroke>);

fn with_rapier() -> Game {
    let mut game = Game::with(default(), RapierPhysicsPlugin::<NoUserData>::default());
    game.init_resource::<Breaks>().add_observer(
        |broke: On<BricksBroke>, mut breaks: ResMut<Breaks>| breaks.0.push(broke.clone()),
    );
    game
}

fn pillar(game: &mut Game, bundle: impl Bundle) -> Entity {
    game.brickify(
        Cuboid::new(2.0, 9.6, 2.0),
        (Brickify { size: Size::CellWidth(0.25), ..default() }, bundle),
    )
}

#[test]
fn a_ball_dropped_on_a_model_comes_to_rest_on_it() {
    let mut game = with_rapier();
    let model = game.brickify(Cuboid::new(4.0, 1.2, 4.0), (Brickify::new(16), RigidBody::Fixed));
    let ball = game.spawn((
        RigidBody::Dynamic,
        Collider::ball(0.3),
        Velocity::default(),
        Transform::from_xyz(0.3, 3.0, 0.2),
    ));
    game.frames(150);
    assert!(
        (game.get::<Transform>(ball).translation.y - 0.9).abs() < 0.02
            && game.get::<Velocity>(ball).linear.length() < 0.01
    );

    // The collider follows a carve, and the ball drops through.
    game.edit::<Voxels>(model).carve(Brush::Box { center: Vec3::ZERO, half_size: Vec3::ONE });
    game.frames(90);
    assert!(game.get::<Transform>(ball).translation.y < -2.0);
}

#[test]
fn the_top_of_a_cut_pillar_falls_as_one_piece() {
    let mut game = with_rapier();
    let model = pillar(&mut game, (RigidBody::Fixed, Breakable { speed: 99.0, ..default() }));
    game.edit::<Voxels>(model)
        .carve(Brush::Box { center: Vec3::Y * -2.1, half_size: vec3(5.0, 0.6, 5.0) });
    game.frames(120);

    let [part] = game.all::<Debris>()[..] else { panic!("not one piece") };
    assert_eq!(game.world().resource::<Breaks>().0[0].debris, [part]);
    assert!(
        (game.get::<Transform>(part).translation.y + 1.2).abs() < 0.05,
        "it is at {}",
        game.get::<Transform>(part).translation
    );
    assert!(game.get::<Voxels>(part).count() > game.get::<Voxels>(model).count());
    [model, part].into_iter().for_each(|piece| game.assert_in_step(piece));
}

#[test]
fn a_fast_ball_knocks_bricks_out_and_a_slow_one_does_not() {
    for (speed, breaks) in [(2.0, false), (25.0, true), (90.0, true)] {
        let mut game = with_rapier();
        let model = pillar(&mut game, (RigidBody::Fixed, Breakable::default()));
        game.spawn((
            RigidBody::Dynamic,
            Collider::ball(0.3),
            GravityScale(0.0),
            Ccd::enabled(),
            Velocity::linear(Vec3::X * speed),
            Transform::from_xyz(-2.0, 0.1, 0.1),
        ));
        game.frames(40);
        assert_eq!(
            game.world()
                .resource::<Breaks>()
                .0
                .iter()
                .any(|broke| broke.entity == model && broke.bricks > 3),
            breaks,
            "at {speed}"
        );
        game.assert_in_step(model);
    }
}

#[test]
fn knocked_out_bricks_inherit_the_models_motion() {
    let mut game = with_rapier();
    let model = pillar(&mut game, (RigidBody::Dynamic, GravityScale(0.0)));
    game.world_mut()
        .entity_mut(model)
        .insert(Velocity { linear: Vec3::X * 3.0, angular: Vec3::Z * 0.5 });
    game.update();
    game.world_mut().trigger(Shatter {
        entity: model,
        center: Vec3::Y * 4.8,
        radius: 1.0,
        velocity: Vec3::ZERO,
    });
    game.update();
    let debris = game.all::<Debris>();
    let mean = debris.iter().map(|&brick| game.get::<Velocity>(brick).linear).sum::<Vec3>()
        / debris.len() as f32;
    assert!(mean.abs_diff_eq(Vec3::X * (3.0 - 0.5 * 4.4), 0.3), "{mean}");
}

#[test]
fn debris_keeps_to_its_budget_and_lifetime_even_without_rapiers_plugin() {
    let mut game = Game::new();
    game.insert_resource(DebrisBudget { most: 10, lifetime: std::time::Duration::from_secs(1) });
    let model = game
        .brickify(Cuboid::from_length(4.0), Brickify { draw: Draw::Merged, ..Brickify::new(20) });
    for x in [-2.0, 2.0] {
        game.world_mut().trigger(Shatter {
            entity: model,
            center: Vec3::X * x,
            radius: 1.5,
            velocity: Vec3::Y,
        });
        game.update();
        assert!((6..=10).contains(&game.all::<Debris>().len()));
    }
    game.frames(62);
    assert!(game.all::<Debris>().is_empty());
}
