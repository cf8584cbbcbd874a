use crate::canvas::*;
use bevy::prelude::*;
use volumetric2d::*;

#[test]
#[ignore = "draws"]
fn pixels_follow_both_falloff_curves() {
    let mut canvas = Canvas::new();
    let (light, floor) = (canvas.spawn(at(-149.5, 0.5)), 20.0 / 255.0f32);
    for (falloff, is_classic) in [
        (Falloff::Linear, true),
        (Falloff::InverseSquare, true),
        (Falloff::Linear, false),
        (Falloff::InverseSquare, false),
    ] {
        canvas.insert(light, PointLight2d { radius: 300.0, falloff, ..default() });
        canvas.set_camera(if is_classic { default() } else { dark() });
        let picture = canvas.picture();
        for share in [0.1, 0.3, 0.6, 0.9] {
            let curve = match falloff {
                Falloff::Linear => 1.0 - (1.0 - floor) * share,
                Falloff::InverseSquare => ((floor.recip().sqrt() - 1.0) * share + 1.0).powi(-2),
            };
            let expected = 255.0 * if is_classic { curve } else { (curve - floor) / (1.0 - floor) };
            let drawn = f32::from(pixel(&picture, 300.0 * share - 149.5, 0.5)[0]);
            assert!(
                (drawn - expected).abs() <= 1.5,
                "{falloff:?} at {share}: {drawn}, not {expected}"
            );
        }
    }
}

pub fn every_kind_of_light(canvas: &mut Canvas) {
    canvas.add_occluders();
    let stripes = showcase::art::paint(uvec2(8, 8), |texel| {
        Color::srgb(1.0, (texel.x % 2) as f32, texel.y as f32 / 7.0)
    });
    let cookie = Some(canvas.world_mut().add_asset(stripes));
    let lamp = PointLight2d {
        radius: 190.0,
        color: Color::srgb(1.0, 0.9, 0.6),
        wall_depth: 14.0,
        ..default()
    };
    let (pose, spot) = (
        at(3.3, -7.1).with_rotation(Quat::from_rotation_z(2.6)),
        SpotLight2d { inner_angle: 0.5, outer_angle: 1.1 },
    );
    let kinds: [&dyn Fn(&mut Canvas) -> Entity; 8] = [
        &|canvas| canvas.spawn(PointLight2d { wall_depth: 0.0, ..lamp.clone() }),
        &|canvas| canvas.spawn(lamp.clone()),
        &|canvas| canvas.spawn(PointLight2d { source_radius: 9.0, ..lamp.clone() }),
        &|canvas| canvas.spawn(PointLight2d { blocked_by: OccluderLayers::NONE, ..lamp.clone() }),
        &|canvas| canvas.spawn(PointLight2d { cookie: cookie.clone(), ..lamp.clone() }),
        &|canvas| {
            canvas.spawn((
                PointLight2d { cookie: cookie.clone(), source_radius: 5.0, ..lamp.clone() },
                spot,
            ))
        },
        &|canvas| canvas.spawn(DirectionalLight2d { intensity: 0.7, ..default() }),
        &|canvas| {
            canvas.spawn(DirectionalLight2d { intensity: 0.7, source_angle: 0.1, ..default() })
        },
    ];
    for spawn in kinds {
        let light = spawn(canvas);
        canvas.insert(light, pose);
        canvas.assert_matches_query();
        canvas.world_mut().despawn(light);
    }
}

#[test]
#[ignore = "draws"]
fn each_kind_of_light_is_drawn_as_the_query_says() {
    every_kind_of_light(&mut Canvas::new());
}

#[test]
#[ignore = "draws"]
fn the_same_holds_within_webgl2s_limits() {
    every_kind_of_light(&mut Canvas::with_webgl2_limits());
}

#[test]
#[ignore = "draws"]
fn several_batches_of_lights_add_up() {
    let (mut canvas, mut random) = (Canvas::new(), fastrand::Rng::with_seed(1));
    canvas.add_occluders();
    for _ in 0..150 {
        let light = PointLight2d {
            radius: 45.0,
            color: Color::hsl(360.0 * random.f32(), 1.0, 0.5),
            source_radius: 3.0,
            ..default()
        };
        canvas.spawn((light, at(260.0 * random.f32() - 130.0, 180.0 * random.f32() - 90.0)));
    }
    canvas.assert_matches_query();
}

#[test]
#[ignore = "draws"]
fn with_no_lights_all_is_ambient_and_with_no_occluders_all_in_range_is_lit() {
    let mut canvas = Canvas::new();
    canvas.set_camera(Lighting2d::default());
    assert!(canvas.picture().iter().all(|&channel| channel.abs_diff(20) <= 1));
    canvas.set_camera(dark());
    canvas.spawn(PointLight2d { radius: 110.0, ..default() });
    canvas.assert_matches_query();
}

#[test]
#[ignore = "draws"]
fn a_change_shows_in_the_same_frame() {
    let mut canvas = Canvas::new();
    let light = canvas.spawn((PointLight2d::default(), at(-50.0, 0.0)));
    let wall = canvas.spawn(OccupancyGrid::new(UVec2::ONE, Vec2::splat(20.0)));
    assert!(pixel(&canvas.picture(), 40.0, 0.0)[0] > 30);
    canvas.world_mut().get_mut::<OccupancyGrid>(wall).unwrap().set(UVec2::ZERO, true);
    assert_eq!(pixel(&canvas.next_frame(), 40.0, 0.0), [0; 3]);
    canvas.world_mut().despawn(wall);
    assert!(pixel(&canvas.next_frame(), 40.0, 0.0)[0] > 30);
    canvas.insert(light, Visibility::Hidden);
    assert!(canvas.next_frame().iter().all(|&channel| channel == 0));
}

