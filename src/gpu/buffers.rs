//! The device's buffers. Counterpart: `shaders/scene/buffers.wgsl`.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, BufferBinding, BufferDescriptor, BufferUsages, CommandEncoder, Tlas};

use super::device::Device;
use super::readback::Readback;
use super::serials::Serials;
use super::staging::Staging;
use crate::records::{LevelField, ListHead, Rules};

/// Threads in a workgroup: few for the kernels that sweep, which need many registers.
pub const HEAVY: usize = 64;
pub const LIGHT: usize = 256;

/// The slots that one workgroup sorts.
pub const BLOCK: usize = 2 * LIGHT;

/// Rounds in one submission, the last included.
pub const MAX_ROUNDS: usize = 64;

/// Sizes of the records that only the shaders read.
pub const MOVER_SIZE: usize = 112;
pub const SLOT_SIZE: usize = 12;

/// The counts before the first record of a list of events or manifolds.
pub const LIST_HEAD: usize = size_of::<ListHead>();

/// What one dispatch is told. There are only a few hundred different sets.
pub type Parameters = [u32; 4];

/// The alignment of a uniform's offset.
pub const PARAMETERS_STRIDE: usize = 256;

/// Buffers that take the place of the engine's own for one batch.
pub type Overrides<'a> = &'a [(Binding, BufferBinding<'a>)];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Batch {
    pub rules: Rules,
    pub request_count: u32,
    pub entity_count: u32,
    pub entity_root: u32,
    /// The children of the root of the entities' BVH. All its other nodes are full.
    pub root_children: u32,
    pub event_capacity: u32,
    pub structure_count: u32,
    /// The version of the scene that a recorded batch needs. Zero for any other.
    pub version: u32,
    /// The version that a sync makes of it.
    pub next_version: u32,
    /// The node at which the summaries of the entities' BVH begin.
    pub summary_root: u32,
    /// How much is guessed of the movers' swept AABBs.
    pub optimism: u32,
    /// Not zero in another attempt, whose swept AABBs are those that the last one left.
    pub keeps_aabbs: u32,
    /// The most entities that a batch of drives can come near.
    pub participant_capacity: u32,
    pub field: LevelField,
    pub _after_field: u32,
}

/// The queue, without its entities.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct QueueHead {
    pub unfinished: u32,
    pub work_done: u32,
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
    Structures,
    /// Never bound, so the acceleration structure has its number. Results are copied here to be
    /// read.
    Readback,
    // From here to `HeldVersion`, the buffers are those of `shaders/embed/buffers.wgsl`.
    HostRequests,
    Results,
    ListedContacts,
    ListedEvents,
    Poses,
    Tallies,
    HeldVersion,
    /// The scratch space of `shaders/drives/participants.wgsl`.
    Participants,
    Serials,
}

const BUFFER_COUNT: usize = Binding::Serials as usize + 1;

/// A size that holds one of any record, since an empty buffer cannot be bound.
pub const LEAST_SIZE: u64 = 512;

pub struct Buffers {
    buffers: [Buffer; BUFFER_COUNT],
    accelerator: Option<Tlas>,
    /// Counts replacements, so that bind groups can tell when they are stale.
    pub version: u64,
    /// The offset of all parameters that were ever used.
    offsets: HashMap<Parameters, u32>,
    /// If there is staging, what is written waits for [`Self::flush`], and not for the next
    /// submission.
    pub staging: Option<Staging>,
    serials: Serials,
    pub bytes_written: u64,
    pub bytes_read: u64,
}

impl Buffers {
    pub fn new(device: &Device) -> Self {
        Self {
            buffers: std::array::from_fn(|number| create(device, number, LEAST_SIZE)),
            accelerator: None,
            version: 0,
            offsets: HashMap::new(),
            staging: None,
            serials: Serials::default(),
            bytes_written: 0,
            bytes_read: 0,
        }
    }

