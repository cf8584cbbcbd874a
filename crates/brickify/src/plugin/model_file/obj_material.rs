use bevy::asset::LoadContext;
use bevy::image::{ImageAddressMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::prelude::*;
use std::path::Path;
use wobj::{ColorValue, MapOption};

/// What bricks can show of a material in the MTL file `library`.
pub(super) fn to_material(
    source: &wobj::Material,
    library: &Path,
    context: &mut LoadContext,
) -> StandardMaterial {
    let mut material = StandardMaterial::default();
    // A texture replaces the colour, which some exporters leave black beside it.
    match &source.emissive_map {
        Some(map) => {
            let (image, placement) = texture(map, library, context);
            (material.emissive_texture, material.uv_transform) = (Some(image), placement);
            material.emissive = LinearRgba::WHITE;
        }
        None => material.emissive = color(&source.emissive).unwrap_or(Color::BLACK).into(),
    }
    match &source.diffuse_map {
        Some(map) => {
            let (image, placement) = texture(map, library, context);
            (material.base_color_texture, material.uv_transform) = (Some(image), placement);
        }
        None => material.base_color = color(&source.diffuse).unwrap_or(Color::WHITE),
    }
    // Exporters disagree on which end of the scale is opaque, and none means "invisible".
    let alpha = source.dissolve.filter(|&alpha| 0.0 < alpha && alpha < 1.0);
    if alpha.is_some() || source.dissolve_map.is_some() {
        material.base_color.set_alpha(alpha.unwrap_or(1.0));
        material.alpha_mode = AlphaMode::Blend;
    }
    material
}

fn color(value: &Option<ColorValue>) -> Option<Color> {
    match *value.as_ref()? {
        ColorValue::RGB(red, green, blue) => Some(Color::srgb(red, green, blue)),
        ColorValue::XYZ(x, y, z) => Some(Color::xyz(x, y, z)),
        ColorValue::Spectral { .. } => None,
    }
}

fn texture(
    map: &wobj::TextureMap,
    library: &Path,
    context: &mut LoadContext,
) -> (Handle<Image>, Affine2) {
    let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, ImageAddressMode::Repeat);
    for option in map.options() {
        match *option {
            MapOption::Scale(u, v, _) => scale = vec2(u, v),
            MapOption::Offset(u, v, _) => offset = vec2(u, v),
            MapOption::Clamp(true) => wrap = ImageAddressMode::ClampToEdge,
            _ => {}
        }
    }
    // OBJ counts v up from the bottom of the image, and Bevy down from the top.
    let offset = offset.with_y(1.0 - scale.y - offset.y);
    let placement = Affine2::from_scale_angle_translation(scale, 0.0, offset);
    let sampler = move |settings: &mut ImageLoaderSettings| {
        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.set_address_mode(wrap);
        settings.sampler = ImageSampler::Descriptor(sampler);
    };
    let path = library.with_file_name("").join(map.path());
    (context.load_builder().with_settings(sampler).load(path), placement)
}
