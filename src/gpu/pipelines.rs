//! The kernels that a device has compiled, which all worlds on it share.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError, RwLock};

use super::compile::{Kernel, Shader};
use super::device::Device;
use super::shaders::Program;

/// A program, and an entry point of it.
pub type KernelName = (Program, &'static str);

#[derive(Default)]
pub struct Pipelines {
    compiled: RwLock<HashMap<KernelName, Kernel>>,
    /// The shader that was parsed last. Its lock keeps two threads from compiling one kernel, while
    /// those that need no new one go on.
    compiler: Mutex<Option<(Program, Shader)>>,
}

impl Pipelines {
    #[cfg(feature = "internals")]
    pub fn count(&self) -> usize {
        self.compiled.read().unwrap_or_else(PoisonError::into_inner).len()
    }

    /// A kernel that is compiled already. It has no bind group yet.
    pub fn find(&self, name: KernelName) -> Option<Kernel> {
        self.compiled.read().unwrap_or_else(PoisonError::into_inner).get(&name).cloned()
    }

    /// Returns once the device has accepted the kernel, which a browser does in its own time.
    pub async fn compile_ahead(&self, device: &Device, name: KernelName) -> Result<(), String> {
        #[cfg(target_family = "wasm")]
        let _twin = {
            let start = |shader: &Shader| super::browser::start_pipeline(device, shader, name.1);
            self.with_shader(device, name.0, start)?.await?
        };
        let verdict = device.checked(|| self.find_or_compile(device, name).map(drop)).await;
        if verdict.is_err() {
            self.compiled.write().unwrap_or_else(PoisonError::into_inner).remove(&name);
        }
        verdict
    }

    pub fn find_or_compile(&self, device: &Device, name: KernelName) -> Result<Kernel, String> {
        if let Some(kernel) = self.find(name) {
            return Ok(kernel);
        }
        let (program, entry_point) = name;
        self.with_shader(device, program, |shader| {
            // Another thread may have compiled it while this one waited.
            if let Some(kernel) = self.find(name) {
                return Ok(kernel);
            }
            let kernel = shader.compile(device, entry_point)?;
            let mut compiled = self.compiled.write().unwrap_or_else(PoisonError::into_inner);
            compiled.insert(name, kernel.clone());
            Ok(kernel)
        })
    }

    fn with_shader<T>(
        &self,
        device: &Device,
        program: Program,
        work: impl FnOnce(&Shader) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut compiler = self.compiler.lock().unwrap_or_else(PoisonError::into_inner);
        let shader = match compiler.take() {
            Some((parsed, shader)) if parsed == program => shader,
            _ => {
                Shader::new(&(device.instrument)(program.source(device.dialect)), device.exactness)?
            }
        };
        work(&compiler.insert((program, shader)).1)
    }
}
