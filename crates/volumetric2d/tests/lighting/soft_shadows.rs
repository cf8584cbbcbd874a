//! Soft shadows, against rays to every part of the source.

use crate::reference::*;
use crate::support::*;
use bevy::math::DVec2;
use bevy::prelude::*;
use fastrand::Rng;
use volumetric2d::*;

/// A lamp that is as bright everywhere, so that the light at a point is the share of it in sight.
fn soft_lamp(source_radius: f32) -> PointLight2d {
    PointLight2d { source_radius, falloff: Falloff::Linear, ..lamp(1e5) }
}

/// Points that are spread evenly over a disc of radius 1.
fn disc() -> impl Iterator<Item = DVec2> {
    const COUNT: f64 = 400.0;
    (0..COUNT as u32)
        .map(f64::from)
        .map(|step| DVec2::from_angle(2.399_963 * step) * ((step + 0.5) / COUNT).sqrt())
}

/// The share of a lamp that a point sees, of the part that the lamp's centre sees.
fn lamp_in_sight(reference: &Reference, centre: Vec2, radius: f32) -> impl Fn(Vec2) -> f32 {
    let parts = disc().map(|part| centre.as_dvec2() + part * f64::from(radius));
    let parts: Vec<_> = parts.filter(|&part| reference.sees(centre.as_dvec2(), part)).collect();
    move |point| {
        let seen = parts.iter().filter(|&&part| reference.sees(part, point.as_dvec2()));
        seen.count() as f32 / parts.len().max(1) as f32
    }
}

fn sun_in_sight(reference: &Reference, heading: f32, angle: f32) -> impl Fn(Vec2) -> f32 {
    move |point| {
        let is_seen = |part: &DVec2| {
            let turn = f64::from(heading) + (part.x * f64::from(angle.sin())).asin();
            reference.sees(point.as_dvec2() - 100.0 * DVec2::from_angle(turn), point.as_dvec2())
        };
        disc().filter(is_seen).count() as f32 / disc().count() as f32
    }
}

/// Checks points near the origin, and returns how many were in a penumbra.
fn compare(game: &mut Game, truth: impl Fn(Vec2) -> f32, tolerance: f32, seed: u64) -> usize {
    let mut random = Rng::with_seed(seed);
    game.ask(|light| {
        let is_in_penumbra = |&point: &Vec2| {
            let (found, expected) = (light.color(point).red, truth(point));
            let error = (found - expected).abs();
            assert!(error < tolerance, "seed {seed} at {point}: {found}, not {expected}");
            (0.05..0.95).contains(&expected)
        };
        (0..40).map(|_| point_within(&mut random, 12.0)).filter(is_in_penumbra).count()
    })
}

#[test]
fn a_lamp_lights_each_point_by_the_share_of_it_that_the_point_sees() {
    let mut in_penumbra = 0;
    for seed in 0..250 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let reference = Reference::cluttered(&mut game, &mut random);
        let (origin, radius) = (point_within(&mut random, 8.0), between(&mut random, 0.1, 1.2));
        let rim = |part: DVec2| origin.as_dvec2() + 1.05 * f64::from(radius) * part;
        if disc().all(|part| reference.sees(origin.as_dvec2(), rim(part))) {
            game.spawn((soft_lamp(radius), at(origin.x, origin.y)));
            in_penumbra +=
                compare(&mut game, lamp_in_sight(&reference, origin, radius), 0.03, seed);
        }
    }
    assert!(in_penumbra > 400, "only {in_penumbra} points were in a penumbra");
}

#[test]
fn so_does_the_sun() {
    let mut in_penumbra = 0;
    for seed in 0..150 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let reference = Reference::cluttered(&mut game, &mut random);
        let heading = match seed % 3 {
            0 => f32::from(random.u8(..8)) * std::f32::consts::FRAC_PI_4,
            _ => between(&mut random, -3.2, 3.2),
        };
        let source_angle = between(&mut random, 0.02, 0.5);
        game.spawn((DirectionalLight2d { source_angle, ..sun() }, turned(heading)));
        in_penumbra +=
            compare(&mut game, sun_in_sight(&reference, heading, source_angle), 0.03, seed);
    }
    assert!(in_penumbra > 1000, "only {in_penumbra} points were in a penumbra");
}

