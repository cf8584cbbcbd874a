use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot as Capture, ScreenshotCaptured};
use std::path::PathBuf;

/// Frames drawn after the scene is complete, for its meshes and shaders to reach the GPU.
const SETTLING_FRAMES: u32 = 6;

/// The option that every windowed example has.
#[derive(clap::Args, Resource, Clone)]
pub struct Screenshot {
    /// Draw until the scene is complete, save a picture, and exit.
    #[arg(long = "screenshot", value_name = "PNG")]
    pub path: Option<PathBuf>,
    /// Let the scene run for this many frames of 1/30 s first.
    #[arg(long, value_name = "FRAMES", default_value_t = 0, requires = "path")]
    pub after: u32,
}

/// Whether the picture may be taken. An example that has to wait for something starts it at false.
#[derive(Resource, Deref, DerefMut)]
pub struct SceneComplete(pub bool);

pub(crate) fn capture(
    mut commands: Commands,
    screenshot: Res<Screenshot>,
    complete: Res<SceneComplete>,
    mut frames: Local<u32>,
) {
    let Some(path) = screenshot.path.clone().filter(|_| **complete) else { return };
    *frames += 1;
    if *frames == SETTLING_FRAMES + screenshot.after {
        commands.spawn(Capture::primary_window()).observe(
            move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                let save = || {
                    anyhow::Ok(captured.image.clone().try_into_dynamic()?.to_rgb8().save(&path)?)
                };
                exit.write(save().map_or_else(
                    |error| {
                        error!("{} cannot be written: {error}", path.display());
                        AppExit::error()
                    },
                    |()| AppExit::Success,
                ));
            },
        );
    }
}
