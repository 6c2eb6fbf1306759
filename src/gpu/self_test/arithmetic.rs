//! Shows whether a driver computes exactly.

use super::{Trial, judge, random_number, shader, submit_group};
use crate::gpu::TestHooks;
use crate::gpu::buffers::{Binding, Buffers};
use crate::gpu::device::Device;
use crate::gpu::shaders::arithmetic_test;
use crate::math::{Float3, dot3, flush, nearest_whole, power_of_two};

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

pub fn submit(device: &Device, hooks: &TestHooks) -> Result<Trial, String> {
    let cases: [[f32; 4]; CASES] =
        std::array::from_fn(|case| std::array::from_fn(|place| random_number(4 * case + place)));
    let mut buffers = Buffers::new(device);
    buffers.upload(device, Binding::Requests, &cases)?;
    let shader = shader(device, hooks, arithmetic_test())?;
    Ok(Trial {
        answers: submit_group(device, &mut buffers, &shader, CASES * FAULTS.len())?,
        judge: Box::new(move |got| judge(cases.into_iter().flat_map(answers_to), got, &FAULTS)),
    })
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
