use super::{Id, things};
use crate::support::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use std::collections::BTreeMap;
use volumetric2d::*;

/// All that can be asked of a world, as named lists of numbers.
pub struct Observation(BTreeMap<String, Vec<f64>>);

/// Spread over the level, and on no grid line.
fn points() -> impl Iterator<Item = Vec2> {
    (1..60).map(|step| Vec2::from_angle(2.4 * step as f32) * 1.7 * (step as f32).sqrt())
}

impl Observation {
    /// Runs a frame first.
    pub fn of(game: &mut Game) -> Self {
        let things = things(game);
        let mut ids = game.world_mut().query_filtered::<(Entity, &Id), Allow<Disabled>>();
        let ids: BTreeMap<_, _> =
            ids.iter(game.world()).map(|(entity, id)| (entity, id.0)).collect();
        let mut facts = game.ask(|light| queries(light, &things, &ids));
        for thing in things {
            let Some(polygon) = game.world().get::<VisibilityPolygon>(thing) else { continue };
            let mut numbers = Vec::new();
            for sight in polygon.lights().chain([&**polygon]).filter(|sight| !sight.is_dark()) {
                numbers.push(sight.area());
                // Rounding may leave an edge of no length at a tip, by the order of the entities.
                for Edge { start, end, occluder } in
                    sight.edges().filter(|it| it.start.distance(it.end) > 1e-4)
                {
                    numbers.extend(
                        [start.x, start.y, end.x, end.y, ids[&occluder] as f32].map(f64::from),
                    );
                }
            }
            if !numbers.is_empty() {
                numbers.extend(points().map(|point| f64::from(polygon.contains(point))));
                facts.insert(format!("the polygon of {}", ids[&thing]), numbers);
            }
        }
        facts.insert("the meshes".into(), meshes(game.world().resource()));
        Self(facts)
    }

    pub fn lit_points(&self) -> usize {
        self.0["the light"].chunks(3).filter(|color| color != &[0.0; 3]).count()
    }

    pub fn assert_same(&self, expected: &Self, when: &str) {
        assert!(
            self.0.keys().eq(expected.0.keys()),
            "{when}: {:?}, not {:?}",
            self.0.keys(),
            expected.0.keys()
        );
        for ((name, found), expected) in self.0.iter().zip(expected.0.values()) {
            assert!(
                found.len() == expected.len(),
                "{when}: {name} is {found:.3?}, not {expected:.3?}"
            );
            for (found, expected) in found.iter().zip(expected) {
                let is_close = (found - expected).abs() <= 1e-4 * (1.0 + expected.abs());
                assert!(is_close, "{when}: {found}, not {expected}, in {name}");
            }
        }
    }
}

fn queries(
    light: &LightQuery,
    things: &[Entity],
    ids: &BTreeMap<Entity, u32>,
) -> BTreeMap<String, Vec<f64>> {
    let colors = points().flat_map(|point| light.color(point).to_vec3().as_dvec3().to_array());
    let lines =
        points().zip(points().skip(7)).map(|(from, to)| light.line_of_sight(from, to).into());
    let mut facts = BTreeMap::from([
        ("the light".into(), colors.collect()),
        ("the lines of sight".into(), lines.collect()),
    ]);
    for thing in things {
        let cells =
            light.lit_cells(*thing, 0.05).into_iter().flat_map(|it| it.as_dvec2().to_array());
        let numbers = cells.chain([light.illumination_of(*thing).into()]).collect();
        facts.insert(format!("the light on {}", ids[thing]), numbers);
    }
    facts
}

/// For each light, the area of its triangles, and its sums of position and colour. Which batch a
/// light is in depends on when it came, so they are sorted.
fn meshes(meshes: &Assets<Mesh>) -> Vec<f64> {
    let mut lights = Vec::<[f64; 5]>::new();
    for (_, mesh) in meshes.iter() {
        let named =
            |name| mesh.attributes().find(|(it, _)| it.name == name).map(|(_, values)| values);
        let (
            Some(VertexAttributeValues::Float32x4(places)),
            Some(VertexAttributeValues::Unorm16x4(tints)),
        ) = (named("Light_Place"), named("Light_Tint"))
        else {
            continue;
        };
        let mut sums = BTreeMap::<u32, [f64; 5]>::new();
        let indices: Vec<_> = mesh.indices().unwrap().iter().collect();
        for &corners in indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|index| Vec4::from(places[index]).as_dvec4());
            let (area, middle) = ((b - a).xy().perp_dot((c - a).xy()).abs(), (a + b + c) / 3.0);
            let tint = f64::from(tints[corners[0]][1]) / 65535.0;
            let sum = sums.entry(a.w as u32).or_default();
            for (sum, weight) in
                sum.iter_mut().zip([1.0, middle.x, middle.y, tint, middle.z.min(1.0)])
            {
                *sum += area * weight;
            }
        }
        lights.extend(sums.into_values());
    }
    let key = |light: &[f64; 5]| {
        light.iter().zip([1.0, 0.013, 0.017, 0.3, 0.7]).map(|(a, b)| a * b).sum::<f64>()
    };
    lights.sort_by(|a, b| key(a).total_cmp(&key(b)));
    lights.concat()
}
