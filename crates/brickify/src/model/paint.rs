//! The colour that Bevy would draw at a point of a triangle.

use crate::{Finish, Rgb};
use bevy::image::{ImageAddressMode, ImageSampler};
use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use std::sync::Arc;

/// Blended surfaces below the first alpha make no voxel, and below the second make glass.
const CLEAR_AND_GLASSY: [f32; 2] = [0.03, 0.9];
/// Emission, in linear units, from which a brick glows.
const GLOWING: f32 = 0.2;

/// What brickify reads from a material.
#[derive(Clone)]
pub struct Paint {
    /// The base colour.
    pub color: LinearRgba,
    /// Multiplies the base colour.
    pub texture: Option<Texture>,
    /// Where this is bright, bricks glow in its colour.
    pub emissive: LinearRgba,
    /// Multiplies `emissive`.
    pub emissive_texture: Option<Texture>,
    /// Applies to both textures.
    pub uv_transform: Affine2,
    /// Whether alpha cuts holes, makes glass, or is ignored.
    pub alpha_mode: AlphaMode,
    /// Makes glass whatever the alpha.
    pub transmits: bool,
}

impl Paint {
    /// Reads a material. `image` gives the pixels of each texture that it names.
    pub fn from_material<E>(
        material: &StandardMaterial,
        mut image: impl FnMut(&Handle<Image>) -> Result<Arc<Image>, E>,
    ) -> Result<Self, E> {
        let mut texture = |handle: Option<&Handle<Image>>, channel: &UvChannel| {
            handle
                .map(|handle| Ok(Texture { image: image(handle)?, channel: channel.clone() }))
                .transpose()
        };
        let emits = material.emissive.to_vec3().max_element() >= GLOWING;
        Ok(Self {
            color: material.base_color.to_linear(),
            texture: texture(material.base_color_texture.as_ref(), &material.base_color_channel)?,
            emissive: material.emissive,
            emissive_texture: texture(
                material.emissive_texture.as_ref().filter(|_| emits),
                &material.emissive_channel,
            )?,
            uv_transform: material.uv_transform,
            alpha_mode: material.alpha_mode,
            transmits: material.specular_transmission > 0.3,
        })
    }
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self {
            color: color.to_linear(),
            texture: None,
            emissive: LinearRgba::BLACK,
            emissive_texture: None,
            uv_transform: Affine2::IDENTITY,
            alpha_mode: AlphaMode::Opaque,
            transmits: false,
        }
    }
}

/// An image on a mesh. It wraps as its sampler says, and is read one texel at a time, so that the
/// colours of an atlas do not bleed.
#[derive(Clone)]
pub struct Texture {
    /// The pixels, which must be uncompressed and in the main world.
    pub image: Arc<Image>,
    /// Which of the mesh's UV sets places it.
    pub channel: UvChannel,
}

impl Texture {
    /// Brings the image into the one format that [`texel`](Self::texel) reads.
    pub(super) fn make_readable(&mut self) -> Result<(), String> {
        let (image, format) = (&*self.image, self.image.texture_descriptor.format);
        let data = image
            .data
            .as_ref()
            .ok_or("its data has left the main world; keep RenderAssetUsages::MAIN_WORLD on it")?;
        let texels = image.size().as_usizevec2().element_product();
        if format.is_compressed() {
            return Err(format!("it is compressed as {format:?}; use a PNG or JPEG"));
        }
        if texels == 0 || data.len() < texels * format.block_copy_size(None).unwrap_or(0) as usize {
            return Err(format!("it has {} bytes for {} texels", data.len(), image.size()));
        }
        if format != TextureFormat::Rgba8UnormSrgb {
            let mut bytes = Vec::with_capacity(4 * texels);
            for (x, y) in (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| (x, y)))
            {
                bytes.extend(
                    image
                        .get_color_at(x, y)
                        .map_err(|error| error.to_string())?
                        .to_srgba()
                        .to_u8_array(),
                );
            }
            let mut converted =
                Image { data: Some(bytes), sampler: image.sampler.clone(), ..default() };
            converted.texture_descriptor.size = image.texture_descriptor.size;
            self.image = Arc::new(converted);
        }
        Ok(())
    }

    #[inline]
    fn texel(&self, uv: Vec2) -> Vec4 {
        let modes = match &self.image.sampler {
            ImageSampler::Descriptor(sampler) => [sampler.address_mode_u, sampler.address_mode_v],
            ImageSampler::Default => [ImageAddressMode::ClampToEdge; 2],
        };
        let size = self.image.size();
        let [x, y] = [0, 1].map(|axis| {
            let along = match modes[axis] {
                _ if (0.0..1.0).contains(&uv[axis]) => uv[axis],
                ImageAddressMode::Repeat => uv[axis].rem_euclid(1.0),
                ImageAddressMode::MirrorRepeat => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                _ => uv[axis],
            };
            ((along * size[axis] as f32) as u32).min(size[axis] - 1) as usize
        });
        let [r, g, b, alpha] =
            self.image.data.as_deref().unwrap_or_default().as_chunks().0[y * size.x as usize + x];
        Rgb([r, g, b]).to_linear().extend(f32::from(alpha) / 255.0)
    }
}

