//! Scans and probes give the same bits everywhere, in a world and in a host's encoder.

use hullcast::embed::{Capacity, Refusal};
use hullcast::glam::Vec3;
use hullcast::{Backend, Entity, EntityId, Hull, Probe, Scan, Settings, Trace};

use crate::embedding::host::Host;
use crate::scenes::{Dice, ROOM, SITES, assert_same_bits, cpu_world, floor, populate, world_on};

tests![
    lists_agree_on_the_gpu,
    lists_agree_with_rt,
    a_recorded_list_that_does_not_fit_says_so_on_the_gpu,
    a_hosts_shader_asks_for_neighbours_and_reads_them_on_the_gpu,
];

fn scan(dice: &mut Dice, ids: &[EntityId]) -> Scan {
    let me = ids[dice.random.usize(..ids.len())];
    match dice.random.u32(..5) {
        0 => Scan::around(me, dice.length(20.0, 400.0)),
        1 => Scan::new(dice.point(ROOM), dice.length(20.0, 200.0)).in_sight(),
        2 => Scan::around(me, dice.length(20.0, 400.0)).cone(dice.direction(), 100.0),
        _ => Scan::new(dice.point(ROOM), 3000.0 * dice.site.unit).at_most(dice.random.usize(1..30)),
    }
}

fn probe(dice: &mut Dice, ids: &[EntityId]) -> Probe {
    let (me, from) = (ids[dice.random.usize(..ids.len())], dice.point(ROOM));
    match dice.random.u32(..5) {
        0 => Probe::all_hits(dice.trace(ids)),
        1 => Probe::all_hits(dice.trace(ids)).at_most(2),
        2 => Probe::overlap(me).orientation(dice.rotation()),
        3 => Probe::overlap_at(dice.entity(from).hull, from),
        _ => Probe::nearest(from, dice.length(20.0, 3000.0)).at_most(dice.random.usize(1..4)),
    }
}

fn lists_agree_on(backend: Backend) {
    for site in SITES {
        let mut dice = Dice::new(0, site);
        let (level, mut crowd) = (dice.room(), dice.heap(ROOM, 600));
        let aside = Hull::custom(Vec3::splat(200.0 * site.unit), Vec3::splat(230.0 * site.unit));
        crowd.iter_mut().step_by(7).for_each(|one| *one = one.hull(aside));
        crowd.iter_mut().step_by(11).for_each(|one| *one = one.polygon());
        let (mut world, mut cpu) = (world_on(backend, &level), cpu_world(&level));
        let ids = populate(&mut world, &crowd);
        populate(&mut cpu, &crowd);
        let scans: Vec<_> = (0..300).map(|_| scan(&mut dice, &ids)).collect();
        let want = cpu.scan_batch(&scans).unwrap();
        assert!(want.iter().any(|one| one.found.len() > 100));
        assert_same_bits(&world.scan_batch(&scans).unwrap(), &want);
        let probes: Vec<_> = (0..500).map(|_| probe(&mut dice, &ids)).collect();
        assert_same_bits(&world.probe_batch(&probes).unwrap(), &cpu.probe_batch(&probes).unwrap());
    }
}

fn lists_agree_on_the_gpu() {
    lists_agree_on(Backend::Gpu);
}

fn lists_agree_with_rt() {
    lists_agree_on(Backend::Rt);
}

fn in_a_row() -> [Entity; 6] {
    [0.0, 40.0, 100.0, 180.0, 280.0, 400.0].map(|x| Entity::at([x, 0.0, 16.0]))
}

fn a_recorded_list_that_does_not_fit_says_so_on_the_gpu() {
    let host = Host::generous(Backend::Gpu);
    let [on_gpu, on_cpu] = [Backend::Gpu, Backend::Cpu].map(|backend| {
        let mut engine = host.engine(&floor(), Settings::on(backend));
        let ids = in_a_row().map(|entity| engine.add(entity).unwrap());
        let mut batch = engine.batch(Capacity::new(3).findings(3)).unwrap();
        let ray = |to: f32| Probe::all_hits(Trace::ray([-50.0, 0.0, 9.0], [to, 0.0, 9.0]));
        let probes = [ray(999.0), ray(999.0).at_most(3), ray(50.0)];
        host.run(|encoder| engine.record(encoder, &mut batch, &probes).unwrap());
        let each = host.results(&engine, &batch).each;
        assert_eq!(each[0], Err(Refusal::NoRoom));
        assert_eq!(each[1], Ok(engine.world().probe(probes[1]).unwrap()));
        assert_eq!(each[2].as_ref().unwrap().hits[1].contact.entity, Some(ids[1]));
        host.words(batch.results())
    });
    assert_eq!(on_gpu, on_cpu);
}

fn a_hosts_shader_asks_for_neighbours_and_reads_them_on_the_gpu() {
    let host = Host::generous(Backend::Gpu);
    let mut engine = host.engine(&floor(), Settings::on(Backend::Gpu));
    in_a_row().into_iter().for_each(|entity| _ = engine.add(entity).unwrap());
    let mut batch = engine.batch::<Scan>(Capacity::new(8).findings(2)).unwrap();
    let (requests, sums) = (host.storage(&[0; 8 * 64]), host.storage(&[0; 8 * 4]));
    let ask = "@group(0) @binding(0) var<storage, read_write> scans: array<HullcastScan>;
        @compute @workgroup_size(8) fn ask(@builtin(local_invocation_index) me: u32) {
            scans[me] = hullcast_scan(me % 7u, select(125.0, -1.0, me == 7u), 2u);
        }";
    let add = "@group(0) @binding(0) var<storage> results: array<HullcastResult>;
        @group(0) @binding(1) var<storage> findings: array<HullcastFinding>;
        @group(0) @binding(2) var<storage, read_write> sums: array<u32>;
        @compute @workgroup_size(8) fn add(@builtin(local_invocation_index) me: u32) {
            sums[me] = results[me].verdict;
            for (var index = 0u; index < results[me].contact_count; index++) {
                sums[me] += u32(findings[results[me].first_contact + index].distance);
            }
        }";
    host.run(|encoder| {
        host.kernel(ask, &[&requests]).record(encoder, 1);
        engine.record_buffer(encoder, &mut batch, requests.slice(..)).unwrap();
        host.kernel(add, &[batch.results(), batch.findings(), &sums]).record(encoder, 1);
    });
    // Each good scan adds its verdict of 1. The last two have no entity, and a bad range.
    assert_eq!(host.words(&sums), [141, 101, 141, 181, 221, 121, 2, 4]);
}
