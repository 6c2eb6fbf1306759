//! Under a constant request, a walker that is blocked comes to rest.

use std::f32::consts::TAU;

use hullcast::Mesh;
use hullcast::glam::{Quat, Vec2, Vec3, vec3};

use super::{Character, any_size};
use crate::scenes::{Dice, at_each_site, ground, mapped};

tests![nobody_shakes_or_flickers_in_rubble];

/// A closed room with crags, tumbled blocks and furniture that has legs.
fn rubble(dice: &mut Dice) -> Mesh {
    let mut level = Mesh::cuboid([-4.0, -4.0, 0.0], [4.0, 4.0, 9.0]).unwrap();
    let roughness = dice.between(0.0, 1.5);
    let heights = [(); 12].map(|()| [(); 12].map(|()| dice.between(0.0, roughness)));
    level.append(&mapped(&ground(&heights, 0.75), |at| at - vec3(4.1, 4.1, 0.0))).unwrap();
    for _ in 0..40 {
        let half = Vec3::from_array([(); 3].map(|()| dice.between(0.15, 0.8).powi(2)));
        let centre = vec3(dice.between(-4.0, 4.0), dice.between(-4.0, 4.0), dice.between(0.0, 1.5));
        let turn = if dice.one_in(2) {
            dice.rotation()
        } else {
            Quat::from_rotation_z(dice.between(0.0, TAU))
        };
        level
            .append(&mapped(&Mesh::cuboid(-half, half).unwrap(), |at| centre + turn * at))
            .unwrap();
    }
    level
}

fn nobody_shakes_or_flickers_in_rubble() {
    at_each_site(30, |dice| {
        let (level, size) = (rubble(dice), any_size(dice));
        let start = vec3(dice.between(-3.0, 3.0), dice.between(-3.0, 3.0), 3.0);
        let mut character = Character::new(dice, &level, size, start);
        let heading = Vec2::from_angle(dice.between(0.0, TAU));
        let (by, fall) = (heading.extend(0.0) * dice.between(0.02, 0.3), dice.between(0.01, 0.2));
        let mut last = character.walk(by, fall);
        let rests = (0..20_000).any(|_| {
            let before = std::mem::replace(&mut last, character.walk(by, fall));
            (before.position, before.ground) == (last.position, last.ground)
        });
        assert!(rests && last.ground.is_some(), "{by}, {fall}: {last:?}, {character:?}");
        assert!((0..5).all(|_| character.walk(by, fall).position == last.position));
    });
}
