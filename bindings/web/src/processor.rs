//! One way to run batches on either processor: a `World` for the CPU, and an `Engine` for the GPU.

use std::rc::Rc;

use anyhow::Context;
use hullcast::embed::{Batch, Capacity, Engine, Refusal, Request};
use hullcast::{Drive, Error, FlowField, GoalId, Operations, Rotate, Steer, Walk, World};

use crate::gpu::Gpu;

/// A request that the page makes.
pub trait Batched: Request {
    /// Each round costs two dispatches, even if nobody is left for it.
    const ROUNDS: usize = 32;

    fn on_cpu(world: &mut World, requests: &[Self]) -> Result<Vec<Self::Result>, Error>;
}

/// Holds the results of one kind of request.
pub enum Outbox<R: Request> {
    Cpu(Vec<R::Result>),
    Gpu(Box<Batch<R>>),
}

pub enum Processor {
    Cpu(Box<World>),
    Gpu(Box<Engine>, Rc<Gpu>),
}

/// Is told how much of some work is done, and how much there is.
pub type Progress<'a> = &'a dyn Fn(&str, usize, usize);

impl Processor {
    /// Goes on from `world`, on the GPU if there is one.
    pub async fn new(
        world: World,
        gpu: Option<&Rc<Gpu>>,
        operations: Operations,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let Some(gpu) = gpu else { return Ok(Self::Cpu(Box::new(world))) };
        let engine = gpu.engine.sibling(world)?;
        let report = |done: usize, all: usize| {
            if all > 0 {
                progress("Compiling shaders", done, all);
            }
        };
        engine.warm_up(operations, report).await?;
        Ok(Self::Gpu(Box::new(engine), Rc::clone(gpu)))
    }

    /// On the GPU its poses are those of the last [`Self::catch_up`].
    pub fn world(&self) -> &World {
        match self {
            Self::Cpu(world) => world,
            Self::Gpu(engine, _) => engine.world(),
        }
    }

    pub fn set_seed(&mut self, seed: u32) {
        match self {
            Self::Cpu(world) => world.set_seed(seed),
            Self::Gpu(engine, _) => engine.set_seed(seed),
        }
    }

    pub fn set_goal(&mut self, goal: GoalId, field: &FlowField) -> Result<(), Error> {
        match self {
            Self::Cpu(world) => world.set_goal(goal, field),
            Self::Gpu(engine, _) => engine.set_goal(goal, field),
        }
    }

    pub fn outbox<R: Batched>(&self, requests: usize) -> Result<Outbox<R>, Error> {
        let Self::Gpu(engine, _) = self else { return Ok(Outbox::Cpu(Vec::new())) };
        let capacity = Capacity::new(requests).events(0).rounds(R::ROUNDS);
        Ok(Outbox::Gpu(Box::new(engine.batch(capacity)?)))
    }

    /// Starts a batch. On the GPU its results stay there.
    pub fn submit<R: Batched>(
        &mut self,
        outbox: &mut Outbox<R>,
        requests: &[R],
    ) -> Result<(), Error> {
        match (self, outbox) {
            (Self::Cpu(world), Outbox::Cpu(results)) => *results = R::on_cpu(world, requests)?,
            (Self::Gpu(engine, gpu), Outbox::Gpu(batch)) => {
                gpu.submit(|encoder| engine.record(encoder, batch, requests))?;
            }
            _ => unreachable!("an outbox stays with the processor that made it"),
        }
        Ok(())
    }

    /// The results of the last batch.
    pub async fn results<R: Batched>(
        &self,
        outbox: &mut Outbox<R>,
    ) -> Result<Vec<Result<R::Result, Refusal>>, Error> {
        match (self, outbox) {
            (_, Outbox::Cpu(results)) => Ok(results.drain(..).map(Ok).collect()),
            (Self::Gpu(engine, gpu), Outbox::Gpu(batch)) => {
                let ticket = gpu.submit(|encoder| engine.read_results(encoder, batch))?;
                Ok(ticket.await?.each)
            }
            _ => unreachable!("an outbox stays with the processor that made it"),
        }
    }

    /// Runs a whole batch, and returns its results.
    pub async fn run<R: Batched>(
        &mut self,
        outbox: &mut Outbox<R>,
        requests: &[R],
    ) -> anyhow::Result<Vec<R::Result>> {
        self.submit(outbox, requests)?;
        let results: Result<_, Refusal> = self.results(outbox).await?.into_iter().collect();
        results.context("the GPU did not make a request")
    }

    /// The world with the present poses.
    pub async fn catch_up(&mut self) -> Result<&World, Error> {
        if let Self::Gpu(engine, gpu) = self {
            let poses = gpu.submit(|encoder| engine.read_poses(encoder))?.await?;
            engine.catch_up(&poses)?;
        }
        Ok(self.world())
    }
}

impl Batched for Drive {
    /// The town's doors and lifts are far apart.
    const ROUNDS: usize = 2;

    fn on_cpu(world: &mut World, requests: &[Self]) -> Result<Vec<Self::Result>, Error> {
        world.drive_batch(requests)
    }
}

impl Batched for Rotate {
    fn on_cpu(world: &mut World, requests: &[Self]) -> Result<Vec<Self::Result>, Error> {
        world.rotate_batch(requests)
    }
}

impl Batched for Walk {
    fn on_cpu(world: &mut World, requests: &[Self]) -> Result<Vec<Self::Result>, Error> {
        world.walk_batch(requests)
    }
}

impl Batched for Steer {
    fn on_cpu(world: &mut World, requests: &[Self]) -> Result<Vec<Self::Result>, Error> {
        world.steer_batch(requests)
    }
}
