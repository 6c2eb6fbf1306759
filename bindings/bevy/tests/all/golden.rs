//! Replays the command's crowd through components, in its own units and with z up.

use std::time::Duration;

use bevy_asset::RenderAssetUsages;
use bevy_ecs::prelude::*;
use bevy_hullcast::{Actor, Collisions, Level, Platform, Traits, Walker};
use bevy_math::Vec3;
use bevy_mesh::{Mesh, PrimitiveTopology};
use bevy_time::{Fixed, Time, Virtual};
use bevy_transform::components::Transform;
use hullcast::demo::crowd::{Recording, checksum};
use hullcast::demo::fixtures::cube;
use hullcast::{Hull, Settings, World};

use crate::Game;

fn mesh_of(mesh: &hullcast::Mesh) -> Mesh {
    let corners: Vec<[f32; 3]> =
        mesh.triangles().iter().flatten().map(|at| at.to_array()).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}

fn vector(vector: hullcast::glam::Vec3) -> Vec3 {
    vector.to_array().into()
}

fn collisions(game: &mut Game) -> Mut<'_, Collisions> {
    game.0.world_mut().resource_mut()
}

#[test]
fn the_crowd_has_its_golden_checksum() {
    let Recording { level, fixtures, spots, steps } = Recording::golden().unwrap();
    let mut game = Game::empty();
    // With steps of a second, a velocity is a stride, bit for bit.
    game.0
        .insert_resource(Collisions::new(Settings::default()).unwrap())
        .insert_resource(Time::<Fixed>::from_seconds(1.0))
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_secs(1)));

    let level = game.mesh(mesh_of(&level));
    game.spawn((Level, level));
    let cube = cube().unwrap();
    let any_mesh = World::new(&cube).unwrap().add_mesh(&cube).unwrap();
    let cube = game.mesh(mesh_of(&cube));
    let platforms = Vec::from_iter(fixtures.iter().map(|fixture| {
        let hullcast::Entity { position, scale, passable, group, trigger_range, events, .. } =
            fixture.entity(any_mesh);
        let transform = Transform::from_translation(vector(position)).with_scale(vector(scale));
        let traits = Traits { passable, group, trigger_range, events };
        game.spawn((Platform, cube.clone(), transform, traits))
    }));
    let ball = Actor { hull: Hull::Narrow, round: false, ..Actor::default() };
    let spawn = |&spot| game.spawn((ball, Transform::from_translation(vector(spot))));
    let actors = Vec::from_iter(spots.iter().map(spawn));

    collisions(&mut game).gravity = 0.0;
    game.0.update();
    // The recorded falls are left out: the plugin's own gravity must come to the same.
    collisions(&mut game).gravity = 1.0;
    collisions(&mut game).terminal_speed = 16.0;
    for step in steps {
        collisions(&mut game).seed = step.seed;
        for (&platform, top) in platforms.iter().zip(step.tops) {
            game.set(platform, game.get::<Transform>(platform).with_translation(vector(top)));
        }
        for (&actor, order) in actors.iter().zip(step.orders) {
            let mut walker = game.0.world_mut().get_mut::<Walker>(actor).unwrap();
            (walker.velocity, walker.turn_rate) = (vector(order.stride), order.turn);
        }
        game.0.update();
    }

    let ours = checksum(actors.iter().map(|&actor| game.position(actor).into()));
    let golden = (include_str!("../../../../tests/all/command_line.rs").lines())
        .find_map(|line| line.strip_prefix("const GOLDEN: &str = \"")?.strip_suffix("\";"));
    assert_eq!(Some(format!("{ours:016x}").as_str()), golden);
}
