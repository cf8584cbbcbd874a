//! What each lit camera needs to draw, gathered from the main world.

use super::batches::GpuBatch;
use crate::geometry::Bounds;
use crate::ground::Ground;
use crate::invalid::{self, Faults, Invalid};
use crate::update::{Role, SunAreas};
use crate::{FogOfWar, FogShape, FogVolume2d, Lighting2d};
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::math::DMat3;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::sync_world::RenderEntity;
use bytemuck::{Pod, Zeroable};

/// The noise repeats after this many clouds, so that its offset can wrap and stay precise.
const NOISE_PERIOD: f64 = 256.0;

/// `View` in `common.wgsl`. Points are measured from `centre`, to stay precise far from the origin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniform {
    clip_from_world: [Vec4; 3],
    world_from_clip: [Vec4; 3],
    map_from_world: [Vec4; 3],
    depth: Vec3,
    bands: f32,
    ambient: Vec3,
    dither: f32,
    linear_ambient: Vec3,
    time: f32,
    unseen: Vec3,
    streaks: f32,
    centre: Vec2,
    cloud_offset: Vec2,
    inverse_cloud_size: f32,
    clouds: f32,
    inverse_reach: f32,
    handedness: f32,
}

/// `Quad` in `composite.wgsl`: a quad of fog. A view's first covers all of it, and is its haze.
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
    layers: RenderLayers,
    sun_area: Option<usize>,
    /// What the light map covers in the world, and its size in texels.
    bounds: Rect,
    pub map_size: UVec2,
    pub is_scaled: bool,
    pub unlit_z: f32,
}

impl LitView {
    pub fn scatters(&self) -> bool {
        self.has_haze || self.patches.len() > 1
    }

    pub fn is_graded(&self) -> bool {
        self.uniform.ambient != Vec3::ZERO || self.is_banded()
    }

    pub fn is_banded(&self) -> bool {
        self.uniform.bands > 0.0
    }

