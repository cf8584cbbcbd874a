//! Cases in which volumetric2d's cost must follow what is seen, and not how much there is.

use bevy::camera::ComputedCameraValues;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use divan::{Bencher, black_box};
use fastrand::Rng;
use std::f32::consts::TAU;
use volumetric2d::*;

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const CELL: f32 = 16.0;

fn main() {
    divan::main();
}

#[derive(Deref, DerefMut)]
struct Game(App);

impl Game {
    fn new() -> Self {
        Self(showcase::windowless::lighting_app())
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    /// A lit camera that shows 1280×720 units.
    fn add_camera(&mut self, place: Vec2) {
        let clip_from_view = Mat4::orthographic_rh(-640.0, 640.0, -360.0, 360.0, 1e3, -1e3);
        let computed = ComputedCameraValues { clip_from_view, ..default() };
        self.spawn((Camera { computed, ..default() }, Lighting2d::default(), at(place)));
    }

    fn add_sun(&mut self, source_angle: f32) -> Entity {
        let heading = Transform::from_rotation(Quat::from_rotation_z(-0.7));
        self.spawn((DirectionalLight2d { source_angle, ..default() }, heading))
    }

    /// Times frames in which a light moves and turns a little.
    fn time_moving(mut self, bencher: Bencher, light: Entity) {
        (0..3).for_each(|_| self.update());
        let mut step = 1.0;
        bencher.bench_local(|| {
            step = -step;
            let mut transform = self.world_mut().get_mut::<Transform>(light).unwrap();
            transform.translation.x += 0.3 * step;
            transform.rotate_z(1e-3 * step);
            self.update();
        });
    }

    fn ask(mut self, questions: impl FnOnce(&LightQuery)) {
        self.update();
        let mut state = SystemState::<LightQuery>::new(self.world_mut());
        questions(&state.get(self.world()).unwrap());
    }
}

fn at(place: Vec2) -> Transform {
    Transform::from_translation(place.extend(0.0))
}

fn within(random: &mut Rng, side: f32) -> Vec2 {
    (vec2(random.f32(), random.f32()) - 0.5) * side
}

fn lamp(radius: f32) -> PointLight2d {
    PointLight2d { radius, ..default() }
}

/// A map with this share of its cells filled.
fn scattered(side: u32, share: f32, cell: Cell) -> OccupancyGrid {
    let mut random = Rng::with_seed(1);
    let pick = |_| if random.f32() < share { cell } else { Cell::Free };
    OccupancyGrid::from_fn(UVec2::splat(side), Vec2::splat(CELL), pick)
}

/// What a frame costs with nothing to do, which the frames below include.
#[divan::bench]
fn empty_frame(bencher: Bencher) {
    let mut game = Game::new();
    bencher.bench_local(|| game.update());
}

/// About three lamps reach each point, and the points are along a character's walk.
#[divan::bench(args = [100, 10_000], sample_size = 6283)]
fn illumination_among_lamps(bencher: Bencher, lamps: u32) {
    let (mut game, mut random, side) =
        (Game::new(), Rng::with_seed(2), 200.0 * (lamps as f32).sqrt());
    game.spawn(scattered((side / CELL) as u32, 0.02, Cell::Wall));
    (0..lamps).for_each(|_| _ = game.spawn((lamp(200.0), at(within(&mut random, side)))));
    let mut angle = 0.0;
    game.ask(|light| {
        bencher.bench_local(|| {
            angle = (angle + 1e-3) % TAU;
            light.illumination(Vec2::from_angle(angle) * 0.35 * side)
        });
    });
}

/// The number of points on a rocky outline, and the lamp's source radius.
#[divan::bench(args = [(1000, 0), (10_000, 0), (10_000, 10)])]
fn lamp_beside_an_outline(bencher: Bencher, (points, source_radius): (u32, u8)) {
    let (mut game, mut random) = (Game::new(), Rng::with_seed(3));
    let outline = (0..points).map(|point| {
        let angle = TAU * point as f32 / points as f32;
        Vec2::from_angle(angle)
            * (300.0 + 12.0 * (23.0 * angle).sin() + 500.0 * random.f32() / points as f32)
    });
    game.spawn(Occluder2d::new(Polygon::new(outline)));
    let light = PointLight2d { source_radius: source_radius.into(), ..lamp(1200.0) };
    let light = game.spawn((light, at(vec2(-600.0, 20.0))));
    game.time_moving(bencher, light);
}

/// Boxes cover a tenth of the ground, so nearly all are hidden.
fn among_shapes(shapes: u32) -> (Game, f32) {
    let (mut game, mut random, side) =
        (Game::new(), Rng::with_seed(4), 32.0 * (shapes as f32).sqrt());
    let places =
        std::iter::repeat_with(|| within(&mut random, side)).filter(|it| it.length() > 30.0);
    for place in places.take(shapes as usize) {
        game.spawn((Occluder2d::new(Rectangle::from_length(10.0)), at(place)));
    }
    (game, side)
}

/// The number of shapes, and the lamp's source radius.
#[divan::bench(args = [(500, 0), (50_000, 0), (50_000, 5)])]
fn lamp_among_shapes(bencher: Bencher, (shapes, source_radius): (u32, u8)) {
    let (mut game, side) = among_shapes(shapes);
    let light = game.spawn(PointLight2d { source_radius: source_radius.into(), ..lamp(side) });
    game.time_moving(bencher, light);
}

/// The number of shapes, and the sun's angle in hundredths. The camera shows their sunny corner.
#[divan::bench(args = [(500, 0), (50_000, 0), (50_000, 4)])]
fn sun_among_shapes(bencher: Bencher, (shapes, angle): (u32, u8)) {
    let (mut game, side) = among_shapes(shapes);
    game.add_camera(vec2(-0.5, 0.5) * side + vec2(400.0, -300.0));
    let sun = game.add_sun(0.01 * f32::from(angle));
    game.time_moving(bencher, sun);
}

/// The lamp's range covers them all, but it is shut in a hall with pillars.
#[divan::bench(args = [400, 4096])]
fn lamp_over_chunks(bencher: Bencher, chunks: u32) {
    let (mut game, side) = (Game::new(), chunks.isqrt() as i32);
    for chunk in (0..side * side).map(|index| ivec2(index % side, index / side) - side / 2) {
        let grid = OccupancyGrid::from_fn(UVec2::splat(16), Vec2::splat(CELL), |cell| {
            let cell = 16 * chunk + cell.as_ivec2();
            cell.abs().max_element() == 24 || cell.rem_euclid(IVec2::splat(7)) == ivec2(3, 2)
        });
        game.spawn((grid, at(16.0 * CELL * chunk.as_vec2())));
    }
    let light = game.spawn((lamp(16.0 * CELL * side as f32), at(vec2(-117.0, -123.0))));
    game.time_moving(bencher, light);
}

#[divan::bench(args = [300, 1000, 3000])]
fn panes_in_a_row(bencher: Bencher, panes: u32) {
    let mut game = Game::new();
    let pane = Occluder2d::glass(
        Polyline2d::new([-40.0 * Vec2::Y, 40.0 * Vec2::Y]),
        Color::srgb(1.0, 0.9, 0.8),
    );
    (0..panes).for_each(|x| _ = game.spawn((pane.clone(), at(Vec2::X * (20.0 + 2.0 * x as f32)))));
    let light = game.spawn(lamp(7000.0));
    game.time_moving(bencher, light);
}

#[divan::bench(args = [1, 2])]
fn sun_with_cameras_far_apart(bencher: Bencher, cameras: usize) {
    let mut game = Game::new();
    game.spawn(scattered(4096, 0.0005, Cell::Wall));
    [-1.0, 1.0][..cameras].iter().for_each(|side| game.add_camera(Vec2::splat(side * 20_000.0)));
    let sun = game.add_sun(0.0);
    game.time_moving(bencher, sun);
}

#[divan::bench(args = [1024, 4096])]
fn sun_through_a_map_of_glass(bencher: Bencher, side: u32) {
    let mut game = Game::new();
    game.spawn(scattered(side, 0.01, Cell::Glass(Color::srgb(1.0, 0.9, 0.8))));
    game.add_camera(Vec2::ZERO);
    let sun = game.add_sun(0.0);
    game.time_moving(bencher, sun);
}

/// A clear line across a map that has walls on both sides of it.
#[divan::bench(args = [100, 1000])]
fn line_of_sight(bencher: Bencher, cells: u16) {
    let (mut game, way, mut grid) =
        (Game::new(), vec2(0.6, 0.8), scattered(1024, 0.05, Cell::Wall));
    for cell in grid.positions() {
        if way.perp_dot(grid.cell_center(cell)).abs() < 1.5 * CELL {
            grid.set(cell, false);
        }
    }
    game.spawn(grid);
    let end = way * 0.5 * CELL * f32::from(cells);
    game.ask(|light| bencher.bench_local(|| assert!(light.line_of_sight(black_box(-end), end))));
}

/// One cell in this many is a wall.
#[divan::bench(args = [100, 10_000], sample_count = 5)]
fn lit_cells_under_the_sun(bencher: Bencher, one_in: u16) {
    let mut game = Game::new();
    let grid = game.spawn(scattered(4096, f32::from(one_in).recip(), Cell::Wall));
    game.add_sun(0.0);
    game.ask(|light| bencher.bench_local(|| light.lit_cells(grid, 0.1)));
}

/// Without a despawn, the frame still has to look for changes among a million tiles.
#[divan::bench(args = [false, true])]
fn tile_despawned(bencher: Bencher, despawns: bool) {
    let (mut game, size) = (Game::new(), TilemapSize::new(1024, 1024));
    let (map, mut storage) = (game.spawn(TileWalls::all()), TileStorage::empty(size));
    let places = || (0..size.y).flat_map(move |y| (0..size.x).map(move |x| TilePos::new(x, y)));
    for place in places() {
        storage.set(
            &place,
            game.spawn((place, TilemapId(map), TileTextureIndex(0), TileVisible(true))),
        );
    }
    let sizes = (TilemapGridSize::new(CELL, CELL), TilemapTileSize::new(CELL, CELL));
    game.world_mut().entity_mut(map).insert((
        storage,
        sizes,
        TilemapType::Square,
        TilemapAnchor::Center,
    ));
    (0..3).for_each(|_| game.update());
    let mut places = places().filter(|_| despawns);
    bencher.bench_local(|| {
        if let Some(place) = places.next() {
            let tile = game.world_mut().get_mut::<TileStorage>(map).unwrap().remove(&place);
            game.world_mut().despawn(tile.unwrap());
        }
        game.update();
    });
}
