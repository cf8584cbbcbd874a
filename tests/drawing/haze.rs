use crate::canvas::*;
use bevy::prelude::*;
use volumetric2d::*;

const EVEN: Haze = Haze { streaks: 0.0, clouds: 0.0, reach: 100.0, ..Haze::with_density(0.5) };

/// A black floor, so that only scattered light shows.
fn night(mut canvas: Canvas, haze: Haze) -> Canvas {
    canvas.insert(canvas.floor, Visibility::Hidden);
    canvas.set_camera(Lighting2d { haze, ..dark() });
    canvas
}

fn linear(channel: u8) -> f32 {
    Srgba::gamma_function(f32::from(channel) / 255.0)
}

#[test]
#[ignore = "draws"]
fn beams_show_over_a_black_floor_and_fade_behind_the_glass() {
    for canvas in [Canvas::new(), Canvas::with_webgl2_limits()] {
        let mut canvas = night(canvas, EVEN);
        let sun = canvas.spawn(DirectionalLight2d::default());
        canvas.spawn((Occluder2d::new(Rectangle::new(10.0, 40.0)), at(-100.0, -50.0)));
        canvas.spawn((
            Occluder2d::glass(
                Polyline2d::new([vec2(0.0, -20.0), vec2(0.0, 20.0)]),
                LinearRgba::RED,
            ),
            at(-100.0, 50.0),
        ));
        let picture = canvas.picture();
        assert_eq!(pixel(&picture, 0.0, -50.0), [0; 3]);
        assert!((linear(pixel(&picture, 0.0, 0.0)[1]) - 0.5).abs() < 0.02);
        let [red, green, _] = pixel(&picture, 0.0, 50.0);
        assert!(green == 0 && (linear(red) - 0.5 / std::f32::consts::E).abs() < 0.01, "{red}");

        canvas.insert(sun, DirectionalLight2d { haze: 0.0, ..default() });
        assert!(canvas.picture().iter().all(|&channel| channel == 0));
    }
}

#[test]
#[ignore = "draws"]
fn haze_stops_at_the_face_of_a_lit_wall() {
    for is_sun in [false, true] {
        let mut canvas = night(Canvas::new(), EVEN);
        match is_sun {
            true => canvas.spawn(DirectionalLight2d::default()),
            false => canvas.spawn(PointLight2d::default()),
        };
        canvas.spawn((Occluder2d::new(Rectangle::new(40.0, 60.0)), at(50.0, 0.0)));
        let picture = canvas.picture();
        for y in [-20.0, 0.0, 20.0] {
            assert!(pixel(&picture, 28.0, y)[0] > 30, "in front, at {y}");
            assert_eq!(pixel(&picture, 32.0, y), [0; 3], "inside, at {y}");
        }
    }
}

#[test]
#[ignore = "draws"]
fn a_fog_volume_is_tinted_and_thins_toward_its_border() {
    let mut canvas = night(Canvas::new(), Haze { density: 0.0, ..EVEN });
    canvas.spawn(DirectionalLight2d::default());
    canvas.spawn(FogVolume2d {
        size: vec2(200.0, 100.0),
        color: LinearRgba::GREEN.into(),
        ..default()
    });
    let picture = canvas.picture();
    let greens = [0.0, 60.0, 85.0, 102.0].map(|x| pixel(&picture, x, 0.0)[1]);
    assert!(
        greens.is_sorted_by(|a, b| a > b)
            && greens[3] == 0
            && (linear(greens[0]) - 0.5).abs() < 0.02,
        "{greens:?}"
    );
    assert_eq!((pixel(&picture, 0.0, 0.0)[0], pixel(&picture, 85.0, 42.0)), (0, [0; 3]));
}

#[test]
#[ignore = "draws"]
fn dust_drifts_without_any_polygon_being_recomputed() {
    let mut canvas = night(Canvas::new(), Haze::with_density(0.5));
    let light = canvas.spawn(PointLight2d::default());
    let before = canvas.picture();
    let recomputed = |canvas: &Canvas| {
        canvas.world().entity(light).get_change_ticks::<VisibilityPolygon>().unwrap().changed
    };
    let tick = recomputed(&canvas);
    canvas.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(
        std::time::Duration::from_millis(250),
    ));
    assert!(canvas.picture().iter().zip(before.iter()).any(|(a, b)| a.abs_diff(*b) > 4));
    assert_eq!(recomputed(&canvas), tick);
}
