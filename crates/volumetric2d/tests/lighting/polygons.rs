//! Seeded comparisons with brute force.

use crate::reference::*;
use crate::support::*;
use bevy::math::DVec2;
use bevy::prelude::*;
use fastrand::Rng;
use volumetric2d::*;

const SAMPLES: usize = 60;

/// Checks `contains`, the lit polygon and the shadow polygons. Returns how many points were lit.
fn compare(
    sight: &Sight,
    reference: &Reference,
    origin: Vec2,
    radius: f32,
    random: &mut Rng,
    seed: u64,
) -> usize {
    let lit = sight.lit_polygon();
    let shadows: Vec<_> = sight.shadow_polygons().collect();
    let points = (0..SAMPLES).map(|_| origin + point_within(random, 0.99 * radius));
    // Rounding a light that stands on a face swings the rays that graze it, by more the further they go.
    let hair = |point: Vec2| 0.01 + 1e-3 * point.distance(origin);
    let judged = points.filter_map(|point| {
        Some((
            point,
            settled_within(hair(point), point, |point| reference.sees(origin.as_dvec2(), point))?,
        ))
    });
    let checked = judged.inspect(|&(point, seen)| {
        assert_eq!(
            polygon_holds(&lit, point),
            seen,
            "seed {seed}: lit polygon from {origin} at {point}"
        );
        assert_eq!(
            sight.contains(point),
            seen && point.distance(origin) < radius,
            "seed {seed}: from {origin} at {point}"
        );
        let shading = shadows.iter().filter(|shadow| polygon_holds(shadow, point)).count();
        assert_eq!(
            shading,
            usize::from(!seen && !sight.is_dark()),
            "seed {seed}: shadows from {origin} at {point}"
        );
    });
    checked.filter(|&(_, seen)| seen).count()
}

#[test]
fn lights_in_cells_on_lines_on_corners_and_outside_see_what_rays_see() {
    let mut lit = 0;
    for seed in 0..300 {
        let (mut random, mut game, mut reference) =
            (Rng::with_seed(seed), Game::new(), Reference::default());
        // Every fifth grid is wider than a word of its bit rows.
        let size = if seed % 5 == 0 {
            uvec2(random.u32(60..140), 5)
        } else {
            uvec2(random.u32(1..16), random.u32(1..16))
        };
        let grid = random_grid(&mut random, size, [0.03, 0.15, 0.4][seed as usize % 3]);
        let transform =
            if seed % 2 == 0 { Transform::default() } else { random_transform(&mut random) };
        let mut lights = Vec::new();
        for _ in 0..8 {
            let corner =
                ivec2(random.i32(-2..size.x as i32 + 3), random.i32(-2..size.y as i32 + 3));
            let within = Vec2::from(
                [(); 2]
                    .map(|()| if random.bool() { 0.0 } else { between(&mut random, 0.05, 0.95) }),
            );
            let walls = [ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1)]
                .map(|step| grid.is_wall((corner - step).as_uvec2()));
            // Between two walls that meet at a corner, either side would be right.
            if within != Vec2::ZERO
                || walls[0] != walls[2]
                || walls[1] != walls[3]
                || walls[0] == walls[1]
            {
                let origin = transform
                    .transform_point(
                        ((corner.as_vec2() + within - 0.5 * size.as_vec2()) * grid.cell_size)
                            .extend(0.0),
                    )
                    .xy();
                let radius = between(&mut random, 2.0, 1.2 * size.max_element() as f32 + 3.0);
                lights.push((game.spawn((lamp(radius), at(origin.x, origin.y))), origin, radius));
            }
        }
        reference.rounding = 2e-3;
        reference.add_grid(&mut game, grid, transform);
        game.update();
        lit += lights
            .into_iter()
            .map(|(light, origin, radius)| {
                compare(game.sight(light), &reference, origin, radius, &mut random, seed)
            })
            .sum::<usize>();
    }
    assert!(lit > 30_000, "only {lit} points were lit");
}