/// The colour at one ray hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub linear: Vec3,
    pub finish: Finish,
}

impl Sample {
    pub fn solid(linear: Vec3) -> Self {
        Self { linear, finish: Finish::Solid }
    }
}

/// What colours one triangle.
pub(crate) struct Surface<'a> {
    pub(super) paint: &'a Paint,
    pub(super) colors: Option<[Vec4; 3]>,
    pub(super) uvs: [Option<[Vec2; 3]>; 2],
}

impl Surface<'_> {
    /// The most texels that any edge of the triangle crosses for each unit of its length.
    pub fn texel_density(&self, corners: [Vec3; 3]) -> f32 {
        let textures =
            [&self.paint.texture, &self.paint.emissive_texture].into_iter().zip(self.uvs);
        let squares = textures
            .filter_map(|(texture, uvs)| Some((texture.as_ref()?.image.size_f32(), uvs?)))
            .flat_map(|(size, uvs)| {
                [(0, 1), (1, 2), (2, 0)].map(|(a, b)| {
                    ((uvs[a] - uvs[b]) * size).length_squared()
                        / corners[a].distance_squared(corners[b])
                })
            });
        squares.fold(0.0, f32::max).sqrt()
    }

    /// The colour at barycentric `weights`, or `None` where the surface is clear.
    #[inline]
    pub fn sample(&self, weights: Vec3) -> Option<Sample> {
        let paint = self.paint;
        let texel = |texture: &Option<Texture>, uvs: Option<[Vec2; 3]>| match (texture, uvs) {
            (Some(texture), Some([a, b, c])) => {
                texture.texel(a * weights.x + b * weights.y + c * weights.z)
            }
            _ => Vec4::ONE,
        };
        let tint = self
            .colors
            .map_or(Vec4::ONE, |[a, b, c]| a * weights.x + b * weights.y + c * weights.z);
        let base = paint.color.to_vec4() * tint * texel(&paint.texture, self.uvs[0]);
        let [clear, glassy] = match paint.alpha_mode {
            AlphaMode::Opaque => [f32::MIN; 2],
            AlphaMode::Mask(cutoff) => [cutoff; 2],
            AlphaMode::AlphaToCoverage => [0.5; 2],
            AlphaMode::Blend | AlphaMode::Premultiplied => CLEAR_AND_GLASSY,
            AlphaMode::Add | AlphaMode::Multiply => [CLEAR_AND_GLASSY[0], f32::MAX],
        };
        if base.w < clear {
            return None;
        }
        let emitted = paint.emissive.to_vec3() * texel(&paint.emissive_texture, self.uvs[1]).xyz();
        Some(if emitted.max_element() >= GLOWING {
            Sample { linear: emitted / emitted.max_element().max(1.0), finish: Finish::Glow }
        } else {
            Sample {
                linear: base.xyz(),
                finish: if base.w < glassy || paint.transmits {
                    Finish::Glass
                } else {
                    Finish::Solid
                },
            }
        })
    }
}
