//! Recording batches, and the buffers that take their results.

use std::marker::PhantomData;
use std::sync::Arc;

use wgpu::{Buffer, BufferBinding, BufferSlice, BufferUsages, CommandEncoder};

use super::listing::Listing;
use super::{Engine, Identity, Request, Worker};
use crate::gpu::buffers::{Binding, MAX_ROUNDS, create_apart};
use crate::gpu::recorded::{HostRequests, Job};
use crate::gpu::serials::Signature;
use crate::limits::{MAX_ENTITIES, MAX_EVENTS, MAX_RECORDED_ROUNDS, MAX_REQUESTS};
use crate::operation::RequestKind;
use crate::records::{ContactRecord, Finding, ListHead, ListedEvent, ResultRecord};
use crate::world::check;
use crate::{Error, Fault, Subject};

/// What a [`Batch`] has room for. A recorded batch cannot be run again, so none of it grows by
/// itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacity {
    /// The most requests, up to 4 million. A larger batch is an error. Each takes 80 bytes for its
    /// result, and 32 for each contact that it may have.
    pub requests: usize,
    /// The most events, up to 16 million, at 48 bytes each. A batch that has more takes place all
    /// the same, but lists none and tells how many it had. Reading the results copies all of this
    /// room.
    pub events: usize,
    /// Movers that could meet go in different rounds: 1 to 4,096, by default 64. With too few, some
    /// in a dense heap are [unfinished](super::Refusal::Unfinished). Each costs two dispatches,
    /// even if nobody is left for it. Very many obstacles can use up 64 at once. Drives that
    /// find too few are made one by one instead.
    pub rounds: usize,
    /// The longest list of each scan or probe: 1 to 4 million, by default 16, at 96 bytes each. One
    /// that finds more has [no room](super::Refusal::NoRoom), unless it asks for at most this many.
    pub findings: usize,
}

impl Capacity {
    /// Room for this many requests, and as many events.
    pub fn new(requests: usize) -> Self {
        Self { requests, events: requests, rounds: MAX_ROUNDS, findings: 16 }
    }

    /// With room for this many [`events`](field@Self::events).
    #[must_use]
    pub fn events(self, events: usize) -> Self {
        Self { events, ..self }
    }

    /// With this many [`rounds`](field@Self::rounds).
    #[must_use]
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// With room for this many [`findings`](field@Self::findings).
    #[must_use]
    pub fn findings(self, findings: usize) -> Self {
        Self { findings, ..self }
    }

    fn check(&self) -> Result<(), Fault> {
        check::number("findings", self.findings as f32, 1.0..=MAX_ENTITIES as f32)?;
        check::count("requests", self.requests, MAX_REQUESTS)?;
        check::count("events", self.events, MAX_EVENTS)?;
        check::number("rounds", self.rounds as f32, 1.0..=MAX_RECORDED_ROUNDS as f32).map(drop)
    }
}

/// The buffers that take the results of one kind of [`Request`].
///
/// Record into it again and again; its buffers are never replaced. Each can be read as storage, as
/// vertices or by a copy.
#[derive(Debug)]
pub struct Batch<R> {
    pub(super) engine: Identity,
    pub(super) capacity: Capacity,
    /// The contacts or findings that each result has room for.
    pub(super) contact_room: usize,
    pub(super) last: Recording,
    pub(super) signature: Signature,
    results: Buffer,
    contacts: Buffer,
    events: Buffer,
    request: PhantomData<R>,
}

/// What is needed to read the results of one recording.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub count: usize,
    pub seed: u32,
    pub generations: Arc<[u32]>,
}

impl<R: Request> Batch<R> {
    /// An `array<HullcastResult>`, in the order of the requests. It starts as all zeros.
    pub fn results(&self) -> &Buffer {
        &self.results
    }

    /// An `array<HullcastContact>`, of which each result names its part.
    pub fn contacts(&self) -> &Buffer {
        &self.contacts
    }

