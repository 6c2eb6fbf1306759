//! Makes an engine, and compiles its shaders.

use wgpu::Queue;

use super::on_cpu::OnCpu;
use super::ticket::Pool;
use super::{Engine, Identity, Worker};
use crate::backend::CAN_WAIT;
use crate::gpu::device::Device;
use crate::gpu::recorded::{Recorder, kernels_for};
use crate::gpu::serials::Signature;
use crate::gpu::{TestHooks, borrow_device};
use crate::{Backend, Error, Mesh, Operations, Settings, World};

impl Engine {
    /// An engine with this level. Any device with WebGPU's default limits will do; it is faster and
    /// holds more with [`features`](super::features) and [`limits`](super::limits). Its error
    /// handlers stay yours.
    ///
    /// This call compiles and submits a self-test, and waits for it. [`Backend::Auto`] takes the device,
    /// whatever its kind, and the CPU only if that fails. On the CPU the engine fills the same
    /// buffers.
    ///
    /// # Errors
    /// If a setting is out of range, or the back end that was asked for by name cannot be had. In a
    /// browser, which needs [`Engine::new_async`], for any back end but the CPU.
    pub fn new(
        level: &Mesh,
        settings: Settings,
        device: &wgpu::Device,
        queue: &Queue,
    ) -> Result<Self, Error> {
        Self::with_hooks(level, settings, device, queue, &TestHooks::none())
    }

    /// [`Engine::new`] for a browser, where it awaits the self-test. Elsewhere it waits all the same.
    ///
    /// # Errors
    /// If a setting is out of range, or the back end that was asked for by name cannot be had.
    pub async fn new_async(
        level: &Mesh,
        settings: Settings,
        device: &wgpu::Device,
        queue: &Queue,
    ) -> Result<Self, Error> {
        Self::open(level, settings, device, queue, &TestHooks::none()).await
    }

    /// Another engine on this one's device and back end, which goes on from `world` with all its
    /// handles. The two share their compiled shaders, and there is no self-test to wait for.
    ///
    /// # Errors
    /// If the level is too much for the device.
    pub fn sibling(&self, mut world: World) -> Result<Self, Error> {
        world.keep_to_cpu();
        let worker = match &self.worker {
            Worker::Gpu(_) => Worker::on_gpu(&self.device, &world),
            Worker::Cpu(on_cpu) => Worker::on_cpu(&self.device, on_cpu.fallback.clone()),
        };
        Self::assemble(world, self.device.clone(), worker.map_err(Error::Gpu)?)
    }

    /// Compiles the shaders for these operations, which their first recordings would do otherwise.
    /// Call it after adding the entities, which decide the shaders.
    ///
    /// `progress` is told how many are done and how many there are, at first and after each. A
    /// browser goes on with other work meanwhile; elsewhere the future is ready at its first poll.
    ///
    /// # Errors
    /// If the device refuses a shader.
    pub async fn warm_up(
        &self,
        operations: Operations,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<(), Error> {
        let Self { world, device, worker: Worker::Gpu(_), .. } = self else { return Ok(()) };
        let mut missing = kernels_for(device, &world.scene, operations);
        missing.retain(|&kernel| device.pipelines.find(kernel).is_none());
        progress(0, missing.len());
        for (done, &kernel) in (1..).zip(&missing) {
            device.pipelines.compile_ahead(device, kernel).await.map_err(Error::Gpu)?;
            progress(done, missing.len());
        }
        Ok(())
    }

    pub(crate) fn with_hooks(
        level: &Mesh,
        settings: Settings,
        device: &wgpu::Device,
        queue: &Queue,
        hooks: &TestHooks,
    ) -> Result<Self, Error> {
        if !CAN_WAIT && settings.backend != Backend::Cpu {
            let advice = "a browser cannot wait for the self-test, so use `Engine::new_async`";
            return Err(Error::Unavailable(advice.to_owned()));
        }
        pollster::block_on(Self::open(level, settings, device, queue, hooks))
    }

    async fn open(
        level: &Mesh,
        mut settings: Settings,
        device: &wgpu::Device,
        queue: &Queue,
        hooks: &TestHooks,
    ) -> Result<Self, Error> {
        let backend = std::mem::replace(&mut settings.backend, Backend::Cpu);
        let world = World::with_settings(level, settings)?;
        let mut fallback: Option<String> = None;
        if backend != Backend::Cpu {
            let tested = borrow_device(device, queue, backend, hooks).await;
            match tested.and_then(|device| Ok((Worker::on_gpu(&device, &world)?, device))) {
                Ok((worker, device)) => return Self::assemble(world, device, worker),
                Err(reason) if backend == Backend::Auto => fallback = Some(reason),
                Err(reason) => return Err(Error::Unavailable(reason)),
            }
        }
        let device = Device::borrow(device, queue, false, hooks);
        let worker = Worker::on_cpu(&device, fallback).map_err(Error::Unavailable)?;
        Self::assemble(world, device, worker)
    }

    fn assemble(world: World, device: Device, worker: Worker) -> Result<Self, Error> {
        let mut engine = Self {
            signature: Signature::blank(&device).map_err(Error::Unavailable)?,
            recordings: 0,
            world,
            device,
            worker,
            pool: Pool::default(),
            identity: Identity::default(),
            generations: None,
            readings: 0,
            known_reading: 0,
        };
        engine.note_all();
        Ok(engine)
    }
}

impl Worker {
    fn on_gpu(device: &Device, world: &World) -> Result<Self, String> {
        Ok(Self::Gpu(Box::new(device.guarded(|| Recorder::new(device, &world.scene))?)))
    }

    fn on_cpu(device: &Device, fallback: Option<String>) -> Result<Self, String> {
        Ok(Self::Cpu(Box::new(device.guarded(|| OnCpu::new(device, fallback))?)))
    }
}
