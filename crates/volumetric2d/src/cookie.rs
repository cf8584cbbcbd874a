//! Reads a light's cookie on the CPU, in whatever format it was saved.

use bevy::image::TextureAccessError;
use bevy::prelude::*;
use wgpu_types::TextureFormat;

/// A texel, as the same picture would give it at 8 bits a channel.
pub(crate) fn texel(image: &Image, at: UVec2) -> Result<LinearRgba, TextureAccessError> {
    let read = image.get_color_at(at.x, at.y)?.to_linear();
    let LinearRgba { red, green, blue, alpha } = read;
    // Bevy leaves a 16-bit PNG's screen values undecoded, and its grey and alpha in red and green.
    Ok(match image.texture_descriptor.format {
        TextureFormat::Rg16Uint => Srgba::new(red, red, red, green).into(),
        TextureFormat::R16Uint | TextureFormat::Rgba16Unorm => {
            Srgba::new(red, green, blue, alpha).into()
        }
        _ => read,
    })
}

/// A bilinear sample, dimmed by its alpha. `None` if the pixels cannot be read on the CPU.
pub(crate) fn sample(image: &Image, uv: Vec2) -> Option<Vec3> {
    let at = uv * image.size_f32() - 0.5;
    let corner = |step: Vec2| {
        let at = (at.floor() + step).as_uvec2().min(image.size().saturating_sub(UVec2::ONE));
        Some(texel(image, at).ok()?.to_vec4())
    };
    let weight = at - at.floor();
    let row = |y: f32| Some(corner(vec2(0.0, y))?.lerp(corner(vec2(1.0, y))?, weight.x));
    let color = row(0.0)?.lerp(row(1.0)?, weight.y);
    Some(color.xyz() * color.w)
}
