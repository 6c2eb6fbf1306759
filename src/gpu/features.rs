//! What to ask of an adapter. All of it is optional.

use wgpu::{Adapter, Backend, Features, Limits};

/// The features of `adapter` that make the engine faster. Add them to your own.
///
/// For [`Backend::Rt`](crate::Backend::Rt) also ask for `Features::EXPERIMENTAL_RAY_QUERY`. It is
/// left out here, because wgpu wants an `unsafe` promise for it.
pub fn features(adapter: &Adapter) -> Features {
    wanted_on(adapter.get_info().backend) & adapter.features()
}

pub fn wanted_on(api: Backend) -> Features {
    match api {
        Backend::Vulkan => Features::SUBGROUP | Features::PASSTHROUGH_SHADERS,
        // naga leaves `enable subgroups` out of the WGSL that it writes.
        Backend::BrowserWebGpu => Features::empty(),
        _ => Features::SUBGROUP,
    }
}

/// WebGPU's default limits, with the largest buffers that `adapter` has, and with what ray queries
/// need if it has those. `Limits::or_better_values_from` joins them with your own.
pub fn limits(adapter: &Adapter) -> Limits {
    limits_for(adapter, adapter.features().contains(Features::EXPERIMENTAL_RAY_QUERY))
}

pub fn limits_for(adapter: &Adapter, casts_rays: bool) -> Limits {
    let offered = adapter.limits();
    let mut limits = Limits {
        max_buffer_size: offered.max_buffer_size,
        max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
        ..Limits::default()
    };
    if casts_rays {
        limits.max_storage_buffers_per_shader_stage += 1;
        limits = limits.using_acceleration_structure_values(offered);
    }
    limits
}
