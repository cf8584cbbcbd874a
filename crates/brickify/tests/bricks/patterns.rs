//! The matcher, against one that goes cell by cell.

use crate::support::*;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use brickify::*;
use fastrand::Rng;
use std::collections::BTreeSet;

type Cells = Vec<(IVec3, Symbol)>;

/// Every distinct turn of a pattern, by turning about one axis after another until none is new.
fn turns(pattern: &Pattern) -> Vec<Cells> {
    let (spin, tip, flip): (fn(IVec3) -> IVec3, fn(IVec3) -> IVec3, fn(IVec3) -> IVec3) =
        (|at| ivec3(at.z, at.y, -at.x), |at| ivec3(-at.y, at.x, at.z), |at| at.with_x(-at.x));
    let moves = [
        (spin, pattern.rotations != Rotations::AsWritten),
        (tip, pattern.rotations == Rotations::All),
        (flip, pattern.mirror),
    ];
    let (mut found, mut open) = (
        Vec::new(),
        vec![pattern.layers.iter().filter(|&(_, symbol)| symbol != Symbol::Any).collect::<Cells>()],
    );
    while let Some(cells) = open.pop() {
        let cells = normalized(cells);
        if !found.contains(&cells) {
            open.extend(
                moves.iter().filter(|(_, allowed)| *allowed).map(|(turn, _)| {
                    cells.iter().map(|&(at, symbol)| (turn(at), symbol)).collect()
                }),
            );
            found.push(cells);
        }
    }
    found
}

fn normalized(mut cells: Cells) -> Cells {
    let corner =
        Region::around(cells.iter().filter(|(_, symbol)| symbol.is_body()).map(|&(at, _)| at)).min;
    cells.iter_mut().for_each(|(at, _)| *at -= corner);
    cells.sort_by_key(|(at, _)| at.to_array());
    cells
}

struct Board<'a> {
    voxels: &'a Voxels,
    taken: HashSet<IVec3>,
}

impl Board<'_> {
    fn matches(&self, cells: &Cells, corner: IVec3) -> bool {
        let is_visible = |at: IVec3| {
            FACES
                .iter()
                .flat_map(|&step| [step, step.with_y(1)])
                .any(|step| !self.voxels.is_inside(at + step))
        };
        let shown = || {
            cells
                .iter()
                .filter(|&&(at, symbol)| symbol == Symbol::Brick && is_visible(at + corner))
                .map(|&(at, _)| self.voxels.get(at + corner))
        };
        let holds =
            |&(at, symbol): &(IVec3, Symbol)| match (symbol, self.taken.contains(&(at + corner))) {
                (Symbol::Brick, is_taken) => self.voxels.get(at + corner).is_some() && !is_taken,
                (Symbol::Solid, _) => self.voxels.is_inside(at + corner),
                (Symbol::Air | Symbol::Add, is_taken) => {
                    !self.voxels.is_inside(at + corner) && !is_taken
                }
                (Symbol::Placed, is_taken) => is_taken,
                (Symbol::Any, _) => true,
            };
        cells.iter().all(holds) && shown().collect::<BTreeSet<_>>().len() <= 1
    }
}

fn random_pattern(random: &mut Rng, may_rest_on_bricks: bool) -> Pattern {
    use Symbol::*;
    loop {
        let size = IVec3::from([(); 3].map(|()| random.i32(1..4)));
        let symbols = [
            Brick,
            Brick,
            Brick,
            Any,
            Any,
            Any,
            Any,
            Solid,
            Air,
            Add,
            if may_rest_on_bricks { Placed } else { Any },
        ];
        let layers = Layers::from_fn(size, |_| random.choice(symbols).unwrap());
        let rotations =
            random.choice([Rotations::AsWritten, Rotations::Upright, Rotations::All]).unwrap();
        let pattern = Pattern {
            layers,
            rotations,
            mirror: random.bool(),
            stride: [random.u32(1..3); 3],
            offset: [random.i32(-1..2); 3],
            ..default()
        };
        if pattern.check().is_ok() {
            return pattern;
        }
    }
}

