//! Chooses the device for a back end, and whether it casts rays.

use super::adapters::{Found, describe, has_ray_tracing_cores, ranked};
use super::device::Device;
use super::{TestHooks, self_test};
use crate::backend::{Adapter, AdapterKind, Backend, Exactness};

const SAME_RESULTS: &str = "the gpu back end gives the same results";

pub fn test_adapter(adapter: &Adapter) -> Result<Exactness, String> {
    let found = (ranked().into_iter())
        .find(|found| found.description == *adapter)
        .ok_or_else(|| format!("{} is no longer there", adapter.name))?;
    let backend = if adapter.has_ray_queries { Backend::Rt } else { Backend::Gpu };
    let hooks = TestHooks::default();
    Ok(first_sound(backend, false, &hooks, |casts_rays| Device::open(&found, casts_rays, &hooks))?
        .exactness)
}

/// The device that a back end runs on, once it has passed its self-test.
pub fn open_device(backend: Backend, place: usize, hooks: &TestHooks) -> Result<Device, String> {
    let all = ranked();
    let best: &Found = all.get(place).ok_or_else(|| match all.len() {
        0 => {
            "no graphics adapter was found; a GPU needs a Vulkan, Metal or DirectX 12 driver".into()
        }
        count => format!("there is no adapter {place}; the last is number {}", count - 1),
    })?;
    let Adapter { name, kind, has_ray_queries, .. } = &best.description;
    match backend {
        Backend::Rt if !has_ray_queries => {
            Err(format!("{name} has no ray queries; {SAME_RESULTS}"))
        }
        Backend::Auto if *kind == AdapterKind::Software && !hooks.trusts_software => {
            Err(format!("the only adapter is a software driver, {name}"))
        }
        _ => {
            let prefers_rays = has_ray_tracing_cores(&best.adapter.get_info(), &best.description)
                || (*has_ray_queries && hooks.trusts_software);
            first_sound(backend, prefers_rays, hooks, |casts_rays| {
                Device::open(best, casts_rays, hooks)
            })
        }
    }
}

/// A host's device, once it has passed its self-test. The host has chosen it, so `Backend::Auto`
/// takes even a software driver.
pub fn borrow_device(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    backend: Backend,
    hooks: &TestHooks,
) -> Result<Device, String> {
    let adapter = describe(device.adapter_info(), &device.limits(), device.features());
    if backend == Backend::Rt && !adapter.has_ray_queries {
        return Err(format!("the device was not opened with ray queries; {SAME_RESULTS}"));
    }
    let prefers_rays = has_ray_tracing_cores(&device.adapter_info(), &adapter);
    first_sound(backend, prefers_rays, hooks, |casts_rays| {
        Ok(Device::borrow(device, queue, casts_rays, hooks))
    })
}

/// Opens and tests a device. `Backend::Auto` does without ray queries if those fail their test.
fn first_sound(
    backend: Backend,
    prefers_rays: bool,
    hooks: &TestHooks,
    open: impl Fn(bool) -> Result<Device, String>,
) -> Result<Device, String> {
    let tested = |casts_rays| {
        let mut device = open(casts_rays)?;
        self_test::test_device(&mut device, hooks)?;
        Ok(device)
    };
    match backend {
        Backend::Auto if prefers_rays => tested(true).or_else(|_| tested(false)),
        _ => tested(backend == Backend::Rt),
    }
}
