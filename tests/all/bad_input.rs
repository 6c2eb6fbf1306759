//! Bad input is refused with its cause, and changes nothing.

use hullcast::glam::{Quat, Vec3};
use hullcast::{
    Backend, Entity, Error, Filter, Heights, Hull, Kind, Mesh, Move, Rotate, Settings, Trace, Walk,
    World,
};

use crate::loop_cap::Skips;
use crate::scenes::{Dice, HOME, cpu_world, floor, mapped, populate};

tests![
    bad_meshes_are_refused,
    bad_settings_are_refused,
    bad_entities_are_refused,
    one_bad_move_refuses_the_batch,
    one_bad_walk_or_rotation_refuses_the_batch,
    bad_traces_are_refused,
    a_batch_past_the_limit_is_refused,
    a_mesh_is_kept_while_it_is_used_and_stale_after,
    a_stale_handle_is_never_another_entity,
    a_flat_hull_is_an_obstacle_but_cannot_be_swept,
    empty_things_are_valid,
    extreme_but_valid_input_gives_finite_results,
];

const BAD_NUMBERS: [f32; 4] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 2e12];

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, start: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.starts_with(start), "{message}");
}

fn bad_meshes_are_refused() {
    for bad in BAD_NUMBERS.into_iter().chain([1_000_001.0]) {
        let triangles = [[Vec3::ZERO; 3], [Vec3::X, Vec3::Y, Vec3::new(0.0, bad, 0.0)]];
        assert_refused(
            Mesh::from_triangles(triangles),
            &format!("triangle 1: a corner has the value {bad}"),
        );
        assert_refused(Heights::new(&[[0.0, 0.0], [bad, 0.0]], 1.0), "mesh: a height has");
    }
    assert_refused(
        Mesh::from_indexed(&[Vec3::ZERO; 3], &[[0, 1, 3]]),
        "triangle 0: vertex index 3 is out of range",
    );
    assert_refused(Mesh::cuboid(Vec3::X, Vec3::ZERO), "mesh: the box is inverted");
    assert_refused(Heights::new(&[vec![0.0; 3], vec![0.0; 2]], 1.0), "mesh: heights need");
    assert_refused(Heights::new(&[[0.0; 3]], 1.0), "mesh: heights need");
    assert_refused(Heights::new(&[[0.0; 2]; 2], 0.0), "mesh: cell has the value 0");
}

fn bad_settings_are_refused() {
    let refused = |change: fn(&mut Settings), start| {
        let mut settings = Settings::on(Backend::Cpu);
        change(&mut settings);
        assert_refused(World::with_settings(&Mesh::new(), settings), start);
    };
    refused(|settings| settings.push_out = f32::NAN, "settings: push_out has the value NaN");
    refused(|settings| settings.max_collisions = 0, "settings: max_collisions has the value 0");
    refused(|settings| settings.max_collisions = 9, "settings: max_collisions has the value 9");
    refused(|settings| settings.fat.reverse(), "settings: the box is inverted");
    refused(
        |settings| settings.threads = usize::MAX,
        "settings: 18446744073709551615 threads are more",
    );
}

fn bad_entities_are_refused() {
    let mut world = cpu_world(&Mesh::new());
    let good = Entity::at(Vec3::X);
    let id = world.add(good).unwrap();
    let block = world.add_mesh(&floor()).unwrap();
    let door = Entity::new(Kind::Map, block, Vec3::ZERO);
    let mut refused = |entity, start| {
        assert_refused(world.add(entity), start);
        assert_refused(world.set(id, entity), start);
        assert_eq!((world.entity_count(), world.entity(id)), (1, Ok(good)));
    };
    for bad in BAD_NUMBERS {
        refused(Entity::at([0.0, 0.0, bad]), "entity: position has the value");
        refused(good.angles([bad, 0.0, 0.0]), "entity: angles has the value");
        refused(
            good.orientation(Quat::from_xyzw(bad, 0.0, 0.0, 1.0)),
            "entity: the quaternion has the value",
        );
        refused(good.hull(Hull::custom(Vec3::ZERO, [1.0, bad, 1.0])), "entity: max has the value");
        refused(good.scale([1.0, bad, 1.0]), "entity: scale has the value");
        refused(good.trigger_range(bad), "entity: trigger_range has the value");
    }
    refused(good.push(f32::NAN), "entity: push has the value NaN");
    refused(good.trigger_range(-1.0), "entity: trigger_range has the value -1");
    refused(good.group(32), "entity: group has the value 32");
    refused(good.hull(Hull::Mesh), "entity: the hull is to come from the mesh");
    refused(door.hull(Hull::Frame(1)), "entity: frame 1 is out of range");
    refused(door.scale([1.0, -0.0, 1.0]), "entity: a scale needs factors");
    refused(door.scale([2000.0, 1.0, 1.0]).hull(Hull::Fat), "entity: a corner of the scaled mesh");
    refused(good.orientation(Quat::from_array([0.0; 4])), "entity: the quaternion is zero");
    refused(good.hull(Hull::custom(Vec3::ONE, [2.0, 0.0, 2.0])), "entity: the box is inverted");
}

