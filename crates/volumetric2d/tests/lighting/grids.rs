use crate::support::grid;
use bevy::prelude::*;
use volumetric2d::*;

fn from_text(text: &str) -> Result<OccupancyGrid, GridError> {
    OccupancyGrid::from_rows(text, Vec2::ONE, |letter| letter == '#')
}

#[test]
fn closures_text_and_images_give_the_same_grid() {
    let expected = OccupancyGrid::from_fn(uvec2(3, 2), Vec2::ONE, |cell| {
        cell == uvec2(0, 1) || cell == uvec2(2, 0)
    });
    assert_eq!(grid("#.. ..#"), expected);
    let mut mask = Image::default();
    mask.resize(bevy::image::ToExtents::to_extents(uvec2(3, 2)));
    mask.clear(&[0; 4]);
    [(0, 0), (2, 1)].into_iter().for_each(|(x, y)| mask.set_color_at(x, y, Color::WHITE).unwrap());
    assert_eq!(
        OccupancyGrid::from_image(&mask, Vec2::ONE, |color| color.alpha() > 0.5),
        Ok(expected)
    );
    mask.data = None;
    assert!(matches!(
        OccupancyGrid::from_image(&mask, Vec2::ONE, |_| true),
        Err(GridError::Mask(_))
    ));
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for text in
        ["#..\r\n..#\r\n", "\u{feff}#..\n..#", "\n    #..  \n\t..#\n\n", "#..\r..#\r", "#·.\n.é#"]
    {
        assert_eq!(from_text(text), Ok(grid("#.. ..#")), "{text:?}");
    }
}

#[test]
fn bad_text_and_sizes_are_refused_with_the_cause() {
    assert_eq!(
        from_text("\n###\r\n##\n").unwrap_err().to_string(),
        "line 3 of the grid has 2 cells, but the first row has 3"
    );
    assert_eq!(from_text(" \n"), Err(GridError::NoRows));
    assert_eq!(OccupancyGrid::try_new(UVec2::MAX, Vec2::ONE), Err(GridError::TooLarge(UVec2::MAX)));
    assert_eq!(OccupancyGrid::new(UVec2::MAX, Vec2::ONE).size(), UVec2::ZERO);
    assert_eq!(OccupancyGrid::new(UVec2::splat(8192), Vec2::ONE).size(), UVec2::splat(8192));
}

#[test]
fn cells_and_points_convert_both_ways_and_strays_are_ignored() {
    let mut grid = OccupancyGrid::new(uvec2(40, 30), vec2(30.0, 20.0));
    assert_eq!(grid.cell_center(UVec2::ZERO), vec2(-585.0, -290.0));
    assert_eq!(
        [vec2(1.0, 1.0), vec2(600.0, 0.0), Vec2::NAN].map(|point| grid.cell_at(point)),
        [Some(uvec2(20, 15)), None, None]
    );
    grid.set(uvec2(40, 0), true);
    assert!(grid.positions().chain([UVec2::MAX]).all(|cell| grid.get(cell) == Cell::Free));
}
