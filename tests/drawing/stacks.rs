//! Cameras that draw over one another.

use crate::canvas::*;
use bevy::camera::Hdr;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use volumetric2d::*;

const SKY: [u8; 3] = [70, 130, 230];

fn lamp() -> PointLight2d {
    PointLight2d { radius: 140.0, falloff: Falloff::Linear, ..default() }
}

fn square(color: Color) -> Sprite {
    Sprite::from_color(color, Vec2::splat(40.0))
}

fn is_near(found: [u8; 3], expected: [u8; 3]) -> bool {
    found.into_iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2)
}

#[test]
#[ignore = "draws"]
fn a_camera_that_draws_on_top_does_not_light_the_scene_twice() {
    let mut canvas = Canvas::new();
    canvas.add_occluders();
    canvas.spawn(lamp());
    let overlay = canvas.add_camera(1, RenderLayers::layer(1));
    canvas.assert_matches_query();
    canvas.insert(overlay, (dark(), at(70.0, 30.0)));
    canvas.assert_matches_query();
}

#[test]
#[ignore = "draws"]
fn a_sky_on_an_unlit_camera_underneath_keeps_its_colour() {
    let clear = ClearColorConfig::Custom(Color::NONE);
    for (msaa, is_hdr, clear_color) in [
        (Msaa::Off, false, ClearColorConfig::None),
        (Msaa::Sample4, false, ClearColorConfig::None),
        (Msaa::Sample4, true, ClearColorConfig::None),
        (Msaa::Off, false, clear),
        (Msaa::Sample4, false, clear),
    ] {
        let mut canvas = Canvas::new();
        let sky = canvas.add_camera(-1, (msaa, RenderLayers::layer(1)));
        canvas.set_camera((msaa, Camera { clear_color, ..default() }));
        if is_hdr {
            [sky, canvas.camera].into_iter().for_each(|camera| canvas.insert(camera, Hdr));
        }
        let blue = Color::srgb_u8(SKY[0], SKY[1], SKY[2]);
        canvas.spawn((Sprite::from_color(blue, Vec2::splat(900.0)), RenderLayers::layer(1)));
        canvas.insert(canvas.floor, square(Color::WHITE));
        canvas.spawn((square(Color::WHITE), at(-130.0, 90.0)));
        canvas.spawn((square(Color::WHITE.with_alpha(0.5)), at(130.0, 90.0)));
        canvas.spawn(lamp());

        let picture = canvas.picture();
        let drawn = [(0.0, 0.0), (60.0, 0.0), (150.0, -100.0), (-130.0, 90.0), (130.0, 90.0)]
            .map(|(x, y)| pixel(&picture, x, y));
        let half_sky = (blue.to_linear() * 0.5).with_alpha(1.0);
        let expected = [[255; 3], SKY, SKY, [0; 3], Srgba::from(half_sky).to_u8_array_no_alpha()];
        assert!(
            drawn.into_iter().zip(expected).all(|(drawn, expected)| is_near(drawn, expected)),
            "{msaa:?}, {is_hdr}, {clear_color:?}: {drawn:?}"
        );
    }
}

#[test]
#[ignore = "draws"]
fn a_parallax_camera_lights_its_own_layer_and_leaves_gizmos_below_alone() {
    for msaa in [Msaa::Off, Msaa::Sample4] {
        let mut canvas = Canvas::new();
        canvas.add_systems(Update, |mut gizmos: Gizmos| {
            gizmos.line_2d(vec2(-160.0, -110.0), vec2(160.0, -110.0), Color::WHITE);
        });
        canvas.set_camera(msaa);
        canvas.spawn((lamp(), RenderLayers::from_layers(&[0, 1])));
        let alone = canvas.picture();
        canvas.add_camera(1, (msaa, dark(), RenderLayers::layer(1), at(-120.0, -80.0)));
        canvas.spawn((square(LinearRgba::RED.into()), RenderLayers::layer(1)));

        let picture = canvas.picture();
        assert!(is_near(pixel(&picture, 120.0, 80.0), [255, 0, 0]));
        for (x, y) in [(0.0, 0.0), (-60.0, 20.0), (90.0, 80.0), (150.0, -110.0)] {
            assert_eq!(pixel(&picture, x, y), pixel(&alone, x, y), "{msaa:?} at ({x}, {y})");
        }
        assert!(pixel(&picture, 150.0, -110.0)[0] > 200, "the gizmo is drawn");
    }
}

#[test]
#[ignore = "draws"]
fn each_of_two_cameras_far_apart_has_the_sun_once() {
    let mut canvas = Canvas::new();
    let half = |x| {
        let (physical_position, physical_size) = (uvec2(x, 0), uvec2(SIZE.x / 2, SIZE.y));
        let viewport = bevy::camera::Viewport { physical_position, physical_size, ..default() };
        Camera { order: x as isize, viewport: Some(viewport), ..default() }
    };
    canvas.set_camera(half(0));
    let far = canvas.add_camera(1, (half(SIZE.x / 2), dark()));
    canvas.add_occluders();
    canvas.spawn(DirectionalLight2d { intensity: 0.4, source_angle: 0.02, ..default() });
    for x in [100.0, 400.0, 3000.0] {
        canvas.insert(far, at(x, 60.0));
        let picture = canvas.picture();
        assert!(
            [canvas.camera, far].iter().all(|&camera| canvas.compare(&picture, camera, 3.0) > 0.2)
        );
    }
}
