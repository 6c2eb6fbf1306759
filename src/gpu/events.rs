//! Gets the events of a submission off the device. If they did not fit, it has moved nobody.

use super::buffers::{Binding, Buffers, EVENTS_HEAD, size_limit};
use super::device::Device;
use crate::records::EventRecord;

pub enum Harvest {
    Collected,
    /// The buffer is now large enough for them.
    RunAgain,
    /// No buffer holds more than this many.
    TooMany(usize),
}

pub fn capacity(buffers: &Buffers) -> usize {
    capacity_of(buffers.get(Binding::Events).size())
}

pub fn collect(
    device: &Device,
    buffers: &mut Buffers,
    count: usize,
    events: &mut Vec<EventRecord>,
) -> Result<Harvest, String> {
    let size: usize = EVENTS_HEAD + count * size_of::<EventRecord>();
    let limit: usize = capacity_of(size_limit(device, Binding::Events));
    if count > limit {
        return Ok(Harvest::TooMany(limit));
    }
    if count > capacity(buffers) {
        buffers.reserve(device, Binding::Events, size)?;
        return Ok(Harvest::RunAgain);
    }
    if count > 0 {
        let encoder: wgpu::CommandEncoder =
            device.device.create_command_encoder(&Default::default());
        buffers.read_back(device, encoder, &[(Binding::Events, size)], |bytes: &[u8]| {
            let records = bytes[EVENTS_HEAD..].chunks_exact(size_of::<EventRecord>());
            events.extend(records.map(bytemuck::pod_read_unaligned::<EventRecord>));
        })?;
    }
    Ok(Harvest::Collected)
}

fn capacity_of(bytes: u64) -> usize {
    (bytes.min(u32::MAX.into()) as usize - EVENTS_HEAD) / size_of::<EventRecord>()
}
