//! `hullcast verify`: runs every operation on every adapter, and compares the bits with the CPU's.

use std::io::Write;
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use hullcast::demo::trials::{Course, Subject, Trial, difference};
use hullcast::{Adapter, Backend, Mesh, Settings, World};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::adapters;
use crate::compare::contender::processor;

const NAME_WIDTH: usize = 24;
const COLUMN_WIDTH: usize = 14;

/// One way to use an adapter, which has a column in the report.
#[derive(Clone, Copy)]
struct Way {
    backend: Backend,
    is_hosted: bool,
}

/// What came of one trial.
enum Verdict {
    Same,
    Differs(String),
    Failed(String),
}

/// The verdict of each trial, or why none could be run.
type Column = anyhow::Result<Vec<Verdict>>;

pub fn run() -> anyhow::Result<()> {
    let all: Vec<Adapter> = hullcast::adapters();
    ensure!(!all.is_empty(), "no graphics adapter was found, so there is nothing to verify");
    let level = Course::level()?;
    let cpu = World::with_settings(&level, Settings::on(Backend::Cpu))?;
    let mut course = Course::new(Subject::World(cpu))?;
    let lines_of = |&trial: &Trial| lines_of(&mut course, trial);
    let wanted: Vec<Vec<String>> = Trial::ALL.iter().map(lines_of).collect::<Result<_, _>>()?;

    // The report is written as it grows, so that a driver's crash leaves its start.
    let mut out = std::io::stdout();
    let (version, system) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS);
    writeln!(out, "hullcast {version} on {system}, {}", processor())?;
    let mut faults: usize = 0;
    for (place, adapter) in all.iter().enumerate() {
        let start = Instant::now();
        writeln!(out)?;
        adapters::describe(adapter, &mut out)?;
        let ways = Way::all_on(adapter);
        let columns = run_ways(&ways, place, &level, &wanted)?;
        write_table(&ways, &columns, &mut out)?;
        faults += write_faults(&ways, &columns, &mut out)?;
        writeln!(out, "    took {:.0} s, with compiling", start.elapsed().as_secs_f32())?;
    }
    if faults > 0 {
        bail!("{faults} of the checks did not give the CPU's results");
    }
    Ok(writeln!(out, "\nAll results have the CPU's bits.")?)
}

fn lines_of(course: &mut Course, trial: Trial) -> anyhow::Result<Vec<String>> {
    course.populate(trial)?;
    course.run(trial)
}

impl Way {
    fn all_on(adapter: &Adapter) -> Vec<Self> {
        let backends =
            [Backend::Gpu].into_iter().chain(adapter.has_ray_queries.then_some(Backend::Rt));
        backends
            .flat_map(|backend| [false, true].map(|is_hosted| Self { backend, is_hosted }))
            .collect()
    }

    fn name(self) -> String {
        format!("{}, {}", self.backend, if self.is_hosted { "encoder" } else { "World" })
    }

    fn open(self, place: usize, level: &Mesh) -> anyhow::Result<Course> {
        let mut settings = Settings::on(self.backend);
        settings.adapter = place;
        Ok(Course::new(match self.is_hosted {
            true => Subject::hosted(level, settings)?,
            false => Subject::World(World::with_settings(level, settings)?),
        })?)
    }
}

/// Most of the time goes to compiling, so the ways run side by side. Their devices are made and
/// destroyed by this thread alone, as some drivers need.
fn run_ways(
    ways: &[Way],
    place: usize,
    level: &Mesh,
    wanted: &[Vec<String>],
) -> anyhow::Result<Vec<Column>> {
    let progress = ProgressBar::new((ways.len() * Trial::ALL.len()) as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {elapsed} {wide_msg}")?)
        .with_finish(ProgressFinish::AndClear)
        .with_message("opening devices");
    progress.enable_steady_tick(Duration::from_millis(250));
    let mut courses: Vec<anyhow::Result<Course>> =
        ways.iter().map(|way| way.open(place, level)).collect();
    let run_trials = |course: &mut anyhow::Result<Course>| -> Column {
        let course = course.as_mut().map_err(|error| anyhow::anyhow!("{error:#}"))?;
        let judge = |(&trial, want): (&Trial, &Vec<String>)| {
            progress.set_message(trial.name);
            let outcome = lines_of(course, trial);
            progress.inc(1);
            match outcome {
                Ok(got) => difference(want, &got).map_or(Verdict::Same, Verdict::Differs),
                Err(error) => Verdict::Failed(format!("{error:#}")),
            }
        };
        Ok(Trial::ALL.iter().zip(wanted).map(judge).collect())
    };
    Ok(std::thread::scope(|scope| {
        let threads: Vec<ScopedJoinHandle<Column>> =
            courses.iter_mut().map(|course| scope.spawn(|| run_trials(course))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|_| bail!("it panicked")))
            .collect()
    }))
}

fn write_table(ways: &[Way], columns: &[Column], out: &mut impl Write) -> std::io::Result<()> {
    let mut write_row = |name: &str, cells: Vec<String>| {
        let cells: String = cells.iter().map(|cell| format!("{cell:COLUMN_WIDTH$}")).collect();
        writeln!(out, "    {name:NAME_WIDTH$}{}", cells.trim_end())
    };
    write_row("", ways.iter().map(|way| way.name()).collect())?;
    for (row, trial) in Trial::ALL.iter().enumerate() {
        let cell = |column: &Column| match column.as_ref().map(|verdicts| &verdicts[row]) {
            Ok(Verdict::Same) => "same",
            Ok(Verdict::Differs(_)) => "DIFFERS",
            Ok(Verdict::Failed(_)) => "FAILED",
            Err(_) => "not run",
        };
        write_row(trial.name, columns.iter().map(cell).map(str::to_owned).collect())?;
    }
    Ok(())
}

/// Returns their number.
fn write_faults(ways: &[Way], columns: &[Column], out: &mut impl Write) -> std::io::Result<usize> {
    let mut faults: Vec<String> = Vec::new();
    for (way, column) in ways.iter().map(|way| way.name()).zip(columns) {
        if let Err(error) = column {
            faults.push(format!("{way}: {error}"));
        }
        for (trial, verdict) in Trial::ALL.iter().zip(column.iter().flatten()) {
            if let Verdict::Differs(fault) | Verdict::Failed(fault) = verdict {
                faults.push(format!("{way}, {}: {fault}", trial.name));
            }
        }
    }
    faults
        .iter()
        .flat_map(|fault| fault.lines())
        .try_for_each(|line| writeln!(out, "    {line}"))?;
    Ok(faults.len())
}
