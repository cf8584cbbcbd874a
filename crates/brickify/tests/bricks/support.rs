use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use brickify::*;
use fastrand::Rng;
use std::sync::Arc;
use std::time::Duration;

pub const RED: Rgb = Rgb([255, 0, 0]);
pub const GREEN: Rgb = Rgb([0, 255, 0]);
pub const BLUE: Rgb = Rgb([0, 0, 255]);
pub const WHITE: Rgb = Rgb([255; 3]);
pub const FACES: [IVec3; 6] =
    [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];
pub const UNIT: Grid = Grid { origin: Vec3::ZERO, cell: Vec3::ONE };

pub fn white(mesh: impl Into<Mesh>) -> Model {
    Model::from_mesh(mesh, Color::WHITE).unwrap()
}

pub fn filled(fill: Fill) -> VoxelSettings {
    VoxelSettings { fill, ..default() }
}

/// Voxelizes in cubic cells.
pub fn cubes(model: &Model, size: u32, settings: VoxelSettings) -> Voxels {
    voxelize(
        model,
        Grid::fit(model.bounds(), Size::Cells(size), 1.0).unwrap(),
        settings,
        &default(),
    )
    .unwrap()
}

pub fn cells(voxels: &Voxels) -> HashSet<IVec3> {
    voxels.iter().map(|(cell, _)| cell).collect()
}

pub fn rules(style: BuiltIn) -> Arc<Rules> {
    Rules::new(&style.style()).unwrap().into()
}

pub fn build(model: &Model, size: u32, style: BuiltIn) -> Build {
    Build::new(model, &Recipe::new(size, rules(style)), &default()).unwrap()
}

pub fn pattern(layers: &[&[&str]]) -> Pattern {
    Pattern { layers: Layers::parse(layers).unwrap(), ..default() }
}

/// Lays patterns plainly, in cubic cells and the voxels' own colours.
pub fn lay(voxels: &Voxels, patterns: impl IntoIterator<Item = Pattern>) -> Layout {
    let style = BrickStyle {
        cell_height: 1.0,
        interlock: false,
        patterns: patterns.into_iter().map(Into::into).collect(),
        ..default()
    };
    Layout::new(voxels, Rules::new(&style).unwrap().into(), default(), &default()).unwrap()
}

/// Overlapping balls in three colours.
pub fn blobs(random: &mut Rng, size: UVec3) -> Voxels {
    let ball = |_| {
        (
            Vec3::from([(); 3].map(|()| random.f32())) * size.as_vec3(),
            2.0 + 4.0 * random.f32(),
            random.choice([RED, GREEN, BLUE]).unwrap(),
        )
    };
    let balls: Vec<_> = (0..3 + size.x / 4).map(ball).collect();
    Voxels::from_fn(UNIT, size, |cell| {
        Some(
            balls
                .iter()
                .find(|(centre, radius, _)| centre.distance(cell.as_vec3()) < *radius)?
                .2
                .into(),
        )
    })
    .unwrap()
}

pub fn face_connected_pieces(mut cells: HashSet<IVec3>) -> usize {
    let mut pieces = 0;
    while let Some(&seed) = cells.iter().next() {
        let mut open = vec![seed];
        while let Some(cell) = open.pop() {
            open.extend(
                cells.remove(&cell).then(|| FACES.map(|step| cell + step)).into_iter().flatten(),
            );
        }
        pieces += 1;
    }
    pieces
}

/// Bricks and boxes each cover every voxel once, additions are in the air, and colours are kept.
#[track_caller]
pub fn assert_covers(voxels: &Voxels, proxy: &Proxy, layout: &Layout) {
    fn tally(cells: impl Iterator<Item = IVec3>) -> HashMap<IVec3, u32> {
        let mut counts = HashMap::new();
        cells.for_each(|cell| *counts.entry(cell).or_default() += 1);
        counts
    }
    let once = tally(voxels.iter().map(|(cell, _)| cell));
    assert!(
        tally(proxy.boxes().flat_map(Region::cells)) == once,
        "the boxes do not cover the voxels once"
    );
    assert!(
        tally(layout.bricks().flat_map(LaidBrick::cells)) == once,
        "the bricks do not cover the voxels once"
    );
    assert!(
        tally(layout.bricks().flat_map(LaidBrick::special))
            .iter()
            .all(|(&cell, &count)| count == 1 && !voxels.is_inside(cell))
    );
    for brick in layout.bricks() {
        assert!(
            brick
                .cells()
                .chain(brick.special())
                .all(|cell| layout.brick_at(cell).is_some_and(|owner| owner.id == brick.id))
        );
        let mut visible =
            brick.cells().filter(|&cell| FACES.iter().any(|&step| !voxels.is_inside(cell + step)));
        let keeps_colors =
            layout.coloring().palette.is_none() && brick.pattern.color == BrickColor::Model;
        assert!(
            !keeps_colors || visible.all(|cell| voxels.get(cell) == Some(brick.color)),
            "a brick hides a colour"
        );
    }
}

