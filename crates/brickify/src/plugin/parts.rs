//! Lets go of the parts of a model that an edit has cut off.

use super::breaking::{Blows, DebrisSettings, Victim};
use super::collider::density;
use super::finish::install;
use super::job::{Output, Presentation, Purpose};
use crate::volume::{Bits, Start};
use crate::{Bricks, BricksBroke, Build, Layout, Region, Voxels};
use bevy::prelude::*;
use bevy_rapier3d::prelude::RigidBody;

pub(super) fn drop_parts(
    mut commands: Commands,
    mut blows: ResMut<Blows>,
    mut victims: Query<Victim, Changed<Bricks>>,
    meshes: Res<Assets<Mesh>>,
) {
    let struck = std::mem::take(&mut blows.struck);
    for mut victim in &mut victims {
        let cuts = std::mem::take(&mut victim.bricks.bypass_change_detection().cuts);
        if cuts.is_empty() || !(victim.breakable.is_some() || struck.contains(&victim.entity)) {
            continue;
        }
        let ground = (victim.body != Some(&RigidBody::Dynamic)).then_some(victim.bricks.ground);
        let mut broke = BricksBroke { entity: victim.entity, bricks: 0, debris: Vec::new() };
        for cells in parts_cut_off(&victim.voxels.data.inside, &cuts, ground) {
            if let Some(build) = part_of(&victim.voxels, victim.bricks.layout(), &cells) {
                let middle = build
                    .voxels
                    .iter()
                    .map(|(cell, _)| build.voxels.grid().center(cell))
                    .sum::<Vec3>()
                    / build.voxels.count() as f32;
                let middle = victim.transform.transform_point(middle);
                let presentation = Presentation { collider: true, ..victim.bricks.presentation };
                broke.bricks += build.layout.len();
                let output = Output::new(build, None, presentation, &meshes.get_handle_provider());
                let layers = victim.bricks.view.layers.clone().unwrap_or_default();
                let bundle = (
                    victim.transform.compute_transform(),
                    *victim.transform,
                    Visibility::default(),
                    density(victim.mass, &victim.bricks),
                );
                let mut part = commands.spawn((victim.inheritance(middle, default()), bundle));
                part.queue(move |mut part: EntityWorldMut| {
                    install(&mut part, &output, Purpose::Frame);
                    part.get_mut::<Bricks>()
                        .into_iter()
                        .for_each(|mut bricks| bricks.view.layers = Some(layers.clone()));
                });
                victim.breakable.into_iter().for_each(|&breakable| _ = part.insert(breakable));
                let part = part.id();
                commands.entity(victim.entity).clone_components::<DebrisSettings>(part);
                broke.debris.push(part);
            }
            victim.voxels.carve_cells(cells.cells());
        }
        victim.bricks.follow(&mut victim.voxels);
        victim.bricks.cuts.clear();
        if broke.bricks > 0 {
            commands.trigger(broke);
        }
    }
}

/// The parts beside the cuts that have nothing to hold them. On a `ground` layer, that is all that
/// do not stand on it; without one, all but the largest.
fn parts_cut_off(inside: &Bits, cuts: &[Region], ground: Option<i32>) -> Vec<Bits> {
    let (mut unvisited, mut parts) = (inside.clone(), Vec::new());
    for cut in cuts {
        loop {
            let Some(seed) = unvisited.cells_in(*cut).next() else { break };
            let part = unvisited.flooded(Start::Cell(seed));
            unvisited.combine(&part, |unvisited, part| unvisited & !part);
            parts.push(part.resized(Region::around(part.cells())));
        }
    }
    parts.sort_by_cached_key(Bits::count);
    let stands = |part: &Bits| ground.is_some_and(|ground| part.region().min.y <= ground);
    // What was afloat before, apart from the model's base, is not dropped for being scratched.
    if !parts.iter().any(stands) && (ground.is_none() || unvisited.count() > 0) {
        parts.pop();
    }
    parts.retain(|part| !stands(part));
    parts
}

/// Some cells of a model, with the bricks that they have now.
fn part_of(voxels: &Voxels, layout: &Layout, cells: &Bits) -> Option<Build> {
    let part = voxels.part(cells);
    let bricks = layout
        .ids_in(cells.region().grown(IVec3::ONE))
        .into_iter()
        .filter_map(|id| layout.placement(id))
        .filter(|brick| cells.get(brick.anchor));
    let (rules, coloring) = (layout.rules(), layout.coloring());
    // A brick whose cells are not joined may lie in two parts. Then this one is laid afresh.
    let layout = Layout::restore(&part, rules.clone(), coloring.clone(), bricks)
        .or_else(|| layout.relaid(&part, &default()).ok())?;
    (!layout.is_empty()).then(|| Build::restored(part, layout))
}