    /// For scans and probes, an `array<HullcastFinding>` in the place of the contacts. Each result
    /// names its part, which begins at its request's number times [`Capacity::findings`].
    pub fn findings(&self) -> &Buffer {
        &self.contacts
    }

    /// A `HullcastEvents`.
    pub fn events(&self) -> &Buffer {
        &self.events
    }

    /// The bytes in use in the three buffers, for this many requests.
    pub(super) fn sizes(&self, count: usize) -> [u64; 3] {
        sizes(R::KIND, count, self.contact_room, self.capacity.events)
    }

    fn job<'a>(
        &'a self,
        host_requests: HostRequests<'a>,
        count: usize,
        signature: &'a Signature,
    ) -> Job<'a> {
        Job {
            kind: R::KIND,
            host_requests,
            count,
            request_size: R::SIZE as usize,
            rounds: self.capacity.rounds,
            event_capacity: self.capacity.events,
            finding_room: if R::KIND.is_survey() { self.contact_room } else { 0 },
            results: &self.results,
            contacts: &self.contacts,
            events: &self.events,
            signature,
        }
    }

    fn check(&self, engine: &Engine, count: usize) -> Result<(), Error> {
        engine.identity.check(&self.engine, Subject::Batch)?;
        check::count("requests", count, self.capacity.requests).map_err(about_batch)
    }
}

impl Engine {
    /// Makes the buffers for batches of one kind of request.
    ///
    /// # Errors
    /// If a capacity is out of range, or too much for the device.
    pub fn batch<R: Request>(&self, capacity: Capacity) -> Result<Batch<R>, Error> {
        capacity.check().map_err(about_batch)?;
        let contact_room: usize = match R::KIND {
            RequestKind::Trace | RequestKind::Rotate | RequestKind::Drive => 1,
            RequestKind::Scan | RequestKind::Probe => capacity.findings,
            RequestKind::Steer => RequestKind::Walk.contact_room(&self.world.scene.rules),
            RequestKind::Move | RequestKind::Walk => R::KIND.contact_room(&self.world.scene.rules),
        };
        let [results, contacts, events] =
            sizes(R::KIND, capacity.requests, contact_room, capacity.events);
        let create = |binding: Binding, size: u64| {
            create_apart(&self.device, binding, size).map_err(Error::Gpu)
        };
        Ok(Batch {
            engine: self.identity.clone(),
            capacity,
            contact_room,
            last: Recording::default(),
            signature: Signature::blank(&self.device).map_err(Error::Gpu)?,
            results: create(Binding::Results, results)?,
            contacts: create(Binding::ListedContacts, contacts)?,
            events: create(Binding::ListedEvents, events)?,
            request: PhantomData,
        })
    }

    /// Records a batch of requests from the CPU. The first of each kind compiles its shaders. The
    /// CPU back end runs the batch now, and records the upload of its results.
    ///
    /// # Errors
    /// If a request is bad, as for a [`World`](crate::World); if there are more than the batch has
    /// room for; or as for [`Engine::update`]. Then nothing moves, and the encoder is still good.
    pub fn record<R: Request>(
        &mut self,
        encoder: &mut CommandEncoder,
        batch: &mut Batch<R>,
        requests: &[R],
    ) -> Result<(), Error> {
        batch.check(self, requests.len())?;
        let signature = batch.signature.next(&mut self.recordings);
        if let Worker::Gpu(_) = self.worker {
            let host_requests = R::host_requests(&mut self.world, requests)?;
            self.record_job(
                encoder,
                &batch.job(HostRequests::Bytes(&host_requests), requests.len(), &signature),
            )?;
        } else {
            self.run_on_cpu(encoder, batch, requests, &signature)?;
        }
        (batch.last, batch.signature) = (self.recording(requests.len()), signature);
        Ok(())
    }

