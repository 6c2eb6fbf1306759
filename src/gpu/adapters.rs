//! Finds the adapters, and ranks them.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use wgpu::{
    AdapterInfo, Backends, DeviceType, Features, Instance, InstanceDescriptor, InstanceFlags,
    Limits, PowerPreference,
};

use crate::backend::{Adapter, AdapterKind, CAN_WAIT};

const NVIDIA: u32 = 0x10de;

pub struct Found {
    pub description: Adapter,
    pub adapter: wgpu::Adapter,
}

/// NVIDIA's cores traverse a whole BVH by themselves. Many others leave that to the shader.
pub fn has_ray_tracing_cores(info: &AdapterInfo, description: &Adapter) -> bool {
    description.has_ray_queries && info.vendor == NVIDIA
}

pub fn adapters() -> Vec<Adapter> {
    ranked().into_iter().map(|found| found.description).collect()
}

/// The process's one instance, which loads the drivers. NVIDIA's can crash if threads make or destroy
/// instances and devices at the same time, so this one lives on, and devices are made under its lock.
pub fn lock_instance() -> MutexGuard<'static, Instance> {
    static INSTANCE: LazyLock<Mutex<Instance>> = LazyLock::new(|| {
        let mut descriptor = InstanceDescriptor::new_without_display_handle();
        // wgpu's check of indirect calls costs a dispatch for each round, whose size our own kernel
        // keeps in range.
        descriptor.flags.remove(InstanceFlags::VALIDATION_INDIRECT_CALL);
        Mutex::new(Instance::new(descriptor.with_env()))
    });
    INSTANCE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn ranked() -> Vec<Found> {
    if !CAN_WAIT {
        return Vec::new();
    }
    let adapters = pollster::block_on(lock_instance().enumerate_adapters(Backends::all()));
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let mut all: Vec<Found> = adapters
        .into_iter()
        .map(|adapter| Found {
            description: describe(adapter.get_info(), &adapter.limits(), adapter.features()),
            adapter,
        })
        .filter(|found| found.description.name.to_lowercase().contains(&wanted))
        .collect();
    let saves_power = PowerPreference::from_env() == Some(PowerPreference::LowPower);
    all.sort_by_key(|Found { description, adapter }| {
        let is_frugal = saves_power && description.kind == AdapterKind::Integrated;
        (!is_frugal, description.kind, adapter.get_info().backend != wgpu::Backend::Vulkan)
    });
    all
}

pub fn describe(info: AdapterInfo, limits: &Limits, features: Features) -> Adapter {
    Adapter {
        kind: match info.device_type {
            DeviceType::DiscreteGpu => AdapterKind::Discrete,
            DeviceType::IntegratedGpu => AdapterKind::Integrated,
            DeviceType::Cpu => AdapterKind::Software,
            DeviceType::VirtualGpu | DeviceType::Other => AdapterKind::Other,
        },
        api: info.backend.to_string(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        // Most browsers keep the name to themselves.
        name: if info.name.is_empty() { "an unnamed adapter".to_owned() } else { info.name },
        max_buffer_size: limits.max_buffer_size.min(limits.max_storage_buffer_binding_size),
        has_ray_queries: info.backend == wgpu::Backend::Vulkan
            && features.contains(Features::EXPERIMENTAL_RAY_QUERY),
    }
}
