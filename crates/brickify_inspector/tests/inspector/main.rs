//! The inspector, driven through its widgets with no window.

mod designer;
mod editing;
mod files;
mod live;
