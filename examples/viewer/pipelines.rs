//! The render pipelines of `painter.wgsl`, and the layouts of what they bind.

use hullcast::embed::POSE_SIZE;
use wgpu::{
    BindGroupLayout, BindGroupLayoutEntry, BindingType, CompareFunction, PipelineLayout,
    PrimitiveTopology, RenderPipeline, ShaderModule, TextureFormat, TextureSampleType,
    VertexBufferLayout, VertexStepMode, vertex_attr_array,
};

use crate::host::Host;
use crate::shapes::Vertex;

pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

const VERTICES: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3],
};

/// The engine's poses, just as they are.
const INSTANCES: VertexBufferLayout = VertexBufferLayout {
    array_stride: POSE_SIZE,
    step_mode: VertexStepMode::Instance,
    attributes: &vertex_attr_array![
        3 => Float32x3, 4 => Uint32, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4,
        8 => Float32x3, 9 => Uint32,
    ],
};

pub struct Pipelines {
    /// The layout of a view's bind group.
    pub view_layout: BindGroupLayout,
    /// The layout of the shadow map, its sampler and the caption.
    pub image_layout: BindGroupLayout,
    /// Each pair has a pipeline for the level and one for entities.
    pub shadows: [RenderPipeline; 2],
    pub surfaces: [RenderPipeline; 2],
    pub lines: [RenderPipeline; 2],
    pub caption: RenderPipeline,
}

impl Pipelines {
    pub fn new(host: &Host, format: TextureFormat) -> Self {
        let view_layout = layout(
            host,
            &[BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            }],
        );
        let image_layout = layout(
            host,
            &[
                image(TextureSampleType::Depth),
                BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
                image(TextureSampleType::Float { filterable: false }),
            ],
        );
        let maker = Maker {
            host,
            module: host.shader(include_str!("painter.wgsl")),
            layouts: [Some(&view_layout), Some(&image_layout)],
            format,
        };
        let pair = |fragment: Option<&str>, topology: PrimitiveTopology| {
            [
                maker.make("in_world", &[Some(VERTICES)], fragment, topology),
                maker.make("on_hull", &[Some(VERTICES), Some(INSTANCES)], fragment, topology),
            ]
        };
        Self {
            shadows: pair(None, PrimitiveTopology::TriangleList),
            surfaces: pair(Some("lit"), PrimitiveTopology::TriangleList),
            lines: pair(Some("blue"), PrimitiveTopology::LineList),
            caption: maker.make(
                "on_screen",
                &[],
                Some("lettered"),
                PrimitiveTopology::TriangleList,
            ),
            view_layout,
            image_layout,
        }
    }
}

struct Maker<'a> {
    host: &'a Host,
    module: ShaderModule,
    layouts: [Option<&'a BindGroupLayout>; 2],
    format: TextureFormat,
}

impl Maker<'_> {
    /// Without a fragment shader the pipeline draws into the shadow map.
    fn make(
        &self,
        vertex: &str,
        buffers: &[Option<VertexBufferLayout>],
        fragment: Option<&str>,
        topology: PrimitiveTopology,
    ) -> RenderPipeline {
        let is_shadow = fragment.is_none();
        let layout: PipelineLayout =
            self.host.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &self.layouts[..if is_shadow { 1 } else { 2 }],
                ..Default::default()
            });
        let targets: [Option<wgpu::ColorTargetState>; 1] = [Some(wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
            ..self.format.into()
        })];
        self.host.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: fragment.map(|fragment| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &targets,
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
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_shadow { 1 } else { SAMPLES },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn image(sample_type: TextureSampleType) -> BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

fn layout(host: &Host, types: &[BindingType]) -> BindGroupLayout {
    let entry = |(binding, &ty): (u32, &BindingType)| BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<BindGroupLayoutEntry> = (0..).zip(types).map(entry).collect();
    host.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}
