//! What was measured, and what follows from it.

use hullcast::Adapter;

use super::contender::{Contender, processor};
use super::timing::Timing;
use super::track::Task;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Row {
    /// The place of its contender among all.
    pub place: usize,
    pub task: Task,
    pub size: usize,
    pub timing: Timing,
}

impl Row {
    pub fn nanoseconds_each(&self) -> f64 {
        self.timing.median.as_secs_f64() * 1e9 / self.size as f64
    }
}

pub struct Findings {
    pub processor: String,
    pub contenders: Vec<Contender>,
    pub tasks: Vec<Task>,
    pub sizes: Vec<usize>,
    /// The measurements, by contender, and then by size.
    pub rows: Vec<Row>,
    /// The contenders that could not go on, and why.
    pub failures: Vec<(usize, String)>,
}

/// How a GPU back end fares against the CPU at one task.
pub struct Verdict<'a> {
    pub contender: &'a Contender,
    pub task: Task,
    pub wins_from: Option<usize>,
    pub largest: usize,
}

impl Findings {
    pub fn new(contenders: Vec<Contender>, tasks: Vec<Task>, sizes: Vec<usize>) -> Self {
        Self {
            processor: processor(),
            contenders,
            tasks,
            sizes,
            rows: Vec::new(),
            failures: Vec::new(),
        }
    }

    /// What it all ran on, a line for each part.
    pub fn hardware(&self) -> Vec<String> {
        let mut lines: Vec<String> = vec![format!("hullcast {VERSION} on {}", self.processor)];
        for contender in &self.contenders {
            if let Some(Adapter { name, kind, api, driver, .. }) = &contender.adapter {
                let place = contender.settings.adapter;
                lines.push(format!("adapter {place}: {name}, {kind}, {api}, {driver}"));
            }
        }
        lines.dedup();
        if self.contenders.iter().any(Contender::is_software) {
            lines.push("A software driver runs on the CPU. Its times are not a GPU's.".to_owned());
        }
        lines
    }

    pub fn at(&self, task: Task, size: usize) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| (row.task, row.size) == (task, size))
    }

    pub fn of(&self, place: usize, task: Task) -> impl DoubleEndedIterator<Item = &Row> {
        self.rows.iter().filter(move |row| (row.place, row.task) == (place, task))
    }

    pub fn reference(&self, task: Task, size: usize) -> Option<&Row> {
        self.at(task, size).next()
    }

    pub fn is_identical(&self, row: &Row) -> bool {
        self.reference(row.task, row.size)
            .is_some_and(|first| first.timing.checksum == row.timing.checksum)
    }

    pub fn faults(&self) -> Vec<String> {
        let differs = |row: &Row| {
            format!("{} differs in {} of {}", self.contenders[row.place], row.task, row.size)
        };
        let failed = |(place, why): &(usize, String)| format!("{}: {why}", self.contenders[*place]);
        let wrong = self.rows.iter().filter(|row| !self.is_identical(row)).map(differs);
        wrong.chain(self.failures.iter().map(failed)).collect()
    }

    pub fn verdicts(&self) -> Vec<Verdict<'_>> {
        let mut verdicts: Vec<Verdict> = Vec::new();
        for (place, contender) in self.contenders.iter().enumerate() {
            for &task in self.tasks.iter().filter(|_| !contender.is_cpu()) {
                let wins_from = self.wins_from(place, task);
                let verdict =
                    |last: &Row| Verdict { contender, task, wins_from, largest: last.size };
                verdicts.extend(self.of(place, task).last().map(verdict));
            }
        }
        verdicts
    }

    /// The size from which a contender is faster than the CPU, at all sizes that it ran.
    pub fn wins_from(&self, place: usize, task: Task) -> Option<usize> {
        let won = self.of(place, task).rev().take_while(|row| self.beats_the_cpu(row));
        won.last().map(|row| row.size)
    }

    fn beats_the_cpu(&self, row: &Row) -> bool {
        let on_cpu = |other: &&Row| self.contenders[other.place].is_cpu();
        let times = self.at(row.task, row.size).filter(on_cpu).map(|cpu| cpu.timing.median);
        times.min().is_some_and(|best| row.timing.median < best)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use hullcast::{Backend, Settings};

    use super::*;

    /// The milliseconds and the checksum of two contenders, at sizes from one on.
    fn findings(columns: [&[(u64, u64)]; 2]) -> Findings {
        let contender = |backend| Contender { settings: Settings::on(backend), adapter: None };
        let contenders = [Backend::Cpu, Backend::Gpu].map(contender).to_vec();
        let mut findings = Findings::new(contenders, vec![Task::Rays], vec![1, 2, 3, 4]);
        for (place, column) in columns.into_iter().enumerate() {
            for (size, &(time, checksum)) in (1..).zip(column) {
                let median = Duration::from_millis(time);
                let timing = Timing { median, checksum, ..Timing::default() };
                findings.rows.push(Row { place, task: Task::Rays, size, timing });
            }
        }
        findings
    }

    #[test]
    fn other_bits_are_a_fault() {
        assert!(findings([&[(1, 7), (1, 8)], &[(2, 7)]]).faults().is_empty());
        assert_eq!(
            findings([&[(1, 7), (1, 8)], &[(2, 7), (2, 7)]]).faults(),
            ["gpu 0 differs in rays of 2"]
        );
    }

    #[test]
    fn a_gpu_wins_from_the_size_after_its_last_loss() {
        let wins_from = |times: [u64; 4]| {
            findings([&[(5, 0); 4], &times.map(|time| (time, 0))]).verdicts()[0].wins_from
        };
        let all = [[4, 6, 4, 3], [4, 4, 4, 6], [1; 4]].map(wins_from);
        assert_eq!(all, [Some(3), None, Some(1)]);
    }
}
