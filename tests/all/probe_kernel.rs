//! Runs `run_probes` of `probes.wgsl` on a device.

use std::borrow::Cow;

use bytemuck::Pod;
use hullcast::internals::{Device, Float3, float3};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

pub type Output = [Float3; 5];

pub fn kernel<Input: Pod>(module: wgpu::naga::Module) -> impl Fn(&[Input]) -> Vec<Output> {
    let gpu = Device::open(true).unwrap();
    let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
    let layout_entry = |binding, ty| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    };
    let storage = |read_only| wgpu::BufferBindingType::Storage { read_only };
    let entries = [
        layout_entry(0, wgpu::BufferBindingType::Uniform),
        layout_entry(20, storage(true)),
        layout_entry(21, storage(false)),
    ];
    let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    });
    let pipeline_layout = wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&layout)],
        ..Default::default()
    };
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&gpu.device.create_pipeline_layout(&pipeline_layout)),
        module: &gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some("run_probes"),
        compilation_options: Default::default(),
        cache: None,
    });

    move |inputs| {
        let buffer = |contents: &[u8], usage| {
            gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let blank = vec![0xff; inputs.len() * size_of::<[[f32; 4]; 5]>()];
        let outputs = buffer(&blank, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let readback = buffer(&blank, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let bound = [
            (0, &buffer(&[0; 16], BufferUsages::UNIFORM)),
            (20, &buffer(bytemuck::cast_slice(inputs), BufferUsages::STORAGE)),
            (21, &outputs),
        ];
        let entries = bound.map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        });

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(inputs.len() as u32 / 64, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&outputs, 0, &readback, 0, None);
        gpu.queue.submit([encoder.finish()]);
        let unpad = |padded: &[[f32; 4]; 5]| padded.map(|[x, y, z, _]| float3(x, y, z));
        gpu.read(&readback, readback.size(), |bytes| {
            bytemuck::cast_slice(bytes).iter().map(unpad).collect()
        })
        .unwrap()
    }
}
