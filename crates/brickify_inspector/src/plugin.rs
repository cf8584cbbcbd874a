//! Ties the editor to the game.

mod bricks;
mod live;
mod window;

use crate::Editor;
use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};
use brickify::BrickifySystems;

/// Adds the inspector. It goes after `BrickifyPlugin`. It brings `EguiPlugin` unless the game adds
/// its own, before or after.
pub struct PatternInspectorPlugin;

/// Marks the `Brickify` entity whose style is being edited. Without one, the first is taken.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Inspected;

/// The part of the window that the inspector leaves free.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct InspectorViewport {
    /// In physical pixels; `None` while the inspector is hidden.
    pub rect: Option<URect>,
    /// Whether the pointer is over a panel or dialog, or is dragging something there. A camera
    /// controller should keep still then.
    pub has_pointer: bool,
}

impl Plugin for PatternInspectorPlugin {
    fn build(&self, app: &mut App) {
        let mut binding = live::Binding::default();
        app.get_added_plugins::<AssetPlugin>()
            .into_iter()
            .for_each(|assets| binding.find_root(assets));
        app.init_resource::<Editor>()
            .init_resource::<InspectorViewport>()
            .insert_resource(binding)
            .add_message::<bevy::window::WindowCloseRequested>()
            .add_message::<FileDragAndDrop>()
            .add_observer(live::report_failure)
            .add_systems(First, window::guard_closing)
            .add_systems(
                Update,
                (window::read_input, live::choose_model, live::apply_style, live::apply_settings)
                    .chain(),
            )
            .add_systems(EguiPrimaryContextPass, window::show)
            .add_systems(
                PostUpdate,
                (bricks::take_build, bricks::mark)
                    .chain()
                    .after(BrickifySystems::Show)
                    .before(TransformSystems::Propagate)
                    .before(bevy::asset::AssetEventSystems),
            );
    }

    fn finish(&self, app: &mut App) {
        // Only now is it known whether the game has its own. A server has nothing to draw on.
        if !app.is_plugin_added::<EguiPlugin>() && app.is_plugin_added::<WindowPlugin>() {
            let egui = EguiPlugin::default();
            egui.build(app);
            egui.finish(app);
        }
    }
}
