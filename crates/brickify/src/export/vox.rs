use super::{ExportError, Format};
use crate::{Finish, Layout, Region};
use bevy::prelude::*;
use dot_vox::{Dict, DotVoxData, Frame, Layer, Material, SceneNode, ShapeModel};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

/// One model of a file holds this many voxels a side. A larger grid is split among several.
const SIDE: i32 = 256;
const MOST_COLORS: usize = 255;

pub(super) fn write(layout: &Layout, output: &mut impl Write) -> Result<(), ExportError> {
    let colors: Vec<_> =
        layout.bricks().map(|brick| brick.color).collect::<BTreeSet<_>>().into_iter().collect();
    if colors.len() > MOST_COLORS {
        return Err(Format::Vox.refuses(format!(
            "it has {} colours, and the format holds {MOST_COLORS}; use a palette",
            colors.len()
        )));
    }
    // MagicaVoxel's z is up.
    let z_up = |cell: IVec3| ivec3(cell.x, -cell.z, cell.y);
    let cells = || {
        layout.bricks().flat_map(|brick| {
            brick.cells().chain(brick.special()).map(move |cell| (z_up(cell), brick.color))
        })
    };
    let region = Region::around(cells().map(|(cell, _)| cell));
    let mut blocks = BTreeMap::<_, Vec<_>>::new();
    for (cell, color) in cells() {
        let (at, index) = (cell - region.min, colors.partition_point(|&other| other < color));
        let [x, y, z] = (at % SIDE).to_array().map(|coordinate| coordinate as u8);
        blocks.entry((at / SIDE).to_array()).or_default().push(dot_vox::Voxel {
            x,
            y,
            z,
            i: index as u8,
        });
    }

    let dict = |entries: &[(&str, &str)]| -> Dict {
        entries.iter().map(|&(key, value)| (key.into(), value.into())).collect()
    };
    let transform = |child, attributes| SceneNode::Transform {
        attributes: default(),
        frames: vec![Frame::new(attributes)],
        child,
        layer_id: 0,
    };
    let children = (0..blocks.len() as u32).map(|model| 2 + 2 * model).collect();
    let (mut scenes, mut models) = (
        vec![transform(1, default()), SceneNode::Group { attributes: default(), children }],
        Vec::new(),
    );
    for (block, voxels) in blocks {
        let corner = IVec3::from(block) * SIDE;
        let size = (region.size() - corner).min(IVec3::splat(SIDE));
        let middle = corner + size / 2 - region.size().with_z(0) / 2;
        scenes.push(transform(
            scenes.len() as u32 + 1,
            dict(&[("_t", &format!("{} {} {}", middle.x, middle.y, middle.z))]),
        ));
        scenes.push(SceneNode::Shape {
            attributes: default(),
            models: vec![ShapeModel { model_id: models.len() as u32, attributes: default() }],
        });
        models.push(dot_vox::Model {
            size: dot_vox::Size { x: size.x as u32, y: size.y as u32, z: size.z as u32 },
            voxels,
        });
    }
    let materials = colors.iter().zip(1..).filter_map(|(color, id)| match color.finish {
        Finish::Solid => None,
        Finish::Glass => Some(Material {
            id,
            properties: dict(&[("_type", "_glass"), ("_trans", "0.5"), ("_alpha", "0.5")]),
        }),
        Finish::Glow => {
            Some(Material { id, properties: dict(&[("_type", "_emit"), ("_emit", "0.5")]) })
        }
    });
    let palette = (0..=MOST_COLORS)
        .map(|index| colors.get(index).copied().unwrap_or_default().rgb.0)
        .map(|[r, g, b]| dot_vox::Color { r, g, b, a: 255 });
    let layers = vec![Layer { attributes: default() }];
    let file = DotVoxData {
        version: 150,
        index_map: Vec::new(),
        models,
        palette: palette.collect(),
        materials: materials.collect(),
        scenes,
        layers,
    };
    Ok(file.write_vox(output)?)
}
