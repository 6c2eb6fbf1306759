//! The browser's WebGPU device, and the engine whose shaders all crowds share.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, anyhow};
use futures_channel::oneshot::channel;
use hullcast::embed::{self, Engine};
use hullcast::wgpu::{self, Adapter, CommandEncoder, Device, Instance, Queue};
use hullcast::{Backend, Mesh, Settings};
use js_sys::Reflect;
use wasm_bindgen::JsValue;

pub struct Gpu {
    pub instance: Instance,
    pub adapter: Adapter,
    pub device: Device,
    pub queue: Queue,
    /// It has passed the self-test, and has no level. Crowds run on its siblings.
    pub engine: Engine,
    /// The first error that the device reported.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    pub async fn open() -> anyhow::Result<Self> {
        let instance = Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = (instance.request_adapter(&options).await.ok())
            .context("this browser offers no WebGPU adapter for this machine")?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: embed::features(&adapter),
            required_limits: embed::limits(&adapter),
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.context("the GPU could not be opened")?;

        let failure: Arc<OnceLock<String>> = Arc::default();
        let (error, loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |cause: wgpu::Error| {
            _ = error.set(format!("the GPU failed: {cause}"));
        }));
        device.set_device_lost_callback(move |_, cause: String| {
            _ = loss.set(format!("the GPU was lost: {cause}"));
        });
        let settings = Settings::on(Backend::Gpu);
        let engine = Engine::new_async(&Mesh::new(), settings, &device, &queue).await?;
        Ok(Self { instance, adapter, device, queue, engine, failure })
    }

    /// wgpu passes on only the description, which most browsers leave empty.
    pub fn name(&self) -> Option<String> {
        let field = |object: &JsValue, key: &str| Reflect::get(object, &key.into()).ok();
        let info = field(self.device.as_webgpu()?, "adapterInfo")?;
        let text = |key: &str| field(&info, key)?.as_string().filter(|text| !text.is_empty());
        let family = || Some([text("vendor")?, text("architecture").unwrap_or_default()].join(" "));
        text("description").or_else(family)
    }

    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn failure(&self) -> Option<String> {
        self.failure.get().cloned()
    }

    /// Submits what `record` records, unless that fails.
    pub fn submit<T, E>(
        &self,
        record: impl FnOnce(&mut CommandEncoder) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let value = record(&mut encoder)?;
        self.queue.submit([encoder.finish()]);
        Ok(value)
    }

    /// Ends once all submitted work has run.
    pub async fn finish(&self) -> anyhow::Result<()> {
        let (sender, receiver) = channel();
        self.queue.on_submitted_work_done(move || _ = sender.send(()));
        receiver.await?;
        self.failure().map_or(Ok(()), |failure| Err(anyhow!(failure)))
    }
}
