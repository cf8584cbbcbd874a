//! The places where other engines let light through.

use crate::support::*;
use bevy::prelude::*;
use fastrand::Rng;
use volumetric2d::*;

fn furthest(sight: &Sight, way: Vec2) -> f32 {
    sight.lit_polygon().into_iter().map(|corner| corner.dot(way)).fold(f32::MIN, f32::max)
}

#[test]
fn nothing_passes_between_walls_that_touch_at_a_corner() {
    let (diamond, mut sight) =
        (grid("...#... ..#.#.. .#...#. #.....# .#...#. ..#.#.. ...#..."), Sight::default());
    for origin in (-2..=2).flat_map(|x| (-2..=2).map(move |y| 0.5 * vec2(x as f32, y as f32))) {
        diamond.look_from(origin, 50.0, &mut sight);
        assert!(
            sight.lit_polygon().into_iter().all(|corner| corner.abs().max_element() < 2.501),
            "from {origin}"
        );
    }
}

#[test]
fn nothing_passes_along_the_seams_of_chunks_or_a_row_of_shapes() {
    for seed in 0..200 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let angle = if seed % 3 == 0 {
            std::f32::consts::FRAC_PI_2 * (seed % 4) as f32
        } else {
            between(&mut random, -3.2, 3.2)
        };
        let pose = turned(angle)
            .with_translation(point_within(&mut random, 900.0).extend(0.0))
            .with_scale(Vec3::splat(between(&mut random, 0.3, 30.0)));
        let world = game.spawn((pose, Visibility::default()));
        for x in (-8..8).map(|piece| 2.0 * piece as f32 + 1.0) {
            match seed % 2 {
                0 => game.spawn((grid("## .."), at(x, 3.0), ChildOf(world))),
                _ => game.spawn((
                    Occluder2d::new(Rectangle::new(2.0, 1.0)),
                    at(x, 3.5),
                    ChildOf(world),
                )),
            };
        }
        // The first light looks straight along a seam.
        let lights = [0.0, between(&mut random, -2.0, 2.0)]
            .map(|x| game.spawn((lamp(8.0 * pose.scale.x), at(x, 0.0), ChildOf(world))));
        game.update();
        let up = pose.up().xy();
        for light in lights {
            let beyond =
                (furthest(game.sight(light), up) - pose.translation.xy().dot(up)) / pose.scale.x;
            assert!((beyond - 3.0).abs() < 0.01, "seed {seed}: the light reaches {beyond}");
        }
    }
}

#[test]
fn nothing_passes_where_two_chunks_touch_at_a_corner() {
    let mut game = Game::new();
    let world =
        game.spawn((turned(0.3).with_translation(vec3(700.0, -31.0, 0.0)), Visibility::default()));
    game.spawn((grid("#"), at(-0.5, 0.5), ChildOf(world)));
    game.spawn((grid("#"), at(0.5, -0.5), ChildOf(world)));
    let light = game.spawn((lamp(9.0), at(-2.0, -2.0), ChildOf(world)));
    game.update();
    let (origin, way) = (
        game.edit::<GlobalTransform>(light).translation().xy(),
        Vec2::from_angle(0.3 + std::f32::consts::FRAC_PI_4),
    );
    assert!(
        game.sight(light).lit_polygon().into_iter().all(|corner| (corner - origin)
            .angle_to(way)
            .abs()
            > 0.1
            || corner.distance(origin) < 2.9)
    );
}

#[test]
fn a_light_inside_a_wall_a_shape_or_a_solid_seam_is_dark() {
    let mut game = Game::new();
    game.spawn((grid("#"), at(-0.5, 0.0)));
    game.spawn((grid("#"), at(0.5, 0.0)));
    game.spawn((Occluder2d::new(Circle::new(1.0)), at(5.0, 0.0)));
    let lights = [-0.5, 0.0, 5.2].map(|x| game.spawn((PointLight2d::default(), at(x, 0.0))));
    assert!(!game.is_lit(0.0, 3.0));
    assert!(lights.iter().all(|&light| game.sight(light).is_dark()));
}

#[test]
fn lit_walls_carry_on_across_a_seam() {
    let mut game = Game::new();
    game.spawn((grid("## ##"), at(-1.0, 0.0)));
    game.spawn((grid("## ##"), at(1.0, 0.0)));
    game.spawn((PointLight2d { wall_depth: 5.0, ..default() }, at(-2.0, -3.0)));
    assert!(game.is_lit(0.5, 0.5));
    assert!(!game.is_lit(0.5, 1.1));
}

#[test]
fn a_light_a_million_units_out_is_still_right() {
    let mut game = Game::new();
    game.spawn((
        grid("##### #...# #...# #...# #####"),
        at(1e6, -1e6).with_scale(Vec3::splat(30.0)),
    ));
    let light = game.spawn((lamp(300.0), at(1e6 + 10.0, -1e6 - 20.0)));
    assert!(game.is_lit(1e6 - 44.0, -1e6 + 44.0) && !game.is_lit(1e6 - 46.0, -1e6));
    assert!((game.sight(light).area() - 8100.0).abs() < 1e-3);
}