    /// Records a batch of the requests that will be in this part of a storage buffer when the
    /// encoder gets here, [`Request::SIZE`] bytes each. A bad one is marked in its result and does
    /// nothing, so one for `HULLCAST_NONE` leaves a gap in a batch that moves entities.
    ///
    /// # Errors
    /// If the back end is the CPU; if the slice is not aligned for storage, or does not hold whole
    /// requests; and as for [`Engine::record`].
    pub fn record_buffer<R: Request>(
        &mut self,
        encoder: &mut CommandEncoder,
        batch: &mut Batch<R>,
        requests: BufferSlice,
    ) -> Result<(), Error> {
        let count = usize::try_from(requests.size() / R::SIZE).unwrap_or(usize::MAX);
        batch.check(self, count)?;
        self.check_buffer(&requests, R::SIZE).map_err(about_batch)?;
        let host_requests = BufferBinding::try_from(requests)
            .map_or(HostRequests::Bytes(&[]), HostRequests::Buffer);
        let signature = batch.signature.next(&mut self.recordings);
        self.record_job(encoder, &batch.job(host_requests, count, &signature))?;
        (batch.last, batch.signature) = (self.recording(count), signature);
        Ok(())
    }

    fn check_buffer(&self, requests: &BufferSlice, size: u64) -> Result<(), Fault> {
        let alignment = self.device.device.limits().min_storage_buffer_offset_alignment;
        if !requests.buffer().usage().contains(BufferUsages::STORAGE) {
            Err(Fault::BadBuffer("lacks the usage STORAGE"))
        } else if !requests.offset().is_multiple_of(alignment.into()) {
            Err(Fault::BadBuffer("starts at no multiple of min_storage_buffer_offset_alignment"))
        } else if !requests.size().is_multiple_of(size) {
            Err(Fault::BadBuffer("ends in the middle of a request"))
        } else {
            Ok(())
        }
    }

    fn record_job(&mut self, encoder: &mut CommandEncoder, job: &Job) -> Result<(), Error> {
        let Self { world, device, worker: Worker::Gpu(recorder), .. } = self else {
            let why = self.backend().fallback.unwrap_or("it was asked for".to_owned());
            return Err(Error::Unavailable(format!(
                "requests in a buffer need the GPU, but the back end is the CPU: {why}"
            )));
        };
        device.guarded(|| recorder.record(device, &world.scene, job, encoder)).map_err(Error::Gpu)
    }

    fn run_on_cpu<R: Request>(
        &mut self,
        encoder: &mut CommandEncoder,
        batch: &Batch<R>,
        requests: &[R],
        signature: &Signature,
    ) -> Result<(), Error> {
        self.update(encoder)?;
        let mut listing = Listing::new(batch.contact_room);
        R::run(&mut self.world, requests, &mut listing)?;
        let events = listing.fit_events(batch.capacity.events);
        if let Self { world, device, worker: Worker::Cpu(on_cpu), .. } = self {
            if !R::KIND.is_query() {
                listing.results.iter().for_each(|result| on_cpu.note(result.entity as usize));
            }
            if R::KIND == RequestKind::Drive {
                world.arrivals().for_each(|id| on_cpu.note(id.index()));
            }
            let [results, contacts] = listing.result_and_contact_bytes();
            let parts =
                [(&batch.results, results), (&batch.contacts, contacts), (&batch.events, &events)];
            device
                .guarded(|| on_cpu.send(device, parts, signature, encoder))
                .map_err(Error::Gpu)?;
        }
        self.update(encoder)
    }

    fn recording(&mut self, count: usize) -> Recording {
        Recording { count, seed: self.world.scene.rules.seed, generations: self.generations() }
    }
}

fn sizes(kind: RequestKind, requests: usize, contact_room: usize, events: usize) -> [u64; 3] {
    let each = if kind.is_survey() { size_of::<Finding>() } else { size_of::<ContactRecord>() };
    [
        requests * size_of::<ResultRecord>(),
        requests * contact_room * each,
        size_of::<ListHead>() + events * size_of::<ListedEvent>(),
    ]
    .map(|size| size as u64)
}

pub fn about_batch(fault: Fault) -> Error {
    fault.of(Subject::Batch)
}
