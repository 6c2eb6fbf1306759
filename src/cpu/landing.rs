//! How a mover tells other threads where it ended.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::math::{Float3, float3};
use crate::records::NONE;

/// An entity's part in the current batch.
pub struct Landing {
    /// The index of its request, or [`NONE`] if it does not move.
    pub request: u32,
    /// The bits of its final position. The first is written last, and is [`NONE`] until then.
    position: [AtomicU32; 3],
    status: AtomicU32,
}

impl Landing {
    pub fn new(request: u32) -> Self {
        Self { request, position: [NONE; 3].map(AtomicU32::new), status: AtomicU32::new(0) }
    }

    #[inline]
    pub fn position(&self) -> Option<Float3> {
        let [x, y, z] = &self.position;
        let first = x.load(Ordering::Acquire);
        let read = |bits: &AtomicU32| f32::from_bits(bits.load(Ordering::Relaxed));
        (first != NONE).then(|| float3(f32::from_bits(first), read(y), read(z)))
    }

    /// The mover's status, which is known once it has a position.
    #[inline]
    pub fn status(&self) -> u32 {
        self.status.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn land(&self, at: Float3, status: u32) {
        self.status.store(status, Ordering::Relaxed);
        let [x, y, z] = &self.position;
        z.store(at.z.to_bits(), Ordering::Relaxed);
        y.store(at.y.to_bits(), Ordering::Relaxed);
        x.store(at.x.to_bits(), Ordering::Release);
    }
}
