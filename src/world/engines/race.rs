//! Which processor is faster for batches of one kind and size, judged by their times.

use arrayvec::ArrayVec;

/// A processor is judged by the best of its last laps, since the first has to catch up with the other.
const LAPS: usize = 3;

/// The laps after which the loser may first try again. It then waits twice as long each time.
const FIRST_REMATCH: u64 = 64;

/// A loser that takes more than this many times as long never tries again: that would stall frames.
const HOPELESS: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    Cpu,
    Gpu,
}

#[derive(Default)]
pub struct Race {
    /// The seconds for a request in each runner's last laps.
    times: [ArrayVec<f32, LAPS>; 2],
    laps: u64,
}

impl Race {
    pub fn has_timed(&self, runner: Runner) -> bool {
        self.best(runner).is_some()
    }

    /// `None` until both are timed.
    pub fn leader(&self) -> Option<Runner> {
        let is_gpu_faster = self.best(Runner::Gpu)? < self.best(Runner::Cpu)?;
        Some(if is_gpu_faster { Runner::Gpu } else { Runner::Cpu })
    }

    /// Who takes the next batch, if the GPU is ready.
    pub fn next(&self) -> Runner {
        let untimed = if self.has_timed(Runner::Gpu) { Runner::Cpu } else { Runner::Gpu };
        self.leader().unwrap_or(untimed)
    }

    pub fn record(&mut self, runner: Runner, seconds: f32) {
        let times = &mut self.times[runner as usize];
        if times.is_full() {
            times.remove(0);
        }
        times.push(seconds);
        self.laps += 1;
        // The loser may have been timed on a busy machine, or in a scene that has changed since.
        if self.laps >= FIRST_REMATCH
            && self.laps.is_power_of_two()
            && let (Some(cpu), Some(gpu)) = (self.best(Runner::Cpu), self.best(Runner::Gpu))
            && cpu.max(gpu) <= HOPELESS * cpu.min(gpu)
        {
            self.forget(if gpu < cpu { Runner::Cpu } else { Runner::Gpu });
        }
    }

    pub fn forget(&mut self, runner: Runner) {
        self.times[runner as usize].clear();
    }

    fn best(&self, runner: Runner) -> Option<f32> {
        let times = &self.times[runner as usize];
        times.iter().copied().reduce(f32::min).filter(|_| times.is_full())
    }
}
