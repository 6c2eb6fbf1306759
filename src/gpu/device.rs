//! Finds adapters, opens a device, and turns wgpu's errors into values.

use std::sync::mpsc::{Receiver, Sender, channel};

use wgpu::{
    AdapterInfo, Backends, Buffer, BufferAsyncError, BufferView, DeviceDescriptor, DeviceType,
    ErrorFilter, ErrorScopeGuard, Instance, InstanceDescriptor, InstanceFlags, Limits, MapMode,
    PollType, PowerPreference, Queue,
};

use crate::{Adapter, AdapterKind};

pub struct Device {
    pub device: wgpu::Device,
    pub queue: Queue,
    pub adapter: Adapter,
}

pub fn adapters() -> Vec<Adapter> {
    ranked_adapters()
        .into_iter()
        .map(|(description, _): (Adapter, wgpu::Adapter)| description)
        .collect()
}

fn ranked_adapters() -> Vec<(Adapter, wgpu::Adapter)> {
    let mut descriptor: InstanceDescriptor = InstanceDescriptor::new_without_display_handle();
    // That check costs a dispatch for each round, whose size our own kernel keeps in range.
    descriptor.flags.remove(InstanceFlags::VALIDATION_INDIRECT_CALL);
    let instance: Instance = Instance::new(descriptor.with_env());
    let wanted: String = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let mut found: Vec<(Adapter, wgpu::Adapter)> =
        pollster::block_on(instance.enumerate_adapters(Backends::all()))
            .into_iter()
            .map(|adapter: wgpu::Adapter| (describe(adapter.get_info()), adapter))
            .filter(|(adapter, _): &(Adapter, wgpu::Adapter)| {
                adapter.name.to_lowercase().contains(&wanted)
            })
            .collect();
    let saves_power: bool = PowerPreference::from_env() == Some(PowerPreference::LowPower);
    found.sort_by_key(|(adapter, _): &(Adapter, wgpu::Adapter)| {
        (!(saves_power && adapter.kind == AdapterKind::Integrated), adapter.kind)
    });
    found
}

fn describe(info: AdapterInfo) -> Adapter {
    Adapter {
        kind: match info.device_type {
            DeviceType::DiscreteGpu => AdapterKind::Discrete,
            DeviceType::IntegratedGpu => AdapterKind::Integrated,
            DeviceType::Cpu => AdapterKind::Software,
            DeviceType::VirtualGpu | DeviceType::Other => AdapterKind::Other,
        },
        api: info.backend.to_string(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        name: info.name,
    }
}

impl Device {
    pub fn open(accepts_software: bool) -> Result<Self, String> {
        let (description, adapter): (Adapter, wgpu::Adapter) =
            ranked_adapters().into_iter().next().ok_or(
                "no graphics adapter was found; a GPU needs a Vulkan, Metal or DirectX 12 driver",
            )?;
        if description.kind == AdapterKind::Software && !accepts_software {
            return Err(format!("the only adapter is a software driver, {}", description.name));
        }
        // The kernels keep to WebGPU's default limits; larger buffers only allow larger worlds.
        let required_limits: Limits = Limits {
            max_buffer_size: adapter.limits().max_buffer_size,
            max_storage_buffer_binding_size: adapter.limits().max_storage_buffer_binding_size,
            ..Limits::default()
        };
        let descriptor: DeviceDescriptor =
            DeviceDescriptor { label: Some("hullcast"), required_limits, ..Default::default() };
        let (device, queue): (wgpu::Device, Queue) = pollster::block_on(
            adapter.request_device(&descriptor),
        )
        .map_err(|error: wgpu::RequestDeviceError| {
            format!("{} could not be opened: {error}", description.name)
        })?;
        Ok(Self { device, queue, adapter: description })
    }

    /// Runs `work`, and returns any error that wgpu would otherwise have panicked with.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        let scopes: [ErrorScopeGuard; 3] =
            [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
                .map(|filter: ErrorFilter| self.device.push_error_scope(filter));
        let result: Result<T, String> = work();
        let errors: Vec<wgpu::Error> = scopes
            .into_iter()
            .rev()
            .filter_map(|scope: ErrorScopeGuard| pollster::block_on(scope.pop()))
            .collect();
        errors.first().map_or(result, |error: &wgpu::Error| Err(error.to_string()))
    }

    /// Waits for all submitted work, and shows `read` the start of a mappable buffer.
    pub fn read<T>(
        &self,
        buffer: &Buffer,
        size: u64,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, String> {
        type Mapped = Result<(), BufferAsyncError>;
        let (sender, receiver): (Sender<Mapped>, Receiver<Mapped>) = channel();
        buffer.map_async(MapMode::Read, ..size, move |mapped: Mapped| drop(sender.send(mapped)));
        self.device.poll(PollType::wait_indefinitely()).map_err(unreadable)?;
        receiver.try_recv().map_err(unreadable)?.map_err(unreadable)?;
        let view: BufferView = buffer.get_mapped_range(..size).map_err(unreadable)?;
        let value: T = read(&view);
        drop(view);
        buffer.unmap();
        Ok(value)
    }
}

fn unreadable(error: impl std::error::Error) -> String {
    format!("results could not be read: {error}")
}
