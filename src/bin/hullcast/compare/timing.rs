//! Runs one batch again and again. Every processor runs it as often, so that crowds stay in step.

use std::time::{Duration, Instant};

use hullcast::{Error, GpuProfile, World};

use super::checksum::{Checked, checksum};

const WARM_UPS: usize = 2;

/// For this many timed runs, one more is profiled.
const RUNS_PER_PROFILE: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub runs: usize,
    pub median: Duration,
    /// The spread of the times between the quartiles, as a share of the median.
    pub spread: f64,
    /// The profile whose kernels took the median time.
    pub profile: Option<GpuProfile>,
    pub checksum: u64,
}

/// How often to run a batch. Small ones run more often, since their times vary more.
fn runs_of(size: usize) -> usize {
    (50_000 / size).clamp(RUNS_PER_PROFILE, 25)
}

/// The runs that follow the timed ones.
pub fn profiled_runs_of(size: usize) -> usize {
    runs_of(size) / RUNS_PER_PROFILE
}

pub fn requests_in_all(size: usize) -> usize {
    size * (WARM_UPS + runs_of(size) + profiled_runs_of(size))
}

/// Warms up and times a batch. The timing has no profile or checksum yet.
pub fn time_runs<E>(size: usize, mut batch: impl FnMut() -> Result<(), E>) -> Result<Timing, E> {
    let runs = runs_of(size);
    let run = |_| -> Result<Duration, E> {
        let start = Instant::now();
        batch()?;
        Ok(start.elapsed())
    };
    let mut times: Vec<Duration> = (0..WARM_UPS + runs).map(run).collect::<Result<_, _>>()?;
    let times = &mut times[WARM_UPS..];
    times.sort_unstable();
    let median = times[runs / 2].max(Duration::from_nanos(1));
    let spread = (times[runs - 1 - runs / 4] - times[runs / 4]).div_duration_f64(median);
    Ok(Timing { runs, median, spread, ..Timing::default() })
}

pub fn time<T: Checked>(
    world: &mut World,
    size: usize,
    mut batch: impl FnMut(&mut World, &mut Vec<T>) -> Result<(), Error>,
) -> Result<Timing, Error> {
    let mut results: Vec<T> = Vec::new();
    let timing = time_runs(size, || batch(world, &mut results))?;
    let mut profiles: Vec<GpuProfile> = Vec::new();
    for _ in 0..profiled_runs_of(size) {
        let (outcome, profile) = world.profile(|world| batch(world, &mut results));
        outcome?;
        profiles.extend(profile);
    }
    profiles.sort_unstable_by_key(|profile| profile.kernels);
    let profile = profiles.get(profiles.len() / 2).copied();
    Ok(Timing { profile, checksum: checksum(&results), ..timing })
}