    /// Replaces all buffers, since any may hold half of a batch or have failed to be made.
    pub fn renew(&mut self, device: &Device) {
        *self = Self { version: self.version + 1, ..Self::new(device) };
    }

    pub fn get(&self, binding: Binding) -> &Buffer {
        self.numbered(binding as u32)
    }

    pub fn numbered(&self, number: u32) -> &Buffer {
        &self.buffers[number as usize]
    }

    pub fn accelerator(&self) -> Option<&Tlas> {
        self.accelerator.as_ref()
    }

    pub fn set_accelerator(&mut self, accelerator: Tlas) {
        self.accelerator = Some(accelerator);
        self.version += 1;
    }

    /// Makes room for `size` bytes. A buffer that has to grow loses its contents, and is all zeros.
    pub fn reserve(
        &mut self,
        device: &Device,
        binding: Binding,
        size: usize,
    ) -> Result<(), String> {
        let (size, old_size) = (size as u64, self.get(binding).size());
        if size <= old_size {
            return Ok(());
        }
        let limit = check_size(device, binding, size)?;
        let roomy = size.max(old_size + old_size / 2).next_multiple_of(4).min(limit);
        // Checked here, so that a buffer that found no memory is never kept.
        self.buffers[binding as usize] =
            device.guarded(|| Ok(create(device, binding as usize, roomy)))?;
        self.version += 1;
        Ok(())
    }

    /// Where these parameters are in their buffer. They never move, so no encoder needs to wait
    /// for them.
    pub fn offset_of(&mut self, device: &Device, parameters: Parameters) -> Result<u32, String> {
        if let Some(&offset) = self.offsets.get(&parameters) {
            return Ok(offset);
        }
        let (offset, version) = (self.offsets.len() * PARAMETERS_STRIDE, self.version);
        self.reserve(
            device,
            Binding::Parameters,
            (offset + PARAMETERS_STRIDE).next_power_of_two(),
        )?;
        self.offsets.insert(parameters, offset as u32);
        for (known, &place) in &self.offsets {
            if *known == parameters || self.version != version {
                let buffer = self.get(Binding::Parameters);
                device.queue.write_buffer(buffer, place.into(), bytemuck::bytes_of(known));
            }
        }
        Ok(offset as u32)
    }

    /// Puts `records` at the start of a buffer.
    pub fn upload<T: Pod>(
        &mut self,
        device: &Device,
        binding: Binding,
        records: &[T],
    ) -> Result<(), String> {
        self.reserve(device, binding, size_of_val(records))?;
        self.write(device, binding, records, 0..records.len())
    }

    /// Makes later readbacks fail unless `finish_plan` has run before them.
    pub fn number_plan(&mut self, device: &Device) {
        self.serials.number_plan(device, &self.buffers[Binding::Serials as usize]);
    }

