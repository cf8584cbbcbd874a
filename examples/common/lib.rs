//! The little that the examples share.

pub mod art;
mod input;
pub mod map;
mod screenshot;
pub mod studio;
mod window;
pub mod windowless;

pub use input::{heading, walk};
pub use screenshot::{SceneComplete, Screenshot};
pub use window::{Status, app, asset_path};

/// The manual's snippets must compile.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/lighting-guide.md")]
#[doc = include_str!("../../docs/bricks-guide.md")]
#[doc = include_str!("../../docs/live-bricks.md")]
struct Manual;
