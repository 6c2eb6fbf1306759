//! The time and the memory of a steered step on one thread. `jupedsim_hall.py` has the same halls.

use std::time::Instant;

use anyhow::Result;
use hullcast::demo::drills::Drill;
use peak_alloc::PeakAlloc;

use crate::one_thread;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

pub fn by_size() -> Result<()> {
    let [open, walled]: [fn(usize) -> Drill; 2] = [Drill::hall, Drill::hall_with_door];
    for (name, drill, count, steps) in [
        ("open hall", open, 10_000, 200),
        ("one door", walled, 10_000, 200),
        ("one door", walled, 100_000, 20),
        ("one door", walled, 1_000_000, 10),
    ] {
        let (before, start) = (MEMORY.current_usage(), Instant::now());
        MEMORY.reset_peak_usage();
        let mut crowd = drill(count).start(0, one_thread())?;
        let setup = start.elapsed();

        // At first all turn to their goal, which they do not later.
        (0..20).try_for_each(|_| crowd.step())?;
        let (start, mut steered): (Instant, usize) = (Instant::now(), 0);
        for _ in 0..steps {
            steered += crowd.steers.len();
            crowd.step()?;
        }
        let each = start.elapsed().as_secs_f64() * 1e6 / steered as f64;
        let [held, peak] =
            [MEMORY.current_usage(), MEMORY.peak_usage()].map(|bytes| (bytes - before) / count);
        println!(
            "{name:9}{count:8} people: {each:.2} µs a step and {held} bytes each, {peak} at the peak; set up in {setup:.1?}"
        );
    }
    Ok(())
}
