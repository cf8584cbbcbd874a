//! What volumetric2d costs the CPU in one frame: polygons and meshes, through the plugin.

use bevy::prelude::*;
use divan::Bencher;
use fastrand::Rng;
use volumetric2d::*;

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}

struct Level {
    app: App,
    grid: Entity,
    lights: Vec<Entity>,
    random: Rng,
    frame: f32,
}

impl Level {
    /// Rooms of 16×16 cells with doors and scattered pillars, and lights of radius 12.
    fn new(side: u32, lights: usize, light: PointLight2d) -> Self {
        let (mut app, mut random) = (showcase::windowless::lighting_app(), Rng::with_seed(1));
        let grid = OccupancyGrid::from_fn(UVec2::splat(side), Vec2::ONE, |cell| {
            let (along, across) = ((cell % 16).max_element(), (cell % 16).min_element());
            (across == 0 && !(7..10).contains(&along)) || random.f32() < 0.02
        });
        let free = std::iter::repeat_with(|| uvec2(random.u32(..side), random.u32(..side)))
            .filter(|&cell| !grid.is_wall(cell));
        let places: Vec<_> = free
            .take(lights)
            .map(|cell| Transform::from_translation(grid.cell_center(cell).extend(0.0)))
            .collect();
        let lights = app
            .world_mut()
            .spawn_batch(
                places
                    .into_iter()
                    .map(move |place| (PointLight2d { radius: 12.0, ..light.clone() }, place)),
            )
            .collect();
        let grid = app.world_mut().spawn(grid).id();
        (0..3).for_each(|_| app.update());
        Self { app, grid, lights, random, frame: 0.0 }
    }

    fn sway(&mut self, entities: &[Entity]) {
        self.frame += 1.0;
        let step = (Vec2::from_angle(0.3 * self.frame) * 0.03).extend(0.0);
        entities.iter().for_each(|&entity| {
            self.app.world_mut().get_mut::<Transform>(entity).unwrap().translation += step
        });
        self.app.update();
    }
}

fn hard() -> PointLight2d {
    PointLight2d { wall_depth: 0.0, ..default() }
}

fn time_moving(bencher: Bencher, mut level: Level) {
    let lights = level.lights.clone();
    bencher.bench_local(|| level.sway(&lights));
}

/// The side of the map, and the number of lights.
#[divan::bench(args = [(1024, 1000), (1024, 10_000), (4096, 1000)])]
fn moving_lights(bencher: Bencher, (side, lights): (u32, usize)) {
    time_moving(bencher, Level::new(side, lights, hard()));
}

#[divan::bench(args = [1000])]
fn moving_lights_with_lit_walls(bencher: Bencher, lights: usize) {
    time_moving(bencher, Level::new(1024, lights, PointLight2d { wall_depth: 0.8, ..default() }));
}

#[divan::bench(args = [1000])]
fn moving_lights_with_lit_walls_and_soft_shadows(bencher: Bencher, lights: usize) {
    time_moving(
        bencher,
        Level::new(1024, lights, PointLight2d { wall_depth: 0.8, source_radius: 0.3, ..default() }),
    );
}

#[divan::bench(args = [0, 1000, 10_000])]
fn idle(bencher: Bencher, lights: usize) {
    let mut level = Level::new(1024, lights, hard());
    bencher.bench_local(|| level.app.update());
}

#[divan::bench(args = [1000, 10_000])]
fn one_cell_edited(bencher: Bencher, lights: usize) {
    let mut level = Level::new(1024, lights, hard());
    bencher.bench_local(|| {
        let (cell, mut grid) = (
            uvec2(level.random.u32(..1024), level.random.u32(..1024)),
            level.app.world_mut().get_mut::<OccupancyGrid>(level.grid).unwrap(),
        );
        let was_wall = grid.is_wall(cell);
        grid.set(cell, !was_wall);
        level.app.update();
    });
}

/// The number of moving shapes, and of still lights.
#[divan::bench(args = [(500, 100), (5000, 0), (5000, 100), (5000, 1000)])]
fn moving_shapes(bencher: Bencher, (shapes, lights): (usize, usize)) {
    let mut level = Level::new(1024, lights, hard());
    let places: Vec<_> = (0..shapes)
        .map(|_| {
            Transform::from_xyz(
                1024.0 * level.random.f32() - 512.0,
                1024.0 * level.random.f32() - 512.0,
                0.0,
            )
        })
        .collect();
    let shapes: Vec<_> = level
        .app
        .world_mut()
        .spawn_batch(places.into_iter().map(|place| (Occluder2d::new(Rectangle::default()), place)))
        .collect();
    bencher.bench_local(|| level.sway(&shapes));
}