#[test]
fn each_brick_is_a_turn_of_its_pattern_that_matched_and_no_match_is_left_over() {
    let mut placed = 0;
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let voxels =
            blobs(&mut random, if seed % 6 == 0 { uvec3(70, 4, 4) } else { UVec3::splat(9) });
        let patterns: Vec<_> = (0..4).map(|index| random_pattern(&mut random, index > 0)).collect();
        let layout = lay(&voxels, patterns.clone());
        assert_covers(&voxels, &Proxy::new(&voxels), &layout);

        let mut board = Board { voxels: &voxels, taken: default() };
        for (index, pattern) in patterns.iter().enumerate() {
            let (turns, earlier) = (turns(pattern), board.taken.clone());
            let is_on_stride = |corner: IVec3| {
                (corner - pattern.offset[0]) % pattern.stride[0] as i32 == IVec3::ZERO
            };
            for brick in layout.bricks().filter(|brick| brick.variant.pattern == index) {
                let body = normalized(
                    brick
                        .cells()
                        .map(|at| (at, Symbol::Brick))
                        .chain(brick.special().map(|at| (at, Symbol::Add)))
                        .collect(),
                );
                let mut alike = turns
                    .iter()
                    .filter(|turn| turn.iter().filter(|(_, symbol)| symbol.is_body()).eq(&body));
                assert!(
                    is_on_stride(brick.region().min)
                        && alike.any(|turn| board.matches(turn, brick.region().min)),
                    "seed {seed}: {body:?}"
                );
                board.taken.extend(brick.cells().chain(brick.special()));
                placed += 1;
            }
            // A match that rests on this pattern's own bricks may have come too late.
            let rests_on_earlier = |turn: &Cells, corner: IVec3| {
                turn.iter().all(|&(at, symbol)| {
                    symbol != Symbol::Placed || earlier.contains(&(at + corner))
                })
            };
            for corner in voxels
                .region()
                .grown(IVec3::splat(3))
                .cells()
                .filter(|&corner| is_on_stride(corner))
            {
                assert!(
                    !turns
                        .iter()
                        .any(|turn| board.matches(turn, corner) && rests_on_earlier(turn, corner)),
                    "seed {seed}: pattern {index} fits at {corner}"
                );
            }
        }
    }
    assert!(placed > 1500, "only {placed} bricks were placed");
}

#[test]
fn every_built_in_style_covers_each_voxel_once_with_turns_of_its_patterns() {
    for (seed, style) in (0..24).zip(BuiltIn::ALL.into_iter().cycle()) {
        let voxels =
            blobs(&mut Rng::with_seed(seed), uvec3(if seed < 8 { 70 } else { 14 }, 12, 12));
        let Build { voxels, proxy, layout, .. } = Build::from_voxels(
            voxels,
            &Recipe { colors: Colors::Any, ..Recipe::new(1, rules(style)) },
            &default(),
        )
        .unwrap();
        assert_covers(&voxels, &proxy, &layout);
        let turns: Vec<_> = layout.rules().patterns().map(turns).collect();
        for brick in layout.bricks() {
            let body = normalized(
                brick
                    .cells()
                    .map(|at| (at, Symbol::Brick))
                    .chain(brick.special().map(|at| (at, Symbol::Add)))
                    .collect(),
            );
            assert!(
                turns[brick.variant.pattern]
                    .iter()
                    .any(|turn| turn.iter().filter(|(_, symbol)| symbol.is_body()).eq(&body)),
                "{style:?}: {body:?}"
            );
        }
    }
}

fn block(size: UVec3) -> Voxels {
    Voxels::from_fn(UNIT, size, |_| Some(RED.into())).unwrap()
}

#[test]
fn a_slope_falls_toward_the_air_whichever_way_it_faces() {
    let layout = lay(
        &block(uvec3(5, 1, 5)),
        [Pattern { shape: Shape::Slope, ..pattern(&[&["110"], &["?0?"]]) }],
    );
    let mut ways = HashSet::new();
    for slope in layout.bricks().filter(|brick| brick.variant.pattern == 0) {
        let way = slope.variant.orientation.apply(IVec3::X);
        let height = |cell: IVec3| {
            layout
                .cast_ray(Ray3d::new(UNIT.center(cell) + 5.0 * Vec3::Y, Dir3::NEG_Y))
                .unwrap()
                .point
                .y
        };
        let low = slope.cells().max_by_key(|cell| cell.dot(way)).unwrap();
        assert!(
            !Region::of_size(ivec3(5, 1, 5)).contains(low + way)
                && height(low) < 0.7
                && height(low - way) > 0.99
        );
        ways.insert(way);
    }
    assert_eq!(ways.len(), 4);
}

#[test]
fn no_addition_floats_above_a_slope_or_a_low_plate() {
    let cap = || pattern(&[&["#"], &["X"]]);
    let plate = || Pattern { shape: Shape::Plate, ..pattern(&[&["1"]]) };
    assert_eq!(lay(&block(UVec3::ONE), [plate(), cap()]).counts(), [1, 0, 0]);
    assert_eq!(lay(&block(UVec3::ONE), [cap(), plate()]).counts(), [1, 0, 1]);
}

#[test]
fn an_addition_takes_the_colour_of_what_it_rests_on() {
    let voxels = Voxels::from_fn(UNIT, uvec3(2, 1, 1), |cell| {
        Some(if cell.x == 0 { RED } else { BLUE }.into())
    })
    .unwrap();
    let layout = lay(&voxels, [pattern(&[&["#"], &["X"]])]);
    assert_eq!([0, 1].map(|x| layout.brick_at(ivec3(x, 1, 0)).unwrap().color.rgb), [RED, BLUE]);
}

#[test]
fn chance_places_about_its_share() {
    let placed = lay(&block(uvec3(50, 2, 50)), [Pattern { chance: 0.3, ..default() }]).counts()[0];
    assert!((1400..1600).contains(&placed), "{placed}");
}

