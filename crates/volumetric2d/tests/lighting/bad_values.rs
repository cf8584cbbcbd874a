use crate::support::*;
use bevy::prelude::*;
use fastrand::Rng;
use volumetric2d::*;

fn any(random: &mut Rng) -> f32 {
    let odd = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        0.0,
        -0.0,
        -1.0,
        f32::MAX,
        f32::MIN,
        1e-30,
        1e-42,
        1e20,
        1.0,
        2.0,
    ];
    if random.u8(..6) == 0 { random.choice(odd).unwrap() } else { f32::from(random.u8(..12)) / 2.0 }
}

fn any_point(random: &mut Rng) -> Vec2 {
    vec2(any(random), any(random))
}

#[test]
fn arbitrary_values_neither_panic_nor_hang_nor_harm_a_good_light() {
    for seed in 0..600 {
        let (random, mut game) = (&mut Rng::with_seed(seed), Game::new());
        game.add_plugins(AssetPlugin::default());
        #[cfg(feature = "render")]
        game.init_asset::<Mesh>();
        for _ in 0..3 {
            let mut cells = OccupancyGrid::from_fn(
                uvec2(random.u32(..5), random.u32(..5)),
                any_point(random),
                |cell| (cell.x + 2 * cell.y).is_multiple_of(3),
            );
            cells.set(
                uvec2(random.u32(..4), random.u32(..4)),
                Cell::Glass(Color::srgb(any(random), 0.5, 0.5)),
            );
            let points: Vec<_> = (0..random.u8(..7)).map(|_| any_point(random)).collect();
            let shapes = [
                Polygon::new(points.clone()).into(),
                Polyline2d::new(points).into(),
                Circle::new(any(random)).into(),
                Rectangle { half_size: any_point(random) }.into(),
            ];
            let shape = Occluder2d {
                shape: random.choice(shapes).unwrap(),
                glass: random.bool().then(|| Color::srgb(any(random), 0.5, 0.5)),
            };
            let light = PointLight2d {
                radius: any(random),
                intensity: any(random),
                floor: any(random) / 6.0,
                source_radius: any(random),
                wall_depth: any(random),
                ..default()
            };
            let entities = [
                game.spawn(cells),
                game.spawn(shape),
                game.spawn(light.clone()),
                game.spawn((
                    light,
                    SpotLight2d { inner_angle: any(random), outer_angle: any(random) },
                )),
                game.spawn(DirectionalLight2d {
                    source_angle: any(random) / 12.0,
                    wall_depth: any(random),
                    ..default()
                }),
                game.spawn(FieldOfView2d {
                    radius: any(random),
                    half_angle: any(random),
                    fog_of_war: true,
                    ..default()
                }),
            ];
            for entity in entities {
                let rotation =
                    Quat::from_rotation_z(f32::from(random.u8(..8)) * std::f32::consts::FRAC_PI_4);
                *game.edit(entity) = Transform {
                    translation: any_point(random).extend(0.0),
                    rotation,
                    scale: any_point(random).extend(1.0),
                };
            }
        }
        let good = game
            .spawn((PointLight2d { blocked_by: OccluderLayers::NONE, ..lamp(2.0) }, at(1.0, 1.0)));
        game.ask(|light| {
            for _ in 0..6 {
                let point = any_point(random);
                assert!(!light.illumination(point).is_nan(), "seed {seed} at {point}");
                light.line_of_sight(point, any_point(random));
            }
        });
        assert!((game.sight(good).area() - 16.0).abs() < 1e-9, "seed {seed}");
    }
}

#[test]
fn a_light_with_a_bad_value_is_dark_until_it_is_mended() {
    let mut game = Game::new();
    let light = game.spawn(lamp(9.0));
    for radius in [f32::NAN, f32::INFINITY, 0.0, -1.0] {
        game.edit::<PointLight2d>(light).radius = radius;
        assert!(!game.is_lit(0.5, 0.0), "radius {radius}");
        game.edit::<PointLight2d>(light).radius = 9.0;
        assert!(game.is_lit(0.5, 0.0));
    }
}

#[test]
fn a_grid_turned_by_next_to_nothing_still_casts_its_shadow() {
    for angle in [-1e-20, 1e-20] {
        let mut game = Game::new();
        game.spawn((grid("#"), turned(angle)));
        game.spawn((lamp(9.0), at(-3.0, 0.1)));
        assert!(game.is_lit(3.0, 2.0) && !game.is_lit(3.0, 0.0), "at {angle}");
    }
}
