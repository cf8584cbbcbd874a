use crate::canvas::*;
use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use image::{DynamicImage, GrayAlphaImage, LumaA};
use volumetric2d::*;

/// It is brighter toward its right and its top.
fn slope() -> DynamicImage {
    GrayAlphaImage::from_fn(8, 8, |x, y| LumaA([(120 + 16 * x - 12 * y) as u8, 255])).into()
}

fn shine(canvas: &mut Canvas, light: Entity, cookie: Image) -> image::RgbImage {
    let cookie = Some(canvas.world_mut().add_asset(cookie));
    canvas.insert(
        light,
        PointLight2d { cookie, radius: 150.0, falloff: Falloff::Linear, ..default() },
    );
    canvas.picture()
}

fn loaded(picture: impl Into<DynamicImage>) -> Image {
    Image::from_dynamic(picture.into(), true, default())
}

#[test]
#[ignore = "draws"]
fn a_cookie_gives_the_same_light_however_it_was_saved() {
    let mut canvas = Canvas::new();
    let light = canvas.spawn(());
    let expected = shine(&mut canvas, light, loaded(slope()));
    for cookie in
        [loaded(slope().to_luma16()), loaded(slope().to_luma_alpha16()), loaded(slope().to_rgb16())]
    {
        let format = cookie.texture_descriptor.format;
        let picture = shine(&mut canvas, light, cookie);
        assert!(
            picture.iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 1),
            "{format:?}"
        );
        canvas.assert_matches_query();
    }
    shine(&mut canvas, light, loaded(slope()).convert(TextureFormat::R8Unorm).unwrap());
    canvas.assert_matches_query();
}

#[test]
#[ignore = "draws"]
fn a_cookie_that_cannot_be_drawn_is_left_out() {
    let mut canvas = Canvas::new();
    let light = canvas.spawn(());
    let mut layered = loaded(slope());
    layered.reinterpret_stacked_2d_as_array(2).unwrap();
    let unreadable = Image {
        data: None,
        asset_usage: RenderAssetUsages::RENDER_WORLD,
        ..loaded(slope().to_luma16())
    };
    for cookie in [layered, unreadable] {
        assert!(pixel(&shine(&mut canvas, light, cookie), 0.0, 0.0)[0] > 245);
    }
}

#[test]
#[ignore = "draws"]
fn a_mirrored_light_mirrors_its_cookie() {
    let mut canvas = Canvas::new();
    let light = canvas.spawn(());
    let plain = shine(&mut canvas, light, loaded(slope()));
    for (scale, expected) in [
        (vec3(-1.0, 1.0, 1.0), image::imageops::flip_horizontal(&plain)),
        (vec3(1.0, -1.0, 1.0), image::imageops::flip_vertical(&plain)),
    ] {
        canvas.insert(light, Transform::from_scale(scale));
        assert!(canvas.picture().iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
        canvas.assert_matches_query();
    }
}
