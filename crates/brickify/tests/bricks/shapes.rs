//! Which cells a model fills.

use crate::support::*;
use bevy::math::Affine3A;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_rapier3d::parry::{
    bounding_volume::Aabb, query::details::intersection_test_aabb_triangle, shape::Triangle,
};
use bevy_rapier3d::prelude::Collider;
use brickify::*;
use fastrand::Rng;

fn soup(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, default()).with_inserted_attribute(
        Mesh::ATTRIBUTE_POSITION,
        triangles.into_iter().flatten().collect::<Vec<_>>(),
    )
}

fn triangles(mesh: impl Into<Mesh>) -> Vec<[Vec3; 3]> {
    mesh.into().triangles().unwrap().map(|triangle| triangle.vertices).collect()
}

fn has_voxel_at(voxels: &Voxels, point: Vec3) -> bool {
    voxels.get(voxels.grid().cell_at(point)).is_some()
}

#[test]
fn a_unit_cube_at_size_8_has_exactly_its_cells_in_each_fill() {
    for sampling in [Sampling::Lattice, Sampling::Scatter { rays: 24, seed: 1 }] {
        for model in [
            white(Cuboid::from_length(1.0)),
            Model::from_collider(Collider::cuboid(0.5, 0.5, 0.5), Color::WHITE).unwrap(),
        ] {
            for (fill, hollow) in [
                (Fill::Solid, 0),
                (Fill::Surface, 6),
                (Fill::Shell(1), 6),
                (Fill::Shell(2), 4),
                (Fill::Shell(3), 2),
            ] {
                let voxels = cubes(&model, 8, VoxelSettings { sampling, ..filled(fill) });
                assert_eq!(
                    (voxels.region(), voxels.count()),
                    (Region::of_size(IVec3::splat(8)), 512 - hollow * hollow * hollow),
                    "{sampling:?} {fill:?}"
                );
                assert!(voxels.is_inside(IVec3::splat(4)));
            }
        }
    }
}

#[test]
fn a_shell_is_as_deep_upward_as_sideways_in_plate_high_cells() {
    let voxels = build(&white(Cuboid::from_length(1.0)), 10, BuiltIn::Plates).voxels;
    assert_eq!((0..25).filter(|&y| voxels.get(ivec3(5, y, 5)).is_some()).count(), 10);
    assert_eq!((0..10).filter(|&x| voxels.get(ivec3(x, 12, 5)).is_some()).count(), 4);
}

#[test]
fn a_flat_sheet_is_one_cell_thick() {
    for normal in [Vec3::X, Vec3::Y, Vec3::NEG_Z] {
        assert_eq!(
            cubes(&white(Plane3d::new(normal, Vec2::ONE)), 70, filled(Fill::Solid)).count(),
            4900,
            "facing {normal}"
        );
    }
}

#[test]
fn a_triangle_marks_exactly_the_cells_that_parry_says_it_touches() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let reach = [1.5, 6.0, 24.0][seed as usize % 3];
        let corners = [(); 3].map(|()| Vec3::from([(); 3].map(|()| (random.f32() - 0.5) * reach)));
        let voxels =
            voxelize(&white(soup([corners])), UNIT, filled(Fill::Surface), &default()).unwrap();
        let touches = |cell: IVec3, margin: f32| {
            intersection_test_aabb_triangle(
                &Aabb::new(cell.as_vec3() - margin, cell.as_vec3() + 1.0 + margin),
                &Triangle::from(corners),
            )
        };
        for cell in voxels
            .region()
            .grown(IVec3::ONE)
            .cells()
            .filter(|&cell| touches(cell, 0.01) == touches(cell, -0.01))
        {
            assert_eq!(voxels.get(cell).is_some(), touches(cell, 0.0), "seed {seed}, cell {cell}");
        }
    }
}

#[test]
fn a_diagonal_rod_a_tenth_of_a_cell_thick_is_one_piece() {
    for way in [Vec3::ONE, vec3(1.0, 1.0, 0.0), vec3(1.0, -0.37, 0.61), vec3(0.02, 1.0, -1.0)] {
        let rod = Mesh::from(Cylinder::new(0.05, 40.0 * way.length()))
            .rotated_by(Quat::from_rotation_arc(Vec3::Y, way.normalize()));
        let voxels = cubes(&white(rod), 40, default());
        assert_eq!(
            (face_connected_pieces(cells(&voxels)), voxels.region().size().max_element()),
            (1, 40),
            "along {way}"
        );
    }
}

#[test]
fn holes_flipped_faces_and_crossing_parts_still_fill() {
    let ball = triangles(Sphere::new(1.0).mesh().ico(9).unwrap());
    let whole = cubes(&white(soup(ball.clone())), 40, filled(Fill::Solid));
    let is_torn = |[corner, ..]: &[Vec3; 3]| {
        [Vec3::ONE, vec3(-1.0, 0.4, 0.3)].iter().any(|hole| corner.angle_between(*hole) < 0.25)
    };
    let torn: Vec<_> = ball.iter().copied().filter(|triangle| !is_torn(triangle)).collect();
    let flipped = ball
        .iter()
        .enumerate()
        .map(|(index, &[a, b, c])| if index % 3 == 0 { [a, c, b] } else { [a, b, c] })
        .collect();
    let crossed = [ball.clone(), triangles(Cuboid::new(1.9, 0.4, 0.4))].concat();
    for (name, damaged) in [("torn", torn), ("flipped", flipped), ("crossed", crossed)] {
        let count = cubes(&white(soup(damaged)), 40, filled(Fill::Solid)).count();
        assert!(
            count.abs_diff(whole.count()) < whole.count() / 200,
            "{name}: {count}, not {}",
            whole.count()
        );
    }
}

