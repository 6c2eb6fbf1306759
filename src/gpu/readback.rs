//! Results that a submission copies to where the CPU can read them.

use futures_channel::oneshot::channel;
use wgpu::{Buffer, MapMode};

use super::device::{Device, unreadable};
use super::serials::Serials;
use crate::backend::CAN_WAIT;

pub struct Readback {
    pub buffer: Buffer,
    /// The bytes of the results, and of the serial numbers after them.
    pub size: u64,
    pub serials: Serials,
}

impl Readback {
    /// Waits for the submission, and shows `read` the results.
    pub fn wait<T>(&self, device: &Device, read: impl FnOnce(&[u8]) -> T) -> Result<T, String> {
        device.read(&self.buffer, self.size, |bytes| self.serials.fresh(bytes).map(read))?
    }

    /// The results. Outside a browser this waits, since only that can give up on a device that hangs.
    pub async fn arrival(&self, device: &Device) -> Result<Vec<u8>, String> {
        if CAN_WAIT {
            return device.guarded(|| self.wait(device, <[u8]>::to_vec));
        }
        let (sender, receiver) = channel();
        self.buffer.map_async(MapMode::Read, ..self.size, move |mapped| _ = sender.send(mapped));
        receiver.await.map_err(unreadable)?.map_err(unreadable)?;
        let bytes = self.buffer.get_mapped_range(..self.size).map_err(unreadable)?.to_vec();
        self.buffer.unmap();
        self.serials.fresh(&bytes).map(<[u8]>::to_vec)
    }
}
