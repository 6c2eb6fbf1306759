//! Runs contenders under criterion, and sets their best times side by side.

use std::time::{Duration, Instant};

use anyhow::Result;
use criterion::{Criterion, SamplingMode};

/// How long the contenders take turns, for the table of best times.
const LEAST_TURNS: usize = 3;
const LEAST_TIME: Duration = Duration::from_secs(5);

/// One pass over a contender's work.
#[derive(Clone, Copy)]
pub struct Run {
    pub time: Duration,
    /// The moves or queries that the pass made.
    pub count: usize,
    /// Shows that the contenders did like work: a share of hits, or a mean distance.
    pub outcome: f32,
}

impl Run {
    /// `work` returns how many of `count` queries hit.
    pub fn of_queries(count: usize, work: impl FnOnce() -> Result<usize>) -> Result<Self> {
        let start = Instant::now();
        let hits = work()?;
        Ok(Self { time: start.elapsed(), count, outcome: hits as f32 / count as f32 })
    }

    fn nanoseconds(&self) -> f64 {
        self.time.as_secs_f64() * 1e9 / self.count as f64
    }
}

pub type Contender<'a> = (&'a str, &'a mut dyn FnMut() -> Result<Run>);

pub struct Board {
    criterion: Criterion,
    lines: Vec<String>,
    /// The name of the level that the contests are in, if that is a file.
    level: String,
}

impl Board {
    pub fn new() -> Self {
        let criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(200))
            .measurement_time(Duration::from_secs(2))
            .configure_from_args();
        Self { criterion, lines: Vec::new(), level: String::new() }
    }

    pub fn set_level(&mut self, name: &str) {
        name.clone_into(&mut self.level);
    }

    /// Times the contenders, and compares each with the first that runs.
    pub fn contest(&mut self, work: &str, contenders: &mut [Contender]) {
        let work = format!("{work} {}", self.level);
        let mut group = self.criterion.benchmark_group(work.trim_end());
        group.sampling_mode(SamplingMode::Flat);
        let mut runs = vec![None; contenders.len()];
        for ((name, pass), own) in contenders.iter_mut().zip(&mut runs) {
            let mut sample = |passes: u64| -> Duration {
                (0..passes).map(|_| own.insert(pass().expect(name)).time).sum()
            };
            group.bench_function(*name, |bencher| bencher.iter_custom(&mut sample));
        }
        group.finish();

        // Criterion times one after the other, and a shared machine changes its pace in between.
        let mut rivals: Vec<(&mut Contender, Run)> = (contenders.iter_mut().zip(runs))
            .filter_map(|(contender, own)| Some((contender, Run { time: Duration::MAX, ..own? })))
            .collect();
        let (start, mut turns): (Instant, usize) = (Instant::now(), 0);
        while !rivals.is_empty() && (turns < LEAST_TURNS || start.elapsed() < LEAST_TIME) {
            for ((name, pass), best) in &mut rivals {
                best.time = best.time.min(pass().expect(name).time);
            }
            turns += 1;
        }
        for ((name, _), best) in &rivals {
            let (time, outcome) = (best.nanoseconds(), best.outcome);
            let speed = rivals[0].1.nanoseconds() / time;
            self.lines.push(format!("{work:24}{name:30}{time:12.0}{speed:9.2}{outcome:10.3}"));
        }
    }

    pub fn print(&self) {
        println!("{:54}{:>12}{:>9}{:>10}", "", "best ns each", "speed", "outcome");
        self.lines.iter().for_each(|line| println!("{line}"));
    }
}
