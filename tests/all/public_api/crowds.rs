//! Asking what is near, steering, and snapshots.

use std::fmt::Display;
use std::hash::Hash;

use hullcast::embed::{Refusal, Request};
use hullcast::glam::{Quat, Vec3};
use hullcast::{
    Entity, EntityId, Fault, Filter, FlowField, GoalId, Hit, Hull, NavGrid, Neighbour, Operations,
    Probe, ProbeResult, Scan, ScanResult, Snapshot, Steer, SteerResult, Subject, Trace, WalkResult,
    Way,
};

use super::errors::flaw;
use super::{implements, world};

tests![scans_and_probes_find_a_neighbour, an_actor_is_steered_and_rolled_back];

implements!([Copy + PartialEq]: Neighbour, Probe, Scan, Steer, Way);
implements!([Clone + PartialEq]: ProbeResult, ScanResult, Snapshot, SteerResult);
implements!([Clone]: FlowField, NavGrid);
implements!([Copy + Ord + Hash + Display]: GoalId);

const _: Refusal = Refusal::NoRoom;
const _: () = assert!(Steer::SIZE == 48 && Scan::SIZE == 64 && Probe::SIZE == 96);

fn scans_and_probes_find_a_neighbour() {
    let mut world = world();
    let other = Entity::at([30.0, 0.0, 99.0]).round().user_data(7_u64);
    let [me, you] = [Entity::at(Vec3::Z * 99.0), other].map(|entity| world.add(entity).unwrap());
    let listed: Vec<(EntityId, Entity)> = world.entities().collect();
    assert_eq!((listed[1].0, listed[1].1.round, listed[1].1.user_data), (you, true, 7_u64));

    let ahead = Scan::new(Vec3::Z * 99.0, 50.0_f32).me(me).cone(Vec3::X, 90.0_f32).in_sight();
    let scans = [ahead.at_most(1_usize).filter(Filter::new()), Scan::around(me, 50.0_f32)];
    let mut scanned: Vec<ScanResult> = world.scan_batch(&scans).unwrap();
    world.scan_batch_into(&scans, &mut scanned).unwrap();
    let Neighbour { entity, position, distance, .. } = world.scan(ahead).unwrap().found[0];
    assert_eq!(
        (entity, position, distance, &scanned[0]),
        (you, other.position, 30.0_f32, &scanned[1])
    );

    let [from, to] = [Vec3::Z * 99.0, Vec3::new(99.0, 0.0, 99.0)];
    let probes = [
        Probe::all_hits(Trace::ray(from, to).me(me)),
        Probe::sweep(Hull::Narrow, to, from).at_most(1_usize),
        Probe::overlap(me).at(from).hull(Hull::Fat).orientation(Quat::IDENTITY),
        Probe::overlap_at(Hull::Narrow, from).me(me).filter(Filter::new()),
        Probe::nearest(from, 50.0_f32).me(me),
    ];
    let mut probed: Vec<ProbeResult> = world.probe_batch(&probes).unwrap();
    world.probe_batch_into(&probes, &mut probed).unwrap();
    for (probe, result) in probes.into_iter().zip(probed) {
        let hits: Vec<Hit> = world.probe(probe).unwrap().hits;
        assert_eq!((hits[0].contact.entity, &hits), (Some(you), &result.hits));
    }
    assert_eq!(flaw(world.scan(Scan::around(me, -1.0))).0, Subject::Scan(0_usize));
    assert_eq!(flaw(world.probe(Probe::nearest(from, -1.0))).0, Subject::Probe(0_usize));
}

fn an_actor_is_steered_and_rolled_back() {
    let (mut world, actor) = (world(), Entity::at(Vec3::Z * 16.0).round());
    let id = world.add(actor).unwrap();
    let mut grid = NavGrid::new(actor)
        .step_height(9.0_f32)
        .min_up(0.8_f32)
        .filter(Filter::new())
        .range(400.0_f32);
    let field: FlowField = grid.flow_to(&world, [[0.0, 200.0, 50.0]]).unwrap();
    let (heading, Way { length, is_barred, .. }): (Vec3, Way) =
        field.way_from(actor.position).unwrap();
    assert_eq!((heading, length, is_barred, field.is_whole()), (Vec3::Y, 200.0_f32, false, false));
    assert!(field.places()[0].distance(Vec3::new(0.0, 200.0, 16.0)) < 0.01);
    let goal: GoalId = world.add_goal(&field).unwrap();
    assert_eq!(goal.to_bits(), 0_u64);
    assert_eq!(
        (goal.index(), world.set_goal(goal, &field), world.warm_up(Operations::STEERING)),
        (0_usize, Ok(()), Ok(()))
    );

    assert_eq!(world.goals().collect::<Vec<GoalId>>(), [goal]);

    let (snapshot, checksum): (Snapshot, u64) = (world.save(), world.checksum());
    let steer = Steer::new(id, goal, 40.0_f32, 0.1_f32)
        .fall(9.0_f32)
        .time_gap(1.0_f32)
        .heedless()
        .filter(Filter::new());
    let SteerResult { way, pan, walk, .. } = world.steer(steer).unwrap();
    let (_, pan, walk): (Way, f32, WalkResult) = (way.unwrap(), pan, walk);
    assert!((pan - 36.0).abs() < 0.01 && (walk.position.y - 4.0).abs() < 0.01);
    let own_way = [Steer::toward(id, Vec3::X, 40.0_f32, 0.1_f32)];
    let mut results: Vec<SteerResult> = world.steer_batch(&own_way).unwrap();
    world.steer_batch_into(&own_way, &mut results).unwrap();
    assert!((results[0].walk.position.x - 8.0).abs() < 0.01);
    assert_eq!(
        flaw(grid.flow_to(&world, [[0.0, 0.0, -99.0]])),
        (Subject::GoalPoint(0_usize), Fault::NoGround)
    );
    world.remove_goal(goal).unwrap();
    assert_eq!(flaw(world.remove_goal(goal)), (Subject::Goal, Fault::StaleGoal(goal)));
    assert_eq!(flaw(world.steer(steer)).0, Subject::Steer(0_usize));

    let bytes: Vec<u8> = snapshot.to_bytes();
    world.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
    assert_eq!(
        (world.checksum(), snapshot.checksum(), world.entity(id)),
        (checksum, checksum, Ok(actor))
    );
    assert_eq!(flaw(Snapshot::from_bytes(&[])), (Subject::Snapshot, Fault::NoSnapshot));
}
