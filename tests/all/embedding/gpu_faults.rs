//! Bad requests, dropped encoders and too little room each have their promised outcome.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hullcast::embed::{Batch, Capacity, Engine, Refusal, Request};
use hullcast::glam::{Vec3, vec3};
use hullcast::internals::mover::rank_of;
use hullcast::internals::{TestHooks, engine_with_hooks};
use hullcast::{
    Backend, ContactQuery, Entity, EntityId, Error, Events, Filter, Hull, Mesh, Move, Orientation,
    Rotate, Settings, Trace, Walk,
};

use super::host::{Host, take};
use crate::scenes::{Dice, HOME, assert_same_bits, cpu_world, floor, populate};

tests![
    a_bad_request_in_a_buffer_is_marked_and_does_nothing,
    a_dropped_encoder_loses_its_batches_and_no_change,
    late_poses_do_not_undo_a_placing,
    too_few_rounds_leave_movers_unfinished_and_in_place,
    who_stays_unfinished_does_not_depend_on_timing,
    a_ticket_never_gives_the_results_of_an_earlier_recording,
    queries_are_cut_into_short_dispatches,
    events_that_do_not_fit_are_counted,
    misuse_is_an_error_that_leaves_the_encoder_good,
    the_host_keeps_its_handlers,
    auto_takes_the_cpu_if_the_self_test_fails,
];

const UNTURNED: Orientation = Orientation::Angles([0.0; 3]);

fn row(engine: &mut Engine, count: usize) -> Vec<EntityId> {
    (0..count).map(|n| engine.add(Entity::at([0.0, 40.0 * n as f32, 20.0])).unwrap()).collect()
}

fn step(id: EntityId) -> Move {
    Move::new(id).absolute(Vec3::X)
}

fn x_of(engine: &Engine, id: EntityId) -> f32 {
    engine.world().entity(id).unwrap().position.x
}

/// Each case spoils the request `r`, which `start` makes for the entity `n`.
fn check_verdicts<R: Request>(
    (host, engine): (&Host, &mut Engine),
    (name, start): (&str, &str),
    own: &[(&str, Option<Refusal>)],
) {
    let common = [
        ("", None),
        ("r.entity = 1000000u;", Some(Refusal::NoEntity)),
        ("r.entity = 30u;", Some(Refusal::NoEntity)),
        ("r.ignore = 30u;", Some(Refusal::NoEntity)),
        ("r.flags |= 1u << 31u;", Some(Refusal::OutOfRange)),
        ("r.entity = 31u;", Some(Refusal::FlatHull)),
    ];
    let cases = [&common, own].concat();
    let lines: String = (cases.iter().enumerate())
        .map(|(n, (spoil, _))| format!("{{ let n = {n}u; var r = {start}; {spoil} all[n] = r; }}"))
        .collect();
    let text = format!(
        "@group(0) @binding(0) var<storage, read_write> all: array<{name}>;
        @group(0) @binding(1) var<storage> odd: vec2f;
        @compute @workgroup_size(1) fn main() {{ let nan = odd.x; let infinity = odd.y; {lines} }}"
    );
    let requests = host.storage(&vec![0; cases.len() * R::SIZE as usize]);
    let odd = host.storage(bytemuck::bytes_of(&[f32::NAN, f32::INFINITY]));
    let mut batch = engine.batch::<R>(Capacity::new(cases.len())).unwrap();
    host.run(|encoder| engine.update(encoder).unwrap());
    let before = host.words(engine.poses());
    host.run(|encoder| {
        host.kernel(&text, &[&requests, &odd]).record(encoder, 1);
        engine.record_buffer(encoder, &mut batch, requests.slice(..)).unwrap();
    });
    let (results, after) = (host.results(engine, &batch).each, host.words(engine.poses()));
    for (n, (spoil, refusal)) in cases.into_iter().enumerate() {
        assert_eq!(results[n].as_ref().err(), refusal.as_ref(), "{name} {spoil}");
        let has_moved = before[24 * n..][..24] != after[24 * n..][..24];
        assert_eq!(has_moved, refusal.is_none() && name != "HullcastTrace", "{name} {spoil}");
    }
}

