use bevy_hullcast::{Blocked, Collision, Footing, Level, Platform, Traits};
use bevy_math::{Quat, Vec3};
use bevy_shape::Cuboid;
use bevy_transform::components::Transform;
use hullcast::{EventKind, Events};

use crate::{Game, STEPS_PER_SECOND};

#[test]
fn a_platform_carries_and_turns_its_rider() {
    let mut game = Game::with_floor();
    let deck = game.block(Platform, [4.0, 1.0, 4.0], [0.0, 0.5, 0.0]);
    let rider = game.person([1.0, 1.0, 0.0], Vec3::ZERO);
    game.run(1);
    assert_eq!(game.get::<Footing>(rider).ground.unwrap().entity, Some(deck));

    let left = Quat::from_rotation_y(90_f32.to_radians());
    game.set(deck, Transform::from_xyz(5.0, 3.5, 0.0).with_rotation(left));
    game.0.update();
    game.assert_at(rider, [5.0, 4.0, -1.0]);
    assert!(game.get::<Transform>(rider).rotation.angle_between(left) < 0.01);

    let thinner = game.mesh(Cuboid::new(4.0, 0.2, 4.0));
    game.set(deck, thinner);
    game.run(1);
    game.assert_at(rider, [5.0, 3.6, -1.0]);
    game.0.world_mut().despawn(deck);
    game.run(2);
    game.assert_at(rider, [5.0, 0.0, -1.0]);
}

#[test]
fn a_lift_stops_before_it_crushes_its_rider() {
    let mut game = Game::with_floor();
    game.block(Level, [9.0, 1.0, 9.0], [0.0, 5.5, 0.0]);
    let lift = game.block(Platform, [2.0, 1.0, 2.0], [0.0, 0.5, 0.0]);
    let rider = game.person([0.0, 1.0, 0.0], Vec3::ZERO);
    game.run(1);
    game.set(lift, Transform::from_xyz(0.0, 9.0, 0.0));
    let blocks = game.messages::<Blocked>(3);
    assert_eq!(Vec::from_iter(blocks.iter().map(|it| (it.platform, it.by))), [(lift, rider)]);
    game.assert_at(lift, [0.0, 2.75, 0.0]);
}

#[test]
fn a_pool_is_triggered_and_waded_through() {
    let mut game = Game::with_floor();
    let traits = Traits { passable: true, trigger_range: 1.5, events: Events::TRIGGER, group: 0 };
    let pool = game.block((Platform, traits), [2.0, 1.0, 2.0], [2.0, 0.0, 0.0]);
    let wader = game.person([0.0; 3], Vec3::X);
    let first = game.messages::<Collision>(2 * STEPS_PER_SECOND)[0];
    assert_eq!((first.kind, first.receiver, first.sender), (EventKind::Trigger, pool, Some(wader)));
    assert_eq!(game.get::<Footing>(wader).content, Some(pool));
    game.assert_at(wader, [2.0, 0.0, 0.0]);
}
