//! Whoever is in the way of a driven entity is pushed, and never crushed.

use hullcast::glam::{Quat, Vec2, Vec3, vec3};
use hullcast::{Drive, Entity, EventKind, Fault, Kind, Mesh, Subject};

use super::{Works, any_frames, shares};
use crate::characters::{FLOOR, PERSON, any_size, blocks};
use crate::scenes::{Dice, HOME, at_each_site, cpu_world, floor, mapped};

tests![
    a_row_is_pushed_along_and_each_gets_an_impact,
    a_row_against_a_wall_ends_the_drive,
    a_press_stops_on_its_victim,
    a_door_sweeps_an_actor_before_it_at_any_speed,
    an_actor_slides_along_a_slanted_wall,
    a_crowd_is_never_pressed_into_anything,
    the_slowest_drive_does_not_creep_through,
    actors_that_overlap_do_not_stop_a_drive,
    scenery_does_not_stop_it_and_a_passable_one_moves_nobody,
    a_bad_drive_is_named_and_nothing_moves,
];

/// A thin wall whose front is at x = 0.
fn blade(dice: &mut Dice, level: &Mesh) -> Works {
    Works::new(dice, level, [-0.1, -4.0, 0.01], [0.0, 4.0, 2.5])
}

fn a_row_is_pushed_along_and_each_gets_an_impact() {
    at_each_site(8, |dice| {
        let (mut works, size) = (blade(dice, &blocks(&[FLOOR])), any_size(dice));
        let row =
            [0.6, 1.7, 2.8, 3.9].map(|x| works.add_standing(size, vec3(x, 0.1 * x * size.x, 0.0)));
        let aside = works.add_standing(size, vec3(2.0, 6.0, 0.0));
        let results: Vec<_> = shares(any_frames(dice))
            .map(|share| works.drive(Vec3::X * 9.0 * share, [0.0; 3]))
            .collect();
        assert!(results.iter().all(|result| result.contact.is_none()));
        for (actor, place) in row.into_iter().zip([1.0, 3.0, 5.0, 7.0]) {
            let error = (works.feet(actor).x - (9.0 + place * size.x)).abs();
            assert!(error < 64.0 * works.frame.rounding, "{error}");
        }
        assert!((works.feet(aside).x - 2.0).abs() < works.frame.rounding);
        works.assert_all_clear(&row);
        if results.len() <= 60 {
            let events = &results.last().unwrap().events;
            let got: Vec<_> =
                events.iter().map(|one| (one.kind, one.receiver, one.sender)).collect();
            assert_eq!(got, row.map(|actor| (EventKind::Impact, actor, Some(works.block))));
            let back = works.frame.vector(Vec3::NEG_X).normalize();
            assert!(
                events.iter().all(|one| one.normal.unwrap().distance(back) < 0.01),
                "{events:?}"
            );
        }
    });
}

fn a_row_against_a_wall_ends_the_drive() {
    at_each_site(6, |dice| {
        let level = blocks(&[FLOOR, ([6.0, -9.0, 0.0], [6.01, 9.0, 3.0])]);
        let (mut works, size) = (blade(dice, &level), any_size(dice));
        let row = [0.6, 1.7, 2.8].map(|x| works.add_standing(size, Vec3::X * x));
        let far = dice.between(6.0, 300.0);
        let mut last = None;
        for share in shares(any_frames(dice).min(30)) {
            last = works.drive(Vec3::X * far * share, [0.0; 3]).blocked_by();
            works.assert_all_clear(&row);
        }
        assert_eq!(last, Some(row[2]));
        let error = (works.feet(works.block).x - (6.0 - 6.0 * size.x)).abs();
        assert!(error < 64.0 * works.frame.rounding, "{error}");
    });
}

