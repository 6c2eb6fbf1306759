//! A batch equals its moves made one at a time, however it is run.

use std::collections::HashSet;

use hullcast::glam::{Vec3, vec3};
use hullcast::internals::{SimdLevel, set_simd};
use hullcast::{Backend, Entity, Mesh, Move, MoveResult, Settings, Trace, World};

use crate::scenes::{Dice, HOME, ROOM, assert_same_bits, at_each_site, cpu_world, floor, populate};

tests![
    the_first_bad_request_is_named_whichever_thread_checks_it,
    a_batch_equals_its_moves_in_turn,
    a_heap_on_one_spot_equals_its_moves_in_turn,
    the_order_of_submission_does_not_matter,
    threads_and_simd_do_not_matter,
    the_seed_decides_a_race,
    actors_that_meet_head_on_do_not_overlap,
    traces_see_every_change,
    traces_run_from_many_threads,
];

fn assert_equals_serial(level: &Mesh, entities: &[Entity], steps: u32, dice: &mut Dice) {
    let (mut batched, mut serial) = (cpu_world(level), cpu_world(level));
    let mut ids = populate(&mut batched, entities);
    populate(&mut serial, entities);
    for step in 0..steps {
        batched.set_seed(step);
        serial.set_seed(step);
        dice.random.shuffle(&mut ids);
        // All, most or only a few of them move.
        let moves = dice.requests(&ids[..ids.len() / [1, 1, 2, 10][step as usize % 4]]);
        let mut results: Vec<_> =
            batched.move_batch(&moves).unwrap().into_iter().zip(moves).collect();
        results.sort_by_key(|(result, _)| result.turn);
        assert_eq!(
            results.iter().map(|(result, _)| result.turn).collect::<HashSet<_>>().len(),
            results.len()
        );
        for (result, request) in results {
            assert_eq!(serial.move_entity(request).unwrap(), result);
        }
    }
}

fn a_batch_equals_its_moves_in_turn() {
    at_each_site(1, |dice| assert_equals_serial(&dice.room(), &dice.heap(ROOM, 1200), 8, dice));
}

fn a_heap_on_one_spot_equals_its_moves_in_turn() {
    assert_equals_serial(
        &floor(),
        &[Entity::at([0.0, 0.0, 16.0]); 600],
        2,
        &mut Dice::new(0, HOME),
    );
}

fn the_order_of_submission_does_not_matter() {
    let mut dice = Dice::new(1, HOME);
    let (level, entities) = (dice.room(), dice.heap(ROOM, 1000));
    let [mut first, mut second] = [cpu_world(&level), cpu_world(&level)];
    let ids = populate(&mut first, &entities);
    populate(&mut second, &entities);
    for _ in 0..5 {
        let mut moves = dice.requests(&ids);
        let want = first.move_batch(&moves).unwrap();
        dice.random.shuffle(&mut moves);
        let mut got = second.move_batch(&moves).unwrap();
        got.sort_by_key(|result| result.entity);
        assert_same_bits(&got, &want);
    }
}

pub fn simd_levels() -> Vec<SimdLevel> {
    let best = SimdLevel::new();
    let mut levels = vec![SimdLevel::fallback(), best];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(best.as_sse2().map(SimdLevel::Sse2));
        levels.extend(best.as_sse4_2().map(SimdLevel::Sse4_2));
        levels.extend(best.as_avx2().map(SimdLevel::Avx2));
    }
    levels
}

fn threads_and_simd_do_not_matter() {
    let run = |threads, simd| {
        let mut dice = Dice::new(2, HOME);
        let mut settings = Settings::on(Backend::Cpu);
        settings.threads = threads;
        let mut world = World::with_settings(&dice.room(), settings).unwrap();
        set_simd(&mut world, simd);
        let ids = populate(&mut world, &dice.heap(2.0 * ROOM, 4000));
        let moves: Vec<MoveResult> =
            (0..3).flat_map(|_| world.move_batch(&dice.requests(&ids)).unwrap()).collect();
        (moves, world.trace_batch(&[(); 2000].map(|()| dice.trace(&ids))).unwrap())
    };
    let want = run(1, SimdLevel::new());
    for (simd, threads) in simd_levels().into_iter().zip([2, 16, 1, 3, 7]) {
        let got = run(threads, simd);
        assert_same_bits(&got.0, &want.0);
        assert_same_bits(&got.1, &want.1);
    }
}