#[test]
#[ignore = "draws"]
fn a_light_and_a_wall_off_screen_still_count() {
    let mut canvas = Canvas::new();
    canvas.spawn((PointLight2d { radius: 900.0, ..default() }, at(-400.0, 0.0)));
    canvas.spawn((Occluder2d::new(Circle::new(15.0)), at(-300.0, 0.0)));
    canvas.assert_matches_query();
}

#[test]
#[ignore = "draws"]
fn many_overlapping_penumbras_leave_no_seams_or_sparkles() {
    let (mut canvas, mut random) = (Canvas::new(), fastrand::Rng::with_seed(2));
    // Where light grazes a pebble it changes by tens within the ring, so the inside counts too.
    let spiral = (1..400).map(|step| step as f32);
    canvas.nearby.extend(spiral.map(|step| 0.0018 * step.sqrt() * Vec2::from_angle(2.4 * step)));
    canvas.add_occluders();
    for _ in 0..40 {
        let place = at(320.0 * random.f32() - 160.0, 240.0 * random.f32() - 120.0);
        canvas.spawn((Occluder2d::new(Circle::new(2.0)), place));
    }
    let lamp = |source_radius| PointLight2d {
        radius: 400.0,
        falloff: Falloff::Linear,
        source_radius,
        ..default()
    };
    // The last two stand on and by a corner, in line with others and with the middles of pixels.
    for (radius, x, y) in
        [(0.0, 13.4, -7.2), (9.0, 13.4, -7.2), (9.0, -26.0, 39.0), (6.0, -25.0, 38.0)]
    {
        let light = canvas.spawn((lamp(radius), at(x, y)));
        canvas.assert_matches_query();
        canvas.world_mut().despawn(light);
    }
    let heading = Transform::from_rotation(Quat::from_rotation_z(-0.7));
    canvas.spawn((DirectionalLight2d { source_angle: 0.06, intensity: 0.8, ..default() }, heading));
    canvas.assert_matches_query();
}

#[test]
#[ignore = "draws"]
fn more_light_darkens_no_channel_and_keeps_the_order_of_the_ambient_lights() {
    let mut canvas = Canvas::new();
    canvas.insert(
        canvas.floor,
        Sprite::from_color(LinearRgba::rgb(0.1, 0.1, 0.1), Vec2::splat(900.0)),
    );
    let sun = canvas.spawn(());
    for is_hdr in [false, true] {
        for ambient in [Color::srgb(1.0, 0.6, 0.4), Color::srgb(0.1, 0.05, 0.0), Color::WHITE] {
            canvas.set_camera(Lighting2d { ambient, ..default() });
            let drawn = [0.0, 0.05, 0.5, 1.0, 2.0, 6.0, 1e6].map(|intensity| {
                canvas.insert(sun, DirectionalLight2d { intensity, ..default() });
                pixel(&canvas.picture(), 0.0, 0.0)
            });
            assert!(drawn.iter().all(|color| color.is_sorted_by(|a, b| a >= b)), "{drawn:?}");
            assert!((0..3).all(|channel| drawn.is_sorted_by_key(|it| it[channel])), "{drawn:?}");
            assert!(drawn[5][0] > drawn[0][0] + 30, "{drawn:?}, with HDR {is_hdr}");
        }
        canvas.set_camera(bevy::camera::Hdr);
    }
}

#[test]
#[ignore = "draws"]
fn a_disabled_light_is_not_drawn_and_clearing_out_meshes_puts_out_no_other() {
    let mut canvas = Canvas::new();
    let lights = [-80.0, 80.0]
        .map(|x| canvas.spawn((PointLight2d { radius: 70.0, ..default() }, at(x, 0.0))));
    canvas.assert_matches_query();
    canvas.insert(lights[0], bevy::ecs::entity_disabling::Disabled);
    let mut meshes = canvas.world_mut().query_filtered::<Entity, With<Mesh2d>>();
    for mesh in meshes.iter(canvas.world()).collect::<Vec<_>>() {
        canvas.world_mut().despawn(mesh);
    }
    let picture = canvas.next_frame();
    assert!(pixel(&picture, -80.0, 0.0) == [0; 3] && pixel(&picture, 80.0, 0.0)[0] > 200);
}

#[test]
#[ignore = "draws"]
fn no_frame_is_drawn_unlit_while_a_new_shader_is_needed() {
    let changes: [fn(&mut Canvas); 6] = [
        |canvas| _ = canvas.spawn((FogVolume2d::default(), at(0.0, 150.0))),
        |canvas| canvas.set_camera(dark()),
        |canvas| _ = canvas.spawn(FieldOfView2d { fog_of_war: true, radius: 900.0, ..default() }),
        |canvas| _ = canvas.spawn(PointLight2d { radius: 30.0, source_radius: 2.0, ..default() }),
        |canvas| canvas.set_camera(Lighting2d { resolution: 0.5, ..dark() }),
        |canvas| {
            canvas.set_camera(Lighting2d {
                pixel_art: Some(PixelArt { bands: 8, ..default() }),
                ..dark()
            })
        },
    ];
    let mut canvas = Canvas::new();
    canvas.set_camera(Lighting2d::default());
    canvas.spawn(PointLight2d { radius: 100.0, ..default() });
    canvas.picture();
    for (index, change) in changes.into_iter().enumerate() {
        change(&mut canvas);
        assert!(canvas.next_frame() == canvas.picture(), "change {index}");
    }
}
