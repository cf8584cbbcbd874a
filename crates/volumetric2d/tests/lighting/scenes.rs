use crate::support::*;
use bevy::prelude::*;
use volumetric2d::*;

const VERSION_1: &str = r#"(resources: {}, entities: {4294967295: (components: {
    "volumetric2d::grid::OccupancyGrid": (
        version: 1, size: (3, 2), cell_size: (2.0, 4.0), offset: (0.5, 0.0), casts_when_hidden: true,
        walls: [(1, 1, 2)], glass: [((0, 0), (1.0, 0.5, 0.25))],
    ),
})})"#;

fn game() -> Game {
    Game::with(|app| _ = app.add_plugins(AssetPlugin::default()))
}

fn load_grid(text: &str) -> Result<OccupancyGrid, String> {
    let mut game = game();
    let entity = *game.load(text)?.values().next().unwrap();
    Ok(game.edit::<OccupancyGrid>(entity).clone())
}

#[test]
fn a_grid_of_version_1_opens_and_is_saved_whole() {
    let mut expected =
        OccupancyGrid::from_rows(".##\n...", vec2(2.0, 4.0), |it| it == '#').unwrap();
    expected.set(UVec2::ZERO, Cell::Glass(LinearRgba::rgb(1.0, 0.5, 0.25).into()));
    (expected.offset, expected.casts_when_hidden) = (vec2(0.5, 0.0), true);
    assert_eq!(load_grid(VERSION_1).unwrap(), expected);

    let mut game = game();
    let grid = game.spawn(expected.clone());
    assert_eq!(load_grid(&game.save(&[grid], |all| all)).unwrap(), expected);
}

#[test]
fn a_damaged_grid_is_refused_with_the_cause() {
    for (good, bad, cause) in [
        ("version: 1", "version: 2", "version 2"),
        ("(1, 1, 2)", "(1, 1, 4000000000)", "cell [3, 1] is outside"),
        ("size: (3, 2)", "size: (3, 70000)", "past the limit"),
    ] {
        let error = load_grid(&VERSION_1.replace(good, bad)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
