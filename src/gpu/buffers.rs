//! The device's buffers. Counterpart: `shaders/passes/buffers.wgsl`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, BufferDescriptor, BufferUsages, CommandEncoder, Limits};

use super::device::Device;
use crate::records::Rules;

/// Threads in a workgroup of the kernels that sweep, and of the others.
pub const HEAVY: usize = 64;
pub const LIGHT: usize = 256;

/// Rounds in one submission, the last included.
pub const MAX_ROUNDS: usize = 64;

/// Sizes of the records that only the shaders read.
pub const MOVER_SIZE: usize = 112;
pub const SLOT_SIZE: usize = 12;

/// The count of events, and the padding before the first of them.
pub const EVENTS_HEAD: usize = 16;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Batch {
    pub rules: Rules,
    pub request_count: u32,
    pub entity_count: u32,
    pub entity_root: u32,
    pub sensor_root: u32,
    /// Only the requests from the first of these up to the second add their events.
    pub first_reporter: u32,
    pub end_reporter: u32,
    pub event_capacity: u32,
    /// Zero if the batch will be run again for more of its events, and so must move nobody.
    pub applies: u32,
}

/// The queue, without its entities.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct QueueHead {
    pub unfinished: u32,
    pub lengths: [u32; MAX_ROUNDS],
}

/// A buffer, by its binding number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// Number 0 is the fence's zero, which is never written.
    Batch = 1,
    Parameters,
    Nodes,
    Triangles,
    Entities,
    Stances,
    Slots,
    Movers,
    Queue,
    RoundGroups,
    Requests,
    Answers,
    Events,
    /// Never bound: results are copied here to be read.
    Readback,
}

const BUFFER_COUNT: usize = Binding::Readback as usize + 1;

/// Holds one of any record, since an empty buffer cannot be bound.
const LEAST_SIZE: u64 = 512;

pub struct Buffers {
    buffers: [Buffer; BUFFER_COUNT],
    /// Counts replacements, so that bind groups can tell when they are stale.
    pub edition: u64,
}

impl Buffers {
    pub fn new(device: &Device) -> Self {
        Self {
            buffers: std::array::from_fn(|number: usize| create(device, number, LEAST_SIZE)),
            edition: 0,
        }
    }

    pub fn get(&self, binding: Binding) -> &Buffer {
        self.numbered(binding as u32)
    }

    pub fn numbered(&self, number: u32) -> &Buffer {
        &self.buffers[number as usize]
    }

    /// Makes room for `size` bytes. A buffer that has to grow loses its contents, and is all zeros.
    pub fn reserve(
        &mut self,
        device: &Device,
        binding: Binding,
        size: usize,
    ) -> Result<(), String> {
        let (size, old_size): (u64, u64) = (size as u64, self.get(binding).size());
        if size <= old_size {
            return Ok(());
        }
        let limit: u64 = size_limit(device, binding);
        if size > limit {
            let name: &str = &device.adapter.name;
            return Err(format!(
                "{binding:?} need {size} bytes, but {name} allows {limit} in one buffer"
            ));
        }
        let roomy: u64 = size.max(old_size + old_size / 2).next_multiple_of(4).min(limit);
        self.replace(device, binding, roomy);
        Ok(())
    }

    /// Replaces a buffer by a small one of zeros.
    pub fn discard(&mut self, device: &Device, binding: Binding) {
        self.replace(device, binding, LEAST_SIZE);
    }

    fn replace(&mut self, device: &Device, binding: Binding, size: u64) {
        self.buffers[binding as usize] = create(device, binding as usize, size);
        self.edition += 1;
    }

    /// Puts `records` at the start of a buffer, before the next submission.
    pub fn upload<T: Pod>(
        &mut self,
        device: &Device,
        binding: Binding,
        records: &[T],
    ) -> Result<(), String> {
        self.reserve(device, binding, size_of_val(records))?;
        self.write(device, binding, records, 0..records.len());
        Ok(())
    }

    /// Submits the encoder, and then shows `read` the starts of these buffers, one after another.
    pub fn read_back<T>(
        &mut self,
        device: &Device,
        mut encoder: CommandEncoder,
        starts: &[(Binding, usize)],
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, String> {
        self.reserve(
            device,
            Binding::Readback,
            starts.iter().map(|&(_, size): &(Binding, usize)| size).sum(),
        )?;
        let readback: &Buffer = self.get(Binding::Readback);
        let mut end: u64 = 0;
        for &(binding, size) in starts {
            encoder.copy_buffer_to_buffer(self.get(binding), 0, readback, end, size as u64);
            end += size as u64;
        }
        device.queue.submit([encoder.finish()]);
        device.read(readback, end, read)
    }

    /// Puts some of `records` in their places in a buffer that has room for them.
    pub fn write<T: Pod>(
        &self,
        device: &Device,
        binding: Binding,
        records: &[T],
        span: Range<usize>,
    ) {
        let offset: u64 = (span.start * size_of::<T>()) as u64;
        device.queue.write_buffer(self.get(binding), offset, bytemuck::cast_slice(&records[span]));
    }
}

pub fn size_limit(device: &Device, binding: Binding) -> u64 {
    let limits: Limits = device.device.limits();
    let limit: u64 = match binding {
        Binding::Readback => limits.max_buffer_size,
        _ => limits.max_buffer_size.min(limits.max_storage_buffer_binding_size),
    };
    limit & !3
}

fn create(device: &Device, number: usize, size: u64) -> Buffer {
    let role: BufferUsages = if number <= Binding::Parameters as usize {
        BufferUsages::UNIFORM
    } else if number == Binding::RoundGroups as usize {
        BufferUsages::STORAGE | BufferUsages::INDIRECT
    } else if number == Binding::Readback as usize {
        BufferUsages::MAP_READ
    } else {
        BufferUsages::STORAGE | BufferUsages::COPY_SRC
    };
    let usage: BufferUsages = role | BufferUsages::COPY_DST;
    device.device.create_buffer(&BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}
