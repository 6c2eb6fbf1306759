//! From a free start a mover is never in or through anything, never gains, and comes to rest.

use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::{Move, MoveResult};

use super::{assert_free, glide, go, shape_in, turned_scene};
use crate::reference::distance_to_triangle;
use crate::scenes::{ROOM, at_each_site, cpu_world, populate, quad};

tests![
    a_dense_crowd_is_never_in_the_level_or_each_other,
    a_straight_move_is_free_all_the_way_and_stops_close,
    no_speed_gets_through_a_wall,
    a_move_never_gains_or_bounces_back,
    pushed_into_a_corner_it_rests_and_pulled_out_it_leaves,
    a_crease_is_followed_at_full_speed
];

fn a_dense_crowd_is_never_in_the_level_or_each_other() {
    at_each_site(1, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 300));
        let mut contacts = 0;
        for _ in 0..100 {
            let before: Vec<_> = ids.iter().map(|&id| shape_in(&world, id)).collect();
            let results = world.move_batch(&dice.requests(&ids)).unwrap();
            contacts += results
                .iter()
                .flat_map(MoveResult::contacts)
                .filter(|contact| contact.entity.is_some())
                .count();
            let shapes: Vec<_> = ids.iter().map(|&id| shape_in(&world, id)).collect();
            for (index, shape) in shapes.iter().enumerate() {
                assert_free(shape, before[index].origin.as_vec3(), &level);
                for (other, other_before) in shapes[..index].iter().zip(&before) {
                    if shape.centre().distance(other.centre())
                        <= shape.half.length() + other.half.length()
                    {
                        let epsilon =
                            shape.box_epsilon(other).max(before[index].box_epsilon(other_before));
                        assert!(
                            shape.box_gap(other) >= -epsilon,
                            "{} ε: {shape:?} in {other:?}",
                            shape.box_gap(other) / epsilon
                        );
                    }
                }
            }
        }
        assert!(contacts > 20 * ids.len(), "the crowd is not dense: {contacts} contacts");
    });
}

fn a_straight_move_is_free_all_the_way_and_stops_close() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 40));
        for &id in ids.iter().cycle().take(200) {
            let (start, by) = (shape_in(&world, id), dice.displacement(20.0, 10_000.0));
            let result = go(&mut world, id, by);
            let (from, end) = (start.origin.as_vec3(), start.at(result.position));
            for triangle in level
                .triangles()
                .iter()
                .filter(|triangle| start.may_reach(result.position, *triangle, 0.0))
            {
                let closest = start.closest_on_way(result.position, triangle);
                assert!(
                    closest.gap(triangle)
                        >= -end.epsilon(&[from, triangle[0], triangle[1], triangle[2]])
                );
            }
            for other in
                ids.iter().filter(|&&other| other != id).map(|&other| shape_in(&world, other))
            {
                let epsilon = start.box_epsilon(&other).max(end.epsilon(&[]));
                assert!(start.least_box_gap_on_way(result.position, &other) >= -epsilon);
            }

            let [contact] = result.contacts() else {
                assert!(
                    result.position.as_dvec3().distance(start.origin + by.as_dvec3())
                        <= 3.0 * end.epsilon(&[from])
                );
                continue;
            };
            let (gap, off_surface, epsilon) =
                if let Some(other) = contact.entity.map(|other| shape_in(&world, other)) {
                    let epsilon = start.box_epsilon(&other).max(end.epsilon(&[]));
                    assert!(
                        end.beyond_box(contact.point) <= 8.0 * epsilon,
                        "the contact is not on the mover"
                    );
                    (end.box_gap(&other), other.beyond_box(contact.point).abs(), epsilon)
                } else {
                    let triangle = &level.triangles()[contact.triangle.unwrap() as usize];
                    let epsilon = end.epsilon(&[from, triangle[0], triangle[1], triangle[2]]);
                    (end.gap(triangle), distance_to_triangle(contact.point, triangle), epsilon)
                };
            assert!(
                gap <= end.half.max_element() / 500.0 + epsilon,
                "a gap of {} ε",
                gap / epsilon
            );
            assert!(
                off_surface <= 4.0 * epsilon,
                "the contact is {} ε off its surface: {end:?}",
                off_surface / epsilon
            );
            assert!((contact.normal.length() - 1.0).abs() < 1e-5 && contact.normal.dot(by) < 0.0);
        }
    });
}

