//! The GPU back ends that `Backend::Auto` may take. Each is opened once those before it have failed.

use std::sync::OnceLock;

use crate::Error;
use crate::backend::Backend;
use crate::gpu::{Gpu, TestHooks, backends_for_auto};

pub struct Candidates {
    adapter: usize,
    hooks: TestHooks,
    /// The best first, or why there are none. Until this is set, no driver is loaded.
    all: OnceLock<Result<Vec<Candidate>, String>>,
}

struct Candidate {
    backend: Backend,
    gpu: OnceLock<Option<Gpu>>,
    failure: OnceLock<String>,
}

impl Candidates {
    pub fn new(adapter: usize, hooks: &TestHooks) -> Self {
        Self { adapter, hooks: *hooks, all: OnceLock::new() }
    }

    /// The best that has not failed, if it is open. This never waits.
    pub fn current(&self) -> Option<&Gpu> {
        self.remaining().next()?.gpu.get()?.as_ref()
    }

    /// Why none is left, once that is known.
    pub fn failure(&self) -> Option<&String> {
        match self.all.get()? {
            Ok(all) => all.last()?.failure.get(),
            Err(reason) => Some(reason),
        }
    }

    /// Opens one after another, until `prepare` succeeds with one.
    pub fn open(&self, prepare: impl Fn(&Gpu) -> Result<(), String>) {
        let candidate = |&backend: &Backend| Candidate {
            backend,
            gpu: OnceLock::new(),
            failure: OnceLock::new(),
        };
        self.all.get_or_init(|| {
            Ok(backends_for_auto(self.adapter, &self.hooks)?.iter().map(candidate).collect())
        });
        for Candidate { backend, gpu, failure } in self.remaining() {
            let open = || {
                let opened = Gpu::open(*backend, self.adapter, &self.hooks);
                opened.map_err(|reason| failure.set(reason)).ok()
            };
            if let Some(gpu) = gpu.get_or_init(open) {
                let Err(reason) = prepare(gpu) else { return };
                self.give_up(gpu, reason);
            }
        }
    }

    /// The GPU is not used again.
    pub fn give_up(&self, gpu: &Gpu, reason: String) {
        if let Some(failed) = self.remaining().find(|one| one.backend == gpu.backend()) {
            failed.failure.get_or_init(|| Error::Gpu(reason).to_string());
        }
    }

    fn remaining(&self) -> impl Iterator<Item = &Candidate> {
        self.all.get().into_iter().flatten().flatten().filter(|one| one.failure.get().is_none())
    }
}
