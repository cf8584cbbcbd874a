use crate::canvas::*;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, ImageRenderTarget, RenderTarget, Viewport};
use bevy::image::ToExtents;
use bevy::prelude::*;
use volumetric2d::*;

/// A lamp and a low sun among occluders.
fn scene() -> Canvas {
    let mut canvas = Canvas::new();
    canvas.add_occluders();
    canvas.spawn((PointLight2d { radius: 120.0, source_radius: 4.0, ..default() }, at(3.3, -7.1)));
    canvas.spawn((
        DirectionalLight2d { color: Color::srgb(0.2, 0.3, 0.5), ..default() },
        Transform::from_rotation(Quat::from_rotation_z(-0.4)),
    ));
    canvas
}

fn zoom(scale: f32) -> Projection {
    OrthographicProjection { scale, ..OrthographicProjection::default_2d() }.into()
}

#[test]
#[ignore = "draws"]
fn hdr_and_msaa_change_nothing() {
    let mut canvas = scene();
    canvas.set_camera(Msaa::Sample4);
    canvas.assert_matches_query();
    canvas.set_camera(Hdr);
    canvas.assert_matches_query();
    canvas.set_camera(Msaa::Off);
    canvas.assert_matches_query();
}

#[test]
#[ignore = "draws"]
fn zoom_pan_and_rotation_leave_no_seams() {
    let mut canvas = scene();
    for (scale, x, y, angle) in [
        (0.02, -24.0, 64.0, 0.0),
        (0.3, -80.0, 40.0, 0.7),
        (6.0, 300.0, 0.0, -2.0),
        (1.0, 2000.0, -850.0, 0.0),
    ] {
        canvas.set_camera((zoom(scale), at(x, y).with_rotation(Quat::from_rotation_z(angle))));
        let picture = canvas.picture();
        assert!(canvas.compare(&picture, canvas.camera, 3.0) > 0.0, "at zoom {scale}");
    }
}

#[test]
#[ignore = "draws"]
fn resizing_and_high_dpi_are_followed() {
    let mut canvas = scene();
    canvas.assert_matches_query();
    let handle = canvas.target.clone();
    canvas
        .world_mut()
        .resource_mut::<Assets<Image>>()
        .get_mut(&handle)
        .unwrap()
        .resize(uvec2(402, 198).to_extents());
    canvas.assert_matches_query();
    canvas.set_camera((
        RenderTarget::Image(ImageRenderTarget { handle, scale_factor: 2.0 }),
        zoom(1.0),
    ));
    canvas.assert_matches_query();
}

#[test]
#[ignore = "draws"]
fn split_screens_are_each_lit_once_and_an_unlit_camera_not_at_all() {
    let mut canvas = scene();
    let third = |index: u32| {
        let viewport = Viewport {
            physical_position: uvec2(100 * index, 0),
            physical_size: uvec2(100, SIZE.y),
            ..default()
        };
        (
            Camera2d,
            Msaa::Off,
            Camera { order: index as isize, viewport: Some(viewport), ..default() },
            RenderTarget::from(canvas.target.clone()),
        )
    };
    let [first, second, last] = [0, 1, 2].map(third);
    canvas.set_camera(first);
    let second = canvas.spawn((second, dark(), at(70.0, 20.0)));
    canvas.spawn(last);
    let picture = canvas.picture();
    assert!(
        [canvas.camera, second].iter().all(|&camera| canvas.compare(&picture, camera, 3.0) > 0.3)
    );
    assert!((200..300).all(|x| picture.get_pixel(x, 17).0 == [255; 3]));
}

