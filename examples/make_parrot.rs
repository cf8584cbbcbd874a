//! Writes `assets/models/parrot.glb`: the textured, animated macaw that the 3D examples show.

use bevy::math::cubic_splines::{CubicCardinalSpline, CubicGenerator};
use bevy::prelude::*;
use serde_json::{Value, json};
use std::f32::consts::{PI, TAU};

const SEGMENTS: u32 = 28;
/// Each part has a square of the texture, and the squares stand in one row.
const TILE: u32 = 128;

type Paint = Box<dyn Fn(Vec3, Vec2) -> [u8; 3]>;

/// What moves together. Each turns about its pivot.
#[derive(Clone, Copy, PartialEq)]
enum Limb {
    Still,
    Head,
    Tail,
    Wing(f32),
}

/// A closed tube. `u` goes around it and `v` along it.
struct Part {
    limb: Limb,
    surface: Box<dyn Fn(Vec2) -> Vec3>,
    paint: Paint,
}

const RED: [u8; 3] = [222, 32, 30];
const YELLOW: [u8; 3] = [255, 200, 20];
const BLUE: [u8; 3] = [24, 92, 214];
const GREEN: [u8; 3] = [48, 160, 60];
const WHITE: [u8; 3] = [250, 246, 236];
const BLACK: [u8; 3] = [24, 22, 26];

/// A tube through points in a plane of constant z, each with its radius in that plane and along z.
fn tube(
    limb: Limb,
    z: f32,
    spine: &[[f32; 4]],
    paint: impl Fn(Vec3, Vec2) -> [u8; 3] + 'static,
) -> Part {
    let curve = CubicCardinalSpline::new_catmull_rom(spine.iter().map(|&point| Vec4::from(point)))
        .to_curve()
        .expect("two points or more");
    let surface = move |uv: Vec2| {
        // Rings crowd toward the ends, which are rounded off.
        let along = 0.5 - 0.5 * (PI * uv.y).cos();
        let t = along * curve.segments().len() as f32;
        let (point, across) = (curve.position(t), curve.velocity(t).xy().normalize().perp());
        let ring = Vec2::from_angle(TAU * uv.x)
            * point.zw()
            * (1.0 - (2.0 * along - 1.0).abs().powf(3.0)).max(0.0).sqrt();
        (point.xy() + across * ring.x).extend(z + ring.y)
    };
    Part { limb, surface: Box::new(surface), paint: Box::new(paint) }
}

fn parts() -> Vec<Part> {
    let face =
        |at: Vec3, _| match (at.xy().distance(vec2(0.27, 1.7)), at.xy().distance(vec2(0.31, 1.65)))
        {
            (..0.055, _) => BLACK,
            (_, ..0.17) => WHITE,
            _ => RED,
        };
    let wood = |at: Vec3, uv: Vec2| match (
        uv.y > 0.86,
        (at.xz().length() * 60.0).sin() + (uv.x * TAU * 9.0).sin() > 0.6,
    ) {
        (true, _) => [214, 170, 110],
        (false, true) => [104, 62, 32],
        (false, false) => [116, 70, 38],
    };
    let mut parts = vec![
        tube(Limb::Still, 0.0, &[[0.0, 0.0, 0.52, 0.52], [0.0, 0.12, 0.5, 0.5]], |_, _| GREEN),
        tube(
            Limb::Still,
            0.0,
            &[[0.05, 0.02, 0.36, 0.38], [0.05, 0.25, 0.23, 0.27], [0.05, 0.5, 0.32, 0.36]],
            wood,
        ),
        tube(
            Limb::Still,
            0.0,
            &[
                [-0.36, 0.6, 0.16, 0.18],
                [-0.06, 0.98, 0.36, 0.32],
                [0.1, 1.3, 0.31, 0.28],
                [0.16, 1.68, 0.22, 0.22],
            ],
            |_, _| RED,
        ),
        tube(Limb::Head, 0.0, &[[0.16, 1.36, 0.3, 0.27], [0.2, 1.94, 0.32, 0.27]], face),
        tube(
            Limb::Head,
            0.0,
            &[
                [0.36, 1.69, 0.17, 0.16],
                [0.58, 1.69, 0.13, 0.12],
                [0.71, 1.56, 0.08, 0.07],
                [0.68, 1.36, 0.03, 0.03],
            ],
            |at, _| {
                if at.y < 1.47 { BLACK } else { [250, 214, 150] }
            },
        ),
        tube(Limb::Head, 0.0, &[[0.32, 1.54, 0.12, 0.13], [0.59, 1.47, 0.07, 0.08]], |_, _| BLACK),
        tube(
            Limb::Tail,
            0.0,
            &[[-0.18, 0.84, 0.13, 0.17], [-0.6, 0.48, 0.08, 0.17], [-1.12, 0.2, 0.05, 0.13]],
            |at, _| match at.x {
                ..-0.86 => BLUE,
                ..-0.7 => YELLOW,
                _ => RED,
            },
        ),
    ];
    for side in [-1.0, 1.0] {
        let feathers = |_, uv: Vec2| match uv.y + 0.02 * (uv.x * TAU * 8.0).sin().abs() {
            ..0.33 => RED,
            ..0.45 => YELLOW,
            ..0.52 => GREEN,
            _ => BLUE,
        };
        parts.push(tube(
            Limb::Wing(side),
            0.29 * side,
            &[[0.14, 1.4, 0.2, 0.1], [-0.14, 1.02, 0.28, 0.12], [-0.62, 0.58, 0.09, 0.05]],
            feathers,
        ));
        parts.push(tube(
            Limb::Still,
            0.13 * side,
            &[[-0.02, 0.8, 0.08, 0.07], [0.05, 0.54, 0.06, 0.06], [0.3, 0.5, 0.06, 0.08]],
            |_, _| [110, 110, 120],
        ));
    }
    parts
}

