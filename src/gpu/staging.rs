//! Uploads that take their place among the commands of a host's encoder.
//!
//! A queue's writes all land before its next submission, too early for the second batch in an
//! encoder. So each goes to a spot of its own, and the encoder copies it from there.

use std::sync::Arc;

use wgpu::{Buffer, BufferDescriptor, BufferUsages, CommandEncoder};

use super::device::Device;

const USUAL_SIZE: u64 = 1 << 18;

/// The chunks that are always kept: one fills while the other drains.
const USUAL_CHUNKS: usize = 2;

/// Any other chunk is freed after this many flushes without use.
const PATIENCE: u32 = 1000;

struct Chunk {
    buffer: Buffer,
    used: u64,
    /// Shared with each encoder that has yet to copy from it.
    lease: Arc<()>,
    idle_flushes: u32,
}

struct Delivery {
    from: (Buffer, u64),
    to: (Buffer, u64),
    size: u64,
    lease: Arc<()>,
}

pub struct Staging {
    /// The chunks, smallest first, so that a small write keeps no large one alive.
    chunks: Vec<Chunk>,
    deliveries: Vec<Delivery>,
}

impl Staging {
    pub fn new(device: &Device) -> Result<Self, String> {
        let chunks = (0..USUAL_CHUNKS).map(|_| Chunk::new(device, USUAL_SIZE));
        Ok(Self { chunks: chunks.collect::<Result<_, _>>()?, deliveries: Vec::new() })
    }

    pub fn write(
        &mut self,
        device: &Device,
        target: &Buffer,
        offset: u64,
        bytes: &[u8],
    ) -> Result<(), String> {
        let size = bytes.len() as u64;
        if size == 0 {
            return Ok(());
        }
        let chunk = self.chunk_for(device, size)?;
        device.queue.write_buffer(&chunk.buffer, chunk.used, bytes);
        let delivery = Delivery {
            from: (chunk.buffer.clone(), chunk.used),
            to: (target.clone(), offset),
            size,
            lease: Arc::clone(&chunk.lease),
        };
        (chunk.used, chunk.idle_flushes) = (chunk.used + size, 0);
        self.deliveries.push(delivery);
        Ok(())
    }

    pub fn flush(&mut self, encoder: &mut CommandEncoder) {
        let mut leases: Vec<Arc<()>> = Vec::new();
        for Delivery { from, to, size, lease } in self.deliveries.drain(..) {
            encoder.copy_buffer_to_buffer(&from.0, from.1, &to.0, to.1, size);
            leases.push(lease);
        }
        // An encoder that is dropped drops these leases too.
        encoder.on_submitted_work_done(move || drop(leases));

        let mut place: usize = 0;
        self.chunks.retain_mut(|chunk| {
            (place, chunk.idle_flushes) = (place + 1, chunk.idle_flushes.saturating_add(1));
            place <= USUAL_CHUNKS || chunk.idle_flushes < PATIENCE
        });
    }

    pub fn cancel(&mut self) {
        self.deliveries.clear();
    }

    fn chunk_for(&mut self, device: &Device, size: u64) -> Result<&mut Chunk, String> {
        for chunk in &mut self.chunks {
            if Arc::get_mut(&mut chunk.lease).is_some() {
                chunk.used = 0;
            }
        }
        let has_room = |chunk: &Chunk| chunk.used + size <= chunk.buffer.size();
        if let Some(place) = self.chunks.iter().position(has_room) {
            return Ok(&mut self.chunks[place]);
        }
        let new = Chunk::new(device, size.next_power_of_two().max(USUAL_SIZE))?;
        let place = self.chunks.partition_point(|chunk| chunk.buffer.size() <= new.buffer.size());
        self.chunks.insert(place, new);
        Ok(&mut self.chunks[place])
    }
}

impl Chunk {
    fn new(device: &Device, size: u64) -> Result<Self, String> {
        let descriptor: BufferDescriptor = BufferDescriptor {
            label: Some("hullcast staging"),
            size: size.min(device.device.limits().max_buffer_size),
            usage: BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        let buffer = device.guarded(|| Ok(device.device.create_buffer(&descriptor)))?;
        Ok(Self { buffer, used: 0, lease: Arc::default(), idle_flushes: 0 })
    }
}
