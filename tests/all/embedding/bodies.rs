//! Contacts and sweeps of bodies, in a host's encoder and buffers.

use hullcast::embed::{Capacity, ContactBatch, ContactResults, Engine, Refusal, Request};
use hullcast::{Backend, ContactQuery, Entity, Events, Mesh, Move, Settings, Shape, Trace};

use super::host::{Host, take};
use crate::scenes::{Dice, HOME, ROOM, assert_same_bits, cpu_world};

tests![
    a_default_gpu_lists_the_contacts_of_a_world,
    so_does_rt,
    so_does_the_cpu_beside_a_gpu,
    a_gpu_splits_contacts_that_outgrow_one_dispatch
];

/// Sweeps a body, an actor, and a body with both flags, and copies what it reads of the contacts.
const HOSTS_OWN: &str = "
@group(0) @binding(0) var<storage> contacts: HullcastManifolds;
@group(0) @binding(1) var<storage, read_write> traces: array<HullcastTrace>;

@compute @workgroup_size(3)
fn aim(@builtin(local_invocation_index) number: u32) {
    let last = contacts.records[contacts.count - 1u];
    var trace = hullcast_ray(last.points[0].position, vec3f(0.0));
    trace.entity = select(last.a, 0u, number == 1u);
    trace.flags = HULLCAST_SWEEP_SHAPE | select(0u, HULLCAST_SWEEP_HULL, number == 2u);
    traces[number] = trace;
}";

fn a_default_gpu_lists_the_contacts_of_a_world() {
    lists_contacts(&Host::plain(), Backend::Gpu);
}

fn so_does_rt() {
    lists_contacts(&Host::generous(Backend::Rt), Backend::Rt);
}

fn so_does_the_cpu_beside_a_gpu() {
    lists_contacts(&Host::plain(), Backend::Cpu);
}

/// As it must above 2,097,152 entities with the usual limit.
fn a_gpu_splits_contacts_that_outgrow_one_dispatch() {
    let required_limits =
        wgpu::Limits { max_compute_workgroups_per_dimension: 7, ..Default::default() };
    let host = Host::open(|_| wgpu::DeviceDescriptor { required_limits, ..Default::default() });
    let mut engine = host.engine(&Mesh::new(), Settings::on(Backend::Gpu));
    let mut world = cpu_world(&Mesh::new());
    for number in 0..1000 {
        let ball = Entity::at([15.0 * number as f32, 0.0, 0.0]).shape(Shape::sphere(8.0));
        engine.add(ball).and(world.add(ball)).unwrap();
    }
    let want = world.contacts(ContactQuery::new().margin(0.5)).unwrap();
    assert_eq!(want.manifolds.len(), 999);
    let mut batch = engine.contact_batch(1000, 0).unwrap();
    assert_same_bits(&[query(&host, &mut engine, &mut batch).found], &[Ok(want)]);
}

fn query(host: &Host, engine: &mut Engine, batch: &mut ContactBatch) -> ContactResults {
    take(host.run(|encoder| {
        engine.record_contacts(encoder, batch, ContactQuery::new().margin(0.5)).unwrap();
        engine.read_contacts(encoder, batch).unwrap()
    }))
}

fn lists_contacts(host: &Host, backend: Backend) {
    let mut dice = Dice::new(5, HOME);
    let room = dice.room();
    let (mut engine, mut world) = (host.engine(&room, Settings::on(backend)), cpu_world(&room));
    let mut batch = engine.contact_batch(3000, 3000).unwrap();
    assert_eq!(query(host, &mut engine, &mut batch).found, Ok(Default::default()));

    engine.add(Entity::at([0.0; 3])).unwrap();
    world.add(Entity::at([0.0; 3])).unwrap();
    let (mut moves, mut traces) = (Vec::new(), Vec::new());
    for mut body in dice.bodies(ROOM, 700) {
        body.position *= 0.6;
        body.suit_the_driver();
        let mut entity = body.entity(|convex| {
            world.add_convex(convex).unwrap();
            engine.add_convex(convex).unwrap()
        });
        entity.events.set(Events::FRICTION, !dice.one_in(3));
        let id = engine.add(entity).and(world.add(entity)).unwrap();
        moves.push(Move::new(id).absolute(dice.displacement(1.0, 9.0)));
        traces.push(Trace::shape(id, dice.point(ROOM), dice.point(ROOM)));
    }
    let mut moved = engine.batch(Capacity::new(moves.len())).unwrap();
    let mut traced = engine.batch(Capacity::new(traces.len())).unwrap();
    host.run(|encoder| {
        engine.record(encoder, &mut moved, &moves).unwrap();
        engine.record(encoder, &mut traced, &traces).unwrap();
    });
    world.move_batch(&moves).unwrap();
    let hits: Vec<_> =
        host.results(&engine, &traced).each.into_iter().map(Result::unwrap).collect();
    assert_same_bits(&hits, &world.trace_batch(&traces).unwrap());

    let want = world.contacts(ContactQuery::new().margin(0.5)).unwrap();
    let (manifolds, events) = (want.manifolds.len(), want.events.len());
    assert!(manifolds > 512 && events > 300, "{manifolds} {events}");
    let got = query(host, &mut engine, &mut batch);
    assert_eq!((got.manifold_overflow, got.event_overflow), (None, None));
    assert_same_bits(&[got.found], &[Ok(want.clone())]);

    for (room, listed, overflows) in [
        ((manifolds, events), (manifolds, events), (None, None)),
        ((manifolds, events - 1), (manifolds, 0), (None, Some(events))),
        ((manifolds - 1, events), (0, 0), (Some(manifolds), None)),
        ((0, 0), (0, 0), (Some(manifolds), None)),
    ] {
        let mut tight = engine.contact_batch(room.0, room.1).unwrap();
        let got = query(host, &mut engine, &mut tight);
        assert_eq!((got.manifold_overflow, got.event_overflow), overflows);
        let found = got.found.unwrap();
        assert_eq!((found.manifolds.len(), found.events.len()), listed);
    }
    if backend == Backend::Cpu {
        return;
    }

    let requests = host.storage(&[0; 3 * Trace::SIZE as usize]);
    let aim = host.kernel(HOSTS_OWN, &[batch.manifolds(), &requests]);
    host.run(|encoder| {
        aim.record(encoder, 1);
        engine.record_buffer(encoder, &mut traced, requests.slice(..)).unwrap();
    });
    let last = &want.manifolds[manifolds - 1];
    let sweep = world.trace(Trace::shape(last.a, last.points()[0].position, [0.0; 3])).unwrap();
    let want = [Ok(sweep), Err(Refusal::NoShape), Err(Refusal::OutOfRange)];
    assert_same_bits(&host.results(&engine, &traced).each, &want);

    // The encoder that carries a change is held back, and then dropped.
    engine.remove(last.a).unwrap();
    let mut dropped = host.encoder();
    engine.update(&mut dropped).unwrap();
    assert_eq!(query(host, &mut engine, &mut batch).found, Err(Refusal::Skipped));
    drop(dropped);
    world.remove(last.a).unwrap();
    let want = world.contacts(ContactQuery::new().margin(0.5)).unwrap();
    assert_same_bits(&[query(host, &mut engine, &mut batch).found], &[Ok(want)]);
}
