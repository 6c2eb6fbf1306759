//! Ground that sinks or rises, and ground that only steep faces make.

use hullcast::glam::{Quat, Vec2, Vec3, vec2, vec3};
use hullcast::{Entity, EntityId, Kind, Mesh};

use super::{Character, any_size, extruded};
use crate::scenes::{Dice, at_each_site, mapped};

tests![
    a_lift_that_is_set_lower_by_up_to_a_step_keeps_its_rider,
    a_lift_that_is_set_higher_by_under_a_radius_keeps_its_rider,
    a_door_that_is_set_on_by_under_a_radius_keeps_the_actor_before_it,
    a_jump_and_a_teleport_are_not_pulled_down,
    a_gully_is_stood_in_and_walked_along,
];

fn add_slab(character: &mut Character, min: Vec3, max: Vec3) -> EntityId {
    let Character { world, frame, .. } = character;
    let mesh =
        world.add_mesh(&Mesh::cuboid(min * frame.metre, max * frame.metre).unwrap()).unwrap();
    world.add(Entity::new(Kind::Map, mesh, frame.centre).angles([frame.pan, 0.0, 0.0])).unwrap()
}

fn on_a_lift(dice: &mut Dice) -> (Character, EntityId) {
    let size = any_size(dice);
    let mut character = Character::new(dice, &Mesh::new(), size, Vec3::Z * 0.1);
    let lift = add_slab(&mut character, vec3(-3.0, -3.0, -0.02), vec3(3.0, 3.0, 0.0));
    assert!(character.go_for(Vec3::ZERO, 0.5));
    (character, lift)
}

fn put(character: &mut Character, id: EntityId, at: Vec3) {
    let moved = character.world.entity(id).unwrap().position(character.frame.point(at));
    character.world.set(id, moved).unwrap();
}

fn ride(character: &mut Character, lift: EntityId, rise: f32) {
    for frame in 1..20 {
        put(character, lift, Vec3::Z * rise * frame as f32);
        assert!(character.go(Vec3::X * 0.02), "{rise}: {character:?}");
        let error = character.feet - vec3(0.02, 0.0, rise) * frame as f32;
        assert!(
            error.z.abs() <= character.frame.rounding && error.length() < 0.1,
            "{rise}: {character:?}"
        );
    }
}

fn a_lift_that_is_set_lower_by_up_to_a_step_keeps_its_rider() {
    at_each_site(20, |dice| {
        let (mut character, lift) = on_a_lift(dice);
        let sink = character.step() * dice.between(0.0, 0.98);
        ride(&mut character, lift, -sink);
        let too_far = character.feet.z - character.step() - 0.1;
        put(&mut character, lift, Vec3::Z * too_far);
        assert!(!character.go(Vec3::ZERO));
    });
}

fn a_lift_that_is_set_higher_by_under_a_radius_keeps_its_rider() {
    at_each_site(20, |dice| {
        let (mut character, lift) = on_a_lift(dice);
        let rise = character.size.y * dice.between(0.0, 0.9);
        ride(&mut character, lift, rise);
    });
}

fn a_door_that_is_set_on_by_under_a_radius_keeps_the_actor_before_it() {
    at_each_site(20, |dice| {
        let (size, level) = (any_size(dice), extruded(&[vec2(-18.0, 0.0), vec2(18.0, 0.0)]));
        let mut character = Character::standing(dice, &level, size, vec3(0.6, 0.0, 0.1));
        let door = add_slab(&mut character, vec3(-0.02, -2.0, 0.01), vec3(0.0, 2.0, 2.5));
        let speed = size.x * dice.between(0.1, 0.9);
        for frame in 1..30 {
            put(&mut character, door, Vec3::X * speed * frame as f32);
            assert!(character.go(Vec3::NEG_X * 0.01));
            let gap = character.feet.x - size.x - speed * frame as f32;
            assert!(gap >= -character.frame.rounding, "{speed}: {character:?}");
        }
    });
}

fn a_jump_and_a_teleport_are_not_pulled_down() {
    at_each_site(10, |dice| {
        let (mut character, _) = on_a_lift(dice);
        if dice.one_in(2) {
            character.walk(Vec3::Z * 0.1, 0.0);
        } else {
            let id = character.id;
            put(&mut character, id, Vec3::Z * 0.1);
        }
        assert!(character.walk(Vec3::ZERO, 0.03).ground.is_none());
        assert!((character.feet.z - 0.07).abs() <= character.frame.rounding);
    });
}

fn a_gully_is_stood_in_and_walked_along() {
    at_each_site(30, |dice| {
        let [left, right] = [(); 2].map(|()| 4.0 / dice.between(48.0, 75.0).to_radians().tan());
        let tilt =
            Quat::from_rotation_x(if dice.one_in(2) { 0.0 } else { dice.between(-0.4, 0.4) });
        let level =
            mapped(&extruded(&[vec2(-left, 4.0), Vec2::ZERO, vec2(right, 4.0)]), |at| tilt * at);
        let size = any_size(dice);
        let mut character = Character::new(dice, &level, size, vec3(0.2, 0.0, 3.0));
        assert!(character.go_for(Vec3::ZERO, 2.0), "{character:?}");
        let rest = character.feet;
        assert!(
            (0..10).all(|_| character.go(Vec3::ZERO)) && character.feet == rest,
            "{character:?}"
        );

        let by = character.stride(dice, Vec2::Y).clamp_length_max(0.2);
        for by in [by, -by] {
            let from = character.feet;
            assert!((0..10).all(|_| character.go(by)), "{by}, {tilt}: {character:?}");
            assert!(
                (character.feet - from).dot(by) > 7.0 * by.length_squared(),
                "{by}, {tilt}: {character:?}"
            );
        }
    });
}
