//! Idle actors that overlap part.

use hullcast::glam::{Vec2, Vec3};
use hullcast::{Mesh, Walk};

use super::{FLOOR, Frame, any_size, blocks};
use crate::reference::Shape;
use crate::scenes::{Dice, at_each_site, populate};

tests![twenty_on_one_spot_part, two_on_one_spot_part_whichever_side_a_wall_is_on];

fn assert_they_part(dice: &mut Dice, level: &Mesh, size: Vec2, count: usize) {
    let frame = Frame::new(dice);
    let mut world = frame.world(level);
    let ids = populate(&mut world, &vec![frame.actor(size, Vec3::ZERO); count]);
    let walks: Vec<_> = ids.iter().map(|&id| Walk::new(id).fall(0.02 * frame.metre)).collect();
    let mut results = Vec::new();
    for _ in 0..600 {
        world.walk_batch_into(&walks, &mut results).unwrap();
    }
    assert!(results.iter().all(|result| result.ground.is_some_and(|it| it.entity.is_none())));
    let shapes: Vec<_> = ids.iter().map(|&id| Shape::of(&world.entity(id).unwrap())).collect();
    for (place, one) in shapes.iter().enumerate() {
        for other in &shapes[..place] {
            assert!(
                one.box_gap(other) >= -2.0 * one.box_epsilon(other),
                "{} ε: {one:?} is in {other:?}",
                one.box_gap(other) / one.box_epsilon(other)
            );
        }
    }
}

fn twenty_on_one_spot_part() {
    at_each_site(2, |dice| {
        let size = any_size(dice);
        assert_they_part(dice, &blocks(&[FLOOR]), size, 20);
    });
}

fn two_on_one_spot_part_whichever_side_a_wall_is_on() {
    at_each_site(2, |dice| {
        let size = any_size(dice);
        let near = size.x + 0.01;
        let walls = [
            ([near, -5.0, 0.0], [5.0, 5.0, 3.0]),
            ([-5.0, near, 0.0], [5.0, 5.0, 3.0]),
            ([-5.0, -5.0, 0.0], [-near, 5.0, 3.0]),
            ([-5.0, -5.0, 0.0], [5.0, -near, 3.0]),
        ];
        for (side, wall) in walls.into_iter().enumerate() {
            assert_they_part(dice, &blocks(&[FLOOR, wall]), size, 2);
            assert_they_part(dice, &blocks(&[FLOOR, wall, walls[(side + 1) % 4]]), size, 2);
        }
    });
}
