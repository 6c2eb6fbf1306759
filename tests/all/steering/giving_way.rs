//! Giving way, between a few actors.

use hullcast::demo::drills::{SECONDS, SPEED, person};
use hullcast::glam::{Vec3, vec3};
use hullcast::{Entity, Hull, Steer, World};

use super::{FLOOR, goal_at, level_of, steer_for};
use crate::scenes::cpu_world;

tests![
    two_who_meet_head_on_keep_right_and_never_touch,
    a_heedless_actor_collides,
    a_follower_keeps_its_time_gap,
    a_crate_and_a_bystander_are_passed,
    one_at_its_goal_makes_room_and_comes_back,
];

fn hall() -> World {
    cpu_world(&level_of(&[FLOOR]))
}

/// The contacts with entities in so many seconds.
fn bumps(world: &mut World, steers: &[Steer], seconds: f32) -> usize {
    let results =
        (0..(seconds / SECONDS) as usize).flat_map(|_| world.steer_batch(steers).unwrap());
    results
        .map(|result| result.walk.contacts().iter().filter(|it| it.entity.is_some()).count())
        .sum()
}

fn head_on(world: &mut World) -> [Steer; 2] {
    [1.0, -1.0].map(|way| {
        Steer::toward(
            world.add(person(Vec3::X * -4.0 * way)).unwrap(),
            Vec3::X * way,
            SPEED,
            SECONDS,
        )
    })
}

fn two_who_meet_head_on_keep_right_and_never_touch() {
    let mut world = hall();
    let steers = head_on(&mut world);
    assert_eq!(bumps(&mut world, &steers, 6.0), 0);
    let [east, west] = [0, 1].map(|index| world.entities().nth(index).unwrap().1.position);
    assert!(east.x > 3.0 && east.y < 0.0 && west.x < -3.0 && west.y > 0.0, "{east} {west}");
}

fn a_heedless_actor_collides() {
    let mut world = hall();
    let steers = head_on(&mut world).map(Steer::heedless);
    assert!(bumps(&mut world, &steers, 6.0) > 50);
}

fn a_follower_keeps_its_time_gap() {
    for time_gap in [0.57, 1.5] {
        let mut world = hall();
        let [slow, fast] = [(-6.0, 0.7), (-9.0, SPEED)].map(|(x, speed)| {
            Steer::toward(world.add(person(Vec3::X * x)).unwrap(), Vec3::X, speed, SECONDS)
                .time_gap(time_gap)
        });
        let results = steer_for(&mut world, &[slow, fast], 15.0);
        let gap = results[0].walk.position.x - results[1].walk.position.x - 0.4;
        assert!((gap - 0.7 * time_gap).abs() < 0.02, "{gap}");
    }
}

fn a_crate_and_a_bystander_are_passed() {
    let mut world = hall();
    let goal = goal_at(&mut world, [8.0, 0.0, 0.0]);
    world
        .add(Entity::at(Vec3::X * -3.0).hull(Hull::custom([-0.5, -0.6, 0.0], [0.5, 0.6, 1.0])))
        .unwrap();
    world.add(person(vec3(3.0, -0.4, 0.0))).unwrap();
    let steer = Steer::new(world.add(person(Vec3::X * -8.0)).unwrap(), goal, SPEED, SECONDS);
    assert!(steer_for(&mut world, &[steer], 14.5)[0].way.unwrap().length < 0.1);
}

fn one_at_its_goal_makes_room_and_comes_back() {
    let walls = [([-4.0, 0.45, 0.0], [4.0, 10.0, 2.0]), ([-4.0, -10.0, 0.0], [4.0, -0.45, 2.0])];
    let mut world = cpu_world(&level_of(&[FLOOR, walls[0], walls[1]]));
    let steers = [(0.0, 0.0), (-6.0, 7.0)].map(|(from, to)| {
        let goal = goal_at(&mut world, [to, 0.0, 0.0]);
        Steer::new(world.add(person(Vec3::X * from)).unwrap(), goal, SPEED, SECONDS)
    });
    for result in steer_for(&mut world, &steers, 25.0) {
        assert!(result.way.unwrap().length < 0.05, "{result:?}");
    }
}
