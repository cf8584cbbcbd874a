use crate::support::*;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use brickify::*;
use fastrand::Rng;

pub fn random_edit(voxels: &mut Voxels, random: &mut Rng) {
    let center = Vec3::from([(); 3].map(|()| 2.8 * random.f32() - 1.4));
    let size = 0.1 + 0.4 * random.f32();
    let brush = if random.bool() {
        Brush::Sphere { center, radius: size }
    } else {
        Brush::Box { center, half_size: vec3(size, 0.2, 0.3) }
    };
    match (random.u8(..3), random.choice([RED, GREEN]).unwrap()) {
        (0, _) => voxels.carve(brush),
        (1, color) => voxels.add(brush, color).unwrap(),
        (_, color) => voxels.paint(brush, color),
    }
}

/// The volume of all the colliders in the world, in cells.
fn collider_cells(game: &mut Game, grid: Grid) -> usize {
    let volume: f32 = game
        .all::<Collider>()
        .into_iter()
        .map(|entity| game.get::<Collider>(entity).raw.mass_properties(1.0).mass())
        .sum();
    (volume / grid.cell.element_product()).round() as usize
}

#[test]
fn after_any_edits_bricks_entities_and_colliders_cover_each_voxel_once() {
    for (seed, style) in (0..12).zip(BuiltIn::ALL.into_iter().cycle()) {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::new());
        let fill = [Fill::Shell(2), Fill::Solid, Fill::Surface][seed as usize % 3];
        let model = game.brickify(
            Sphere::new(1.0),
            Brickify { fill, palette: Palette::None, ..Brickify::new(14).with_style(style) },
        );
        for _ in 0..12 {
            (0..random.u8(1..4)).for_each(|_| random_edit(&mut game.edit(model), &mut random));
            game.update();
            game.assert_in_step(model);
            let voxels = game.get::<Voxels>(model).clone();
            assert_eq!(collider_cells(&mut game, voxels.grid()), voxels.count(), "seed {seed}");
        }
    }
}

#[test]
fn carving_into_a_shell_shows_coloured_bricks_and_leaves_the_rest_alone() {
    let mut game = Game::new();
    let material = game.material(Color::from(BLUE));
    let model = game.brickify(Cuboid::from_length(2.0), (material, Brickify::new(30)));
    let far_side = |game: &Game| -> Vec<_> {
        let bricks = game.get::<Bricks>(model);
        bricks
            .layout()
            .bricks()
            .filter(|brick| brick.region().max.x < 12)
            .map(|brick| (brick.id, brick.region(), bricks.entity(brick.id)))
            .collect()
    };
    let before = far_side(&game);
    game.edit::<Voxels>(model).carve(Brush::Sphere { center: Vec3::X, radius: 0.5 });
    game.update();
    assert_eq!(far_side(&game), before);
    let voxels = game.get::<Voxels>(model);
    let bare = voxels.region().cells().filter(|&cell| {
        voxels.is_inside(cell) && FACES.iter().any(|&step| !voxels.is_inside(cell + step))
    });
    assert!(bare.map(|cell| voxels.get(cell)).all(|color| color == Some(BLUE.into())));
    let floor = game
        .get::<Bricks>(model)
        .layout()
        .cast_ray(Ray3d::new(vec3(3.0, 0.01, 0.01), Dir3::NEG_X))
        .unwrap();
    assert!((floor.point.x - 0.5).abs() < 0.1);
}

#[test]
fn putting_saved_voxels_back_undoes_an_edit_and_edits_survive_a_new_style() {
    let mut game = Game::new();
    let model = game.brickify(Sphere::new(1.0), Brickify::new(14).with_style(BuiltIn::Cubes));
    let saved = game.get::<Voxels>(model).clone();
    game.edit::<Voxels>(model).carve(Brush::Sphere { center: Vec3::X, radius: 0.7 });
    game.edit::<Brickify>(model).style = BuiltIn::Tetromino.handle();
    game.outcome(model).unwrap();
    assert!(game.get::<Voxels>(model).count() != saved.count());
    game.assert_in_step(model);
    *game.edit(model) = saved;
    game.update();
    game.assert_in_step(model);
}

#[test]
fn merged_meshes_follow_edits_and_have_far_fewer_triangles() {
    let (mut game, mut random) = (Game::new(), Rng::with_seed(5));
    let model =
        game.brickify(Sphere::new(1.0), Brickify { draw: Draw::Merged, ..Brickify::new(40) });
    for _ in 0..6 {
        let shown =
            game.all::<Mesh3d>().into_iter().filter(|&entity| entity != model).collect::<Vec<_>>();
        let meshes = game.world().resource::<Assets<Mesh>>();
        let drawn: usize = shown
            .iter()
            .map(|&entity| {
                meshes.get(game.get::<Mesh3d>(entity)).unwrap().indices().unwrap().len() / 3
            })
            .sum();
        let layout = game.get::<Bricks>(model).layout();
        let whole: usize = layout
            .bricks()
            .map(|brick| layout.rules().mesh(brick.variant, true).triangle_count())
            .sum();
        assert_eq!(
            drawn,
            layout
                .merge(layout.bricks().map(|brick| brick.id))
                .values()
                .map(BrickMesh::triangle_count)
                .sum::<usize>()
        );
        assert!(
            shown.len() < 16 && 4 * drawn < whole,
            "{} meshes with {drawn} of {whole} triangles",
            shown.len()
        );
        (0..3).for_each(|_| random_edit(&mut game.edit(model), &mut random));
        game.update();
    }
    assert!(game.all::<Brick>().is_empty());
}

#[test]
fn merging_leaves_out_no_face_that_a_ray_would_meet() {
    for (seed, style) in (0..).zip(BuiltIn::ALL) {
        let mut random = Rng::with_seed(seed);
        let layout = Build::from_voxels(
            blobs(&mut random, UVec3::splat(12)),
            &Recipe::new(1, rules(style)),
            &default(),
        )
        .unwrap()
        .layout;
        let corners: Vec<_> = layout
            .merge(layout.bricks().map(|brick| brick.id))
            .values()
            .flat_map(BrickMesh::triangles)
            .flatten()
            .collect();
        let merged = Collider::trimesh(
            corners.clone(),
            (0..corners.len() as u32 / 3)
                .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
                .collect(),
        )
        .unwrap();
        for _ in 0..400 {
            let [from, to] = [(); 2].map(|()| Vec3::from([(); 3].map(|()| random.f32() - 0.5)));
            let (from, to) = (6.0 + 30.0 * from.normalize(), 6.0 + 12.0 * to);
            let ray = Ray3d::new(from, Dir3::new(to - from).unwrap());
            if let Some(hit) = layout.cast_ray(ray) {
                // A stud may come first.
                assert!(
                    merged
                        .cast_local_ray(from, *ray.direction, hit.distance + 0.05, false)
                        .is_some(),
                    "{style:?}: a hole at {}",
                    hit.point
                );
            }
        }
    }
}
