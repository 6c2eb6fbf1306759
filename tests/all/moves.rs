//! Single moves in small scenes whose results are known.

use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::{Backend, Entity, Hull, Mesh, Move, MoveResult, Settings, World};

use crate::reference::Shape;
use crate::scenes::{
    Dice, HOME, assert_near, cpu_world, floor, ground, populate, quad, with_floor,
};

tests![
    a_move_stops_at_the_edge_of_the_range,
    quarter_turns_are_exact,
    angles_and_quaternions_turn_as_specified,
    the_standard_hulls_are_settings,
    a_tunnel_of_exactly_the_hulls_size_is_passed,
    a_wall_that_was_passed_is_forgotten,
    a_tiled_floor_is_still_touched_at_a_wall,
    three_planes_touched_at_the_start_do_not_hold_a_mover,
    an_overlap_does_not_spread_to_a_neighbour,
    two_on_one_spot_can_part_in_any_direction,
    sunk_in_the_floor_it_still_stops_at_a_wall,
    a_push_goes_through_nothing_and_settles,
    the_push_is_a_setting,
    a_centre_exactly_in_the_floor_comes_out_on_top,
];

fn glide_once(level: &Mesh, entity: Entity, by: impl Into<[f32; 3]>) -> MoveResult {
    let mut world = cpu_world(level);
    let id = world.add(entity).unwrap();
    world.move_entity(Move::new(id).absolute(by).glide()).unwrap()
}

fn a_move_stops_at_the_edge_of_the_range() {
    let start = Entity::at([999_000.0, 0.0, 0.0]);
    let result = glide_once(&Mesh::new(), start, [4000.0, 400.0, 0.0]);
    assert_eq!((result.position, result.at_boundary), (vec3(1e6, 100.0, 0.0), true));
    assert!(!glide_once(&Mesh::new(), start, [1000.0, 0.0, 0.0]).at_boundary);
    assert_eq!(
        glide_once(&Mesh::new(), start, [0.0, 0.0, -1e12]).position,
        vec3(999_000.0, 0.0, -1e6)
    );

    let blocked = glide_once(&floor(), Entity::at([0.0, 0.0, 100.0]), [0.0, 0.0, -1e12]);
    assert!(!blocked.at_boundary);
    assert_near(blocked.position, [0.0, 0.0, 16.0]);
}

fn turned(entity: Entity, by: Vec3) -> Vec3 {
    let mut world = cpu_world(&Mesh::new());
    let id = world.add(entity).unwrap();
    world.move_entity(Move::new(id).relative(by)).unwrap().position
}

fn quarter_turns_are_exact() {
    let by = vec3(1.1, 2.3, 3.7);
    for (angles, want) in [
        ([90.0, 0.0, 0.0], vec3(-2.3, 1.1, 3.7)),
        ([0.0, 90.0, 0.0], vec3(-3.7, 2.3, 1.1)),
        ([0.0, 0.0, -270.0], vec3(1.1, -3.7, 2.3)),
        ([36_180.0, 720.0, 0.0], vec3(-1.1, -2.3, 3.7)),
    ] {
        assert_eq!(turned(Entity::at(Vec3::ZERO).angles(angles), by), want);
    }
}

fn angles_and_quaternions_turn_as_specified() {
    let mut dice = Dice::new(0, HOME);
    for _ in 0..1000 {
        let (plain, by) = (Entity::at(Vec3::ZERO), dice.direction());
        for entity in [
            plain.angles(dice.point(720.0)),
            plain.orientation(dice.rotation() * dice.length(1e-9, 1e9)),
        ] {
            assert!(
                turned(entity, by).as_dvec3().distance(Shape::of(&entity).axes * by.as_dvec3())
                    < 4e-7
            );
        }
    }
}

fn the_standard_hulls_are_settings() {
    let mut settings = Settings::on(Backend::Cpu);
    (settings.narrow, settings.fat) =
        ([Vec3::splat(-1.0), Vec3::ONE], [Vec3::splat(-3.0), Vec3::ONE]);
    let mut world = World::with_settings(&floor(), settings).unwrap();
    for (hull, x, height) in [(Hull::Narrow, 0.0, 1.0), (Hull::Fat, 50.0, 3.0)] {
        let id = world.add(Entity::at([x, 0.0, 50.0]).hull(hull)).unwrap();
        assert_near(
            world.move_entity(Move::new(id).absolute(Vec3::Z * -99.0)).unwrap().position,
            [x, 0.0, height],
        );
    }
}

fn a_tunnel_of_exactly_the_hulls_size_is_passed() {
    let level = with_floor(&[
        ([0.0, 16.0, 0.0], [600.0, 99.0, 99.0]),
        ([0.0, -99.0, 0.0], [600.0, -16.0, 99.0]),
        ([0.0, -99.0, 32.0], [600.0, 99.0, 99.0]),
    ]);
    assert_near(
        glide_once(&level, Entity::at([-200.0, 0.0, 30.0]), [900.0, 0.0, -200.0]).position,
        [700.0, 0.0, 16.0],
    );
}

