use crate::{BrickStyle, Build, ColorPalette, Linked, Pattern, Shape, StylePattern};
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;

/// Loads the files with one ending, through a plain function.
#[derive(TypePath)]
struct Loader<A: Asset> {
    extension: [&'static str; 1],
    read: fn(&[u8], &mut LoadContext) -> Result<A>,
}

impl<A: Asset> AssetLoader for Loader<A> {
    type Asset = A;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<A> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        (self.read)(&bytes, context)
    }

    fn extensions(&self) -> &[&str] {
        &self.extension
    }
}

pub(super) fn plugin(app: &mut App) {
    app.register_asset_loader(Loader { extension: ["pattern.ron"], read: read_pattern })
        .register_asset_loader(Loader { extension: ["style.ron"], read: read_style })
        .register_asset_loader(Loader {
            extension: ["palette.ron"],
            read: |bytes, _| Ok(ColorPalette::from_ron(str::from_utf8(bytes)?)?),
        })
        .register_asset_loader(Loader {
            extension: ["bricks"],
            read: |bytes, _| Ok(Build::from_baked(bytes)?),
        });
}

fn read_pattern(bytes: &[u8], context: &mut LoadContext) -> Result<Pattern> {
    let mut pattern = Pattern::from_ron(str::from_utf8(bytes)?)?;
    link_mesh(&mut pattern, context).map(|()| pattern)
}

fn read_style(bytes: &[u8], context: &mut LoadContext) -> Result<BrickStyle> {
    let mut style = BrickStyle::from_ron(str::from_utf8(bytes)?)?;
    style.inline_patterns_mut().try_for_each(|pattern| link_mesh(pattern, context))?;
    for entry in &mut style.patterns {
        if let StylePattern::File(file) = entry {
            link(file, context)?;
        }
    }
    Ok(style)
}

fn link_mesh(pattern: &mut Pattern, context: &mut LoadContext) -> Result {
    match &mut pattern.shape {
        Shape::Mesh(mesh) => link(mesh, context),
        _ => Ok(()),
    }
}

fn link<A: Asset>(link: &mut Linked<A>, context: &mut LoadContext) -> Result {
    let path = context.path().resolve_embed_str(&link.path.replace('\\', "/"))?;
    link.handle = Some(context.load(path));
    Ok(())
}
