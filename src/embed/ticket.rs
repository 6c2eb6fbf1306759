//! Reads buffers back without waiting for them.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker, ready};

use futures_channel::oneshot::{Canceled, Receiver, Sender, channel};
use wgpu::{Buffer, BufferAsyncError, CommandEncoder, MapMode, PollType};

use crate::Error;
use crate::gpu::buffers::{Binding, LEAST_SIZE, copy_starts, create_apart, size_limit};
use crate::gpu::device::{Device, unreadable};
use crate::gpu::serials::Signature;

/// Enough for a few tickets in each of a few frames.
const MOST_SPARE_BUFFERS: usize = 16;

type Arrival = Result<Parcel, BufferAsyncError>;
type Opener<T> = Box<dyn FnOnce(&[u8]) -> Result<T, Error> + Send + Sync>;

/// Something on its way back from the device. Call [`Ticket::try_take`] in later frames, or await
/// it.
///
/// As with all of wgpu, a task that awaits it is woken only when someone submits to the queue or
/// polls the device.
#[must_use]
pub struct Ticket<T> {
    device: wgpu::Device,
    arrival: Receiver<Arrival>,
    opener: Option<Opener<T>>,
}

impl<T> Ticket<T> {
    /// `None` until it has arrived. It never waits.
    ///
    /// # Errors
    /// If an encoder that it depends on was dropped, by you or by the driver; if it was taken
    /// already; or if the device is lost.
    pub fn try_take(&mut self) -> Option<Result<T, Error>> {
        match Pin::new(self).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => Some(outcome),
            Poll::Pending => None,
        }
    }

    fn open(&mut self, arrival: Result<Arrival, Canceled>) -> Result<T, Error> {
        let (Ok(arrival), Some(opener)) = (arrival, self.opener.take()) else {
            return Err(Error::VoidTicket);
        };
        let parcel = arrival.map_err(unreadable).map_err(Error::Gpu)?;
        let view = parcel
            .buffer
            .get_mapped_range(..parcel.size)
            .map_err(unreadable)
            .map_err(Error::Gpu)?;
        opener(&view)
    }
}

impl<T> Future for Ticket<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        // Only a wait can fail.
        _ = self.device.poll(PollType::Poll);
        let arrival = ready!(Pin::new(&mut self.arrival).poll(context));
        Poll::Ready(self.open(arrival))
    }
}

impl<T> std::fmt::Debug for Ticket<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Ticket").finish_non_exhaustive()
    }
}

/// The buffers of past tickets, the oldest first.
#[derive(Clone, Default)]
pub struct Pool(Arc<Mutex<Vec<Buffer>>>);

impl Pool {
    /// Records a copy of the starts of these buffers, which `open` is shown one after another if
    /// they have this signature.
    pub fn read<T>(
        &self,
        device: &Device,
        encoder: &mut CommandEncoder,
        starts: &[(&Buffer, u64)],
        signature: &Signature,
        open: impl FnOnce(&[u8]) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Result<Ticket<T>, Error> {
        let starts = starts.iter().copied().chain([signature.source()]);
        let size: u64 = starts.clone().map(|(_, size)| size).sum();
        let buffer = self.take(device, size).map_err(Error::Gpu)?;
        copy_starts(encoder, starts, &buffer);
        let (sender, arrival): (Sender<Arrival>, Receiver<Arrival>) = channel();
        let (mapped, pool) = (buffer.clone(), self.clone());
        let deliver = move |outcome: Result<(), BufferAsyncError>| {
            drop(sender.send(outcome.map(|()| Parcel { buffer: mapped, size, pool })));
        };
        encoder.map_buffer_on_submit(&buffer, MapMode::Read, ..size, deliver);
        let serials = signature.serials();
        let open = move |bytes: &[u8]| open(serials.fresh(bytes).or(Err(Error::VoidTicket))?);
        Ok(Ticket { device: device.device.clone(), arrival, opener: Some(Box::new(open)) })
    }

    fn take(&self, device: &Device, size: u64) -> Result<Buffer, String> {
        let roomy = size.next_power_of_two().min(size_limit(device, Binding::Readback)).max(size);
        let mut spare = self.spare();
        let suits = |buffer: &Buffer| (size..=roomy.max(LEAST_SIZE)).contains(&buffer.size());
        if let Some(place) = spare.iter().position(suits) {
            return Ok(spare.remove(place));
        }
        drop(spare);
        create_apart(device, Binding::Readback, roomy)
    }

    fn spare(&self) -> MutexGuard<'_, Vec<Buffer>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A mapped buffer, which goes back to its pool whether or not anyone looks at it.
struct Parcel {
    buffer: Buffer,
    size: u64,
    pool: Pool,
}

impl Drop for Parcel {
    fn drop(&mut self) {
        self.buffer.unmap();
        let mut spare = self.pool.spare();
        if spare.len() == MOST_SPARE_BUFFERS {
            spare.remove(0);
        }
        spare.push(self.buffer.clone());
    }
}