#[test]
fn grids_and_shapes_that_overlap_cast_the_shadows_that_rays_find() {
    for seed in 0..300 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let reference = Reference::cluttered(&mut game, &mut random);
        let lights = [(); 4]
            .map(|()| point_within(&mut random, 9.0))
            .map(|origin| (game.spawn((lamp(12.0), at(origin.x, origin.y))), origin));
        game.update();
        for (light, origin) in lights {
            compare(game.sight(light), &reference, origin, 12.0, &mut random, seed);
        }
    }
}

#[test]
fn a_crowd_of_shapes_and_chunks_casts_the_shadows_that_rays_find() {
    for seed in 0..40 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let mut reference = Reference::cluttered(&mut game, &mut random);
        (0..150).for_each(|_| reference.add_shape(&mut game, &mut random, 45.0));
        for chunk in (0..36).map(|index| 8 * ivec2(index % 6, index / 6) - 20) {
            let cells = OccupancyGrid::from_fn(UVec2::splat(8), Vec2::ONE, |_| random.f32() < 0.02);
            reference.add_grid(&mut game, cells, at(chunk.x as f32, chunk.y as f32));
        }
        (0..40).for_each(|_| reference.add_pane(&mut game, &mut random, 15.0));
        let origin = point_within(&mut random, 9.0);
        let light = game.spawn((
            PointLight2d { falloff: Falloff::Linear, ..lamp(1e4) },
            at(origin.x, origin.y),
        ));
        game.update();
        compare(game.sight(light), &reference, origin, 1e4, &mut random, seed);
        game.ask(|light| {
            for point in (0..3 * SAMPLES).map(|_| origin + point_within(&mut random, 15.0)) {
                let from = origin.as_dvec2();
                let Some((seen, tint)) =
                    settled(point, |to| (reference.sees(from, to), reference.tint(from, to)))
                else {
                    continue;
                };
                let found = light.color(point).to_vec3();
                assert!(found.abs_diff_eq(tint * f32::from(seen), 0.01), "seed {seed} at {point}");
                assert_eq!(light.line_of_sight(origin, point), seen, "seed {seed} at {point}");
            }
        });
    }
}

#[test]
fn a_long_outline_casts_the_shadows_that_rays_find() {
    let mut in_walls = 0;
    for seed in 0..20 {
        let (mut random, mut game, mut reference) =
            (Rng::with_seed(seed), Game::new(), Reference::default());
        reference.add_star(&mut game, &mut random, 300);
        let start = any_light(&mut game, &mut random, seed, WALL_DEPTH);
        in_walls += compare_walls(&mut game, &reference, start, &mut random, seed);
    }
    assert!(in_walls > 20, "only {in_walls} points were in lit walls");
}

#[test]
fn cones_hold_what_is_within_their_angle_and_in_sight() {
    for seed in 0..200 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let reference = Reference::cluttered(&mut game, &mut random);
        let (origin, facing, half_angle) = (
            point_within(&mut random, 8.0),
            between(&mut random, -3.2, 3.2),
            between(&mut random, 0.05, 3.1),
        );
        let pose = turned(facing).with_translation(origin.extend(0.0));
        let viewer = game.spawn((FieldOfView2d { radius: 11.0, half_angle, ..default() }, pose));
        game.spawn((
            lamp(11.0),
            SpotLight2d { inner_angle: 0.5 * half_angle, outer_angle: half_angle },
            pose,
        ));
        let expected = |point: DVec2| {
            let offset = point - origin.as_dvec2();
            offset.length() < 11.0
                && offset.angle_to(DVec2::from_angle(facing.into())).abs() < half_angle.into()
                && reference.sees(origin.as_dvec2(), point)
        };
        let points: Vec<_> = (0..SAMPLES)
            .map(|_| origin + point_within(&mut random, 12.0))
            .filter_map(|point| Some((point, settled(point, expected)?)))
            .collect();
        let lit: Vec<_> = game.ask(|light| {
            points.iter().map(|&(point, _)| light.illumination(point) > 0.0).collect()
        });
        for ((point, seen), lit) in points.into_iter().zip(lit) {
            assert_eq!(
                (game.sight(viewer).contains(point), lit),
                (seen, seen),
                "seed {seed} at {point}"
            );
        }
    }
}

