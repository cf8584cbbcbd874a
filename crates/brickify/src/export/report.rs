use crate::{Build, Region};
use serde::{Serialize, Serializer};
use std::io::Write;

#[derive(Serialize)]
struct Report<V, B, L> {
    origin: [f32; 3],
    cell: [f32; 3],
    voxels: V,
    boxes: B,
    bricks: L,
    loose_bricks: usize,
    ms: Milliseconds,
}

#[derive(Serialize)]
struct Brick<'a> {
    pattern: &'a str,
    color: [u8; 3],
    finish: crate::Finish,
    cells: Vec<[i32; 3]>,
    special: Vec<[i32; 3]>,
}

#[derive(Serialize)]
struct Milliseconds {
    collider: f64,
    voxelize: f64,
    proxy: f64,
    layout: f64,
}

/// A list that is written as it is made.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_seq(self.0())
    }
}

pub(super) fn write(
    Build { voxels, proxy, layout, timings }: &Build,
    output: impl Write,
) -> serde_json::Result<()> {
    let ms = |time: std::time::Duration| time.as_micros() as f64 / 1000.0;
    let report = Report {
        origin: voxels.grid().origin.into(),
        cell: voxels.grid().cell.into(),
        voxels: List(|| {
            voxels.iter().map(|(cell, color)| {
                (cell.x, cell.y, cell.z, color.rgb.0[0], color.rgb.0[1], color.rgb.0[2])
            })
        }),
        boxes: List(|| {
            proxy.boxes().map(|Region { min, max }| [min.x, min.y, min.z, max.x, max.y, max.z])
        }),
        bricks: List(|| {
            layout.bricks().map(|brick| Brick {
                pattern: &brick.pattern.name,
                color: brick.color.rgb.0,
                finish: brick.color.finish,
                cells: brick.cells().map(Into::into).collect(),
                special: brick.special().map(Into::into).collect(),
            })
        }),
        loose_bricks: layout.loose_count(),
        ms: Milliseconds {
            collider: ms(timings.collider),
            voxelize: ms(timings.voxelize),
            proxy: ms(timings.proxy),
            layout: ms(timings.layout),
        },
    };
    serde_json::to_writer(output, &report)
}
