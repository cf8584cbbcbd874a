//! volumetric2d under `MinimalPlugins`: no window, GPU or files.

mod bad_values;
mod changes;
mod characters;
mod fog_of_war;
mod grids;
mod leaks;
#[cfg(all(feature = "render", feature = "bevy_ecs_tilemap"))]
mod model;
mod polygons;
mod queries;
mod reference;
mod scenes;
mod soft_shadows;
mod support;
#[cfg(all(feature = "render", feature = "bevy_ecs_tilemap"))]
mod tile_maps;
