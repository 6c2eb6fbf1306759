//! The world, and how Python's threads and processes share it.

mod entities;
mod movers;
mod queries;
mod spare;
mod steering;

use std::num::NonZero;
use std::sync::{OnceLock, PoisonError, RwLock};

use hullcast::{Settings, Up};
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::ids::Ids;
use crate::mesh::Mesh;
use crate::names;
use crate::snapshot::Snapshot;
use spare::Spares;

/// A level, which never changes, and the entities in it.
///
/// `backend` is "auto", "cpu", "gpu" or "rt", which all give the same bits. `threads` of 0 takes
/// one for each core. `push_out` is how far a move may leave an overlap, in radii, and
/// `max_collisions` is the collision that ends a glide.
///
/// Threads may share a world: queries run side by side, and changes one at a time. After any
/// exception it is as it was before the call.
#[pyclass(frozen, module = "hullcast")]
pub struct World {
    /// Locked only while the GIL is released, so that the two cannot deadlock.
    state: RwLock<State>,
    spares: Spares,
    up: Up,
    process: u32,
}

struct State {
    world: hullcast::World,
    ids: Ids,
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (
        level, *, up = "z", backend = "auto", adapter = 0, threads = 0, push_out = 1.0,
        max_collisions = 3,
    ))]
    fn new(
        py: Python,
        level: &Mesh,
        up: &str,
        backend: &str,
        adapter: usize,
        threads: usize,
        push_out: f32,
        max_collisions: u32,
    ) -> Result<Self> {
        let (up, process) = (names::up("up", up)?, std::process::id());
        let mut settings = Settings::on(names::backend(backend)?).with_up(up);
        settings.adapter = adapter;
        settings.threads = if threads == 0 { all_cores(process) } else { threads };
        settings.push_out = push_out;
        settings.max_collisions = max_collisions;
        let world = py.detach(|| hullcast::World::with_settings(&level.0, settings))?;
        let state = RwLock::new(State { world, ids: Ids::default() });
        Ok(Self { state, spares: Spares::default(), up, process })
    }

    /// The back end that runs a batch of this size: "cpu", "gpu" or "rt".
    fn backend_for(&self, py: Python, batch_size: usize) -> Result<String> {
        self.read(py, |state| Ok(state.world.backend_for(batch_size).backend.to_string()))
    }

    /// Shuffles who wins a race for a spot in later batches. A new seed at each step is fairest.
    fn set_seed(&self, py: Python, seed: u32) -> Result<()> {
        self.write(py, |state| {
            state.world.set_seed(seed);
            Ok(())
        })
    }

    /// Takes a snapshot of the entities, meshes, goals and seed.
    fn save(&self, py: Python) -> Result<Snapshot> {
        self.read(py, |state| Ok(Snapshot(state.world.save())))
    }

    /// Goes back to a snapshot of this world, or of one with the same level and settings.
    fn restore(&self, py: Python, snapshot: &Snapshot) -> Result<()> {
        self.write(py, |State { world, ids }| {
            world.restore(&snapshot.0)?;
            *ids = Ids::of(world);
            Ok(())
        })
    }

    /// A hash of all that results depend on, which is the same on any platform and back end.
    fn checksum(&self, py: Python) -> Result<u64> {
        self.read(py, |state| Ok(state.world.checksum()))
    }
}

impl World {
    /// Runs `work` without the GIL, beside other readers.
    fn read<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&State) -> Result<T> + Send,
    ) -> Result<T> {
        self.check_process()?;
        py.detach(|| work(&self.state.read().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Runs `work` without the GIL, and alone.
    fn write<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut State) -> Result<T> + Send,
    ) -> Result<T> {
        self.check_process()?;
        py.detach(|| work(&mut self.state.write().unwrap_or_else(PoisonError::into_inner)))
    }

    /// A fork copies no threads, so a batch in the child would wait for its workers for ever.
    fn check_process(&self) -> Result<()> {
        if self.process == std::process::id() {
            return Ok(());
        }
        Err(Error::runtime(
            "this world was made before the process forked; make one in each process, and \
             restore a snapshot into it",
        ))
    }
}

/// The setting of `threads` that uses all cores. The pool that worlds share stays with the process
/// that first asked for it, so a forked child's worlds start their own.
fn all_cores(process: u32) -> usize {
    static POOL_OWNER: OnceLock<u32> = OnceLock::new();
    if *POOL_OWNER.get_or_init(|| process) == process {
        0
    } else {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    }
}
