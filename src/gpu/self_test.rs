//! Known answers that a device must give before it is trusted. Counterparts: `shaders/self_test`.

use wgpu::CommandEncoder;

use super::buffers::{Binding, Buffers};
use super::compile::Shader;
use super::device::Device;
use super::rays::structure::{Corners, build_bottom, build_top};
use super::shaders::{arithmetic_test, ray_test};
use super::test_hooks::TestHooks;
use crate::backend::Exactness;
use crate::math::{Float3, dot3, flush, nearest_whole, power_of_two};
use crate::motion::mover::rank_of;

/// The threads of the one workgroup.
const CASES: usize = 64;

/// What a device does that gives a wrong answer in each place.
const FAULTS: [&str; 8] = [
    "fuses a product and a sum",
    "fuses or reorders a dot product",
    "reorders sums",
    "cancels a rounding",
    "divides wrongly",
    "takes a wrong square root",
    "lets a denormal into a result",
    "flushes numbers that are not denormal",
];

/// The origin and length, the direction, and a bit for each box that the ray must meet.
const RAYS: [([f32; 4], [f32; 3], u32); 4] = [
    ([0.5, 0.5, 0.5, power_of_two(-20)], [0.6, 0.0, 0.8], 0b001),
    ([0.95, 0.5, 0.5, power_of_two(-20)], [0.6, 0.0, 0.8], 0b011),
    ([4.0, 0.5, 0.5, 9.0], [-1.0, 0.0, 0.0], 0b111),
    ([0.5, 0.5, 0.5, 1.0], [1.0, 0.0, 0.0], 0b011),
];
const BOXES: [Corners; 3] =
    [[[0.0; 3], [1.0; 3]], [[0.9, 0.0, 0.0], [2.0, 1.0, 1.0]], [[3.0, 0.0, 0.0], [3.1, 1.0, 1.0]]];

/// Leaves the device with the cheapest exactness that passes.
pub fn test_device(device: &mut Device, hooks: &TestHooks) -> Result<(), String> {
    let mut verdict = test_arithmetic(device, hooks);
    if verdict.is_err() && device.exactness == Exactness::NoContraction {
        device.exactness = Exactness::Fences;
        verdict = test_arithmetic(device, hooks);
    }
    if verdict.is_ok() && device.dialect.casts_rays {
        verdict = test_rays(device, hooks);
    }
    verdict.map_err(|fault| format!("{} failed its self-test: {fault}", device.adapter.name))
}

fn test_arithmetic(device: &Device, hooks: &TestHooks) -> Result<(), String> {
    // Between 1 and 2, with random mantissas, so that nearly every operation rounds.
    let number = |index: usize| f32::from_bits(0x3f80_0000 | rank_of(index as u32, 1) >> 9);
    let cases: [[f32; 4]; CASES] =
        std::array::from_fn(|case| std::array::from_fn(|place| number(4 * case + place)));
    let got = device.guarded(|| {
        let mut buffers = Buffers::new(device);
        buffers.upload(device, Binding::Requests, &cases)?;
        run(
            device,
            &mut buffers,
            (hooks.tamper)(arithmetic_test(), device.exactness),
            CASES * FAULTS.len(),
        )
    })?;
    let want = cases.into_iter().flat_map(answers_to).map(f32::to_bits);
    match want.zip(got).position(|(want, got)| want != got) {
        Some(place) => Err(format!("it {}", FAULTS[place % FAULTS.len()])),
        None => Ok(()),
    }
}

fn answers_to([a, b, c, d]: [f32; 4]) -> [f32; FAULTS.len()] {
    let small = a * power_of_two(-70);
    [
        a * b - c,
        dot3(Float3::from([a, b, c]), Float3::from([d, a, b])),
        (a + 1000.0) + (b - 1000.0) + c,
        nearest_whole(a * 1000.0),
        a / b,
        (c * d).sqrt(),
        flush(small * -small),
        (small * power_of_two(-55)) * b,
    ]
}

fn test_rays(device: &Device, hooks: &TestHooks) -> Result<(), String> {
    let got: Vec<u32> = device.guarded(|| {
        let mut buffers = Buffers::new(device);
        let mut encoder: CommandEncoder = device.device.create_command_encoder(&Default::default());
        let bottom = build_bottom(device, &mut encoder, &BOXES);
        buffers.set_accelerator(build_top(device, &mut encoder, &[&bottom]));
        device.queue.submit([encoder.finish()]);
        let rays = RAYS.map(|(start, [x, y, z], _)| [start, [x, y, z, 0.0]]);
        buffers.upload(device, Binding::Requests, &rays)?;
        run(device, &mut buffers, (hooks.tamper)(ray_test(), device.exactness), RAYS.len())
    })?;
    // Hardware may propose too much, but never too little.
    let misses = |(&(_, _, want), got): (&([f32; 4], [f32; 3], u32), u32)| want & !got != 0;
    if RAYS.iter().zip(got).any(misses) {
        Err("its ray queries miss a box".to_owned())
    } else {
        Ok(())
    }
}

fn run(
    device: &Device,
    buffers: &mut Buffers,
    source: String,
    answers: usize,
) -> Result<Vec<u32>, String> {
    let shader = Shader::new(&source, device.exactness)?;
    let bytes =
        shader.compile(device, "self_test")?.run(device, buffers, 1, answers * size_of::<u32>())?;
    Ok(bytes.chunks_exact(size_of::<u32>()).map(bytemuck::pod_read_unaligned).collect())
}
