//! Loads a Wavefront OBJ file and its materials as a scene.

use super::obj_material::to_material;
use super::obj_mesh::to_mesh;
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use std::path::Path;

/// An asset type of our own, so that an OBJ file loads whatever its ending.
#[derive(Asset, TypePath)]
pub(super) struct Obj(pub Handle<WorldAsset>);

#[derive(TypePath)]
pub(super) struct ObjLoader;

impl AssetLoader for ObjLoader {
    type Asset = Obj;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<Obj> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let text = statements(&bytes);
        let names = arguments_of("usemtl", &text);
        let models = parse(&text, &names).map_err(std::io::Error::other)?;
        let materials = load_materials(&arguments_of("mtllib", &text), &names, context).await;
        let plain = context.add_labeled_asset("Plain", StandardMaterial::default());

        let mut scene = World::new();
        for (index, tobj::Model { mesh, name }) in models.into_iter().enumerate() {
            if mesh.indices.is_empty() {
                continue;
            }
            let material = mesh.material_id.and_then(|id| materials.get(&names[id]));
            let material = MeshMaterial3d(material.unwrap_or(&plain).clone());
            let mesh = context.add_labeled_asset(format!("Mesh{index}"), to_mesh(&mesh));
            scene.spawn((Name::new(name), Mesh3d(mesh), material));
        }
        Ok(Obj(context.add_labeled_asset("Scene", WorldAsset::new(scene))))
    }
}

/// The file as both parsers can take it: one statement a line, and none of them empty.
fn statements(bytes: &[u8]) -> String {
    let (mut text, mut statement) = (String::with_capacity(bytes.len()), String::new());
    let file = String::from_utf8_lossy(bytes);
    let lines = file.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(start) = line.strip_suffix('\\') {
            statement.extend([start, " "]);
            continue;
        }
        statement += line;
        match statement.split_once([' ', '\t']).map(|(keyword, rest)| (keyword, rest.trim())) {
            // The MTL parser ends a name at its first space.
            Some((keyword @ ("newmtl" | "usemtl"), name)) => {
                text.extend([keyword, " ", &name.replace([' ', '\t'], "_"), "\n"]);
            }
            // A `#` starts a comment among numbers, but may be part of a name.
            Some((keyword @ ("v" | "vt" | "vn" | "f"), numbers)) => {
                text.extend([keyword, " ", numbers.split('#').next().unwrap_or_default(), "\n"]);
            }
            Some((keyword, rest)) => text.extend([keyword, " ", rest, "\n"]),
            None => {}
        }
        statement.clear();
    }
    text
}

/// What follows `keyword` in each statement that starts with it, without repeats.
fn arguments_of<'a>(keyword: &str, text: &'a str) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    let arguments = text.lines().filter_map(|line| line.strip_prefix(keyword)?.strip_prefix(' '));
    arguments.filter(|&argument| seen.insert(argument)).collect()
}

/// Each model's `material_id` is an index into `names`.
fn parse(text: &str, names: &[&str]) -> Result<Vec<tobj::Model>, String> {
    if let Some(face) = face_reaching_too_far_back(text) {
        return Err(format!("\"{face:.80}\" counts back past the start of the file"));
    }
    let options = tobj::LoadOptions { ignore_lines: true, ignore_points: true, ..default() };
    let ids = |_: &Path| Ok((Vec::new(), names.iter().map(|&name| name.into()).zip(0..).collect()));
    let mut rest = text.as_bytes();
    match tobj::load_obj_buf(&mut rest, &options, ids) {
        Ok((models, _)) => Ok(models),
        Err(error) => {
            let last = text[..text.len() - rest.len()].lines().next_back().unwrap_or_default();
            Err(format!("{error}, found on reading as far as \"{last:.80}\""))
        }
    }
}

/// A negative index counts back from the latest entry. tobj overflows on one that goes too far.
fn face_reaching_too_far_back(text: &str) -> Option<&str> {
    let mut counts = [0_i64; 3];
    text.lines().find(|line| {
        for (count, keyword) in counts.iter_mut().zip(["v ", "vt ", "vn "]) {
            *count += i64::from(line.starts_with(keyword));
        }
        let corners = line.strip_prefix("f ").unwrap_or_default().split_whitespace();
        let mut indices = corners.flat_map(|corner| corner.split('/').zip(counts));
        indices.any(|(index, count)| index.parse().is_ok_and(|index: i64| index < -count))
    })
}

/// The materials that can be found. Many OBJ files travel without theirs, so the rest are only logged.
async fn load_materials<'a>(
    libraries: &[&str],
    names: &[&'a str],
    context: &mut LoadContext<'_>,
) -> HashMap<&'a str, Handle<StandardMaterial>> {
    let (model, mut materials) = (context.path().path().to_owned(), HashMap::new());
    let mut causes = String::new();
    for library in libraries {
        let path = model.with_file_name("").join(library.replace('\\', "/"));
        let parsed = match context.read_asset_bytes(path.clone()).await {
            Ok(bytes) => wobj::Mtl::parse(statements(&bytes).as_bytes()).map_err(|e| e.to_string()),
            Err(error) => Err(error.to_string()),
        };
        match parsed {
            Ok(found) => materials.extend(names.iter().zip(0..).filter_map(|(&name, index)| {
                let material = to_material(found.get(name)?, &path, context);
                Some((name, context.add_labeled_asset(format!("Material{index}"), material)))
            })),
            Err(cause) => causes += &format!("; {library} cannot be read: {cause}"),
        }
    }
    let missing: Vec<_> = names.iter().filter(|&name| !materials.contains_key(name)).collect();
    if !missing.is_empty() {
        error!(
            "{}: the materials {missing:?} are missing, and stay white{causes}",
            model.display()
        );
    }
    materials
}
