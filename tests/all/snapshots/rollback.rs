//! After a restore, the same calls give what they gave in a world that was never restored.

use hullcast::demo::drills::Drill;
use hullcast::embed::Capacity;
use hullcast::glam::Vec3;
use hullcast::{Backend, Entity, Fault, Mesh, Settings, Snapshot, Walk, World};

use super::game::{Game, level, world};
use crate::embedding::host::Host;
use crate::scenes::{Dice, HOME, assert_same_bits};

tests![
    jumps_back_and_forth_replay_bit_for_bit,
    so_they_do_on_the_gpu,
    a_saved_game_goes_on_in_a_new_world,
    a_crowd_in_a_door_replays,
    handles_are_as_they_were,
    the_checksum_sees_every_change,
    an_embedded_engine_rolls_back_what_the_gpu_has_moved,
];

/// The state before each frame, and what that frame tells.
fn record(frames: std::ops::Range<u64>) -> Vec<(Snapshot, Game, String)> {
    let (mut world, mut game) = (world(Backend::Cpu), Game::default());
    frames.map(|frame| (world.save(), game.clone(), game.play(&mut world, frame))).collect()
}

fn replay_on(backend: Backend, first: u64, jumps: usize) {
    let (history, mut world, mut dice) =
        (record(first..first + 60), world(backend), Dice::new(first, HOME));
    for _ in 0..jumps {
        let start = dice.between(0.0, 54.0) as usize;
        let (snapshot, mut game, _) = history[start].clone();
        world.restore(&snapshot).unwrap();
        assert!(world.save() == snapshot);
        for (frame, (.., told)) in (first..).zip(&history).skip(start).take(6) {
            assert_eq!(&game.play(&mut world, frame), told, "frame {frame}");
        }
        // A future that never comes to be.
        (0..3).for_each(|frame| drop(game.play(&mut world, 9000 + start as u64 + frame)));
    }
}

fn jumps_back_and_forth_replay_bit_for_bit() {
    for first in [0, 100, 200, 300] {
        replay_on(Backend::Cpu, first, 25);
    }
}

fn so_they_do_on_the_gpu() {
    replay_on(Backend::Gpu, 0, 5);
}

fn a_saved_game_goes_on_in_a_new_world() {
    let history = record(400..460);
    for start in [0, 9, 25, 50] {
        let ((snapshot, mut game, _), mut world) = (history[start].clone(), world(Backend::Cpu));
        world.restore(&Snapshot::from_bytes(&snapshot.to_bytes()).unwrap()).unwrap();
        assert_eq!(
            (world.checksum(), world.save().to_bytes()),
            (snapshot.checksum(), snapshot.to_bytes())
        );
        for (frame, (.., told)) in (400..).zip(&history).skip(start) {
            assert_eq!(&game.play(&mut world, frame), told, "frame {frame}");
        }
    }
}

fn a_crowd_in_a_door_replays() {
    let mut crowd = Drill::door(0.8).start(0, Settings::on(Backend::Cpu)).unwrap();
    (0..200).for_each(|_| crowd.step().unwrap());
    let (snapshot, steers) = (crowd.world.save(), crowd.steers.clone());
    let [first, second] = [(); 2].map(|()| {
        (0..100).for_each(|_| crowd.step().unwrap());
        assert!(crowd.steers.len() < steers.len());
        crowd.world.restore(&snapshot).unwrap();
        crowd.steers.clone_from(&steers);
        crowd.results.clone()
    });
    assert_same_bits(&first, &second);
}

fn handles_are_as_they_were() {
    let mut world = world(Backend::Cpu);
    let mesh = world.add_mesh(&level()).unwrap();
    let [kept, gone] = [Vec3::X, Vec3::Y].map(|at| world.add(Entity::at(at)).unwrap());
    world.remove(gone).unwrap();
    let snapshot = world.save();
    world.remove(kept).and(world.remove_mesh(mesh)).unwrap();
    let later = [(); 3].map(|()| world.add(Entity::at(Vec3::Z)).unwrap());

    world.restore(&snapshot).unwrap();
    assert_eq!((world.entity(kept), world.entity_count()), (Ok(Entity::at(Vec3::X)), 1));
    assert!(later.iter().chain([&gone]).all(|&id| world.entity(id).is_err()));
    let user = world.add(Entity::new(hullcast::Kind::Map, mesh, Vec3::ZERO)).unwrap();
    world.restore(&world.save()).unwrap();
    assert!(
        world.remove_mesh(mesh).unwrap_err().to_string().ends_with(&Fault::InUse(1).to_string())
    );
    world.remove(user).and(world.remove_mesh(mesh)).unwrap();
}

fn the_checksum_sees_every_change() {
    let mut world = world(Backend::Cpu);
    let stander = Entity::at(Vec3::Z * 16.0);
    let id = world.add(stander).unwrap();
    let changes: [&dyn Fn(&mut World); 7] = [
        &|_| {},
        &|world| world.set_seed(1),
        &|world| world.set(id, stander.user_data(1)).unwrap(),
        &|world| world.set(id, stander.position(Vec3::Z * 16.0_f32.next_up())).unwrap(),
        &|world| drop(world.walk(Walk::new(id)).unwrap()),
        &|world| _ = world.add_mesh(&Mesh::new()).unwrap(),
        &|world| world.add(stander).and_then(|id| world.remove(id)).unwrap(),
    ];
    let start = world.save();
    let mut checksums: Vec<u64> = changes
        .map(|change| {
            world.restore(&start).unwrap();
            change(&mut world);
            world.checksum()
        })
        .into();
    assert_eq!(checksums[0], start.checksum());
    checksums.sort_unstable();
    checksums.dedup();
    assert_eq!(checksums.len(), changes.len());
}

fn an_embedded_engine_rolls_back_what_the_gpu_has_moved() {
    for backend in [Backend::Gpu, Backend::Cpu] {
        let (host, mut cpu) = (Host::generous(Backend::Gpu), world(Backend::Cpu));
        let mut engine = host.engine(&level(), Settings::on(backend));
        let walker = |n: u8| Entity::at([f32::from(n) * 33.0 - 99.0, 0.0, 20.0]).round();
        let ids: Vec<_> = (0..6).map(|n| cpu.add(walker(n)).unwrap()).collect();
        let walks: Vec<_> =
            ids.iter().map(|&id| Walk::new(id).absolute([1.0, 9.0, 0.0]).fall(3.0)).collect();
        let mut batch = engine.batch(Capacity::new(6)).unwrap();
        let snapshot = cpu.save();
        let want = (0..5).map(|_| cpu.walk_batch(&walks).unwrap()).reduce(|_, last| last).unwrap();
        for is_caught_up in [false, true, true] {
            engine.restore(&snapshot).unwrap();
            host.run(|encoder| {
                (0..5).for_each(|_| engine.record(encoder, &mut batch, &walks).unwrap())
            });
            let got: Vec<_> =
                host.results(&engine, &batch).each.into_iter().map(Result::unwrap).collect();
            assert_same_bits(&got, &want);
            if is_caught_up {
                host.catch_up(&mut engine);
                assert_eq!(engine.world().checksum(), cpu.checksum());
            }
            engine.add(walker(2).position([0.0, 30.0, 20.0])).unwrap();
            engine.remove(ids[1]).unwrap();
            host.run(|encoder| engine.update(encoder).unwrap());
        }
    }
}
