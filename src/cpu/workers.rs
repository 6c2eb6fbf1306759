//! The threads that share a batch.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::backend::CAN_WAIT;

/// Items in one task, for work that takes only nanoseconds for each.
pub const LIGHT_TASK: usize = 2048;

pub enum Workers {
    /// The calling thread alone.
    Caller,
    /// Rayon's global pool, which the host program may share.
    Global,
    Own(ThreadPool),
}

impl Workers {
    /// Starts this many threads. Zero means all cores.
    pub fn new(threads: usize) -> Result<Self, ThreadPoolBuildError> {
        Ok(match threads {
            _ if !CAN_WAIT => Self::Caller,
            0 => Self::Global,
            1 => Self::Caller,
            _ => Self::Own(ThreadPoolBuilder::new().num_threads(threads).build()?),
        })
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Caller => 1,
            Self::Global => rayon::current_num_threads(),
            Self::Own(pool) => pool.current_num_threads(),
        }
    }

    /// [`Self::for_chunks`] for items that each have `stride` rows.
    pub fn for_chunks_with_rows<T: Send, R: Send>(
        &self,
        (items, rows): (&mut [T], &mut [R]),
        stride: usize,
        size: usize,
        work: impl Fn(&mut [T], &mut [R]) + Sync,
    ) {
        let both = |(items, rows): (&mut [T], &mut [R])| work(items, rows);
        if self.shares(items.len(), size) {
            let chunks = items.par_chunks_mut(size).zip(rows.par_chunks_mut(size * stride));
            self.install(|| chunks.for_each(both));
        } else {
            items.chunks_mut(size).zip(rows.chunks_mut(size * stride)).for_each(both);
        }
    }

    /// Calls `work` on each chunk of `items`, with the index of the chunk's first item.
    pub fn for_chunks<T: Send>(
        &self,
        items: &mut [T],
        size: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let numbered = |(index, chunk): (usize, &mut [T])| work(index * size, chunk);
        if self.shares(items.len(), size) {
            self.install(|| items.par_chunks_mut(size).enumerate().for_each(numbered));
        } else {
            items.chunks_mut(size).enumerate().for_each(numbered);
        }
    }

    /// [`Self::for_chunks`] for work that can fail. The error is that of the first chunk that does.
    pub fn try_for_chunks<T: Send, E: Send>(
        &self,
        items: &mut [T],
        size: usize,
        work: impl Fn(usize, &mut [T]) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let error_of = |(index, chunk): (usize, &mut [T])| work(index * size, chunk).err();
        let error = if self.shares(items.len(), size) {
            self.install(|| items.par_chunks_mut(size).enumerate().find_map_first(error_of))
        } else {
            items.chunks_mut(size).enumerate().find_map(error_of)
        };
        error.map_or(Ok(()), Err)
    }

    pub fn join<T: Send>(
        &self,
        a: impl FnOnce() -> T + Send,
        b: impl FnOnce() -> T + Send,
    ) -> (T, T) {
        match self {
            Self::Caller => (a(), b()),
            _ => self.install(|| rayon::join(a, b)),
        }
    }

    fn shares(&self, items: usize, chunk_size: usize) -> bool {
        items > chunk_size && !matches!(self, Self::Caller)
    }

    fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self {
            Self::Own(pool) => pool.install(work),
            _ => work(),
        }
    }
}
