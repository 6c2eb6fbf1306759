//! Splits a batch that is too large for one submission, or has too many events for one buffer.
//!
//! Movers are split by their ranks, and each part is applied before the next begins. That is the
//! batch's serial order, so the results are the same.

use std::ops::Range;

use super::buffers::{Binding, HEAVY, QueueHead, readback_limit, size_limit};
use super::device::Device;
use super::lists::Collection;
use crate::backend::AdapterKind;
use crate::motion::mover::rank_of;
use crate::operation::Operation;
use crate::records::EventRecord;

/// The most requests in one submission or dispatch. These are meant to stay well within a watchdog's two
/// seconds.
const MOST_ON_A_CARD: usize = 1 << 20;
const MOST_ELSEWHERE: usize = 1 << 17;

/// The most requests in a part, if neither a request nor its answer has more than `size` bytes.
pub fn longest_part(device: &Device, size: usize) -> usize {
    let counters = (size_of::<QueueHead>() + size_of::<[u32; 2]>()) as u64;
    let bytes = size_limit(device, Binding::Answers).min(readback_limit(device) - counters);
    longest_dispatch(device).min(usize::try_from(bytes / size as u64).unwrap_or(usize::MAX)).max(1)
}

/// The most threads in one dispatch of a heavy kernel, which make whole workgroups.
pub fn longest_dispatch(device: &Device) -> usize {
    let in_time =
        if device.adapter.kind == AdapterKind::Discrete { MOST_ON_A_CARD } else { MOST_ELSEWHERE };
    in_time.min(device.max_groups() * HEAVY)
}

/// Calls `run` for parts that cover `0..count` in order. It numbers a part's events from zero.
pub fn in_parts(
    count: usize,
    longest: usize,
    events: &mut Vec<EventRecord>,
    mut run: impl FnMut(Range<usize>, &mut Vec<EventRecord>) -> Result<Collection, String>,
) -> Result<(), String> {
    let (mut start, mut length): (usize, usize) = (0, count.div_ceil(count.div_ceil(longest)));
    while start < count {
        let (part, first_event) = (start..count.min(start + length), events.len());
        match run(part.clone(), events)? {
            Collection::Collected => {
                events[first_event..].iter_mut().for_each(|event| event.request += start as u32);
                start = part.end;
            }
            Collection::RunAgain => {}
            Collection::TooMany(limit) if part.len() == 1 => {
                return Err(format!(
                    "one request has more events or contacts than the {limit} that a buffer holds"
                ));
            }
            Collection::TooMany(_) => length = part.len() / 2,
        }
    }
    Ok(())
}

/// A batch in the order of its ranks.
pub struct ByRank<O> {
    pub requests: Vec<O>,
    /// Where each request was in the batch.
    numbers: Vec<u32>,
}

impl<O: Operation> ByRank<O> {
    pub fn new(requests: &[O], seed: u32) -> Self {
        let mut numbers: Vec<u32> = (0..requests.len() as u32).collect();
        numbers.sort_by_cached_key(|&number| rank_of(requests[number as usize].entity(), seed));
        Self {
            requests: numbers.iter().map(|&number| requests[number as usize]).collect(),
            numbers,
        }
    }

    /// Tells where each request's answer is, and gives the events the batch's own numbers.
    pub fn restore(&self, places: &mut Vec<u32>, events: &mut [EventRecord]) {
        places.resize(self.numbers.len(), 0);
        for (&number, place) in self.numbers.iter().zip(0..) {
            places[number as usize] = place;
        }
        for event in events {
            event.request = self.numbers[event.request as usize];
        }
    }
}
