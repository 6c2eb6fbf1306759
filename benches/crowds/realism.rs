//! The drills, over ten seeds each.

use anyhow::{Context, Result};
use hullcast::demo::drills::{Crowd, Drill};
use rayon::prelude::*;

use crate::one_thread;

const SEEDS: u64 = 10;

/// Points of a plot, one for each run.
pub type Runs = Vec<[f32; 2]>;

pub fn speeds() -> Result<Runs> {
    let mut all: Runs = Vec::new();
    for density in [0.5, 0.8, 1.2, 1.6, 2.0, 2.4] {
        let runs = each_seed(&Drill::corridor(density), |crowd| Ok(crowd.density_and_speed()?))?;
        print_range(&format!("corridor at {density} /m²"), runs.iter().map(|run| run[1]), "m/s");
        all.extend(runs);
    }
    Ok(all)
}

pub fn flows() -> Result<Runs> {
    let mut all: Runs = Vec::new();
    for width in [0.8, 1.0, 1.2, 1.5, 2.0, 2.5] {
        let runs = each_seed(&Drill::door(width), |crowd| {
            clear(crowd).map(|_| [width, crowd.flow() / width])
        })?;
        print_range(&format!("door of {width} m"), runs.iter().map(|run| run[1]), "/m/s");
        all.extend(runs);
    }
    Ok(all)
}

pub fn clearing_times() -> Result<()> {
    for (name, drill) in [
        ("opposing streams", Drill::opposing_streams()),
        ("crossing streams", Drill::crossing_streams()),
        ("T-junction", Drill::t_junction()),
        ("two-way door of 0.8 m", Drill::two_way_door(0.8)),
    ] {
        print_range(name, each_seed(&drill, clear)?.into_iter(), "s");
    }
    Ok(())
}

fn each_seed<T: Send>(
    drill: &Drill,
    run: impl Fn(&mut Crowd) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    (0..SEEDS).into_par_iter().map(|seed| run(&mut drill.start(seed, one_thread())?)).collect()
}

fn clear(crowd: &mut Crowd) -> Result<f32> {
    crowd.clear()?.context("a crowd has jammed")
}

fn print_range(name: &str, values: impl Iterator<Item = f32> + Clone, unit: &str) {
    let (least, most) = (values.clone().fold(f32::MAX, f32::min), values.fold(0.0, f32::max));
    println!("{name:24}{least:6.2} to {most:6.2} {unit}");
}
