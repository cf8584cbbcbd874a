use crate::geometry::{Bounds, Projection, Sight, Source};
use crate::update::{Beam, Emitter, Occluders, Role};
use crate::{OccluderLayers, VisibilityPolygon};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use std::borrow::Cow;

/// Asks what is lit and what is in sight, as of the last [`Volumetric2dSystems::Polygons`].
///
/// The answers come from the pieces that are drawn. They leave out ambient light and haze, which
/// belong to a camera, and need no camera or renderer.
///
/// [`Volumetric2dSystems::Polygons`]: crate::Volumetric2dSystems::Polygons
#[derive(SystemParam)]
pub struct LightQuery<'w, 's> {
    lights: Query<'w, 's, (Entity, &'static Emitter, &'static VisibilityPolygon)>,
    occluders: Occluders<'w, 's>,
    images: Option<Res<'w, Assets<Image>>>,
}

impl LightQuery<'_, '_> {
    /// How bright white is drawn at `point`, as the screen value of its brightest channel: 0 in
    /// the dark, 1 at the centre of a default light, and more under stronger light.
    pub fn illumination(&self, point: Vec2) -> f32 {
        on_screen(self.color(point).to_vec3())
    }

    /// The sum of the light at `point`, which is what the scene is multiplied by there.
    pub fn color(&self, point: Vec2) -> LinearRgba {
        LinearRgba::from_vec3(self.lights_at(point).map(|(_, color)| color.to_vec3()).sum())
    }

    /// The lights that reach `point`, and what each adds.
    pub fn lights_at(&self, point: Vec2) -> impl Iterator<Item = (Entity, LinearRgba)> {
        self.lights_over(Bounds::square(point.as_dvec2(), 0.0)).filter_map(
            move |(entity, beam, sight)| {
                let color = self.shade(beam, &sight, point);
                (color != Vec3::ZERO).then(|| (entity, LinearRgba::from_vec3(color)))
            },
        )
    }

    /// Whether no wall or shape lies between two points. Glass does not count.
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.line_of_sight_through(from, to, OccluderLayers::ALL)
    }

    /// The same, counting only the occluders on some layers.
    pub fn line_of_sight_through(&self, from: Vec2, to: Vec2, blocked_by: OccluderLayers) -> bool {
        if !(from.is_finite() && to.is_finite()) {
            return false;
        }
        // The margin covers the step that takes a point on a wall's face clear of it.
        let radius =
            1.01 * from.as_dvec2().distance(to.as_dvec2()) + 1e-5 * f64::from(1.0 + from.length());
        let (source, mut sight) = (Source::lamp(from.as_dvec2(), radius), Sight::default());
        let between = Bounds::around([from.as_dvec2(), to.as_dvec2()]).grown(0.01 * radius);
        let mut obstacles = self.occluders.around(source, blocked_by);
        obstacles.retain(|obstacle| obstacle.bounds().touches(between));
        sight.cast_polygon(source, &obstacles);
        sight.contains(to)
    }

    /// The cells of a grid whose middle has an [`illumination`](Self::illumination) above
    /// `threshold`, row by row from the bottom.
    pub fn lit_cells(&self, grid: Entity, threshold: f32) -> Vec<UVec2> {
        let Some(placement) = self.occluders.placement(grid) else { return Vec::new() };
        let mut sums = HashMap::<UVec2, Vec3>::new();
        for (_, beam, sight) in self.lights_over(placement.bounds) {
            let window = placement.window(sight.reach.transformed(&sight.source.to_world()));
            for cell in (window.min.y..window.max.y)
                .flat_map(|y| (window.min.x..window.max.x).map(move |x| ivec2(x, y)))
            {
                let color = self.shade(
                    beam,
                    &sight,
                    placement.to_world.transform_point2(cell.as_dvec2() + 0.5).as_vec2(),
                );
                if color != Vec3::ZERO {
                    *sums.entry(cell.as_uvec2()).or_default() += color;
                }
            }
        }
        let mut lit: Vec<_> = sums
            .into_iter()
            .filter(|&(_, sum)| on_screen(sum) > threshold)
            .map(|(cell, _)| cell)
            .collect();
        lit.sort_unstable_by_key(|cell| (cell.y, cell.x));
        lit
    }

    /// The lights whose range touches `area`. The sun is cast anew for it.
    fn lights_over(&self, area: Bounds) -> impl Iterator<Item = (Entity, &Beam, Cow<'_, Sight>)> {
        self.lights.iter().filter_map(move |(entity, emitter, polygon)| {
            let beam = emitter.beam(Role::Light).filter(|_| area.centre().is_finite())?;
            let sight = match beam.source.projection {
                Projection::Radial
                    if !Bounds::square(beam.source.origin, beam.source.radius).touches(area) =>
                {
                    return None;
                }
                Projection::Radial => Cow::Borrowed(polygon.light()),
                Projection::Parallel => {
                    let radius = 0.5 * area.min.distance(area.max) + 1.0;
                    let (source, mut sight) =
                        (Source { origin: area.centre(), radius, ..beam.source }, Sight::default());
                    sight.cast(source, &self.occluders.around(source, beam.blocked_by));
                    Cow::Owned(sight)
                }
            };
            Some((entity, beam, sight))
        })
    }

    fn shade(&self, beam: &Beam, sight: &Sight, point: Vec2) -> Vec3 {
        let transmission = sight.transmission(sight.local(point));
        if transmission == Vec3::ZERO {
            return transmission;
        }
        transmission
            * beam
                .look
                .at((point.as_dvec2() - sight.source.origin).as_vec2(), self.images.as_deref())
    }
}

fn on_screen(linear: Vec3) -> f32 {
    Srgba::gamma_function_inverse(linear.max_element())
}
