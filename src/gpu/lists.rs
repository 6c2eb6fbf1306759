//! Gets the events or the manifolds of a submission off the device. If they did not fit, the
//! submission has moved nobody.

use std::marker::PhantomData;

use bytemuck::Pod;
use wgpu::CommandEncoder;

use super::buffers::{Binding, Buffers, LIST_HEAD, readback_limit, size_limit};
use super::device::Device;
use crate::records::EventRecord;

pub const EVENTS: List<EventRecord> = List::new(Binding::Events);

pub enum Collection {
    Collected,
    /// The buffer is now large enough for the records.
    RunAgain,
    /// No buffer holds more than this many records.
    TooMany(usize),
}

/// A buffer to which threads add records.
pub struct List<T> {
    binding: Binding,
    record: PhantomData<T>,
}

impl<T: Pod> List<T> {
    pub const fn new(binding: Binding) -> Self {
        Self { binding, record: PhantomData }
    }

    pub fn size_for(&self, count: usize) -> usize {
        LIST_HEAD + count * size_of::<T>()
    }

    pub fn capacity(&self, buffers: &Buffers) -> usize {
        Self::capacity_of(buffers.get(self.binding).size())
    }

    pub fn collect(
        &self,
        device: &Device,
        buffers: &mut Buffers,
        count: usize,
        all: &mut Vec<T>,
    ) -> Result<Collection, String> {
        let limit = Self::capacity_of(size_limit(device, self.binding).min(readback_limit(device)));
        if count > limit {
            return Ok(Collection::TooMany(limit));
        }
        let size = self.size_for(count);
        if count > self.capacity(buffers) {
            buffers.reserve(device, self.binding, size)?;
            return Ok(Collection::RunAgain);
        }
        if count > 0 {
            let encoder: CommandEncoder = device.device.create_command_encoder(&Default::default());
            buffers.read_back(device, encoder, &[(self.binding, size)], |bytes| {
                let records = bytes[LIST_HEAD..].chunks_exact(size_of::<T>());
                all.extend(records.map(bytemuck::pod_read_unaligned::<T>));
            })?;
        }
        Ok(Collection::Collected)
    }

    fn capacity_of(bytes: u64) -> usize {
        (bytes.min(u32::MAX.into()) as usize - LIST_HEAD) / size_of::<T>()
    }
}
