mod obj;
mod obj_material;
mod obj_mesh;

use super::recipes::{Hold, Watched, loaded};
use super::source::Opening;
use crate::BrickifyError;
use bevy::asset::AssetPath;
use bevy::prelude::*;
use obj::{Obj, ObjLoader};
use std::path::PathBuf;

/// Spawns the main scene of a glTF, GLB or OBJ file, without its cameras and lights.
///
/// A relative path starts at the working directory. Bevy reads files outside the asset folder only
/// if its `AssetPlugin` has `unapproved_path_mode: UnapprovedPathMode::Allow`.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, Visibility)]
pub struct ModelFile(pub PathBuf);

#[derive(Component, Clone)]
enum File {
    Gltf(Handle<Gltf>),
    Obj(Handle<Obj>),
}

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<Obj>()
        .register_asset_loader(ObjLoader)
        .add_systems(Update, (open, spawn_scene).chain());
}

fn open(
    mut commands: Commands,
    files: Query<(Entity, &ModelFile), Changed<ModelFile>>,
    server: Res<AssetServer>,
    gltfs: Option<Res<Assets<Gltf>>>,
) {
    for (entity, ModelFile(path)) in &files {
        let asset_path =
            AssetPath::from_path_buf(std::path::absolute(path).unwrap_or_else(|_| path.clone()));
        let refuse = |cause: &str| {
            Opening(Some(BrickifyError::Load {
                path: path.display().to_string(),
                cause: cause.into(),
            }))
        };
        let mut entity = commands.entity(entity);
        entity.try_remove::<File>();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb" | "gltf") if gltfs.is_none() => {
                entity.try_insert(refuse("the app has no GltfPlugin"))
            }
            Some("glb" | "gltf") => entity.try_insert((
                File::Gltf(server.load_builder().with_settings(models_only).load(asset_path)),
                Opening(None),
            )),
            Some("obj") => entity.try_insert((File::Obj(server.load(asset_path)), Opening(None))),
            _ => entity.try_insert(refuse("its ending is not .glb, .gltf or .obj")),
        };
    }
}

fn models_only(settings: &mut bevy::gltf::GltfLoaderSettings) {
    (settings.load_cameras, settings.load_lights) = (false, false);
}

fn spawn_scene(
    mut commands: Commands,
    mut files: Query<(Entity, &ModelFile, &File, &mut Opening)>,
    (server, gltfs, objs): (Res<AssetServer>, Option<Res<Assets<Gltf>>>, Res<Assets<Obj>>),
) {
    for (entity, ModelFile(path), file, mut opening) in
        files.iter_mut().filter(|(.., opening)| opening.0.is_none())
    {
        let watched = &mut Watched::new();
        let scene = match (file, &gltfs) {
            (File::Gltf(file), Some(gltfs)) => loaded(file, gltfs, &server, watched)
                .map(|gltf| gltf.default_scene.as_ref().or(gltf.scenes.first())),
            (File::Obj(file), _) => loaded(file, &objs, &server, watched).map(|obj| Some(&obj.0)),
            (File::Gltf(_), None) => continue,
        };
        match scene {
            Ok(Some(scene)) => drop(
                commands
                    .entity(entity)
                    .try_insert(WorldAssetRoot(scene.clone()))
                    .try_remove::<Opening>(),
            ),
            Ok(None) => {
                opening.0 = Some(BrickifyError::Load {
                    path: path.display().to_string(),
                    cause: "it has no scene".into(),
                })
            }
            Err(Hold::Failed(error)) => opening.0 = Some(error),
            Err(Hold::Loading) => {}
        }
    }
}
