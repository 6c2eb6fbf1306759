//! Rotations, against `f64` geometry.

use hullcast::glam::{DMat3, Vec3, vec3};
use hullcast::internals::{arc_tangent, sine_cosine};
use hullcast::{Entity, Hull, Mesh, Move, Orientation, Rotate, Up};

use crate::guarantees::assert_free;
use crate::reference::Shape;
use crate::scenes::{
    Dice, HOME, ROOM, assert_near, assert_same_bits, at_each_site, cpu_world, floor, populate,
    with_floor,
};

tests![
    the_engines_trigonometry_is_accurate,
    turns_are_added_or_composed,
    a_fan_keeps_its_precision,
    a_turn_is_free_or_changes_nothing,
    a_free_pose_is_always_taken,
    a_hull_that_rests_on_a_floor_can_pan,
    it_makes_room_and_comes_back,
    its_centre_never_swings_through_a_wall,
    a_sunk_hull_turns_unless_that_sinks_it_deeper,
    small_turns_do_not_add_up_to_sinking,
];

fn the_engines_trigonometry_is_accurate() {
    let mut dice = Dice::new(0, HOME);
    for _ in 0..100_000 {
        let degrees = dice.between(-1.0, 1.0) * dice.length(1.0, 1e6);
        let ((sine, cosine), (true_sine, true_cosine)) =
            (sine_cosine(degrees), f64::from(degrees).to_radians().sin_cos());
        assert!(
            (f64::from(sine) - true_sine).hypot(f64::from(cosine) - true_cosine) < 2e-7,
            "{degrees}"
        );
        let Vec3 { x, y, .. } = dice.displacement(1e-3, 1e3);
        assert!(
            (f64::from(arc_tangent(y, x)) - f64::from(y).atan2(x.into()).to_degrees()).abs() < 2e-5
        );
    }
}

fn axes_of(orientation: impl Into<Orientation>) -> DMat3 {
    Shape::of(&Entity::at(Vec3::ZERO).orientation(orientation)).axes
}

fn turns_are_added_or_composed() {
    let mut dice = Dice::new(1, HOME);
    let mut world = cpu_world(&Mesh::new());
    let id = world.add(Entity::at(Vec3::ZERO)).unwrap();
    for _ in 0..3000 {
        // Straight up and down, pan and roll are one.
        let tilt = dice.random.choice([90.0, -90.0, 89.999, 17.0, -140.0]).unwrap();
        let (start, by) = (
            dice.point(180.0).with_y(tilt),
            dice.point(180.0) * dice.random.choice([1.0, 1e-4]).unwrap(),
        );
        let (own, change, quaternion) =
            (axes_of(start.to_array()), axes_of(by.to_array()), dice.rotation());
        for (request, want) in [
            (Rotate::by(id, by), axes_of((start + by).to_array())),
            (Rotate::about_world(id, by.to_array()), change * own),
            (Rotate::about_self(id, by.to_array()), own * change),
            (Rotate::about_world(id, quaternion), axes_of(quaternion) * own),
        ] {
            world.set(id, Entity::at(Vec3::ZERO).angles(start)).unwrap();
            let angles = world.rotate(request).unwrap().angles;
            let orientation = world.entity(id).unwrap().orientation;
            assert_eq!(orientation, Orientation::Angles(angles));
            assert!(axes_of(angles).abs_diff_eq(want, 2e-6), "{request:?} from {start}");
            assert!(axes_of(orientation.to_quat(Up::Z)).abs_diff_eq(want, 3e-6));
        }
    }
}

fn a_fan_keeps_its_precision() {
    let mut world = cpu_world(&Mesh::new());
    let id = world.add(Entity::at(Vec3::ZERO)).unwrap();
    let last = (0..144_001)
        .map(|_| world.rotate(Rotate::by(id, [0.0, 0.0, 250.0 + 1.0 / 1024.0])).unwrap())
        .last();
    assert_eq!(last.unwrap().angles[2].rem_euclid(360.0), 30.625 + 1.0 / 1024.0);
}

fn random_turn(dice: &mut Dice) -> Vec3 {
    dice.direction() * dice.between(0.0, 13.0).powi(2)
}

fn a_turn_is_free_or_changes_nothing() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 60));
        let (mut made_room, mut refused) = (0, 0);
        for _ in 0..25 {
            let pulls = ids
                .iter()
                .map(|&id| Move::new(id).absolute(dice.displacement(50.0, 300.0)).glide());
            world.move_batch(&pulls.collect::<Vec<_>>()).unwrap();
            for &id in &ids {
                let (before, plain) =
                    (world.entity(id).unwrap(), Rotate::by(id, random_turn(dice)));
                let result =
                    world.rotate(if dice.one_in(4) { plain } else { plain.glide() }).unwrap();
                let after = world.entity(id).unwrap();
                if !result.turned {
                    assert_same_bits(&[after], &[before]);
                    refused += 1;
                    continue;
                }
                let shape = Shape::of(&after);
                assert_free(&shape, before.position, &level);
                for other in ids
                    .iter()
                    .filter(|&&other| other != id)
                    .map(|&other| Shape::of(&world.entity(other).unwrap()))
                {
                    assert!(shape.box_gap(&other) >= -shape.box_epsilon(&other));
                }
                let strayed = f64::from(after.position.distance(before.position));
                assert!(strayed <= 2.0 * (shape.offset.length() + shape.half.length()));
                made_room += usize::from(strayed > 0.0);
            }
        }
        assert!(made_room > 30 && refused > 10, "{made_room} {refused}");
    });
}

