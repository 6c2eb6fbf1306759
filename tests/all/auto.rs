//! `Backend::Auto` never waits for a GPU, and takes the faster processor. Worlds share a device.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hullcast::demo::trials::{Course, Subject, Trial};
use hullcast::glam::Vec3;
use hullcast::internals::{
    Race, Runner, TestHooks, device_of, set_least_gpu_batch, world_with_hooks,
};
use hullcast::{Backend, EntityId, Mesh, Move, Operations, Settings, Trace, World};

use crate::scenes::{
    Dice, HOME, ROOM, assert_same_bits, cpu_world, floor, ground, populate, world_on,
};

tests![
    the_faster_runner_takes_nearly_all_laps,
    a_hopeless_runner_never_stalls_a_frame_again,
    a_change_of_speed_changes_the_leader,
    the_cpu_serves_while_the_gpu_compiles,
    a_slower_gpu_is_left,
    ray_queries_are_left_out_once_rt_fails,
    after_a_warm_up_the_gpu_compiles_nothing,
    worlds_on_many_threads_share_one_gpu,
    a_dropped_world_leaves_nothing_on_the_gpu,
];

/// Runs laps at these speeds, and counts those of the GPU.
fn laps_of_gpu(race: &mut Race, laps: usize, [cpu, gpu]: [f32; 2]) -> usize {
    let mut last = None;
    let mut lap = || {
        let runner = race.next();
        // Catching up with the other makes a first lap slow.
        let handicap = if last.replace(runner) == Some(runner) { 1.0 } else { 50.0 };
        race.record(runner, handicap * if runner == Runner::Gpu { gpu } else { cpu });
        runner
    };
    (0..laps).filter(|_| lap() == Runner::Gpu).count()
}

fn the_faster_runner_takes_nearly_all_laps() {
    // The loser has three laps at first, and after lap 64, 128, 256 and 512.
    assert_eq!(laps_of_gpu(&mut Race::default(), 1000, [1.0, 1.5]), 15);
    assert_eq!(laps_of_gpu(&mut Race::default(), 1000, [1.5, 1.0]), 985);
}

fn a_hopeless_runner_never_stalls_a_frame_again() {
    assert_eq!(laps_of_gpu(&mut Race::default(), 9000, [1.0, 5.0]), 3);
    assert_eq!(laps_of_gpu(&mut Race::default(), 9000, [5.0, 1.0]), 8997);
}

fn a_change_of_speed_changes_the_leader() {
    let mut race = Race::default();
    laps_of_gpu(&mut race, 20, [2.0, 1.0]);
    assert_eq!(laps_of_gpu(&mut race, 20, [2.0, 3.0]), 3);
    assert_eq!(laps_of_gpu(&mut race, 60, [2.0, 1.0]), 36);
}

/// A crowd in a world on `Auto` that takes any batch for a large one, and its twin on the CPU.
struct Pair {
    auto: World,
    cpu: World,
    ids: Vec<EntityId>,
    dice: Dice,
}

impl Pair {
    fn new(hooks: TestHooks) -> Self {
        let mut dice = Dice::new(0, HOME);
        let (level, crowd) = (dice.room(), dice.heap(2.0 * ROOM, 60));
        let hooks = TestHooks { trusts_software: true, ..hooks };
        let mut auto = world_with_hooks(&level, Settings::default(), &hooks).unwrap();
        let mut cpu = cpu_world(&level);
        set_least_gpu_batch(&mut auto, 1);
        populate(&mut auto, &crowd);
        Self { ids: populate(&mut cpu, &crowd), auto, cpu, dice }
    }

    /// Returns whether the GPU made the moves.
    fn step(&mut self) -> bool {
        let moves: Vec<Move> = self.dice.requests(&self.ids);
        let (got, profile) = self.auto.profile(|world| world.move_batch(&moves).unwrap());
        assert_same_bits(&got, &self.cpu.move_batch(&moves).unwrap());
        profile.is_some()
    }

