//! Convex hulls from points and meshes.

use std::f32::consts::TAU;

use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::{Convex, Entity, Hull, Mesh, Shape, Trace};

use super::draws::{manifolds, wide};
use crate::scenes::{Dice, HOME, at_each_site, cpu_world, floor, mapped};

tests![
    a_hull_holds_its_points_and_no_more,
    rounded_corners_of_one_plane_are_one_face,
    the_order_of_the_points_does_not_matter,
    a_drum_of_256_faces_stands_on_four_points,
    flat_and_oversized_input_is_refused,
];

fn refusal(points: impl IntoIterator<Item = Vec3>) -> String {
    Convex::from_points(points).unwrap_err().to_string()
}

fn drum(sides: usize) -> impl Iterator<Item = Vec3> {
    (0..2 * sides).map(move |number| {
        let (sine, cosine) = (TAU * (number / 2) as f32 / sides as f32).sin_cos();
        vec3(30.0 * cosine, 30.0 * sine, [-10.0, 10.0][number % 2])
    })
}

/// Clouds, lattices with many points in line and in plane, and both with near copies of points.
fn a_hull_holds_its_points_and_no_more() {
    at_each_site(200, |dice| {
        let (turn, is_lattice) = (dice.rotation(), dice.one_in(2));
        let (turn, unit) = (if dice.one_in(2) { turn } else { Quat::IDENTITY }, dice.site.unit);
        let mut points = Vec3::AXES.map(|axis| axis * 30.0 * unit).to_vec();
        points.push(Vec3::ZERO);
        for _ in 0..dice.random.u32(..100) {
            let point = dice.direction() * dice.between(1.0, 3.0);
            let point = turn * if is_lattice { point.round() } else { point } * 10.0 * unit;
            points.push(point);
            if dice.one_in(4) {
                points.push(point + dice.displacement(1e-6, 1e-3));
            }
        }
        let mesh = Convex::from_points(points.iter().copied()).unwrap().to_mesh();
        assert!(mesh.triangles().as_flattened().iter().all(|corner| points.contains(corner)));
        let mut world = cpu_world(&mesh);
        let speck = Entity::at([0.0; 3]).hull(Hull::custom([-0.002 * unit; 3], [0.002 * unit; 3]));
        let (speck, inside) = (world.add(speck).unwrap(), Vec3::splat(5.0 * unit));
        for _ in 0..200 {
            let direction = dice.direction();
            let reach = |points: &[Vec3]| {
                points.iter().map(|at| at.dot(direction)).fold(f32::MIN, f32::max)
            };
            assert!(reach(&points) - reach(mesh.triangles().as_flattened()) < 1e-3 * unit);

            // The way out leads through a face, which has all points behind it.
            let way_out = Trace::ellipsoid(speck, inside, direction * 99.0 * unit);
            let hit = world.trace(way_out).unwrap().hit.unwrap_or_else(|| panic!("{points:?}"));
            let [a, b, c] = mesh.triangles()[hit.contact.triangle.unwrap() as usize].map(wide);
            let outward = (b - a).cross(c - a).normalize();
            let beyond = points.iter().map(|&at| (wide(at) - a).dot(outward)).fold(0.0, f64::max);
            assert!(beyond < 0.01 * f64::from(unit), "{beyond}: {points:?}");
        }
    });
}

fn rounded_corners_of_one_plane_are_one_face() {
    let mut dice = Dice::new(0, HOME);
    for _ in 0..200 {
        let turn = dice.rotation();
        let lattice = (0..125).map(|n| vec3((n % 5) as f32, (n / 5 % 5) as f32, (n / 25) as f32));
        let convex = Convex::from_points(lattice.map(|at| turn * (at * 8.0 - 16.0))).unwrap();
        assert_eq!(convex.to_mesh().triangles().len(), 12);

        let mut world = cpu_world(&floor());
        let shape = Shape::Convex(world.add_convex(&convex).unwrap());
        world.add(Entity::at([0.0, 0.0, 15.9]).orientation(turn.inverse()).shape(shape)).unwrap();
        assert_eq!(manifolds(&world, 0.0)[0].points().len(), 4);
    }
}

fn the_order_of_the_points_does_not_matter() {
    let mut points: Vec<_> = drum(12).collect();
    let first = Convex::from_points(points.clone()).unwrap();
    Dice::new(0, HOME).random.shuffle(&mut points);
    assert_eq!(Convex::from_points(points).unwrap(), first);
    assert_eq!(Convex::from_mesh(&first.to_mesh()).unwrap(), first);
}

fn a_drum_of_256_faces_stands_on_four_points() {
    let mut world = cpu_world(&Mesh::new());
    let shape = Shape::Convex(world.add_convex(&Convex::from_points(drum(254)).unwrap()).unwrap());
    world.add(Entity::at([0.0, 0.0, 19.5]).angles([0.3, 0.0, 0.0]).shape(shape)).unwrap();
    world.add(Entity::at([0.0; 3]).shape(shape)).unwrap();
    let found = manifolds(&world, 0.0);
    assert_eq!((found.len(), found[0].normal, found[0].depth()), (1, Vec3::Z, 0.5));
    let radii = found[0].points().iter().map(|point| point.position.truncate().length().round());
    assert_eq!(radii.collect::<Vec<_>>(), [30.0; 4]);
}

fn flat_and_oversized_input_is_refused() {
    let mut dice = Dice::new(0, HOME);
    let turn = dice.rotation();
    let sheet: Vec<_> = (0..40).map(|_| turn * dice.point(50.0).with_z(7.0)).collect();
    let line = (0..9).map(|step| turn * Vec3::X * step as f32).collect();
    for points in [vec![], vec![Vec3::ONE; 9], Vec3::AXES.to_vec(), line, sheet] {
        assert!(refusal(points).starts_with("convex hull: the points are flat"));
    }
    let quad = mapped(&floor(), |at| at.with_z(0.0));
    assert!(Convex::from_mesh(&quad).unwrap_err().to_string().contains("flat"));

    assert!(refusal(drum(255)).contains("limit of 256 faces"));
    assert!(refusal((0..20_000).map(|_| dice.direction())).contains("limit of 256 faces"));
    assert!(refusal(std::iter::repeat(Vec3::ONE)).contains("limit of 1000000"));
    assert!(refusal(drum(4).chain([Vec3::NAN])).contains("a point has the value NaN"));
}
