//! Opens a device, and turns whatever goes wrong with it into values.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use wgpu::{
    Buffer, BufferAsyncError, BufferView, DeviceDescriptor, DeviceLostReason, ErrorFilter,
    ErrorScopeGuard, ExperimentalFeatures, Features, Limits, MapMode, PollError, PollType, Queue,
};

use super::adapters::Found;
use super::rig::Rig;
use super::shaders::Dialect;
use crate::{Adapter, AdapterKind, Exactness};

/// A submission that takes longer is given up. A software driver also compiles during one.
const PATIENCE: Duration = Duration::from_secs(30);
const SOFTWARE_PATIENCE: Duration = Duration::from_secs(1800);

pub struct Device {
    pub device: wgpu::Device,
    pub queue: Queue,
    pub adapter: Adapter,
    /// The cheapest that it allows, until the self-test knows better.
    pub exactness: Exactness,
    pub patience: Duration,
    /// Why it can no longer be used.
    loss: Arc<OnceLock<String>>,
}

impl Device {
    pub fn open(found: &Found, casts_rays: bool, rig: &Rig) -> Result<Self, String> {
        let mut descriptor: DeviceDescriptor = request_for(found, casts_rays, rig);
        (rig.limit)(&mut descriptor.required_limits);
        let adapter: Adapter = found.description.clone();
        let (device, queue): (wgpu::Device, Queue) = pollster::block_on(
            found.adapter.request_device(&descriptor),
        )
        .map_err(|error: wgpu::RequestDeviceError| {
            format!("{} could not be opened: {error}", adapter.name)
        })?;

        let loss: Arc<OnceLock<String>> = Arc::default();
        let noted: Arc<OnceLock<String>> = Arc::clone(&loss);
        device.set_device_lost_callback(move |reason: DeviceLostReason, message: String| {
            noted.get_or_init(|| {
                format!("the device was lost ({reason:?}) {message}").trim().to_owned()
            });
        });
        let can_decorate: bool = device.features().contains(Features::PASSTHROUGH_SHADERS);
        Ok(Self {
            exactness: if can_decorate { Exactness::NoContraction } else { Exactness::Fences },
            patience: if adapter.kind == AdapterKind::Software {
                SOFTWARE_PATIENCE
            } else {
                PATIENCE
            },
            device,
            queue,
            adapter,
            loss,
        })
    }

    pub fn dialect(&self) -> Dialect {
        Dialect {
            casts_rays: self.device.features().contains(Features::EXPERIMENTAL_RAY_QUERY),
            has_subgroups: self.device.features().contains(Features::SUBGROUP),
        }
    }

    /// Runs `work`, and returns any error that wgpu would otherwise have panicked with or hidden.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        self.check_loss()?;
        let scopes: [ErrorScopeGuard; 3] =
            [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
                .map(|filter: ErrorFilter| self.device.push_error_scope(filter));
        // wgpu panics if the driver loses the device while it is waited for.
        let result: Result<T, String> = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(
            |_: Box<dyn std::any::Any + Send>| Err(self.give_up("the driver failed".to_owned())),
        );
        // Running out of memory comes first, since it causes the others.
        let errors: Vec<wgpu::Error> = scopes
            .into_iter()
            .rev()
            .filter_map(|scope: ErrorScopeGuard| pollster::block_on(scope.pop()))
            .collect();
        self.check_loss()?;
        errors.first().map_or(result, |error: &wgpu::Error| Err(in_one_line(error)))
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
        let wait: PollType =
            PollType::Wait { submission_index: None, timeout: Some(self.patience) };
        if let Err(PollError::Timeout) = self.device.poll(wait) {
            // Dropping the last handle to the queue would wait for it without a limit.
            std::mem::forget(self.queue.clone());
            return Err(
                self.give_up(format!("the device did not finish within {:?}", self.patience))
            );
        }
        receiver.try_recv().map_err(unreadable)?.map_err(unreadable)?;
        let view: BufferView = buffer.get_mapped_range(..size).map_err(unreadable)?;
        let value: T = read(&view);
        drop(view);
        buffer.unmap();
        Ok(value)
    }

    fn check_loss(&self) -> Result<(), String> {
        self.loss.get().cloned().map_or(Ok(()), Err)
    }

    fn give_up(&self, reason: String) -> String {
        self.loss.get_or_init(|| reason).clone()
    }
}

fn request_for(found: &Found, casts_rays: bool, rig: &Rig) -> DeviceDescriptor<'static> {
    let offered: Limits = found.adapter.limits();
    let is_vulkan: bool = found.adapter.get_info().backend == wgpu::Backend::Vulkan;
    let mut extras: Features = Features::SUBGROUP;
    extras.set(Features::PASSTHROUGH_SHADERS, is_vulkan);
    let mut descriptor: DeviceDescriptor = DeviceDescriptor {
        label: Some("hullcast"),
        required_features: if rig.is_portable {
            Features::empty()
        } else {
            extras & found.adapter.features()
        },
        // The kernels keep to WebGPU's default limits; larger buffers only allow larger worlds.
        required_limits: Limits {
            max_buffer_size: offered.max_buffer_size,
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            ..Limits::default()
        },
        ..Default::default()
    };
    if casts_rays {
        descriptor.required_features |= Features::EXPERIMENTAL_RAY_QUERY;
        descriptor.required_limits.max_storage_buffers_per_shader_stage += 1;
        descriptor.required_limits =
            descriptor.required_limits.using_acceleration_structure_values(offered);
        descriptor.experimental_features = experimental_features();
    }
    descriptor
}

#[expect(unsafe_code)]
fn experimental_features() -> ExperimentalFeatures {
    // SAFETY: This accepts that wgpu may fail to catch a misuse of ray queries. Ours build each
    // structure from finite boxes before its first use, and cast only finite rays of positive
    // length.
    unsafe { ExperimentalFeatures::enabled() }
}

fn unreadable(error: impl std::error::Error) -> String {
    format!("results could not be read: {error}")
}

fn in_one_line(error: &wgpu::Error) -> String {
    error.to_string().split_whitespace().collect::<Vec<&str>>().join(" ")
}