fn a_free_pose_is_always_taken() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        for entity in dice.free_crowd(&level, ROOM, 400) {
            let (start, by) = (random_turn(dice), random_turn(dice));
            let poses = [start, start + by].map(|angles| Shape::of(&entity.angles(angles)));
            let is_clear = |triangle| {
                poses
                    .iter()
                    .all(|pose| pose.gap(triangle) > (poses[0].offset - poses[1].offset).length())
            };
            if level.triangles().iter().all(is_clear) {
                let id = world.add(entity.angles(start)).unwrap();
                let result = world.rotate(Rotate::by(id, by)).unwrap();
                assert_eq!(
                    (result.turned, result.position, result.contact),
                    (true, entity.position, None)
                );
                world.remove(id).unwrap();
            }
        }
    });
}

fn a_hull_that_rests_on_a_floor_can_pan() {
    at_each_site(20, |dice| {
        let (centre, unit) = (dice.site.centre, dice.site.unit);
        let (min, max) = (vec3(-400.0, -400.0, -9.0) * unit, vec3(400.0, 400.0, 0.0) * unit);
        let is_box = dice.one_in(2);
        let mut world = cpu_world(&if is_box {
            Mesh::new()
        } else {
            Mesh::cuboid(centre + min, centre + max).unwrap()
        });
        if is_box {
            world.add(Entity::at(centre).hull(Hull::custom(min, max))).unwrap();
        }
        let id = world.add(dice.entity(centre + Vec3::Z * 200.0 * unit)).unwrap();
        let rest =
            world.move_entity(Move::new(id).absolute(Vec3::Z * -900.0 * unit)).unwrap().position;
        for _ in 0..20 {
            let result =
                world.rotate(Rotate::by(id, [dice.between(-90.0, 90.0), 0.0, 0.0])).unwrap();
            assert_eq!((result.turned, result.position), (true, rest));
        }
    });
}

fn plank(position: [f32; 3]) -> Entity {
    Entity::at(position).hull(Hull::custom([-8.0, -40.0, -8.0], [8.0, 40.0, 8.0]))
}

fn it_makes_room_and_comes_back() {
    let wall = ([10.0, -500.0, 0.0], [99.0, 500.0, 99.0]);
    for (walls, turned, x) in [
        (&[wall][..], true, -30.0),
        (&[wall, ([-99.0, -500.0, 0.0], [-69.0, 500.0, 99.0])], false, 0.0),
    ] {
        let mut world = cpu_world(&with_floor(walls));
        let id = world.add(plank([0.0, 0.0, 8.0])).unwrap();
        let turn = Rotate::by(id, [90.0, 0.0, 0.0]);
        assert!(!world.rotate(turn).unwrap().turned);
        let result = world.rotate(turn.glide()).unwrap();
        assert_eq!((result.turned, result.contact.unwrap().normal), (turned, Vec3::NEG_X));
        assert_near(result.position, [x, 0.0, 8.0]);
    }
}

fn its_centre_never_swings_through_a_wall() {
    let wall = Mesh::quad(
        [(-99.0, -99.0), (99.0, -99.0), (99.0, 99.0), (-99.0, 99.0)].map(|(y, z)| [0.0, y, z]),
    )
    .unwrap();
    let mut world = cpu_world(&wall);
    let id = world
        .add(Entity::at(Vec3::ZERO).hull(Hull::custom([30.0, -5.0, -5.0], [40.0, 5.0, 5.0])))
        .unwrap();
    let about_face = Rotate::by(id, [180.0, 0.0, 0.0]);
    assert!(!world.rotate(about_face).unwrap().turned);
    assert_near(world.rotate(about_face.glide()).unwrap().position, [40.0, 0.0, 0.0]);
}

fn a_sunk_hull_turns_unless_that_sinks_it_deeper() {
    let turns = |entity, by: [f32; 3]| {
        let mut world = cpu_world(&floor());
        let id = world.add(entity).unwrap();
        world.rotate(Rotate::by(id, by)).unwrap().turned
    };
    assert!(turns(Entity::at([0.0, 0.0, 3.0]), [10.0, 20.0, 30.0]));
    assert!(turns(plank([0.0, 0.0, 3.0]), [33.0, 0.0, 0.0]));
    let leaning = plank([0.0, 0.0, 3.0]).angles([0.0, 0.0, 20.0]);
    assert!(turns(leaning, [0.0, 0.0, -5.0]) && !turns(leaning, [0.0, 0.0, 5.0]));
}

fn small_turns_do_not_add_up_to_sinking() {
    // Out here each of these turns deepens the overlap by less than a ULP.
    let (min, max) = ([699_000.0, -99.0, -99.0], [701_000.0, 99.0, 0.0]);
    let (mut on_polygons, mut on_a_box) =
        (cpu_world(&Mesh::cuboid(min, max).unwrap()), cpu_world(&Mesh::new()));
    on_a_box
        .add(Entity::at([700_000.0, 0.0, 0.0]).hull(Hull::custom([-99.0; 3], [99.0, 99.0, 0.0])))
        .unwrap();
    for world in [&mut on_polygons, &mut on_a_box] {
        let id = world.add(plank([700_000.0, 0.0, 12.0]).angles([0.0, 0.0, 20.0])).unwrap();
        let last = (0..100).map(|_| world.rotate(Rotate::by(id, [0.0, 0.0, 0.05])).unwrap()).last();
        assert_eq!(last.unwrap().angles, [0.0, 0.0, 20.0]);
    }
}
