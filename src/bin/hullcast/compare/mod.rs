//! `hullcast compare`: times the same work on every processor, and checks that the bits agree.

mod chart;
mod checksum;
pub mod contender;
#[cfg(feature = "gpu")]
mod device;
mod findings;
mod ground;
mod json;
mod resident;
mod table;
mod timing;
mod track;

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use hullcast::demo::DemoScene;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use findings::{Findings, Row};
use ground::Ground;
use track::{Task, Track};

const SIZES: [usize; 5] = [100, 1000, 10_000, 100_000, 1_000_000];

/// The time for all contenders, with the default sizes. The rest of a minute is for compiling
/// shaders, which cannot be foreseen.
const TIME_FOR_ALL: Duration = Duration::from_secs(45);

#[derive(Args)]
#[command(mut_arg("level", |level| level.help("An OBJ, glTF, GLB, STL, WMB, MDL or HMP file [default: generated terrain]")))]
pub struct Arguments {
    #[command(flatten)]
    scene: DemoScene,
    /// Each makes one request of a batch [default: 100 to 1000000, as far as each processor gets in a minute].
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = RangedU64ValueParser::<usize>::new().range(1..=hullcast::demo::MAX_ENTITIES as u64))]
    actors: Vec<usize>,
    /// What to time [default: all].
    #[arg(long, value_enum, ignore_case = true, value_name = "NAME,...", value_delimiter = ',')]
    workloads: Vec<Task>,
    /// Print JSON lines in place of the table.
    #[arg(long)]
    json: bool,
    /// Also draw the times into this SVG file.
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let start = Instant::now();
    let create = |path: &PathBuf| File::create(path).with_context(|| path.display().to_string());
    let chart = arguments.chart.as_ref().map(create).transpose()?;
    let mut sizes = chosen(&arguments.actors, &SIZES);
    let ground = Ground::of(&arguments.scene, &mut sizes)?;
    let mut findings = Findings::new(
        contender::all(),
        chosen(&arguments.workloads, Task::value_variants()),
        sizes,
    );
    measure(&mut findings, &ground, arguments.actors.is_empty().then(|| start + TIME_FOR_ALL))?;

    if let Some(mut file) = chart {
        file.write_all(chart::svg(&findings)?.as_bytes())?;
    }
    if arguments.json {
        json::write(&findings, &mut std::io::stdout().lock())?;
    } else {
        table::write(&findings, &mut std::io::stdout().lock())?;
    }
    match findings.faults().join("; ") {
        faults if faults.is_empty() => Ok(()),
        faults => bail!(faults),
    }
}

/// The given values or else the defaults, in rising order.
fn chosen<T: Copy + Ord>(given: &[T], default: &[T]) -> Vec<T> {
    let mut all = if given.is_empty() { default } else { given }.to_vec();
    all.sort_unstable();
    all.dedup();
    all
}

fn measure(
    findings: &mut Findings,
    ground: &Ground,
    deadline: Option<Instant>,
) -> anyhow::Result<()> {
    let count = findings.contenders.len();
    let progress = ProgressBar::new((count * findings.sizes.len()) as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {elapsed} {wide_msg}")?)
        .with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(250));
    for place in 0..count {
        progress.set_position((place * findings.sizes.len()) as u64);
        // The first contender sets the sizes for all, so it may take more than its share.
        let shares: u32 = (if place == 0 { count.min(3) } else { count - place }) as u32;
        let now = Instant::now();
        let own_deadline = deadline.map(|all| now + all.saturating_duration_since(now) / shares);
        if let Err(error) = measure_one(findings, ground, place, own_deadline, &progress) {
            findings.failures.push((place, format!("{error:#}")));
        }
    }
    Ok(())
}

fn measure_one(
    findings: &mut Findings,
    ground: &Ground,
    place: usize,
    deadline: Option<Instant>,
    progress: &ProgressBar,
) -> anyhow::Result<()> {
    let contender = findings.contenders[place].clone();
    let (mut track, mut seconds_each): (Option<Track>, f64) = (None, 0.0);
    for size in findings.sizes.clone() {
        let needed = Duration::from_secs_f64(seconds_each * timing::requests_in_all(size) as f64);
        let is_late =
            seconds_each > 0.0 && deadline.is_some_and(|end| Instant::now() + needed > end);
        if is_late || (place > 0 && findings.reference(findings.tasks[0], size).is_none()) {
            break;
        }
        progress.set_message(format!("{contender}: setting up {size}"));
        let new = Track::of_size(size, ground, &contender, track.take())?;
        let track = track.insert(new);
        seconds_each = 0.0;
        for task in findings.tasks.clone().into_iter().filter(|task| task.suits(&contender)) {
            progress.set_message(format!("{contender}: {task} of {size}"));
            let timing = track.time(task)?;
            seconds_each += timing.median.as_secs_f64() / size as f64;
            findings.rows.push(Row { place, task, size, timing });
        }
        progress.inc(1);
    }
    Ok(())
}
