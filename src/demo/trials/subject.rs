//! The two ways to run a batch: through a `World`, and through a host's encoder.

use std::fmt::Debug;

use wgpu::CommandEncoder;

use crate::embed::{Capacity, Engine, Request, Ticket};
use crate::gpu::device::Device;
use crate::gpu::{TestHooks, open_device};
use crate::{
    ContactQuery, ContactResult, Convex, ConvexId, Entity, EntityId, Error, FlowField, GoalId,
    Heights, Mesh, MeshId, Settings, World,
};

/// Room for the events and the manifolds of any trial.
const LIST_ROOM: usize = 1 << 14;
const FINDINGS: usize = 40;

#[expect(clippy::large_enum_variant, reason = "there are only a few")]
pub enum Subject {
    World(World),
    Hosted(Engine, Host),
}

/// A renderer's device.
pub struct Host(Device);

/// Calls a method that a world and an engine both have.
macro_rules! on_either {
    ($subject:expr, $method:ident($argument:expr)) => {
        match $subject {
            Subject::World(world) => world.$method($argument),
            Subject::Hosted(engine, _) => engine.$method($argument),
        }
    };
}

impl Subject {
    /// An engine on a device without optional features, whose shaders thus differ from a world's.
    pub fn hosted(level: &Mesh, settings: Settings) -> Result<Self, Error> {
        let plain = TestHooks { is_portable: true, ..TestHooks::default() };
        let device =
            open_device(settings.backend, settings.adapter, &plain).map_err(Error::Unavailable)?;
        Ok(Self::Hosted(Engine::new(level, settings, &device.device, &device.queue)?, Host(device)))
    }

    pub fn world(&self) -> &World {
        match self {
            Self::World(world) => world,
            Self::Hosted(engine, _) => engine.world(),
        }
    }

    pub(super) fn add(&mut self, entity: Entity) -> Result<EntityId, Error> {
        on_either!(self, add(entity))
    }

    pub(super) fn remove(&mut self, id: EntityId) -> Result<(), Error> {
        on_either!(self, remove(id))
    }

    pub(super) fn add_mesh(&mut self, mesh: &Mesh) -> Result<MeshId, Error> {
        on_either!(self, add_mesh(mesh))
    }

    pub(super) fn add_heights(&mut self, heights: &Heights) -> Result<MeshId, Error> {
        on_either!(self, add_heights(heights))
    }

    pub(super) fn add_convex(&mut self, convex: &Convex) -> Result<ConvexId, Error> {
        on_either!(self, add_convex(convex))
    }

    pub(super) fn add_goal(&mut self, field: &FlowField) -> Result<GoalId, Error> {
        on_either!(self, add_goal(field))
    }

    pub(super) fn set_seed(&mut self, seed: u32) {
        on_either!(self, set_seed(seed));
    }

    /// A line for each result.
    pub(super) fn batch<R: Request<Result: Debug>>(
        &mut self,
        requests: &[R],
        in_world: impl FnOnce(&mut World, &[R]) -> Result<Vec<R::Result>, Error>,
    ) -> anyhow::Result<Vec<String>> {
        let results: Vec<R::Result> = match self {
            Self::World(world) => in_world(world, requests)?,
            Self::Hosted(engine, host) => {
                let mut batch = engine
                    .batch(Capacity::new(requests.len()).events(LIST_ROOM).findings(FINDINGS))?;
                let results = host.fetch(|encoder| {
                    engine.record(encoder, &mut batch, requests)?;
                    engine.read_results(encoder, &batch)
                })?;
                results.each.into_iter().collect::<Result<_, _>>()?
            }
        };
        Ok(lines_of(&results))
    }

    /// A line for each manifold and each event.
    pub(super) fn contacts(&mut self, query: ContactQuery) -> anyhow::Result<Vec<String>> {
        let found: ContactResult = match self {
            Self::World(world) => world.contacts(query)?,
            Self::Hosted(engine, host) => {
                let mut batch = engine.contact_batch(LIST_ROOM, LIST_ROOM)?;
                let results = host.fetch(|encoder| {
                    engine.record_contacts(encoder, &mut batch, query)?;
                    engine.read_contacts(encoder, &batch)
                })?;
                results.found?
            }
        };
        Ok([lines_of(&found.manifolds), lines_of(&found.events)].concat())
    }

    /// A line for each entity, as it is now.
    pub(super) fn entities(&mut self, ids: &[EntityId]) -> Result<Vec<String>, Error> {
        if let Self::Hosted(engine, host) = self {
            let poses = host.fetch(|encoder| engine.read_poses(encoder))?;
            engine.catch_up(&poses)?;
        }
        ids.iter().map(|&id| Ok(format!("{:?}", self.world().entity(id)?))).collect()
    }
}

impl Host {
    /// Submits what `record` records, and waits for its ticket.
    fn fetch<T>(
        &self,
        record: impl FnOnce(&mut CommandEncoder) -> Result<Ticket<T>, Error>,
    ) -> Result<T, Error> {
        let Self(device) = self;
        let mut encoder: CommandEncoder = device.device.create_command_encoder(&Default::default());
        let mut ticket = record(&mut encoder)?;
        let run = || {
            device.queue.submit([encoder.finish()]);
            device.wait()
        };
        device.guarded(run).map_err(Error::Gpu)?;
        ticket.try_take().unwrap_or(Err(Error::VoidTicket))
    }
}

/// Rust prints two floats alike only if they have the same bits, or are both NaN.
fn lines_of(results: &[impl Debug]) -> Vec<String> {
    results.iter().map(|result| format!("{result:?}")).collect()
}
