//! Turns a shader's text into pipelines that compute exactly.

use std::borrow::Cow;
use std::num::NonZeroU64;

use naga::valid::ModuleInfo;
use naga::{AddressSpace, GlobalVariable, Handle, Module, ResourceBinding, StorageAccess};
use wgpu::{
    BindGroup, BindGroupDescriptor, BindGroupEntry, BindGroupLayout, BindGroupLayoutDescriptor,
    BindGroupLayoutEntry, BindingResource, BindingType, BufferBinding, BufferBindingType,
    CommandEncoder, ComputePass, ComputePipeline, ComputePipelineDescriptor,
    PassthroughShaderEntryPoint, PipelineLayoutDescriptor, ShaderModule, ShaderModuleDescriptor,
    ShaderModuleDescriptorPassthrough, ShaderSource, ShaderStages,
};

use super::buffers::{Binding, Buffers, Overrides, Parameters};
use super::device::Device;
use super::exact::{add_fences, analyse, refuse_inexact};
use super::readback::Readback;
use super::shaders::parse;
use super::spirv::{forbid_contraction, translate};
use crate::backend::Exactness;

pub struct Shader {
    pub module: Module,
    pub info: ModuleInfo,
    pub exactness: Exactness,
}

impl Shader {
    pub fn new(source: &str, exactness: Exactness) -> Result<Self, String> {
        let mut module = parse(source)?;
        match exactness {
            Exactness::Fences => add_fences(&mut module)?,
            Exactness::NoContraction => refuse_inexact(&module)?,
        }
        Ok(Self { info: analyse(&module)?, module, exactness })
    }

    pub fn compile(&self, device: &Device, entry_point: &str) -> Result<Kernel, String> {
        // Checked here, so that a refused pipeline is never kept.
        device.guarded(|| self.create_kernel(device, entry_point))
    }

    fn create_kernel(&self, device: &Device, entry_point: &str) -> Result<Kernel, String> {
        let label = Some(entry_point);
        let bindings = self.bindings(entry_point)?;
        let module = match self.exactness {
            Exactness::Fences => {
                let source = ShaderSource::Naga(Cow::Owned(self.module.clone()));
                device.device.create_shader_module(ShaderModuleDescriptor { label, source })
            }
            Exactness::NoContraction => self.pass_through(device, entry_point)?,
        };
        let layout = device
            .device
            .create_bind_group_layout(&BindGroupLayoutDescriptor { label, entries: &bindings });
        let pipeline_layout = device.device.create_pipeline_layout(&PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let pipeline: ComputePipeline =
            device.device.create_compute_pipeline(&ComputePipelineDescriptor {
                label,
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: label,
                compilation_options: Default::default(),
                cache: None,
            });
        Ok(Kernel { pipeline, layout, bindings, bind_group: None })
    }

    pub fn spirv(&self, entry_point: &str, version: (u8, u8)) -> Result<Vec<u32>, String> {
        let bindings = self.bindings(entry_point)?.into_iter().map(|entry| entry.binding);
        let mut words = translate(&self.module, &self.info, entry_point, bindings, version)?;
        if self.exactness == Exactness::NoContraction {
            forbid_contraction(&mut words);
        }
        Ok(words)
    }

    #[expect(unsafe_code)]
    fn pass_through(&self, device: &Device, entry_point: &str) -> Result<ShaderModule, String> {
        let entry: PassthroughShaderEntryPoint =
            PassthroughShaderEntryPoint { name: entry_point.into(), workgroup_size: (0, 0, 0) };
        let descriptor: ShaderModuleDescriptorPassthrough = ShaderModuleDescriptorPassthrough {
            label: Some(entry_point),
            entry_points: vec![entry].into(),
            spirv: Some(self.spirv(entry_point, device.dialect.spirv_version())?.into()),
            ..Default::default()
        };
        // SAFETY: naga wrote this from a module that it validated, in a version and with features
        // that the device has. Its indices are clamped, its buffers are robust, its loops end, and
        // its bindings come from the same list as its layout. The decorations only forbid
        // optimizations.
        Ok(unsafe { device.device.create_shader_module_passthrough(descriptor) })
    }

    /// The bindings that the entry point uses, in rising order.
    pub fn bindings(&self, entry_point: &str) -> Result<Vec<BindGroupLayoutEntry>, String> {
        let index = (self.module.entry_points.iter())
            .position(|entry| entry.name == entry_point)
            .ok_or_else(|| format!("the shader has no kernel `{entry_point}`"))?;
        let uses = self.info.get_entry_point(index);
        let used = |(handle, global): (Handle<GlobalVariable>, &GlobalVariable)| {
            let ResourceBinding { binding, .. } = global.binding?;
            (!uses[handle].is_empty()).then(|| layout_entry(binding, global.space))
        };
        let mut entries: Vec<BindGroupLayoutEntry> =
            self.module.global_variables.iter().filter_map(used).collect();
        entries.sort_by_key(|entry| entry.binding);
        Ok(entries)
    }
}

fn is_parameters(binding: u32) -> bool {
    binding == Binding::Parameters as u32
}

fn layout_entry(binding: u32, space: AddressSpace) -> BindGroupLayoutEntry {
    let buffer = |ty: BufferBindingType| BindingType::Buffer {
        ty,
        has_dynamic_offset: is_parameters(binding),
        min_binding_size: None,
    };
    let ty = match space {
        AddressSpace::Handle => BindingType::AccelerationStructure { vertex_return: false },
        AddressSpace::Storage { access } => {
            buffer(BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) })
        }
        _ => buffer(BufferBindingType::Uniform),
    };
    BindGroupLayoutEntry { binding, visibility: ShaderStages::COMPUTE, ty, count: None }
}

