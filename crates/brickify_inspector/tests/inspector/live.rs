//! The inspector in a game.

use crate::designer::Designer;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowCloseRequested};
use brickify::*;
use brickify_inspector::{Editor, PatternInspectorPlugin};

#[derive(Resource, Default)]
struct Builds(Vec<usize>);

struct Workshop {
    game: App,
    designer: Designer,
}

impl Workshop {
    fn new() -> Self {
        let mut game = App::new();
        let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
        game.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            assets,
            BrickifyPlugin,
            PatternInspectorPlugin,
        ))
        .init_resource::<Builds>();
        let cube = Mesh3d(game.world_mut().add_asset(Cuboid::new(4.0, 2.0, 4.0)));
        game.world_mut().spawn(PrimaryWindow);
        game.world_mut()
            .spawn((cube, Brickify::new(4).with_style(BuiltIn::Cubes)))
            .observe(|done: On<Brickified>, mut builds: ResMut<Builds>| builds.0.push(done.bricks));
        Self { game, designer: Designer::new() }
    }

    /// Runs the game and the interface in turn, on one editor, until nothing is being built.
    fn settle(&mut self) -> Vec<usize> {
        let mut quiet_frames = 0;
        while quiet_frames < 8 {
            std::mem::swap(
                self.designer.state_mut(),
                &mut *self.game.world_mut().resource_mut::<Editor>(),
            );
            self.game.update();
            std::mem::swap(
                self.designer.state_mut(),
                &mut *self.game.world_mut().resource_mut::<Editor>(),
            );
            self.designer.step();
            let world = self.game.world_mut();
            quiet_frames = if world.query::<&BrickifyProgress>().iter(world).count() == 0 {
                quiet_frames + 1
            } else {
                0
            };
        }
        std::mem::take(&mut self.game.world_mut().resource_mut::<Builds>().0)
    }
}

#[test]
fn an_edit_rebuilds_the_model_once_and_an_idle_inspector_never() {
    let mut workshop = Workshop::new();
    assert_eq!(workshop.settle(), [32]);
    assert!(workshop.settle().is_empty() && !workshop.designer.state().has_unsaved_edits());
    workshop.designer.add("2x4 brick");
    assert_eq!(workshop.settle(), [4]);
    workshop.designer.click("must be air");
    assert!(workshop.settle().is_empty());
    assert_eq!(
        workshop.game.world().resource::<Assets<BrickStyle>>().get(&BuiltIn::Cubes.handle()),
        Some(&BuiltIn::Cubes.style())
    );
}

#[test]
fn only_the_selected_patterns_bricks_are_highlighted() {
    let mut workshop = Workshop::new();
    workshop.settle();
    workshop.designer.add("plate on top");
    let glowing = |workshop: &mut Workshop| {
        workshop.settle();
        let world = workshop.game.world_mut();
        let materials: Vec<_> = world
            .query_filtered::<&MeshMaterial3d<StandardMaterial>, With<Brick>>()
            .iter(world)
            .cloned()
            .collect();
        materials
            .iter()
            .filter(|&material| {
                world.resource::<Assets<StandardMaterial>>().get(material).unwrap().emissive
                    != LinearRgba::BLACK
            })
            .count()
    };
    assert_eq!(glowing(&mut workshop), 8);
    workshop.designer.click("Pattern cube");
    assert_eq!(glowing(&mut workshop), 16);
    workshop.designer.click("Highlight");
    assert_eq!(glowing(&mut workshop), 0);
}

#[test]
fn closing_the_window_on_unsaved_work_asks_first() {
    #[derive(Resource, Default)]
    struct Closes(usize);
    let mut workshop = Workshop::new();
    workshop.game.init_resource::<Closes>().add_systems(
        Last,
        |mut requests: MessageReader<WindowCloseRequested>, mut closes: ResMut<Closes>| {
            closes.0 += requests.read().count()
        },
    );
    workshop.settle();
    workshop.designer.add("one cell");
    let world = workshop.game.world_mut();
    let window = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).unwrap();
    world.write_message(WindowCloseRequested { window });
    workshop.settle();
    assert_eq!(workshop.game.world().resource::<Closes>().0, 0);
    workshop.designer.click("Discard them");
    workshop.settle();
    assert_eq!(workshop.game.world().resource::<Closes>().0, 1);
}
