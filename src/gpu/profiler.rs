//! Times the parts of a batch, by waiting for each.

use std::time::{Duration, Instant};

use wgpu::{BufferDescriptor, BufferUsages, CommandEncoder, Features, QuerySet};

use super::device::Device;
use crate::backend::GpuProfile;

/// The start and the end of a pass.
type Stamps = [u64; 2];

pub struct Profiler {
    pub profile: GpuProfile,
    pub stamps: Option<QuerySet>,
}

impl Profiler {
    pub fn new(device: &Device) -> Self {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let stamps = (device.device.features().contains(Features::TIMESTAMP_QUERY))
            .then(|| device.guarded(|| Ok(device.device.create_query_set(&descriptor))).ok())
            .flatten();
        Self { profile: GpuProfile::default(), stamps }
    }

    pub fn finish_upload(
        &mut self,
        device: &Device,
        start: Instant,
        bytes: u64,
    ) -> Result<(), String> {
        device.queue.submit([]);
        device.wait()?;
        self.profile.upload += start.elapsed();
        self.profile.bytes_up += bytes;
        Ok(())
    }

    /// Runs an encoder whose pass has written the stamps.
    pub fn run_kernels(
        &mut self,
        device: &Device,
        mut encoder: CommandEncoder,
        dispatches: usize,
    ) -> Result<(), String> {
        self.profile.dispatches += dispatches;
        let Some(stamps) = &self.stamps else {
            device.queue.submit([encoder.finish()]);
            return device.wait();
        };
        let size = size_of::<Stamps>() as u64;
        let create = |usage: BufferUsages| {
            let descriptor =
                BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
            device.device.create_buffer(&descriptor)
        };
        let resolved = create(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let readable = create(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.resolve_query_set(stamps, 0..2, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
        device.queue.submit([encoder.finish()]);
        let [start, end]: Stamps = device.read(&readable, size, bytemuck::pod_read_unaligned)?;
        let nanoseconds =
            end.saturating_sub(start) as f64 * f64::from(device.queue.get_timestamp_period());
        *self.profile.kernels.get_or_insert_default() += Duration::from_nanos(nanoseconds as u64);
        Ok(())
    }

    pub fn finish_readback(&mut self, start: Instant, bytes: u64) {
        self.profile.readback += start.elapsed();
        self.profile.bytes_down += bytes;
    }
}
