//! On slopes and stairs a walker goes as far as it is asked, that way, and on the ground.

use std::f32::consts::{FRAC_PI_2, TAU};

use hullcast::Mesh;
use hullcast::glam::{Vec2, Vec3, vec2, vec3};

use super::{Character, FLOOR, any_size, blocks, extruded, forward, usual_step};
use crate::scenes::{Dice, at_each_site, ground, mapped};

tests![
    across_a_slope,
    over_rough_ground_even_with_no_step_height,
    up_and_down_stairs_with_any_nose,
    up_stairs_that_someone_stands_on,
];

fn across_a_slope() {
    at_each_site(30, |dice| {
        let grade = dice.between(0.0, 45.0).to_radians().tan();
        let level = extruded(&[vec2(-9.0, -9.0 * grade), vec2(9.0, 9.0 * grade)]);
        let size = any_size(dice);
        let mut character = Character::standing(dice, &level, size, Vec3::Z);
        let heading = Vec2::from_angle(dice.between(0.0, TAU));
        let by = character.stride(dice, heading);
        character.assert_keeps_pace(by, 15, "out");
        character.assert_keeps_pace(-by, 30, "back");
    });
}

fn over_rough_ground_even_with_no_step_height() {
    at_each_site(20, |dice| {
        let cell = dice.between(0.3, 2.0);
        let heights = [(); 30].map(|()| [(); 30].map(|()| dice.between(0.0, 0.65 * cell)));
        let level = mapped(&ground(&heights, cell), |at| at - vec3(15.0, 15.0, 0.0) * cell);
        let size = any_size(dice);
        let mut character = Character::standing(dice, &level, size, Vec3::Z * 3.0);
        // Far from the origin, rounding itself makes steps.
        character.step_height = dice.one_in(2).then_some(character.frame.rounding * 0.5 - 5e-5);
        let heading = Vec2::from_angle(dice.between(0.0, TAU));
        let by = character.stride(dice, heading);
        let walks = ((10.0 * cell / by.length()) as usize).min(300);
        character.assert_keeps_pace(by, walks, &format!("cells of {cell}"));
    });
}

const STEPS: usize = 6;

/// From the foot of a riser at the origin to the start of its tread.
fn nose(dice: &mut Dice, riser: f32) -> Vec<Vec2> {
    let size = dice.between(0.005, 0.04).min(0.4 * riser);
    let arc = |from: i32, centre: Vec2| {
        (from..=4).map(move |part| {
            centre + Vec2::from_angle(-FRAC_PI_2 * part as f32 / 4.0).rotate(Vec2::NEG_X) * size
        })
    };
    let corners: Vec<_> = match dice.random.u32(..5) {
        0 => vec![vec2(0.0, riser)],
        1 => vec![vec2(0.0, riser - 1.5 * size), vec2(size, riser)],
        2 => vec![vec2(size, riser)],
        3 => arc(0, vec2(size, riser - size)).collect(),
        _ => arc(-4, vec2(0.0, riser - size)).collect(),
    };
    [vec![Vec2::ZERO], corners].concat()
}

fn stairs(dice: &mut Dice, riser: f32, tread: f32) -> Mesh {
    let starts = (0..STEPS).map(|step| vec2(tread, riser) * step as f32);
    let top = riser * STEPS as f32;
    if dice.one_in(3) {
        // Solid blocks, or open slabs.
        let thickness = dice.random.choice([0.03, 2.0]).unwrap();
        let slab = |at: Vec2| ([at.x, -18.0, at.y + riser - thickness], [18.0, 18.0, at.y + riser]);
        return blocks(&starts.map(slab).chain([FLOOR]).collect::<Vec<_>>());
    }
    let nose = nose(dice, riser);
    let steps = starts.flat_map(|start| nose.iter().map(move |&corner| start + corner));
    extruded(
        &[vec2(-18.0, 0.0)].into_iter().chain(steps).chain([vec2(18.0, top)]).collect::<Vec<_>>(),
    )
}

fn up_and_down_stairs_with_any_nose() {
    at_each_site(80, |dice| {
        let size = any_size(dice);
        let riser = dice.between(0.05, 0.65 * usual_step(size));
        let tread = riser * dice.between(1.1, 3.0);
        let level = stairs(dice, riser, tread);
        let mut character = Character::standing(dice, &level, size, vec3(-0.7, 0.0, 0.1));
        let heading = forward(dice);
        let by = character.stride(dice, heading);
        let walks = ((tread * STEPS as f32 + 1.0) / by.x).ceil() as usize;
        for (by, height) in [(by, riser * STEPS as f32), (-by, 0.0)] {
            character.assert_keeps_pace(by, walks, &format!("{riser} × {tread}"));
            assert!((character.feet.z - height).abs() <= character.frame.rounding);
        }
    });
}

fn up_stairs_that_someone_stands_on() {
    at_each_site(20, |dice| {
        let (size, level) = (any_size(dice), stairs(dice, 0.12, 0.28));
        let mut character = Character::standing(dice, &level, size, vec3(-0.7, 0.0, 0.1));
        let ahead = vec3(dice.between(1.0, 1.4), 0.0, 0.6);
        character.world.add(character.frame.actor(size, ahead)).unwrap();
        let by = character.stride(dice, Vec2::X);
        for _ in 0..(3.0 / by.x) as usize {
            assert!(character.go(by), "{character:?}");
        }
        let gap = ahead.x - character.feet.x - 2.0 * size.x;
        assert!(gap.abs() <= character.frame.rounding, "{gap}: {character:?}");
    });
}