    /// Submits the encoder, and then shows `read` the starts of these buffers, one after another.
    pub fn read_back<T>(
        &mut self,
        device: &Device,
        encoder: CommandEncoder,
        starts: &[(Binding, usize)],
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, String> {
        self.submit(device, encoder, starts)?.wait(device, read)
    }

    /// Submits the encoder, with a copy of the starts of these buffers at its end.
    pub fn submit(
        &mut self,
        device: &Device,
        mut encoder: CommandEncoder,
        starts: &[(Binding, usize)],
    ) -> Result<Readback, String> {
        let size: usize = starts.iter().map(|&(_, size)| size).sum();
        self.reserve(device, Binding::Readback, size + size_of::<Serials>())?;
        self.serials.number_readback(device, &self.buffers[Binding::Serials as usize]);
        let buffer = self.get(Binding::Readback).clone();
        let source = |&(binding, size): &(Binding, usize)| (self.get(binding), size as u64);
        let sources = starts.iter().chain(&[(Binding::Serials, size_of::<Serials>())]).map(source);
        let end = copy_starts(&mut encoder, sources, &buffer);
        device.queue.submit([encoder.finish()]);
        self.bytes_read += size as u64;
        Ok(Readback { buffer, size: end, serials: self.serials })
    }

    /// Puts some of `records` in their places in a buffer that has room for them.
    pub fn write<T: Pod>(
        &mut self,
        device: &Device,
        binding: Binding,
        records: &[T],
        span: Range<usize>,
    ) -> Result<(), String> {
        let (buffer, offset) = (self.get(binding).clone(), span.start * size_of::<T>());
        self.write_to(device, &buffer, offset as u64, bytemuck::cast_slice(&records[span]))
    }

    pub fn write_to(
        &mut self,
        device: &Device,
        buffer: &Buffer,
        offset: u64,
        bytes: &[u8],
    ) -> Result<(), String> {
        self.bytes_written += bytes.len() as u64;
        match &mut self.staging {
            Some(staging) => staging.write(device, buffer, offset, bytes)?,
            None => device.queue.write_buffer(buffer, offset, bytes),
        }
        Ok(())
    }

    /// Lets the encoder's later commands see all that was written.
    pub fn flush(&mut self, encoder: &mut CommandEncoder) {
        if let Some(staging) = &mut self.staging {
            staging.flush(encoder);
        }
    }

    /// Forgets what was written and not flushed.
    pub fn cancel(&mut self) {
        if let Some(staging) = &mut self.staging {
            staging.cancel();
        }
    }
}

/// Records copies of the first bytes of each source, one after another, and returns their end.
pub fn copy_starts<'a>(
    encoder: &mut CommandEncoder,
    starts: impl Iterator<Item = (&'a Buffer, u64)>,
    target: &Buffer,
) -> u64 {
    starts.fold(0, |end, (source, size)| {
        encoder.copy_buffer_to_buffer(source, 0, target, end, size);
        end + size
    })
}

/// A buffer to override one of the engine's, or to be read back.
pub fn create_apart(device: &Device, binding: Binding, size: u64) -> Result<Buffer, String> {
    check_size(device, binding, size)?;
    device.guarded(|| Ok(create(device, binding as usize, size.max(LEAST_SIZE))))
}

/// Refuses a size over the device's limit, and otherwise returns that limit.
fn check_size(device: &Device, binding: Binding, size: u64) -> Result<u64, String> {
    let (limit, name) = (size_limit(device, binding), &device.adapter.name);
    if size > limit {
        return Err(format!(
            "{binding:?} need {size} bytes, but {name} allows {limit} in one buffer"
        ));
    }
    Ok(limit)
}

pub fn size_limit(device: &Device, binding: Binding) -> u64 {
    let limits = device.device.limits();
    let limit = match binding {
        Binding::Readback => limits.max_buffer_size,
        _ => limits.max_buffer_size.min(limits.max_storage_buffer_binding_size),
    };
    limit & !3
}

/// The most bytes of results in one readback.
pub fn readback_limit(device: &Device) -> u64 {
    size_limit(device, Binding::Readback) - size_of::<Serials>() as u64
}

fn create(device: &Device, number: usize, size: u64) -> Buffer {
    let role = if number <= Binding::Parameters as usize {
        BufferUsages::UNIFORM
    } else if number == Binding::RoundGroups as usize {
        BufferUsages::STORAGE | BufferUsages::INDIRECT
    } else if number == Binding::Readback as usize {
        BufferUsages::MAP_READ
    } else if (Binding::Results as usize..=Binding::Poses as usize).contains(&number) {
        BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::VERTEX
    } else {
        BufferUsages::STORAGE | BufferUsages::COPY_SRC
    };
    let usage = role | BufferUsages::COPY_DST;
    device.device.create_buffer(&BufferDescriptor {
        label: Some("hullcast"),
        size,
        usage,
        mapped_at_creation: false,
    })
}
