//! Copies of the cookies that a GPU cannot filter, or would draw in the wrong colours.

use super::Batches;
use crate::cookie::texel;
use bevy::asset::RenderAssetUsages;
use bevy::image::ToExtents;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use wgpu_types::{TextureDimension, TextureFormat};

/// For each cookie in use that has loaded, its copy if it needs one.
#[derive(Resource, Default)]
pub(crate) struct Cookies(HashMap<AssetId<Image>, Option<Handle<Image>>>);

impl Cookies {
    pub fn drawn_as(&self, cookie: AssetId<Image>) -> AssetId<Image> {
        self.0.get(&cookie).and_then(Option::as_ref).map_or(cookie, Handle::id)
    }
}

pub(super) fn convert(
    mut cookies: ResMut<Cookies>,
    batches: Res<Batches>,
    mut images: ResMut<Assets<Image>>,
    mut events: MessageReader<AssetEvent<Image>>,
) {
    let in_use = || batches.batches.iter().filter_map(|batch| batch.key.cookie);
    cookies.0.retain(|&cookie, _| in_use().any(|used| used == cookie));
    for event in events.read() {
        if let AssetEvent::Modified { id } = event {
            cookies.0.remove(id);
        }
    }
    for cookie in in_use() {
        if !cookies.0.contains_key(&cookie)
            && let Some(image) = images.get(cookie)
        {
            let copy = copy_for_drawing(image).map(|copy| images.add(copy));
            cookies.0.insert(cookie, copy);
        }
    }
}

/// `None` if it is drawn as it is, or cannot be read.
fn copy_for_drawing(image: &Image) -> Option<Image> {
    use TextureFormat::*;
    let format = image.texture_descriptor.format.remove_srgb_suffix();
    if matches!(format, Rgba8Unorm | Bgra8Unorm | Rgba16Float) || texel(image, UVec2::ZERO).is_err()
    {
        return None;
    }
    let (size, usage) = (image.size().to_extents(), RenderAssetUsages::RENDER_WORLD);
    let mut copy = Image::new_fill(size, TextureDimension::D2, &[0; 8], Rgba16Float, usage);
    for y in 0..image.height() {
        for x in 0..image.width() {
            copy.set_color_at(x, y, texel(image, uvec2(x, y)).ok()?.into()).ok()?;
        }
    }
    Some(copy)
}
