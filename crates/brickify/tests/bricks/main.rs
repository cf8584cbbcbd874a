//! brickify with no window, GPU or outside files.

mod bad_input;
mod colors;
mod edits;
mod exports;
mod files;
mod live;
mod patterns;
mod physics;
mod plugin;
mod shapes;
mod support;
