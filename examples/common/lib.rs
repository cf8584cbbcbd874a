//! The little that the examples share.

pub mod art;
mod input;
pub mod map;
mod screenshot;
pub mod studio;
mod window;

pub use input::{heading, walk};
pub use screenshot::{SceneComplete, Screenshot};
pub use window::{Status, app, asset_path};

/// The README's snippets must compile.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
