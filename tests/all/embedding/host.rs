//! What a renderer does with its device.

use hullcast::embed::{self, Batch, Engine, Request, Results, Ticket};
use hullcast::{Backend, Mesh, Settings};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device, DeviceDescriptor, Features, Queue};

pub struct Host {
    pub device: Device,
    pub queue: Queue,
}

impl Host {
    /// With no features, and WebGPU's default limits.
    pub fn plain() -> Self {
        Self::open(|_| DeviceDescriptor::default())
    }

    /// With all that the engine wishes for.
    pub fn generous(backend: Backend) -> Self {
        Self::open(|adapter| {
            let mut descriptor = DeviceDescriptor {
                required_features: embed::features(adapter),
                required_limits: embed::limits(adapter),
                ..Default::default()
            };
            if backend == Backend::Rt {
                descriptor.required_features |= Features::EXPERIMENTAL_RAY_QUERY;
                // SAFETY: Only the engine casts rays, as it does on a device of its own.
                descriptor.experimental_features = unsafe { wgpu::ExperimentalFeatures::enabled() };
            }
            descriptor
        })
    }

    pub fn open(wish: impl FnOnce(&wgpu::Adapter) -> DeviceDescriptor<'static>) -> Self {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).unwrap();
        let (device, queue) = pollster::block_on(adapter.request_device(&wish(&adapter))).unwrap();
        Self { device, queue }
    }

    pub fn engine(&self, level: &Mesh, settings: Settings) -> Engine {
        let backend = settings.backend;
        let engine = Engine::new(level, settings, &self.device, &self.queue).unwrap();
        assert_eq!(engine.backend().backend, backend);
        engine
    }

    pub fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits what `record` records, and waits for it.
    pub fn run<T>(&self, record: impl FnOnce(&mut CommandEncoder) -> T) -> T {
        let mut encoder = self.encoder();
        let value = record(&mut encoder);
        self.finish(encoder);
        value
    }

    pub fn finish(&self, encoder: CommandEncoder) {
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    pub fn results<R: Request>(&self, engine: &Engine, batch: &Batch<R>) -> Results<R::Result> {
        take(self.run(|encoder| engine.read_results(encoder, batch).unwrap()))
    }

    pub fn catch_up(&self, engine: &mut Engine) {
        let poses = take(self.run(|encoder| engine.read_poses(encoder).unwrap()));
        engine.catch_up(&poses).unwrap();
    }

    pub fn storage(&self, contents: &[u8]) -> Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    pub fn words(&self, buffer: &Buffer) -> Vec<u32> {
        let copy = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: buffer.size(),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.run(|encoder| {
            encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
            encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., Result::unwrap);
        });
        bytemuck::cast_slice(&copy.get_mapped_range(..).unwrap()).to_vec()
    }

    /// A shader of the host's, with these buffers at bindings from zero on.
    pub fn kernel(&self, text: &str, buffers: &[&Buffer]) -> Kernel {
        let source = wgpu::ShaderSource::Wgsl([embed::WGSL, text].concat().into());
        let module =
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let entries: Vec<_> = (0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            })
            .collect();
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        Kernel { pipeline, group }
    }
}

pub struct Kernel {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

impl Kernel {
    pub fn record(&self, encoder: &mut CommandEncoder, groups: usize) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(groups as u32, 1, 1);
    }
}

/// Of a ticket whose encoder has run.
#[track_caller]
pub fn take<T>(mut ticket: Ticket<T>) -> T {
    ticket.try_take().unwrap().unwrap()
}
