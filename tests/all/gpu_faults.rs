//! A device that fails, or is too small, gives an error or a visible fallback, and never a wrong result.

use std::time::Duration;

use hullcast::glam::{Vec3, vec3};
use hullcast::internals::{TestHooks, device_of, set_least_gpu_batch, world_with_hooks};
use hullcast::{
    Backend, Entity, EntityId, Error, Events, Filter, Mesh, Move, Operations, Settings, Trace,
    World,
};
use wgpu::Limits;

use crate::scenes::{Dice, HOME, ROOM, assert_same_bits, cpu_world, floor, ground, populate};

tests![
    auto_takes_the_device_for_large_batches_only,
    a_lost_device_is_an_error_that_changes_nothing,
    auto_goes_on_from_where_its_device_was_lost,
    a_device_that_takes_too_long_is_given_up,
    a_device_that_drops_a_submission_gives_no_old_results,
    a_refused_pipeline_is_an_error_or_a_fallback,
    a_world_that_outgrows_the_buffers_is_an_error_until_it_shrinks,
    small_limits_split_a_batch_without_changing_it,
    no_event_is_lost_when_a_buffer_fills,
];

fn rigged(backend: Backend, level: &Mesh, limit: fn(&mut Limits)) -> Result<World, Error> {
    // Ray queries have tests of their own, and would only add shaders to compile.
    let tamper = |text: String, _| text.replace("met |=", "met &=");
    let hooks = TestHooks { limit, tamper, trusts_software: true, ..TestHooks::default() };
    world_with_hooks(level, Settings::on(backend), &hooks)
}

/// A crowd in a room, and its twin on the CPU.
struct Pair {
    world: World,
    cpu: World,
    ids: Vec<EntityId>,
    dice: Dice,
}

impl Pair {
    fn new(backend: Backend, count: usize, limit: fn(&mut Limits)) -> Self {
        let mut dice = Dice::new(0, HOME);
        let (level, crowd) = (dice.room(), dice.heap(2.0 * ROOM, count));
        let (mut world, mut cpu) = (rigged(backend, &level, limit).unwrap(), cpu_world(&level));
        set_least_gpu_batch(&mut world, 1);
        populate(&mut world, &crowd);
        if backend == Backend::Auto {
            world.warm_up(Operations::MOVES | Operations::TRACES).unwrap();
        }
        Self { ids: populate(&mut cpu, &crowd), world, cpu, dice }
    }

    /// Whatever the outcome, both worlds are the same after it.
    #[track_caller]
    fn step(&mut self) -> Result<(), String> {
        let moves = self.dice.requests(&self.ids);
        let outcome = self
            .world
            .move_batch(&moves)
            .map(|got| assert_same_bits(&got, &self.cpu.move_batch(&moves).unwrap()));
        assert!(self.ids.iter().all(|&id| self.world.entity(id) == self.cpu.entity(id)));
        outcome.map_err(|error| error.to_string())
    }

    #[track_caller]
    fn trace(&mut self, count: usize) -> Result<(), String> {
        let traces: Vec<_> = (0..count).map(|_| self.dice.trace(&self.ids)).collect();
        let got = self.world.trace_batch(&traces).map_err(|error| error.to_string())?;
        assert_same_bits(&got, &self.cpu.trace_batch(&traces).unwrap());
        Ok(())
    }

    #[track_caller]
    fn assert_fell_back(&self, cause: &str) {
        let info = self.world.backend_for(1_000_000);
        assert!(
            info.backend == Backend::Cpu && info.fallback.as_ref().unwrap().contains(cause),
            "{info:?}"
        );
    }
}

#[track_caller]
fn assert_fails(outcome: Result<(), String>, cause: &str) {
    let message = outcome.unwrap_err();
    assert!(message.starts_with("the GPU failed") && message.contains(cause), "{message}");
}

fn auto_takes_the_device_for_large_batches_only() {
    let world = rigged(Backend::Auto, &floor(), |_| {}).unwrap();
    world.warm_up(Operations::TRACES).unwrap();
    let [small, large] = [100, 1_000_000].map(|size| world.backend_for(size));
    assert!(small.backend == Backend::Cpu && small.fallback.unwrap().contains("stay on the CPU"));
    assert_eq!(
        (large.backend, large.adapter, large.fallback),
        (Backend::Gpu, hullcast::adapters().into_iter().next(), None)
    );
}

fn a_lost_device_is_an_error_that_changes_nothing() {
    let mut pair = Pair::new(Backend::Gpu, 300, |_| {});
    pair.step().unwrap();
    // It goes at some moment of some batch, from another thread.
    let device = device_of(&pair.world).unwrap().device.clone();
    let saboteur = std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(40));
        device.destroy();
    });
    assert_fails(std::iter::repeat_with(|| pair.step()).find(Result::is_err).unwrap(), "");
    saboteur.join().unwrap();
    assert_fails(pair.step(), "the device was lost");
    assert_fails(pair.trace(10), "the device was lost");
}

fn auto_goes_on_from_where_its_device_was_lost() {
    for traces_first in [false, true] {
        let mut pair = Pair::new(Backend::Auto, 300, |_| {});
        (0..2).for_each(|_| pair.step().unwrap());
        assert_eq!(pair.world.backend_for(300).backend, Backend::Gpu);
        device_of(&pair.world).unwrap().device.destroy();
        if traces_first {
            pair.trace(100).unwrap();
        }
        (0..3).for_each(|_| pair.step().unwrap());
        pair.assert_fell_back("the device was lost");
    }
}

