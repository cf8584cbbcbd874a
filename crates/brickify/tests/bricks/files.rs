//! Pattern, style and palette files.

use crate::support::*;
use bevy::prelude::*;
use brickify::*;
use std::fs;

const SLOPE: &str = "(\n    version: 1,\n    name: \"step\",\n    layers: [[\"#X\"], [\"?0\"]],\n    shape: Wedge,\n)\n";

#[test]
fn what_is_written_reads_back_equal() {
    assert_eq!(Pattern::from_ron(SLOPE).unwrap().to_ron(), SLOPE);
    let ldraw = Some(LDrawPart { part: "3001".into(), turns: 1, origin: Some([0.5, 1.0, 0.5]) });
    let shape = Shape::Mesh(Linked { path: "roof tile.glb#Mesh0/Primitive0".into(), handle: None });
    let (name, color) = ("a \"b\"\né".into(), BrickColor::Glow(Rgb([1, 2, 3])));
    let full = Pattern {
        name,
        shape,
        studs: false,
        rotations: Rotations::AsWritten,
        mirror: true,
        stride: [2, 1, 3],
        offset: [-1, 0, 1],
        chance: 0.25,
        color,
        ldraw,
        enabled: false,
        ..default()
    };
    let patterns = vec![
        full.into(),
        StylePattern::File(Linked { path: "roof.pattern.ron".into(), handle: None }),
    ];
    for style in
        BuiltIn::ALL.map(BuiltIn::style).into_iter().chain([BrickStyle { patterns, ..default() }])
    {
        assert_eq!(BrickStyle::from_ron(&style.to_ron()).as_ref(), Ok(&style));
    }
    assert_eq!(
        ColorPalette::from_ron(&ColorPalette::real_bricks().to_ron()),
        Ok(ColorPalette::real_bricks())
    );
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let variants = [
        SLOPE.replace('\n', "\r\n"),
        format!("// a slope\n{SLOPE}").replace('\n', "\r"),
        format!("\u{feff}{SLOPE}"),
        SLOPE.replace('X', "x"),
        format!("// café\n/* a */{SLOPE}"),
        SLOPE.replace("\"]", "\",]"),
        format!("Pattern{SLOPE}"),
    ];
    for text in variants {
        assert_eq!(Pattern::from_ron(&text), Pattern::from_ron(SLOPE), "{text:?}");
    }
}

#[test]
fn a_broken_file_gives_its_line_and_cause() {
    let cases = [
        ("#X", "#Y", 4, "unknown symbol 'Y'"),
        ("?0", "?00", 4, "row 1 of layer 2, \"?00\", has 3 cells"),
        ("#X", "##", 6, "nothing to place"),
        ("shape: Wedge", "stride: (0, 1, 1)", 6, "stride must be from 1"),
        ("shape:", "shap:", 5, "shap"),
        ("Wedge", "Wedgie", 5, "Wedgie"),
        ("shape: Wedge", "color: Fixed(\"red\")", 5, "\"red\" is not a colour"),
        ("version: 1", "version: 2", 2, "version 2 is newer"),
        ("#X", &"1".repeat(65), 4, "past the limit of 64"),
    ];
    for (good, bad, line, cause) in cases {
        let error = Pattern::from_ron(&SLOPE.replace(good, bad)).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{bad}: {error}");
    }
    assert!(ColorPalette::from_ron("(colors: [])").unwrap_err().cause.contains("from 1 to 1024"));
    assert!(BrickStyle::from_ron("(cell_height: 0)").unwrap_err().cause.contains("cell_height"));
    assert!(
        BrickStyle::from_ron("(filler: (layers: [[\"11\"]]))")
            .unwrap_err()
            .cause
            .contains("filler")
    );
}

#[test]
fn edited_files_reload_and_a_broken_one_leaves_the_last_good_bricks() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write(
        "my café.STYLE.RON",
        "(cell_height: 1, interlock: false, patterns: [File(\"bar.pattern.ron\")])",
    );
    write("bar.pattern.ron", "(layers: [[\"11\"]])");
    write("blue.palette.ron", "(colors: [(rgb: \"#0000ff\")])");
    let mut game = Game::with(
        AssetPlugin { file_path: folder.path().display().to_string(), ..default() },
        |_: &mut App| {},
    );
    let server = game.world().resource::<AssetServer>().clone();
    let settings = Brickify {
        palette: Palette::Asset(server.load("blue.palette.ron")),
        ..Brickify::new(4).with_style(server.load("my café.STYLE.RON"))
    };
    let model = game.brickify(Cuboid::new(4.0, 1.0, 1.0), settings);
    assert_eq!(
        game.get::<Bricks>(model)
            .layout()
            .bricks()
            .map(|brick| brick.color.rgb)
            .collect::<Vec<_>>(),
        [BLUE; 2]
    );

    // This is what Bevy's file watcher does.
    write("bar.pattern.ron", "(layers: [[\"1111\"]])");
    server.reload("bar.pattern.ron");
    assert_eq!(game.outcome(model), Ok(1));
    write("bar.pattern.ron", "(layers: [[\"1!\"]])");
    server.reload("bar.pattern.ron");
    game.until(|_| {
        server.load_state(server.get_path_id("bar.pattern.ron")?).is_failed().then_some(())
    });
    assert!(game.stays_idle() && game.get::<Bricks>(model).layout().len() == 1);

    write("lost.style.ron", "(patterns: [File(\"lost.pattern.ron\")])");
    game.edit::<Brickify>(model).style = server.load("lost.style.ron");
    assert_eq!(
        game.outcome(model).unwrap_err().to_string(),
        "lost.pattern.ron could not be loaded: there is no such file"
    );
}
