//! Checks drawn pixels. These need a Vulkan driver, which may be Mesa's software one:
//! `cargo test --workspace --test drawing -- --ignored`

mod cameras;
mod canvas;
mod cookies;
mod fog_of_war;
mod haze;
mod lights;
mod stacks;
mod together;