fn a_press_stops_on_its_victim() {
    at_each_site(8, |dice| {
        let mut works = Works::new(dice, &blocks(&[FLOOR]), [-3.0, -3.0, 2.5], [3.0, 3.0, 2.6]);
        let size = any_size(dice);
        let victim = works.add_standing(size, Vec3::X);
        let depth = dice.between(2.5, 200.0);
        let results: Vec<_> = shares(any_frames(dice))
            .map(|share| works.drive(Vec3::Z * -depth * share, [0.0; 3]))
            .collect();
        let last = results.last().unwrap();
        assert_eq!((last.blocked_by(), last.events.len()), (Some(victim), 1));
        let error = (works.feet(works.block).z - (2.0 * size.y - 2.5)).abs();
        assert!(error < 16.0 * works.frame.rounding, "{error}");
        assert!(works.feet(victim).distance(Vec3::X) < 16.0 * works.frame.rounding);
        works.assert_all_clear(&[victim]);
    });
}

fn a_door_sweeps_an_actor_before_it_at_any_speed() {
    at_each_site(12, |dice| {
        let mut works = Works::new(dice, &blocks(&[FLOOR]), [0.0, -0.03, 0.01], [9.0, 0.03, 2.5]);
        let size = any_size(dice);
        let actor = works.add_standing(size, vec3(dice.between(0.8, 1.5), 0.7, 0.0));
        let pan = dice.between(50.0, 120.0);
        for share in shares(any_frames(dice)) {
            assert_eq!(works.drive(Vec3::ZERO, [pan * share, 0.0, 0.0]).contact, None);
            works.assert_all_clear(&[actor]);
            let seen = Quat::from_rotation_z(-(pan * share).to_radians()) * works.feet(actor);
            assert!(seen.y > 0.9 * size.x && seen.z.abs() < 0.02, "{seen} at {share}");
        }
    });
}

fn an_actor_slides_along_a_slanted_wall() {
    at_each_site(8, |dice| {
        let turn = Quat::from_rotation_z(dice.between(30.0, 70.0).to_radians());
        let wall = blocks(&[([-9.0, -0.1, 0.0], [9.0, 0.0, 3.0])]);
        let mut level = mapped(&wall, |at| turn * at + Vec3::X * 2.0);
        level.append(&blocks(&[FLOOR])).unwrap();
        let mut works = Works::new(dice, &level, [-0.1, -9.0, 0.01], [0.0, 9.0, 2.5]);
        let size = any_size(dice);
        let actor = works.add_standing(size, Vec3::X * 0.6);
        for share in shares(any_frames(dice)) {
            assert_eq!(works.drive(Vec3::X * 3.0 * share, [0.0; 3]).contact, None);
            works.assert_all_clear(&[actor]);
        }
        assert!(works.feet(actor).x > 3.0 && works.feet(actor).y > 0.5);
    });
}

fn a_crowd_is_never_pressed_into_anything() {
    let verdicts = std::cell::RefCell::new([0; 2]);
    at_each_site(4, |dice| {
        let mut level = Mesh::cuboid([-5.0, -5.0, 0.0], [5.0, 5.0, 4.0]).unwrap();
        level.append(&blocks(&[([2.0, 2.0, 0.0], [2.5, 2.5, 4.0])])).unwrap();
        let mut works = Works::new(dice, &level, [-1.5, -0.2, 0.1], [1.5, 0.2, 1.0]);
        let spots =
            (0..24).map(|n| vec3((n % 6) as f32 * 1.3 - 4.3, [-3.0, -1.3, 1.2, 3.6][n / 6], 0.0));
        let crowd: Vec<_> = spots.map(|spot| works.add_standing(any_size(dice), spot)).collect();
        let (mut at, mut angles) = (Vec3::ZERO, Vec3::ZERO);
        for _ in 0..12 {
            let haste = dice.random.choice([0.03, 0.3, 1.0]).unwrap();
            at = at.lerp(dice.direction() * vec3(5.0, 5.0, 1.0), haste);
            angles += dice.direction() * vec3(120.0, 20.0, 20.0) * haste;
            let result = works.drive(at, angles.into());
            verdicts.borrow_mut()[usize::from(result.contact.is_some())] += 1;
            works.assert_all_clear(&crowd);
            let is_inside =
                |feet: Vec3| feet.truncate().abs().max_element() < 5.0 && feet.z > -0.01;
            assert!(crowd.iter().all(|&actor| is_inside(works.feet(actor))));
        }
    });
    let [free, blocked] = verdicts.take();
    assert!(free > blocked && blocked > 0, "{free} and {blocked}");
}

