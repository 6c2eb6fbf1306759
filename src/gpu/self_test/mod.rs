//! Known answers that a device must give before it is trusted. Counterparts: `shaders/self_test`.

mod arithmetic;
mod language;
mod rays;
mod traces;

use super::buffers::Buffers;
use super::compile::Shader;
use super::device::Device;
use super::test_hooks::TestHooks;
use crate::backend::Exactness;
use crate::motion::mover::rank_of;

/// The device with the cheapest exactness that passes.
pub fn tested(mut device: Device, hooks: &TestHooks) -> Result<Device, String> {
    let mut verdict = run_all(&device, hooks);
    if verdict.is_err() && device.exactness == Exactness::NoContraction {
        (device.exactness, device.pipelines) = (Exactness::Fences, Default::default());
        verdict = run_all(&device, hooks);
    }
    device.patience = (hooks.patience)(device.patience);
    match verdict {
        Ok(()) => Ok(device),
        Err(fault) => Err(format!("{} failed its self-test: {fault}", device.adapter.name)),
    }
}

/// The small shaders go first, since they name the fault and compile at once.
fn run_all(device: &Device, hooks: &TestHooks) -> Result<(), String> {
    device.guarded(|| arithmetic::test(device, hooks))?;
    device.guarded(|| language::test(device, hooks))?;
    if device.dialect.casts_rays {
        device.guarded(|| rays::test(device, hooks))?;
    }
    device.guarded(|| traces::test(device))
}

/// Between 1 and 2, with a random mantissa, so that nearly every operation rounds.
fn random_number(index: usize) -> f32 {
    f32::from_bits(0x3f80_0000 | rank_of(index as u32, 1) >> 9)
}

fn shader(device: &Device, hooks: &TestHooks, source: String) -> Result<Shader, String> {
    Shader::new(&(hooks.tamper)(source, device.exactness), device.exactness)
}

/// Runs one workgroup of the kernel `self_test`, and reads this many words.
fn run(
    device: &Device,
    buffers: &mut Buffers,
    shader: &Shader,
    answers: usize,
) -> Result<Vec<u32>, String> {
    let bytes =
        shader.compile(device, "self_test")?.run(device, buffers, 1, answers * size_of::<u32>())?;
    Ok(words_of(&bytes))
}

fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytes.chunks_exact(size_of::<u32>()).map(bytemuck::pod_read_unaligned).collect()
}

/// Names the first wrong word, if each case has one for each of these faults.
fn judge(want: impl Iterator<Item = f32>, got: &[u32], faults: &[&str]) -> Result<(), String> {
    match want.zip(got).position(|(want, &got)| want.to_bits() != got) {
        Some(place) => Err(format!("it {}", faults[place % faults.len()])),
        None => Ok(()),
    }
}
