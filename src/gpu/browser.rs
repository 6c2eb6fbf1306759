//! Compiles a pipeline in a browser's background, which wgpu has no call for.
//!
//! wgpu's own call stalls the browser's GPU process, which then draws no page and may be killed by
//! its watchdog. But it returns at once if an equal pipeline is alive.

use js_sys::{Array, Function, Object, Promise, Reflect};
use naga::back::wgsl::{WriterFlags, write_string};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use wgpu::{BindGroupLayoutEntry, BindingType, BufferBindingType};

use super::compile::Shader;
use super::device::Device;

/// `GPUShaderStage.COMPUTE`.
const COMPUTE_STAGE: u32 = 4;

/// Starts on the pipeline that [`Shader::compile`] would make. Keep it until that has been called.
pub fn start_pipeline(
    device: &Device,
    shader: &Shader,
    entry_point: &str,
) -> Result<impl Future<Output = Result<JsValue, String>> + use<>, String> {
    let raw: &JsValue = device.device.as_webgpu().ok_or("the device is not WebGPU's")?;
    let create = |method: &str, descriptor: &[(&str, JsValue)]| {
        Reflect::get(raw, &method.into())
            .and_then(|method| method.unchecked_into::<Function>().call1(raw, &object(descriptor)))
            .map_err(text_of)
    };
    let code = write_string(&shader.module, &shader.info, WriterFlags::empty())
        .map_err(|error| error.to_string())?;
    let module = create("createShaderModule", &[("code", code.into())])?;
    let entries: Array = shader.bindings(entry_point)?.iter().filter_map(buffer_entry).collect();
    let group = create("createBindGroupLayout", &[("entries", entries.into())])?;
    let layout =
        create("createPipelineLayout", &[("bindGroupLayouts", Array::of1(&group).into())])?;
    let compute = object(&[("module", module), ("entryPoint", entry_point.into())]);
    let promise =
        create("createComputePipelineAsync", &[("layout", layout), ("compute", compute)])?;
    Ok(async { JsFuture::from(promise.unchecked_into::<Promise>()).await.map_err(text_of) })
}

/// Without ray queries, kernels bind nothing but buffers.
fn buffer_entry(entry: &BindGroupLayoutEntry) -> Option<JsValue> {
    let BindingType::Buffer { ty, has_dynamic_offset, .. } = entry.ty else { return None };
    let ty = match ty {
        BufferBindingType::Uniform => "uniform",
        BufferBindingType::Storage { read_only: true } => "read-only-storage",
        BufferBindingType::Storage { read_only: false } => "storage",
    };
    Some(object(&[
        ("binding", entry.binding.into()),
        ("visibility", COMPUTE_STAGE.into()),
        ("buffer", object(&[("type", ty.into()), ("hasDynamicOffset", has_dynamic_offset.into())])),
    ]))
}

fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields {
        // Only a frozen object or a proxy can refuse.
        _ = Reflect::set(&object, &(*key).into(), value);
    }
    object.into()
}

fn text_of(error: JsValue) -> String {
    error.unchecked_into::<Object>().to_string().into()
}
