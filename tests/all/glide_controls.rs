//! Friction, keeping the height, the slope limit and the collision limit.

use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::{Backend, Entity, Hull, Mesh, Move, MoveResult, Settings, World};

use crate::guarantees::assert_free;
use crate::reference::Shape;
use crate::scenes::{
    Dice, HOME, ROOM, assert_near, at_each_site, cpu_world, floor, quad, slope, with_floor,
};

tests![
    friction_shortens_each_glide,
    keeping_the_height_stops_the_slide_down_a_slope,
    the_slope_limit_is_exact_for_any_ellipsoid,
    nobody_hangs_on_a_steep_wall,
    the_collision_limit_is_a_setting,
    a_step_under_half_the_height_is_ridden_and_no_higher_one,
    no_control_breaks_the_guarantees,
];

fn glide(level: &Mesh, entity: Entity, by: Vec3, control: impl Fn(Move) -> Move) -> MoveResult {
    let mut world = cpu_world(level);
    let id = world.add(entity).unwrap();
    world.move_entity(control(Move::new(id).absolute(by).glide())).unwrap()
}

fn friction_shortens_each_glide() {
    let (start, by) = (Entity::at([0.0, 0.0, 26.0]), vec3(100.0, 100.0, -100.0));
    for (friction, way) in [(0.0, 100.0), (0.25, 10.0 + 67.5), (1.0, 10.0)] {
        assert_near(
            glide(&floor(), start, by, |plain| plain.friction(friction)).position,
            [way, way, 16.0],
        );
    }
    // 10 are free, 20 of the first glide's 45 reach the wall, and half of the rest is left.
    let corner = with_floor(&[([46.0, -500.0, 0.0], [99.0, 500.0, 99.0])]);
    assert_near(
        glide(&corner, start, by, |plain| plain.friction(0.5)).position,
        [30.0, 42.5, 16.0],
    );
}

fn keeping_the_height_stops_the_slide_down_a_slope() {
    let (start, rest) = (Entity::at([0.0, 0.0, 30.0]), 16.0 / 30f32.to_radians().cos());
    let by = vec3(0.0, 40.0, -40.0);
    assert!(glide(&slope(30.0), start, by, |plain| plain).position.x < -10.0);
    assert_near(glide(&slope(30.0), start, by, Move::keep_height).position, [0.0, 40.0, rest]);
    let uphill = glide(
        &slope(30.0),
        start.position([0.0, 0.0, rest]),
        vec3(40.0, 9.0, 0.0),
        Move::keep_height,
    );
    assert_near(uphill.position, [0.0, 9.0, rest]);
}

fn the_slope_limit_is_exact_for_any_ellipsoid() {
    let mut dice = Dice::new(0, HOME);
    for _ in 0..500 {
        let (entity, degrees) = (dice.entity(Vec3::X * -400.0), dice.between(15.0, 80.0));
        for (limit, climbs) in [(degrees + 0.01, true), (degrees - 0.01, false)] {
            let control = |plain: Move| plain.min_up(limit.to_radians().cos());
            let result = glide(&slope(degrees), entity, Vec3::X * 600.0, control);
            assert_eq!(result.position.z > 0.0, climbs, "{degrees} {entity:?} {result:?}");
        }
    }
}

fn nobody_hangs_on_a_steep_wall() {
    let start = Entity::at(Vec3::X * (-16.0 / 70f32.to_radians().sin()));
    let end =
        |by| glide(&slope(70.0), start, by, |plain| plain.min_up(0.5)).position - start.position;
    assert_near(end(vec3(5.0, 3.0, 0.0)), [0.0, 3.0, 0.0]);
    assert!((end(vec3(50.0, 0.0, 8.0)).z - 8.0).abs() < 1e-3);
    assert!(end(vec3(1.0, 0.0, -8.0)).z < -6.0);
}

fn the_collision_limit_is_a_setting() {
    // Inside a curved wall, each piece is a collision.
    let corner =
        |piece: i32, z: f32| Quat::from_rotation_z(0.1 * piece as f32) * vec3(0.0, -500.0, z);
    let pieces = (0..15).flat_map(|piece| {
        quad([
            corner(piece, -50.0),
            corner(piece + 1, -50.0),
            corner(piece + 1, 50.0),
            corner(piece, 50.0),
        ])
    });
    let wall = Mesh::from_triangles(pieces).unwrap();
    let mut furthest = 0.0;
    for limit in 1..=8 {
        let mut settings = Settings::on(Backend::Cpu);
        settings.max_collisions = limit;
        let mut world = World::with_settings(&wall, settings).unwrap();
        let id = world.add(Entity::at([0.0, -482.0, 0.0])).unwrap();
        let result = world.move_entity(Move::new(id).absolute(Vec3::X * 900.0).glide()).unwrap();
        assert!(result.contacts().len() == limit as usize && result.distance > furthest);
        furthest = result.distance;
    }
}

fn a_step_under_half_the_height_is_ridden_and_no_higher_one() {
    let tall = Entity::at([-50.0, 0.0, 30.0])
        .hull(Hull::custom([-12.0, -12.0, -30.0], [12.0, 12.0, 30.0]));
    for (height, is_ridden) in [(10.0, true), (24.0, true), (30.5, false)] {
        let mut world = cpu_world(&with_floor(&[([0.0, -99.0, 0.0], [999.0, 99.0, height])]));
        let id = world.add(tall).unwrap();
        let request = Move::new(id).absolute([20.0, 0.0, -0.2]).glide();
        let end = (0..30).map(|_| world.move_entity(request).unwrap().position).last().unwrap();
        assert_eq!(end.x > 0.0, is_ridden, "{height}: {end}");
    }
}

fn no_control_breaks_the_guarantees() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        for entity in dice.free_crowd(&level, ROOM - 50.0, 30) {
            let id = world.add(entity).unwrap();
            for _ in 0..60 {
                let start = Shape::of(&world.entity(id).unwrap());
                let by = dice.displacement(5.0, 600.0) + Vec3::NEG_Z * dice.length(5.0, 100.0);
                let (plain, share) = (Move::new(id).absolute(by).glide(), dice.between(0.0, 1.0));
                let controls = [
                    plain.friction(share),
                    plain.min_up(share),
                    plain.keep_height(),
                    plain.min_up(share).keep_height(),
                ];
                let end =
                    world.move_entity(dice.random.choice(controls).unwrap()).unwrap().position;
                assert_free(&start.at(end), start.origin.as_vec3(), &level);
                let (way, rounding) = (end - start.origin.as_vec3(), 16.0 * dice.step());
                assert!(
                    way.length() <= by.length() + rounding && way.dot(by.normalize()) >= -rounding
                );
            }
            world.remove(id).unwrap();
        }
    });
}
