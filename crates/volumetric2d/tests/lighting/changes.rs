//! Which changes recompute which lights.

use crate::support::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::prelude::*;
use volumetric2d::*;

/// Two lights that are far apart on one grid, and a shape beside the first.
#[derive(Deref, DerefMut)]
struct Level {
    #[deref]
    game: Game,
    grid: Entity,
    shape: Entity,
    lights: [Entity; 2],
}

impl Level {
    fn new() -> Self {
        let mut game = Game::new();
        game.add_plugins(AssetPlugin::default());
        #[cfg(feature = "render")]
        game.init_asset::<Mesh>();
        let grid = game.spawn(OccupancyGrid::new(uvec2(100, 10), Vec2::ONE));
        let shape = game.spawn((Occluder2d::new(Circle::new(0.5)), at(-40.0, 2.0)));
        let lights = [-40.0, 40.0].map(|x| game.spawn((lamp(5.0), at(x, 0.0))));
        game.update();
        Self { game, grid, shape, lights }
    }

    /// Makes a change, and says which lights the very next frame recomputes.
    fn recomputed(&mut self, change: impl FnOnce(&mut Game)) -> [bool; 2] {
        let ticks = |level: &Self| {
            level.lights.map(|light| {
                level.world().entity(light).get_change_ticks::<VisibilityPolygon>().unwrap().changed
            })
        };
        let before = ticks(self);
        change(&mut self.game);
        self.update();
        [0, 1].map(|light| ticks(self)[light] != before[light])
    }
}

#[test]
fn an_edit_recomputes_only_the_lights_in_range() {
    let mut level = Level::new();
    let grid = level.grid;
    for (x, wall, expected) in [
        (12, true, [true, false]),
        (12, true, [false; 2]),
        (50, true, [false; 2]),
        (88, true, [false, true]),
        (12, false, [true, false]),
    ] {
        assert_eq!(
            level.recomputed(|game| game.edit::<OccupancyGrid>(grid).set(uvec2(x, 5), wall)),
            expected,
            "cell {x} to {wall}"
        );
    }
}

#[test]
fn a_light_is_recomputed_for_its_place_and_size_but_not_its_look() {
    let mut level = Level::new();
    let light = level.lights[0];
    assert_eq!(level.recomputed(|_| {}), [false; 2]);
    assert_eq!(
        level.recomputed(|game| game.edit::<Transform>(light).translation.x += 0.1),
        [true, false]
    );
    assert_eq!(
        level.recomputed(|game| game.edit::<PointLight2d>(light).radius = 6.0),
        [true, false]
    );
    assert_eq!(level.recomputed(|game| game.edit::<Transform>(light).rotate_z(1.0)), [false; 2]);
    let restyled = PointLight2d {
        color: Color::BLACK,
        intensity: 3.0,
        falloff: Falloff::Linear,
        haze: 0.0,
        ..lamp(6.0)
    };
    assert_eq!(level.recomputed(|game| *game.edit(light) = restyled), [false; 2]);
}

#[test]
fn a_moving_shape_recomputes_the_lights_that_it_leaves_and_reaches() {
    let mut level = Level::new();
    let shape = level.shape;
    for (x, expected) in [
        (0.0, [true, false]),
        (1.0, [false; 2]),
        (40.0, [false, true]),
        (40.0, [false; 2]),
        (-40.0, [true; 2]),
    ] {
        assert_eq!(
            level.recomputed(|game| game.edit::<Transform>(shape).translation.x = x),
            expected,
            "to {x}"
        );
    }
}

#[test]
fn no_shadow_is_left_behind() {
    let removals: [fn(EntityWorldMut); 6] = [
        |mut entity| _ = entity.insert(Disabled),
        |entity| entity.despawn(),
        |mut entity| _ = entity.remove::<(Occluder2d, OccupancyGrid)>(),
        |mut entity| _ = entity.insert(Visibility::Hidden),
        |mut entity| _ = entity.insert(at(0.0, 50.0)),
        |mut entity| {
            let parent = entity
                .world_scope(|world| world.spawn((Transform::default(), Visibility::Hidden)).id());
            entity.insert(ChildOf(parent));
        },
    ];
    for (index, remove) in removals.into_iter().enumerate() {
        for is_grid in [false, true] {
            let mut game = Game::new();
            game.spawn((lamp(9.0), at(-3.0, 0.0)));
            let wall = if is_grid {
                game.spawn(grid("#"))
            } else {
                game.spawn(Occluder2d::new(Circle::new(1.0)))
            };
            assert!(!game.is_lit(3.0, 0.0));
            remove(game.entity(wall));
            assert!(game.is_lit(3.0, 0.0), "removal {index}");
        }
    }
}

