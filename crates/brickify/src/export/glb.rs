use super::{ExportError, Format};
use crate::material::{GLASS_ALPHA, ROUGHNESS};
use crate::{BrickMesh, Finish, Layout, Plastic};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::sync::Arc;

/// glTF's names for OpenGL's constants.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

#[derive(Default)]
struct Buffers {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffers {
    fn add<T: bytemuck::Pod>(&mut self, values: &[T], kind: &str) -> usize {
        let bytes = bytemuck::cast_slice(values);
        let (component, target) =
            if kind == "SCALAR" { (UNSIGNED_INT, INDEX_BUFFER) } else { (FLOAT, VERTEX_BUFFER) };
        self.accessors.push(json!({
            "bufferView": self.views.len(),
            "componentType": component,
            "count": values.len(),
            "type": kind,
        }));
        self.views.push(json!({
            "buffer": 0,
            "byteOffset": self.bytes.len(),
            "byteLength": bytes.len(),
            "target": target,
        }));
        self.bytes.extend(bytes);
        self.accessors.len() - 1
    }

    fn add_primitive(&mut self, mesh: &BrickMesh) -> Value {
        let positions: Vec<_> =
            mesh.vertices.iter().map(|vertex| Vec3::from(vertex.position)).collect();
        let position = self.add(&positions, "VEC3");
        self.accessors[position]["min"] =
            json!(positions.iter().copied().fold(Vec3::MAX, Vec3::min).to_array());
        self.accessors[position]["max"] =
            json!(positions.iter().copied().fold(Vec3::MIN, Vec3::max).to_array());
        let normal =
            self.add(&mesh.vertices.iter().map(|vertex| vertex.normal).collect::<Vec<_>>(), "VEC3");
        let color =
            self.add(&mesh.vertices.iter().map(|vertex| vertex.shade).collect::<Vec<_>>(), "VEC4");
        json!({
            "attributes": { "POSITION": position, "NORMAL": normal, "COLOR_0": color },
            "indices": self.add(&mesh.indices, "SCALAR"),
        })
    }
}

pub(super) fn write(layout: &Layout, name: &str, output: impl Write) -> Result<(), ExportError> {
    if layout.is_empty() {
        return Err(Format::Glb.refuses("it has no bricks"));
    }
    let (mut buffers, mut meshes, mut materials) = (Buffers::default(), Vec::new(), Vec::new());
    let (mut primitives, mut mesh_indices, mut material_indices) =
        (HashMap::new(), HashMap::new(), HashMap::new());
    let mut nodes =
        vec![json!({ "name": name, "children": (1..=layout.len()).collect::<Vec<_>>() })];
    for brick in layout.bricks() {
        let shape = layout.rules().mesh(brick.variant, true);
        let mesh = *mesh_indices.entry((Arc::as_ptr(shape), brick.color)).or_insert_with(|| {
            let mut primitive = primitives
                .entry(Arc::as_ptr(shape))
                .or_insert_with(|| buffers.add_primitive(shape))
                .clone();
            primitive["material"] = json!(
                *material_indices
                    .entry(brick.color)
                    .or_insert_with(|| push(&mut materials, material(brick.color)))
            );
            push(&mut meshes, json!({ "name": brick.pattern.name, "primitives": [primitive] }))
        });
        let Transform { translation, rotation, scale } = brick.transform();
        nodes.push(json!({
            "mesh": mesh,
            "translation": translation.to_array(),
            "rotation": rotation.to_array(),
            "scale": scale.to_array(),
        }));
    }
    let document = json!({
        "asset": { "version": "2.0", "generator": "brickify" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": materials,
        "accessors": buffers.accessors,
        "bufferViews": buffers.views,
        "buffers": [{ "byteLength": buffers.bytes.len() }],
    });
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let file = gltf::Glb {
        header,
        json: document.to_string().into_bytes().into(),
        bin: Some(buffers.bytes.into()),
    };
    Ok(file.to_writer(output).map_err(io::Error::other)?)
}

fn push(list: &mut Vec<Value>, value: Value) -> usize {
    list.push(value);
    list.len() - 1
}

fn material(Plastic { rgb, finish }: Plastic) -> Value {
    let (color, is_glass) = (rgb.to_linear(), finish == Finish::Glass);
    json!({
        "name": rgb,
        "pbrMetallicRoughness": {
            "baseColorFactor": color.extend(if is_glass { GLASS_ALPHA } else { 1.0 }).to_array(),
            "metallicFactor": 0.0,
            "roughnessFactor": ROUGHNESS,
        },
        "emissiveFactor": if finish == Finish::Glow { color.to_array() } else { [0.0; 3] },
        "alphaMode": if is_glass { "BLEND" } else { "OPAQUE" },
    })
}
