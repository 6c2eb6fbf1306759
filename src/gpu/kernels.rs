//! Compiles kernels when they are first used, and records their dispatches.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::num::NonZeroU64;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, EntryPoint, GlobalVariable, Handle, Module, StorageAccess};
use wgpu::{
    BindGroup, BindGroupDescriptor, BindGroupEntry, BindGroupLayout, BindGroupLayoutDescriptor,
    BindGroupLayoutEntry, BindingResource, BindingType, BufferBinding, BufferBindingType,
    CommandEncoder, ComputePass, ComputePipeline, ComputePipelineDescriptor, PipelineLayout,
    PipelineLayoutDescriptor, ShaderModule, ShaderModuleDescriptor, ShaderSource, ShaderStages,
};

use super::buffers::{Binding, Buffers};
use super::device::Device;
use super::exact::analyse;
use super::shaders::{Program, parse_exact};

/// One dispatch's parameters, padded to the alignment of a uniform's offset.
type Parameters = [u32; 64];

#[derive(Clone, Copy)]
pub enum Groups {
    Count(usize),
    /// As many as an earlier kernel wrote for this round.
    OfRound(usize),
}

/// Dispatches in order. Each sees what those before it wrote.
#[derive(Default)]
pub struct Plan {
    dispatches: Vec<(Program, &'static str, Groups)>,
    parameters: Vec<Parameters>,
}

impl Plan {
    /// Adds a kernel that is the same in all programs.
    pub fn add(&mut self, entry_point: &'static str, groups: Groups, parameters: &[usize]) {
        self.add_from(Program::TRACES, entry_point, groups, parameters);
    }

    pub fn add_from(
        &mut self,
        program: Program,
        entry_point: &'static str,
        groups: Groups,
        parameters: &[usize],
    ) {
        self.dispatches.push((program, entry_point, groups));
        self.parameters.push(std::array::from_fn(|index: usize| {
            parameters.get(index).map_or(0, |&n: &usize| n as u32)
        }));
    }
}

struct Kernel {
    pipeline: ComputePipeline,
    layout: BindGroupLayout,
    /// With the edition of the buffers that it was made of.
    bind_group: Option<(u64, BindGroup)>,
}

struct Shader {
    module: ShaderModule,
    /// The buffers that each entry point uses.
    bindings: HashMap<String, Vec<BindGroupLayoutEntry>>,
    compiled: HashMap<&'static str, Kernel>,
}

impl Shader {
    fn new(device: &Device, program: Program) -> Result<Self, String> {
        let module: Module = parse_exact(&program.source())?;
        let info: ModuleInfo = analyse(&module)?;
        let bindings_of =
            |(index, entry): (usize, &EntryPoint)| -> (String, Vec<BindGroupLayoutEntry>) {
                (entry.name.clone(), used_bindings(&module, info.get_entry_point(index)))
            };
        Ok(Self {
            bindings: module.entry_points.iter().enumerate().map(bindings_of).collect(),
            module: device.device.create_shader_module(ShaderModuleDescriptor {
                label: Some("hullcast"),
                source: ShaderSource::Naga(Cow::Owned(module)),
            }),
            compiled: HashMap::new(),
        })
    }
}

#[derive(Default)]
pub struct Kernels {
    shaders: HashMap<Program, Shader>,
}

impl Kernels {
    pub fn record(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        plan: &Plan,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        buffers.upload(device, Binding::Parameters, &plan.parameters)?;
        let mut pass: ComputePass = encoder.begin_compute_pass(&Default::default());
        for (index, &(program, entry_point, groups)) in plan.dispatches.iter().enumerate() {
            let shader: &mut Shader = match self.shaders.entry(program) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(Shader::new(device, program)?),
            };
            let bindings: &[BindGroupLayoutEntry] = &shader.bindings[entry_point];
            let kernel: &mut Kernel = shader
                .compiled
                .entry(entry_point)
                .or_insert_with(|| compile(device, &shader.module, entry_point, bindings));
            kernel
                .bind_group
                .take_if(|(edition, _): &mut (u64, BindGroup)| *edition != buffers.edition);
            let (_, bind_group): &(u64, BindGroup) = kernel.bind_group.get_or_insert_with(|| {
                (buffers.edition, bind(device, buffers, &kernel.layout, bindings))
            });

            let offset: [u32; 1] = [(index * size_of::<Parameters>()) as u32];
            let has_parameters: bool =
                bindings.iter().any(|entry: &BindGroupLayoutEntry| is_parameters(entry.binding));
            pass.set_pipeline(&kernel.pipeline);
            pass.set_bind_group(0, bind_group, if has_parameters { &offset } else { &[] });
            match groups {
                Groups::Count(count) => pass.dispatch_workgroups(count as u32, 1, 1),
                Groups::OfRound(round) => {
                    let offset: u64 = (round * size_of::<[u32; 3]>()) as u64;
                    pass.dispatch_workgroups_indirect(buffers.get(Binding::RoundGroups), offset);
                }
            }
        }
        Ok(())
    }
}

fn is_parameters(binding: u32) -> bool {
    binding == Binding::Parameters as u32
}

fn used_bindings(module: &Module, entry_point: &FunctionInfo) -> Vec<BindGroupLayoutEntry> {
    let entry = |(handle, global): (Handle<GlobalVariable>, &GlobalVariable)| -> Option<BindGroupLayoutEntry> {
        let binding: u32 = global.binding.filter(|_: &naga::ResourceBinding| !entry_point[handle].is_empty())?.binding;
        let ty: BufferBindingType = match global.space {
            AddressSpace::Storage { access } => {
                BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) }
            }
            _ => BufferBindingType::Uniform,
        };
        Some(BindGroupLayoutEntry {
            binding,
            visibility: ShaderStages::COMPUTE,
            ty: BindingType::Buffer { ty, has_dynamic_offset: is_parameters(binding), min_binding_size: None },
            count: None,
        })
    };
    module.global_variables.iter().filter_map(entry).collect()
}

fn compile(
    device: &Device,
    shader: &ShaderModule,
    entry_point: &str,
    entries: &[BindGroupLayoutEntry],
) -> Kernel {
    let label: Option<&str> = Some(entry_point);
    let layout: BindGroupLayout =
        device.device.create_bind_group_layout(&BindGroupLayoutDescriptor { label, entries });
    let pipeline_layout: PipelineLayout =
        device.device.create_pipeline_layout(&PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
    let pipeline: ComputePipeline =
        device.device.create_compute_pipeline(&ComputePipelineDescriptor {
            label,
            layout: Some(&pipeline_layout),
            module: shader,
            entry_point: label,
            compilation_options: Default::default(),
            cache: None,
        });
    Kernel { pipeline, layout, bind_group: None }
}

fn bind(
    device: &Device,
    buffers: &Buffers,
    layout: &BindGroupLayout,
    bindings: &[BindGroupLayoutEntry],
) -> BindGroup {
    let entries: Vec<BindGroupEntry> = bindings
        .iter()
        .map(|&BindGroupLayoutEntry { binding, .. }: &BindGroupLayoutEntry| BindGroupEntry {
            binding,
            resource: BindingResource::Buffer(BufferBinding {
                buffer: buffers.numbered(binding),
                offset: 0,
                size: NonZeroU64::new(size_of::<Parameters>() as u64)
                    .filter(|_: &NonZeroU64| is_parameters(binding)),
            }),
        })
        .collect();
    device.device.create_bind_group(&BindGroupDescriptor { label: None, layout, entries: &entries })
}