#[test]
fn so_does_a_lamp_in_line_with_faces_and_corners() {
    let mut in_penumbra = 0;
    for seed in 0..150 {
        let (mut random, mut game, mut reference) =
            (Rng::with_seed(seed), Game::new(), Reference::default());
        let grid = OccupancyGrid::from_fn(UVec2::splat(16), Vec2::ONE, |cell| {
            cell != cell.clamp(UVec2::splat(6), UVec2::splat(9)) && random.f32() < 0.15
        });
        match seed % 2 {
            0 => reference.add_grid(&mut game, grid, Transform::default()),
            _ => reference.add_cells_as_shapes(&mut game, &grid),
        }
        let origin = 0.5 * ivec2(random.i32(-2..3), random.i32(-2..3)).as_vec2();
        game.spawn((soft_lamp(0.8), at(origin.x, origin.y)));
        in_penumbra += compare(&mut game, lamp_in_sight(&reference, origin, 0.8), 0.03, seed);
    }
    assert!(in_penumbra > 1000, "only {in_penumbra} points were in a penumbra");
}

#[test]
fn a_lamp_that_touches_walls_is_still_far_nearer_the_truth_than_a_hard_one() {
    let mut errors = [0.0; 2];
    for seed in 0..120 {
        let (mut random, mut game, mut reference) =
            (Rng::with_seed(seed), Game::new(), Reference::default());
        let grid = OccupancyGrid::from_fn(UVec2::splat(13), Vec2::ONE, |cell| {
            let distance = (cell.as_ivec2() - 6).abs().max_element();
            distance > 0 && random.f32() < if distance == 1 { 0.3 } else { 0.08 }
        });
        reference.add_grid(&mut game, grid, Transform::default());
        let origin = point_within(&mut random, 0.499);
        let lamps =
            [0.6, 0.0].map(|radius| game.spawn((soft_lamp(radius), at(origin.x, origin.y))));
        let truth = lamp_in_sight(&reference, origin, 0.6);
        game.ask(|light| {
            for point in (0..40).map(|_| point_within(&mut random, 7.0)) {
                let expected = truth(point);
                for (error, lamp) in errors.iter_mut().zip(lamps) {
                    let found = light.lights_at(point).find(|&(entity, _)| entity == lamp);
                    *error += (found.map_or(0.0, |(_, color)| color.red) - expected).abs();
                }
            }
        });
    }
    assert!(errors[0] < 0.2 * errors[1], "{errors:?}");
}

fn wall(from: Vec2, to: Vec2) -> Occluder2d {
    Occluder2d::new(Polyline2d::new([from, to]))
}

#[test]
fn a_pebble_hides_only_its_own_share_of_a_large_lamp() {
    let mut game = Game::new();
    game.spawn(soft_lamp(20.0));
    game.spawn((Occluder2d::new(Rectangle::new(4.0, 4.0)), at(50.0, 0.0)));
    // From there it hides a strip 5.4 wide across the middle of the disc.
    let found = game.ask(|light| light.color(vec2(200.0, 0.0)).red);
    assert!((found - 0.825).abs() < 0.01, "{found}");
}

#[test]
fn a_fence_lets_through_as_much_as_is_open() {
    for is_sun in [false, true] {
        let mut game = Game::new();
        for y in (-60..60).map(|post| 4.0 * post as f32) {
            game.spawn(wall(vec2(0.0, y), vec2(0.0, y + 1.0)));
        }
        match is_sun {
            true => game.spawn(DirectionalLight2d { source_angle: 0.15, ..sun() }),
            false => game.spawn((soft_lamp(20.0), at(-100.0, 0.0))),
        };
        for y in [-30.0, 0.0, 1.5, 17.0] {
            let found = game.ask(|light| light.color(vec2(200.0, y)).red);
            assert!((found - 0.75).abs() < 0.02, "at {y}: {found}");
        }
    }
}

#[test]
fn a_wall_that_points_at_the_lamp_hides_half_of_it_from_either_side() {
    let mut game = Game::new();
    game.spawn(soft_lamp(10.0));
    game.spawn(wall(vec2(50.0, 0.1), vec2(500.0, 0.1)));
    let found = game.ask(|light| [0.2, 0.0].map(|y| light.color(vec2(200.0, y)).red));
    assert!(Vec2::from(found).abs_diff_eq(Vec2::splat(0.5), 0.02), "{found:?}");
}

