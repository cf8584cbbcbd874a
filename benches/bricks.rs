//! What brickify costs. `MODELS` names a folder with spot.obj, stanford-bunny.obj, Duck.glb and
//! Fox.glb; without it, the parrot stands in for each.

use bevy::prelude::*;
use brickify::*;
use divan::Bencher;
use showcase::windowless;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

const SPOT: &str = "spot.obj";
const BUNNY: &str = "stanford-bunny.obj";
const DUCK: &str = "Duck.glb";

fn main() {
    divan::main();
}

/// All of Bevy's main world, with no window or GPU.
struct Game {
    app: App,
    model: Entity,
}

#[derive(Resource, Default)]
struct Finished(bool);

impl Game {
    fn load(file: &str) -> Self {
        let mut app = App::new();
        app.add_plugins((windowless::plugins(None), BrickifyPlugin));
        app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 60,
        ))
        .init_resource::<Finished>();
        app.add_observer(|_: On<Brickified>, mut finished: ResMut<Finished>| finished.0 = true);
        app.add_observer(|failed: On<BrickifyFailed>| -> Result {
            Err(failed.error.clone().into())
        });
        windowless::start(&mut app);
        let path = std::env::var_os("MODELS").map_or_else(
            || showcase::asset_path("models/parrot.glb"),
            |folder| Path::new(&folder).join(file),
        );
        let model = app.world_mut().spawn(ModelFile(path)).id();
        let mut game = Self { app, model };
        game.build(Brickify::new(1));
        game
    }

    /// The plugin alone, without what Bevy's own systems spend on each entity in every frame.
    fn bare(mesh: Mesh, size: u32) -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin { watch_for_changes_override: Some(false), ..default() },
            BrickifyPlugin,
        ));
        app.insert_resource(SpawnBudget(Duration::MAX))
            .insert_resource(SpareCore(false))
            .init_resource::<Finished>();
        app.add_observer(|_: On<Brickified>, mut finished: ResMut<Finished>| finished.0 = true);
        let mesh = Mesh3d(app.world_mut().add_asset(mesh));
        let mut game = Self { model: app.world_mut().spawn(mesh).id(), app };
        game.build(Brickify::new(size));
        game
    }

    /// Returns how long each frame took.
    fn build(&mut self, settings: Brickify) -> Vec<Duration> {
        self.app.world_mut().entity_mut(self.model).insert(settings);
        self.finish()
    }

    fn finish(&mut self) -> Vec<Duration> {
        let mut frames = Vec::new();
        while !std::mem::take(&mut self.app.world_mut().resource_mut::<Finished>().0) {
            frames.push(self.frame());
            std::thread::sleep(Duration::from_millis(1));
        }
        frames
    }

    fn frame(&mut self) -> Duration {
        let start = Instant::now();
        self.app.update();
        start.elapsed()
    }

    fn parts(mut self) -> Vec<ModelPart> {
        let world = self.app.world_mut();
        type Drawn<'a> = (&'a Mesh3d, &'a MeshMaterial3d<StandardMaterial>, &'a GlobalTransform);
        let mut sources = world.query_filtered::<Drawn, Without<Brick>>();
        let parts = sources.iter(world).map(|(mesh, material, transform)| {
            let image = |image: &Handle<Image>| {
                world.resource::<Assets<Image>>().get(image).cloned().map(Arc::new).ok_or(())
            };
            let paint = Paint::from_material(
                world.resource::<Assets<StandardMaterial>>().get(material).unwrap(),
                image,
            )
            .unwrap();
            let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap().clone();
            ModelPart {
                pose: Pose { transform: transform.affine(), ..default() },
                ..ModelPart::new(mesh, paint)
            }
        });
        parts.collect()
    }
}

fn model(file: &str) -> Model {
    Model::new(Game::load(file).parts()).unwrap()
}

