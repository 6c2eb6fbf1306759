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

pub fn requests_in_all(size: usize) -> usize {
    size * (WARM_UPS + runs_of(size) + runs_of(size) / RUNS_PER_PROFILE)
}

pub fn time<T: Checked>(
    world: &mut World,
    size: usize,
    mut batch: impl FnMut(&mut World, &mut Vec<T>) -> Result<(), Error>,
) -> Result<Timing, Error> {
    let (runs, mut results): (usize, Vec<T>) = (runs_of(size), Vec::new());
    let mut run = |world: &mut World| -> Result<Duration, Error> {
        let start = Instant::now();
        batch(world, &mut results)?;
        Ok(start.elapsed())
    };
    let mut times: Vec<Duration> =
        (0..WARM_UPS + runs).map(|_| run(world)).collect::<Result<_, _>>()?;
    let times = &mut times[WARM_UPS..];
    times.sort_unstable();

    let mut profiles: Vec<GpuProfile> = Vec::new();
    for _ in 0..runs / RUNS_PER_PROFILE {
        let (outcome, profile) = world.profile(&mut run);
        outcome?;
        profiles.extend(profile);
    }
    profiles.sort_unstable_by_key(|profile| profile.kernels);
    let median = times[runs / 2].max(Duration::from_nanos(1));
    Ok(Timing {
        runs,
        median,
        spread: (times[runs - 1 - runs / 4] - times[runs / 4]).div_duration_f64(median),
        profile: profiles.get(profiles.len() / 2).copied(),
        checksum: checksum(&results),
    })
}
