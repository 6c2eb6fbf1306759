//! Gets all events of a batch off the device, however many there are.
//!
//! A batch whose events do not fit moves nobody, and is run again with a larger buffer. If no buffer
//! is large enough, it is run once for each part of its requests, and applied the last time.

use std::ops::Range;

use super::buffers::{Binding, Buffers, EVENTS_HEAD, size_limit};
use super::device::Device;
use crate::records::EventRecord;

/// One run of a batch.
pub struct Attempt {
    /// The requests whose events are wanted.
    pub reporters: Range<usize>,
    pub capacity: usize,
    pub is_last: bool,
}

pub struct EventQueue {
    /// The most events that one buffer may hold.
    pub limit: usize,
    /// The parts of the batch that are still to report; the next one is last.
    parts: Vec<Range<usize>>,
}

impl EventQueue {
    pub fn new(device: &Device) -> Self {
        Self { limit: capacity_of(size_limit(device, Binding::Events)), parts: Vec::new() }
    }

    pub fn begin(&mut self, requests: usize) {
        self.parts.clear();
        self.parts.push(0..requests);
    }

    pub fn next_attempt(&mut self, buffers: &Buffers) -> Option<Attempt> {
        let reporters: Range<usize> = self.parts.pop()?;
        let capacity: usize = capacity_of(buffers.get(Binding::Events).size()).min(self.limit);
        Some(Attempt { reporters, capacity, is_last: self.parts.is_empty() })
    }

    /// Adds the attempt's `count` events to `events`, or arranges for it to be made again.
    pub fn collect(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        Attempt { reporters, capacity, .. }: Attempt,
        count: usize,
        events: &mut Vec<EventRecord>,
    ) -> Result<(), String> {
        let size: usize = count * size_of::<EventRecord>();
        if count > self.limit {
            if reporters.len() == 1 {
                return Err(format!(
                    "one request has {count} events, but a buffer holds {}",
                    self.limit
                ));
            }
            let middle: usize = reporters.start.midpoint(reporters.end);
            self.parts.extend([middle..reporters.end, reporters.start..middle]);
        } else if count > capacity {
            buffers.reserve(device, Binding::Events, EVENTS_HEAD + size)?;
            self.parts.push(reporters);
        } else if count > 0 {
            let encoder: wgpu::CommandEncoder =
                device.device.create_command_encoder(&Default::default());
            buffers.read_back(
                device,
                encoder,
                &[(Binding::Events, EVENTS_HEAD + size)],
                |bytes: &[u8]| {
                    let records = bytes[EVENTS_HEAD..].chunks_exact(size_of::<EventRecord>());
                    events.extend(records.map(bytemuck::pod_read_unaligned::<EventRecord>));
                },
            )?;
        }
        Ok(())
    }
}

fn capacity_of(bytes: u64) -> usize {
    (bytes.min(u32::MAX.into()) as usize - EVENTS_HEAD) / size_of::<EventRecord>()
}
