//! Animation, build-up and picking.

use crate::support::*;
use bevy::ecs::system::SystemState;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use brickify::*;

fn unit_cubes() -> Brickify {
    Brickify {
        size: Size::CellWidth(0.25),
        fill: Fill::Solid,
        ..Brickify::default().with_style(BuiltIn::Cubes)
    }
}

fn is_top(mesh: &Mesh) -> Vec<bool> {
    mesh.attribute(Mesh::ATTRIBUTE_POSITION)
        .unwrap()
        .as_float3()
        .unwrap()
        .iter()
        .map(|position| position[1] > 0.0)
        .collect()
}

fn wait_for_count(game: &mut Game, model: Entity, count: usize) {
    game.until(|game| (game.get::<Voxels>(model).count() == count).then_some(()));
    game.assert_in_step(model);
}

#[test]
fn a_skin_is_built_in_its_pose_and_follows_it() {
    let mut game =
        Game::with(default(), |app: &mut App| _ = app.init_asset::<SkinnedMeshInverseBindposes>());
    let cube = Mesh::from(Cuboid::default());
    let joints = is_top(&cube).into_iter().map(|is_top| [is_top.into(), 0, 0, 0]).collect();
    let cube = cube.with_inserted_attribute(
        Mesh::ATTRIBUTE_JOINT_INDEX,
        VertexAttributeValues::Uint16x4(joints),
    );
    let cube = game.mesh(
        cube.with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; 24]),
    );
    let model = game.spawn((unit_cubes(), Animated::default(), Transform::from_xyz(7.0, 0.0, 0.0)));
    let joints = [0.0, 3.0].map(|y| game.spawn((Transform::from_xyz(0.0, y, 0.0), ChildOf(model))));
    let inverse_bindposes =
        game.world_mut().add_asset(vec![Mat4::IDENTITY, Mat4::from_translation(-2.0 * Vec3::Y)]);
    game.spawn((cube, SkinnedMesh { inverse_bindposes, joints: joints.into() }, ChildOf(model)));
    assert_eq!(game.outcome(model), Ok(4 * 8 * 4));
    game.edit::<Transform>(joints[1]).translation.y = 4.0;
    wait_for_count(&mut game, model, 4 * 12 * 4);
}

#[test]
fn morph_targets_are_built_at_their_weights_and_follow_them() {
    let mut game = Game::new();
    let cube = Mesh::from(Cuboid::default());
    let lift = is_top(&cube)
        .into_iter()
        .map(|is_top| MorphAttributes { position: Vec3::Y * f32::from(is_top), ..default() })
        .collect();
    let weighted = |weight| MeshMorphWeights::Value { weights: vec![weight] };
    let model = game.brickify(
        cube.with_morph_targets(lift),
        (unit_cubes(), Animated::default(), weighted(0.5)),
    );
    assert_eq!(game.get::<Voxels>(model).count(), 4 * 6 * 4);
    *game.edit(model) = weighted(0.0);
    wait_for_count(&mut game, model, 64);
}

#[test]
fn a_still_part_keeps_its_bricks_and_a_still_pose_changes_no_entity() {
    let mut game = Game::new();
    let (ball, model) =
        (game.mesh(Sphere::new(1.0)), game.spawn((Brickify::new(30), Animated::default())));
    let [_, moving] = [0.0, 3.0]
        .map(|x| game.spawn((ball.clone(), Transform::from_xyz(x, 0.0, 0.0), ChildOf(model))));
    game.outcome(model).unwrap();
    let ticks = |game: &mut Game, up_to_x: f32| -> Vec<_> {
        let bricks = game
            .all::<Brick>()
            .into_iter()
            .map(|brick| game.world().entity(brick))
            .filter(|brick| brick.get::<Transform>().unwrap().translation.x < up_to_x);
        let mut ticks: Vec<_> = bricks
            .map(|brick| {
                (
                    brick.id(),
                    [brick.get_change_ticks::<Transform>(), brick.get_change_ticks::<Mesh3d>()]
                        .map(|ticks| ticks.unwrap().changed.get()),
                )
            })
            .collect();
        ticks.sort();
        ticks
    };
    let (still, grid) = (ticks(&mut game, 1.5), game.get::<Voxels>(model).grid());
    for step in 1..6 {
        let before = game.get::<Voxels>(model).clone();
        game.edit::<Transform>(moving).translation += vec3(0.1, 0.13, -0.05) * step as f32;
        game.until(|game| (*game.get::<Voxels>(model) != before).then_some(()));
        game.assert_in_step(model);
        assert_eq!(
            (ticks(&mut game, 1.5), game.get::<Voxels>(model).grid()),
            (still.clone(), grid)
        );
    }
    let all = ticks(&mut game, f32::MAX);
    assert!(game.stays_idle());
    assert_eq!(ticks(&mut game, f32::MAX), all);
}

