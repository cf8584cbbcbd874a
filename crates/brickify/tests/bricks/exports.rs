use crate::support::*;
use bevy::prelude::*;
use brickify::*;
use std::fs;

fn bytes(build: &Build, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    build.write(format, "two\r\nlines", &mut bytes).unwrap();
    bytes
}

fn text(build: &Build, format: Format) -> String {
    String::from_utf8(bytes(build, format)).unwrap()
}

pub fn sample(style: BuiltIn) -> Build {
    Build::from_voxels(
        blobs(&mut fastrand::Rng::with_seed(3), UVec3::splat(12)),
        &Recipe::new(1, rules(style)),
        &default(),
    )
    .unwrap()
}

#[test]
fn a_baked_build_loads_back_equal_and_spawns_without_voxelizing() {
    for build in BuiltIn::ALL.map(sample).into_iter().chain([build(
        &white(Sphere::new(1.0)),
        20,
        BuiltIn::Plates,
    )]) {
        assert!(Build::from_baked(&bytes(&build, Format::Baked)).unwrap() == build);
    }
    let (folder, build) = (tempfile::tempdir().unwrap(), sample(BuiltIn::Classic));
    build.save(folder.path().join("blob.bricks")).unwrap();
    let mut game = Game::with(
        AssetPlugin { file_path: folder.path().display().to_string(), ..default() },
        |_: &mut App| {},
    );
    let baked = BakedBricks::new(game.world().load_asset("blob.bricks"));
    let model = game.spawn(baked);
    assert_eq!(game.outcome(model), Ok(build.layout.len()));
    game.edit::<Voxels>(model).carve(Brush::Sphere { center: Vec3::splat(6.0), radius: 4.0 });
    game.update();
    game.assert_in_step(model);
}

#[test]
fn ldraw_has_known_parts_at_known_places_and_a_step_for_each_layer() {
    // A step that falls toward +x: a 1×2 slope under a 1×1 brick.
    let voxels = Voxels::from_fn(UNIT, uvec3(2, 2, 1), |cell| {
        (cell != ivec3(1, 1, 0))
            .then_some(if cell.y == 0 { Rgb([0xB4, 0, 0]) } else { GREEN }.into())
    })
    .unwrap();
    let mut style = BuiltIn::Classic.style();
    style.patterns.retain(
        |entry| matches!(entry, StylePattern::Pattern(pattern) if pattern.name == "slope 2x1"),
    );
    let build = Build::from_voxels(
        voxels,
        &Recipe { colors: Colors::Any, ..Recipe::new(1, Rules::new(&style).unwrap()) },
        &default(),
    )
    .unwrap();
    let expected = [
        "0 Model two  lines",
        "0 Name: two  lines.ldr",
        "0 Author: brickify",
        // The part falls toward its own −z, which this matrix turns to +x.
        "1 4 10 -24 -10 0 0 -1 0 1 0 1 0 0 3040b.dat",
        "0 STEP",
        "1 0x200FF00 10 -48 -10 1 0 0 0 1 0 0 0 1 3005.dat",
        "0 STEP\r\n",
    ];
    assert_eq!(text(&build, Format::LDraw), expected.join("\r\n"));
}

#[test]
fn a_glb_has_a_node_for_each_brick_and_is_valid() {
    let build = sample(BuiltIn::Classic);
    let file = gltf::Gltf::from_slice(&bytes(&build, Format::Glb)).unwrap();
    let places: Vec<_> = file
        .nodes()
        .filter(|node| node.mesh().is_some())
        .map(|node| Vec3::from(node.transform().decomposed().0))
        .collect();
    assert_eq!(
        places,
        build.layout.bricks().map(|brick| brick.transform().translation).collect::<Vec<_>>()
    );
    assert_eq!(
        file.materials().count(),
        build.layout.coloring().palette.as_ref().unwrap().colors.len()
    );
}

#[test]
fn a_grid_too_long_for_one_vox_model_is_split_among_several() {
    let voxels = Voxels::from_fn(UNIT, uvec3(300, 2, 1), |cell| {
        Some(if cell.x < 256 { RED } else { BLUE }.into())
    })
    .unwrap();
    let file = dot_vox::load_bytes(&bytes(
        &Build::from_voxels(voxels, &Recipe::new(1, rules(BuiltIn::Cubes)), &default()).unwrap(),
        Format::Vox,
    ))
    .unwrap();
    let models = file.models.iter().map(|model| {
        (
            model.size.x,
            model.size.z,
            model.voxels.len(),
            file.palette[usize::from(model.voxels[0].i)].b,
        )
    });
    assert_eq!(models.collect::<Vec<_>>(), [(256, 2, 512, 0), (44, 2, 88, 255)]);
}

#[test]
fn names_stay_text_in_parts_lists_and_reports() {
    let name = "=1+1,\"x\"\n0 STEP";
    let filler = Pattern {
        name: name.into(),
        ldraw: Some(LDrawPart { part: "@a\nb".into(), ..default() }),
        ..default()
    };
    let recipe = Recipe {
        colors: Colors::Palette(ColorPalette::real_bricks()),
        ..Recipe::new(1, Rules::new(&BrickStyle { filler, ..default() }).unwrap())
    };
    let build = Build::from_voxels(
        Voxels::from_fn(UNIT, uvec3(3, 1, 1), |_| Some(WHITE.into())).unwrap(),
        &recipe,
        &default(),
    )
    .unwrap();
    let row = csv::Reader::from_reader(&bytes(&build, Format::PartsList)[..])
        .records()
        .next()
        .unwrap()
        .unwrap();
    assert_eq!(row, vec![&format!("'{name}"), "'@a\nb", "#F4F4F4", "White", "Solid", "15", "3"]);
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&text(&build, Format::Report)).unwrap()["bricks"]
            [0]["pattern"],
        name
    );
    assert_eq!(text(&build, Format::LDraw).lines().count(), 7);
}

#[test]
fn a_refused_export_says_why_and_harms_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let rainbow = Voxels::from_fn(UNIT, uvec3(20, 20, 1), |cell| {
        Some(Rgb([cell.x as u8, cell.y as u8, 0]).into())
    })
    .unwrap();
    let build = Build::from_voxels(
        rainbow,
        &Recipe { colors: Colors::Any, ..Recipe::new(1, rules(BuiltIn::Cubes)) },
        &default(),
    )
    .unwrap();
    for (name, cause) in [
        ("old.LDR", "pattern \"cube\" has no LDraw part"),
        ("old.vox", "400 colours"),
        ("old.txt", "names no format"),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, "precious").unwrap();
        assert!(build.save(&path).unwrap_err().to_string().contains(cause));
        assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

/// The figures are from the JSON report that was written with the file.
#[test]
fn a_baked_file_of_version_1_opens_whole() {
    let Build { voxels, proxy, layout, .. } =
        Build::from_baked(include_bytes!("version_1.bricks")).unwrap();
    assert_eq!((voxels.count(), layout.len()), (504, 187));
    assert_covers(&voxels, &proxy, &layout);
    let fingerprint = layout.bricks().map(|brick| {
        let places: i32 = brick.cells().map(|cell| cell.dot(ivec3(1, 3, 7))).sum();
        places * brick.cells().count() as i32 * i32::from(brick.color.rgb.0[0])
    });
    assert_eq!(fingerprint.sum::<i32>(), 52_722_248);
}
