//! An egui inspector in which designers edit brickify's patterns and styles while a model rebuilds.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use brickify::BrickifyPlugin;
//! use brickify_inspector::PatternInspectorPlugin;
//!
//! App::new().add_plugins((DefaultPlugins, BrickifyPlugin, PatternInspectorPlugin)).run();
//! ```
//!
//! It edits the live style of one `Brickify` entity, and F2 shows or hides it. [`Editor`] is the
//! whole interface, and needs only an egui `Ui`.

mod document;
mod draft;
mod editor;
mod history;
mod lint;
mod picture;
mod plugin;
mod reshape;
mod templates;
mod ui;
mod words;

pub use draft::{Draft, Entry};
pub use editor::Editor;
pub use picture::{Viewpoint, picture};
pub use plugin::{Inspected, InspectorViewport, PatternInspectorPlugin};
