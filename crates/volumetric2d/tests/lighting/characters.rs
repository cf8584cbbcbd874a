//! Things that have a shape and also shine, see or are looked for.

use crate::support::*;
use bevy::prelude::*;
use volumetric2d::*;

fn body() -> Occluder2d {
    Occluder2d::new(Circle::new(12.0))
}

#[test]
fn a_light_or_viewer_shines_out_of_its_own_shape_or_an_ancestors() {
    for generations in 0..3 {
        let mut game = Game::new();
        let mut carrier = game.spawn(body());
        for _ in 0..generations {
            carrier = game.spawn((at(2.0, 1.0), Visibility::default(), ChildOf(carrier)));
        }
        game.entity(carrier).insert((lamp(100.0), FieldOfView2d::default()));
        assert!(game.is_lit(-50.0, 0.0) && game.sight(carrier).contains(vec2(-50.0, 0.0)));

        let stranger = game.spawn((lamp(100.0), at(-2.0, 0.0)));
        game.update();
        assert!(game.sight(stranger).is_dark());
    }
}

#[test]
fn a_body_may_be_on_a_child_of_the_character() {
    let mut game = Game::new();
    let hero = game.spawn((at(40.0, 0.0), FieldOfView2d::default()));
    let rig = game.spawn((Transform::default(), Visibility::default(), ChildOf(hero)));
    game.spawn((body(), at(0.0, -4.0), ChildOf(rig)));
    game.spawn((lamp(100.0), at(3.0, 0.0), ChildOf(hero)));
    assert!(game.is_lit(0.0, 0.0) && game.sight(hero).contains(Vec2::ZERO));
}

#[test]
fn a_wall_stops_the_torch_on_its_face_and_a_level_does_not_carry_its_lamps() {
    let mut game = Game::new();
    let level = game.spawn((Transform::default(), Visibility::default()));
    let wall =
        game.spawn((Occluder2d::new(Rectangle::new(20.0, 1000.0)), at(50.0, 0.0), ChildOf(level)));
    game.spawn((lamp(100.0), at(10.0, 0.0), ChildOf(wall)));
    game.spawn((lamp(100.0), at(50.0, 0.0), ChildOf(level)));
    assert!(game.is_lit(80.0, 0.0) && !game.is_lit(20.0, 0.0));
}

#[test]
fn walking_into_a_guard_does_not_blind_him_as_a_wall_would() {
    let mut game = Game::new();
    let guard = game.spawn((body(), lamp(100.0), FieldOfView2d::default()));
    let player = game.spawn((body(), at(5.0, 0.0)));
    assert!(game.ask(|light| light.sees(guard, player) && light.illumination_of(player) > 0.5));
    game.entity(player).insert(Occluder2d::new(Rectangle::new(20.0, 200.0)));
    assert!(!game.is_lit(-20.0, 0.0));
}

#[test]
fn a_torch_that_is_held_out_is_stopped_by_its_bearer() {
    let mut game = Game::new();
    let bearer = game.spawn(body());
    let torch = game.spawn((lamp(100.0), at(20.0, 0.0), ChildOf(bearer)));
    assert!(!game.is_lit(-50.0, 0.0));
    *game.edit(torch) = at(5.0, 0.0);
    assert!(game.is_lit(-50.0, 0.0));
    game.entity(torch).remove::<ChildOf>();
    assert!(!game.is_lit(50.0, 0.0));
}

#[test]
fn a_character_is_seen_and_lit_as_if_it_had_no_shape() {
    for (is_on_child, is_sun) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut game = Game::new();
        let floor = game.spawn(OccupancyGrid::new(UVec2::splat(5), Vec2::splat(50.0)));
        let guard = game.spawn((body(), FieldOfView2d { half_angle: 0.6, ..default() }));
        match is_sun {
            true => game.spawn((sun(), turned(-1.0))),
            false => game.spawn((SpotLight2d::default(), ChildOf(guard))),
        };
        let (player, here) =
            (game.spawn((at(100.0, 0.0), Visibility::default())), vec2(100.0, 0.0));
        let notice = |game: &mut Game| {
            let (brightness, seen) = game.ask(|light| {
                assert_eq!(light.illumination_of(player), light.illumination(here));
                let is_listed = light.lit_cells(floor, 0.0).contains(&uvec2(4, 2));
                (
                    light.illumination(here),
                    [light.sees(guard, player), light.line_of_sight(Vec2::ZERO, here), is_listed],
                )
            });
            assert_eq!(game.sight(guard).contains(here), seen[0]);
            (brightness, seen)
        };
        let bare = notice(&mut game);
        assert!(bare.0 > 0.1 && bare.1 == [true; 3]);

        let shape = Occluder2d::new(Circle::new(30.0));
        match is_on_child {
            true => _ = game.spawn((shape, at(0.0, -8.0), ChildOf(player))),
            false => _ = game.entity(player).insert(shape),
        }
        assert_eq!(notice(&mut game), bare);
        assert!(!game.sight(guard).contains(vec2(140.0, 0.0)), "it still casts a shadow");

        game.spawn((Occluder2d::new(Polyline2d::new([vec2(50.0, -50.0), vec2(50.0, 200.0)])),));
        assert_eq!(notice(&mut game), (0.0, [false; 3]));
    }
}

#[test]
fn a_viewer_exactly_on_a_thin_wall_sees_one_side() {
    for along in [Vec2::X, Vec2::Y, Vec2::ONE, vec2(3.0, -7.0)] {
        for bend in [0.0, 10.0] {
            let mut game = Game::new();
            let ends = [-500.0 * along, bend * along, 500.0 * along];
            game.spawn(Occluder2d::new(Polyline2d::new(ends)));
            let sides = [1.0, -1.0].map(|side| side * 20.0 * along.perp().normalize());
            let all_round = game.spawn(FieldOfView2d::default());
            let facing = sides.map(|side| {
                game.spawn((
                    FieldOfView2d { half_angle: 3.0, ..default() },
                    turned(side.to_angle()),
                ))
            });
            let lines = game.ask(|light| sides.map(|side| light.line_of_sight(Vec2::ZERO, side)));
            let seen = |viewer| sides.map(|side| game.sight(viewer).contains(side + along));
            assert!(lines[0] != lines[1] && seen(all_round) == lines, "along {along}");
            assert_eq!(facing.map(seen), [[true, false], [false, true]], "along {along}");
        }
    }
}

#[test]
fn a_hidden_viewer_still_sees_though_its_torch_is_out() {
    let mut game = Game::new();
    let guard = game.spawn((lamp(50.0), FieldOfView2d::default(), Visibility::Hidden));
    assert!(!game.is_lit(10.0, 0.0) && game.sight(guard).contains(vec2(10.0, 0.0)));
}
