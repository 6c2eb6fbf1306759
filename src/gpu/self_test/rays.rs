//! Shows whether ray queries find the boxes that a ray meets.

use wgpu::CommandEncoder;

use super::{Trial, Verdict, shader, submit_group};
use crate::gpu::TestHooks;
use crate::gpu::buffers::{Binding, Buffers};
use crate::gpu::device::Device;
use crate::gpu::rays::structure::{Corners, build_bottom, build_top};
use crate::gpu::shaders::ray_test;
use crate::math::power_of_two;

/// The origin and length, the direction, and a bit for each box that the ray must meet.
const RAYS: [([f32; 4], [f32; 3], u32); 4] = [
    ([0.5, 0.5, 0.5, power_of_two(-20)], [0.6, 0.0, 0.8], 0b001),
    ([0.95, 0.5, 0.5, power_of_two(-20)], [0.6, 0.0, 0.8], 0b011),
    ([4.0, 0.5, 0.5, 9.0], [-1.0, 0.0, 0.0], 0b111),
    ([0.5, 0.5, 0.5, 1.0], [1.0, 0.0, 0.0], 0b011),
];
const BOXES: [Corners; 3] =
    [[[0.0; 3], [1.0; 3]], [[0.9, 0.0, 0.0], [2.0, 1.0, 1.0]], [[3.0, 0.0, 0.0], [3.1, 1.0, 1.0]]];

pub fn submit(device: &Device, hooks: &TestHooks) -> Result<Trial, String> {
    let mut buffers = Buffers::new(device);
    let mut encoder: CommandEncoder = device.device.create_command_encoder(&Default::default());
    let bottom = build_bottom(device, &mut encoder, &BOXES);
    buffers.set_accelerator(build_top(device, &mut encoder, &[&bottom]));
    device.queue.submit([encoder.finish()]);
    let rays = RAYS.map(|(start, [x, y, z], _)| [start, [x, y, z, 0.0]]);
    buffers.upload(device, Binding::Requests, &rays)?;
    let shader = shader(device, hooks, ray_test())?;
    let answers = submit_group(device, &mut buffers, &shader, RAYS.len())?;
    Ok(Trial { answers, judge: Box::new(judge) })
}

/// Hardware may propose too much, but never too little.
fn judge(got: &[u32]) -> Verdict {
    let misses = |(&(_, _, want), got): (&([f32; 4], [f32; 3], u32), &u32)| want & !got != 0;
    if RAYS.iter().zip(got).any(misses) {
        Err("its ray queries miss a box".to_owned())
    } else {
        Ok(())
    }
}
