use crate::support::*;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_rapier3d::prelude::Collider;
use brickify::*;
use fastrand::Rng;

#[track_caller]
fn assert_fails(game: &mut Game, bundle: impl Bundle, cause: &str) -> Entity {
    let model = game.spawn(bundle);
    let error = game.outcome(model).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
    assert!(game.stays_idle(), "it is reported more than once");
    model
}

#[test]
fn a_bad_mesh_fails_once_with_its_cause() {
    let mut game = Game::new();
    let cube = || Mesh::from(Cuboid::default());
    let mut extracted = cube();
    _ = extracted.take_gpu_data();
    let lines = Mesh::new(PrimitiveTopology::LineList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::ZERO, Vec3::ONE]);
    let cases = [
        (
            cube().with_inserted_indices(Indices::U16(vec![0, 1, 99])),
            "mesh \"hull\" cannot be used: index 99 is past its 24 vertices",
        ),
        (
            cube().with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::NAN; 24]),
            "vertex 0 is at [NaN",
        ),
        (
            cube().with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec![[1.0; 4]; 3]),
            "has 3 values for 24 vertices",
        ),
        (
            cube().with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::ONE; 24]),
            "no triangles",
        ),
        (lines, "no triangles"),
        (extracted, "left the main world"),
    ];
    for (mesh, cause) in cases {
        let mesh = game.mesh(mesh);
        assert_fails(&mut game, (mesh, Name::new("hull"), Brickify::default()), cause);
    }
    assert_fails(&mut game, Brickify::default(), "no triangles");
    assert_fails(
        &mut game,
        (Collider::halfspace(Vec3::Y).unwrap(), Brickify::default()),
        "must be finite",
    );
}

#[test]
fn a_texture_that_cannot_be_read_is_an_error_not_a_wrong_colour() {
    let mut game = Game::new();
    let mut compressed = Image::default();
    compressed.texture_descriptor.format = TextureFormat::Bc1RgbaUnormSrgb;
    let world = game.world_mut();
    let cases = [
        (world.add_asset(compressed), "compressed"),
        (world.add_asset(Image::default_uninit()), "left the main world"),
        (world.load_asset("lost.png"), "lost.png"),
    ];
    for (texture, cause) in cases {
        let (mesh, material) = (game.mesh(Cuboid::default()), game.material(texture));
        assert_fails(&mut game, (mesh, material, Brickify::default()), cause);
    }
}

#[test]
fn an_asset_that_never_comes_is_reported_and_one_that_comes_late_is_used() {
    let mut game = Game::new();
    let promised = game.world().resource::<Assets<Mesh>>().reserve_handle();
    let model = assert_fails(
        &mut game,
        (Mesh3d(promised.clone()), Brickify::new(4)),
        "is not being loaded",
    );
    game.world_mut()
        .resource_mut::<Assets<Mesh>>()
        .insert(&promised, Cuboid::default().into())
        .unwrap();
    assert!(game.outcome(model).is_ok());
}

#[test]
fn settings_past_their_limits_are_refused_and_can_be_mended() {
    let mut game = Game::new();
    let cube = game.mesh(Cuboid::default());
    let cases = [
        (Brickify::new(0), "the size must be from 1 to 1024, but is 0"),
        (Brickify::new(u32::MAX), "the size must be from 1 to 1024"),
        (Brickify::new(1024), "past the limit"),
        (Brickify { size: Size::CellWidth(1e-9), ..default() }, "past the limit"),
        (Brickify { size: Size::CellWidth(f32::NAN), ..default() }, "but is NaN"),
        (Brickify { fill: Fill::Shell(0), ..default() }, "a shell's depth"),
        (
            Brickify { sampling: Sampling::Scatter { rays: 0, seed: 0 }, ..default() },
            "the number of rays",
        ),
        (
            Brickify { sampling: Sampling::Scatter { rays: 1000, seed: 0 }, ..Brickify::new(500) },
            "cells × rays",
        ),
        (
            Brickify { fill: Fill::Solid, ..Brickify::new(220).with_style(BuiltIn::Cubes) },
            "at least 10648000 bricks",
        ),
        (Brickify { palette: Palette::Best(0), ..default() }, "the number of colours"),
    ];
    for (settings, cause) in cases {
        let model = assert_fails(&mut game, (cube.clone(), settings), cause);
        *game.edit(model) = Brickify::new(3);
        assert!(game.outcome(model).is_ok());
    }
}

