use crate::support::*;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use brickify::*;
use std::collections::BTreeSet;
use std::sync::Arc;

fn solid_cubes(size: u32) -> Brickify {
    Brickify { fill: Fill::Solid, ..Brickify::new(size).with_style(BuiltIn::Cubes) }
}

#[test]
fn a_mesh_gets_voxels_a_collider_and_bricks_and_is_given_back_afterwards() {
    let mut game = Game::new();
    let model = game
        .brickify(Cuboid::default(), (solid_cubes(8), RenderLayers::layer(3), Collider::ball(9.0)));
    game.assert_in_step(model);
    let bricks = game.all::<Brick>();
    assert_eq!(bricks.len(), 512);
    assert_eq!(
        bricks.iter().filter(|&&brick| game.get::<Visibility>(brick) == Visibility::Hidden).count(),
        216
    );
    assert_eq!(
        bricks
            .iter()
            .map(|&brick| (
                game.get::<Mesh3d>(brick).id(),
                game.get::<MeshMaterial3d<StandardMaterial>>(brick).id()
            ))
            .collect::<BTreeSet<_>>()
            .len(),
        1
    );
    assert_eq!(
        [model, bricks[0]].map(|entity| game.get::<RenderLayers>(entity).clone()),
        [RenderLayers::none(), RenderLayers::layer(3)]
    );
    assert!(game.get::<Collider>(model).as_compound().is_some() && game.stays_idle());

    game.world_mut().entity_mut(model).remove::<Brickify>();
    game.update();
    assert!(
        game.all::<Brick>().is_empty()
            && game.all::<Voxels>().is_empty()
            && game.all::<Children>().is_empty()
    );
    assert!(
        game.get::<Collider>(model).as_ball().is_some()
            && *game.get::<RenderLayers>(model) == RenderLayers::layer(3)
    );
}

#[test]
fn a_hierarchy_of_instanced_meshes_keeps_each_ones_place_and_material() {
    let mut game = Game::new();
    let (cube, red, blue) = (
        game.mesh(Cuboid::default()),
        game.material(Color::from(RED)),
        game.material(Color::from(BLUE)),
    );
    let limb = children![(
        cube.clone(),
        blue,
        Transform::from_xyz(-1.0, 0.0, 0.0).with_scale(vec3(1.0, 0.5, 1.0))
    )];
    let parts = children![
        (cube.clone(), red),
        (Transform::from_xyz(0.5, 0.0, 0.0).with_scale(vec3(-2.0, 2.0, 1.0)), limb),
        (cube, Transform::from_xyz(0.0, 9.0, 0.0), Visibility::Hidden),
    ];
    let model = game.spawn((solid_cubes(8), Transform::from_scale(Vec3::ZERO), parts));
    assert_eq!(game.outcome(model), Ok(24));
    assert!(game.get::<Voxels>(model).iter().all(|(cell, color)| if cell.x < 2 {
        color.rgb == RED
    } else {
        cell.x >= 4 && color.rgb == BLUE
    }));
}

#[test]
fn a_collider_or_the_users_own_voxels_can_be_the_source() {
    let mut game = Game::new();
    let from_collider = game.spawn((Collider::cuboid(1.0, 0.5, 0.5), solid_cubes(4)));
    let from_voxels = game.spawn((
        Voxels::from_fn(UNIT, uvec3(3, 2, 1), |_| Some(RED.into())).unwrap(),
        solid_cubes(99),
    ));
    assert_eq!([from_collider, from_voxels].map(|model| game.outcome(model)), [Ok(16), Ok(6)]);
    game.edit::<Brickify>(from_collider).size = Size::Cells(8);
    game.edit::<Brickify>(from_voxels).style = BuiltIn::Classic.handle();
    assert_eq!(game.outcome(from_collider), Ok(128));
    game.outcome(from_voxels).unwrap();
    game.assert_in_step(from_voxels);
    game.world_mut().entity_mut(from_voxels).remove::<Brickify>();
    game.update();
    assert_eq!(game.get::<Voxels>(from_voxels).count(), 6);
}

