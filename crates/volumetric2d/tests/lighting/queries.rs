use crate::support::*;
use bevy::prelude::*;
use volumetric2d::*;

#[test]
fn illumination_follows_both_falloff_curves() {
    for (falloff, floor) in [
        (Falloff::Linear, 20.0 / 255.0),
        (Falloff::InverseSquare, 20.0 / 255.0),
        (Falloff::InverseSquare, 0.4f32),
    ] {
        let mut game = Game::new();
        game.spawn(PointLight2d { falloff, floor, ..lamp(100.0) });
        for share in [0.0, 0.1, 0.3, 0.6, 0.9, 1.0] {
            let curve = match falloff {
                Falloff::Linear => 1.0 - (1.0 - floor) * share,
                Falloff::InverseSquare => ((floor.recip().sqrt() - 1.0) * share + 1.0).powi(-2),
            };
            let found = game.ask(|light| light.illumination(vec2(60.0, 80.0) * share));
            assert!(
                (found - (curve - floor) / (1.0 - floor)).abs() < 1e-4,
                "{falloff:?} at {share}: {found}"
            );
        }
    }
}

#[test]
fn lights_add_in_linear_space_and_say_who_they_are() {
    let mut game = Game::new();
    let suns = [LinearRgba::rgb(0.25, 0.5, 0.0), LinearRgba::rgb(0.25, 0.0, 0.125)].map(|color| {
        game.spawn(DirectionalLight2d { color: color.into(), intensity: 2.0, ..sun() })
    });
    game.spawn((lamp(1.0), at(9.0, 0.0)));
    game.ask(|light| {
        assert!(light.color(Vec2::ZERO).to_vec3().abs_diff_eq(vec3(1.0, 1.0, 0.25), 1e-5));
        assert_eq!(light.lights_at(Vec2::ZERO).map(|(entity, _)| entity).collect::<Vec<_>>(), suns);
    });
}

#[test]
fn layers_choose_which_occluders_stop_which_lights() {
    let mut game = Game::new();
    let fence = game.spawn((grid("#"), OccluderLayers::layer(3)));
    let masks = [OccluderLayers::ALL, OccluderLayers::ALL.without(3), OccluderLayers::NONE];
    let lights = masks
        .map(|blocked_by| game.spawn((PointLight2d { blocked_by, ..lamp(9.0) }, at(-3.0, 0.0))));
    let reached = |game: &mut Game| {
        game.ask(|light| {
            light.lights_at(vec2(3.0, 0.0)).map(|(entity, _)| entity).collect::<Vec<_>>()
        })
    };
    assert_eq!(reached(&mut game), lights[1..]);
    assert!(game.ask(|light| light.line_of_sight_through(
        vec2(-3.0, 0.0),
        vec2(3.0, 0.0),
        masks[1]
    )));
    game.entity(fence).remove::<OccluderLayers>();
    assert_eq!(reached(&mut game), lights[2..]);
}

#[test]
fn a_thick_pane_of_cells_tints_once_and_hides_nothing() {
    let mut game = Game::new();
    let (amber, blue) = (LinearRgba::rgb(1.0, 0.5, 0.25), LinearRgba::rgb(0.5, 0.5, 1.0));
    let glass = |letter| {
        [('a', amber), ('b', blue)]
            .into_iter()
            .find(|&(own, _)| own == letter)
            .map_or(Cell::Free, |(_, color)| Cell::Glass(color.into()))
    };
    game.spawn(OccupancyGrid::from_rows("aaa.bb", Vec2::ONE, glass).unwrap());
    game.spawn(sun());
    game.ask(|light| {
        assert!(light.color(vec2(0.5, 0.1)).to_vec3().abs_diff_eq(amber.to_vec3(), 1e-5));
        assert!(light.color(vec2(9.0, 0.1)).to_vec3().abs_diff_eq(vec3(0.5, 0.25, 0.25), 1e-5));
        assert!(light.line_of_sight(vec2(-9.0, 0.0), vec2(9.0, 0.0)));
    });
}

