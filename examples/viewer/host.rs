//! The viewer's own device.

use anyhow::Context;
use hullcast::embed;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{
    Adapter, BindGroup, BindGroupEntry, BindGroupLayout, BindingResource, Buffer, BufferUsages,
    CommandEncoder, Device, Features, Instance, Queue, ShaderModule, ShaderSource, Surface,
    TextureFormat, TextureUsages, TextureView,
};

pub struct Host {
    pub adapter: Adapter,
    pub device: Device,
    pub queue: Queue,
}

impl Host {
    pub fn open(instance: &Instance, surface: Option<&Surface>) -> anyhow::Result<Self> {
        let options: wgpu::RequestAdapterOptions = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .context("the viewer needs a Vulkan, Metal or DirectX 12 driver")?;
        let (device, queue): (Device, Queue) =
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_features: embed::features(&adapter)
                    | (adapter.features() & Features::TIMESTAMP_QUERY),
                required_limits: embed::limits(&adapter).using_resolution(adapter.limits()),
                ..Default::default()
            }))?;
        Ok(Self { adapter, device, queue })
    }

    pub fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn vertices(&self, contents: &[u8]) -> Buffer {
        let usage = BufferUsages::VERTEX;
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    pub fn texture(
        &self,
        [width, height]: [u32; 2],
        format: TextureFormat,
        sample_count: u32,
        usage: TextureUsages,
    ) -> TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// Compiles `text`, with the engine's declarations before it.
    pub fn shader(&self, text: &str) -> ShaderModule {
        let source: ShaderSource = ShaderSource::Wgsl([embed::WGSL, text].concat().into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// Binds the resources from binding zero on.
    pub fn bind(&self, layout: &BindGroupLayout, resources: &[BindingResource]) -> BindGroup {
        let entries: Vec<BindGroupEntry> = (0..)
            .zip(resources.iter().cloned())
            .map(|(binding, resource)| BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}