fn solid(model: &Model, size: u32) -> Voxels {
    let grid = Grid::fit(model.bounds(), Size::Cells(size), 1.0).unwrap();
    voxelize(model, grid, VoxelSettings { fill: Fill::Solid, ..default() }, &default()).unwrap()
}

fn classic(size: u32) -> Recipe {
    Recipe::new(size, Rules::new(&BuiltIn::Classic.style()).unwrap())
}

#[divan::bench(consts = [64, 128, 256], args = [SPOT, BUNNY, DUCK], sample_count = 15)]
fn voxelize_solid<const SIZE: u32>(bencher: Bencher, file: &str) {
    let model = model(file);
    bencher.bench_local(|| solid(&model, SIZE));
}

#[divan::bench(consts = [64, 128, 256], args = [SPOT, BUNNY], sample_count = 15)]
fn proxy<const SIZE: u32>(bencher: Bencher, file: &str) {
    let voxels = solid(&model(file), SIZE);
    bencher.bench_local(|| Proxy::new(&voxels));
}

/// Reading the mesh, voxels, proxy and layout.
#[divan::bench(consts = [128, 512], args = [SPOT, BUNNY, DUCK], sample_count = 9, max_time = 4)]
fn whole<const SIZE: u32>(bencher: Bencher, file: &str) {
    let (parts, recipe) = (Game::load(file).parts(), classic(SIZE));
    bencher.bench_local(|| {
        Build::new(&Model::new(parts.clone()).unwrap(), &recipe, &default()).unwrap()
    });
}

#[divan::bench(sample_count = 3)]
fn million_triangles_at_256(bencher: Bencher) {
    let (ring, recipe) = (
        ModelPart::new(
            Torus::new(0.4, 1.0).mesh().major_resolution(1000).minor_resolution(500),
            Color::WHITE.into(),
        ),
        classic(256),
    );
    bencher.bench_local(|| {
        Build::new(&Model::new(vec![ring.clone()]).unwrap(), &recipe, &default()).unwrap()
    });
}

/// From a change to the style until every entity is updated. The first number is the size, and the
/// second how many rarely matching patterns come before the classic ones.
#[divan::bench(args = [(48, 0), (64, 400)], sample_count = 20)]
fn brush_stroke(bencher: Bencher, (size, extra): (u32, usize)) {
    let (mut game, mut style, mut random) =
        (Game::load(DUCK), BuiltIn::Classic.style(), fastrand::Rng::with_seed(1));
    let mut rare = || {
        Layers::from_fn(IVec3::splat(3), |cell| {
            if cell == IVec3::ONE {
                Symbol::Brick
            } else {
                random.choice([Symbol::Solid, Symbol::Air, Symbol::Any, Symbol::Any]).unwrap()
            }
        })
    };
    style.patterns.splice(0..0, (0..extra).map(|_| Pattern { layers: rare(), ..default() }.into()));
    let style = game.app.world_mut().add_asset::<BrickStyle>(style);
    game.build(Brickify { collider: false, ..Brickify::new(size).with_style(style.clone()) });
    bencher.bench_local(|| {
        let mut styles = game.app.world_mut().resource_mut::<Assets<BrickStyle>>();
        styles
            .get_mut(&style)
            .unwrap()
            .inline_patterns_mut()
            .take(1)
            .for_each(|pattern| pattern.layers = rare());
        game.finish()
    });
}

/// When the plugin's systems last began and ended.
#[derive(Resource)]
struct Stamps([Instant; 2]);