fn a_bad_request_in_a_buffer_is_marked_and_does_nothing() {
    let host = Host::plain();
    let mut engine = host.engine(&floor(), Settings::on(Backend::Gpu));
    let apart = |n| Entity::at([0.0, 60.0 * n as f32, 90.0]);
    let ids: Vec<_> = (0..31).map(|n| engine.add(apart(n)).unwrap()).collect();
    engine.add(apart(-1).hull(Hull::custom([-9.0, -9.0, 0.0], [9.0, 9.0, 0.0]))).unwrap();
    engine.remove(ids[30]).unwrap();

    let [range, twice] = [Refusal::OutOfRange, Refusal::NamedTwice].map(Some);
    let named_twice = [("", twice), ("r.entity = n - 1u;", twice)];
    let travelling = [
        ("r.relative.y = nan;", range),
        ("r.absolute.z = -infinity;", range),
        ("r.absolute.x = 2e12;", range),
        ("r.min_up = 1.5;", range),
        ("r.flags = HULLCAST_SWEEP_HULL;", range),
        ("r.entity = HULLCAST_NONE;", Some(Refusal::NoEntity)),
    ];
    let moving = [("r.friction = -0.1;", range), ("r.friction = nan;", range)];
    check_verdicts::<Move>(
        (&host, &mut engine),
        ("HullcastMove", "hullcast_move(n); r.absolute.x = 1.0"),
        &[&named_twice[..], &travelling, &moving].concat(),
    );
    let walking = [("r.fall = -1.0;", range), ("r.step_height = -2.0;", range)];
    check_verdicts::<Walk>(
        (&host, &mut engine),
        ("HullcastWalk", "hullcast_walk(n); r.absolute.x = 1.0"),
        &[&named_twice[..], &travelling, &walking].concat(),
    );
    let turning = [
        ("r.angles.z = nan;", range),
        ("r.angles.x = 2e6;", range),
        ("r.flags = HULLCAST_ABOUT_WORLD | HULLCAST_ABOUT_SELF;", range),
    ];
    check_verdicts::<Rotate>(
        (&host, &mut engine),
        ("HullcastRotate", "hullcast_rotate(n, vec3f(5.0))"),
        &[&named_twice[..], &turning].concat(),
    );
    check_verdicts::<Trace>(
        (&host, &mut engine),
        (
            "HullcastTrace",
            "hullcast_ray(vec3f(9.0), vec3f(-9.0)); r.entity = n; r.flags = HULLCAST_SWEEP_HULL",
        ),
        &[
            ("r.entity = 0u;", None),
            ("r.entity = HULLCAST_NONE; r.flags = 0u;", None),
            ("r.entity = HULLCAST_NONE;", Some(Refusal::NoEntity)),
            ("r.start.x = nan;", range),
            ("r.end.y = 2e6;", range),
        ],
    );
}

fn a_dropped_encoder_loses_its_batches_and_no_change() {
    let host = Host::generous(Backend::Gpu);
    let mut engine = host.engine(&floor(), Settings::on(Backend::Gpu));
    let ids = row(&mut engine, 2);
    let mut batch = engine.batch(Capacity::new(9)).unwrap();
    host.run(|encoder| engine.record(encoder, &mut batch, &[step(ids[0])]).unwrap());

    // It carries a placing, a mesh, and so many entities that all buffers are replaced.
    engine.place(ids[1], [500.0, 0.0, 20.0], UNTURNED).unwrap();
    let wall = engine.add_mesh(&Mesh::cuboid([0.0; 3], [9.0, 90.0, 90.0]).unwrap()).unwrap();
    engine.add(Entity::new(hullcast::Kind::Map, wall, [600.0, -40.0, 0.0])).unwrap();
    (0..600).for_each(|n| _ = engine.add(Entity::at([-900.0, n as f32, 20.0])).unwrap());
    let (mut dropped, mut next) = (host.encoder(), host.encoder());
    engine.record(&mut dropped, &mut batch, &[step(ids[0])]).unwrap();
    let mut void = engine.read_results(&mut dropped, &batch).unwrap();
    engine.record(&mut next, &mut batch, &[step(ids[0])]).unwrap();
    let mut stale = engine.read_poses(&mut next).unwrap();
    assert!(void.try_take().is_none());
    drop(dropped);
    host.finish(next);
    assert_eq!(void.try_take(), Some(Err(Error::VoidTicket)));
    assert_eq!(stale.try_take().unwrap().err(), Some(Error::VoidTicket));
    assert_eq!(host.results(&engine, &batch).each, [Err(Refusal::Skipped)]);

    let moves = [step(ids[0]), Move::new(ids[1]).absolute(Vec3::X * 200.0)];
    host.run(|encoder| engine.record(encoder, &mut batch, &moves).unwrap());
    host.catch_up(&mut engine);
    assert_eq!([ids[0], ids[1]].map(|id| x_of(&engine, id).round()), [2.0, 584.0]);

    // What the CPU has run stays, and is sent again.
    let mut engine = host.engine(&floor(), Settings::on(Backend::Cpu));
    let (ids, mut batch) = (row(&mut engine, 2), engine.batch(Capacity::new(9)).unwrap());
    engine.record(&mut host.encoder(), &mut batch, &[step(ids[1])]).unwrap();
    host.run(|encoder| engine.update(encoder).unwrap());
    assert_eq!(host.words(engine.poses())[24..27], [1.0, 40.0, 20.0].map(f32::to_bits));
}