/// An app with the plugin, whose frames each take 1/60 s.
#[derive(Deref, DerefMut)]
pub struct Game(App);

#[derive(Resource, Default)]
struct Outcomes(Vec<(Entity, Result<usize, BrickifyError>)>);

impl Game {
    pub fn new() -> Self {
        Self::with(default(), |_: &mut App| {})
    }

    pub fn with(assets: AssetPlugin, more: impl Plugin) -> Self {
        let mut app = App::new();
        let assets = AssetPlugin {
            watch_for_changes_override: assets.watch_for_changes_override.or(Some(false)),
            ..assets
        };
        app.add_plugins((MinimalPlugins, TransformPlugin, assets, BrickifyPlugin, more))
            .insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(
                Duration::from_secs(1) / 60,
            ))
            .init_resource::<Outcomes>()
            .add_observer(|done: On<Brickified>, mut outcomes: ResMut<Outcomes>| {
                outcomes.0.push((done.entity, Ok(done.bricks)))
            })
            .add_observer(|failed: On<BrickifyFailed>, mut outcomes: ResMut<Outcomes>| {
                outcomes.0.push((failed.entity, Err(failed.error.clone())))
            });
        app.finish();
        app.update();
        Self(app)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn mesh(&mut self, mesh: impl Into<Mesh>) -> Mesh3d {
        Mesh3d(self.world_mut().add_asset(mesh))
    }

    pub fn material(
        &mut self,
        material: impl Into<StandardMaterial>,
    ) -> MeshMaterial3d<StandardMaterial> {
        MeshMaterial3d(self.world_mut().add_asset(material))
    }

    /// Spawns a mesh and waits for its bricks.
    pub fn brickify(&mut self, mesh: impl Into<Mesh>, bundle: impl Bundle) -> Entity {
        let mesh = self.mesh(mesh);
        let entity = self.spawn((mesh, bundle));
        self.outcome(entity).unwrap();
        entity
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<C>>().iter(self.world()).collect()
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    /// Runs frames until there is an answer. The limit only keeps a failing test from hanging.
    #[track_caller]
    pub fn until<T>(&mut self, mut answer: impl FnMut(&mut Self) -> Option<T>) -> T {
        let answers = (0..30_000).find_map(|_| {
            self.update();
            answer(self).or_else(|| {
                std::thread::sleep(Duration::from_micros(500));
                None
            })
        });
        answers.expect("it happens in the end")
    }

    /// Waits for the entity's next `Brickified` or `BrickifyFailed`.
    #[track_caller]
    pub fn outcome(&mut self, entity: Entity) -> Result<usize, BrickifyError> {
        self.until(|game| {
            let outcomes = &mut game.world_mut().resource_mut::<Outcomes>().into_inner().0;
            Some(outcomes.remove(outcomes.iter().position(|(owner, _)| *owner == entity)?).1)
        })
    }

    /// Whether a few more frames start no work and announce nothing.
    pub fn stays_idle(&mut self) -> bool {
        (0..5).all(|_| {
            self.update();
            self.all::<BrickifyProgress>().is_empty()
                && self.world().resource::<Outcomes>().0.is_empty()
        })
    }

    /// The layout covers the voxels, and the entities show the layout.
    #[track_caller]
    pub fn assert_in_step(&mut self, model: Entity) {
        let count = self
            .all::<Brick>()
            .into_iter()
            .filter(|&brick| self.get::<Brick>(brick).model == model)
            .count();
        let bricks = self.get::<Bricks>(model);
        assert_covers(self.get(model), bricks.proxy(), bricks.layout());
        assert_eq!(count, bricks.layout().len());
        for laid in bricks.layout().bricks() {
            let entity = bricks.entity(laid.id).unwrap();
            assert_eq!(
                (self.get::<Brick>(entity).color, *self.get::<Transform>(entity)),
                (laid.color, laid.transform())
            );
            assert_eq!(
                self.get::<Visibility>(entity) == Visibility::Hidden,
                bricks.layout().is_hidden(laid)
            );
        }
    }
}
