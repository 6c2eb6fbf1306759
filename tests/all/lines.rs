//! Debug lines lie on what they show.

use hullcast::glam::{Vec3, vec3};
use hullcast::{Entity, Hull, Trace, lines};

use crate::scenes::{assert_near, cpu_world, floor};

tests![lines_follow_a_turned_hull, a_contact_shows_its_normal_and_its_plane];

fn lines_follow_a_turned_hull() {
    let mut world = cpu_world(&floor());
    let hull = Hull::custom([0.0, -2.0, -3.0], [2.0, 2.0, 3.0]);
    let id = world.add(Entity::at([10.0, 0.0, 0.0]).hull(hull).angles([90.0, 0.0, 0.0])).unwrap();
    let to_unit = |point: &Vec3| (*point - vec3(10.0, 1.0, 0.0)) / vec3(2.0, 1.0, 3.0);

    let corners: Vec<_> = lines::of_box(&world, id).unwrap().iter().map(to_unit).collect();
    corners.iter().for_each(|corner| assert_near(corner.abs(), Vec3::ONE));
    let middles: std::collections::HashSet<_> =
        corners.chunks(2).map(|ends| ends[0].midpoint(ends[1]).round().as_ivec3()).collect();
    assert!(middles.iter().all(|middle| middle.length_squared() == 2));
    assert_eq!((corners.len(), middles.len()), (24, 12));

    let points: Vec<_> = lines::of_ellipsoid(&world, id).unwrap().iter().map(to_unit).collect();
    assert!(points.iter().all(|point| (point.length() - 1.0).abs() < 1e-5));
    let length: f32 = points.chunks(2).map(|ends| ends[0].distance(ends[1])).sum();
    assert!((length / std::f32::consts::TAU - 3.0).abs() < 0.02, "{length}");

    world.remove(id).unwrap();
    assert!(lines::of_box(&world, id).is_err());
}

fn a_contact_shows_its_normal_and_its_plane() {
    let down = Trace::ray([5.0, 6.0, 9.0], [5.0, 6.0, -9.0]);
    let hit = cpu_world(&floor()).trace(down).unwrap().hit.unwrap();
    let points = lines::of_contact(&hit.contact, 8.0);
    assert_near(points[0], [5.0, 6.0, 0.0]);
    assert_near(points[1], [5.0, 6.0, 8.0]);
    assert!(points[2..].iter().all(|end| end.z == 0.0 && end.distance(points[0]) == 2.0));
}
