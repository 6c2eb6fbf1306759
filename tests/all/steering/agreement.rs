//! Steering gives the same bits everywhere, in a world and in a host's encoder.

use hullcast::demo::drills::{Drill, SECONDS, SPEED, person};
use hullcast::embed::{Capacity, Refusal};
use hullcast::glam::{Vec3, vec3};
use hullcast::internals::{TestHooks, world_with_hooks};
use hullcast::{Backend, Entity, EntityId, GoalId, Settings, Steer, World};

use super::{goal_at, grid, people, two_storeys};
use crate::embedding::host::Host;
use crate::scenes::{assert_same_bits, cpu_world, world_on};

tests![
    threads_change_nothing,
    crowds_agree_on_the_gpu,
    crowds_agree_with_rt,
    a_hosts_shader_steers_a_crowd_that_stays_on_the_gpu,
    a_gpu_that_fails_in_the_walks_takes_back_the_turns,
];

fn threads_change_nothing() {
    let [one, many] = [1, 5].map(|threads| {
        let mut settings = Settings::on(Backend::Cpu);
        settings.threads = threads;
        let mut crowd = Drill::hall(3000).start(0, settings).unwrap();
        (0..10).for_each(|_| crowd.step().unwrap());
        crowd.results
    });
    assert_same_bits(&one, &many);
}

/// Some go up, some down, some are at their goal, and some have ways of their own.
fn cast(world: &mut World) -> Vec<Steer> {
    let goals = [[3.0, -3.0, 3.0], [-6.5, 2.0, 0.0]].map(|point| goal_at(world, point));
    let ids = [[-7.5, 1.0, 0.0], [0.3, 1.0, 3.0]].map(|corner| people(world, corner, 20)).concat();
    let steer = |id: &EntityId| match (id.index() % 5, id.index() / 20) {
        (0, _) => Steer::toward(*id, vec3(1.0, 0.3, 9.0), SPEED, 0.1),
        (1, _) => Steer::new(*id, goals[1], 0.9, 0.1).heedless(),
        (_, storey) => Steer::new(*id, goals[storey], SPEED, 0.1),
    };
    ids.iter().map(steer).collect()
}

fn crowds_agree_on(backend: Backend) {
    let (mut world, mut cpu) = (world_on(backend, &two_storeys()), cpu_world(&two_storeys()));
    let (steers, _) = (cast(&mut world), cast(&mut cpu));
    for _ in 0..80 {
        assert_same_bits(&world.steer_batch(&steers).unwrap(), &cpu.steer_batch(&steers).unwrap());
    }
}

fn crowds_agree_on_the_gpu() {
    crowds_agree_on(Backend::Gpu);
}

fn crowds_agree_with_rt() {
    crowds_agree_on(Backend::Rt);
}

fn a_hosts_shader_steers_a_crowd_that_stays_on_the_gpu() {
    let (host, mut cpu) = (Host::generous(Backend::Gpu), cpu_world(&two_storeys()));
    let mut engine = host.engine(&two_storeys(), Settings::on(Backend::Gpu));
    let ids = people(&mut cpu, [-7.5, 1.0, 0.0], 30);
    ids.iter().for_each(|&id| _ = engine.add(cpu.entity(id).unwrap()).unwrap());
    engine.add(person(Vec3::X * 8.0)).unwrap();
    let [up, away] =
        [[3.0, -3.0, 3.0], [-9.0, -9.0, 0.0]].map(|to| grid().flow_to(&cpu, [to]).unwrap());
    let (goal, _): (GoalId, _) = (cpu.add_goal(&up).unwrap(), engine.add_goal(&up).unwrap());

    let (mut batch, requests) =
        (engine.batch::<Steer>(Capacity::new(31)).unwrap(), host.storage(&[0; 31 * 48]));
    let ask = "@group(0) @binding(0) var<storage, read_write> steers: array<HullcastSteer>;
        @compute @workgroup_size(31) fn ask(@builtin(local_invocation_index) me: u32) {
            steers[me] = hullcast_steer(me, me / 30u, 1.3, 0.05);
        }";
    let steers: Vec<_> = ids.iter().map(|&id| Steer::new(id, goal, SPEED, SECONDS)).collect();
    for field in [&up, &away] {
        cpu.set_goal(goal, field).unwrap();
        engine.set_goal(goal, field).unwrap();
        let want =
            (0..25).map(|_| cpu.steer_batch(&steers).unwrap()).reduce(|_, last| last).unwrap();
        host.run(|encoder| {
            host.kernel(ask, &[&requests]).record(encoder, 1);
            (0..25).for_each(|_| {
                engine.record_buffer(encoder, &mut batch, requests.slice(..)).unwrap()
            });
        });
        let mut got = host.results(&engine, &batch).each;
        assert_eq!(got.pop(), Some(Err(Refusal::OutOfRange)));
        assert_same_bits(&got.into_iter().map(Result::unwrap).collect::<Vec<_>>(), &want);
    }
}

fn a_gpu_that_fails_in_the_walks_takes_back_the_turns() {
    let instrument =
        |source: String| source.replace("return run_walk(", "return no_such_function(");
    let hooks = TestHooks { instrument, ..TestHooks::default() };
    let mut world = world_with_hooks(&two_storeys(), Settings::on(Backend::Gpu), &hooks).unwrap();
    let steers = cast(&mut world);
    let before: Vec<(EntityId, Entity)> = world.entities().collect();
    assert!(world.steer_batch(&steers).unwrap_err().to_string().contains("no_such_function"));
    assert_eq!(world.entities().collect::<Vec<_>>(), before);
}
