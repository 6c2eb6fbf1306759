//! Steps, ledges and drops count from the feet, and a step needs a tread.

use hullcast::glam::{Vec2, Vec3, vec2, vec3};
use hullcast::{Entity, Walk};

use super::{Character, FLOOR, GRAVITY, PERSON, any_size, blocks, extruded, forward, usual_step};
use crate::scenes::{Dice, at_each_site, cpu_world, with_floor};

tests![
    a_hop_mounts_only_what_it_brings_within_a_step,
    nobody_hangs_from_an_edge,
    a_drop_of_more_than_a_step_is_a_fall,
    a_wall_with_narrow_ledges_is_neither_climbed_nor_stood_on,
    a_tall_steep_slope_is_not_climbed_by_hops,
    the_default_step_suits_a_ball_and_a_person,
    a_walker_that_is_put_in_place_each_frame_still_climbs,
];

/// At the top of a ledge of this height that covers x > 0, or on the floor before it.
fn at_a_ledge(dice: &mut Dice, height: impl Fn(&mut Dice, f32) -> f32, x: f32) -> (Character, f32) {
    let size = any_size(dice);
    let step = dice.between(0.05, 0.7 * size.y);
    let height = height(dice, step);
    let level = blocks(&[FLOOR, ([0.0, -18.0, -0.5], [18.0, 18.0, height])]);
    let mut character = Character::standing(dice, &level, size, vec3(x, 0.0, height + 0.1));
    character.step_height = Some(step);
    (character, height)
}

fn a_hop_mounts_only_what_it_brings_within_a_step() {
    at_each_site(40, |dice| {
        let (mut character, height) =
            at_a_ledge(dice, |dice, step| step + dice.between(0.15, 0.7), -0.6);
        let by = character.stride(dice, Vec2::X);
        character.go_for(by, 1.3);
        let (lacking, reaches) = (height - character.step(), dice.one_in(2));
        let apex = if reaches { lacking + 0.25 } else { dice.between(0.01, lacking - 0.05) };
        character.rising = (2.0 * GRAVITY * apex).sqrt();
        let by = by.clamp_length(character.seconds, 4.0 * character.seconds);
        assert!(character.go_for(by, 2.0));
        let expected = if reaches { height } else { 0.0 };
        assert!(
            (character.feet.z - expected).abs() <= character.frame.rounding,
            "{apex} of {height}: {character:?}"
        );
    });
}

fn nobody_hangs_from_an_edge() {
    at_each_site(40, |dice| {
        let (mut character, height) = at_a_ledge(dice, |_, _| 2.5, 0.1);
        let beyond = character.size.x * dice.between(0.2, 1.0);
        let by = Vec3::NEG_X * (0.1 + beyond) / 8.0;
        (0..8).for_each(|_| _ = character.go(by));
        assert!(character.go_for(Vec3::ZERO, 3.0), "{character:?}");
        let (below, rounding) = (height - character.feet.z, character.frame.rounding);
        assert!(
            below <= character.step() + rounding || character.feet.z <= rounding,
            "{character:?}"
        );
    });
}

fn a_drop_of_more_than_a_step_is_a_fall() {
    at_each_site(60, |dice| {
        let is_step = dice.one_in(3);
        let height = |dice: &mut Dice, step: f32| {
            if is_step {
                step * dice.between(0.3, 0.99)
            } else {
                step * dice.between(1.0, 3.0) + 0.08
            }
        };
        let (mut character, height) = at_a_ledge(dice, height, 0.3);
        let heading = -forward(dice);
        let by = character.stride(dice, heading).clamp_length_max(0.2);
        let falls = (0..(1.0 / -by.x) as usize + 1).filter(|_| !character.go(by)).count();
        assert_eq!(falls == 0, is_step, "{height}, {by}: {character:?}");
    });
}

fn a_wall_with_narrow_ledges_is_neither_climbed_nor_stood_on() {
    at_each_site(30, |dice| {
        let size = any_size(dice);
        let riser = dice.between(0.06, usual_step(size));
        let ledge = dice.between(0.0, 0.03_f32.min(0.3 * riser));
        let course = |row: u8| {
            let row = f32::from(row);
            ([row * ledge, -18.0, row * riser], [18.0, 18.0, (row + 1.0) * riser])
        };
        let rows = (4.0 / riser) as u8;
        let level = blocks(&(0..rows).map(course).chain([FLOOR]).collect::<Vec<_>>());
        let start = vec3(2.0 * ledge / riser - size.x, 0.0, 2.0);
        let mut character = Character::new(dice, &level, size, start);
        let heading = forward(dice);
        let by = character.stride(dice, heading).clamp_length_max(4.0 * character.seconds);
        character.go_for(by, 1.5);
        for _ in 0..60 {
            let is_down = character.go(by) && character.feet.z <= character.frame.rounding;
            assert!(is_down, "{riser} × {ledge}, {by}: {character:?}");
        }
    });
}

fn a_tall_steep_slope_is_not_climbed_by_hops() {
    at_each_site(20, |dice| {
        let run = 9.0 / dice.between(47.0, 85.0).to_radians().tan();
        let level = extruded(&[vec2(-18.0, 0.0), Vec2::ZERO, vec2(run, 9.0)]);
        let size = any_size(dice);
        let mut character = Character::standing(dice, &level, size, vec3(-0.6, 0.0, 0.1));
        let by = character.stride(dice, Vec2::X);
        for _ in 0..(3.0 / character.seconds) as usize {
            if character.go(by) {
                assert!(character.feet.z <= character.frame.rounding, "{by}: {character:?}");
                character.rising = (2.0 * GRAVITY * 0.3).sqrt();
            }
            assert!(character.feet.z < 0.35, "{by}: {character:?}");
        }
    });
}

fn the_default_step_suits_a_ball_and_a_person() {
    let person = hullcast::Hull::custom(vec3(-8.0, -8.0, -28.8), vec3(8.0, 8.0, 28.8));
    let hulls = [(hullcast::Hull::Narrow, 12.0, 12.01), (person, 0.35 * 32.0, 0.36 * 32.0)];
    for (hull, climbed, too_high) in hulls {
        for (height, pan) in [(climbed, 0.0), (too_high, 0.0), (climbed, 45.0), (too_high, 45.0)] {
            let mut world = cpu_world(&with_floor(&[([0.0, -99.0, 0.0], [999.0, 99.0, height])]));
            let id = world
                .add(Entity::at([-40.0, 0.0, 30.0]).hull(hull).angles([pan, 0.0, 0.0]))
                .unwrap();
            let walk = Walk::new(id).absolute(Vec3::X).fall(5.0);
            let end = (0..80).map(|_| world.walk(walk).unwrap().position).last().unwrap();
            assert_eq!(end.x > 0.0, height == climbed, "{hull:?} at {height}");
        }
    }
}

/// As a game does that corrects positions over a network.
fn a_walker_that_is_put_in_place_each_frame_still_climbs() {
    at_each_site(10, |dice| {
        let profile = [(-18.0, 0.0), (0.0, 0.0), (0.0, 0.15), (0.02, 0.2), (18.0, 0.2)];
        let level = extruded(&profile.map(Vec2::from));
        let mut character = Character::standing(dice, &level, PERSON, vec3(-0.4, 0.0, 0.1));
        for _ in 0..40 {
            assert!(character.go(Vec3::X * 0.02), "{character:?}");
            let own = character.world.entity(character.id).unwrap();
            character.world.set(character.id, own.position(Vec3::ZERO)).unwrap();
            character.world.set(character.id, own).unwrap();
        }
        assert!(character.feet.x > 0.3, "{character:?}");
    });
}
