//! Serial numbers that tell new results from old ones. Counterpart: `shaders/passes/serials.wgsl`.
//!
//! A submission can fail without a report, as on Metal, and the buffers then still hold the results
//! of an earlier one. So a plan's last kernel repeats the plan's number, and each readback ends with
//! a copy of all the numbers. A batch in a host's encoder has numbers of its own: a [`Signature`].

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable, bytes_of};
use wgpu::{Buffer, BufferBinding};

use super::buffers::{Binding, Buffers, create_apart};
use super::device::Device;

/// What the device's buffer holds if all submissions have run.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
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

/// Tells which recording last wrote some buffers of a host's.
#[derive(Clone, Debug)]
pub struct Signature {
    buffer: Buffer,
    serial: u32,
}

impl Signature {
    /// The signature of buffers that nothing was recorded into.
    pub fn blank(device: &Device) -> Result<Self, String> {
        Ok(Self { buffer: create_apart(device, Binding::Serials, 0)?, serial: 0 })
    }

    /// The signature for another recording. No two of an engine's have the same number, since their
    /// tickets share buffers.
    pub fn next(&self, recordings: &mut u32) -> Self {
        *recordings = recordings.wrapping_add(1);
        Self { buffer: self.buffer.clone(), serial: *recordings }
    }

    /// Writes the number that `finish_plan` is to repeat, and returns that kernel's buffer.
    pub fn begin(
        &self,
        device: &Device,
        buffers: &mut Buffers,
    ) -> Result<(Binding, BufferBinding<'_>), String> {
        let begun = Serials { finished_plan: 0, ..self.serials() };
        buffers.write_to(device, &self.buffer, 0, bytes_of(&begun))?;
        Ok((Binding::Serials, self.buffer.as_entire_buffer_binding()))
    }

    /// Signs a recording that has no kernels.
    pub fn write(&self, device: &Device, buffers: &mut Buffers) -> Result<(), String> {
        buffers.write_to(device, &self.buffer, 0, bytes_of(&self.serials()))
    }

    /// What a readback ends with.
    pub fn source(&self) -> (&Buffer, u64) {
        (&self.buffer, size_of::<Serials>() as u64)
    }

    /// What the buffer holds once the recording has run.
    pub fn serials(&self) -> Serials {
        Serials { readback: 0, plan: self.serial, finished_plan: self.serial }
    }
}
