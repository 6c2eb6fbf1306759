//! Chooses the device for a back end, and whether it casts rays.

use super::adapters::{Found, describe, has_ray_tracing_cores, ranked};
use super::device::Device;
use super::{Rig, self_test};
use crate::{Adapter, AdapterKind, Backend, Exactness};

pub fn test_adapter(adapter: &Adapter) -> Result<Exactness, String> {
    let found: Found = (ranked().into_iter())
        .find(|found: &Found| found.description == *adapter)
        .ok_or_else(|| format!("{} is no longer there", adapter.name))?;
    Ok(open_tested(&found, adapter.has_ray_queries, &Rig::default())?.exactness)
}

/// The device that a back end runs on, once it has passed its self-test.
pub fn open_device(backend: Backend, place: usize, rig: &Rig) -> Result<Device, String> {
    let all: Vec<Found> = ranked();
    let best: &Found = all.get(place).ok_or_else(|| match all.len() {
        0 => {
            "no graphics adapter was found; a GPU needs a Vulkan, Metal or DirectX 12 driver".into()
        }
        count => format!("there is no adapter {place}; the last is number {}", count - 1),
    })?;
    let Adapter { name, kind, has_ray_queries, .. }: &Adapter = &best.description;
    match backend {
        Backend::Rt if !has_ray_queries => {
            Err(format!("{name} has no ray queries; the gpu back end gives the same results"))
        }
        Backend::Auto if *kind == AdapterKind::Software && !rig.trusts_software => {
            Err(format!("the only adapter is a software driver, {name}"))
        }
        Backend::Auto
            if has_ray_tracing_cores(&best.adapter.get_info(), &best.description)
                || (*has_ray_queries && rig.trusts_software) =>
        {
            open_tested(best, true, rig).or_else(|_: String| open_tested(best, false, rig))
        }
        _ => open_tested(best, backend == Backend::Rt, rig),
    }
}

/// A host's device, once it has passed its self-test. The host has chosen it, so `Backend::Auto`
/// takes even a software driver.
pub fn borrow_device(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    backend: Backend,
    rig: &Rig,
) -> Result<Device, String> {
    let tested = |casts_rays: bool| -> Result<Device, String> {
        let mut device: Device = Device::borrow(device, queue, casts_rays, rig);
        self_test::test_device(&mut device, rig)?;
        Ok(device)
    };
    let adapter: Adapter = describe(device.adapter_info(), &device.limits(), device.features());
    match backend {
        Backend::Rt if !adapter.has_ray_queries => Err(
            "the device was not opened with ray queries; the gpu back end gives the same results"
                .to_owned(),
        ),
        Backend::Auto if has_ray_tracing_cores(&device.adapter_info(), &adapter) => {
            tested(true).or_else(|_: String| tested(false))
        }
        _ => tested(backend == Backend::Rt),
    }
}

fn open_tested(found: &Found, casts_rays: bool, rig: &Rig) -> Result<Device, String> {
    let mut device: Device = Device::open(found, casts_rays, rig)?;
    self_test::test_device(&mut device, rig)?;
    Ok(device)
}
