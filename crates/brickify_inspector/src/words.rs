//! The pattern language in plain words.

use bevy::prelude::*;
use brickify::{BrickId, Layout, Symbol, Verdict};

pub(crate) fn brush(symbol: Symbol) -> &'static str {
    match symbol {
        Symbol::Brick => "brick goes here",
        Symbol::Solid => "must be solid",
        Symbol::Air => "must be air",
        Symbol::Add => "add outside the model",
        Symbol::Placed => "must be a placed brick",
        Symbol::Any => "anything",
    }
}

pub(crate) fn color(symbol: Symbol) -> [u8; 3] {
    match symbol {
        Symbol::Brick => [245, 150, 40],
        Symbol::Solid => [150, 150, 158],
        Symbol::Air => [130, 200, 250],
        Symbol::Add => [100, 205, 110],
        Symbol::Placed => [190, 140, 240],
        Symbol::Any => [52, 54, 60],
    }
}

pub(crate) fn verdict(layout: &Layout, pattern: usize, clicked: IVec3, verdict: Verdict) -> String {
    let name = layout.rules().patterns().nth(pattern).map_or("", |pattern| &pattern.name);
    let owner = |id: BrickId| layout.get(id).map_or("", |brick| &brick.pattern.name);
    let reason = match verdict {
        Verdict::Placed(_) => return format!("\"{name}\" did match here."),
        Verdict::Disabled => "it is switched off".into(),
        Verdict::Cell { cell, wanted, count } => {
            let found = match wanted {
                Symbol::Brick => "has no voxel",
                Symbol::Solid => "is air",
                Symbol::Placed => "has no earlier brick",
                _ => "is solid",
            };
            let others = if count > 1 {
                format!(", and {} more disagree", count - 1)
            } else {
                String::new()
            };
            format!(
                "at its best fit, the cell {} says \"{}\" but {found}{others}",
                place(cell - clicked),
                brush(wanted)
            )
        }
        Verdict::Stride => "it fits, but its stride skips this place".into(),
        Verdict::Chance => "it fits, but its chance skipped this place".into(),
        Verdict::Colors([a, b]) => format!("it would cover two colours, {} and {}", a.rgb, b.rgb),
        Verdict::Beaten(id)
            if layout.get(id).is_some_and(|brick| brick.variant.pattern == pattern) =>
        {
            "it fits, but another of its own bricks took part of the place".into()
        }
        Verdict::Beaten(id) => format!("it fits, but \"{}\" took the place first", owner(id)),
        Verdict::Floating => {
            "it would leave an addition floating over a slope or a low plate".into()
        }
        Verdict::Relaid(id) => {
            format!("it fits, but \"{}\" was put here to hold the build together", owner(id))
        }
    };
    format!("\"{name}\" is not here: {reason}.")
}

fn place(step: IVec3) -> String {
    let parts = [
        (step.y.max(0), "up"),
        (-step.y.min(0), "down"),
        (step.x.abs(), "across"),
        (step.z.abs(), "along"),
    ];
    let parts: Vec<_> = parts
        .iter()
        .filter(|(cells, _)| *cells > 0)
        .map(|(cells, way)| format!("{cells} {way}"))
        .collect();
    if parts.is_empty() {
        "that you clicked".into()
    } else {
        format!("{} (marked red)", parts.join(", "))
    }
}