#[derive(Clone)]
pub struct Kernel {
    pipeline: ComputePipeline,
    layout: BindGroupLayout,
    bindings: Vec<BindGroupLayoutEntry>,
    /// The bind group, with the version of the buffers that it was made of.
    bind_group: Option<(u64, BindGroup)>,
}

impl Kernel {
    /// Sets the pass up for a dispatch, whose parameters have this offset in their buffer.
    pub fn prepare(
        &mut self,
        device: &Device,
        buffers: &Buffers,
        overrides: Overrides,
        pass: &mut ComputePass,
        offset: u32,
    ) {
        let offset: &[u32] = if self.uses(Binding::Parameters) { &[offset] } else { &[] };
        pass.set_pipeline(&self.pipeline);
        // A group with overrides is not kept, since it would keep the host's buffers alive.
        if overrides.iter().any(|(binding, _)| self.uses(*binding)) {
            return pass.set_bind_group(0, &self.bind(device, buffers, overrides), offset);
        }
        let group = match self.bind_group.take() {
            Some((version, group)) if version == buffers.version => group,
            _ => self.bind(device, buffers, &[]),
        };
        pass.set_bind_group(0, &group, offset);
        self.bind_group = Some((buffers.version, group));
    }

    /// Runs the kernel by itself, and reads this many bytes of answers.
    #[cfg(feature = "internals")]
    pub fn run(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        groups: u32,
        size: usize,
    ) -> Result<Vec<u8>, String> {
        self.submit(device, buffers, groups, size)?.wait(device, <[u8]>::to_vec)
    }

    /// Starts the kernel by itself, and asks for this many bytes of answers.
    pub fn submit(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        groups: u32,
        size: usize,
    ) -> Result<Readback, String> {
        buffers.reserve(device, Binding::Answers, size)?;
        let mut encoder: CommandEncoder = device.device.create_command_encoder(&Default::default());
        encoder.clear_buffer(buffers.get(Binding::Answers), 0, None);
        let mut pass: ComputePass = encoder.begin_compute_pass(&Default::default());
        self.prepare(device, buffers, &[], &mut pass, 0);
        pass.dispatch_workgroups(groups, 1, 1);
        drop(pass);
        buffers.submit(device, encoder, &[(Binding::Answers, size)])
    }

    fn uses(&self, binding: Binding) -> bool {
        self.bindings.iter().any(|entry| entry.binding == binding as u32)
    }

    fn bind(&self, device: &Device, buffers: &Buffers, overrides: Overrides) -> BindGroup {
        let entry = |&BindGroupLayoutEntry { binding, ty, .. }: &BindGroupLayoutEntry| {
            let is_this = |replacement: &&(Binding, BufferBinding)| replacement.0 as u32 == binding;
            let resource = match (ty, overrides.iter().find(is_this)) {
                (BindingType::AccelerationStructure { .. }, _) => {
                    buffers.accelerator()?.as_binding()
                }
                (_, Some((_, replacement))) => BindingResource::Buffer(replacement.clone()),
                (_, None) => BindingResource::Buffer(BufferBinding {
                    buffer: buffers.numbered(binding),
                    offset: 0,
                    size: NonZeroU64::new(size_of::<Parameters>() as u64)
                        .filter(|_| is_parameters(binding)),
                }),
            };
            Some(BindGroupEntry { binding, resource })
        };
        let entries: Vec<BindGroupEntry> = self.bindings.iter().filter_map(entry).collect();
        device.device.create_bind_group(&BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        })
    }
}
