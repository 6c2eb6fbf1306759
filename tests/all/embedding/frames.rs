//! A host's own shader steers a crowd, which never visits the CPU.

use hullcast::embed::{Capacity, Request};
use hullcast::glam::{Vec3, vec3};
use hullcast::{Backend, Entity, Rotate, Settings, Walk};
use wgpu::Device;

use super::host::Host;
use crate::scenes::{assert_same_bits, cpu_world, populate, with_floor};

tests![a_default_gpu_runs_200_frames_without_readback, so_does_rt];

const ACTORS: usize = 320;

/// Has only comparisons and constants, so that the CPU can write the same requests.
const STEERING: &str = "
@group(0) @binding(0) var<storage> poses: array<HullcastPose>;
@group(0) @binding(1) var<storage> walked: array<HullcastResult>;
@group(0) @binding(2) var<storage, read_write> walks: array<HullcastWalk>;
@group(0) @binding(3) var<storage, read_write> turns: array<HullcastRotate>;

@compute @workgroup_size(64)
fn steer(@builtin(global_invocation_id) id: vec3u) {
    let was_stopped = walked[id.x].contact_count > 0u;
    turns[id.x] = hullcast_rotate(id.x, vec3f(select(0.5, 17.0, was_stopped), 0.0, 0.0));
    var walk = hullcast_walk(id.x);
    walk.relative.x = 3.0;
    walk.absolute.y = select(1.0, -1.0, poses[id.x].position.y > 0.0);
    walk.fall = 6.0;
    walks[id.x] = walk;
}";

fn a_default_gpu_runs_200_frames_without_readback() {
    steer(&Host::plain(), Backend::Gpu);
}

fn so_does_rt() {
    steer(&Host::generous(Backend::Rt), Backend::Rt);
}

fn steer(host: &Host, backend: Backend) {
    let level = with_floor(&[
        ([-300.0, -90.0, 0.0], [300.0, 90.0, 8.0]),
        ([-40.0, -400.0, 0.0], [-35.0, 400.0, 90.0]),
    ]);
    let spot = |n| vec3((n % 16) as f32 * 70.0 - 560.0, (n / 16) as f32 * 60.0 - 600.0, 30.0);
    let crowd: Vec<_> = (0..ACTORS).map(|n| Entity::at(spot(n))).collect();
    let mut engine = host.engine(&level, Settings::on(backend));
    let ids: Vec<_> = crowd.iter().map(|&actor| engine.add(actor).unwrap()).collect();
    let mut walked = engine.batch::<Walk>(Capacity::new(ACTORS)).unwrap();
    let mut turned = engine.batch::<Rotate>(Capacity::new(ACTORS)).unwrap();
    let [walks, turns] =
        [Walk::SIZE, Rotate::SIZE].map(|size| host.storage(&vec![0; ACTORS * size as usize]));
    host.run(|encoder| engine.update(encoder).unwrap());
    let edition = engine.poses_edition();
    let steering = host.kernel(STEERING, &[engine.poses(), walked.results(), &walks, &turns]);

    for frame in 0..200 {
        let before = allocations(&host.device);
        let mut encoder = host.encoder();
        steering.record(&mut encoder, ACTORS / 64);
        engine.set_seed(frame);
        engine.record_buffer(&mut encoder, &mut turned, turns.slice(..)).unwrap();
        engine.record_buffer(&mut encoder, &mut walked, walks.slice(..)).unwrap();
        let mut new = allocations(&host.device);
        new.retain(|allocation| !before.contains(allocation));
        // wgpu holds each upload in memory of its own.
        let is_upload = |(name, ..): &(String, _, _)| name.contains("wgpu internal");
        let bytes: u64 = new.iter().map(|&(_, _, size)| size).sum();
        assert!(frame < 2 || (new.iter().all(is_upload) && bytes <= 512), "{frame}: {new:?}");
        host.finish(encoder);
    }
    assert_eq!(engine.poses_edition(), edition);
    assert_eq!(engine.world().entity(ids[0]), Ok(crowd[0]));

    let mut cpu = cpu_world(&level);
    populate(&mut cpu, &crowd);
    let mut last: Vec<hullcast::WalkResult> = Vec::new();
    for frame in 0..200 {
        let (mut turns, mut walks) = (Vec::new(), Vec::new());
        for &id in &ids {
            let was_stopped = last.get(id.index()).is_some_and(|walk| !walk.contacts().is_empty());
            turns.push(Rotate::by(id, [if was_stopped { 17.0 } else { 0.5 }, 0.0, 0.0]));
            let pull = if cpu.entity(id).unwrap().position.y > 0.0 { -Vec3::Y } else { Vec3::Y };
            walks.push(Walk::new(id).relative(Vec3::X * 3.0).absolute(pull).fall(6.0));
        }
        cpu.set_seed(frame);
        cpu.rotate_batch(&turns).unwrap();
        last = cpu.walk_batch(&walks).unwrap();
    }
    assert!(last.iter().filter(|walk| !walk.contacts().is_empty()).count() > 20);
    let got: Vec<_> = host.results(&engine, &walked).each.into_iter().map(Result::unwrap).collect();
    assert_same_bits(&got, &last);
    host.catch_up(&mut engine);
    for id in ids {
        assert_same_bits(&[engine.world().entity(id)], &[cpu.entity(id)]);
    }
}

/// The name, offset and size of all that the device's memory holds.
fn allocations(device: &Device) -> Vec<(String, u64, u64)> {
    let report = device.generate_allocator_report();
    assert!(report.is_some() || device.adapter_info().backend == wgpu::Backend::Metal);
    let all = report.into_iter().flat_map(|report| report.allocations);
    all.map(|allocation| (allocation.name, allocation.offset, allocation.size)).collect()
}
