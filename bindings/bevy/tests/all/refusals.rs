use bevy_asset::RenderAssetUsages;
use bevy_ecs::prelude::*;
use bevy_hullcast::{Actor, Level, Platform, Refused, Walker};
use bevy_math::Vec3;
use bevy_mesh::{Mesh, PrimitiveTopology};
use bevy_transform::components::Transform;

use crate::Game;

#[test]
fn each_bad_entity_is_named_and_the_others_go_on() {
    let mut game = Game::with_floor();
    let good = game.person([0.0; 3], Vec3::X);
    let lines = game.mesh(Mesh::new(PrimitiveTopology::LineList, RenderAssetUsages::default()));
    let aside = Transform::from_xyz(0.0, 0.0, 5.0);
    let bad = [
        (game.person([0.0, 0.0, 9.0], Vec3::NAN), "absolute has the value NaN"),
        (game.person([2e6, 0.0, 0.0], Vec3::X), "position has the value 2000000"),
        (game.spawn((Actor::upright(-1.0, 2.0), aside)), "inverted"),
        (game.spawn((Actor::upright(0.0, 2.0), aside)), "needs radii"),
        (game.spawn((Actor::default(), aside, ChildOf(good))), "has a parent"),
        (game.spawn((Level, lines.clone())), "its mesh cannot be read"),
        (game.spawn((Platform, lines)), "its mesh cannot be read"),
        (game.block(Level, [1.0; 3], [f32::NAN; 3]), "NaN"),
        (game.block(Platform, [1.0; 3], [f32::INFINITY; 3]), "position has the value inf"),
    ];
    let refusals = game.messages::<Refused>(1);
    assert_eq!(refusals.len(), bad.len());
    for (entity, words) in bad {
        let cause = refusals.iter().find(|it| it.entity == entity).unwrap().cause.to_string();
        assert!(cause.contains(words), "{cause}");
    }
    game.run(1);
    game.assert_at(good, [65.0 / 64.0, 0.0, 0.0]);

    let (stalled, _) = bad[0];
    game.set(stalled, Walker { velocity: Vec3::X, ..Walker::default() });
    game.run(1);
    game.assert_at(stalled, [1.0, 0.0, 9.0]);
}

#[test]
fn a_platform_that_is_sent_nowhere_stays() {
    let mut game = Game::with_floor();
    let lift = game.block(Platform, [1.0; 3], [1.0, 2.0, 3.0]);
    game.0.update();
    game.set(lift, Transform::from_translation(Vec3::NAN));
    assert_eq!(Vec::from_iter(game.messages::<Refused>(3).iter().map(|it| it.entity)), [lift]);
    game.assert_at(lift, [1.0, 2.0, 3.0]);
}