/// A lamp for even seeds and the sun for odd ones, with where the ray to a point starts.
fn any_light(
    game: &mut Game,
    random: &mut Rng,
    seed: u64,
    wall_depth: f32,
) -> impl Fn(DVec2) -> DVec2 + use<> {
    let origin = point_within(random, 8.0);
    let angle = if seed % 4 == 1 {
        f32::from(random.u8(..8)) * std::f32::consts::FRAC_PI_4
    } else {
        between(random, -3.2, 3.2)
    };
    match seed % 2 {
        0 => game.spawn((
            PointLight2d { wall_depth, falloff: Falloff::Linear, ..lamp(1e4) },
            at(origin.x, origin.y),
        )),
        _ => game.spawn((DirectionalLight2d { wall_depth, ..sun() }, turned(angle))),
    };
    move |point| {
        if seed.is_multiple_of(2) {
            origin.as_dvec2()
        } else {
            point - 100.0 * DVec2::from_angle(angle.into())
        }
    }
}

#[test]
fn lamps_and_the_sun_are_tinted_by_each_pane_on_the_way() {
    let mut tinted = 0;
    for seed in 0..300 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let mut reference = Reference::cluttered(&mut game, &mut random);
        (0..5).for_each(|_| reference.add_pane(&mut game, &mut random, 9.0));
        let start = any_light(&mut game, &mut random, seed, 0.0);
        game.ask(|light| {
            for point in (0..SAMPLES).map(|_| point_within(&mut random, 12.0)) {
                let Some(expected) = settled(point, |point| {
                    reference.tint(start(point), point)
                        * f32::from(reference.sees(start(point), point))
                }) else {
                    continue;
                };
                assert!(
                    light.color(point).to_vec3().abs_diff_eq(expected, 0.01),
                    "seed {seed} at {point}: {:?}, not {expected}",
                    light.color(point)
                );
                tinted += usize::from(expected != Vec3::ONE && expected != Vec3::ZERO);
            }
        });
    }
    assert!(tinted > 1000, "only {tinted} points were tinted");
}

const WALL_DEPTH: f32 = 2.5;

/// Checks the light at points whose rays begin at `start`. Returns how many were in lit walls.
fn compare_walls(
    game: &mut Game,
    reference: &Reference,
    start: impl Fn(DVec2) -> DVec2,
    random: &mut Rng,
    seed: u64,
) -> usize {
    let depth = |point: DVec2| reference.depth(start(point), point);
    let is_settled = |&point: &Vec2| {
        let agrees =
            |near| depth(near).zip(depth(point.as_dvec2())).map(|(a, b)| (a - b).abs() < 0.1);
        settled(point, agrees).is_some()
    };
    let points = (0..2 * SAMPLES).map(|_| point_within(random, 10.0)).filter(is_settled);
    game.ask(|light| {
        let is_in_lit_wall = |&point: &Vec2| {
            let left = depth(point.as_dvec2())
                .map_or(0.0, |depth| (1.0 - depth as f32 / WALL_DEPTH).max(0.0));
            let (found, expected) = (light.color(point).red, left * left * (3.0 - 2.0 * left));
            assert!(
                (found - expected).abs() < 0.02,
                "seed {seed} at {point}: {found}, not {expected}"
            );
            0.0 < left && left < 1.0
        };
        points.filter(is_in_lit_wall).count()
    })
}