    fn step_until_on_gpu(&mut self) {
        while !self.step() {
            let fallback = self.auto.backend_for(self.ids.len()).fallback;
            assert!(fallback.as_ref().is_none_or(|why| !why.contains("failed")), "{fallback:?}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

fn the_cpu_serves_while_the_gpu_compiles() {
    static IS_COMPILING: AtomicBool = AtomicBool::new(false);
    static MAY_FINISH: AtomicBool = AtomicBool::new(false);
    let instrument = |source: String| {
        while source.contains("fn move_queued") && !MAY_FINISH.load(Ordering::SeqCst) {
            IS_COMPILING.store(true, Ordering::SeqCst);
            std::thread::sleep(Duration::from_millis(5));
        }
        source
    };
    let mut pair = Pair::new(TestHooks { instrument, ..TestHooks::default() });
    let mut is_any_on_gpu = false;
    while !IS_COMPILING.load(Ordering::SeqCst) {
        is_any_on_gpu |= pair.step();
        std::thread::sleep(Duration::from_millis(50));
    }
    (0..20).for_each(|_| is_any_on_gpu |= pair.step());
    let fallback = pair.auto.backend_for(60).fallback;
    MAY_FINISH.store(true, Ordering::SeqCst);
    assert_eq!((is_any_on_gpu, fallback.as_deref()), (false, Some("the GPU is not ready yet")));
    pair.step_until_on_gpu();
    (0..9).for_each(|_| _ = pair.step());
}

fn a_slower_gpu_is_left() {
    let mut pair = Pair::new(TestHooks::none());
    pair.auto.warm_up(Operations::TRACES).unwrap();
    assert_ne!(pair.auto.backend_for(1).backend, Backend::Cpu);
    // No GPU answers one ray in the microsecond that the CPU takes.
    let ray = |world: &mut World| world.trace(Trace::ray(Vec3::ZERO, Vec3::X)).unwrap();
    let on_gpu: Vec<bool> = (0..40).map(|_| pair.auto.profile(ray).1.is_some()).collect();
    assert_eq!(on_gpu, (0..40).map(|lap| lap < 3).collect::<Vec<_>>());
    assert!(pair.auto.backend_for(1).fallback.unwrap().contains("the CPU was faster"));
}

fn ray_queries_are_left_out_once_rt_fails() {
    let mut pair = Pair::new(TestHooks::default());
    pair.auto.warm_up(Operations::MOVES).unwrap();
    assert!(pair.step() && pair.auto.backend_for(60).backend == Backend::Rt);
    device_of(&pair.auto).unwrap().device.destroy();
    assert!(!pair.step());
    pair.step_until_on_gpu();
    assert_eq!(device_of(&pair.auto).unwrap().backend(), Backend::Gpu);

    // This driver refuses moves with ray queries.
    let instrument = |source: String| match source.contains("rayQuery") {
        true => source.replace("fn move_queued", "fn missing"),
        false => source,
    };
    let mut pair = Pair::new(TestHooks { instrument, ..TestHooks::default() });
    pair.auto.warm_up(Operations::MOVES).unwrap();
    assert!(pair.step() && pair.auto.backend_for(60).backend == Backend::Gpu);
}

fn after_a_warm_up_the_gpu_compiles_nothing() {
    let settings = Settings::on(Backend::Gpu);
    let world =
        world_with_hooks(&Course::level().unwrap(), settings, &TestHooks::default()).unwrap();
    let device = device_of(&world).unwrap().clone();
    let mut course = Course::new(Subject::World(world)).unwrap();
    for trial in Trial::ALL {
        course.populate(trial).unwrap();
        course.subject.world().warm_up(trial.operation).unwrap();
        let compiled = device.pipelines.count();
        course.run(trial).unwrap();
        assert_eq!(device.pipelines.count(), compiled, "{}", trial.name);
    }
}

fn worlds_on_many_threads_share_one_gpu() {
    let play = |seed: u64| {
        let mut dice = Dice::new(seed, HOME);
        let (level, crowd) = (dice.room(), dice.heap(2.0 * ROOM, 60));
        let [mut gpu, mut cpu] =
            [Backend::Gpu, Backend::Cpu].map(|backend| world_on(backend, &level));
        let [ids, _] = [&mut gpu, &mut cpu].map(|world| populate(world, &crowd));
        for _ in 0..20 {
            let moves = dice.requests(&ids);
            assert_same_bits(&gpu.move_batch(&moves).unwrap(), &cpu.move_batch(&moves).unwrap());
        }
        device_of(&gpu).unwrap().device.clone()
    };
    let threads: Vec<_> = (0..8).map(|seed| std::thread::spawn(move || play(seed))).collect();
    let first = device_of(&world_on(Backend::Gpu, &floor())).unwrap().device.clone();
    threads.into_iter().for_each(|thread| assert!(thread.join().unwrap() == first));
}

fn a_dropped_world_leaves_nothing_on_the_gpu() {
    let open =
        |level: &Mesh| world_with_hooks(level, Settings::on(Backend::Gpu), &TestHooks::default());
    let world = open(&ground(&[[0.0; 200]; 200], 1.0)).unwrap();
    let device = device_of(&world).unwrap().clone();
    // Metal gives no report.
    let bytes = || device.device.generate_allocator_report().map(|all| all.total_allocated_bytes);
    assert!(bytes().is_none_or(|bytes| bytes > 5 << 20));
    drop(world);
    assert!(bytes().is_none_or(|bytes| bytes < 1 << 20), "{:?}", bytes());
}