#[test]
fn lit_cells_are_those_whose_middle_is_bright_enough() {
    let mut game = Game::new();
    let room = game.spawn(grid("..#.. ..#.. ..#.."));
    game.spawn((PointLight2d { falloff: Falloff::Linear, ..lamp(4.0) }, at(-2.0, 0.0)));
    assert_eq!(game.ask(|light| light.lit_cells(room, 0.0)).len(), 6);
    assert_eq!(
        game.ask(|light| light.lit_cells(room, 0.7)),
        [uvec2(0, 0), uvec2(0, 1), uvec2(1, 1), uvec2(0, 2)]
    );
}

#[test]
fn one_entity_can_both_shine_and_see() {
    let mut game = Game::new();
    let player =
        game.spawn((lamp(3.0), FieldOfView2d { radius: 30.0, half_angle: 1.0, ..default() }));
    assert!(game.is_lit(-2.0, 0.0) && !game.is_lit(20.0, 0.0));
    assert!(
        game.sight(player).contains(vec2(20.0, 0.0))
            && !game.sight(player).contains(vec2(-2.0, 0.0))
    );
}

#[test]
fn the_sun_is_stopped_by_a_wall_however_far_away() {
    let mut game = Game::new();
    game.spawn(sun());
    game.spawn((grid("#"), at(-50_000.0, 0.0)));
    assert!(!game.is_lit(0.0, 0.4) && game.is_lit(0.0, 0.6));
}

#[test]
fn a_long_row_of_panes_dims_each_colour_until_it_is_out() {
    let (mut game, tint) = (Game::new(), vec3(1.0, 0.98, 0.5));
    let pane =
        Occluder2d::glass(Polyline2d::new([Vec2::NEG_Y, Vec2::Y]), LinearRgba::from_vec3(tint));
    (1..=600).for_each(|x| _ = game.spawn((pane.clone(), at(x as f32, 0.0))));
    game.spawn(PointLight2d { falloff: Falloff::Linear, ..lamp(1e7) });
    game.ask(|light| {
        // A ray with this slope crosses the panes up to its inverse.
        for (slope, crossed) in [(0.4, 2), (0.095, 10), (1.0 / 200.5, 200), (1e-4, 600)] {
            let found = light.color(vec2(700.0, 700.0 * slope)).to_vec3();
            assert!(found.abs_diff_eq(tint.powf(crossed as f32), 3e-4), "{crossed} panes: {found}");
        }
    });
}

#[test]
fn lit_cells_agree_with_illumination_across_a_large_map() {
    let (mut game, mut random) = (Game::new(), fastrand::Rng::with_seed(1));
    let cells = OccupancyGrid::from_fn(uvec2(300, 140), Vec2::ONE, |_| match random.u16(..600) {
        0 => Cell::Wall,
        1..4 => Cell::Glass(Color::srgb(0.8, 0.7, 0.6)),
        _ => Cell::Free,
    });
    let map = game.spawn(cells.clone());
    game.spawn((DirectionalLight2d { source_angle: 0.03, intensity: 0.3, ..sun() }, turned(0.4)));
    game.spawn((PointLight2d { source_radius: 1.0, ..lamp(90.0) }, at(-20.2, 30.1)));
    game.ask(|light| {
        let lit = light.lit_cells(map, 0.5);
        assert!(
            lit.is_sorted_by_key(|cell| (cell.y, cell.x)) && (5000..37_000).contains(&lit.len())
        );
        for cell in cells.positions().step_by(53) {
            let found = light.illumination(cells.cell_center(cell));
            let is_listed = lit.binary_search_by_key(&(cell.y, cell.x), |it| (it.y, it.x)).is_ok();
            assert!(is_listed == (found > 0.5) || (found - 0.5).abs() < 1e-3, "{cell}: {found}");
        }
    });
}