#[test]
fn a_cup_stays_open_unless_it_has_a_lid_and_a_ring_keeps_its_hole() {
    let is_top = |triangle: &[Vec3; 3]| triangle.iter().all(|corner| corner.y > 0.99);
    let (lid, cup): (Vec<_>, Vec<_>) =
        triangles(Cylinder::new(1.0, 2.0)).into_iter().partition(is_top);
    assert!(!has_voxel_at(&cubes(&white(soup(cup.clone())), 40, filled(Fill::Solid)), Vec3::ZERO));
    let loose_lid =
        lid.into_iter().map(|triangle| triangle.map(|corner| corner * vec3(0.95, 1.15, 0.95)));
    assert!(has_voxel_at(
        &cubes(&white(soup(cup.into_iter().chain(loose_lid))), 40, filled(Fill::Solid)),
        Vec3::ZERO
    ));
    let ring = cubes(&white(Torus::new(0.5, 1.0)), 40, filled(Fill::Solid));
    assert!(!has_voxel_at(&ring, Vec3::ZERO) && has_voxel_at(&ring, vec3(0.75, 0.0, 0.0)));
}

#[test]
fn strips_soups_and_mirrored_parts_give_the_same_cells() {
    let corners = [
        vec3(0.0, 0.0, 0.0),
        vec3(0.0, 3.0, 1.0),
        vec3(2.1, 0.0, 0.3),
        vec3(2.0, 3.0, 2.0),
        vec3(5.0, 1.0, 0.0),
    ];
    let list = soup(corners.array_windows().copied());
    let strip = Mesh::new(PrimitiveTopology::TriangleStrip, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners.to_vec());
    let restarted =
        strip.clone().with_inserted_indices(Indices::U16(vec![0, 1, 2, 3, u16::MAX, 2, 3, 4]));
    let scale = vec3(-2.0, 0.5, 4.0);
    let shrunk =
        soup(corners.array_windows().map(|triangle| triangle.map(|corner| corner / scale)));
    let mirrored = ModelPart {
        pose: Pose { transform: Affine3A::from_scale(scale), ..default() },
        ..ModelPart::new(shrunk, Color::WHITE.into())
    };
    let expected = cells(&cubes(&white(list), 23, default()));
    for model in [white(strip), white(restarted), Model::new(vec![mirrored]).unwrap()] {
        assert!(cells(&cubes(&model, 23, default())) == expected);
    }
}

#[test]
fn any_rapier_shape_can_be_the_source() {
    let solid = |collider, size| {
        cubes(&Model::from_collider(collider, Color::WHITE).unwrap(), size, filled(Fill::Solid))
    };
    let ball = solid(Collider::ball(1.0), 30);
    for cell in ball.region().cells() {
        let distance = ball.grid().center(cell).length();
        assert!(
            if ball.get(cell).is_some() { distance < 1.06 } else { distance > 1.0 },
            "at {distance}"
        );
    }
    let pair = [-1.5, 1.5].map(|x| (Vec3::X * x, Quat::IDENTITY, Collider::cuboid(0.5, 0.5, 0.5)));
    assert_eq!(solid(Collider::compound(pair.into()), 16).count(), 128);
    let hill = solid(
        Collider::heightfield(
            vec![0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0],
            3,
            3,
            vec3(4.0, 1.0, 4.0),
        ),
        20,
    );
    assert_eq!(
        cells(&hill).iter().map(|cell| cell.xz()).collect::<std::collections::HashSet<_>>().len(),
        400
    );
    assert!(has_voxel_at(&hill, vec3(0.05, 0.95, 0.05)));
}

#[test]
fn objects_of_one_cell_width_share_a_lattice() {
    let grid = |corner: f32| {
        Grid::fit([Vec3::splat(corner), Vec3::splat(3.0)], Size::CellWidth(0.25), 1.0).unwrap()
    };
    assert_eq!([grid(0.3).origin, grid(-1.1).origin], [Vec3::splat(0.25), Vec3::splat(-1.25)]);
}

#[test]
fn a_solid_cuboid_is_one_box_a_chunk() {
    let voxels = Voxels::from_fn(UNIT, uvec3(70, 33, 5), |_| Some(RED.into())).unwrap();
    assert_eq!(Proxy::new(&voxels).boxes().count(), 3 * 2);
}

#[test]
fn the_bricks_are_the_same_on_any_number_of_threads() {
    let ring = Mesh::from(Torus::new(0.4, 1.0)).rotated_by(Quat::from_rotation_x(0.9));
    let colors: Vec<_> = (0..ring.count_vertices())
        .map(|vertex| [(vertex % 50) as f32 / 50.0, 0.3, 0.1, 1.0])
        .collect();
    let ring = ring.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| build(&white(ring.clone()), 48, BuiltIn::Classic))
    });
    assert!(one == five);
}
