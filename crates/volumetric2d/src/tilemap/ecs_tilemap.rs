use super::TileWalls;
use crate::OccupancyGrid;
use crate::invalid::{self, Faults};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

/// Tiles are checked for changes this many at a time, in a loop with no branch.
const RUN: usize = 256;

/// The cells to read again, as their tiles have lost a component, or been disabled or enabled.
#[derive(Resource, Default)]
pub(super) struct Touched(Vec<(Entity, UVec2)>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Touched>()
        .add_observer(touch::<Remove, (TileTextureIndex, TileVisible, Disabled)>)
        .add_observer(touch::<Add, Disabled>);
}

/// A despawned tile no longer says where it was, so that is noted as it goes.
fn touch<E: EntityEvent, B: Bundle>(
    event: On<E, B>,
    tiles: Query<(&TilemapId, &TilePos), Allow<Disabled>>,
    mut touched: ResMut<Touched>,
) {
    if let Ok((map, &at)) = tiles.get(event.event_target()) {
        touched.0.push((map.0, at.into()));
    }
}

pub(super) fn follow(
    mut maps: Query<(
        Entity,
        Ref<TileWalls>,
        Ref<TileStorage>,
        (Ref<TilemapGridSize>, Ref<TilemapTileSize>, Ref<TilemapType>, Ref<TilemapAnchor>),
        &mut OccupancyGrid,
    )>,
    tiles: Query<(&TileTextureIndex, Option<&TileVisible>)>,
    (indices, visibilities): (TilesWith<TileTextureIndex>, TilesWith<TileVisible>),
    mut touched: ResMut<Touched>,
    // Each map's tiles as they were last seen, as a storage does not say which of them changed.
    mut known: Local<EntityHashMap<Vec<Option<Entity>>>>,
    mut faults: Local<Faults>,
) {
    let mut touched = std::mem::take(&mut touched.0);
    known.retain(|&map, _| maps.contains(map));
    if maps.is_empty() {
        return;
    }
    let tile_at = |storage: &TileStorage, at: UVec2| {
        let (index, visible) = tiles.get(storage.checked_get(&at.into())?).ok()?;
        Some((index.0, visible.is_none_or(|visible| visible.0)))
    };
    for (entity, walls, storage, (spacing, tile_size, kind, anchor), mut grid) in &mut maps {
        let is_reshaped = spacing.is_changed()
            || tile_size.is_changed()
            || kind.is_changed()
            || anchor.is_changed()
            || (storage.is_changed() && grid.size() != storage.size.into());
        match known.get_mut(&entity).filter(|_| !is_reshaped && !walls.is_changed()) {
            Some(known) if storage.is_changed() => {
                catch_up(known, &storage, |at| touched.push((entity, at)));
            }
            Some(_) => {}
            None => {
                let is_square =
                    invalid::require(*kind == TilemapType::Square, "its type", "Square", *kind);
                let size = faults
                    .report(entity, "tile map", is_square)
                    .map_or(UVec2::ZERO, |_| storage.size.into());
                walls.copy(&mut grid, size, |at| tile_at(&storage, at));
                let first = TilePos::new(0, 0).center_in_world(
                    &storage.size,
                    &spacing,
                    &tile_size,
                    &kind,
                    &anchor,
                );
                grid.cell_size = Vec2::from(*spacing);
                grid.offset = first + 0.5 * (size.as_vec2() - 1.0) * grid.cell_size;
                known.insert(entity, storage.iter().copied().collect());
            }
        }
    }

    let mut touch = |map: &TilemapId, &at: &TilePos| {
        touched.extend(known.contains_key(&map.0).then_some((map.0, at.into())));
    };
    visit_changed(&indices, &mut touch);
    visit_changed(&visibilities, &mut touch);
    for (map, at) in touched {
        if let Ok((_, walls, storage, _, mut grid)) = maps.get_mut(map)
            && at.cmplt(grid.size()).all()
        {
            grid.set(at, walls.cell(tile_at(&storage, at)));
        }
    }
}

type TilesWith<'w, 's, C> = Query<'w, 's, (Ref<'static, C>, &'static TilemapId, &'static TilePos)>;

/// The same as a `Changed` filter, but several times quicker over a million tiles.
fn visit_changed<C: Component>(tiles: &TilesWith<C>, mut visit: impl FnMut(&TilemapId, &TilePos)) {
    // Tiles lie in tables, unless the game disables entities by a sparse component of its own.
    let Ok(tables) = tiles.contiguous_iter() else {
        return tiles.iter().filter(|it| it.0.is_changed()).for_each(|(_, map, at)| visit(map, at));
    };
    for (values, maps, places) in tables {
        let is_new =
            |tick: &Tick| tick.is_newer_than(values.last_run_tick(), values.this_run_tick());
        for (ticks, start) in values.changed_ticks_slice().chunks(RUN).zip((0..).step_by(RUN)) {
            if ticks.iter().fold(false, |any, tick| any | is_new(tick)) {
                let changed = ticks.iter().zip(start..).filter(|(tick, _)| is_new(tick));
                changed.for_each(|(_, index)| visit(&maps[index], &places[index]));
            }
        }
    }
}

/// Makes `known` the same as `storage`, and visits the cells that differed.
fn catch_up(known: &mut [Option<Entity>], storage: &TileStorage, mut visit: impl FnMut(UVec2)) {
    for (index, (old, &new)) in known.iter_mut().zip(storage.iter()).enumerate() {
        if old.map_or(0, Entity::to_bits) != new.map_or(0, Entity::to_bits) {
            *old = new;
            visit(uvec2(index as u32 % storage.size.x, index as u32 / storage.size.x));
        }
    }
}
