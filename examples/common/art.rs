//! Pictures for the 2D examples, painted in code.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// An image with crisp pixels. `color` is asked for each, counted from the bottom left.
pub fn paint(size: UVec2, color: impl Fn(UVec2) -> Color) -> Image {
    let pixels = (0..size.y).rev().flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
    let bytes = pixels.flat_map(|pixel| color(pixel).to_srgba().to_u8_array()).collect();
    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let image = Image::new(
        extent,
        TextureDimension::D2,
        bytes,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    Image { sampler: ImageSampler::nearest(), ..image }
}

/// A number from 0 to 1 that is always the same for a place.
pub fn speckle(place: UVec2) -> f32 {
    fastrand::Rng::with_seed(u64::from(place.x) << 32 | u64::from(place.y)).f32()
}

/// Courses of stones of a given size, each a slightly different shade of `base`, with dark joints.
pub fn masonry(pixel: UVec2, stone: UVec2, base: Srgba) -> Color {
    let shifted = pixel + UVec2::X * (pixel.y / stone.y % 2 * stone.x / 2);
    let (within, which) = (shifted % stone, shifted / stone);
    let relief = match within {
        UVec2 { x: 0, .. } | UVec2 { y: 0, .. } => 0.62,
        _ if within.y == stone.y - 1 || within.x == 1 => 1.08,
        _ => 1.0,
    };
    (base * (relief * (0.86 + 0.16 * speckle(which) + 0.06 * speckle(pixel))))
        .with_alpha(1.0)
        .into()
}