fn late_poses_do_not_undo_a_placing() {
    let host = Host::generous(Backend::Gpu);
    let mut engine = host.engine(&floor(), Settings::on(Backend::Gpu));
    let ids = row(&mut engine, 4);
    let mut batch = engine.batch(Capacity::new(4)).unwrap();
    let moves: Vec<_> = ids.iter().copied().map(step).collect();
    let [older, newer] = [(); 2].map(|()| {
        host.run(|encoder| {
            engine.record(encoder, &mut batch, &moves).unwrap();
            engine.read_poses(encoder).unwrap()
        })
    });
    engine.place(ids[1], [70.0, 0.0, 20.0], UNTURNED).unwrap();
    engine.change(ids[2], Entity::passable).unwrap();
    engine.remove(ids[3]).unwrap();
    let heir = engine.add(Entity::at([300.0, 0.0, 20.0])).unwrap();
    engine.catch_up(&pollster::block_on(newer).unwrap()).unwrap();
    engine.catch_up(&take(older)).unwrap();
    for _ in 0..2 {
        let xs = [ids[0], ids[1], ids[2], heir].map(|id| x_of(&engine, id));
        assert_eq!(xs, [2.0, 70.0, 2.0, 300.0]);
        assert!(engine.world().entity(ids[2]).unwrap().passable);
        host.catch_up(&mut engine);
    }
    let hit = engine.world().trace(Trace::ray([2.0, -90.0, 20.0], [2.0, 0.0, 20.0])).unwrap().hit;
    assert_eq!(hit.unwrap().contact.entity, Some(ids[0]));
}

fn too_few_rounds_leave_movers_unfinished_and_in_place() {
    let (host, mut cpu) = (Host::generous(Backend::Gpu), cpu_world(&floor()));
    let mut engine = host.engine(&floor(), Settings::on(Backend::Gpu));
    let start = Entity::at([0.0, 0.0, 16.0]);
    let ids = populate(&mut cpu, &[start; 1200]);
    ids.iter().for_each(|_| _ = engine.add(start).unwrap());
    let moves = Dice::new(0, HOME).requests(&ids);
    let mut batch = engine.batch(Capacity::new(ids.len()).rounds(70)).unwrap();
    host.run(|encoder| engine.record(encoder, &mut batch, &moves).unwrap());

    let each = host.results(&engine, &batch).each;
    let done: Vec<_> = each.iter().flatten().cloned().collect();
    assert!((1..1200).contains(&done.len()), "{}", done.len());
    assert!(each.iter().all(|result| matches!(result, Ok(_) | Err(Refusal::Unfinished))));
    let made: Vec<_> = done.iter().map(|result| moves[result.entity.index()]).collect();
    assert_same_bits(&done, &cpu.move_batch(&made).unwrap());
    host.catch_up(&mut engine);
    assert!(ids.iter().all(|&id| engine.world().entity(id) == cpu.entity(id)));
}

fn who_stays_unfinished_does_not_depend_on_timing() {
    let host = Host::generous(Backend::Gpu);
    let mut engine = host.engine(&floor(), Settings::on(Backend::Gpu));
    // Each has to wait for the one before it in the row, so one goes in each round or pass.
    let mut ids = row(&mut engine, 700);
    ids.sort_by_key(|id| rank_of(id.index() as u32, 0));
    for (n, &id) in ids.iter().enumerate() {
        engine.place(id, [0.0, 32.5 * n as f32, 20.0], UNTURNED).unwrap();
    }
    let moves: Vec<_> = ids.iter().copied().map(step).collect();
    let mut batch = engine.batch(Capacity::new(ids.len()).rounds(5)).unwrap();
    host.run(|encoder| engine.record(encoder, &mut batch, &moves).unwrap());
    let done: Vec<_> = host.results(&engine, &batch).each.iter().map(Result::is_ok).collect();
    assert_eq!(done, (0..700).map(|n| n < 4 + 256).collect::<Vec<_>>());
}