#[test]
fn a_wall_is_laid_in_one_piece_with_staggered_seams() {
    for length in [16, 21, 32] {
        let layout = Build::from_voxels(
            block(uvec3(length, 8, 1)),
            &Recipe::new(1, rules(BuiltIn::Classic)),
            &default(),
        )
        .unwrap()
        .layout;
        let is_seam = |x: i32, y: i32| {
            layout.brick_at(ivec3(x, y, 0)).unwrap().id
                != layout.brick_at(ivec3(x - 1, y, 0)).unwrap().id
        };
        let seams: Vec<_> = (1..length as i32)
            .flat_map(|x| (1..7).map(move |y| (x, y)))
            .filter(|&(x, y)| is_seam(x, y))
            .collect();
        let stacked = seams.iter().filter(|&&(x, y)| is_seam(x, y - 1)).count();
        assert!(
            layout.loose_count() == 0 && 3 * stacked <= seams.len(),
            "at length {length}: {stacked} of {} seams are stacked",
            seams.len()
        );
    }
}

#[test]
fn repair_joins_loose_bricks_and_what_cannot_be_joined_is_reported() {
    let ball = white(Sphere::new(1.0));
    let loose = |interlock| {
        Build::new(
            &ball,
            &Recipe::new(
                30,
                Rules::new(&BrickStyle { interlock, ..BuiltIn::Plates.style() }).unwrap(),
            ),
            &default(),
        )
        .unwrap()
        .layout
        .loose_count()
    };
    assert!(loose(false) > 0);
    assert_eq!(loose(true), 0);

    let towers = lay(&block(uvec3(2, 3, 1)), []);
    let middle = towers.brick_at(ivec3(0, 1, 0)).unwrap().id;
    assert_eq!(
        (
            towers.pieces().len(),
            towers.loose_count(),
            towers.stacked_with(middle).len(),
            towers.touching(middle).len()
        ),
        (2, 3, 2, 3)
    );
}

#[test]
fn tetrominoes_use_all_seven_pieces_and_cover_most_of_a_ball() {
    let Build { voxels, layout, .. } = build(&white(Sphere::new(1.0)), 24, BuiltIn::Tetromino);
    assert!(10 * layout.counts().last().unwrap() < voxels.count());
    assert_eq!(layout.bricks().map(|brick| &brick.pattern.name).collect::<BTreeSet<_>>().len(), 8);
}

#[test]
fn explain_names_what_kept_a_pattern_out() {
    let voxels = Voxels::from_fn(UNIT, uvec3(2, 1, 1), |cell| {
        Some(if cell.x == 0 { RED } else { BLUE }.into())
    })
    .unwrap();
    let why = |patterns: &[Pattern]| {
        lay(&voxels, patterns.to_vec()).explain(patterns.len() - 1, IVec3::X)
    };
    assert!(matches!(why(&[default()]), Verdict::Placed(_)));
    assert!(matches!(why(&[default(), default()]), Verdict::Beaten(_)));
    assert!(matches!(why(&[pattern(&[&["11"]])]), Verdict::Colors(_)));
    assert_eq!(
        why(&[pattern(&[&["1"], &["#"]])]),
        Verdict::Cell { cell: ivec3(1, 1, 0), wanted: Symbol::Solid, count: 1 }
    );
    assert_eq!(why(&[Pattern { stride: [2; 3], ..default() }]), Verdict::Stride);
    assert_eq!(why(&[Pattern { chance: 0.0, ..default() }]), Verdict::Chance);
    assert_eq!(why(&[Pattern { enabled: false, ..default() }]), Verdict::Disabled);
}

#[test]
fn generated_meshes_are_closed_and_have_the_volume_of_their_shape() {
    let cases = [
        (Shape::Box, pattern(&[&["111", "111"]]), 6.0),
        (Shape::Box, pattern(&[&["11", "1?"]]), 3.0),
        (Shape::Piece, pattern(&[&["111"], &["?1?"]]), 4.0),
        (Shape::Plate, pattern(&[&["11"]]), 0.8),
        (Shape::Slope, pattern(&[&["11"]]), 1.6),
        (Shape::InvertedSlope, pattern(&[&["11"]]), 1.6),
        (Shape::CornerSlope, pattern(&[&["11", "11"]]), 0.8 + 0.8 * 7.0 / 3.0),
        (Shape::Wedge, pattern(&[&["1"]]), 0.57),
    ];
    for (shape, pattern, expected) in cases {
        let style = BrickStyle {
            cell_height: 1.0,
            patterns: vec![Pattern { shape: shape.clone(), mirror: true, ..pattern }.into()],
            ..default()
        };
        let rules = Rules::new(&style).unwrap();
        for variant in rules.variants(0) {
            // Measured from far off, the volume comes out right only if no face is missing or flipped.
            let volume: f32 = rules
                .mesh(variant, false)
                .triangles()
                .map(|corners| corners.map(|corner| corner + vec3(3.0, 5.0, 7.0)))
                .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
                .sum();
            assert!((volume - expected).abs() < 0.01, "{shape:?} has a volume of {volume}");
        }
    }
}
