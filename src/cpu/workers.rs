//! The threads that share a batch.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

pub enum Workers {
    /// The calling thread alone.
    Caller,
    /// Rayon's global pool, which the host program may share.
    Global,
    Own(ThreadPool),
}

impl Workers {
    /// Zero means all cores.
    pub fn new(threads: usize) -> Result<Self, ThreadPoolBuildError> {
        Ok(match threads {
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

    /// Calls `work` on each chunk of `items`, with the index of the chunk's first item.
    pub fn for_chunks<T: Send>(
        &self,
        items: &mut [T],
        size: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let numbered = |(index, chunk): (usize, &mut [T])| work(index * size, chunk);
        match self {
            Self::Global if items.len() > size => {
                items.par_chunks_mut(size).enumerate().for_each(numbered);
            }
            Self::Own(pool) if items.len() > size => {
                pool.install(|| items.par_chunks_mut(size).enumerate().for_each(numbered));
            }
            _ => items.chunks_mut(size).enumerate().for_each(numbered),
        }
    }
}
