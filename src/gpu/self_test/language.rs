//! Shows whether a compiler handles what the kernels rely on.

use wgpu::{CommandEncoder, ComputePass};

use super::{Trial, judge, random_number, shader};
use crate::gpu::TestHooks;
use crate::gpu::buffers::{Binding, Buffers};
use crate::gpu::device::Device;
use crate::gpu::shaders::language_test;
use crate::math::{Float3, dot3};

/// The threads of the two workgroups that `count_groups` asks for.
const CASES: usize = 64;

const STACK_SIZE: usize = 8;

const FAULTS: [&str; 4] = [
    "leaves out workgroups of an indirect dispatch",
    "lays out or copies a struct wrongly",
    "computes wrongly with a packed vector",
    "indexes an array in a struct wrongly",
];

/// wgpu falls back to FXC, which cannot index an array in a struct. Kernels without those would
/// still take it far too long to compile.
const NEEDS_DXC: &str =
    "DirectX 12 needs the DXC compiler, so put dxcompiler.dll beside the program";

/// Two balls, each as its centre and its radius.
type Case = [[f32; 4]; 2];

pub fn submit(device: &Device, hooks: &TestHooks) -> Result<Trial, String> {
    let ball = |index: usize| std::array::from_fn(|place| random_number(4 * index + place));
    let cases: [Case; CASES] = std::array::from_fn(|case| [ball(2 * case), ball(2 * case + 1)]);
    let size = size_of::<[[f32; FAULTS.len()]; CASES]>();
    let mut buffers = Buffers::new(device);
    buffers.upload(device, Binding::Requests, &cases)?;
    buffers.reserve(device, Binding::Answers, size)?;

    let shader = shader(device, hooks, language_test())?;
    let explain = |fault: String| if fault.contains("FXC") { NEEDS_DXC.to_owned() } else { fault };
    let mut counter = shader.compile(device, "count_groups")?;
    let mut kernel = shader.compile(device, "self_test").map_err(explain)?;
    let mut encoder: CommandEncoder = device.device.create_command_encoder(&Default::default());
    let mut pass: ComputePass = encoder.begin_compute_pass(&Default::default());
    counter.prepare(device, &buffers, &[], &mut pass, 0);
    pass.dispatch_workgroups(1, 1, 1);
    kernel.prepare(device, &buffers, &[], &mut pass, 0);
    pass.dispatch_workgroups_indirect(buffers.get(Binding::RoundGroups), 0);
    drop(pass);
    let want = (0..CASES).flat_map(move |case| answers_to(&cases, case));
    Ok(Trial {
        answers: buffers.submit(device, encoder, &[(Binding::Answers, size)])?,
        judge: Box::new(|got| judge(want, got, &FAULTS)),
    })
}

fn answers_to(cases: &[Case], case: usize) -> [f32; FAULTS.len()] {
    let [a, b] = cases[case].map(|[x, y, z, _]| Float3::from([x, y, z]));
    let last_stacked = case - (case - case / STACK_SIZE) % STACK_SIZE;
    [1.0, cases[case][0][3], dot3(a - b, a), cases[last_stacked][1][3]]
}
