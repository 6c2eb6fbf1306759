//! Traces against parry, and against `f64` geometry.

use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::{Entity, Hit, Hull, Mesh, Trace, World};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{Ray, RayCast, ShapeCastOptions, cast_shapes};
use parry3d::shape::{Ball, Cuboid};

use crate::reference::{Shape, distance_to_triangle};
use crate::scenes::{Dice, HOME, ROOM, at_each_site, cpu_world, floor, ground, mapped, populate};

tests![
    rays_agree_with_parry,
    sphere_sweeps_agree_with_parry,
    box_sweeps_agree_with_parry,
    ellipsoid_sweeps_stop_at_the_first_touch,
    a_sweep_that_starts_in_overlap_gives_the_deepest,
    no_ray_slips_through_an_edge_or_a_vertex,
    rays_meet_the_faces_of_other_entities,
    equal_distances_go_to_the_lower_id,
    heaps_of_equal_or_nested_triangles_load_and_are_found,
];

fn hit(world: &World, trace: Trace) -> Option<Hit> {
    world.trace(trace).unwrap().hit
}

fn vector(v: Vec3) -> Vector {
    Vector::from_array(v.to_array())
}

fn pose(position: Vec3, rotation: Quat) -> Pose {
    Pose::from_parts(vector(position), Rotation::from_array(rotation.to_array()))
}

/// Triangles with some area, since parry's answers for slivers are no reference.
fn plump_triangles(dice: &mut Dice) -> (World, Vec<parry3d::shape::Triangle>) {
    let mut triangles: Vec<_> = (0..150).map(|_| dice.triangle(ROOM)).collect();
    triangles.retain(|&[a, b, c]| {
        (b - a).cross(c - a).length() > 0.1 * (b - a).length_squared().max((c - a).length_squared())
    });
    let theirs = triangles
        .iter()
        .map(|&[a, b, c]| parry3d::shape::Triangle::new(vector(a), vector(b), vector(c)))
        .collect();
    (cpu_world(&Mesh::from_triangles(triangles).unwrap()), theirs)
}

/// Compares distances along one line after another. A graze may go either way, so a few may differ.
fn assert_agrees(tolerance: f32, mut distances: impl FnMut() -> [Option<f32>; 2]) {
    let (mut hits, mut differing) = (0, 0);
    for _ in 0..3000 {
        match distances() {
            [None, None] => {}
            [Some(ours), Some(theirs)] if (ours - theirs).abs() <= tolerance => hits += 1,
            _ => differing += 1,
        }
    }
    assert!(hits > 500 && differing <= 6, "{hits} hits agree, {differing} differ");
}

fn rays_agree_with_parry() {
    let mut dice = Dice::new(1, HOME);
    let (world, triangles) = plump_triangles(&mut dice);
    assert_agrees(0.002, || {
        let (from, to) = (dice.point(ROOM), dice.point(2.0 * ROOM));
        let ray = Ray::new(vector(from), vector((to - from).normalize()));
        let theirs = triangles
            .iter()
            .filter_map(|triangle| triangle.cast_local_ray(&ray, from.distance(to), false));
        [hit(&world, Trace::ray(from, to)).map(|hit| hit.distance), theirs.min_by(f32::total_cmp)]
    });
}

fn parry_cast(
    start: &Pose,
    by: Vec3,
    hull: &dyn parry3d::shape::Shape,
    at: &Pose,
    obstacle: &dyn parry3d::shape::Shape,
) -> Option<f32> {
    let options = ShapeCastOptions::with_max_time_of_impact(by.length());
    cast_shapes(start, vector(by.normalize()), hull, at, Vector::ZERO, obstacle, options)
        .unwrap()
        .map(|hit| hit.time_of_impact)
}

fn sphere_sweeps_agree_with_parry() {
    let mut dice = Dice::new(2, HOME);
    let (mut world, triangles) = plump_triangles(&mut dice);
    let me = world.add(Entity::at(Vec3::ZERO)).unwrap();
    // Parry's iteration stops short by up to this. The test of ellipsoids holds ours to ε.
    assert_agrees(0.3, || {
        let (from, by) = (dice.point(ROOM), dice.displacement(100.0, 600.0));
        let start = pose(from, Quat::IDENTITY);
        let theirs = triangles.iter().filter_map(|triangle| {
            parry_cast(&start, by, &Ball::new(16.0), &Pose::IDENTITY, triangle)
        });
        [
            hit(&world, Trace::ellipsoid(me, from, from + by)).map(|hit| hit.distance),
            theirs.min_by(f32::total_cmp),
        ]
    });
}

