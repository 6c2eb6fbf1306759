//! Times walks in an embedded engine, on a device of the command's own.

use anyhow::{Context, Result};
use hullcast::demo::terrain::Actor;
use hullcast::embed::{self, Batch, Capacity, Engine, Request};
use hullcast::wgpu::util::{BufferInitDescriptor, DeviceExt};
use hullcast::wgpu::{self, CommandEncoder, Device, Queue};
use hullcast::{Entity, Mesh, Settings, Walk, WalkResult};

use super::checksum::checksum;
use super::timing::{Timing, profiled_runs_of, time_runs};

/// The words of a `HullcastWalk`.
type WalkWords = [u32; Walk::SIZE as usize / size_of::<u32>()];

pub fn time_walks(level: &Mesh, settings: &Settings, actors: &[Actor]) -> Result<Timing> {
    let (device, queue) = open(settings.adapter)?;
    let mut engine = Engine::new(level, settings.clone(), &device, &queue)?;
    let walk = |actor: &Actor| Ok(words_of(actor, engine.add(Entity::at(actor.start))?.index()));
    let walks: Vec<WalkWords> = actors.iter().map(walk).collect::<Result<_>>()?;
    let walks = device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&walks),
        usage: wgpu::BufferUsages::STORAGE,
    });
    let mut batch: Batch<Walk> = engine.batch(Capacity::new(actors.len()).events(0))?;

    let run = |encoder: CommandEncoder| -> Result<()> {
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    };
    let mut step = || -> Result<()> {
        let mut encoder = device.create_command_encoder(&Default::default());
        engine.record_buffer(&mut encoder, &mut batch, walks.slice(..))?;
        run(encoder)
    };
    let timing = time_runs(actors.len(), &mut step)?;
    (0..profiled_runs_of(actors.len())).try_for_each(|_| step())?;

    let mut encoder = device.create_command_encoder(&Default::default());
    let ticket = engine.read_results(&mut encoder, &batch)?;
    run(encoder)?;
    let results: Vec<WalkResult> =
        pollster::block_on(ticket)?.each.into_iter().collect::<Result<_, _>>()?;
    Ok(Timing { checksum: checksum(&results), ..timing })
}

/// What [`Actor::walk`] asks for, with the defaults of `hullcast_walk`.
fn words_of(actor: &Actor, entity: usize) -> WalkWords {
    let [x, y, fall] =
        (actor.displacement.with_z(-actor.displacement.z)).to_array().map(f32::to_bits);
    let [min_up, usual_step] = [0.7, -1.0].map(f32::to_bits);
    [0, 0, 0, entity as u32, x, y, 0, 0, u32::MAX, 0, min_up, fall, usual_step, 0, 0, 0]
}

/// Opens the adapter that has this place in [`hullcast::adapters`].
fn open(place: usize) -> Result<(Device, Queue)> {
    let known = hullcast::adapters();
    let wanted = known.get(place).context("the adapter is gone")?;
    let is_alike = |name: &str, api: &str| name == wanted.name && api == wanted.api;
    let twins_before = known[..place].iter().filter(|one| is_alike(&one.name, &one.api)).count();

    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle().with_env();
    let all = pollster::block_on(
        wgpu::Instance::new(descriptor).enumerate_adapters(wgpu::Backends::all()),
    );
    let mut alike = all
        .into_iter()
        .filter(|one| is_alike(&one.get_info().name, &one.get_info().backend.to_string()));
    let adapter = alike.nth(twins_before).context("the adapter is gone")?;
    Ok(pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: embed::features(&adapter),
        required_limits: embed::limits(&adapter),
        ..Default::default()
    }))?)
}
