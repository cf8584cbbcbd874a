//! Small 3D pictures of patterns, drawn on the CPU so that the inspector needs no camera.

use crate::words;
use bevy::prelude::*;
use bevy_egui::egui::{Color32, ColorImage};
use brickify::{Rules, Symbol, Variant};

/// Each pixel is the mean of this many samples along a side.
const SAMPLES: usize = 2;

/// Where a pattern is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The angle around the vertical axis, in radians.
    pub yaw: f32,
    /// The angle above the horizon, in radians.
    pub pitch: f32,
    /// Whether the cells that it only looks at are shown too.
    pub conditions: bool,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { yaw: -0.6, pitch: 0.5, conditions: true }
    }
}

struct Canvas {
    side: usize,
    to_screen: bevy::math::Affine3A,
    /// Premultiplied colour and depth.
    samples: Vec<(Vec4, f32)>,
}

/// Draws one orientation of a pattern on a clear square of `side` pixels.
pub fn picture(rules: &Rules, variant: &Variant, viewpoint: Viewpoint, side: usize) -> ColorImage {
    let cell = vec3(1.0, rules.cell_height(), 1.0);
    let mut conditions: Vec<_> = variant
        .tests
        .iter()
        .filter(|(_, symbol)| viewpoint.conditions && !symbol.is_body())
        .collect();
    let region = conditions
        .iter()
        .fold(variant.body, |region, (at, _)| region.union(brickify::Region::around([*at])));
    let middle_of = |region: brickify::Region| 0.5 * (region.min + region.max).as_vec3() * cell;
    let (turn, width) = (
        Quat::from_rotation_x(viewpoint.pitch) * Quat::from_rotation_y(viewpoint.yaw),
        (side * SAMPLES) as f32,
    );
    let scale = width / (region.size().as_vec3() * cell + 0.2).length() * vec3(1.0, -1.0, 1.0);
    let to_screen =
        Transform::from_xyz(width / 2.0, width / 2.0, 0.0).with_scale(scale).compute_affine()
            * Transform::from_rotation(turn).compute_affine()
            * Transform::from_translation(-middle_of(region)).compute_affine();
    let mut canvas = Canvas {
        side: side * SAMPLES,
        to_screen,
        samples: vec![(Vec4::ZERO, f32::MIN); (side * SAMPLES).pow(2)],
    };

    let own = if variant.voxels().is_empty() { Symbol::Add } else { Symbol::Brick };
    let color =
        rules.pattern_of(variant).color.fixed().map_or(words::color(own), |color| color.rgb.0);
    for corners in rules.mesh(variant, true).triangles() {
        canvas.fill(
            corners.map(|corner| middle_of(variant.body) + variant.orientation.rotation() * corner),
            color,
            1.0,
        );
    }
    // Solid conditions are faint boxes, and air is a small one, so that neither hides the brick.
    conditions.sort_by(|a, b| (turn * a.0.as_vec3()).z.total_cmp(&(turn * b.0.as_vec3()).z));
    for &(at, symbol) in conditions {
        let (size, alpha) =
            if symbol == Symbol::Air { (Vec3::splat(0.3), 0.85) } else { (0.94 * cell, 0.3) };
        for triangle in Mesh::from(Cuboid::from_size(size)).triangles().into_iter().flatten() {
            canvas.fill(
                triangle.vertices.map(|corner| (at.as_vec3() + 0.5) * cell + corner),
                words::color(symbol),
                alpha,
            );
        }
    }

    let pixels = (0..side * side).map(|pixel| {
        let samples = (0..SAMPLES * SAMPLES).map(|sample| {
            (pixel / side * SAMPLES + sample / SAMPLES) * canvas.side
                + pixel % side * SAMPLES
                + sample % SAMPLES
        });
        let [r, g, b, a] = (samples.map(|sample| canvas.samples[sample].0).sum::<Vec4>()
            / (SAMPLES * SAMPLES) as f32)
            .to_array()
            .map(|channel| channel as u8);
        Color32::from_rgba_premultiplied(r, g, b, a)
    });
    ColorImage::new([side; 2], pixels.collect())
}

impl Canvas {
    /// Draws a triangle's front, lit from above and to the left.
    fn fill(&mut self, corners: [Vec3; 3], color: [u8; 3], alpha: f32) {
        let [a, b, c] = corners.map(|corner| self.to_screen.transform_point3(corner));
        let normal = (c - a).cross(b - a);
        if normal.z <= 0.0 {
            return;
        }
        let light = 0.58 + 0.46 * normal.normalize().dot(vec3(-0.42, -0.75, 0.5)).max(0.0);
        let color = (Vec3::from(color.map(f32::from)) * light).extend(255.0);
        let (min, max) = (
            a.min(b).min(c).xy().as_usizevec2(),
            a.max(b).max(c).xy().as_usizevec2().min(bevy::math::USizeVec2::splat(self.side - 1)),
        );
        for (x, y) in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y))) {
            let point = vec2(x as f32 + 0.501, y as f32 + 0.502);
            let weights = Vec3::from(
                [(c, b), (a, c), (b, a)]
                    .map(|(from, to)| (from.xy() - point).perp_dot(to.xy() - point)),
            ) / normal.z;
            let (depth, sample) =
                (weights.dot(vec3(a.z, b.z, c.z)), &mut self.samples[y * self.side + x]);
            if weights.min_element() >= 0.0 && depth > sample.1 {
                *sample =
                    (sample.0.lerp(color, alpha), if alpha == 1.0 { depth } else { sample.1 });
            }
        }
    }
}
