use crate::canvas::*;
use bevy::prelude::*;
use volumetric2d::*;

fn daylight() -> Canvas {
    let mut canvas = Canvas::new();
    canvas.set_camera(Lighting2d { ambient: Color::WHITE, ..default() });
    canvas
}

fn eyes() -> FieldOfView2d {
    FieldOfView2d { fog_of_war: true, ..default() }
}

#[test]
#[ignore = "draws"]
fn fog_of_war_hides_what_no_viewer_sees() {
    let mut canvas = daylight();
    canvas.spawn((Occluder2d::new(Rectangle::new(10.0, 30.0)), at(50.0, 0.0)));
    let viewer = canvas.spawn(FieldOfView2d { half_angle: 1.5, ..eyes() });
    let seen = |picture: image::RgbImage| {
        [(30.0, 0.0), (90.0, 0.0), (-30.0, 0.0), (60.0, 60.0)]
            .map(|(x, y)| pixel(&picture, x, y)[0] > 250)
    };
    assert_eq!(seen(canvas.picture()), [true, false, false, true]);
    canvas.insert(viewer, Visibility::Hidden);
    assert_eq!(seen(canvas.next_frame()), [true, false, false, true]);
    canvas.insert(viewer, FieldOfView2d { radius: 0.0, ..eyes() });
    assert_eq!(seen(canvas.next_frame()), [false; 4]);
    canvas.world_mut().despawn(viewer);
    assert_eq!(seen(canvas.next_frame()), [false; 4]);
    let viewer = canvas.spawn(eyes());
    assert_eq!(seen(canvas.next_frame()), [true, false, true, true]);
    canvas.insert(viewer, FieldOfView2d::default());
    assert_eq!(seen(canvas.next_frame()), [true; 4]);
}

#[test]
#[ignore = "draws"]
fn a_viewer_that_sees_all_round_has_no_wedge_behind_it() {
    let mut canvas = daylight();
    let viewer = canvas.spawn(eyes());
    assert!(canvas.picture().iter().all(|&channel| channel > 253));
    canvas.insert(viewer, FieldOfView2d { half_angle: 3.1, ..eyes() });
    let picture = canvas.picture();
    assert_eq!([0.0, 10.0].map(|y| pixel(&picture, -100.0, y)[0] > 250), [false, true]);
}

#[test]
#[ignore = "draws"]
fn a_soft_viewer_sees_past_a_twig() {
    let mut canvas = daylight();
    canvas.spawn((FieldOfView2d { source_radius: 20.0, radius: 900.0, ..eyes() }, at(-100.0, 0.0)));
    canvas.spawn((Occluder2d::new(Rectangle::new(4.0, 4.0)), at(-50.0, 0.0)));
    let seen = Srgba::gamma_function(f32::from(pixel(&canvas.picture(), 100.0, 0.0)[0]) / 255.0);
    assert!((seen - 0.825).abs() < 0.02, "{seen}");
}
