//! Recording queries for the contacts of bodies, and reading them back.

use std::sync::Arc;

use wgpu::{Buffer, CommandEncoder};

use super::batch::about_batch;
use super::listing::{event_record, listed_events};
use super::reader::listed_event;
use super::{Engine, Identity, Refusal, Ticket, Worker};
use crate::gpu::buffers::{Binding, LIST_HEAD, create_apart};
use crate::gpu::recorded::{ContactLists, keys_size};
use crate::gpu::serials::Signature;
use crate::limits::{MAX_EVENTS, MAX_MANIFOLDS};
use crate::records::{DONE, ListHead, ListedEvent, ManifoldRecord};
use crate::world::check;
use crate::{ContactQuery, ContactResult, Error, Manifold, Subject, World};

/// The buffers that take the result of a [`ContactQuery`].
///
/// Record into it again and again; its buffers are never replaced. Each can be read as storage, as
/// vertices or by a copy.
#[derive(Debug)]
pub struct ContactBatch {
    engine: Identity,
    lists: ContactLists,
    signature: Signature,
    /// The generations of the entities at the last recording.
    generations: Arc<[u32]>,
}

/// What came of a recorded [`ContactQuery`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactResults {
    /// What it found, or why it did not run to its end.
    pub found: Result<ContactResult, Refusal>,
    /// If the manifolds did not fit, the capacity that they need. Then it lists none, and no events.
    pub manifold_overflow: Option<usize>,
    /// If the events did not fit, the capacity that they need. Then it lists none.
    pub event_overflow: Option<usize>,
}

impl ContactBatch {
    /// A `HullcastManifolds`.
    pub fn manifolds(&self) -> &Buffer {
        &self.lists.manifolds
    }

    /// A `HullcastEvents`.
    pub fn events(&self) -> &Buffer {
        &self.lists.events
    }
}

impl Engine {
    /// Makes the buffers for up to 8 million manifolds and 16 million events. A dense heap has
    /// about three manifolds for each body, and no manifold causes more than two events. Each query
    /// sorts all of the room, so much more than is needed costs time.
    ///
    /// # Errors
    /// If a capacity is out of range, or too much for the device.
    pub fn contact_batch(&self, manifolds: usize, events: usize) -> Result<ContactBatch, Error> {
        check::count("manifolds", manifolds, MAX_MANIFOLDS).map_err(about_batch)?;
        check::count("events", events, MAX_EVENTS).map_err(about_batch)?;
        let create = |binding: Binding, size: usize| {
            create_apart(&self.device, binding, size as u64).map_err(Error::Gpu)
        };
        let [manifolds_size, events_size] = sizes(manifolds, events);
        let lists = ContactLists {
            manifolds: create(Binding::Results, manifolds_size)?,
            events: create(Binding::ListedEvents, events_size)?,
            keys: create(Binding::Slots, keys_size(manifolds))?,
            manifold_capacity: manifolds,
            event_capacity: events,
        };
        let signature = Signature::blank(&self.device).map_err(Error::Gpu)?;
        Ok(ContactBatch {
            engine: self.identity.clone(),
            lists,
            signature,
            generations: Arc::default(),
        })
    }

    /// Records a query for the contacts that the bodies have when the encoder gets here. The CPU
    /// back end runs it now, and records the upload of its result.
    ///
    /// # Errors
    /// If the query is bad, as for a [`World`]; if the batch is another engine's; or as for
    /// [`Engine::update`].
    pub fn record_contacts(
        &mut self,
        encoder: &mut CommandEncoder,
        batch: &mut ContactBatch,
        query: ContactQuery,
    ) -> Result<(), Error> {
        self.identity.check(&batch.engine, Subject::Batch)?;
        let signature = batch.signature.next(&mut self.recordings);
        let Self { world, device, worker, .. } = self;
        let lists = &batch.lists;
        match worker {
            Worker::Gpu(recorder) => {
                let job = (query.record(world)?, lists, &signature);
                device.guarded(|| recorder.record_contacts(device, &world.scene, job, encoder))
            }
            Worker::Cpu(on_cpu) => {
                let [manifolds, events] = list_on_cpu(world, query, lists)?;
                device.guarded(|| {
                    on_cpu.update(device, &world.scene, encoder)?;
                    let parts: [(&Buffer, &[u8]); 2] =
                        [(&lists.manifolds, &manifolds), (&lists.events, &events)];
                    on_cpu.send(device, parts, &signature, encoder)
                })
            }
        }
        .map_err(Error::Gpu)?;
        (batch.generations, batch.signature) = (self.generations(), signature);
        Ok(())
    }

    /// Records a copy of the batch's last result, which arrives once the encoder has run.
    ///
    /// # Errors
    /// If the batch is another engine's, or the copy is too much for the device.
    pub fn read_contacts(
        &self,
        encoder: &mut CommandEncoder,
        batch: &ContactBatch,
    ) -> Result<Ticket<ContactResults>, Error> {
        self.identity.check(&batch.engine, Subject::Batch)?;
        let ContactLists { manifolds, events, manifold_capacity, event_capacity, .. } =
            &batch.lists;
        let [manifolds_size, events_size] = sizes(*manifold_capacity, *event_capacity);
        let generations = Arc::clone(&batch.generations);
        let open = move |bytes: &[u8]| -> Result<ContactResults, Error> {
            let (manifolds, events) = bytes.split_at(manifolds_size);
            let (head, manifolds) = ListHead::split(manifolds);
            let (events_head, events) = ListHead::split(events);
            let manifold = |record: &ManifoldRecord| Manifold::new(record, &generations);
            let event = |record: &ListedEvent| listed_event(record, &generations);
            let found: ContactResult = ContactResult {
                manifolds: manifolds.iter().filter_map(manifold).collect(),
                events: events.iter().filter_map(event).collect(),
            };
            Ok(ContactResults {
                found: if head.verdict == DONE {
                    Ok(found)
                } else {
                    Err(Refusal::of(head.verdict))
                },
                manifold_overflow: head.overflow(),
                event_overflow: events_head.overflow(),
            })
        };
        let parts = [(manifolds, manifolds_size as u64), (events, events_size as u64)];
        self.pool.read(&self.device, encoder, &parts, &batch.signature, open)
    }
}

fn sizes(manifolds: usize, events: usize) -> [usize; 2] {
    [manifolds * size_of::<ManifoldRecord>(), events * size_of::<ListedEvent>()]
        .map(|records| LIST_HEAD + records)
}

/// What the two buffers are to hold.
fn list_on_cpu(
    world: &World,
    query: ContactQuery,
    lists: &ContactLists,
) -> Result<[Vec<u8>; 2], Error> {
    let all = world.manifold_records(query)?;
    let listed: &[ManifoldRecord] = if all.len() <= lists.manifold_capacity { &all } else { &[] };
    let mut events: Vec<ListedEvent> = Vec::new();
    for (record, number) in listed.iter().zip(0..) {
        events.extend(world.friction_of(record).map(|event| event_record(&event, number)));
    }
    let fit: &[ListedEvent] = if events.len() <= lists.event_capacity { &events } else { &[] };
    let head = ListHead { verdict: DONE, ..ListHead::new(listed.len(), all.len()) };
    Ok([head.before(listed), listed_events(fit, events.len())])
}