fn a_device_that_takes_too_long_is_given_up() {
    let mut pair = Pair::new(Backend::Gpu, 3000, |_| {});
    let hooks = TestHooks { patience: |_| Duration::ZERO, ..TestHooks::default() };
    pair.world =
        world_with_hooks(&Dice::new(0, HOME).room(), Settings::on(Backend::Gpu), &hooks).unwrap();
    pair.ids.iter().for_each(|&id| _ = pair.world.add(pair.cpu.entity(id).unwrap()).unwrap());
    assert_fails(
        std::iter::repeat_with(|| pair.step()).find(Result::is_err).unwrap(),
        "did not finish within",
    );
    assert_fails(pair.step(), "did not finish within");
    device_of(&pair.world).unwrap().device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

fn a_device_that_drops_a_submission_gives_no_old_results() {
    // The third plan since a fresh start does not reach its end.
    let instrument = |text: String| text.replace("= serials.plan;", "= min(serials.plan, 2u);");
    let hooks = TestHooks { instrument, ..TestHooks::default() };
    let mut gpu = world_with_hooks(&floor(), Settings::on(Backend::Gpu), &hooks).unwrap();
    let mut cpu = cpu_world(&floor());
    let [id, _] =
        [&mut gpu, &mut cpu].map(|world| world.add(Entity::at([0.0, 0.0, 99.0])).unwrap());
    let step = [Move::new(id).absolute([1.0, 0.0, 0.0])];
    for number in 1..=7 {
        let got = gpu.move_batch(&step);
        if number % 3 == 0 {
            assert_fails(got.map(drop).map_err(|error| error.to_string()), "dropped a submission");
        } else {
            assert_same_bits(&got.unwrap(), &cpu.move_batch(&step).unwrap());
        }
        assert_eq!(gpu.entity(id), cpu.entity(id));
    }
}

fn a_refused_pipeline_is_an_error_or_a_fallback() {
    // The self-test's kernels need fewer. wgpu takes the largest of these three.
    let limit: fn(&mut Limits) = |limits| {
        limits.max_storage_buffers_per_shader_stage = 7;
        limits.max_storage_buffers_in_vertex_stage = 7;
        limits.max_storage_buffers_in_fragment_stage = 7;
    };
    let mut named = Pair::new(Backend::Gpu, 50, limit);
    (0..2).for_each(|_| assert_fails(named.step(), "Too many bindings"));
    let mut auto = Pair::new(Backend::Auto, 50, limit);
    auto.step().unwrap();
    auto.assert_fell_back("Too many bindings");
}

/// Room for 2,048 entities or 4,096 triangles.
fn small_buffers(limits: &mut Limits) {
    (limits.max_buffer_size, limits.max_storage_buffer_binding_size) = (1 << 18, 1 << 18);
}

fn a_world_that_outgrows_the_buffers_is_an_error_until_it_shrinks() {
    let large = ground(&[[0.0; 50]; 50], 1.0);
    let error = rigged(Backend::Gpu, &large, small_buffers).unwrap_err().to_string();
    assert!(error.contains("Triangles need 307328 bytes"), "{error}");
    let auto = rigged(Backend::Auto, &large, small_buffers).unwrap();
    auto.warm_up(Operations::TRACES).unwrap();
    assert!(auto.backend_for(1 << 20).fallback.unwrap().contains("Triangles"));

    let mut pair = Pair::new(Backend::Gpu, 300, small_buffers);
    pair.step().unwrap();
    let mesh = pair.world.add_mesh(&large).unwrap();
    assert_fails(pair.step(), "Triangles need");
    pair.world.remove_mesh(mesh).unwrap();
    pair.step().unwrap();
}

fn small_limits_split_a_batch_without_changing_it() {
    let few_workgroups: fn(&mut Limits) = |limits| limits.max_compute_workgroups_per_dimension = 8;
    for limit in [small_buffers, few_workgroups] {
        let mut pair = Pair::new(Backend::Gpu, 2048, limit);
        (0..3).for_each(|_| pair.step().unwrap());
        pair.trace(12_000).unwrap();
    }
}

fn no_event_is_lost_when_a_buffer_fills() {
    // Each ghost goes through all cobwebs, which are also triggers. A small buffer holds 8,191 events.
    let play = |mut world: World, webs: usize| {
        let web = |x| {
            Entity::at([40.0 * x as f32, 0.0, 0.0])
                .push(-1.0)
                .trigger_range(1.0)
                .events(Events::all())
        };
        populate(&mut world, &(1..=webs).map(web).collect::<Vec<_>>());
        let ghosts = populate(&mut world, &[Entity::at(Vec3::ZERO).passable(); 100]);
        let (way, filter) = (vec3(90_000.0, 0.0, 0.0), Filter::new().activate_triggers());
        let traces: Vec<_> =
            ghosts.iter().map(|&id| Trace::ray(Vec3::ZERO, way).me(id).filter(filter)).collect();
        let moves: Vec<_> =
            ghosts.iter().map(|&id| Move::new(id).absolute(way).filter(filter)).collect();
        let back: Vec<_> = ghosts.iter().map(|&id| Move::new(id).absolute(-way)).collect();
        let moved = world.move_batch(&moves).unwrap();
        assert!(moved.iter().all(|result| result.events.len() == 2 * webs));
        (moved, world.trace_batch(&traces).unwrap(), world.move_batch(&back).unwrap())
    };
    // For a few the buffer grows. For many it cannot, and the batch is split.
    for webs in [10, 150] {
        let gpu = rigged(Backend::Gpu, &Mesh::new(), small_buffers).unwrap();
        assert!(play(gpu, webs) == play(cpu_world(&Mesh::new()), webs));
    }
}
