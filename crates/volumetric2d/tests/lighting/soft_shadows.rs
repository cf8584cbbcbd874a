use crate::reference::*;
use crate::support::*;
use bevy::prelude::*;
use fastrand::Rng;
use volumetric2d::*;

fn soft_lamp(source_radius: f32) -> PointLight2d {
    PointLight2d { source_radius, falloff: Falloff::Linear, ..lamp(1e4) }
}

#[test]
fn a_penumbra_is_sharp_at_contact_and_widens_in_step_with_distance() {
    for is_sun in [false, true] {
        let mut game = Game::new();
        game.spawn(Occluder2d::new(Polyline2d::new([Vec2::ZERO, vec2(0.0, -400.0)])));
        match is_sun {
            true => game.spawn((DirectionalLight2d { source_angle: 0.1, ..sun() }, turned(0.0))),
            false => game.spawn((soft_lamp(10.0), at(-100.0, 0.0))),
        };
        for distance in [2.0, 20.0, 200.0] {
            let [edge, middle, clear] = game.ask(|light| {
                [0.002, 0.05, 0.11].map(|share| light.color(vec2(distance, share * distance)).red)
            });
            assert!(
                edge < 0.01 && (0.4..0.6).contains(&middle) && clear > 0.9,
                "at {distance}: {edge}, {middle}, {clear}"
            );
        }
    }
}

#[test]
fn soft_light_reaches_only_what_the_centre_sees() {
    for seed in 0..100 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let (reference, origin) =
            (Reference::cluttered(&mut game, &mut random), point_within(&mut random, 8.0));
        game.spawn((soft_lamp(1.5), at(origin.x, origin.y)));
        game.ask(|light| {
            for point in (0..80).map(|_| point_within(&mut random, 12.0)) {
                if let Some(seen) = settled(point, |point| reference.sees(origin.as_dvec2(), point))
                {
                    assert_eq!(light.illumination(point) > 0.0, seen, "seed {seed} at {point}");
                }
            }
        });
    }
}

/// Any step in brightness would show as a pop or a seam, so steps are hunted by halving.
fn largest_step(mut brightness: impl FnMut(f32) -> f32) -> f32 {
    let mut step = |start: f32| {
        let (mut ends, mut values) =
            ([start, start + 0.25], [brightness(start), brightness(start + 0.25)]);
        for _ in 0..10 {
            let middle = 0.5 * (ends[0] + ends[1]);
            let value = brightness(middle);
            let dropped = usize::from((value - values[0]).abs() > (value - values[1]).abs());
            (ends[dropped], values[dropped]) = (middle, value);
        }
        (values[0] - values[1]).abs()
    };
    [0.0, 0.25, 0.5, 0.75].map(&mut step).into_iter().fold(0.0, f32::max)
}

#[test]
fn soft_shadows_neither_pop_as_the_light_moves_nor_have_seams() {
    for seed in 0..40 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        game.spawn(OccupancyGrid::from_fn(uvec2(14, 8), Vec2::ONE, |_| random.f32() < 0.08));
        let light = game.spawn((soft_lamp(0.5), at(0.0, -7.0)));
        let [from, to, point] = [-7.0, -7.0, 8.0].map(|y| vec2(between(&mut random, -6.0, 6.0), y));
        let pop = largest_step(|share| {
            game.edit::<Transform>(light).translation = from.lerp(to, share).extend(0.0);
            game.ask(|light| light.color(point).red)
        });
        let seam =
            game.ask(|light| largest_step(|share| light.color(vec2(20.0 * share - 10.0, 8.0)).red));
        assert!(pop < 0.05 && seam < 0.05, "seed {seed}: a pop of {pop}, a seam of {seam}");
    }
}

#[test]
fn the_last_of_a_row_of_pillars_keeps_its_penumbra() {
    let mut game = Game::new();
    game.spawn((grid("# . . # . #"), at(4.5, 0.0)));
    let light = game.spawn(soft_lamp(0.5));
    for x in (0..200).map(|step| 3.0 + 0.004 * step as f32) {
        *game.edit(light) = at(x, -7.0);
        // Just on the lit side of the ray through the furthest corner.
        let point = vec2(x, -7.0).lerp(vec2(4.0, 3.0), 1.5) - vec2(0.005, 0.0);
        let found = game.ask(|light| light.color(point).red);
        assert!(0.0 < found && found < 0.05, "from {x}: {found}");
    }
}
