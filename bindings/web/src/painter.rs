//! Draws a frame with WebGPU, straight from the engine's poses.

use std::rc::Rc;

use anyhow::{Context, bail};
use bytemuck::{Pod, Zeroable};
use hullcast::embed::{self, Engine};
use hullcast::glam::Vec3;
use hullcast::wgpu::{
    self, BindGroup, BindGroupLayout, Buffer, BufferBindingType, BufferUsages,
    CurrentSurfaceTexture, Device, LoadOp, Operations, PrimitiveTopology, RenderPipeline, StoreOp,
    Surface, SurfaceConfiguration, TextureFormat, TextureView, VertexBufferLayout,
};
use web_sys::OffscreenCanvas;

use crate::camera::Camera;
use crate::gpu::Gpu;
use crate::scenery::Vertex;

/// As in `painter.wgsl`.
const SKY: wgpu::Color = wgpu::Color { r: 0.76, g: 0.84, b: 0.93, a: 1.0 };
const ELLIPSOID_VERTICES: u32 = 2 * (8 + 1) * 6;

const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

const VERTICES: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
};

/// The twin of `View` in `painter.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct View {
    to_screen: [f32; 16],
    goal: [f32; 3],
    distance: f32,
}

pub struct Painter {
    gpu: Rc<Gpu>,
    surface: Surface<'static>,
    configuration: SurfaceConfiguration,
    layout: BindGroupLayout,
    /// For the level, the people and the goal's beacon.
    pipelines: [RenderPipeline; 3],
    view: Buffer,
    level: Option<Buffer>,
    /// Colour and depth, as large as the canvas.
    attachments: Option<[TextureView; 2]>,
}

impl Painter {
    pub fn new(gpu: Rc<Gpu>, canvas: OffscreenCanvas) -> anyhow::Result<Self> {
        let surface = gpu.instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas))?;
        let configuration = (surface.get_default_config(&gpu.adapter, 1, 1))
            .context("the GPU cannot draw on the page")?;
        let layout = bind_group_layout(&gpu.device);
        Ok(Self {
            pipelines: pipelines(&gpu.device, &layout, configuration.format),
            view: filled(&gpu.device, &[View::zeroed()], BufferUsages::UNIFORM),
            level: None,
            attachments: None,
            gpu,
            surface,
            configuration,
            layout,
        })
    }

    pub fn set_level(&mut self, vertices: &[Vertex]) {
        self.level = Some(filled(&self.gpu.device, vertices, BufferUsages::VERTEX));
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let device = &self.gpu.device;
        let longest = device.limits().max_texture_dimension_2d;
        let [width, height] = [width, height].map(|side| side.clamp(1, longest));
        (self.configuration.width, self.configuration.height) = (width, height);
        self.surface.configure(device, &self.configuration);
        let create = |format: TextureFormat| {
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: SAMPLES,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
                texture_binding_view_dimension: None,
            };
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        let old = self.attachments.replace([self.configuration.format, DEPTH].map(create));
        // Left to the garbage collector, those of a window that is being dragged would pile up.
        old.iter().flatten().for_each(|view| view.texture().destroy());
    }

    /// Draws nothing until it has a level and a size.
    pub fn paint(&self, engine: &mut Engine, camera: &Camera, goal: Vec3) -> anyhow::Result<()> {
        let (Some(level), Some([colour, depth])) = (&self.level, &self.attachments) else {
            return Ok(());
        };
        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            bail!("the GPU can no longer draw on the page");
        };
        let to_screen = camera.to_screen().to_cols_array();
        let view = View { to_screen, goal: goal.into(), distance: camera.distance() };
        self.gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));

        self.gpu.submit(|encoder| {
            engine.update(encoder)?;
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: colour,
                    depth_slice: None,
                    resolve_target: Some(&frame.texture.create_view(&Default::default())),
                    ops: Operations { load: LoadOp::Clear(SKY), store: StoreOp::Discard },
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: depth,
                    depth_ops: Some(Operations {
                        load: LoadOp::Clear(0.0),
                        store: StoreOp::Discard,
                    }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_bind_group(0, &self.bind(engine.poses()), &[]);
            pass.set_vertex_buffer(0, level.slice(..));
            let shapes = [
                ((level.size() / VERTICES.array_stride) as u32, 1),
                (ELLIPSOID_VERTICES, engine.pose_count()),
                (ELLIPSOID_VERTICES, 1),
            ];
            for (pipeline, (vertices, instances)) in self.pipelines.iter().zip(shapes) {
                pass.set_pipeline(pipeline);
                pass.draw(0..vertices, 0..instances);
            }
            anyhow::Ok(())
        })?;
        self.gpu.queue.present(frame);
        Ok(())
    }

    fn bind(&self, poses: &Buffer) -> BindGroup {
        let entries = [(0, &self.view), (1, poses)].map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        self.gpu.device.create_bind_group(&descriptor)
    }
}

fn filled<T: Pod>(device: &Device, records: &[T], usage: BufferUsages) -> Buffer {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size_of_val(records) as u64,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    device.queue().write_buffer(&buffer, 0, bytemuck::cast_slice(records));
    buffer
}

fn bind_group_layout(device: &Device) -> BindGroupLayout {
    let types =
        [(0, BufferBindingType::Uniform), (1, BufferBindingType::Storage { read_only: true })];
    let entries = types.map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::VERTEX,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    });
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
    device.create_bind_group_layout(&descriptor)
}

fn pipelines(
    device: &Device,
    bindings: &BindGroupLayout,
    format: TextureFormat,
) -> [RenderPipeline; 3] {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("painter"),
        source: wgpu::ShaderSource::Wgsl(
            [embed::WGSL, include_str!("painter.wgsl")].concat().into(),
        ),
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(bindings)],
        ..Default::default()
    });
    let create = |vertex: &str, buffers: &[Option<VertexBufferLayout>], topology| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("hazy"),
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            // Leaving out the backs opens the ceilings of rooms.
            primitive: wgpu::PrimitiveState {
                topology,
                cull_mode: Some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    };
    [
        create("level", &[Some(VERTICES)], PrimitiveTopology::TriangleList),
        create("person", &[], PrimitiveTopology::TriangleStrip),
        create("beacon", &[], PrimitiveTopology::TriangleStrip),
    ]
}
