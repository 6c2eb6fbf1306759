//! What all batches of queries have in common: checks, a back end, and results.

use bytemuck::Zeroable;
use smallvec::{SmallVec, smallvec};

use super::events::{events_from, sort_events, take_events};
use super::{World, check};
use crate::cpu::workers::LIGHT_TASK;
use crate::gpu::Gpu;
use crate::query::Query;
use crate::records::EventRecord;
use crate::{Error, Fault, Subject};

/// On the CPU, a task takes this many queries from their checks to their results, on its stack.
const PART: usize = 128;

/// A request that moves nothing, as the user makes it.
pub trait QueryRequest: Sync {
    type Record: Query;
    type Result: Clone + Send;

    /// Holds the place of a result that is yet to come.
    const BLANK: Self::Result;

    fn subject(number: usize) -> Subject;

    fn record(&self, world: &World) -> Result<Self::Record, Fault>;

    /// Overwrites `result`, so that its lists keep their memory.
    fn read(
        &self,
        world: &World,
        outcome: &<Self::Record as Query>::Outcome,
        events: &[EventRecord],
        result: &mut Self::Result,
    );
}

impl World {
    pub(super) fn query_one<Q: QueryRequest>(&self, request: Q) -> Result<Q::Result, Error> {
        let mut result = Q::BLANK;
        let (requests, results) =
            (std::slice::from_ref(&request), std::slice::from_mut(&mut result));
        let route = self.engines.gpus.route(&self.scene, Q::Record::KIND.operation(), 1);
        route.follow(|gpu| self.query_part::<Q, 1>(gpu, requests, 0, results))?;
        Ok(result)
    }

    /// Leaves `results` empty after an error.
    pub(super) fn query_into<Q: QueryRequest>(
        &self,
        requests: &[Q],
        results: &mut Vec<Q::Result>,
    ) -> Result<(), Error> {
        check::batch_size(requests.len()).inspect_err(|_| results.clear())?;
        results.resize(requests.len(), Q::BLANK);
        let run = |gpu: Option<&Gpu>| {
            let size = if gpu.is_some() { requests.len().max(1) } else { PART };
            self.engines.cpu.workers.try_for_chunks(results, size, |first, part| {
                self.query_part::<Q, PART>(gpu, &requests[first..][..part.len()], first, part)
            })
        };
        let route =
            self.engines.gpus.route(&self.scene, Q::Record::KIND.operation(), requests.len());
        route.follow(run).inspect_err(|_| results.clear())
    }

    /// Fills `records`. `first` is the number that an error gives to the first request.
    pub(crate) fn check_queries<Q: QueryRequest>(
        &self,
        requests: &[Q],
        first: usize,
        records: &mut [Q::Record],
    ) -> Result<(), Error> {
        self.engines.cpu.workers.try_for_chunks(records, LIGHT_TASK, |start, records| {
            for (record, number) in records.iter_mut().zip(start..) {
                let checked = requests[number].record(self);
                *record = checked.map_err(|fault| fault.of(Q::subject(first + number)))?;
            }
            Ok(())
        })
    }

    /// Up to `N` requests need no allocation.
    fn query_part<Q: QueryRequest, const N: usize>(
        &self,
        gpu: Option<&Gpu>,
        requests: &[Q],
        first: usize,
        results: &mut [Q::Result],
    ) -> Result<(), Error> {
        let mut records: SmallVec<[Q::Record; N]> = smallvec![Zeroable::zeroed(); requests.len()];
        self.check_queries(requests, first, &mut records)?;

        let mut outcomes: SmallVec<[_; N]> = smallvec![Zeroable::zeroed(); requests.len()];
        let mut events = Vec::new();
        self.engines.query(gpu, &self.scene, &records, &mut outcomes, &mut events)?;
        sort_events(&mut events);
        self.engines.cpu.workers.for_chunks(results, LIGHT_TASK, |start, results| {
            let mut events = events_from(&events, start);
            for (result, number) in results.iter_mut().zip(start..) {
                let own = take_events(&mut events, number);
                requests[number].read(self, &outcomes[number], own, result);
            }
        });
        Ok(())
    }
}