/// Prints the time from a pose of the fox at size 64 until its entities show it.
#[divan::bench(sample_count = 1, sample_size = 1)]
fn animation_frame() {
    let mut game = Game::load("Fox.glb");
    game.build(Brickify::new(64));
    let world = game.app.world_mut();
    let clip = world
        .resource::<Assets<Gltf>>()
        .iter()
        .flat_map(|(_, file)| file.animations.last().cloned())
        .next()
        .unwrap();
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = AnimationGraphHandle(world.add_asset(graph));
    let (entity, mut player) =
        world.query::<(Entity, &mut AnimationPlayer)>().single_mut(world).unwrap();
    player.play(node).repeat();
    world.entity_mut(entity).insert(graph);
    // Poses are taken on every other frame, so that one is not built while the last is shown.
    world.entity_mut(game.model).insert(Animated { rate: Some(30.0) });
    let stamp = |index: usize| move |mut stamps: ResMut<Stamps>| stamps.0[index] = Instant::now();
    let stamps = (
        stamp(0).after(bevy::app::AnimationSystems).before(BrickifySystems::Build),
        stamp(1).after(BrickifySystems::Show),
    );
    game.app.insert_resource(Stamps([Instant::now(); 2])).add_systems(PostUpdate, stamps);
    let progress = |game: &Game| game.app.world().get(game.model).map(BrickifyProgress::fraction);
    let mut times = [(); 200].map(|()| {
        while progress(&game).is_none() {
            game.frame();
        }
        let posed = game.app.world().resource::<Stamps>().0[0];
        while progress(&game).is_some_and(|done| done < 1.0) {
            std::thread::sleep(Duration::from_micros(50));
        }
        game.frame();
        game.app.world().resource::<Stamps>().0[1] - posed
    });
    times.sort();
    eprintln!("\npose to entities: median {:.1?}, 90th percentile {:.1?}", times[100], times[180]);
}

/// A carve of radius 4 at a new place each time: voxels, bricks, proxy, colliders and entities.
#[divan::bench(args = [128, 256], sample_count = 60)]
fn carve(bencher: Bencher, size: u32) {
    let Game { mut app, model } = Game::bare(Mesh::clone(&Game::load(SPOT).parts()[0].mesh), size);
    let (voxels, mut random) =
        (app.world().get::<Voxels>(model).unwrap(), fastrand::Rng::with_seed(1));
    let (grid, mut places) = (voxels.grid(), random.choose_multiple(voxels.iter(), 2000));
    bencher.bench_local(|| {
        let brush = Brush::Sphere {
            center: grid.center(places.pop().unwrap().0),
            radius: 4.0 * grid.cell.x,
        };
        app.world_mut().get_mut::<Voxels>(model).unwrap().carve(brush);
        app.update();
    });
}

/// The same model from nothing to its last entity.
#[divan::bench(args = [128], sample_count = 9)]
fn rebuild(bencher: Bencher, size: u32) {
    let mesh = Game::load(SPOT).parts().remove(0).mesh;
    bencher.bench_local(|| Game::bare(Mesh::clone(&mesh), size));
}

/// Prints the frames while the bunny is built at size 256, and what merging saves.
#[divan::bench(args = [Draw::Entities, Draw::Merged], sample_count = 1, sample_size = 1)]
fn frames_of_a_large_build(draw: Draw) {
    let mut game = Game::load(BUNNY);
    let idle = |game: &mut Game| (0..30).map(|_| game.frame()).min().unwrap_or_default();
    let before = idle(&mut game);
    let mut frames = game.build(Brickify { draw, ..Brickify::new(256) });
    frames.push(game.frame());
    frames.sort();
    let layout = game.app.world().get::<Bricks>(game.model).unwrap().layout().clone();
    let whole: usize = layout
        .bricks()
        .map(|brick| layout.rules().mesh(brick.variant, true).triangle_count())
        .sum();
    let merged: usize = layout
        .merge(layout.bricks().map(|brick| brick.id))
        .values()
        .map(BrickMesh::triangle_count)
        .sum();
    let (median, worst, after) =
        (frames[frames.len() / 2], &frames[frames.len() - 3..], idle(&mut game));
    eprintln!(
        "\n{} bricks in {} frames: idle before {before:.1?}, median {median:.1?}, worst {worst:.1?}, idle after {after:.1?}",
        layout.len(),
        frames.len()
    );
    eprintln!("{merged} triangles merged, {whole} whole");
}