fn box_sweeps_agree_with_parry() {
    let mut dice = Dice::new(3, HOME);
    let mut world = cpu_world(&Mesh::new());
    let ids = populate(&mut world, &[Entity::at(Vec3::ZERO); 2]);
    assert_agrees(0.02, || {
        let [(me, from, turn, half), (_, at, other_turn, other_half)] =
            [(ids[0], 150.0), (ids[1], 10.0)].map(|(id, within)| {
                let turn = if dice.one_in(3) {
                    Quat::from_rotation_z(dice.between(0.0, 7.0))
                } else {
                    dice.rotation()
                };
                let (at, half) = (
                    dice.point(within),
                    Vec3::from_array([(); 3].map(|()| dice.length(2.0, 50.0))),
                );
                world
                    .set(id, Entity::at(at).orientation(turn).hull(Hull::custom(-half, half)))
                    .unwrap();
                (id, at, turn, Cuboid::new(vector(half)))
            });
        let by = dice.point(80.0) - from;
        let theirs = parry_cast(&pose(from, turn), by, &half, &pose(at, other_turn), &other_half);
        [hit(&world, Trace::obb(me, from, from + by)).map(|hit| hit.distance), theirs]
    });
}

fn ellipsoid_sweeps_stop_at_the_first_touch() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        for entity in dice.free_crowd(&level, ROOM - 50.0, 150) {
            let (me, start) = (world.add(entity).unwrap(), Shape::of(&entity));
            let (from, to) = (entity.position, entity.position + dice.displacement(50.0, 1000.0));
            let found = hit(&world, Trace::ellipsoid(me, from, to));
            let way = to.as_dvec3() - start.origin;
            let end = start
                .at(start.origin
                    + found.map_or(way, |hit| way.normalize() * f64::from(hit.distance)));
            let epsilon =
                |triangle: &[Vec3; 3]| start.epsilon(&[to, triangle[0], triangle[1], triangle[2]]);
            for triangle in
                level.triangles().iter().filter(|triangle| start.may_reach(to, *triangle, 0.0))
            {
                assert!(
                    start.closest_on_way(end.origin.as_vec3(), triangle).gap(triangle)
                        >= -epsilon(triangle)
                );
            }
            if let Some(Hit { contact, depth, .. }) = found {
                let triangle = &level.triangles()[contact.triangle.unwrap() as usize];
                assert!(
                    depth == 0.0 && end.gap(triangle).abs() <= epsilon(triangle),
                    "{}",
                    end.gap(triangle) / epsilon(triangle)
                );
                assert!(distance_to_triangle(contact.point, triangle) <= 2.0 * epsilon(triangle));
                // The normal of a sharp tip is only as good as the position, over the tip's radius.
                let sharpest = start.half.min_element().powi(2) / start.half.max_element();
                let error = contact.normal.as_dvec3().distance(end.normal(triangle));
                assert!(error <= 2.0 * (epsilon(triangle) / sharpest).sqrt(), "{error}");
            }
            world.remove(me).unwrap();
        }
    });
}

fn a_sweep_that_starts_in_overlap_gives_the_deepest() {
    let mut dice = Dice::new(4, HOME);
    let level = dice.room();
    let mut world = cpu_world(&level);
    let me = world.add(Entity::at(Vec3::ZERO)).unwrap();
    let mut overlaps = 0;
    for _ in 0..2000 {
        let from = dice.point(ROOM);
        let depth = 16.0
            - level
                .triangles()
                .iter()
                .map(|triangle| distance_to_triangle(from, triangle))
                .fold(f64::MAX, f64::min);
        if depth > 0.01 {
            let found =
                hit(&world, Trace::ellipsoid(me, from, from + dice.displacement(1e-3, 100.0)))
                    .unwrap();
            assert!(
                found.distance == 0.0 && (f64::from(found.depth) - depth).abs() < 2e-4,
                "{found:?} for {depth}"
            );
            overlaps += 1;
        }
    }
    assert!(overlaps > 300);
}

