//! All the plugins in one app, beside a game's own Rapier and egui.

use bevy::prelude::*;
use bevy_egui::{EguiPlugin, PrimaryEguiContext};
use bevy_rapier3d::prelude::*;
use brickify::{Brickify, BrickifyPlugin, Bricks};
use brickify_inspector::{Inspected, PatternInspectorPlugin};
use showcase::windowless;
use std::time::Duration;
use volumetric2d::{Lighting2d, PointLight2d, VisibilityPolygon, Volumetric2dPlugin};

fn check<Marker>(plugins: impl bevy::app::Plugins<Marker>) {
    let mut app = App::new();
    app.add_plugins((windowless::plugins(Some(default())), plugins))
        .insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)));
    windowless::start(&mut app);

    let world = app.world_mut();
    let camera = world.spawn((Camera2d, Lighting2d::default())).id();
    let light = world.spawn(PointLight2d::default()).id();
    let mesh = Mesh3d(world.add_asset(Cuboid::default()));
    let model = world.spawn((mesh, Brickify::new(4), RigidBody::Dynamic)).id();
    let has_fallen = (0..2000).any(|_| {
        app.update();
        let model = app.world().entity(model);
        model.contains::<Bricks>() && model.get::<Transform>().unwrap().translation.y < -1.0
    });

    assert!(has_fallen, "the proxy gives the body no mass");
    assert!(app.world().entity(model).contains::<Inspected>());
    assert!(app.world().entity(camera).contains::<PrimaryEguiContext>());
    assert!(app.world().get::<VisibilityPolygon>(light).unwrap().contains(Vec2::ONE));
}

fn ours() -> (Volumetric2dPlugin, BrickifyPlugin, PatternInspectorPlugin) {
    (Volumetric2dPlugin, BrickifyPlugin, PatternInspectorPlugin)
}

fn theirs() -> (RapierPhysicsPlugin, EguiPlugin) {
    default()
}

#[test]
#[ignore = "draws"]
fn the_games_rapier_and_egui_may_come_before_or_after() {
    check((ours(), theirs()));
    check((theirs(), ours()));
}
