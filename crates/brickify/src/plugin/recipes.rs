//! Resolves the assets that `Brickify` names.

use crate::{
    BrickStyle, Brickify, BrickifyError, ColorPalette, Colors, Palette, Pattern, Recipe, Rules,
    Shape, StylePattern, VoxelSettings,
};
use bevy::asset::io::AssetReaderError;
use bevy::asset::{AssetLoadError, LoadState, UntypedAssetId};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use std::sync::{Arc, Weak};

/// Why work cannot start yet.
pub(super) enum Hold {
    Loading,
    Failed(BrickifyError),
}

impl From<BrickifyError> for Hold {
    fn from(error: BrickifyError) -> Self {
        Self::Failed(error)
    }
}

/// The assets that something was made from, or found missing.
pub(super) type Watched = HashSet<UntypedAssetId>;

/// Gets an asset, and notes that it matters.
pub(super) fn loaded<'a, A: Asset>(
    handle: &Handle<A>,
    assets: &'a Assets<A>,
    server: &AssetServer,
    watched: &mut Watched,
) -> Result<&'a A, Hold> {
    watched.insert(handle.id().untyped());
    assets.get(handle).ok_or_else(|| {
        let path = handle.path().map_or_else(
            || format!("{} {}", A::short_type_path(), handle.id()),
            ToString::to_string,
        );
        match server.get_load_state(handle) {
            Some(LoadState::Loading) => Hold::Loading,
            Some(LoadState::Failed(cause)) => {
                BrickifyError::Load { path, cause: describe(&cause) }.into()
            }
            Some(LoadState::NotLoaded)
                if handle.path().is_some_and(|path| path.label().is_some()) =>
            {
                Hold::Loading
            }
            _ => BrickifyError::MissingAsset(path).into(),
        }
    })
}

/// The cause alone, where Bevy's message would repeat the path and name its own types.
fn describe(error: &AssetLoadError) -> String {
    match error {
        AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => {
            "there is no such file".into()
        }
        AssetLoadError::AssetLoaderError(failure) => {
            failure.error().to_string().lines().next().unwrap_or_default().into()
        }
        other => other.to_string(),
    }
}

/// So that many entities in one style compile it once.
#[derive(Resource, Default)]
pub(super) struct CompiledStyles(HashMap<AssetId<BrickStyle>, (Weak<Rules>, Watched)>);

impl CompiledStyles {
    pub fn forget(&mut self, changed: &Watched) {
        self.0
            .retain(|_, (rules, watched)| rules.strong_count() > 0 && watched.is_disjoint(changed));
    }
}

#[derive(SystemParam)]
pub(super) struct Recipes<'w> {
    server: Res<'w, AssetServer>,
    styles: Res<'w, Assets<BrickStyle>>,
    patterns: Res<'w, Assets<Pattern>>,
    palettes: Res<'w, Assets<ColorPalette>>,
    meshes: Res<'w, Assets<Mesh>>,
    compiled: ResMut<'w, CompiledStyles>,
}

impl Recipes<'_> {
    pub fn resolve(&mut self, settings: &Brickify, watched: &mut Watched) -> Result<Recipe, Hold> {
        let colors = match &settings.palette {
            Palette::Best(most) => Colors::Best(*most),
            Palette::RealBricks => Colors::Palette(ColorPalette::real_bricks()),
            Palette::Asset(palette) => {
                Colors::Palette(loaded(palette, &self.palettes, &self.server, watched)?.clone())
            }
            Palette::None => Colors::Any,
        };
        let &Brickify { size, fill, dither, model_colors, sampling, blend, interior, .. } =
            settings;
        let rules = self.rules(&settings.style, watched)?;
        Ok(Recipe {
            size,
            voxels: VoxelSettings { sampling, fill, blend, interior },
            rules,
            colors,
            dither,
            model_colors,
        })
    }

    fn rules(
        &mut self,
        handle: &Handle<BrickStyle>,
        watched: &mut Watched,
    ) -> Result<Arc<Rules>, Hold> {
        if let Some((rules, sources)) = self.compiled.0.get(&handle.id())
            && let Some(rules) = rules.upgrade()
        {
            watched.extend(sources);
            return Ok(rules);
        }
        let style = loaded(handle, &self.styles, &self.server, watched)?;
        let mut patterns = vec![&style.filler];
        for entry in &style.patterns {
            match entry {
                StylePattern::Pattern(pattern) => patterns.push(pattern),
                StylePattern::File(file) => patterns.extend(
                    file.handle
                        .as_ref()
                        .map(|file| loaded(file, &self.patterns, &self.server, watched))
                        .transpose()?,
                ),
            }
        }
        for pattern in patterns.into_iter().filter(|pattern| pattern.enabled) {
            if let Shape::Mesh(mesh) = &pattern.shape {
                mesh.handle
                    .as_ref()
                    .map(|mesh| loaded(mesh, &self.meshes, &self.server, watched))
                    .transpose()?;
            }
        }
        let rules = Arc::new(Rules::with_assets(style, &self.patterns, &self.meshes)?);
        self.compiled.0.insert(handle.id(), (Arc::downgrade(&rules), watched.clone()));
        Ok(rules)
    }
}
