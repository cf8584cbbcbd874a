//! What each lit camera needs to draw, gathered from the main world.

use crate::camera::world_from_clip;
use crate::invalid::{self, Faults, Invalid};
use crate::mesh::Batches;
use crate::update::Role;
use crate::{FogShape, FogVolume2d, Lighting2d};
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{ClearColorConfig, RenderTarget};
use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::sync_world::RenderEntity;
use bevy::window::PrimaryWindow;
use bytemuck::{Pod, Zeroable};

/// The noise repeats after this many clouds, so that its offset can wrap and stay precise.
const NOISE_PERIOD: f64 = 256.0;

/// `View` in `common.wgsl`. Points are measured from `centre`, to stay precise far from the origin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniform {
    clip_from_world: Mat2,
    map_from_world: Mat2,
    centre: Vec2,
    map_offset: Vec2,
    ambient: Vec3,
    bands: f32,
    unseen: Vec3,
    depth: f32,
    cloud_offset: Vec2,
    inverse_cloud_size: f32,
    clouds: f32,
    inverse_reach: f32,
    streaks: f32,
    time: f32,
    dither: f32,
}

/// `Patch` in `composite.wgsl`: a quad of fog. A view's first covers all of it, and is its haze.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Patch {
    axes: Mat2,
    centre: Vec2,
    sharpness: f32,
    roundness: f32,
    color: Vec4,
}

pub(super) struct LitView {
    pub uniform: ViewUniform,
    pub patches: Vec<Patch>,
    pub has_haze: bool,
    pub layers: RenderLayers,
    /// What the light map covers in the world, and its size in texels.
    pub bounds: Rect,
    pub map_size: UVec2,
    pub is_scaled: bool,
    pub unlit_z: f32,
}

impl LitView {
    pub fn scatters(&self) -> bool {
        self.has_haze || self.patches.len() > 1
    }

    pub fn is_graded(&self) -> bool {
        self.uniform.ambient != Vec3::ZERO || self.uniform.bands > 0.0
    }
}

/// By the camera's entity in the render world.
#[derive(Resource, Default, Deref)]
pub(super) struct LitViews(EntityHashMap<LitView>);

type Cameras<'w, 's> = Query<
    'w,
    's,
    (
        (Entity, RenderEntity),
        (&'static Camera, &'static RenderTarget),
        &'static GlobalTransform,
        &'static Lighting2d,
        Option<&'static RenderLayers>,
    ),
    With<Camera2d>,
>;

pub(super) fn extract(
    mut views: ResMut<LitViews>,
    cameras: Extract<Cameras>,
    fog: Extract<
        Query<(
            Entity,
            &FogVolume2d,
            &GlobalTransform,
            &InheritedVisibility,
            Option<&RenderLayers>,
        )>,
    >,
    batches: Extract<Res<Batches>>,
    time: Extract<Res<Time>>,
    primary_window: Extract<Query<Entity, With<PrimaryWindow>>>,
    mut faults: Local<Faults>,
) {
    views.0.clear();
    let canvas = |camera: &Camera, target: &RenderTarget| {
        (target.normalize(primary_window.iter().next()), camera.physical_viewport_rect())
    };
    for ((entity, render_entity), (camera, target), transform, lighting, layers) in &cameras {
        let (Some(area), Some(size)) =
            (world_from_clip(camera, transform), camera.physical_viewport_size())
        else {
            continue;
        };
        // A lit camera that draws on top of another's picture lights both, with the lights of both.
        let draws_over = |top: (&Camera, &RenderTarget), below: (&Camera, &RenderTarget)| {
            let is_on_top =
                top.0.order > below.0.order && matches!(top.0.clear_color, ClearColorConfig::None);
            top.0.is_active
                && below.0.is_active
                && is_on_top
                && canvas(top.0, top.1) == canvas(below.0, below.1)
        };
        if size.min_element() == 0
            || cameras.iter().any(|(_, other, ..)| draws_over(other, (camera, target)))
        {
            continue;
        }
        let below = cameras.iter().filter(|&(_, other, ..)| draws_over((camera, target), other));
        let layers = below.fold(layers.cloned().unwrap_or_default(), |all, (.., layers)| {
            all.union(layers.unwrap_or_default())
        });
        let has_fog_of_war = (batches.batches.iter()).any(|batch| {
            batch.key.role == Role::Viewer
                && !batch.lights.is_empty()
                && batch.key.layers.intersects(&layers)
        });
        let unlit = transform
            .affine()
            .inverse()
            .transform_point3(area.translation.extend(lighting.unlit_z));
        let depth = camera.clip_from_view().project_point3(unlit).z.clamp(0.0, 1.0);
        let frame =
            Frame { area, size, depth, layers, has_fog_of_war, seconds: time.elapsed_secs_f64() };
        let Some(mut view) =
            faults.report(entity, "the lighting of camera", lit_view(lighting, frame))
        else {
            continue;
        };

        for (entity, volume, transform, visible, layers) in &fog {
            if visible.get() && layers.unwrap_or_default().intersects(&view.layers) {
                let patch = faults.report(
                    entity,
                    "fog volume",
                    fog_patch(volume, transform, area.translation),
                );
                let on_screen = |patch: &Patch| {
                    !bounds_of(patch.axes, patch.centre + area.translation)
                        .intersect(view.bounds)
                        .is_empty()
                };
                view.patches.extend(patch.filter(on_screen));
            }
        }
        views.0.insert(render_entity, view);
    }
}