fn any(random: &mut Rng) -> f32 {
    let odd = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        0.0,
        f32::MAX,
        f32::MIN,
        1e-30,
        1e-42,
        1e20,
        1e7,
    ];
    if random.u8(..12) == 0 {
        random.choice(odd).unwrap()
    } else {
        f32::from(random.i8(-6..6)) / 2.0
    }
}

fn any_point(random: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| any(random)))
}

#[test]
fn arbitrary_meshes_brushes_and_rays_never_panic() {
    let (styles, mut built) = (BuiltIn::ALL.map(rules), 0);
    for seed in 0..800 {
        let random = &mut Rng::with_seed(seed);
        let corners: Vec<_> = (0..random.u8(..13)).map(|_| any_point(random)).collect();
        let colors: Vec<_> = corners.iter().map(|_| any_point(random).extend(1.0)).collect();
        let mesh = Mesh::new(
            random
                .choice([PrimitiveTopology::TriangleList, PrimitiveTopology::TriangleStrip])
                .unwrap(),
            default(),
        );
        let mesh = mesh
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors);
        let mut recipe = Recipe::new(
            if random.bool() {
                Size::Cells(random.u32(..12))
            } else {
                Size::CellWidth(any(random))
            },
            random.choice(&styles).unwrap().clone(),
        );
        recipe.voxels.sampling =
            if seed % 8 == 0 { Sampling::Scatter { rays: 3, seed } } else { Sampling::Lattice };
        let Ok(Build { mut voxels, layout, .. }) = Model::from_mesh(mesh, Color::WHITE)
            .and_then(|model| Build::new(&model, &recipe, &default()))
        else {
            continue;
        };
        let mut layout = Layout::clone(&layout);
        voxels.carve(Brush::Sphere { center: any_point(random), radius: any(random) });
        _ = voxels
            .add(Brush::Box { center: any_point(random), half_size: any_point(random) / 4.0 }, RED);
        let edits = voxels.take_edits();
        layout.update(&voxels, &edits);
        assert_covers(&voxels, &Proxy::new(&voxels), &layout);
        layout.cast_ray(Ray3d::new(
            any_point(random),
            Dir3::new(any_point(random)).unwrap_or(Dir3::X),
        ));
        layout.brick_near(any_point(random));
        built += 1;
    }
    assert!(built > 100, "only {built} were valid");
}

fn mutated(original: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    let at = random.usize(..bytes.len());
    match random.u8(..4) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.u8(..),
        2 => _ = bytes.remove(at),
        _ => bytes[at] = *random.choice(b"0019#X=?-.,\"()[]").unwrap(),
    }
    bytes
}

#[test]
fn mutated_files_load_or_are_refused() {
    let (random, mut baked) = (&mut Rng::with_seed(1), Vec::new());
    crate::exports::sample(BuiltIn::Cubes).write(Format::Baked, "", &mut baked).unwrap();
    let refused =
        (0..1500).filter(|_| Build::from_baked(&mutated(&baked, random)).is_err()).count();
    assert!(refused > 750);

    let voxels = blobs(random, UVec3::splat(5));
    for text in BuiltIn::ALL
        .map(|style| style.style().to_ron())
        .into_iter()
        .chain([ColorPalette::real_bricks().to_ron()])
    {
        for _ in 0..200 {
            let text = String::from_utf8_lossy(&mutated(text.as_bytes(), random)).into_owned();
            _ = ColorPalette::from_ron(&text);
            if let Some(rules) =
                BrickStyle::from_ron(&text).ok().and_then(|style| Rules::new(&style).ok())
            {
                let build =
                    Build::from_voxels(voxels.clone(), &Recipe::new(1, rules), &default()).unwrap();
                assert_covers(&build.voxels, &build.proxy, &build.layout);
            }
        }
    }
}