fn the_slowest_drive_does_not_creep_through() {
    at_each_site(2, |dice| {
        let mut works = blade(dice, &blocks(&[FLOOR]));
        let actor = works.add_standing(PERSON, Vec3::X * 0.3);
        let crawl = dice.step() / works.frame.metre;
        for frame in 0..1000 {
            works.drive(Vec3::X * (0.05 + crawl * frame as f32), [0.0; 3]);
        }
        works.assert_all_clear(&[actor]);
    });
}

fn actors_that_overlap_do_not_stop_a_drive() {
    at_each_site(4, |dice| {
        let mut works = blade(dice, &blocks(&[FLOOR]));
        let ball = |x| works.frame.actor(Vec2::splat(0.5), vec3(x, 0.0, 0.01));
        let heap = [0.4, 0.4, 0.7, 1.0].map(ball).map(|actor| works.world.add(actor).unwrap());
        assert_eq!(works.drive(Vec3::X * 5.0, [0.0; 3]).contact, None);
        assert!(heap.iter().all(|&actor| works.feet(actor).x > 5.39));
    });
}

fn scenery_does_not_stop_it_and_a_passable_one_moves_nobody() {
    let mut works = blade(&mut Dice::new(0, HOME), &blocks(&[FLOOR, ([1.0; 3], [2.0; 3])]));
    let cube = works.world.add_mesh(&Mesh::cuboid([-9.0; 3], [9.0; 3]).unwrap()).unwrap();
    let scenery = Entity::new(Kind::Map, cube, works.frame.point(vec3(3.0, 0.0, 1.0)));
    let id = works.world.add(scenery).unwrap();
    assert_eq!(works.drive(Vec3::X * 5.0, [0.0; 3]).contact, None);
    assert_eq!(works.world.entity(id), Ok(scenery));

    let actor = works.add_standing(PERSON, Vec3::X * 7.0);
    let before = works.feet(actor);
    works.world.set(works.block, works.world.entity(works.block).unwrap().passable()).unwrap();
    assert_eq!(works.drive(Vec3::X * 9.0, [0.0; 3]).events, []);
    assert_eq!(works.feet(actor), before);
}

fn a_bad_drive_is_named_and_nothing_moves() {
    let mut world = cpu_world(&floor());
    let [good, other, gone] = [(); 3].map(|()| world.add(Entity::at([0.0, 0.0, 99.0])).unwrap());
    world.remove(gone).unwrap();
    let first = Drive::new(good).to([50.0, 0.0, 99.0]);
    for (bad, cause) in [
        (Drive::new(other).to([f32::NAN, 0.0, 0.0]), "position"),
        (Drive::new(other).to([2e6, 0.0, 0.0]), "position"),
        (Drive::new(other).facing([f32::INFINITY, 0.0, 0.0]), "angles"),
        (Drive::new(other).facing(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)), "quaternion"),
        (Drive::new(gone), &Fault::StaleEntity(gone).to_string()),
        (first, &Fault::MovedTwice(0).to_string()),
    ] {
        let error = world.drive_batch(&[first, bad]).unwrap_err().to_string();
        assert!(error.contains(&Subject::Drive(1).to_string()) && error.contains(cause), "{error}");
        assert_eq!(world.entity(good).unwrap().position.x, 0.0);
    }
}
