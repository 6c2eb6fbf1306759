//! A batch's results, read back.

use wgpu::CommandEncoder;

use super::reader::Reader;
use super::{Batch, Engine, Request, Ticket};
use crate::records::{
    DONE, FLAT_HULL, ListHead, NAMED_TWICE, NO_ENTITY, NO_ROOM, NO_SHAPE, OUT_OF_RANGE,
    ResultRecord, SKIPPED,
};
use crate::{Error, Subject};

/// Why a recorded request did nothing. The rest of its batch is as if it had not been there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// No entity has the index that it moves, sweeps or ignores.
    #[error("it names an entity that is not there")]
    NoEntity,
    /// Another request of the batch, good or bad, names its entity too.
    #[error("another request of the batch names its entity too")]
    NamedTwice,
    /// A number is NaN, infinite or outside its range, or a flag is not one for this request.
    #[error("a number or a flag is out of range")]
    OutOfRange,
    /// Its hull has a radius under 0.000001, or radii beyond 100:1.
    #[error("its hull is too flat to sweep")]
    FlatHull,
    /// It sweeps the shape of an entity that has none.
    #[error("its entity has no shape")]
    NoShape,
    /// A scan or a probe found more than [`Capacity::findings`](field@super::Capacity::findings).
    #[error("its list is longer than the batch has room for")]
    NoRoom,
    /// The batch ran out of [rounds](super::Capacity::rounds) before its turn, or the driver cut
    /// its shader short. If that struck only its search for content and triggers, it has moved.
    #[error("it was not finished; the batch may need more rounds")]
    Unfinished,
    /// The batch needs changes from an earlier encoder, which was dropped or has not been
    /// submitted.
    #[error("its batch needs changes from an encoder that was not submitted before it")]
    Skipped,
}

impl Refusal {
    pub(super) fn of(verdict: u32) -> Self {
        match verdict {
            SKIPPED => Self::Skipped,
            NO_ENTITY => Self::NoEntity,
            NAMED_TWICE => Self::NamedTwice,
            OUT_OF_RANGE => Self::OutOfRange,
            FLAT_HULL => Self::FlatHull,
            NO_SHAPE => Self::NoShape,
            NO_ROOM => Self::NoRoom,
            _ => Self::Unfinished,
        }
    }
}

/// What came of a recorded batch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results<T> {
    /// One for each request, in their order.
    pub each: Vec<Result<T, Refusal>>,
    /// If the events did not fit, the [capacity](super::Capacity::events) that they need. Then no
    /// result lists any.
    pub event_overflow: Option<usize>,
}

impl Engine {
    /// Records a copy of the batch's last results, which arrives once the encoder has run.
    ///
    /// # Errors
    /// If the batch is another engine's, or the copy is too much for the device.
    pub fn read_results<R: Request>(
        &self,
        encoder: &mut CommandEncoder,
        batch: &Batch<R>,
    ) -> Result<Ticket<Results<R::Result>>, Error> {
        self.identity.check(&batch.engine, Subject::Batch)?;
        let recording = batch.last.clone();
        let [results, contacts, events] = batch.sizes(recording.count);
        let open = move |bytes: &[u8]| -> Result<Results<R::Result>, Error> {
            let (results, rest) = bytes.split_at(results as usize);
            let (listed, rest) = rest.split_at(contacts as usize);
            let (head, events) = ListHead::split(rest);
            let read = |record: &ResultRecord| match record.verdict {
                DONE => R::read(&Reader { record, recording: &recording, listed, events })
                    .ok_or(Refusal::NoEntity),
                verdict => Err(Refusal::of(verdict)),
            };
            Ok(Results {
                each: bytemuck::cast_slice(results).iter().map(read).collect(),
                event_overflow: head.overflow(),
            })
        };
        let parts =
            [(batch.results(), results), (batch.contacts(), contacts), (batch.events(), events)];
        self.pool.read(&self.device, encoder, &parts, &batch.signature, open)
    }
}
