//! Turns any Bevy mesh or glTF scene into toy bricks, fast enough to do it while the game runs.
//!
//! Add [`Brickify`] to an entity with a `Mesh3d` or a scene:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use brickify::{Brickified, Brickify, BrickifyPlugin};
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands
//!         .spawn((WorldAssetRoot(assets.load("duck.glb#Scene0")), Brickify::new(48)))
//!         .observe(|done: On<Brickified>| info!("{} bricks", done.bricks));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, BrickifyPlugin)).add_systems(Startup, setup).run();
//! ```
//!
//! The entity gets [`Voxels`], which you may edit, [`Bricks`], a Rapier `Collider`, and a [`Brick`]
//! entity for each brick. [`Animated`], [`Assembly`] and [`Breakable`] bring it to life. Which
//! bricks are used is up to a [`BrickStyle`], a list of [`Pattern`]s.
//!
//! Each stage is also a plain function that needs no `App`:
//!
//! ```
//! use bevy::prelude::*;
//! use brickify::*;
//!
//! let model = Model::from_mesh(Cuboid::from_length(1.0), Color::WHITE)?;
//! let rules = Rules::new(&BuiltIn::Cubes.style())?;
//! let grid = Grid::fit(model.bounds(), Size::Cells(8), rules.cell_height())?;
//! let settings = VoxelSettings { fill: Fill::Solid, ..default() };
//!
//! let voxels = voxelize(&model, grid, settings, &Progress::default())?;
//! let proxy = Proxy::new(&voxels);
//! let layout = Layout::new(&voxels, rules.into(), Coloring::default(), &Progress::default())?;
//! assert_eq!((voxels.count(), proxy.boxes().count(), layout.len()), (512, 1, 512));
//! # Ok::<(), BrickifyError>(())
//! ```
//!
//! [`Build::new`] runs them all, and [`Build::save`] writes the result to a file.

mod color;
mod error;
mod export;
mod grid;
mod layout;
mod material;
mod model;
mod palette;
mod pipeline;
mod plugin;
mod progress;
mod proxy;
mod rules;
mod shape;
mod style;
mod text;
mod union_find;
mod volume;
mod voxelize;
mod voxels;

pub use color::{Finish, Plastic, Rgb};
pub use error::BrickifyError;
pub use export::{BakedError, ExportError, Format, save_atomically};
pub use grid::{Grid, Size};
pub use layout::{BrickHit, BrickId, Changes, LaidBrick, Layout, Verdict};
pub use model::{Model, ModelPart, Paint, Pose, Texture};
pub use palette::{ColorPalette, Coloring, Swatch};
pub use pipeline::{Build, Colors, Recipe, Timings};
pub use plugin::*;
pub use progress::Progress;
pub use proxy::Proxy;
pub use rules::{Orientation, Rules, Variant};
pub use shape::BrickMesh;
pub use style::{
    BrickColor, BrickStyle, BuiltIn, LDrawPart, Layers, Linked, Order, Pattern, Rotations, Shape,
    StylePattern, Symbol,
};
pub use text::{ParseError, Version};
pub use volume::Region;
pub use voxelize::{Blend, Fill, InteriorColor, Sampling, VoxelSettings, voxelize};
pub use voxels::{Brush, Voxels};
