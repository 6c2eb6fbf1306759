//! Times the same steps of the town's crowd on the CPU and on the GPU.

use std::rc::Rc;

use hullcast::Operations;
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use crate::crowd::{Crowd, Goal, LONGEST_STEP};
use crate::gpu::Gpu;
use crate::processor::{Processor, Progress};
use crate::site::Site;

/// The first also uploads the crowd, so the median is taken.
const STEPS: usize = 7;

#[wasm_bindgen]
pub struct Comparison {
    pub people: usize,
    /// Milliseconds for a step, until its results are in the CPU's memory.
    pub cpu: f64,
    pub gpu: Option<f64>,
    /// Both worlds end with the same checksum.
    #[wasm_bindgen(js_name = isEqual)]
    pub is_equal: Option<bool>,
}

struct Timing {
    milliseconds: f64,
    checksum: u64,
}

pub async fn compare(
    people: usize,
    gpu: Option<&Rc<Gpu>>,
    progress: Progress<'_>,
) -> anyhow::Result<Comparison> {
    let site = Site::town(people)?;
    let mut world = site.populate(people)?;
    let goal = Goal::amid(&mut world, &site)?;
    let (start, people) = (world.save(), world.entity_count());
    let on_cpu = time(Crowd::new(Processor::Cpu(Box::new(world)), goal.clone())?).await?;

    let mut on_gpu: Option<Timing> = None;
    if gpu.is_some() {
        let mut twin = site.empty_world()?;
        twin.restore(&start)?;
        let processor = Processor::new(twin, gpu, Operations::STEERING, progress).await?;
        on_gpu = Some(time(Crowd::new(processor, goal)?).await?);
    }
    Ok(Comparison {
        people,
        cpu: on_cpu.milliseconds,
        gpu: on_gpu.as_ref().map(|timing| timing.milliseconds),
        is_equal: on_gpu.map(|timing| timing.checksum == on_cpu.checksum),
    })
}

async fn time(mut crowd: Crowd) -> anyhow::Result<Timing> {
    let mut times = [0.0; STEPS];
    for time in &mut times {
        let start = Instant::now();
        crowd.whole_step(LONGEST_STEP).await?;
        *time = start.elapsed().as_secs_f64() * 1e3;
    }
    times.sort_by(f64::total_cmp);
    let checksum = crowd.processor.catch_up().await?.checksum();
    Ok(Timing { milliseconds: times[STEPS / 2], checksum })
}
