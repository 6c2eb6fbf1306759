//! Chooses the device for a back end, and whether it casts rays.

use std::sync::{Mutex, PoisonError};

use super::adapters::{Found, describe, has_ray_tracing_cores, ranked};
use super::device::Device;
use super::{TestHooks, self_test};
use crate::backend::{Adapter, AdapterKind, Backend, Exactness};

const SAME_RESULTS: &str = "the gpu back end gives the same results";

/// The devices that worlds share, each with its adapter's place. They stay open, since their
/// pipelines take long to compile.
static SHARED: Mutex<Vec<(usize, Device)>> = Mutex::new(Vec::new());

pub fn test_adapter(adapter: &Adapter) -> Result<Exactness, String> {
    let place = (ranked().iter())
        .position(|found| found.description == *adapter)
        .ok_or_else(|| format!("{} is no longer there", adapter.name))?;
    let backend = if adapter.has_ray_queries { Backend::Rt } else { Backend::Gpu };
    Ok(open_device(backend, place, &TestHooks::none())?.exactness)
}

/// The back ends that `Backend::Auto` may take on an adapter, the best first.
pub fn backends_for_auto(place: usize, hooks: &TestHooks) -> Result<&'static [Backend], String> {
    let Found { description, adapter } = adapter_at(place)?;
    if description.kind == AdapterKind::Software && !hooks.trusts_software {
        return Err(format!("the only adapter is a software driver, {}", description.name));
    }
    let prefers_rays = has_ray_tracing_cores(&adapter.get_info(), &description)
        || (description.has_ray_queries && hooks.trusts_software);
    Ok(if prefers_rays { &[Backend::Rt, Backend::Gpu] } else { &[Backend::Gpu] })
}

/// The device that `Backend::Gpu` or `Backend::Rt` runs on, once it has passed its self-test.
pub fn open_device(backend: Backend, place: usize, hooks: &TestHooks) -> Result<Device, String> {
    let found = adapter_at(place)?;
    let (adapter, casts_rays) = (&found.description, backend == Backend::Rt);
    if casts_rays && !adapter.has_ray_queries {
        return Err(format!("{} has no ray queries; {SAME_RESULTS}", adapter.name));
    }
    let open =
        || pollster::block_on(self_test::tested(Device::open(&found, casts_rays, hooks)?, hooks));
    if hooks.is_private {
        return open();
    }
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    shared.retain(|(_, device)| !device.is_lost());
    let suits = |(known, device): &&(usize, Device)| {
        (*known, &device.adapter, device.backend()) == (place, adapter, backend)
    };
    if let Some((_, device)) = shared.iter().find(suits) {
        return Ok(device.clone());
    }
    open().inspect(|device| shared.push((place, device.clone())))
}

/// A host's device, once it has passed its self-test. The host has chosen it, so `Backend::Auto`
/// takes even a software driver. It does without ray queries if those fail their test.
pub async fn borrow_device(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    backend: Backend,
    hooks: &TestHooks,
) -> Result<Device, String> {
    let adapter = describe(device.adapter_info(), &device.limits(), device.features());
    let tested =
        |casts_rays| self_test::tested(Device::borrow(device, queue, casts_rays, hooks), hooks);
    match backend {
        Backend::Rt if !adapter.has_ray_queries => {
            Err(format!("the device was not opened with ray queries; {SAME_RESULTS}"))
        }
        Backend::Auto if has_ray_tracing_cores(&device.adapter_info(), &adapter) => {
            match tested(true).await {
                Err(_) => tested(false).await,
                passed => passed,
            }
        }
        _ => tested(backend == Backend::Rt).await,
    }
}

fn adapter_at(place: usize) -> Result<Found, String> {
    let all = ranked();
    let count = all.len();
    all.into_iter().nth(place).ok_or_else(|| match count {
        0 => {
            "no graphics adapter was found; a GPU needs a Vulkan, Metal or DirectX 12 driver".into()
        }
        _ => format!("there is no adapter {place}; the last is number {}", count - 1),
    })
}