    pub fn shows(&self, batch: &GpuBatch) -> bool {
        batch.mesh.is_some()
            && batch.key.layers.intersects(&self.layers)
            && (batch.key.role == Role::Light || self.uniform.unseen != Vec3::ONE)
            && (batch.key.sun_area.is_none() || batch.key.sun_area == self.sun_area)
            && !batch.bounds.intersect(self.bounds).is_empty()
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
        (&'static Camera, &'static GlobalTransform),
        &'static Lighting2d,
        Option<&'static RenderLayers>,
        Has<FogOfWar>,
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
    sun_areas: Extract<Res<SunAreas>>,
    time: Extract<Res<Time>>,
    mut faults: Local<Faults>,
) {
    views.0.clear();
    for ((entity, render_entity), (camera, transform), lighting, layers, has_fog_of_war) in &cameras
    {
        let size = camera.physical_viewport_size().filter(|size| size.min_element() > 0);
        let (Some(ground), Some(size)) = (Ground::new(camera, transform), size) else { continue };
        let frame = Frame {
            ground,
            size,
            layers: layers.cloned().unwrap_or_default(),
            sun_area: sun_areas.cameras.iter().find(|it| it.0 == entity).map(|it| it.1),
            has_fog_of_war,
            seconds: time.elapsed_secs_f64(),
        };
        let Some(mut view) =
            faults.report(entity, "the lighting of camera", lit_view(lighting, frame))
        else {
            continue;
        };

        let centre = view.uniform.centre;
        for (entity, volume, transform, visible, layers) in &fog {
            if visible.get() && layers.unwrap_or_default().intersects(&view.layers) {
                let patch =
                    faults.report(entity, "fog volume", fog_patch(volume, transform, centre));
                let on_screen = |patch: &Patch| {
                    let half_size = patch.axes.abs() * Vec2::ONE;
                    let bounds = Rect::from_center_half_size(patch.centre + centre, half_size);
                    !bounds.intersect(view.bounds).is_empty()
                };
                view.patches.extend(patch.filter(on_screen));
            }
        }
        views.0.insert(render_entity, view);
    }
}

struct Frame {
    ground: Ground,
    size: UVec2,
    layers: RenderLayers,
    sun_area: Option<usize>,
    has_fog_of_war: bool,
    seconds: f64,
}

/// As WGSL lays a `mat3x3f` out.
fn columns(matrix: DMat3) -> [Vec4; 3] {
    [0, 1, 2].map(|index| matrix.col(index).as_vec3().extend(0.0))
}

fn lit_view(lighting: &Lighting2d, frame: Frame) -> Result<LitView, Invalid> {
    let Frame { ground, size, layers, sun_area, has_fog_of_war, seconds } = frame;
    let (haze, centre) = (lighting.haze, ground.bounds.centre().as_vec2());
    let clip_from_world = ground.to_clip(centre.as_dvec2());
    let (map_from_world, bounds, map_size) = match lighting.pixel_art {
        Some(art) => {
            let pixel_size = invalid::positive("pixel_size", art.pixel_size)?;
            let (bounds, map_size) = snapped_map(ground.bounds, size, pixel_size.into());
            let scale = 2.0 / bounds.size();
            let offset = (centre.as_dvec2() - bounds.centre()) * scale;
            (DMat3::from_scale_angle_translation(scale, 0.0, offset), bounds, map_size)
        }
        None => {
            let resolution = invalid::positive("resolution", lighting.resolution)?.min(2.0);
            (clip_from_world, ground.bounds, (size.as_vec2() * resolution).ceil().as_uvec2())
        }
    };
    let unlit_z =
        invalid::require(!lighting.unlit_z.is_nan(), "unlit_z", "a number", lighting.unlit_z)?;
    let ambient = invalid::rgb("ambient", lighting.ambient)?;
    let cloud_size = invalid::positive("cloud_size", haze.cloud_size)?;
    let wind = invalid::require(haze.wind.is_finite(), "wind", "finite", haze.wind)?;
    let cloud_offset = (centre.as_dvec2() - wind.as_dvec2() * seconds) / f64::from(cloud_size);
    let uniform = ViewUniform {
        clip_from_world: columns(clip_from_world),
        world_from_clip: columns(clip_from_world.inverse()),
        map_from_world: columns(map_from_world),
        centre,
        ambient: Srgba::from(LinearRgba::from_vec3(ambient)).to_vec3(),
        linear_ambient: ambient,
        bands: lighting.pixel_art.map_or(0.0, |art| art.bands as f32),
        unseen: if has_fog_of_war { invalid::rgb("unseen", lighting.unseen)? } else { Vec3::ONE },
        depth: ground.depth_of(unlit_z).as_vec3(),
        cloud_offset: cloud_offset.map(|offset| offset.rem_euclid(NOISE_PERIOD)).as_vec2(),
        inverse_cloud_size: cloud_size.recip(),
        clouds: invalid::non_negative("clouds", haze.clouds)?.min(1.0),
        inverse_reach: invalid::require(haze.reach > 0.0, "reach", "above 0", haze.reach)?.recip(),
        streaks: invalid::non_negative("streaks", haze.streaks)?.min(1.0),
        time: (0.15 * seconds).rem_euclid(NOISE_PERIOD) as f32,
        dither: if lighting.pixel_art.is_some() { 0.0 } else { 1.0 / 255.0 },
        handedness: map_from_world.determinant().signum() as f32,
    };
    let color = invalid::rgb("the haze's color", haze.color)?
        * invalid::non_negative("density", haze.density)?;
    let whole = Patch {
        axes: Mat2::ZERO,
        centre: Vec2::ZERO,
        sharpness: 1e9,
        roundness: -1.0,
        color: color.extend(0.0),
    };
    Ok(LitView {
        uniform,
        patches: vec![whole],
        has_haze: color != Vec3::ZERO,
        layers,
        sun_area,
        bounds: Rect { min: bounds.min.as_vec2(), max: bounds.max.as_vec2() },
        map_size,
        is_scaled: lighting.pixel_art.is_none() && map_size != size,
        unlit_z,
    })
}

/// An upright light map whose texels are the game's pixels, or blocks of them if those are tiny.
fn snapped_map(shown: Bounds, screen: UVec2, pixel_size: f64) -> (Bounds, UVec2) {
    let most_texels = 1.5 * f64::from(screen.max_element());
    let texel = pixel_size * (shown.size().max_element() / (pixel_size * most_texels)).ceil();
    let size = (shown.size() / texel - 1e-3).ceil() + 1.0;
    let min = (shown.min / texel).floor() * texel;
    (Bounds { min, max: min + size * texel }, size.as_uvec2())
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