fn no_speed_gets_through_a_wall() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 40));
        for _ in 0..40 {
            let moves: Vec<_> = ids
                .iter()
                .map(|&id| Move::new(id).absolute(dice.displacement(100.0, 1e10)).glide())
                .collect();
            world.move_batch(&moves).unwrap();
            for shape in ids.iter().map(|&id| shape_in(&world, id)) {
                let from_middle = (shape.centre().as_vec3() - dice.site.centre).abs().max_element();
                assert!(from_middle < ROOM * dice.site.unit, "{shape:?} left the room");
                assert_free(&shape, dice.site.centre.abs() + ROOM * dice.site.unit, &level);
            }
        }
    });
}

fn a_move_never_gains_or_bounces_back() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 200));
        let mut checked = 0;
        for &id in ids.iter().cycle().take(4000) {
            let (start, wish) = (
                shape_in(&world, id),
                dice.displacement(0.01, 300.0) + Vec3::NEG_Z * dice.length(1.0, 20.0),
            );
            // The push out of an overlap is not counted, so starts that may need one are left out.
            if !matches!(glide(&mut world, id, Vec3::ZERO).distance, 0.0) {
                continue;
            }
            let result = glide(&mut world, id, wish);
            let (made, wish) = (result.position.as_dvec3() - start.origin, wish.as_dvec3());
            let epsilon = start.epsilon(&[result.position]);
            assert!(made.length() <= wish.length() + epsilon, "{made} for {wish}");
            assert!(made.dot(wish.normalize()) >= -epsilon, "{made} for {wish}");
            assert!((f64::from(result.distance) - made.length()).abs() <= epsilon);
            checked += 1;
        }
        assert!(checked > 3800, "{checked}");
    });
}

fn pushed_into_a_corner_it_rests_and_pulled_out_it_leaves() {
    at_each_site(40, |dice| {
        let (sides, width) = (dice.random.u32(3..8), dice.between(500.0, 3000.0));
        let rim = |side: u32| {
            (Quat::from_rotation_z(std::f32::consts::TAU * (side % sides) as f32 / sides as f32)
                * Vec3::X
                * width)
                .with_z(900.0)
        };
        let funnel: Vec<_> =
            (0..sides).map(|side| [Vec3::ZERO, rim(side), rim(side + 1)]).collect();
        let (mut world, id, turn, level) = turned_scene(dice, &funnel, vec3(10.0, 5.0, 400.0));
        let push = turn * (Vec3::NEG_Z + dice.direction() * 0.1);

        for _ in 0..200 {
            glide(&mut world, id, push * 100.0 * dice.site.unit);
        }
        let settled = shape_in(&world, id);
        let epsilon = settled.epsilon(level.triangles().as_flattened());
        let push = push * dice.length(0.001, 100.0);
        for _ in 0..100 {
            let drift = glide(&mut world, id, push).position.as_dvec3().distance(settled.origin);
            assert!(
                drift <= settled.half.max_element() / 500.0 + 4.0 * epsilon,
                "{} ε {settled:?} {push}",
                drift / epsilon
            );
        }
        assert_free(&shape_in(&world, id), Vec3::ZERO, &level);
        assert!(glide(&mut world, id, push).distance <= epsilon as f32);

        let pull = turn * Vec3::Z * 20.0 * dice.site.unit;
        let result = glide(&mut world, id, pull);
        assert!(
            result.contacts().is_empty()
                && f64::from((result.distance - pull.length()).abs()) <= 2.0 * epsilon
        );
    });
}

fn a_crease_is_followed_at_full_speed() {
    at_each_site(40, |dice| {
        // From a narrow groove to a valley that is almost flat.
        let rise = 900.0 * (dice.length(0.001, 4.0) / dice.site.unit);
        let slope = |y: f32| {
            quad([
                vec3(-900.0, 0.0, 0.0),
                vec3(900.0, 0.0, 0.0),
                vec3(900.0, y, rise),
                vec3(-900.0, y, rise),
            ])
        };
        let (mut world, id, turn, level) =
            turned_scene(dice, &[slope(900.0), slope(-900.0)].concat(), vec3(-400.0, 1.0, 400.0));
        let unit = dice.site.unit;
        glide(&mut world, id, turn * Vec3::NEG_Z * 2000.0 * unit);
        let by = vec3(dice.length(1.0, 4.0), 0.0, -dice.length(1.0, 20.0));
        for _ in 0..150 {
            let start = shape_in(&world, id);
            let result = glide(&mut world, id, turn * by);
            let forward =
                (result.position.as_dvec3() - start.origin).dot((turn * Vec3::X).as_dvec3());
            let epsilon = start.epsilon(level.triangles().as_flattened());
            assert!(
                (forward - f64::from(by.x)).abs() <= 2.0 * epsilon,
                "{forward} of {by}: {result:?}"
            );
            assert_free(&shape_in(&world, id), start.origin.as_vec3(), &level);
        }
    });
}