#[test]
fn only_a_change_of_cell_voxelizes_again() {
    let mut game = Game::new();
    let model = game.brickify(Sphere::new(1.0), Brickify::new(12).with_style(BuiltIn::Cubes));
    let mut voxelizes = |change: fn(&mut Brickify)| {
        change(&mut game.edit(model));
        game.outcome(model).unwrap();
        game.assert_in_step(model);
        !game.get::<Bricks>(model).timings().voxelize.is_zero()
    };
    assert!(!voxelizes(|settings| settings.style = BuiltIn::Tetromino.handle()));
    assert!(!voxelizes(|settings| settings.palette = Palette::RealBricks));
    assert!(voxelizes(|settings| settings.style = BuiltIn::Classic.handle()));
    assert!(voxelizes(|settings| settings.size = Size::Cells(7)));
    game.edit::<Brickify>(model).set_changed();
    assert!(game.stays_idle());
}

#[test]
fn a_changed_mesh_material_or_style_is_built_again() {
    let mut game = Game::new();
    let (material, style) = (
        game.material(Color::from(RED)),
        game.world_mut().add_asset::<BrickStyle>(BuiltIn::Cubes.style()),
    );
    let model = game
        .brickify(Cuboid::default(), (material.clone(), solid_cubes(4).with_style(style.clone())));
    let slab = game.mesh(Cuboid::new(1.0, 0.25, 1.0));
    game.world_mut().entity_mut(model).insert(slab);
    assert_eq!(game.outcome(model), Ok(16));
    game.world_mut()
        .resource_mut::<Assets<BrickStyle>>()
        .get_mut(&style)
        .unwrap()
        .patterns
        .push(pattern(&[&["1111"]]).into());
    assert_eq!(game.outcome(model), Ok(4));
    game.world_mut()
        .resource_mut::<Assets<StandardMaterial>>()
        .get_mut(&material)
        .unwrap()
        .base_color = GREEN.into();
    game.outcome(model).unwrap();
    assert!(game.get::<Bricks>(model).layout().bricks().all(|brick| brick.color.rgb == GREEN));
}

#[test]
fn a_pattern_can_use_the_designers_own_mesh() {
    let mut game = Game::new();
    let cone = game.mesh(Cone::new(0.5, 3.0).mesh().anchor(bevy::mesh::ConeAnchor::Base)).0;
    let style = BrickStyle {
        cell_height: 1.0,
        filler: Pattern { shape: Shape::Mesh(cone.into()), ..default() },
        ..default()
    };
    let style = game.world_mut().add_asset(style);
    let model = game.brickify(Cuboid::default(), Brickify::new(1).with_style(style));
    let build = game.get::<Bricks>(model).to_build(game.get(model));
    let mut baked = Vec::new();
    build.write(Format::Baked, "", &mut baked).unwrap();
    for layout in [build.layout, Build::from_baked(&baked).unwrap().layout] {
        let heights: Vec<_> = layout
            .merge([BrickId(0)])
            .values()
            .flat_map(BrickMesh::triangles)
            .flatten()
            .map(|corner| corner.y)
            .collect();
        assert_eq!(
            [f32::min, f32::max].map(|pick| heights.iter().copied().reduce(pick).unwrap()),
            [-0.5, 2.5]
        );
    }
}

#[test]
fn entities_with_one_source_share_one_computation_until_one_is_edited() {
    let mut game = Game::new();
    let ball = game.mesh(Sphere::new(1.0));
    let twins = [0.0, 5.0]
        .map(|x| game.spawn((ball.clone(), Brickify::new(12), Transform::from_xyz(x, 0.0, 0.0))));
    twins.into_iter().for_each(|twin| _ = game.outcome(twin));
    let late = game.spawn((ball, Brickify::new(12)));
    game.outcome(late).unwrap();
    let shares = |game: &Game, other| {
        Arc::ptr_eq(game.get::<Bricks>(twins[0]).layout(), game.get::<Bricks>(other).layout())
    };
    assert!(shares(&game, twins[1]) && shares(&game, late));
    game.edit::<Voxels>(late).carve(Brush::Sphere { center: Vec3::X, radius: 0.5 });
    game.update();
    assert!(shares(&game, twins[1]) && !shares(&game, late));
    [twins[0], late].into_iter().for_each(|model| game.assert_in_step(model));
}

