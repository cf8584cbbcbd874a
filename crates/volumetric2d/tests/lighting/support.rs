use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy::world_serialization::serde::{DynamicWorldSerializer, WorldDeserializer};
use volumetric2d::*;

#[derive(Deref, DerefMut)]
pub struct Game(App);

impl Game {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    /// `prepare` adds what has to come before the plugin.
    pub fn with(prepare: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        prepare(app.add_plugins(MinimalPlugins));
        app.add_plugins(Volumetric2dPlugin);
        app.edit_schedule(PostUpdate, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::default())
        });
        Self(app)
    }

    /// Adds what Bevy's `TilemapChunk` needs, given the asset plugin.
    #[cfg(all(feature = "render", feature = "bevy_ecs_tilemap"))]
    pub fn support_chunks(&mut self) {
        use bevy::sprite_render::{TilemapChunkMaterial, TilemapChunkMeshCache};
        self.init_asset::<Mesh>()
            .init_asset::<Image>()
            .init_asset::<TilemapChunkMaterial>()
            .init_resource::<TilemapChunkMeshCache>();
    }

    /// The text of a scene.
    pub fn save(
        &self,
        entities: &[Entity],
        filter: impl FnOnce(DynamicWorldBuilder) -> DynamicWorldBuilder,
    ) -> String {
        let types = self.world().resource::<AppTypeRegistry>().read();
        let scene = filter(DynamicWorldBuilder::from_world(self.world(), &types));
        let scene = scene.extract_entities(entities.iter().copied()).build();
        ron::to_string(&DynamicWorldSerializer::new(&scene, &types)).unwrap()
    }

    /// Returns what has become of each saved entity.
    pub fn load(&mut self, text: &str) -> Result<EntityHashMap<Entity>, String> {
        let types = self.world().resource::<AppTypeRegistry>().clone();
        let load_from_path = &mut self.world().resource::<AssetServer>().clone();
        let reader = WorldDeserializer { type_registry: &types.read(), load_from_path };
        let scene =
            ron::Options::default().from_str_seed(text, reader).map_err(|it| it.to_string())?;
        let mut entities = EntityHashMap::default();
        scene.write_to_world(self.world_mut(), &mut entities).unwrap();
        Ok(entities)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn sight(&self, entity: Entity) -> &Sight {
        self.world().get::<VisibilityPolygon>(entity).unwrap()
    }

    /// Runs a frame, then asks.
    pub fn ask<T>(&mut self, question: impl FnOnce(&LightQuery) -> T) -> T {
        self.update();
        let mut state = SystemState::<LightQuery>::new(self.world_mut());
        question(&state.get(self.world()).unwrap())
    }

    pub fn is_lit(&mut self, x: f32, y: f32) -> bool {
        self.ask(|light| light.illumination(vec2(x, y)) > 0.0)
    }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn turned(angle: f32) -> Transform {
    Transform::from_rotation(Quat::from_rotation_z(angle))
}

/// A light that leaves walls unlit.
pub fn lamp(radius: f32) -> PointLight2d {
    PointLight2d { radius, wall_depth: 0.0, ..default() }
}

pub fn sun() -> DirectionalLight2d {
    DirectionalLight2d { wall_depth: 0.0, ..default() }
}

/// Cells of one unit, with `#` for a wall.
pub fn grid(rows: &str) -> OccupancyGrid {
    OccupancyGrid::from_rows(&rows.replace(' ', "\n"), Vec2::ONE, |letter| letter == '#').unwrap()
}

pub fn between(random: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low.lerp(high, random.f32())
}

pub fn point_within(random: &mut fastrand::Rng, half_side: f32) -> Vec2 {
    vec2(between(random, -half_side, half_side), between(random, -half_side, half_side))
}