fn a_ticket_never_gives_the_results_of_an_earlier_recording() {
    let host = Host::plain();
    // The driver drops the kernels of the third and fourth recording.
    let instrument = |text: String| text.replace("= serials.plan;", "= min(serials.plan, 2u);");
    let hooks = TestHooks { instrument, ..TestHooks::default() };
    let mut engine = engine_with_hooks(Settings::on(Backend::Gpu), &host.device, &hooks).unwrap();
    let ray = [Trace::ray(Vec3::ZERO, Vec3::X)];
    let mut batch = engine.batch(Capacity::new(1)).unwrap();
    let mut contacts = engine.contact_batch(1, 1).unwrap();
    for want in [None, Some(Error::VoidTicket)] {
        let (mut traced, mut touched) = host.run(|encoder| {
            engine.record(encoder, &mut batch, &ray).unwrap();
            engine.record_contacts(encoder, &mut contacts, ContactQuery::new()).unwrap();
            let traced = engine.read_results(encoder, &batch).unwrap();
            (traced, engine.read_contacts(encoder, &contacts).unwrap())
        });
        assert_eq!(traced.try_take().unwrap().err(), want);
        assert_eq!(touched.try_take().unwrap().err(), want);
    }

    // The host drops the encoder, and reads in the next.
    for backend in [Backend::Gpu, Backend::Cpu] {
        let mut engine = host.engine(&floor(), Settings::on(backend));
        let mut batch = engine.batch(Capacity::new(1)).unwrap();
        host.run(|encoder| engine.record(encoder, &mut batch, &ray).unwrap());
        engine.record(&mut host.encoder(), &mut batch, &ray).unwrap();
        let mut late = host.run(|encoder| engine.read_results(encoder, &batch).unwrap());
        assert_eq!(late.try_take(), Some(Err(Error::VoidTicket)));
        host.run(|encoder| engine.record(encoder, &mut batch, &[]).unwrap());
        assert_eq!(host.results(&engine, &batch).each, []);
    }
}

fn queries_are_cut_into_short_dispatches() {
    let required_limits =
        wgpu::Limits { max_compute_workgroups_per_dimension: 4, ..Default::default() };
    let host = Host::open(|_| wgpu::DeviceDescriptor { required_limits, ..Default::default() });
    let mut engine = host.engine(&floor(), Settings::on(Backend::Gpu));
    let ray = |n| Trace::ray([0.1 * n as f32, 0.0, 9.0], [0.0, 0.0, -9.0]);
    let rays: Vec<_> = (0..1000).map(ray).collect();
    let mut batch = engine.batch(Capacity::new(rays.len())).unwrap();
    host.run(|encoder| engine.record(encoder, &mut batch, &rays).unwrap());
    let got: Vec<_> = host.results(&engine, &batch).each.into_iter().flatten().collect();
    assert_same_bits(&got, &cpu_world(&floor()).trace_batch(&rays).unwrap());
}

fn events_that_do_not_fit_are_counted() {
    let host = Host::generous(Backend::Gpu);
    for backend in [Backend::Gpu, Backend::Cpu] {
        let mut engine = host.engine(&floor(), Settings::on(backend));
        let bell = Entity::at(Vec3::Z * 900.0).trigger_range(90_000.0).events(Events::TRIGGER);
        (0..3).for_each(|_| _ = engine.add(bell).unwrap());
        // Several workgroups' worth.
        let ids = row(&mut engine, 600);
        let moves: Vec<_> =
            ids.iter().map(|&id| step(id).filter(Filter::new().activate_triggers())).collect();
        for (room, overflow, listed) in [(0, Some(1800), 0), (1799, Some(1800), 0), (1800, None, 3)]
        {
            let mut batch = engine.batch(Capacity::new(600).events(room)).unwrap();
            host.run(|encoder| engine.record(encoder, &mut batch, &moves).unwrap());
            let results = host.results(&engine, &batch);
            assert_eq!(results.event_overflow, overflow);
            for result in results.each.into_iter().map(Result::unwrap) {
                assert_eq!((result.distance, result.events.len()), (1.0, listed));
                assert!(result.events.iter().all(|event| event.sender == Some(result.entity)));
            }
        }
    }
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, Error>, cause: &str) {
    let message = outcome.err().unwrap().to_string();
    assert!(message.contains(cause), "{message}");
}