#[test]
fn light_fades_into_the_first_wall_and_never_comes_out() {
    let mut in_walls = 0;
    for seed in 0..400 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let reference = Reference::cluttered(&mut game, &mut random);
        let start = any_light(&mut game, &mut random, seed, WALL_DEPTH);
        in_walls += compare_walls(&mut game, &reference, start, &mut random, seed);
    }
    assert!(in_walls > 500, "only {in_walls} points were in lit walls");
}

#[test]
fn a_lamp_in_line_with_faces_and_corners_lights_walls_as_rays_do() {
    let mut in_walls = 0;
    for seed in 0..300 {
        let (mut random, mut game, mut reference) =
            (Rng::with_seed(seed), Game::new(), Reference::default());
        let grid = OccupancyGrid::from_fn(UVec2::splat(20), Vec2::ONE, |cell| {
            cell != cell.clamp(UVec2::splat(8), UVec2::splat(11)) && random.f32() < 0.3
        });
        reference.add_grid(&mut game, grid, Transform::default());
        let origin = 0.5 * ivec2(random.i32(-3..4), random.i32(-3..4)).as_vec2();
        let light = PointLight2d { wall_depth: WALL_DEPTH, falloff: Falloff::Linear, ..lamp(1e4) };
        game.spawn((light, at(origin.x, origin.y)));
        in_walls += compare_walls(&mut game, &reference, |_| origin.as_dvec2(), &mut random, seed);
    }
    assert!(in_walls > 1000, "only {in_walls} points were in lit walls");
}

#[test]
fn line_of_sight_agrees_with_rays() {
    for seed in 0..150 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let reference = Reference::cluttered(&mut game, &mut random);
        game.ask(|light| {
            for [from, to] in
                (0..SAMPLES).map(|_| [(); 2].map(|()| point_within(&mut random, 10.0)))
            {
                if let Some(seen) = settled(to, |to| reference.sees(from.as_dvec2(), to)) {
                    assert_eq!(
                        light.line_of_sight(from, to),
                        seen,
                        "seed {seed} from {from} to {to}"
                    );
                }
            }
        });
    }
}

#[test]
fn a_wall_beside_the_light_has_one_edge_and_any_other_two() {
    let (wall, mut sight) = (grid("#"), Sight::default());
    for (origin, edges) in
        [(vec2(-3.0, 0.0), 1), (vec2(3.0, 0.2), 1), (vec2(0.0, 3.0), 1), (vec2(3.0, -2.0), 2)]
    {
        wall.look_from(origin, 10.0, &mut sight);
        assert_eq!(sight.edges().count(), edges, "from {origin}");
    }
}

#[test]
fn a_shadow_takes_in_zero_one_or_two_corners_of_the_bounds() {
    let (wall, mut sight) = (grid("###"), Sight::default());
    for (origin, corners) in [(vec2(0.0, -5.0), 0), (vec2(-1.4, -2.0), 1), (vec2(0.0, -1.0), 2)] {
        wall.look_from(origin, 10.0, &mut sight);
        assert_eq!(
            sight.shadow_polygons().map(|shadow| shadow.len() - 4).collect::<Vec<_>>(),
            [corners],
            "from {origin}"
        );
    }
}

#[test]
fn round_shapes_cast_the_shadows_of_their_curves() {
    let mut game = Game::new();
    game.spawn((sun(), turned(0.0)));
    game.spawn((Occluder2d::new(Circle::new(50.0)), at(0.0, 0.0)));
    game.spawn((
        Occluder2d::new(Capsule2d::new(10.0, 40.0)),
        at(0.0, 200.0).with_scale(vec3(1.0, 2.0, 1.0)),
    ));
    for (y, is_lit) in [
        (49.8, false),
        (50.2, true),
        (-49.8, false),
        (259.7, false),
        (260.3, true),
        (140.3, false),
        (139.7, true),
    ] {
        assert_eq!(game.is_lit(100.0, y), is_lit, "at y = {y}");
    }
}