#[test]
fn stop_motion_takes_only_so_many_poses_a_second() {
    let mut game = Game::new();
    let (cube, model) =
        (game.mesh(Cuboid::default()), game.spawn((unit_cubes(), Animated { rate: Some(5.0) })));
    let moving = game.spawn((cube, ChildOf(model)));
    game.outcome(model).unwrap();
    let mut places = std::collections::BTreeSet::new();
    for _ in 0..60 {
        game.edit::<Transform>(moving).translation.x += 0.25;
        game.update();
        game.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(default()));
        game.until(|game| game.all::<BrickifyProgress>().is_empty().then_some(()));
        game.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(
            std::time::Duration::from_secs(1) / 60,
        ));
        places.insert(game.get::<Voxels>(model).region().min.x);
    }
    assert!((5..=7).contains(&places.len()), "{places:?}");
}

#[test]
fn an_assembly_goes_from_nothing_to_the_whole_model_from_the_bottom_up() {
    for (motion, draw) in
        [(AssemblyMotion::Layers, Draw::Entities), (AssemblyMotion::FlyIn, Draw::Merged)]
    {
        let mut game = Game::new();
        let model = game.brickify(
            Cuboid::from_length(2.0),
            (Brickify { draw, ..unit_cubes() }, Assembly { progress: 0.0, motion }),
        );
        let mut settled_layers = |progress: f32| {
            game.edit::<Assembly>(model).progress = progress;
            game.update();
            let bricks = game.get::<Bricks>(model);
            let is_home = |brick: &LaidBrick| {
                bricks.entity(brick.id).is_some_and(|entity| {
                    game.get::<Visibility>(entity) != Visibility::Hidden
                        && game.get::<Transform>(entity).translation
                            == brick.transform().translation
                })
            };
            (0..8)
                .take_while(|&y| {
                    bricks
                        .layout()
                        .bricks()
                        .filter(|brick| brick.anchor.y == y)
                        .all(|brick| is_home(&brick))
                })
                .count()
        };
        assert_eq!([0.0, 0.5, 0.8, 0.2].map(&mut settled_layers), [0, 3, 6, 1]);
        settled_layers(1.0);
        match draw {
            Draw::Merged => {
                assert_eq!((game.all::<Brick>().len(), game.all::<Mesh3d>().len()), (0, 2))
            }
            _ => game.assert_in_step(model),
        }
    }
}

#[test]
fn rays_and_rapier_hits_find_the_brick_under_any_transform() {
    let mut game = Game::new();
    let pose = Transform::from_xyz(10.0, 0.0, 0.0)
        .with_scale(Vec3::splat(4.0))
        .with_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let model =
        game.brickify(Cuboid::default(), (Brickify { draw: Draw::Merged, ..unit_cubes() }, pose));
    let mut state = SystemState::<BrickQuery>::new(game.world_mut());
    let bricks = state.get(game.world()).unwrap();
    let (owner, hit) = bricks.cast_ray(Ray3d::new(vec3(0.0, 1.5, 0.5), Dir3::X)).unwrap();
    assert_eq!((owner, hit.cell), (model, ivec3(1, 3, 0)));
    assert!((hit.distance - 8.0).abs() < 1e-3 && hit.normal.abs_diff_eq(Vec3::NEG_X, 1e-4));
    assert_eq!(bricks.at_hit(model, hit.point), Some((model, hit.brick)));
    assert_eq!(bricks.cast_ray(Ray3d::new(vec3(0.0, 2.5, 0.5), Dir3::X)), None);
}
