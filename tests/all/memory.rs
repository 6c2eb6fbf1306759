//! A steady step allocates nothing, and an actor takes little.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use hullcast::glam::{Vec3, vec3};
use hullcast::{Backend, Entity, EntityId, Move, Rotate, Settings, Trace, Up, Walk, World};

use crate::level_fields::hills;
use crate::scenes::{cpu_world, floor};

tests![
    a_steady_step_allocates_nothing,
    nor_does_a_steered_one,
    a_moving_actor_takes_at_most_512_bytes,
    a_million_heights_as_a_level_take_under_20_megabytes
];

thread_local! {
    /// This thread's allocations, and the bytes that it holds.
    static TALLY: Cell<(usize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: Each call goes unchanged to the system's allocator, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (count, bytes) = TALLY.get();
        TALLY.set((count + 1, bytes + layout.size() as isize));
        // SAFETY: The caller has made the same promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        let (count, bytes) = TALLY.get();
        TALLY.set((count, bytes - layout.size() as isize));
        // SAFETY: It came from `alloc` above, with this layout.
        unsafe { System.dealloc(memory, layout) }
    }
}

fn crowd(count: usize) -> (World, Vec<EntityId>) {
    let mut settings = Settings::on(Backend::Cpu);
    settings.threads = 1;
    let mut world = World::with_settings(&floor(), settings).unwrap();
    let spot = |n| vec3((n % 128) as f32, (n / 128) as f32, 0.5) * 40.0;
    let ids = (0..count).map(|n| world.add(Entity::at(spot(n))).unwrap()).collect();
    (world, ids)
}

fn heading(id: EntityId) -> Vec3 {
    vec3((id.index() as f32).cos(), (id.index() as f32).sin(), -0.1) * 9.0
}

fn a_steady_step_allocates_nothing() {
    let (mut world, ids) = crowd(1000);
    let moves: Vec<_> = ids.iter().map(|&id| Move::new(id).absolute(heading(id)).glide()).collect();
    let walks: Vec<_> = ids.iter().map(|&id| Walk::new(id).absolute(heading(id))).collect();
    let turns: Vec<_> = ids.iter().map(|&id| Rotate::by(id, heading(id))).collect();
    let traces: Vec<_> =
        ids.iter().map(|&id| Trace::obb(id, heading(id), Vec3::X * 99.0)).collect();
    let (mut moved, mut walked, mut turned, mut traced) = Default::default();
    // Long enough for the BVH to be sorted several times.
    let counts = [2, 100].map(|steps| {
        for _ in 0..steps {
            world.move_batch_into(&moves, &mut moved).unwrap();
            world.walk_batch_into(&walks, &mut walked).unwrap();
            world.rotate_batch_into(&turns, &mut turned).unwrap();
            world.trace_batch_into(&traces, &mut traced).unwrap();
            world.trace(traces[0]).unwrap();
        }
        TALLY.get().0
    });
    assert!(counts[0] > 0);
    assert_eq!(counts[1], counts[0]);
}

fn nor_does_a_steered_one() {
    let mut settings = Settings::on(Backend::Cpu);
    settings.threads = 1;
    let mut crowd = hullcast::demo::drills::Drill::hall(400).start(0, settings).unwrap();
    let counts = [20, 60].map(|steps| {
        (0..steps).for_each(|_| crowd.step().unwrap());
        TALLY.get().0
    });
    assert_eq!(counts[1], counts[0]);
}

fn a_moving_actor_takes_at_most_512_bytes() {
    // A list that grows by doubling is full at this size. At others its spare part is untouched.
    const COUNT: usize = 1 << 14;
    let before = TALLY.get().1;
    let (mut world, ids) = crowd(COUNT);
    let moves: Vec<_> = ids.into_iter().map(|id| Move::new(id).absolute(heading(id))).collect();
    world.move_batch(&moves).unwrap();
    drop(moves);
    let each = (TALLY.get().1 - before) as usize / COUNT;
    assert!((256..=512).contains(&each), "{each}");
}

fn a_million_heights_as_a_level_take_under_20_megabytes() {
    let (heights, before) = (hills(1000), TALLY.get().1);
    let mut level = floor();
    level.append(&heights.to_mesh(Up::Z).unwrap()).unwrap();
    let _world = cpu_world(&level);
    let bytes = TALLY.get().1 - before;
    assert!((4_000_000..20_000_000).contains(&bytes), "{bytes}");
}
