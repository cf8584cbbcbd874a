//! Exact 2D light, shadow and light shafts for Bevy, made for tile maps.
//!
//! Each light's polygon is computed on the CPU, only when something in its range has changed. The
//! picture and the game's queries both come from that polygon, so they cannot disagree.
//!
//! Give a camera [`Lighting2d`], say where the walls are with an [`OccupancyGrid`], and add lights:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use volumetric2d::*;
//!
//! #[derive(Component)]
//! struct Player;
//!
//! fn setup(mut commands: Commands) {
//!     commands.spawn((Camera2d, Lighting2d::default()));
//!     commands.spawn(Sprite::from_color(Color::WHITE, Vec2::new(1200.0, 900.0)));
//!
//!     let mut grid = OccupancyGrid::new(UVec2::new(40, 30), Vec2::splat(30.0));
//!     grid.set(UVec2::new(12, 7), true);
//!     commands.spawn(grid);
//!
//!     commands.spawn((PointLight2d { radius: 600.0, ..default() }, Transform::from_xyz(15.0, 15.0, 0.0)));
//! }
//!
//! fn hide(light: LightQuery, player: Single<&GlobalTransform, With<Player>>) {
//!     if light.illumination(player.translation().xy()) < 0.1 {
//!         info!("hidden");
//!     }
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, Volumetric2dPlugin))
//!     .add_systems(Startup, setup)
//!     .add_systems(Update, hide)
//!     .run();
//! ```
//!
//! From there: [`SpotLight2d`] and [`DirectionalLight2d`] for other lights, [`Occluder2d`] for free
//! shapes and glass, [`Haze`] and [`FogVolume2d`] for visible beams, and [`FieldOfView2d`] for what
//! a character sees.

mod camera;
mod cookie;
mod fog;
mod geometry;
mod grid;
mod ground;
mod invalid;
mod light;
mod look;
#[cfg(feature = "render")]
mod mesh;
mod occluder;
mod query;
#[cfg(feature = "render")]
mod render;
#[cfg(any(feature = "render", feature = "bevy_ecs_tilemap"))]
mod tilemap;
mod update;
mod viewer;

pub use camera::{FogOfWar, Haze, Lighting2d, PixelArt};
pub use fog::{FogShape, FogVolume2d};
pub use geometry::{Edge, Sight};
pub use grid::{Cell, GridError, OccupancyGrid};
pub use light::{DirectionalLight2d, Falloff, PointLight2d, SpotLight2d};
pub use occluder::{Occluder2d, OccluderLayers, OccluderShape};
pub use query::LightQuery;
#[cfg(any(feature = "render", feature = "bevy_ecs_tilemap"))]
pub use tilemap::TileWalls;
pub use update::VisibilityPolygon;
pub use viewer::FieldOfView2d;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

/// Adds 2D lighting. It goes after Bevy's own plugins, which may be `MinimalPlugins`.
pub struct Volumetric2dPlugin;

/// The plugin's work in `PostUpdate`, in the order that it runs.
///
/// It comes after transforms and visibility are propagated, so a change shows in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Volumetric2dSystems {
    /// Copies tile maps into their grids.
    Tiles,
    /// Notes which parts of the world have changed.
    Occluders,
    /// Recomputes the [`VisibilityPolygon`]s that those changes touch.
    Polygons,
    /// Writes the polygons that changed into meshes.
    Meshes,
}

impl Plugin for Volumetric2dPlugin {
    fn build(&self, app: &mut App) {
        use Volumetric2dSystems::*;
        if !app.is_plugin_added::<TransformPlugin>() {
            app.add_plugins(TransformPlugin);
        }
        app.configure_sets(
            PostUpdate,
            (Tiles, Occluders, Polygons, Meshes.before(AssetEventSystems))
                .chain()
                .after(TransformSystems::Propagate)
                .after(VisibilitySystems::VisibilityPropagate)
                .after(CameraUpdateSystems),
        )
        .add_plugins(update::plugin);
        // Scenes need these, also in an app that does not have Bevy register every type.
        app.register_type::<(PointLight2d, SpotLight2d, DirectionalLight2d, FieldOfView2d)>()
            .register_type::<(OccupancyGrid, Occluder2d, OccluderLayers)>()
            .register_type::<(Lighting2d, FogOfWar, FogVolume2d)>();
        #[cfg(any(feature = "render", feature = "bevy_ecs_tilemap"))]
        app.add_plugins(tilemap::plugin);
        #[cfg(feature = "render")]
        app.add_plugins((mesh::plugin, render::plugin));
    }
}
