//! The crowd: a compute shader writes its requests, and the engine reads them where they lie.

use std::ops::Range;

use hullcast::embed::{Batch, Capacity, Engine, Request};
use hullcast::{Error, Rotate, Trace, Walk};
use wgpu::{BindGroup, Buffer, BufferUsages, CommandEncoder, ComputePass, ComputePipeline};

use crate::host::Host;

/// The size of a workgroup in `steering.wgsl`.
const WORKGROUP: u32 = 64;
const MIND_SIZE: u64 = 16;

pub struct Crowd {
    /// The indices of the crowd's entities.
    pub actors: Range<u32>,
    steering: ComputePipeline,
    bindings: BindGroup,
    looks: Errand<Trace>,
    turns: Errand<Rotate>,
    walks: Errand<Walk>,
}

/// One request for each actor, and room for the results.
struct Errand<R> {
    requests: Buffer,
    batch: Batch<R>,
}

impl<R: Request> Errand<R> {
    fn new(host: &Host, engine: &Engine, count: usize) -> Result<Self, Error> {
        Ok(Self {
            requests: host.buffer(count as u64 * R::SIZE, BufferUsages::STORAGE),
            batch: engine.batch(Capacity::new(count).events(0))?,
        })
    }

    fn record(&mut self, engine: &mut Engine, encoder: &mut CommandEncoder) -> Result<(), Error> {
        engine.record_buffer(encoder, &mut self.batch, self.requests.slice(..))
    }
}

impl Crowd {
    /// The engine must be up to date, and get no more entities: this binds its poses for good.
    pub fn new(host: &Host, engine: &Engine, actors: Range<u32>) -> Result<Self, Error> {
        let steering: ComputePipeline =
            host.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("steering"),
                layout: None,
                module: &host.shader(include_str!("steering.wgsl")),
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &[("FIRST_ACTOR", actors.start.into())],
                    ..Default::default()
                },
                cache: None,
            });
        let looks = Errand::new(host, engine, actors.len())?;
        let turns = Errand::new(host, engine, actors.len())?;
        let walks = Errand::new(host, engine, actors.len())?;
        let minds = host.buffer(actors.len() as u64 * MIND_SIZE, BufferUsages::STORAGE);
        let buffers = [
            engine.poses(),
            looks.batch.results(),
            walks.batch.results(),
            walks.batch.contacts(),
            &minds,
            &looks.requests,
            &turns.requests,
            &walks.requests,
        ];
        let bindings =
            host.bind(&steering.get_bind_group_layout(0), &buffers.map(Buffer::as_entire_binding));
        Ok(Self { actors, steering, bindings, looks, turns, walks })
    }

    pub fn step(&mut self, engine: &mut Engine, encoder: &mut CommandEncoder) -> Result<(), Error> {
        let mut pass: ComputePass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.steering);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups((self.actors.len() as u32).div_ceil(WORKGROUP), 1, 1);
        drop(pass);
        self.looks.record(engine, encoder)?;
        self.turns.record(engine, encoder)?;
        self.walks.record(engine, encoder)
    }
}