/// Two actors 100 apart each move 60 toward the other.
fn race(seed: u32) -> Vec<MoveResult> {
    let mut world = cpu_world(&Mesh::new());
    let ids = populate(&mut world, &[Entity::at([-50.0, 0.0, 0.0]), Entity::at([50.0, 0.0, 0.0])]);
    world.set_seed(seed);
    world
        .move_batch(&[
            Move::new(ids[0]).absolute(Vec3::X * 60.0),
            Move::new(ids[1]).absolute(Vec3::X * -60.0),
        ])
        .unwrap()
}

fn the_seed_decides_a_race() {
    let wins = (0..200).filter(|&seed| race(seed)[0].contacts().is_empty()).count();
    assert!((70..130).contains(&wins), "{wins}");
}

fn actors_that_meet_head_on_do_not_overlap() {
    let mut results = race(0);
    results.sort_by_key(|result| result.turn);
    assert_eq!(results[0].distance, 60.0);
    assert!((results[1].distance - 8.0).abs() < 1e-4);
    assert_eq!(results[1].contacts()[0].entity, Some(results[0].entity));
}

fn traces_see_every_change() {
    let mut dice = Dice::new(3, HOME);
    let mut world = cpu_world(&Mesh::new());
    let mut ids = Vec::new();
    let under = |world: &World, at: Vec3| {
        let hit = world.trace(Trace::ray(at + Vec3::Z * 30.0, at)).unwrap().hit;
        hit.and_then(|hit| hit.contact.entity)
    };
    // Each round has a height of its own, so that nothing else is in the way.
    for round in 0..3000 {
        let spot = vec3(dice.between(-1e4, 1e4), dice.between(-1e4, 1e4), round as f32 * 100.0);
        if ids.is_empty() || dice.one_in(2) {
            ids.push(world.add(Entity::at(spot)).unwrap());
            assert_eq!(under(&world, spot), ids.last().copied());
            continue;
        }
        let id = ids.swap_remove(dice.random.usize(..ids.len()));
        let old = world.entity(id).unwrap().position;
        if dice.one_in(3) {
            world.remove(id).unwrap();
        } else {
            if dice.one_in(2) {
                world.set(id, Entity::at(spot)).unwrap();
            } else {
                world.move_entity(Move::new(id).absolute((spot - old).with_z(0.0))).unwrap();
            }
            assert_eq!(under(&world, world.entity(id).unwrap().position), Some(id));
            ids.push(id);
        }
        assert_eq!(under(&world, old), None);
    }
    assert_eq!(world.entity_count(), ids.len());
}

fn traces_run_from_many_threads() {
    let mut dice = Dice::new(4, HOME);
    let mut world = cpu_world(&dice.room());
    let ids = populate(&mut world, &dice.heap(ROOM, 500));
    let traces = [(); 1000].map(|()| dice.trace(&ids));
    let results = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(|| world.trace_batch(&traces).unwrap()))
            .map(|thread| thread.join().unwrap())
    });
    for got in results {
        assert_same_bits(&got, &traces.map(|trace| world.trace(trace).unwrap()));
    }
}

fn the_first_bad_request_is_named_whichever_thread_checks_it() {
    let mut settings = Settings::on(Backend::Cpu);
    settings.threads = 4;
    let mut world = World::with_settings(&hullcast::Mesh::new(), settings).unwrap();
    let ids = populate(&mut world, &Dice::new(0, HOME).heap(9000.0, 9000));
    let good: Vec<_> = ids.iter().map(|&id| Move::new(id)).collect();
    for (twice, nowhere) in [(8000, 2500), (2500, 8000)] {
        let mut moves = good.clone();
        moves[twice] = good[7];
        for number in [nowhere, 8999] {
            moves[number] = good[number].absolute([f32::NAN; 3]);
        }
        let message = world.move_batch(&moves).unwrap_err().to_string();
        assert!(message.starts_with("move 2500"), "{message}");
    }
    let end = |number| [if number % 2500 == 1300 { f32::NAN } else { 1.0 }; 3];
    let traces: Vec<_> =
        (0..9000).map(|number| hullcast::Trace::ray([0.0; 3], end(number))).collect();
    let mut results = world.trace_batch(&traces[..9]).unwrap();
    let message = world.trace_batch_into(&traces, &mut results).unwrap_err().to_string();
    assert!(message.starts_with("trace 1300") && results.is_empty(), "{message}");
}