fn no_ray_slips_through_an_edge_or_a_vertex() {
    at_each_site(2, |dice| {
        let (site, turn) = (dice.site, dice.rotation());
        let heights = [(); 12].map(|()| [(); 12].map(|()| dice.between(0.0, 10.0)));
        let level = mapped(&ground(&heights, 37.3), |at| site.centre + turn * at * site.unit);
        let world = cpu_world(&level);
        for _ in 0..4000 {
            let cell = dice.random.usize(1..10) * 11 + dice.random.usize(1..10);
            let corners = level.triangles()[2 * cell + dice.random.usize(..2)];
            let first = dice.random.usize(..3);
            let aim = corners[first].lerp(
                corners[(first + 1) % 3],
                if dice.one_in(3) { 0.0 } else { dice.between(0.0, 1.0) },
            );
            let away = turn * (Vec3::Z + 0.5 * dice.direction()) * dice.length(20.0, 2000.0);
            let found =
                hit(&world, Trace::ray(aim + away, aim - away)).expect("the ray slipped through");
            assert!(found.contact.point.distance(aim) <= 1e-5 * away.length() + 16.0 * dice.step());
        }
    });
}

fn rays_meet_the_faces_of_other_entities() {
    let mut world = cpu_world(&floor());
    let crate_ = world.add(Entity::at([100.0, 0.0, 50.0]).angles([45.0, 0.0, 0.0])).unwrap();
    let sideways = Trace::ray([0.0, 4.0, 50.0], [200.0, 4.0, 50.0]);
    let Hit { distance, contact, .. } = hit(&world, sideways).unwrap();
    assert!((distance - (104.0 - 16.0 * 2f32.sqrt())).abs() < 1e-4);
    assert!(contact.normal.abs_diff_eq(vec3(-1.0, 1.0, 0.0).normalize(), 1e-6));
    assert_eq!((contact.entity, contact.triangle), (Some(crate_), None));
    assert_eq!(hit(&world, sideways.me(crate_)), None);

    let from_inside = hit(&world, Trace::ray([100.0, 0.0, 50.0], [100.0, 0.0, -50.0])).unwrap();
    assert_eq!((from_inside.distance, from_inside.contact.normal), (16.0, Vec3::Z));
}

fn equal_distances_go_to_the_lower_id() {
    let triangle = [vec3(-50.0, -50.0, 0.0), vec3(50.0, -50.0, 0.0), vec3(0.0, 50.0, 0.0)];
    let elsewhere = triangle.map(|corner| corner + 500.0);
    let mut world =
        cpu_world(&Mesh::from_triangles([elsewhere].into_iter().chain([triangle; 40])).unwrap());
    let ids = populate(&mut world, &[Entity::at([0.0, 0.0, 200.0]); 40]);
    let (from, down, up) = (Vec3::Z * 100.0, Vec3::Z * -100.0, Vec3::Z * 300.0);
    for trace in [Trace::ray(from, down), Trace::ellipsoid(ids[0], from, down)] {
        assert_eq!(hit(&world, trace).unwrap().contact.triangle, Some(1));
    }
    for trace in [Trace::ray(from, up).me(ids[0]), Trace::obb(ids[0], from, up)] {
        assert_eq!(hit(&world, trace).unwrap().contact.entity, Some(ids[1]));
    }
}

fn heaps_of_equal_or_nested_triangles_load_and_are_found() {
    let flat =
        |size: f32, z: f32| [vec3(-size, -size, z), vec3(size, -size, z), vec3(0.0, size, z)];
    let copies = vec![flat(10.0, 0.0); 300_000];
    let nested = (0..20_000).map(|index| flat(0.001 * 1.001f32.powi(index), 0.0)).collect();
    let ever_further = (0..3000)
        .map(|index| flat(10.0, if index == 0 { 0.0 } else { 1e-11 * 1.008f32.powi(index) }))
        .collect();
    for mut triangles in [copies, nested, ever_further] {
        triangles.push(flat(1.0, 1.0));
        let world = cpu_world(&Mesh::from_triangles(triangles.iter().copied()).unwrap());
        let triangle = |from: f32| {
            hit(&world, Trace::ray(Vec3::Z * from, Vec3::Z * -from)).unwrap().contact.triangle
        };
        assert_eq!((triangle(5.0), triangle(-5.0)), (Some(triangles.len() as u32 - 1), Some(0)));
    }
}
