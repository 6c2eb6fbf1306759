use bevy_hullcast::{Actor, Collision, Collisions, Footing, Level, Traits, Walker};
use bevy_math::{Quat, Vec3, Vec3Swizzles};
use bevy_mesh::{Mesh, MeshBuilder, Meshable, VertexAttributeValues};
use bevy_shape::Plane3d;
use bevy_transform::components::Transform;
use hullcast::{EventKind, Events, Trace};

use crate::{Game, STEPS_PER_SECOND};

fn hills(x: f32, z: f32) -> f32 {
    (x / 4.0).sin() * (z / 5.0).cos()
}

#[test]
fn a_thousand_actors_walk_over_a_mesh() {
    let mut ground = Plane3d::default().mesh().size(80.0, 80.0).subdivisions(159).build();
    let Some(VertexAttributeValues::Float32x3(corners)) =
        ground.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    else {
        unreachable!()
    };
    corners.iter_mut().for_each(|[x, y, z]| *y = hills(*x, *z));
    let mut game = Game::empty();
    let ground = game.mesh(ground);
    game.spawn((Level, ground));

    // The two halves walk through each other.
    let starts = Vec::from_iter((0..1000_u16).map(|n| {
        let (x, z) = (f32::from(n / 25) - 19.5, f32::from(n % 25) * 1.5 - 18.0);
        Vec3::new(x, 1.5, z + 0.15 * x.signum())
    }));
    let heading = |start: &Vec3| Vec3::X * -start.x.signum();
    let people =
        Vec::from_iter(starts.iter().map(|at| game.person(at.to_array(), heading(at) * 1.3)));
    game.run(5);

    let ends = Vec::from_iter(people.iter().map(|&person| game.position(person)));
    for (number, (start, end)) in starts.iter().zip(&ends).enumerate() {
        assert!((end - start).dot(heading(start)) > 4.0, "{start} got to {end}");
        assert!((end.y - hills(end.x, end.z)).abs() < 0.02, "{end} is off the ground");
        assert!(game.get::<Footing>(people[number]).ground.is_some());
        assert!(ends[..number].iter().all(|other| other.xz().distance(end.xz()) > 0.399));
    }
    assert!(starts.iter().zip(&ends).any(|(start, end)| (start.z - end.z).abs() > 0.03));
}

#[test]
fn a_person_climbs_a_kerb_and_stops_at_a_wall() {
    let mut game = Game::with_floor();
    game.block(Level, [8.0, 0.2, 8.0], [5.0, 0.1, 0.0]);
    game.block(Level, [1.0, 3.0, 8.0], [3.5, 1.5, 0.0]);
    let person = game.person([0.0; 3], Vec3::X * 1.3);
    game.run(4);
    game.assert_at(person, [2.8, 0.2, 0.0]);
}

#[test]
fn a_jump_has_its_height_unless_a_ceiling_ends_it() {
    let mut game = Game::with_floor();
    game.block(Level, [2.0, 1.0, 2.0], [5.0, 2.5, 0.0]);
    let jumpers = [0.0, 5.0].map(|x| game.person([x, 0.0, 0.0], Vec3::ZERO));
    game.run(1);
    jumpers
        .iter()
        .for_each(|&it| game.set(it, Walker { vertical_speed: 5.0, ..Walker::default() }));

    let (mut highest, mut steps_aloft) = ([0.0_f32; 2], [0; 2]);
    for _ in 0..2 * STEPS_PER_SECOND {
        game.0.update();
        for (n, &jumper) in jumpers.iter().enumerate() {
            highest[n] = highest[n].max(game.position(jumper).y);
            steps_aloft[n] += usize::from(game.get::<Footing>(jumper).ground.is_none());
        }
    }
    assert!((highest[0] - 1.27).abs() < 0.05 && (highest[1] - 0.25).abs() < 0.01, "{highest:?}");
    assert!(steps_aloft[0] > 55 && steps_aloft[1] < 22, "{steps_aloft:?}");
    game.assert_at(jumpers[0], [0.0; 3]);
}

#[test]
fn an_actor_turns_and_is_put_elsewhere() {
    let mut game = Game::with_floor();
    let actor = game.spawn((Actor::default(), Walker { turn_rate: 90.0, ..Walker::default() }));
    game.run(1);
    assert!(
        game.get::<Transform>(actor).rotation.angle_between(Quat::from_rotation_y(1.571)) < 0.01
    );

    let elsewhere = Transform::from_xyz(3.0, 1.0, 4.0).with_rotation(Quat::from_rotation_y(-2.0));
    game.set(actor, (elsewhere, Walker::default()));
    game.run(1);
    game.assert_at(actor, [3.0, 0.0, 4.0]);
    assert_eq!(game.get::<Transform>(actor).rotation, elsewhere.rotation);
}

#[test]
fn a_bump_is_a_message_and_a_despawned_actor_is_out_of_the_way() {
    let mut game = Game::with_floor();
    let (runner, idler) =
        (game.person([0.0; 3], Vec3::X), game.person([1.0, 0.0, 0.0], Vec3::ZERO));
    game.set(idler, Traits { events: Events::IMPACT, ..Traits::default() });
    let bump = game.messages::<Collision>(STEPS_PER_SECOND)[0];
    assert_eq!((bump.kind, bump.receiver, bump.sender), (EventKind::Impact, idler, Some(runner)));
    assert!(bump.normal.unwrap().abs_diff_eq(Vec3::NEG_X, 1e-6));

    let collisions = game.0.world().resource::<Collisions>();
    let ray = Trace::ray(Vec3::new(5.0, 1.0, 0.0), Vec3::Y);
    let hit = collisions.world().trace(ray).unwrap().hit.unwrap();
    assert_eq!(collisions.entity_of(hit.contact.entity.unwrap()), Some(idler));

    game.0.world_mut().despawn(idler);
    game.run(1);
    game.assert_at(runner, [1.6, 0.0, 0.0]);
}
