//! Fails the tests once Vulkan's validation layers report anything. wgpu turns those on in a debug
//! build if they are installed, and passes their reports to the log.

use std::sync::Mutex;

use hullcast::Backend;
use hullcast::internals::{TestHooks, open_device};
use libtest_mimic::{Failed, Trial};
use log::{Level, Log, Metadata, Record};

struct Listener;

static REPORTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

impl Log for Listener {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= Level::Warn && metadata.target() == "wgpu_hal::vulkan::instance"
    }

    fn log(&self, record: &Record) {
        let text = record.args().to_string();
        if self.enabled(record.metadata()) && text.contains("VALIDATION [") {
            REPORTS.lock().unwrap().push(text);
        }
    }

    fn flush(&self) {}
}

pub fn listen() {
    log::set_logger(&Listener).unwrap();
    log::set_max_level(Level::Warn.to_level_filter());
}

/// A report may come from another test that runs at the same time.
pub fn verdict() -> Result<(), Failed> {
    let reports = std::mem::take(&mut *REPORTS.lock().unwrap());
    if reports.is_empty() { Ok(()) } else { Err(reports.join("\n").into()) }
}

/// Shows that the layers are there and are heard. It runs on request, and alone.
pub fn tests() -> Vec<Trial> {
    let provoke = || {
        let gpu = open_device(Backend::Gpu, 0, &TestHooks::default()).unwrap();
        let header_only = [0x0723_0203, 0x0001_0000, 0, 1, 0];
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            spirv: Some(header_only[..].into()),
            entry_points: vec![wgpu::PassthroughShaderEntryPoint {
                name: "none".into(),
                workgroup_size: (0, 0, 0),
            }]
            .into(),
            ..Default::default()
        };
        // SAFETY: Drivers only copy a module's words until a pipeline is made of it, and none is.
        drop(unsafe { gpu.device.create_shader_module_passthrough(descriptor) });
        assert!(verdict().is_err());
    };
    vec![
        crate::trial("validation::the_layers_report_a_bad_module", provoke).with_ignored_flag(true),
    ]
}
