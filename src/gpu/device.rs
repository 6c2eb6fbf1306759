//! Opens a device, and turns whatever goes wrong with it into values.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use wgpu::{
    Buffer, BufferAsyncError, DeviceDescriptor, ErrorFilter, ExperimentalFeatures, Features,
    MapMode, PollError, PollType, Queue,
};

use super::adapters::{Found, describe, lock_instance};
use super::features;
use super::pipelines::Pipelines;
use super::shaders::Dialect;
use super::test_hooks::TestHooks;
use crate::backend::{Adapter, AdapterKind, Backend, CAN_WAIT, Exactness};

/// A submission that takes longer is given up. A software driver also compiles during one.
const PATIENCE: Duration = Duration::from_secs(30);
const SOFTWARE_PATIENCE: Duration = Duration::from_secs(1800);

/// Clones share the device, its pipelines and its loss.
#[derive(Clone)]
pub struct Device {
    pub device: wgpu::Device,
    pub queue: Queue,
    pub adapter: Adapter,
    pub dialect: Dialect,
    /// The cheapest exactness that the device allows, until the self-test knows better.
    pub exactness: Exactness,
    pub patience: Duration,
    /// Rewrites the source of each program.
    pub instrument: fn(String) -> String,
    pub pipelines: Arc<Pipelines>,
    /// Why the device can no longer be used.
    loss: Arc<OnceLock<String>>,
}

impl Device {
    pub fn open(found: &Found, casts_rays: bool, hooks: &TestHooks) -> Result<Self, String> {
        let mut descriptor: DeviceDescriptor = request_for(found, casts_rays, hooks);
        (hooks.limit)(&mut descriptor.required_limits);
        let adapter = found.description.clone();
        let _alone = lock_instance();
        let (device, queue) = pollster::block_on(found.adapter.request_device(&descriptor))
            .map_err(|error| format!("{} could not be opened: {error}", adapter.name))?;

        let own: Self = Self { adapter, ..Self::borrow(&device, &queue, casts_rays, hooks) };
        let loss = Arc::clone(&own.loss);
        device.set_device_lost_callback(move |reason, message| {
            loss.get_or_init(|| {
                format!("the device was lost ({reason:?}) {message}").trim().to_owned()
            });
        });
        Ok(own)
    }

    /// Uses what the device has, and leaves its handlers to its owner.
    pub fn borrow(
        device: &wgpu::Device,
        queue: &Queue,
        casts_rays: bool,
        hooks: &TestHooks,
    ) -> Self {
        let adapter = describe(device.adapter_info(), &device.limits(), device.features());
        let usable = device.features() & features::wanted_on(device.adapter_info().backend);
        let has = |extra: Features| !hooks.is_portable && usable.contains(extra);
        let can_decorate = has(Features::PASSTHROUGH_SHADERS);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            dialect: Dialect { casts_rays, has_subgroups: has(Features::SUBGROUP) },
            exactness: if can_decorate { Exactness::NoContraction } else { Exactness::Fences },
            patience: if adapter.kind == AdapterKind::Software {
                SOFTWARE_PATIENCE
            } else {
                PATIENCE
            },
            adapter,
            instrument: hooks.instrument,
            pipelines: Arc::default(),
            loss: Arc::default(),
        }
    }

    pub fn backend(&self) -> Backend {
        if self.dialect.casts_rays { Backend::Rt } else { Backend::Gpu }
    }

    /// The most workgroups in one dispatch.
    pub fn max_groups(&self) -> usize {
        self.device.limits().max_compute_workgroups_per_dimension as usize
    }

    /// [`Self::checked`], waited for. A browser tells of errors too late for that, so there they go
    /// to the handler of the device's owner.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        if CAN_WAIT { pollster::block_on(self.checked(work)) } else { work() }
    }

    /// Runs `work`, and returns any error that wgpu would otherwise have panicked with or hidden.
    pub async fn checked<T>(&self, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        self.check_loss()?;
        // The scopes end before the first await, or they would catch the errors of other tasks.
        let (result, errors) = {
            let [validation, internal, memory] =
                [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
                    .map(|filter| self.device.push_error_scope(filter));
            // wgpu panics if the driver loses the device while it is waited for.
            let result = catch_unwind(AssertUnwindSafe(work))
                .unwrap_or_else(|_| Err(self.give_up("the driver failed".to_owned())));
            // Running out of memory comes first, since it causes the others.
            (result, [memory.pop(), internal.pop(), validation.pop()])
        };
        self.check_loss()?;
        for error in errors {
            if let Some(error) = error.await {
                return Err(in_one_line(&error));
            }
        }
        result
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
        buffer.map_async(MapMode::Read, ..size, move |mapped| drop(sender.send(mapped)));
        self.wait()?;
        // If a host polls on another thread, that one may call back, and a moment later.
        receiver.recv_timeout(self.patience).map_err(unreadable)?.map_err(unreadable)?;
        let view = buffer.get_mapped_range(..size).map_err(unreadable)?;
        let value = read(&view);
        drop(view);
        buffer.unmap();
        Ok(value)
    }

    /// Waits for all submitted work.
    pub fn wait(&self) -> Result<(), String> {
        let wait = PollType::Wait { submission_index: None, timeout: Some(self.patience) };
        if let Err(PollError::Timeout) = self.device.poll(wait) {
            // Dropping the last handle to the queue would wait for it without a limit.
            std::mem::forget(self.queue.clone());
            return Err(
                self.give_up(format!("the device did not finish within {:?}", self.patience))
            );
        }
        Ok(())
    }

    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    fn check_loss(&self) -> Result<(), String> {
        self.loss.get().cloned().map_or(Ok(()), Err)
    }

    fn give_up(&self, reason: String) -> String {
        self.loss.get_or_init(|| reason).clone()
    }
}

fn request_for(found: &Found, casts_rays: bool, hooks: &TestHooks) -> DeviceDescriptor<'static> {
    let mut descriptor: DeviceDescriptor = DeviceDescriptor {
        label: Some("hullcast"),
        required_features: if hooks.is_portable {
            Features::empty()
        } else {
            features::features(&found.adapter)
                | (found.adapter.features() & Features::TIMESTAMP_QUERY)
        },
        required_limits: features::limits_for(&found.adapter, casts_rays),
        ..Default::default()
    };
    if casts_rays {
        descriptor.required_features |= Features::EXPERIMENTAL_RAY_QUERY;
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

pub fn unreadable(error: impl std::error::Error) -> String {
    format!("results could not be read: {error}")
}

fn in_one_line(error: &wgpu::Error) -> String {
    error.to_string().split_whitespace().collect::<Vec<&str>>().join(" ")
}
