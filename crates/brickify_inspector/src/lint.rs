//! Finds patterns that can never place a brick, whatever the model.

use crate::Draft;
use bevy::prelude::*;
use brickify::{BrickColor, BrickStyle, Order, Pattern, Rules, Shape, Symbol, Variant};

/// A draft's patterns, turned. Custom meshes count as boxes.
pub(crate) fn rules_of(draft: &Draft) -> Option<Rules> {
    let mut style: BrickStyle = draft.to_style(|_| false);
    style
        .inline_patterns_mut()
        .filter(|pattern| matches!(pattern.shape, Shape::Mesh(_)))
        .for_each(|pattern| pattern.shape = Shape::Box);
    Rules::new(&style).ok()
}

pub(crate) fn warning(draft: &Draft, rules: &Rules, index: usize) -> Option<String> {
    let pattern = Some(&draft.entries[index].pattern).filter(|pattern| pattern.enabled)?;
    let earlier =
        || rules.patterns().enumerate().take(index).filter(|(_, earlier)| earlier.enabled);
    if let Some(fault) = draft.fault(pattern) {
        Some(format!(
            "This can never match, as {fault}. Until that is mended, it counts as switched off."
        ))
    } else if pattern.chance == 0.0 {
        Some("This can never match: its chance is 0.".into())
    } else if pattern.layers.has(Symbol::Placed) && earlier().next().is_none() {
        Some(
            "This can never match: it needs a placed brick, and no pattern comes before it.".into(),
        )
    } else if index == draft.filler() {
        None
    } else {
        let beats = |&(other, earlier): &(usize, &Pattern)| {
            let is_beaten = |own| {
                rules
                    .variants(other)
                    .iter()
                    .any(|theirs| always_beats(theirs, earlier, own, pattern, draft.order))
            };
            rules.variants(index).iter().all(is_beaten)
        };
        earlier().find(beats).map(|(_, winner)| {
            format!(
                "\"{}\" comes earlier and always takes this one's place. Move this above it.",
                winner.name
            )
        })
    }
}

/// Whether `theirs` fits on some of `own`'s voxels wherever `own` fits.
fn always_beats(
    theirs: &Variant,
    their_pattern: &Pattern,
    own: &Variant,
    own_pattern: &Pattern,
    order: Order,
) -> bool {
    // A brick of a fixed colour may span colours that the other may not.
    let colors_allow = own_pattern.color == BrickColor::Model
        || their_pattern.color != BrickColor::Model
        || theirs.voxels().len() == 1;
    let is_implied = |cell: IVec3, wanted: Symbol| {
        own.tests.iter().any(|&(at, known)| {
            at == cell
                && matches!(
                    (wanted, known),
                    (Symbol::Brick, Symbol::Brick)
                        | (Symbol::Solid, Symbol::Brick | Symbol::Solid)
                        | (Symbol::Air, Symbol::Air | Symbol::Add)
                )
        })
    };
    let mut anchors =
        own.voxels().iter().take(if order == Order::ByVoxel { 1 } else { usize::MAX });
    theirs.is_unconditional()
        && colors_allow
        && theirs.tests.len() <= own.tests.len()
        && anchors.any(|&anchor| {
            theirs.tests.iter().all(|&(cell, wanted)| is_implied(cell + anchor, wanted))
        })
}