fn one_bad_move_refuses_the_batch() {
    let mut world = cpu_world(&Mesh::new());
    let entities = [0.0, 100.0, 200.0].map(|x| Entity::at([x, 0.0, 0.0]));
    let ids = populate(&mut world, &entities);
    world.remove(ids[2]).unwrap();
    let good = Move::new(ids[0]).absolute(Vec3::Y);
    let mut refused = |bad, start| {
        assert_refused(world.move_batch(&[good, bad]), start);
        assert_eq!(
            [world.entity(ids[0]), world.entity(ids[1])],
            [Ok(entities[0]), Ok(entities[1])]
        );
    };
    for bad in BAD_NUMBERS {
        refused(Move::new(ids[1]).relative([bad, 0.0, 0.0]), "move 1: relative has the value");
        refused(Move::new(ids[1]).absolute([0.0, bad, 0.0]), "move 1: absolute has the value");
        refused(Move::new(ids[1]).friction(bad), "move 1: friction has the value");
        refused(Move::new(ids[1]).min_up(bad), "move 1: the slope limit has the value");
    }
    refused(Move::new(ids[1]).filter(Filter::new().ignore(ids[2])), "move 1: entity 2 is not");
    refused(good, "move 1: its entity is already moved by request 0");
    refused(Move::new(ids[2]), "move 1: entity 2 is not in this world");
    assert_eq!(world.move_batch(&[Move::new(ids[1]), good]).unwrap()[1].position, Vec3::Y);
}

fn one_bad_walk_or_rotation_refuses_the_batch() {
    let mut world = cpu_world(&Mesh::new());
    let entities = [0.0, 100.0].map(|x| Entity::at([x, 0.0, 0.0]));
    let ids = populate(&mut world, &entities);
    let (step, walk) = (Walk::new(ids[0]).absolute(Vec3::Y), Walk::new(ids[1]));
    let turn = Rotate::by(ids[0], Vec3::X);
    for bad in BAD_NUMBERS {
        for (walk, cause) in [
            (walk.relative([bad; 3]), "relative has"),
            (walk.absolute([bad; 3]), "absolute has"),
            (walk.fall(bad), "fall has"),
            (walk.fall(-1.0), "fall has"),
            (walk.step_height(bad), "step_height has"),
            (walk.min_up(bad), "the slope limit has"),
            (step, "its entity is already moved"),
        ] {
            assert_refused(world.walk_batch(&[step, walk]), &format!("walk 1: {cause}"));
        }
        for (rotation, cause) in [
            (Rotate::by(ids[1], [bad; 3]), "angles has"),
            (Rotate::about_self(ids[1], Quat::from_array([bad; 4])), "the quaternion has"),
            (Rotate::about_world(ids[1], Quat::from_array([0.0; 4])), "the quaternion is zero"),
            (turn, "its entity is already moved"),
        ] {
            assert_refused(world.rotate_batch(&[turn, rotation]), &format!("rotation 1: {cause}"));
        }
    }
    assert_eq!([world.entity(ids[0]), world.entity(ids[1])], entities.map(Ok));
}

fn a_mesh_is_kept_while_it_is_used_and_stale_after() {
    let mut world = cpu_world(&Mesh::new());
    assert_refused(world.add_frames(&[]), "mesh: frame 0 is out of range");
    let old = world.add_mesh(&floor()).unwrap();
    let door = Entity::new(Kind::Map, old, Vec3::ZERO);
    let ids = populate(&mut world, &[door; 2]);
    assert_refused(world.remove_mesh(old), "mesh: 2 entities still have it");
    world.remove(ids[0]).unwrap();
    world.set(ids[1], Entity::at(Vec3::ZERO)).unwrap();
    world.remove_mesh(old).unwrap();
    world.add_mesh(&floor()).unwrap();
    assert_refused(world.remove_mesh(old), "mesh: mesh 1 is not in this world");
    assert_refused(world.add(door), "entity: mesh 1 is not in this world");
}

