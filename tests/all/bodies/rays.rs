//! A ray hits a body's shape.

use hullcast::glam::Vec3;
use hullcast::{Entity, Hull, Mesh, Shape, Trace};
use parry3d_f64::query::Ray;

use super::draws::{FORMS, wide};
use crate::scenes::{assert_near, at_each_site, cpu_world};

tests![
    rays_hit_where_parry_says,
    a_ray_along_an_axis_and_one_from_inside,
    the_hull_does_not_matter_but_a_mesh_does,
];

fn rays_hit_where_parry_says() {
    let hits = std::cell::Cell::new(0);
    at_each_site(60, |dice| {
        let (mut world, form) = (cpu_world(&Mesh::new()), FORMS[dice.random.usize(..4)]);
        let body = dice.body(form, dice.site.centre);
        let (id, shape, pose) = (body.add_to(&mut world), body.shape(), body.pose());
        let tolerance = f64::from(16.0 * dice.step());
        for _ in 0..20 {
            let from = dice.point(if dice.random.clone().bool() { 20.0 } else { 250.0 });
            let to = from + (dice.point(20.0) - from) * dice.between(0.5, 3.0);
            let (way, length) = (wide(to) - wide(from)).normalize_and_length();
            let got = world.trace(Trace::ray(from, to)).unwrap().hit;
            let ray = Ray::new(wide(from), way);
            let want = shape.cast_ray_and_get_normal(&pose, &ray, length, false);
            let Some(got) = got else {
                // Only a graze, or a crossing at either end, may be missed.
                let is_clear = |hit: &parry3d_f64::query::RayIntersection| {
                    let to_end = hit.time_of_impact.min(length - hit.time_of_impact);
                    let beyond = ray.point_at(hit.time_of_impact + 8.0 * tolerance);
                    let depth = shape.distance_to_point(&pose, beyond, false).abs();
                    to_end > 8.0 * tolerance && depth > tolerance
                };
                assert!(!want.as_ref().is_some_and(is_clear), "{body:?}: {from} to {to}, {want:?}");
                continue;
            };
            let off = shape.distance_to_point(&pose, wide(got.contact.point), false).abs();
            assert!(off <= tolerance, "{body:?}: {got:?} is {off} off");
            assert_eq!((got.contact.entity, got.contact.triangle), (Some(id), None));
            let (normal, point) = (wide(got.contact.normal), wide(got.contact.point));
            let supports = |out| (body.reach(out) - point.dot(out)).abs() <= 2.0 * tolerance;
            assert!(normal.dot(way) <= 1e-3 && (supports(normal) || supports(-normal)), "{got:?}");
            if let Some(want) = want {
                let error = (want.time_of_impact - f64::from(got.distance)).abs();
                assert!(error * normal.dot(way).abs() <= 2.0 * tolerance, "{got:?}, {want:?}");
            }
            hits.set(hits.get() + 1);
        }
    });
    assert!(hits.get() > 1500, "{}", hits.get());
}

fn a_ray_along_an_axis_and_one_from_inside() {
    for (shape, top) in [(Shape::capsule(10.0, 30.0), 38.0), (Shape::cuboid([10.0; 3]), 10.0)] {
        let mut world = cpu_world(&Mesh::new());
        world.add(Entity::at([0.0; 3]).shape(shape)).unwrap();
        let hit = |x, from, to| world.trace(Trace::ray([x, 0.0, from], [x, 0.0, to])).unwrap().hit;
        assert_near(hit(6.0, 99.0, 0.0).unwrap().contact.point, [6.0, 0.0, top]);
        let from_inside = hit(6.0, 0.0, 99.0).unwrap().contact;
        assert_near(from_inside.point, [6.0, 0.0, top]);
        assert!(from_inside.normal.z < -0.79);
        assert_eq!([hit(10.1, 99.0, -99.0), hit(6.0, 0.0, 5.0), hit(6.0, 38.1, 99.0)], [None; 3]);
    }
}

fn the_hull_does_not_matter_but_a_mesh_does() {
    let mut world = cpu_world(&Mesh::new());
    let mut ball = Entity::at([0.0; 3]).shape(Shape::sphere(10.0));
    let id = world.add(ball.hull(Hull::custom([-1.0; 3], [1.0; 3]))).unwrap();
    let ray = Trace::ray([-50.0, 6.0, 0.0], [50.0, 6.0, 0.0]);
    assert_near(world.trace(ray).unwrap().hit.unwrap().contact.normal, [-0.8, 0.6, 0.0]);
    ball.mesh = Some(world.add_mesh(&Mesh::cuboid([-7.0; 3], [7.0; 3]).unwrap()).unwrap());
    world.set(id, ball).unwrap();
    assert_eq!(world.trace(ray).unwrap().hit.unwrap().contact.normal, Vec3::NEG_X);
}
