mod lit_cells;

use crate::geometry::{Bounds, Outline, Projection, Sight, Source, is_in_sight};
use crate::update::{Beam, Emitter, Occluders, Ranges, Role};
use crate::{OccluderLayers, VisibilityPolygon};
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;
use smallvec::SmallVec;
use std::borrow::Cow;

/// Asks what is lit and what is in sight, as of the last [`Volumetric2dSystems::Polygons`].
///
/// The answers come from the pieces that are drawn. They leave out ambient light and haze, which
/// belong to a camera, and need no camera or renderer.
///
/// A character is not hidden by its own shape: asking at the very position of an entity leaves out
/// the shapes that stand there on it or on its descendants.
///
/// [`Volumetric2dSystems::Polygons`]: crate::Volumetric2dSystems::Polygons
#[derive(SystemParam)]
pub struct LightQuery<'w, 's> {
    emitters: Query<'w, 's, (&'static Emitter, &'static VisibilityPolygon)>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    ranges: Res<'w, Ranges>,
    occluders: Res<'w, Occluders>,
    images: Option<Res<'w, Assets<Image>>>,
}

impl LightQuery<'_, '_> {
    /// How bright white is drawn at `point`, as the screen value of its brightest channel: 0 in
    /// the dark, 1 at the centre of a default light, and more under stronger light.
    pub fn illumination(&self, point: Vec2) -> f32 {
        on_screen(self.color(point).to_vec3())
    }

    /// The [`illumination`](Self::illumination) where an entity stands, which its own shape does
    /// not shade. 0 for an entity that has no transform.
    pub fn illumination_of(&self, entity: Entity) -> f32 {
        self.position(entity).map_or(0.0, |point| self.illumination(point))
    }

    /// Whether `target` stands within the [`VisibilityPolygon`] of `viewer`, however dark it is.
    /// Its own shape does not hide it.
    pub fn sees(&self, viewer: Entity, target: Entity) -> bool {
        let polygon = self.emitters.get(viewer).ok().map(|(_, polygon)| polygon);
        polygon.zip(self.position(target)).is_some_and(|(polygon, point)| polygon.contains(point))
    }

    /// The sum of the light at `point`, which is what the scene is multiplied by there.
    pub fn color(&self, point: Vec2) -> LinearRgba {
        LinearRgba::from_vec3(self.lights_at(point).map(|(_, color)| color.to_vec3()).sum())
    }

    /// The lights that reach `point`, and what each adds.
    pub fn lights_at(&self, point: Vec2) -> impl Iterator<Item = (Entity, LinearRgba)> {
        let point = point.as_dvec2();
        let bodies = self.bodies_at(point);
        let around = bodies
            .iter()
            .map(|(_, body)| body.bounds)
            .fold(Bounds::square(point, 0.0), Bounds::union);
        self.lights_over(around).filter_map(move |(entity, beam, sight)| {
            let outlines = bodies.iter().map(|&(_, outline)| outline);
            let transmission = sight.transmission(arrival(sight.source(), point, outlines));
            let color = self.shade(beam, &sight, point, transmission);
            (color != Vec3::ZERO).then(|| (entity, LinearRgba::from_vec3(color)))
        })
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
        let ends = [from, to].map(|end| end.as_dvec2());
        let bodies = ends.into_iter().flat_map(|end| self.bodies_at(end));
        let ignored: SmallVec<[Entity; 2]> = bodies.map(|(entity, _)| entity).collect();
        is_in_sight(ends[0], ends[1], self.occluders.blockers(blocked_by, &ignored))
    }

    fn position(&self, entity: Entity) -> Option<Vec2> {
        Some(self.transforms.get(entity).ok()?.translation().xy())
    }

    /// The shapes of whoever stands at exactly this point.
    fn bodies_at(&self, point: DVec2) -> SmallVec<[(Entity, &Outline); 2]> {
        let mut bodies = SmallVec::new();
        self.occluders.visit_shapes(Bounds::square(point, 0.0), |id, shape| {
            bodies.extend(shape.is_anchored_at(point).then_some((id, shape)));
        });
        bodies
    }

    /// The lights whose range touches `area`, oldest first. A sun is cast anew for it,
    /// unless a camera is there.
    fn lights_over(&self, area: Bounds) -> impl Iterator<Item = (Entity, &Beam, Cow<'_, Sight>)> {
        let mut near = SmallVec::<[Entity; 16]>::new();
        if area.centre().is_finite() {
            self.ranges.visit(area, |entity| near.push(entity));
        }
        near.sort_unstable_by_key(|entity| entity.index_u32());
        near.into_iter().filter_map(move |entity| {
            let (emitter, polygon) = self.emitters.get(entity).ok()?;
            let beam = emitter.beam(Role::Light)?;
            let sight = match beam.source.projection {
                Projection::Radial
                    if beam.source.distance_to(area) > beam.source.radius.powi(2) =>
                {
                    return None;
                }
                Projection::Radial => Cow::Borrowed(polygon.light()),
                Projection::Parallel => self.sunlight(beam, polygon, area),
            };
            Some((entity, beam, sight))
        })
    }

    fn sunlight<'a>(
        &self,
        beam: &Beam,
        drawn: &'a VisibilityPolygon,
        area: Bounds,
    ) -> Cow<'a, Sight> {
        let (origin, radius) = (area.centre(), 0.5 * area.size().length() + 1.0);
        let covers = |sight: &&Sight| {
            let source = sight.source();
            !sight.is_dark() && source.origin.distance(origin) + radius <= source.radius
        };
        drawn.lights().find(covers).map(Cow::Borrowed).unwrap_or_else(|| {
            let mut sight = Sight::default();
            let blockers = self.occluders.blockers(beam.blocked_by, &[]);
            sight.cast(Source { origin, radius, ..beam.source }, blockers);
            Cow::Owned(sight)
        })
    }

    #[inline]
    fn shade(&self, beam: &Beam, sight: &Sight, point: DVec2, transmission: Vec3) -> Vec3 {
        if transmission == Vec3::ZERO {
            return transmission;
        }
        transmission
            * beam.look.at((point - sight.source().origin).as_vec2(), self.images.as_deref())
    }
}

/// Where the ray to a point arrives at the shapes around it.
fn arrival<'a>(source: Source, point: DVec2, shapes: impl Iterator<Item = &'a Outline>) -> DVec2 {
    let mut arrival = point;
    for shape in shapes {
        let (back, limit) = match source.projection {
            Projection::Radial if shape.holds(source.origin) => continue,
            Projection::Radial => (source.origin - point).normalize_and_length(),
            Projection::Parallel => (-source.axis, shape.bounds.size().length()),
        };
        let distance = shape.last_crossing(point, back, limit).unwrap_or(0.0);
        if distance >= arrival.distance(point) {
            arrival = point + back * (distance + 4.0 * shape.tolerance());
        }
    }
    arrival
}

fn on_screen(linear: Vec3) -> f32 {
    Srgba::gamma_function_inverse(linear.max_element())
}