impl Limb {
    fn pivot(self) -> Vec3 {
        match self {
            Self::Still => Vec3::ZERO,
            Self::Head => vec3(0.15, 1.48, 0.0),
            Self::Tail => vec3(-0.25, 0.78, 0.0),
            Self::Wing(side) => vec3(0.08, 1.32, 0.24 * side),
        }
    }

    /// How it is turned, at a share of the way through the loop.
    fn turn(self, phase: f32) -> Quat {
        let wave = |beats: f32| (TAU * beats * phase).sin();
        match self {
            Self::Still => Quat::IDENTITY,
            Self::Head => {
                Quat::from_rotation_y(0.7 * wave(1.0)) * Quat::from_rotation_z(0.15 * wave(2.0))
            }
            Self::Tail => {
                Quat::from_rotation_z(-0.3 * wave(1.0).powi(2))
                    * Quat::from_rotation_y(0.25 * wave(2.0))
            }
            Self::Wing(side) => Quat::from_axis_angle(
                vec3(-0.85 * side, 0.5 * side, 0.0).normalize(),
                1.7 * wave(1.5).powi(2),
            ),
        }
    }
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.views.push(
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }),
        );
        self.views.len() - 1
    }

    fn accessor(&mut self, accessor: Value) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> usize {
        let values: Vec<_> = values.collect();
        let view = self.view(values.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
        let [min, max] = [f32::min, f32::max].map(|pick| {
            (0..N)
                .map(|axis| values.iter().map(|value| value[axis]).reduce(pick))
                .collect::<Vec<_>>()
        });
        let kind = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        self.accessor(json!({
            "bufferView": view,
            "componentType": 5126,
            "count": values.len(),
            "type": kind,
            "min": min,
            "max": max,
        }))
    }
}

fn main() -> anyhow::Result<()> {
    let (parts, mut buffer) = (parts(), Buffer::default());
    let corners = || {
        (0..=SEGMENTS)
            .flat_map(|v| (0..=SEGMENTS).map(move |u| uvec2(u, v).as_vec2() / SEGMENTS as f32))
    };
    let quads = (0..SEGMENTS * (SEGMENTS + 1)).filter(|corner| corner % (SEGMENTS + 1) < SEGMENTS);
    let indices = quads.flat_map(|first| {
        [0, 1, SEGMENTS + 2, 0, SEGMENTS + 2, SEGMENTS + 1].map(|step| (first + step) as u16)
    });
    let view = buffer.view(indices.flat_map(u16::to_le_bytes));
    let indices = buffer.accessor(json!({
        "bufferView": view,
        "componentType": 5123,
        "count": 6 * SEGMENTS * SEGMENTS,
        "type": "SCALAR",
    }));
    let phases = || (0..=48).map(|key| key as f32 / 48.0);
    let times = buffer.floats(phases().map(|phase| [3.0 * phase]));

    let (mut meshes, mut nodes, mut samplers, mut channels) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, Part { limb, surface, .. }) in parts.iter().enumerate() {
        let normal = |uv: Vec2| {
            let slope = |step: Vec2| {
                surface(uv.with_y(uv.y.clamp(0.03, 0.97)) + step)
                    - surface(uv.with_y(uv.y.clamp(0.03, 0.97)) - step)
            };
            slope(0.01 * Vec2::X).cross(slope(0.01 * Vec2::Y)).normalize().to_array()
        };
        let in_atlas = |uv: Vec2| {
            ((uv * (TILE - 1) as f32 + 0.5) / TILE as f32 + Vec2::X * index as f32)
                / vec2(parts.len() as f32, 1.0)
        };
        let attributes = json!({
            "POSITION": buffer.floats(corners().map(|uv| (surface(uv) - limb.pivot()).to_array())),
            "NORMAL": buffer.floats(corners().map(normal)),
            "TEXCOORD_0": buffer.floats(corners().map(|uv| in_atlas(uv).to_array())),
        });
        meshes.push(json!({
            "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }],
        }));
        nodes.push(json!({ "mesh": index, "translation": limb.pivot().to_array() }));
        if *limb != Limb::Still {
            channels.push(json!({
                "sampler": samplers.len(),
                "target": { "node": index, "path": "rotation" },
            }));
            samplers.push(json!({
                "input": times,
                "output": buffer.floats(phases().map(|phase| limb.turn(phase).to_array())),
            }));
        }
    }
    nodes.push(json!({ "name": "parrot", "children": (0..parts.len()).collect::<Vec<_>>() }));

    let atlas = image::RgbImage::from_fn(TILE * parts.len() as u32, TILE, |x, y| {
        let (part, uv) =
            (&parts[(x / TILE) as usize], uvec2(x % TILE, y).as_vec2() / (TILE - 1) as f32);
        image::Rgb((part.paint)((part.surface)(uv), uv))
    });
    let mut png = std::io::Cursor::new(Vec::new());
    atlas.write_to(&mut png, image::ImageFormat::Png)?;
    let png = buffer.view(png.into_inner());

    let document = json!({
        "asset": { "version": "2.0", "generator": "make_parrot" },
        "scene": 0,
        "scenes": [{ "nodes": [parts.len()] }],
        "nodes": nodes,
        "meshes": meshes,
        "animations": [{ "name": "flap", "samplers": samplers, "channels": channels }],
        "materials": [{
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0.0, "roughnessFactor": 0.6 },
        }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": png, "mimeType": "image/png" }],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let file = gltf::Glb {
        header,
        json: document.to_string().into_bytes().into(),
        bin: Some(buffer.bytes.into()),
    };
    Ok(std::fs::write(showcase::asset_path("models/parrot.glb"), file.to_vec()?)?)
}