#[test]
fn a_near_corner_leaves_the_other_shadows_as_soft_as_they_were() {
    let mut game = Game::new();
    game.spawn(soft_lamp(20.0));
    game.spawn(wall(vec2(100.0, 0.0), vec2(100.0, -300.0)));
    let penumbra = |game: &mut Game| {
        game.ask(|light| [-15.0, -5.0, 5.0, 15.0].map(|y| light.color(vec2(200.0, y)).red))
    };
    let alone = Vec4::from(penumbra(&mut game));
    game.spawn((Occluder2d::new(Rectangle::new(1.0, 1.0)), at(-6.0, 2.0)));
    let found = Vec4::from(penumbra(&mut game));
    assert!(
        alone.x > 0.05 && alone.w < 0.95 && found.abs_diff_eq(alone, 0.02),
        "{found}, not {alone}"
    );
}

#[test]
fn no_soft_light_enters_a_sealed_room() {
    const ROOM: &str = "..####.. .#....#. #......# #......# .#....#. ..####..";
    for seed in 0..150 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let angle = if seed % 2 == 0 { 0.0 } else { between(&mut random, -3.2, 3.2) };
        let pose = turned(angle).with_translation(point_within(&mut random, 300.0).extend(0.0));
        let (level, room) = (game.spawn((pose, Visibility::default())), grid(ROOM));
        for cell in room.positions().filter(|&cell| room.is_wall(cell) && seed % 3 > 0) {
            let place = (at(room.cell_center(cell).x, room.cell_center(cell).y), ChildOf(level));
            match seed % 3 {
                1 => game.spawn((grid("#"), place)),
                _ => game.spawn((Occluder2d::new(Rectangle::default()), place)),
            };
        }
        if seed % 3 == 0 {
            game.spawn((room, ChildOf(level)));
        }
        // Lamps and pillars stand on the lines of its seams, and the sun shines along them.
        let outside = |random: &mut Rng| {
            let mut places =
                std::iter::repeat_with(|| ivec2(random.i32(-16..17), random.i32(-14..15)));
            let place =
                0.5 * places.find(|it| it.x.abs() >= 8 || it.y.abs() >= 6).unwrap().as_vec2();
            (at(place.x, place.y), ChildOf(level))
        };
        for _ in 0..6 {
            game.spawn((soft_lamp(between(&mut random, 0.1, 3.0)), outside(&mut random)));
            game.spawn((Occluder2d::new(Rectangle::default()), outside(&mut random)));
        }
        let heading = turned(f32::from(random.u8(..8)) * std::f32::consts::FRAC_PI_4);
        game.spawn((DirectionalLight2d { source_angle: 0.3, ..sun() }, heading, ChildOf(level)));
        game.ask(|light| {
            for point in (0..30).map(|_| point_within(&mut random, 1.95)) {
                let point = pose.transform_point(point.extend(0.0)).xy();
                assert_eq!(light.illumination(point), 0.0, "seed {seed} at {point}");
            }
        });
    }
}

#[test]
fn light_that_bends_round_a_window_frame_has_the_colour_of_the_glass() {
    let amber = LinearRgba::rgb(1.0, 0.5, 0.25);
    for is_sun in [false, true] {
        let mut game = Game::new();
        let cell = |letter| if letter == '#' { Cell::Wall } else { Cell::Glass(amber.into()) };
        let rows = "#\n".repeat(20) + "a\na\n" + &"#\n".repeat(20);
        game.spawn(OccupancyGrid::from_rows(&rows, Vec2::ONE, cell).unwrap());
        match is_sun {
            true => game.spawn(DirectionalLight2d { source_angle: 0.2, ..sun() }),
            false => game.spawn((soft_lamp(2.0), at(-8.0, 0.0))),
        };
        for y in (-12..=12).map(|step| 0.2 * step as f32) {
            let found = game.ask(|light| light.color(vec2(10.0, y)).to_vec3());
            assert!(
                found.x > 0.0 && (found / found.x).abs_diff_eq(amber.to_vec3(), 1e-4),
                "at {y}: {found}"
            );
        }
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
        // On the ray through the furthest corner, half of the lamp is in sight.
        let point = vec2(x, -7.0).lerp(vec2(4.0, 3.0), 1.5);
        for side in [-0.005, 0.005] {
            let found = game.ask(|light| light.color(point + vec2(side, 0.0)).red);
            assert!((found - 0.5).abs() < 0.03, "from {x}: {found}");
        }
    }
}