#[test]
fn spawning_is_spread_over_frames_and_announced_at_the_end() {
    let mut game = Game::new();
    game.insert_resource(SpawnBudget(default()));
    let cube = game.mesh(Cuboid::default());
    let model = game.spawn((cube, solid_cubes(8)));
    let first = game.until(|game| Some(game.all::<Brick>().len()).filter(|&count| count > 0));
    assert!(first < 100);
    assert_eq!((game.outcome(model), game.all::<Brick>().len()), (Ok(512), 512));
}

#[test]
fn a_thousand_cycles_with_interruptions_leave_nothing_behind() {
    let (mut game, mut random) = (Game::new(), fastrand::Rng::with_seed(2));
    let ball = game.mesh(Sphere::new(1.0).mesh().ico(1).unwrap());
    let census = |game: &mut Game| {
        let world = game.world_mut();
        (
            world.query::<&Transform>().iter(world).count(),
            world.resource::<Assets<Mesh>>().len(),
            world.resource::<Assets<StandardMaterial>>().len(),
        )
    };
    let (before, mut layouts) = (census(&mut game), Vec::new());
    for cycle in 0..1000 {
        let model = game.spawn((
            ball.clone(),
            Brickify {
                draw: [Draw::Entities, Draw::Merged][cycle % 2],
                ..Brickify::new(4 + cycle as u32 % 3)
            },
        ));
        game.update();
        match random.u8(..4) {
            0 => {}
            1 => {
                game.edit::<Brickify>(model).size = Size::Cells(7);
                game.until(|game| {
                    game.world()
                        .get::<Voxels>(model)
                        .filter(|voxels| voxels.region().size().x == 7)
                        .map(drop)
                });
            }
            _ => {
                game.outcome(model).unwrap();
                crate::edits::random_edit(&mut game.edit(model), &mut random);
                game.update();
                layouts.push(Arc::downgrade(game.get::<Bricks>(model).layout()));
            }
        }
        game.world_mut().despawn(model);
    }
    game.until(|game| {
        (census(game) == before && layouts.iter().all(|layout| layout.strong_count() == 0))
            .then_some(())
    });
}

#[test]
fn no_two_of_the_plugins_systems_are_ambiguously_ordered() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), BrickifyPlugin));
    let warn = ScheduleBuildSettings { ambiguity_detection: LogLevel::Warn, ..default() };
    let ours = app.world_mut().schedule_scope(PostUpdate, |world, schedule| {
        schedule.set_build_settings(warn).initialize(world).unwrap();
        let is_ours = |key| {
            schedule
                .systems()
                .unwrap()
                .any(|(own, system)| own == key && system.name().starts_with("brickify"))
        };
        schedule
            .graph()
            .conflicting_systems()
            .iter()
            .filter(|(a, b, _)| is_ours(*a) && is_ours(*b))
            .count()
    });
    assert_eq!(ours, 0);
}

#[test]
fn a_source_material_stands_in_for_the_meshs_own() {
    let mut game = Game::new();
    let (own, stand_in) = (game.material(Color::from(RED)), game.material(Color::from(BLUE)));
    let model =
        game.brickify(Cuboid::default(), (own, SourceMaterial(stand_in.0), Brickify::new(4)));
    assert!(game.get::<Voxels>(model).iter().all(|(_, color)| color == BLUE.into()));

    game.world_mut().entity_mut(model).remove::<SourceMaterial>();
    game.outcome(model).unwrap();
    assert!(game.get::<Voxels>(model).iter().all(|(_, color)| color == RED.into()));
}
