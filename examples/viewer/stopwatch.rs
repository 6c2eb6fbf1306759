//! Times a part of each frame on the device, without waiting for it.

use std::sync::mpsc::{Receiver, Sender, channel};

use wgpu::{Buffer, BufferAsyncError, BufferUsages, CommandEncoder, QuerySet};

use crate::host::Host;

const SIZE: u64 = size_of::<[u64; 2]>() as u64;

pub struct Stopwatch {
    /// The last time that has arrived.
    pub milliseconds: Option<f32>,
    stamps: QuerySet,
    resolved: Buffer,
    readable: Buffer,
    /// Rings once `readable` is mapped.
    arrival: Option<Receiver<()>>,
    nanoseconds_per_tick: f32,
}

impl Stopwatch {
    pub fn new(host: &Host) -> Option<Self> {
        host.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            milliseconds: None,
            stamps: host.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: host.buffer(SIZE, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: host.buffer(SIZE, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            arrival: None,
            nanoseconds_per_tick: host.queue.get_timestamp_period(),
        })
    }

    pub fn start(&mut self, encoder: &mut CommandEncoder) {
        if self.arrival.take_if(|bell| bell.try_recv().is_ok()).is_some() {
            self.milliseconds = self.readable.get_mapped_range(..).ok().map(|view| {
                let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&view);
                end.saturating_sub(start) as f32 * self.nanoseconds_per_tick * 1e-6
            });
            self.readable.unmap();
        }
        self.stamp(encoder, 0);
    }

    pub fn stop(&mut self, encoder: &mut CommandEncoder) {
        self.stamp(encoder, 1);
        if self.arrival.is_none() {
            let (bell, arrival): (Sender<()>, Receiver<()>) = channel();
            encoder.resolve_query_set(&self.stamps, 0..2, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, SIZE);
            let ring = move |_: Result<(), BufferAsyncError>| _ = bell.send(());
            encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., ring);
            self.arrival = Some(arrival);
        }
    }

    fn stamp(&self, encoder: &mut CommandEncoder, index: u32) {
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set: &self.stamps,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            }),
        });
    }
}