#[test]
#[ignore = "draws"]
fn a_tilted_or_mirrored_camera_draws_light_where_it_lies() {
    let mut canvas = scene();
    let perspective = Projection::from(PerspectiveProjection { far: 1e4, ..default() });
    let above = |y, z| Transform::from_xyz(20.0, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    for (projection, pose) in [
        (zoom(1.0), Transform::from_rotation(Quat::from_rotation_x(0.8))),
        (zoom(1.0), above(-60.0, 100.0)),
        (zoom(1.0), Transform::from_scale(vec3(-1.0, 1.0, 1.0))),
        (perspective.clone(), above(0.0, 300.0)),
        (perspective, above(-190.0, 220.0)),
    ] {
        canvas.set_camera((projection, pose));
        canvas.assert_matches_query();
    }
}

#[test]
#[ignore = "draws"]
fn lights_show_only_on_their_render_layers() {
    let mut canvas = Canvas::new();
    let light = canvas.spawn((PointLight2d::default(), RenderLayers::layer(2)));
    assert_eq!(pixel(&canvas.picture(), 5.0, 5.0), [0; 3]);
    canvas.set_camera(RenderLayers::from_layers(&[0, 2]));
    assert!(pixel(&canvas.picture(), 5.0, 5.0)[0] > 200);
    canvas.set_camera(RenderLayers::default());
    canvas.world_mut().entity_mut(light).remove::<RenderLayers>();
    assert!(pixel(&canvas.picture(), 5.0, 5.0)[0] > 200);
}

#[test]
#[ignore = "draws"]
fn what_is_above_unlit_z_and_the_ui_keep_their_brightness() {
    let mut canvas = Canvas::new();
    let mesh = Mesh2d(canvas.world_mut().add_asset(Rectangle::from_length(20.0)));
    let material = MeshMaterial2d::<ColorMaterial>(canvas.world_mut().add_asset(Color::WHITE));
    for (x, z) in [(-40.0, 899.0), (40.0, 901.0)] {
        canvas.spawn((
            Sprite::from_color(Color::WHITE, Vec2::splat(20.0)),
            Transform::from_xyz(x, 30.0, z),
        ));
        canvas.spawn((mesh.clone(), material.clone(), Transform::from_xyz(x, -30.0, z)));
    }
    let camera = UiTargetCamera(canvas.camera);
    canvas.spawn((
        Node { width: px(10), height: px(10), ..default() },
        BackgroundColor(Color::WHITE),
        camera,
    ));
    let picture = canvas.picture();
    assert_eq!(
        [(-40.0, 30.0), (-40.0, -30.0), (40.0, 30.0), (40.0, -30.0), (-155.0, 115.0)]
            .map(|(x, y)| pixel(&picture, x, y)[0]),
        [0, 0, 255, 255, 255]
    );
}

#[test]
#[ignore = "draws"]
fn pixel_art_light_is_flat_across_each_pixel_of_the_world_and_comes_in_bands() {
    let mut canvas = scene();
    canvas.set_camera((
        Lighting2d { pixel_art: Some(PixelArt { pixel_size: 8.0, bands: 4 }), ..dark() },
        at(3.0, 0.0),
    ));
    let picture = canvas.picture();
    for (x, y, drawn) in picture.enumerate_pixels().filter(|&(x, ..)| x >= 5) {
        assert_eq!(drawn, picture.get_pixel((x + 3) / 8 * 8 - 3, y / 8 * 8), "at ({x}, {y})");
    }
    let levels: std::collections::BTreeSet<_> =
        picture.pixels().map(|pixel| pixel.0.into_iter().max()).collect();
    assert!((4..=5).contains(&levels.len()), "{levels:?}");
}

#[test]
#[ignore = "draws"]
fn a_light_map_at_another_resolution_gives_nearly_the_same_picture() {
    let mut canvas = scene();
    let full = canvas.picture();
    for resolution in [0.5, 2.0] {
        canvas.set_camera(Lighting2d { resolution, ..dark() });
        let difference: u32 =
            canvas.picture().iter().zip(full.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!(
            difference > 0 && difference < 3 * full.len() as u32,
            "at {resolution}: {difference}"
        );
    }
}