fn misuse_is_an_error_that_leaves_the_encoder_good() {
    let host = Host::plain();
    let [mut engine, mut other] =
        [Backend::Gpu, Backend::Cpu].map(|backend| host.engine(&floor(), Settings::on(backend)));
    let id = row(&mut engine, 1)[0];
    assert_refused(engine.batch::<Move>(Capacity::new(5_000_000)), "requests");
    assert_refused(engine.batch::<Move>(Capacity::new(4_000_000)), "in one buffer");
    assert_refused(engine.batch::<Move>(Capacity::new(1).rounds(0)), "rounds");
    assert_refused(engine.change(id, |entity| entity.position(Vec3::X)), "place");
    assert_refused(engine.place(id, Vec3::NAN, UNTURNED), "position");
    let rt = Engine::new(&floor(), Settings::on(Backend::Rt), &host.device, &host.queue);
    assert_refused(rt, "ray queries");

    let [mut batch, mut foreign]: [Batch<Move>; 2] =
        [&engine, &other].map(|engine| engine.batch(Capacity::new(2)).unwrap());
    let requests = host.storage(&[0; 480]);
    let vertices = host.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 48,
        usage: wgpu::BufferUsages::VERTEX,
        mapped_at_creation: false,
    });
    let poses = host.run(|encoder| {
        let nowhere = Move::new(id).absolute(vec3(f32::NAN, 0.0, 0.0));
        assert_refused(engine.record(encoder, &mut batch, &[nowhere]), "move 0");
        assert_refused(engine.record(encoder, &mut batch, &[step(id); 2]), "move 1");
        assert_refused(engine.record(encoder, &mut batch, &[step(id); 3]), "requests");
        assert_refused(engine.record(encoder, &mut foreign, &[step(id)]), "another engine");
        assert_refused(engine.read_results(encoder, &foreign), "another engine");
        for (slice, cause) in [
            (requests.slice(..), "requests"),
            (requests.slice(..50), "middle of a request"),
            (requests.slice(4..52), "alignment"),
            (vertices.slice(..), "STORAGE"),
        ] {
            assert_refused(engine.record_buffer(encoder, &mut batch, slice), cause);
        }
        assert_refused(other.record_buffer(encoder, &mut foreign, requests.slice(..48)), "CPU");
        engine.record(encoder, &mut batch, &[]).unwrap();
        engine.read_poses(encoder).unwrap()
    });
    assert_refused(other.catch_up(&take(poses)), "another engine");
    assert_eq!(host.words(engine.poses())[..3], [0.0, 0.0, 20.0].map(f32::to_bits));
}

fn the_host_keeps_its_handlers() {
    let (host, calls) = (Host::plain(), Arc::new(AtomicUsize::new(0)));
    let (errors, losses) = (Arc::clone(&calls), Arc::clone(&calls));
    host.device.on_uncaptured_error(Arc::new(move |_| _ = errors.fetch_add(1, Ordering::SeqCst)));
    host.device.set_device_lost_callback(move |_, _| _ = losses.fetch_add(100, Ordering::SeqCst));
    let mut engine = host.engine(&floor(), Settings::on(Backend::Gpu));
    let id = row(&mut engine, 1)[0];
    host.catch_up(&mut engine);
    assert_eq!(calls.load(Ordering::SeqCst), 0);

    host.queue.write_buffer(&host.storage(&[0; 4]), 0, &[0; 8]);
    assert_eq!(calls.load(Ordering::SeqCst), 1);
    host.device.destroy();
    _ = host.device.poll(wgpu::PollType::wait_indefinitely());
    assert_eq!(calls.load(Ordering::SeqCst), 101);

    let mut encoder = host.encoder();
    let ticket = engine.read_poses(&mut encoder);
    host.queue.submit([encoder.finish()]);
    assert!(ticket.and_then(|mut ticket| ticket.try_take().unwrap()).is_err());
    assert_eq!(engine.into_world().move_entity(step(id)).unwrap().distance, 1.0);
}

fn auto_takes_the_cpu_if_the_self_test_fails() {
    let host = Host::plain();
    let hooks = TestHooks { tamper: |text, _| text.replace(" + ", " - "), ..TestHooks::default() };
    let engine = |backend, hooks| engine_with_hooks(Settings::on(backend), &host.device, hooks);
    assert_refused(engine(Backend::Gpu, &hooks), "self-test");
    let fallen = engine(Backend::Auto, &hooks).unwrap().backend();
    assert!(fallen.backend == Backend::Cpu && fallen.fallback.unwrap().contains("self-test"));
    assert_eq!(
        engine(Backend::Auto, &TestHooks::default()).unwrap().backend().backend,
        Backend::Gpu
    );
}