struct Frame {
    area: Affine2,
    size: UVec2,
    depth: f32,
    layers: RenderLayers,
    has_fog_of_war: bool,
    seconds: f64,
}

fn bounds_of(axes: Mat2, centre: Vec2) -> Rect {
    Rect::from_center_half_size(centre, axes.abs() * Vec2::ONE)
}

fn lit_view(
    lighting: &Lighting2d,
    Frame { area, size, depth, layers, has_fog_of_war, seconds }: Frame,
) -> Result<LitView, Invalid> {
    let (haze, centre) = (lighting.haze, area.translation);
    let (map, map_size) = match lighting.pixel_art {
        Some(art) => snapped_map(area, size, invalid::positive("pixel_size", art.pixel_size)?),
        None => {
            let resolution = invalid::positive("resolution", lighting.resolution)?.min(2.0);
            (area, (size.as_vec2() * resolution).ceil().as_uvec2())
        }
    };
    let map_from_world = map.matrix2.inverse();
    let cloud_size = invalid::positive("cloud_size", haze.cloud_size)?;
    let wind = invalid::require(haze.wind.is_finite(), "wind", "finite", haze.wind)?;
    let cloud_offset = (centre.as_dvec2() - wind.as_dvec2() * seconds) / f64::from(cloud_size);
    let uniform = ViewUniform {
        clip_from_world: area.matrix2.inverse(),
        map_from_world,
        centre,
        map_offset: map_from_world * (centre - map.translation),
        ambient: Srgba::from(LinearRgba::from_vec3(invalid::rgb("ambient", lighting.ambient)?))
            .to_vec3(),
        bands: lighting.pixel_art.map_or(0.0, |art| art.bands as f32),
        unseen: if has_fog_of_war { invalid::rgb("unseen", lighting.unseen)? } else { Vec3::ONE },
        depth,
        cloud_offset: cloud_offset.map(|offset| offset.rem_euclid(NOISE_PERIOD)).as_vec2(),
        inverse_cloud_size: cloud_size.recip(),
        clouds: invalid::non_negative("clouds", haze.clouds)?.min(1.0),
        inverse_reach: invalid::require(haze.reach > 0.0, "reach", "above 0", haze.reach)?.recip(),
        streaks: invalid::non_negative("streaks", haze.streaks)?.min(1.0),
        time: (0.15 * seconds).rem_euclid(NOISE_PERIOD) as f32,
        dither: if lighting.pixel_art.is_some() { 0.0 } else { 1.0 / 255.0 },
    };
    let color = invalid::rgb("the haze's color", haze.color)?
        * invalid::non_negative("density", haze.density)?;
    let whole = Patch {
        axes: area.matrix2,
        centre: Vec2::ZERO,
        sharpness: 1e9,
        roundness: 0.0,
        color: color.extend(0.0),
    };
    Ok(LitView {
        uniform,
        patches: vec![whole],
        has_haze: color != Vec3::ZERO,
        layers,
        bounds: bounds_of(map.matrix2, map.translation),
        map_size,
        is_scaled: lighting.pixel_art.is_none() && map_size != size,
        unlit_z: invalid::require(
            !lighting.unlit_z.is_nan(),
            "unlit_z",
            "a number",
            lighting.unlit_z,
        )?,
    })
}

/// An upright light map whose texels are the game's pixels, or blocks of them if those are tiny.
fn snapped_map(area: Affine2, screen: UVec2, pixel_size: f32) -> (Affine2, UVec2) {
    let shown = bounds_of(area.matrix2, area.translation);
    let texel = pixel_size
        * (shown.size().max_element() / (pixel_size * 1.5 * screen.max_element() as f32)).ceil();
    let size = (area.matrix2.abs() * Vec2::splat(2.0 / texel)).ceil() + 1.0;
    let half_size = 0.5 * size * texel;
    let centre = (shown.min / texel).floor() * texel + half_size;
    (Affine2::from_mat2_translation(Mat2::from_diagonal(half_size), centre), size.as_uvec2())
}

fn fog_patch(
    volume: &FogVolume2d,
    transform: &GlobalTransform,
    view_centre: Vec2,
) -> Result<Patch, Invalid> {
    let planar = invalid::planar(transform)?;
    let size = vec2(
        invalid::non_negative("the width", volume.size.x)?,
        invalid::non_negative("the height", volume.size.y)?,
    );
    Ok(Patch {
        axes: planar.matrix2 * Mat2::from_diagonal(0.5 * size),
        centre: planar.translation - view_centre,
        sharpness: invalid::non_negative("softness", volume.softness)?.clamp(1e-4, 1.0).recip(),
        roundness: f32::from(volume.shape == FogShape::Ellipse),
        color: (invalid::rgb("color", volume.color)?
            * invalid::non_negative("density", volume.density)?)
        .extend(0.0),
    })
}