fn a_wall_that_was_passed_is_forgotten() {
    let wall =
        |from: Vec3, to: Vec3| quad([from, to, to + Vec3::Z * 200.0, from + Vec3::Z * 200.0]);
    let walls = [
        wall(vec3(-50.0, 16.0, 0.0), vec3(20.0, 16.0, 0.0)),
        wall(vec3(216.0, -500.0, 0.0), vec3(216.0, 500.0, 0.0)),
    ];
    let result = glide_once(
        &Mesh::from_triangles(walls.concat()).unwrap(),
        Entity::at([0.0, 0.0, 100.0]),
        [400.0, 100.0, 0.0],
    );
    assert_near(result.position, [200.0, 50.0, 100.0]);
}

fn a_tiled_floor_is_still_touched_at_a_wall() {
    let mut level = ground(&[[0.0; 40]; 40], 13.0);
    level.append(&Mesh::cuboid([216.0, 0.0, 0.0], [300.0, 500.0, 99.0]).unwrap()).unwrap();
    let result = glide_once(&level, Entity::at([100.0, 100.0, 16.0]), [200.0, 200.0, -50.0]);
    assert_near(result.position, [200.0, 300.0, 16.0]);
    assert_eq!(
        result.contacts().iter().map(|contact| contact.normal).collect::<Vec<_>>(),
        [Vec3::Z, Vec3::NEG_X]
    );
}

fn three_planes_touched_at_the_start_do_not_hold_a_mover() {
    // The joint of a curved wall, on a floor. Whichever is met first, the way leads along the second.
    let bend = Quat::from_rotation_z(-0.2);
    let wall = |turn: Quat| {
        quad(
            [(-99.0, -50.0), (99.0, -50.0), (99.0, 99.0), (-99.0, 99.0)]
                .map(|(x, z)| turn * vec3(x, 16.0, z)),
        )
    };
    let by = vec3(10.0, 3.0, -2.0);
    for walls in [[wall(Quat::IDENTITY), wall(bend)], [wall(bend), wall(Quat::IDENTITY)]] {
        let mut level = floor();
        level.append(&Mesh::from_triangles(walls.concat()).unwrap()).unwrap();
        let result = glide_once(&level, Entity::at([0.0, 0.0, 16.0]), by);
        assert_near(result.position, by.project_onto(bend * Vec3::X).with_z(16.0));
        assert_eq!(result.contacts().len(), 2);
    }
}

fn an_overlap_does_not_spread_to_a_neighbour() {
    let mut world = cpu_world(&Mesh::new());
    let ids =
        populate(&mut world, &[[0.0; 3], [12.0, 0.0, 0.0], [-5.0, 33.0, 0.0]].map(Entity::at));
    for _ in 0..10 {
        world.move_entity(Move::new(ids[0]).absolute(Vec3::Y * 0.5)).unwrap();
    }
    assert_near(world.entity(ids[0]).unwrap().position, [0.0, 1.0, 0.0]);
}

fn two_on_one_spot_can_part_in_any_direction() {
    for by in
        [Vec3::X, Vec3::Y, Vec3::Z, vec3(0.6, 0.8, 0.0)].into_iter().flat_map(|way| [way, -way])
    {
        for mode in [|plain| plain, Move::glide] {
            let mut world = cpu_world(&Mesh::new());
            let ids = populate(&mut world, &[Entity::at([7.0, 8.0, 9.0]); 2]);
            let moves = [(ids[0], by), (ids[1], -by)]
                .map(|(id, by)| mode(Move::new(id).absolute(by * 3.0)));
            for _ in 0..20 {
                assert!(
                    world
                        .move_batch(&moves)
                        .unwrap()
                        .iter()
                        .all(|result| result.contacts().is_empty()),
                    "{by}"
                );
            }
            let [first, second] = [0, 1].map(|index| world.entity(ids[index]).unwrap().position);
            assert!((first - second).dot(by) >= 119.99, "{by}");
        }
    }
}

fn sunk_in_the_floor_it_still_stops_at_a_wall() {
    let mut world = cpu_world(&with_floor(&[([20.0, -99.0, 0.0], [99.0; 3])]));
    let id = world.add(Entity::at([0.0, 0.0, 8.0])).unwrap();
    for _ in 0..10 {
        world.move_entity(Move::new(id).absolute(Vec3::X)).unwrap();
    }
    assert_near(world.entity(id).unwrap().position, [4.0, 0.0, 8.0]);
}

fn a_push_goes_through_nothing_and_settles() {
    let mut world = cpu_world(&with_floor(&[([-99.0, -99.0, 26.0], [99.0; 3])]));
    let id = world.add(Entity::at([0.0, 0.0, 4.0])).unwrap();
    for _ in 0..4 {
        assert_near(world.move_entity(Move::new(id).glide()).unwrap().position, [0.0, 0.0, 10.0]);
    }
}

fn the_push_is_a_setting() {
    let mut settings = Settings::on(Backend::Cpu);
    settings.push_out = 0.5;
    let mut world = World::with_settings(&floor(), settings).unwrap();
    let id = world.add(Entity::at([0.0, 0.0, 2.0])).unwrap();
    assert_near(world.move_entity(Move::new(id).glide()).unwrap().position, [0.0, 0.0, 10.0]);
}

fn a_centre_exactly_in_the_floor_comes_out_on_top() {
    for start in [Vec3::ZERO, vec3(100.0, 7.0, 0.0)] {
        assert_near(
            glide_once(&floor(), Entity::at(start), [0.0, 0.0, -9.0]).position,
            start + Vec3::Z * 16.0,
        );
    }
}
