//! An overlap is survivable.

use hullcast::Mesh;
use hullcast::glam::{Vec3, vec3};

use super::{go, shape_in, turned_scene};
use crate::reference::Shape;
use crate::scenes::{ROOM, at_each_site, cpu_world, populate, quad};

tests![
    an_overlap_with_polygons_never_deepens,
    an_overlap_with_boxes_never_deepens,
    the_centre_never_crosses_a_polygon
];

fn an_overlap_with_polygons_never_deepens() {
    at_each_site(3, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let greatest_share = |shape: &Shape| {
            level
                .triangles()
                .iter()
                .map(|triangle| 1.0 - shape.scale_to_touch(triangle))
                .fold(0.0, f64::max)
        };
        let mut overlapping = 0;
        for entity in dice.heap(ROOM, 100) {
            let id = world.add(entity).unwrap();
            overlapping += usize::from(greatest_share(&Shape::of(&entity)) > 0.0);
            for _ in 0..6 {
                let before = shape_in(&world, id);
                let end = before.at(world.move_entity(dice.request(id)).unwrap().position);
                let allowed = greatest_share(&before);
                for triangle in level.triangles() {
                    let beyond = -end.gap(triangle) - allowed * end.thickness(end.normal(triangle));
                    let epsilon = before.epsilon(triangle).max(end.epsilon(&[]));
                    assert!(
                        beyond <= epsilon,
                        "{} ε deeper: {before:?} to {}",
                        beyond / epsilon,
                        end.origin
                    );
                }
            }
            world.remove(id).unwrap();
        }
        assert!(overlapping > 10);
    });
}

fn an_overlap_with_boxes_never_deepens() {
    at_each_site(3, |dice| {
        let mut world = cpu_world(&Mesh::new());
        let ids = populate(&mut world, &dice.heap(70.0, 40));
        for &id in ids.iter().cycle().take(300) {
            let others: Vec<_> = ids
                .iter()
                .filter(|&&other| other != id)
                .map(|&other| shape_in(&world, other))
                .collect();
            let before = shape_in(&world, id);
            let greatest = others.iter().map(|other| -before.box_gap(other)).fold(0.0, f64::max);
            let end = before.at(world.move_entity(dice.request(id)).unwrap().position);
            for other in &others {
                let epsilon = before.box_epsilon(other).max(end.epsilon(&[]));
                assert!(-end.box_gap(other) <= greatest + epsilon);
            }
        }
    });
}

fn the_centre_never_crosses_a_polygon() {
    at_each_site(40, |dice| {
        let wall = quad(
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                .map(|(x, y)| vec3(x, y, 0.0) * 2000.0),
        );
        let (mut world, id, turn, level) = turned_scene(dice, &wall, Vec3::ZERO);
        let [a, b, c] = level.triangles()[0].map(Vec3::as_dvec3);
        let normal = (b - a).cross(c - a).normalize();
        let mut entity = world.entity(id).unwrap();
        let shape = Shape::of(&entity);
        let height = shape.epsilon(&level.triangles()[0]) * f64::from(dice.between(1.0, 4.0));
        entity.position =
            ((a + c) / 2.0 * 0.6 + b * 0.4 + normal * height - shape.offset).as_vec3();
        world.set(id, entity).unwrap();

        let by = turn
            * (vec3(1.0, 0.3, 0.0) * dice.length(0.001, 1.0)
                - Vec3::Z * if dice.one_in(2) { 0.0 } else { dice.length(1e-7, 10.0) });
        for _ in 0..300 {
            let centre = shape.at(go(&mut world, id, by).position).centre();
            assert!((centre - a).dot(normal) > 0.0, "{by} {shape:?}");
        }
    });
}
