use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_hullcast::{Collisions, Level};
use bevy_math::Vec3;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_shape::Cuboid;
use bevy_transform::components::Transform;

use crate::Game;

#[test]
fn nobody_falls_while_a_scene_loads() {
    let mut game = Game::empty();
    let scene =
        game.spawn((Level, Transform::from_xyz(0.0, 1.0, 0.0).with_scale(Vec3::splat(2.0))));
    let person = game.person([0.0, 9.0, 0.0], Vec3::ZERO);
    game.run(1);
    let handle = game.0.world().resource::<Assets<Mesh>>().reserve_handle();
    game.spawn((ChildOf(scene), Mesh3d(handle.clone()), Transform::from_xyz(0.0, 1.0, 0.0)));
    game.run(1);
    assert!(!game.0.world().resource::<Collisions>().is_ready());
    game.assert_at(person, [0.0, 9.0, 0.0]);

    let slab = Cuboid::new(9.0, 1.0, 9.0).into();
    game.0.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, slab).unwrap();
    game.run(2);
    game.assert_at(person, [0.0, 4.0, 0.0]);
}

#[test]
fn the_level_follows_its_meshes() {
    let mut game = Game::with_floor();
    let table = game.block(Level, [2.0, 2.0, 2.0], [0.0, 1.0, 0.0]);
    let person = game.person([0.0, 2.0, 0.0], Vec3::ZERO);
    game.run(1);
    game.assert_at(person, [0.0, 2.0, 0.0]);

    let handle = game.0.world().get::<Mesh3d>(table).unwrap().id();
    let lower = Mesh::from(Cuboid::new(2.0, 1.0, 2.0)).with_duplicated_vertices();
    game.0.world_mut().resource_mut::<Assets<Mesh>>().insert(handle, lower).unwrap();
    game.run(1);
    game.assert_at(person, [0.0, 1.5, 0.0]);

    game.0.world_mut().despawn(table);
    game.run(1);
    game.assert_at(person, [0.0; 3]);
}
