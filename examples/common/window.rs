use crate::screenshot::{SceneComplete, Screenshot, capture};
use bevy::asset::UnapprovedPathMode;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::time::TimeUpdateStrategy;
use std::path::PathBuf;
use std::time::Duration;

/// A line about the state of the example, shown above its controls.
#[derive(Resource, Default, Deref, DerefMut, PartialEq)]
pub struct Status(pub String);

/// A file in the project's asset folder.
pub fn asset_path(file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "assets", file].iter().collect()
}

/// An app with a window, its controls on screen, and `--screenshot`.
pub fn app(title: &str, size: UVec2, controls: &'static str, screenshot: &Screenshot) -> App {
    let mut app = App::new();
    let window = Window { title: title.into(), resolution: size.into(), ..default() };
    let assets = AssetPlugin {
        file_path: asset_path("").display().to_string(),
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    };
    app.add_plugins(
        DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(assets),
    )
    .insert_resource(screenshot.clone())
    .insert_resource(SceneComplete(true))
    .init_resource::<Status>()
    .add_systems(Last, capture);
    if screenshot.path.is_some() {
        // The same picture on any machine, however slowly it draws.
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
            1.0 / 30.0,
        )));
    }
    if !controls.is_empty() {
        app.add_systems(Startup, spawn_caption).add_systems(
            Update,
            move |status: Res<Status>, mut caption: Single<&mut Text, With<Caption>>| {
                if status.is_changed() {
                    caption.0 = format!("{}\n{controls}", **status).trim_start().into();
                }
            },
        );
    }
    app
}

#[derive(Component)]
struct Caption;

fn spawn_caption(mut commands: Commands) {
    commands.spawn((
        Node {
            position_type: PositionType::Absolute,
            left: px(0),
            bottom: px(0),
            padding: UiRect::axes(px(10), px(5)),
            ..default()
        },
        BackgroundColor(Color::BLACK.with_alpha(0.92)),
        children![(
            Caption,
            Text::default(),
            TextFont::from_font_size(13.0),
            TextColor(Color::srgb(0.85, 0.86, 0.9))
        )],
    ));
}
