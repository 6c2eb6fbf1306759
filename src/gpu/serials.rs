//! Serial numbers that tell new results from old ones. Counterpart: `shaders/passes/serials.wgsl`.
//!
//! A submission can fail without a report, as on Metal, and the buffers then still hold the results
//! of an earlier one. So a plan's last kernel repeats the plan's number, and each readback ends with
//! a copy of all the numbers.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable, bytes_of};
use wgpu::Buffer;

use super::device::Device;

/// What the device's buffer holds if all submissions have run.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Serials {
    readback: u32,
    plan: u32,
    finished_plan: u32,
}

impl Serials {
    pub fn number_plan(&mut self, device: &Device, buffer: &Buffer) {
        self.plan = self.plan.wrapping_add(1);
        self.finished_plan = self.plan;
        device.queue.write_buffer(buffer, offset_of!(Self, plan) as u64, bytes_of(&self.plan));
    }

    pub fn number_readback(&mut self, device: &Device, buffer: &Buffer) {
        self.readback = self.readback.wrapping_add(1);
        device.queue.write_buffer(
            buffer,
            offset_of!(Self, readback) as u64,
            bytes_of(&self.readback),
        );
    }

    /// The results in the bytes of a readback, unless the numbers after them are old.
    pub fn fresh<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], String> {
        (bytes.strip_suffix(bytes_of(self)))
            .ok_or_else(|| "the device dropped a submission without a report".to_owned())
    }
}
