//! `Backend::Auto` for large batches. The CPU serves while a thread gets the GPU ready, and from then
//! on the faster one does.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Instant;

use super::candidates::Candidates;
use super::race::{Race, Runner};
use crate::Error;
use crate::backend::Operations;
use crate::gpu::{Gpu, KernelName, TestHooks, kernels_for};
use crate::scene::Scene;

/// An operation, and the logarithm of a batch's size.
type Class = (Operations, u32);

pub struct Auto {
    pub candidates: Arc<Candidates>,
    races: Mutex<HashMap<Class, Race>>,
    /// The last thread that was started to open the GPU and to compile.
    preparer: Mutex<Option<JoinHandle<()>>>,
    is_closing: Arc<AtomicBool>,
}

/// One batch, which is timed.
pub struct Lap<'a> {
    auto: &'a Auto,
    gpu: Option<&'a Gpu>,
    operation: Operations,
    size: usize,
}

impl Auto {
    pub fn new(adapter: usize, hooks: &TestHooks) -> Self {
        Self {
            candidates: Arc::new(Candidates::new(adapter, hooks)),
            races: Mutex::default(),
            preparer: Mutex::default(),
            is_closing: Arc::default(),
        }
    }

    pub fn next_lap(&self, scene: &Scene, operation: Operations, size: usize) -> Lap<'_> {
        let (runner, has_timed_cpu): (Runner, bool) = {
            let mut races = lock(&self.races);
            let race = races.entry(class_of(operation, size)).or_default();
            (race.next(), race.has_timed(Runner::Cpu))
        };
        let mut gpu: Option<&Gpu> = None;
        if runner == Runner::Gpu && self.candidates.failure().is_none() {
            let kernels = kernels_for(scene, operation);
            let is_ready = |gpu: &&Gpu| kernels.iter().all(|&kernel| gpu.has_compiled(kernel));
            gpu = self.candidates.current().filter(is_ready);
            // A program with only a large batch or two is done before a driver would be loaded.
            if gpu.is_none() && has_timed_cpu {
                self.prepare_in_background(kernels);
            }
        }
        Lap { auto: self, gpu, operation, size }
    }

    /// The GPU, if it has won a race at this size or none is decided yet.
    pub fn forecast(&self, size: usize) -> Result<&Gpu, String> {
        if let Some(failure) = self.candidates.failure() {
            return Err(failure.clone());
        }
        let leader_of =
            |operation: Operations| lock(&self.races).get(&class_of(operation, size))?.leader();
        let leaders: Vec<Runner> = Operations::all().iter().filter_map(leader_of).collect();
        match self.candidates.current() {
            Some(gpu) if leaders.contains(&Runner::Gpu) => Ok(gpu),
            Some(_) if !leaders.is_empty() => {
                Err("the CPU was faster for batches of this size".into())
            }
            Some(gpu) if !is_running(&lock(&self.preparer)) => Ok(gpu),
            _ => Err("the GPU is not ready yet".into()),
        }
    }

    pub fn warm_up(&self, scene: &Scene, operations: Operations) {
        self.join_preparer();
        let kernels = kernels_for(scene, operations);
        self.candidates.open(|gpu| {
            kernels.iter().try_for_each(|&kernel| gpu.compile(kernel))?;
            gpu.upload_geometry(scene)
        });
    }

    /// Does nothing while the thread is busy, since a later batch will ask again.
    fn prepare_in_background(&self, kernels: Vec<KernelName>) {
        let mut preparer = lock(&self.preparer);
        if is_running(&preparer) {
            return;
        }
        let (candidates, is_closing) = (Arc::clone(&self.candidates), Arc::clone(&self.is_closing));
        let prepare = move || {
            candidates.open(|gpu| {
                let mut wanted = kernels.iter().take_while(|_| !is_closing.load(Ordering::Relaxed));
                wanted.try_for_each(|&kernel| gpu.compile(kernel))
            });
        };
        // If no thread can be had, the CPU goes on.
        *preparer = std::thread::Builder::new().name("hullcast".into()).spawn(prepare).ok();
    }

    fn join_preparer(&self) {
        let preparer = lock(&self.preparer).take();
        _ = preparer.map(JoinHandle::join);
    }
}

impl Drop for Auto {
    /// Waits for the kernel in hand, since a driver may crash if the process ends while it compiles.
    fn drop(&mut self) {
        self.is_closing.store(true, Ordering::Relaxed);
        self.join_preparer();
    }
}

impl Lap<'_> {
    pub fn run(self, work: &mut dyn FnMut(Option<&Gpu>) -> Result<(), Error>) -> Result<(), Error> {
        let Self { auto, gpu, operation, size } = self;
        let start = Instant::now();
        match (work(gpu), gpu) {
            (Ok(()), _) => {
                let runner = if gpu.is_some() { Runner::Gpu } else { Runner::Cpu };
                let seconds = start.elapsed().as_secs_f32() / size as f32;
                lock(&auto.races)
                    .entry(class_of(operation, size))
                    .or_default()
                    .record(runner, seconds);
                Ok(())
            }
            (Err(Error::Gpu(reason)), Some(gpu)) => {
                auto.candidates.give_up(gpu, reason);
                lock(&auto.races).values_mut().for_each(|race| race.forget(Runner::Gpu));
                work(None)
            }
            (refusal, _) => refusal,
        }
    }
}

fn class_of(operation: Operations, size: usize) -> Class {
    (operation, size.max(1).ilog2())
}

fn is_running(thread: &Option<JoinHandle<()>>) -> bool {
    thread.as_ref().is_some_and(|thread| !thread.is_finished())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