fn bad_traces_are_refused() {
    let world = cpu_world(&floor());
    let good = Trace::ray(Vec3::Z, Vec3::NEG_Z);
    for bad in BAD_NUMBERS {
        assert_refused(
            world.trace_batch(&[good, Trace::ray([bad; 3], Vec3::Z)]),
            "trace 1: from has the value",
        );
        assert_refused(world.trace(Trace::ray(Vec3::Z, [bad; 3])), "trace 0: to has the value");
    }
    let stranger = cpu_world(&Mesh::new()).add(Entity::at(Vec3::ZERO)).unwrap();
    assert_refused(world.trace(good.me(stranger)), "trace 0: entity 0 is not in this world");
}

fn a_batch_past_the_limit_is_refused() {
    let mut world = cpu_world(&floor());
    let cause = "batch: 4000001 requests are more than the limit of 4000000";
    let ray = Trace::ray(Vec3::Z, Vec3::NEG_Z);
    let mut results = world.trace_batch(&[ray]).unwrap();
    assert_refused(world.trace_batch_into(&vec![ray; 4_000_001], &mut results), cause);
    assert_eq!(results, []);
    let id = world.add(Entity::at(Vec3::ZERO)).unwrap();
    assert_refused(world.move_batch(&vec![Move::new(id); 4_000_001]), cause);
}

fn a_stale_handle_is_never_another_entity() {
    let mut world = cpu_world(&Mesh::new());
    let old = world.add(Entity::at(Vec3::ZERO)).unwrap();
    world.remove(old).unwrap();
    let new = world.add(Entity::at(Vec3::X)).unwrap();
    assert_eq!(old.index(), new.index());
    assert_refused(world.entity(old), "entity: entity 0 is not in this world");
    assert_refused(world.set(old, Entity::at(Vec3::Y)), "entity: entity 0 is not");
    assert_refused(world.remove(old), "entity: entity 0 is not");
    assert_refused(world.move_entity(Move::new(old)), "move 0: entity 0 is not");
    assert_eq!(world.entity(new).unwrap().position, Vec3::X);
}

fn a_flat_hull_is_an_obstacle_but_cannot_be_swept() {
    for thickness in [0.0, 0.9] {
        let mut world = cpu_world(&Mesh::new());
        let sheet =
            Entity::at(Vec3::ZERO).hull(Hull::custom([0.0, -50.0, -50.0], [thickness, 50.0, 50.0]));
        let ids = populate(&mut world, &[sheet, Entity::at(Vec3::X * -100.0)]);
        assert_refused(world.move_entity(Move::new(ids[0])), "move 0: a swept hull needs radii");
        assert_refused(
            world.trace(Trace::ellipsoid(ids[0], Vec3::ZERO, Vec3::X)),
            "trace 0: a swept hull",
        );
        let result = world.move_entity(Move::new(ids[1]).absolute(Vec3::X * 500.0)).unwrap();
        assert!((result.position.x + 16.0).abs() < 1e-3);
    }
}

fn empty_things_are_valid() {
    let mut world = cpu_world(&Mesh::new());
    assert_eq!((world.move_batch(&[]), world.trace_batch(&[])), (Ok(vec![]), Ok(vec![])));
    assert_eq!(world.trace(Trace::ray(Vec3::X, Vec3::X)).unwrap().hit, None);
    let id = world.add(Entity::at(Vec3::X)).unwrap();
    let result = world.move_entity(Move::new(id).glide()).unwrap();
    assert_eq!((result.position, result.distance, result.bounce), (Vec3::X, 0.0, None));
}

fn extreme_but_valid_input_gives_finite_results() {
    for seed in 0..20 {
        let mut dice = Dice::new(seed, HOME);
        let mut world = cpu_world(&dice.extreme_level());
        let mesh = world.add_mesh(&mapped(&dice.extreme_level(), |at| at * 1e-3)).unwrap();
        let ids = populate(&mut world, &[(); 30].map(|()| dice.extreme_entity(mesh)));
        for _ in 0..10 {
            let text = dice.extreme_batches(&ids).run(&mut world, &mut Skips::at_most(0)).concat();
            assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        }
    }
}
