//! volumetric2d under `MinimalPlugins`: no window, GPU or files.

mod bad_values;
mod changes;
mod grids;
mod leaks;
mod polygons;
mod queries;
mod reference;
mod soft_shadows;
mod support;
#[cfg(all(feature = "render", feature = "bevy_ecs_tilemap"))]
mod tile_maps;
