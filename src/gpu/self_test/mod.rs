//! Known answers that a device must give before it is trusted. Counterparts: `shaders/self_test`.

mod arithmetic;
mod language;
mod rays;
mod traces;

use super::buffers::Buffers;
use super::compile::Shader;
use super::device::Device;
use super::readback::Readback;
use super::shaders::Program;
use super::test_hooks::TestHooks;
use crate::backend::Exactness;
use crate::motion::mover::rank_of;

type Verdict = Result<(), String>;
type Judge = Box<dyn FnOnce(&[u32]) -> Verdict + Send>;

/// A test that has been submitted.
struct Trial {
    answers: Readback,
    judge: Judge,
}

/// The device with the cheapest exactness that passes.
pub async fn tested(mut device: Device, hooks: &TestHooks) -> Result<Device, String> {
    let mut verdict = run_all(&device, hooks).await;
    if verdict.is_err() && device.exactness == Exactness::NoContraction {
        (device.exactness, device.pipelines) = (Exactness::Fences, Default::default());
        verdict = run_all(&device, hooks).await;
    }
    device.patience = (hooks.patience)(device.patience);
    match verdict {
        Ok(()) => Ok(device),
        Err(fault) => Err(format!("{} failed its self-test: {fault}", device.adapter.name)),
    }
}

/// The small shaders go first, since they name the fault and compile at once.
async fn run_all(device: &Device, hooks: &TestHooks) -> Verdict {
    run(device, || arithmetic::submit(device, hooks)).await?;
    run(device, || language::submit(device, hooks)).await?;
    if device.dialect.casts_rays {
        run(device, || rays::submit(device, hooks)).await?;
    }
    device.pipelines.compile_ahead(device, (Program::TRACES, "query_all")).await?;
    run(device, || traces::submit(device)).await
}

async fn run(device: &Device, submit: impl FnOnce() -> Result<Trial, String>) -> Verdict {
    let Trial { answers, judge } = device.checked(submit).await?;
    let bytes = answers.arrival(device).await?;
    let words = bytes.chunks_exact(size_of::<u32>()).map(bytemuck::pod_read_unaligned);
    judge(&words.collect::<Vec<u32>>())
}

/// Between 1 and 2, with a random mantissa, so that nearly every operation rounds.
fn random_number(index: usize) -> f32 {
    f32::from_bits(0x3f80_0000 | rank_of(index as u32, 1) >> 9)
}

fn shader(device: &Device, hooks: &TestHooks, source: String) -> Result<Shader, String> {
    Shader::new(&(hooks.tamper)(source, device.exactness), device.exactness)
}

/// Starts one workgroup of the kernel `self_test`, and asks for this many words.
fn submit_group(
    device: &Device,
    buffers: &mut Buffers,
    shader: &Shader,
    answers: usize,
) -> Result<Readback, String> {
    shader.compile(device, "self_test")?.submit(device, buffers, 1, answers * size_of::<u32>())
}

/// Names the first wrong word, if each case has one for each of these faults.
fn judge(want: impl Iterator<Item = f32>, got: &[u32], faults: &[&str]) -> Verdict {
    match want.zip(got).position(|(want, &got)| want.to_bits() != got) {
        Some(place) => Err(format!("it {}", faults[place % faults.len()])),
        None => Ok(()),
    }
}
