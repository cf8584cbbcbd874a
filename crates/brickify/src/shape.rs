//! The meshes of bricks.

mod convex;
mod faces;
mod mesh;

pub use mesh::BrickMesh;

use crate::volume::FACES;
use crate::{Pattern, Region, Shape};
use bevy::prelude::*;
use convex::Plane;

/// Sizes in cell widths, in the proportions of real bricks.
const PLATE_HEIGHT: f32 = 0.4;
const LIP: f32 = 0.2;
const BEVEL: f32 = 0.045;
const WIDE_BEVEL: f32 = 0.14;

/// A cell of a pattern that has none of its brick above it.
pub(crate) struct Top {
    pub cell: IVec3,
    /// Whether the brick stops short of the cell's ceiling.
    pub is_low: bool,
    pub has_stud: bool,
}

pub(crate) fn tops(pattern: &Pattern, cell_height: f32) -> Vec<Top> {
    let (layers, body) = (&pattern.layers, pattern.layers.body());
    let cells = layers
        .iter()
        .filter(|&(cell, symbol)| symbol.is_body() && !layers.get(cell + IVec3::Y).is_body());
    let top = |(cell, _): (IVec3, _)| {
        let (at, size) = (cell - body.min, body.size());
        let is_sloped = match pattern.shape {
            Shape::Slope => at.x > 0 || size.x == 1,
            Shape::CornerSlope => at.x > 0 || at.z > 0 || size.x == 1 || size.z == 1,
            Shape::Wedge => true,
            _ => false,
        };
        let is_low = is_sloped || height(pattern, cell_height) < size.y as f32 * cell_height;
        Top {
            cell,
            is_low,
            has_stud: pattern.studs
                && !is_sloped
                && !matches!(pattern.shape, Shape::Tile | Shape::Mesh(_)),
        }
    };
    cells.map(top).collect()
}

/// The height of a pattern's brick without its studs, in cell widths.
pub(crate) fn height(pattern: &Pattern, cell_height: f32) -> f32 {
    let full = pattern.layers.body().size().y as f32 * cell_height;
    if matches!(pattern.shape, Shape::Plate | Shape::Tile) { full.min(PLATE_HEIGHT) } else { full }
}

pub(crate) fn is_full(pattern: &Pattern, cell_height: f32) -> bool {
    matches!(pattern.shape, Shape::Box | Shape::Piece | Shape::Plate | Shape::Tile)
        && height(pattern, cell_height) == pattern.layers.body().size().y as f32 * cell_height
}

impl BrickMesh {
    pub(crate) fn generate(pattern: &Pattern, cell_height: f32, with_studs: bool) -> Self {
        let body = pattern.layers.body();
        let size = body.size().as_vec3().with_y(height(pattern, cell_height));
        // A plate's layers are squeezed into its height.
        let cell = size / body.size().as_vec3();
        let is_own = |cell: IVec3| pattern.layers.get(cell + body.min).is_body();
        let bevel =
            if pattern.shape == Shape::Piece { WIDE_BEVEL } else { BEVEL }.min(0.3 * cell.y);
        let slopes = slopes(&pattern.shape, size);

        let mut mesh = Self::default();
        let cells = Region::of_size(body.size());
        if slopes.is_empty() && !cells.cells().all(is_own) {
            for (at, step) in cells
                .cells()
                .flat_map(|at| FACES.map(|step| (at, step)))
                .filter(|&(at, step)| is_own(at) && !is_own(at + step))
            {
                let (normal, across) = (step.as_vec3(), step.as_vec3().zxy());
                let sides = [across, normal.cross(across), -across, across.cross(normal)];
                let corners = [0, 1, 2, 3].map(|side| {
                    (at.as_vec3() + 0.5 + 0.5 * (normal + sides[side] + sides[(side + 3) % 4]))
                        * cell
                });
                let bevels =
                    sides.map(|side| if is_own(at + side.as_ivec3()) { 0.0 } else { bevel });
                mesh.add_face(&corners, normal, &bevels, Region::around([at + step]));
            }
        } else {
            let walls = FACES.map(|step| Plane {
                normal: step.as_vec3(),
                distance: step.max(IVec3::ZERO).as_vec3().dot(size),
            });
            let planes = [&walls, slopes.as_slice()].concat();
            for (index, corners) in convex::faces(&planes, size.length()) {
                let cover = FACES.get(index).map_or(Region::default(), |&step| {
                    Region::around(
                        cells.cells().map(|at| at + step).filter(|&at| !cells.contains(at)),
                    )
                });
                let is_under_air =
                    planes[index].normal == Vec3::Y && size.y < body.size().y as f32 * cell_height;
                mesh.add_face(
                    &corners,
                    planes[index].normal,
                    &vec![bevel; corners.len()],
                    if is_under_air { default() } else { cover },
                );
            }
        }
        for top in tops(pattern, cell_height).into_iter().filter(|top| with_studs && top.has_stud) {
            let above = top.cell - body.min + IVec3::Y;
            let cover = Region::around((!top.is_low).then_some(above));
            mesh.add_stud((above.as_vec3() + vec3(0.5, 0.0, 0.5)) * cell, cover);
        }
        mesh.moved(-0.5 * body.size().as_vec3() * vec3(1.0, cell_height, 1.0))
    }
}

/// The planes that cut a shape out of its box.
fn slopes(shape: &Shape, size: Vec3) -> Vec<Plane> {
    let lip = LIP.min(0.25 * size.y);
    let through = |start: Vec3, end: Vec3, outward: Vec3| {
        let normal = outward.reject_from(end - start).normalize();
        Plane { normal, distance: normal.dot(start) }
    };
    let flat = |way: Vec3| if size.dot(way) > 1.0 { way } else { Vec3::ZERO };
    let falling = |start: Vec3, way: Vec3, lip: f32| {
        through(start.with_y(size.y), (way * size).with_y(lip), Vec3::Y)
    };
    match shape {
        Shape::Slope => vec![falling(flat(Vec3::X), Vec3::X, lip)],
        Shape::CornerSlope => [Vec3::X, Vec3::Z].map(|way| falling(flat(way), way, lip)).into(),
        Shape::Wedge => vec![falling(Vec3::ZERO, Vec3::X, 0.7 * lip)],
        Shape::InvertedSlope => {
            vec![through(flat(Vec3::X), vec3(size.x, size.y - lip, 0.0), Vec3::NEG_Y)]
        }
        _ => Vec::new(),
    }
}