#[test]
fn a_grid_that_is_swapped_for_a_copy_counts_as_changed() {
    let mut game = Game::new();
    game.spawn((lamp(9.0), at(-3.0, 0.0)));
    let wall = game.spawn(grid("#"));
    game.update();
    let saved = game.edit::<OccupancyGrid>(wall).clone();
    game.edit::<OccupancyGrid>(wall).set(UVec2::ZERO, false);
    assert!(game.is_lit(3.0, 0.0));
    *game.edit(wall) = saved;
    assert!(!game.is_lit(3.0, 0.0));
}

#[test]
fn a_light_goes_out_when_hidden_or_removed_and_widens_without_its_cone() {
    let mut game = Game::new();
    let light = game.spawn(SpotLight2d::default());
    assert!(game.is_lit(5.0, 0.0) && !game.is_lit(-5.0, 0.0));
    game.entity(light).remove::<SpotLight2d>();
    assert!(game.is_lit(-5.0, 0.0));
    game.entity(light).insert(Visibility::Hidden);
    assert!(!game.is_lit(5.0, 0.0));
    game.entity(light).insert(Visibility::Inherited);
    assert!(game.is_lit(5.0, 0.0));
    game.entity(light).remove::<PointLight2d>();
    assert!(!game.is_lit(5.0, 0.0));
}

#[test]
fn a_light_that_is_enabled_again_has_caught_up() {
    let mut game = Game::new();
    let light = game.spawn((lamp(9.0), at(-3.0, 0.0)));
    assert!(game.is_lit(3.0, 0.0));
    game.entity(light).insert(Disabled);
    assert!(!game.is_lit(-2.0, 0.0) && game.sight(light).is_dark());
    game.spawn(grid("#"));
    *game.edit(light) = at(0.0, -3.0);
    (0..3).for_each(|_| game.update());
    game.entity(light).remove::<Disabled>();
    assert!(game.is_lit(3.0, 0.0) && !game.is_lit(0.0, 3.0));
}

#[cfg(feature = "render")]
#[test]
fn only_a_batch_with_a_new_polygon_is_uploaded() {
    let mut level = Level::new();
    let [first, _] = level.lights;
    (0..100).for_each(|x| _ = level.spawn((lamp(2.0), at(x as f32, 30.0))));
    let mut uploads = |change: &dyn Fn(&mut Game)| {
        change(&mut level.game);
        level.update();
        let mut events = level.world_mut().resource_mut::<Messages<AssetEvent<Mesh>>>();
        events
            .drain()
            .filter(|event| matches!(event, AssetEvent::Added { .. } | AssetEvent::Modified { .. }))
            .count()
    };
    assert!(uploads(&|_| {}) >= 2);
    assert_eq!(uploads(&|_| {}), 0);
    assert_eq!(uploads(&|game| game.edit::<PointLight2d>(first).intensity = 2.0), 0);
    assert_eq!(uploads(&|game| game.edit::<Transform>(first).translation.y = 0.5), 1);
    assert_eq!(uploads(&|game| game.entity(first).despawn()), 1);
    assert_eq!(uploads(&|_| {}), 0);
}

#[test]
fn no_two_systems_are_ambiguously_ordered() {
    let mut game = Game::new();
    let strict = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
    game.edit_schedule(PostUpdate, |schedule| _ = schedule.set_build_settings(strict.clone()));
    let built = game
        .world_mut()
        .schedule_scope(PostUpdate, |world, schedule| schedule.initialize(world).map(drop));
    assert!(built.is_ok(), "{built:?}");
}
