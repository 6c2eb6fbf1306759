//! Draws a frame. The engine's poses are the instance data of every entity.

use std::ops::Range;

use hullcast::demo::level::Level;
use hullcast::{Error, lines};
use wgpu::{
    BindGroup, BindingResource, Buffer, BufferUsages, CommandEncoder, LoadOp, Operations,
    RenderPass, RenderPassDepthStencilAttachment, RenderPipeline, StoreOp, TextureFormat,
    TextureUsages, TextureView,
};

use crate::camera::{Camera, View};
use crate::caption;
use crate::host::Host;
use crate::pipelines::{DEPTH, Pipelines, SAMPLES};
use crate::shapes::{self, Vertex};
use crate::stage::Stage;

/// The sky's colour, as in `painter.wgsl`.
const SKY: wgpu::Color = wgpu::Color { r: 0.55, g: 0.68, b: 0.85, a: 1.0 };
const SHADOW_SIDE: u32 = 2048;

pub struct Painter {
    pub caption: TextureView,
    pipelines: Pipelines,
    /// The sun's view and the camera's.
    views: [(Buffer, BindGroup); 2],
    images: BindGroup,
    shadows: TextureView,
    /// Colour and depth, as large as the last target.
    canvas: Option<[TextureView; 2]>,
    level: Buffer,
    ball: Buffer,
    cube: Buffer,
    edges: Buffer,
    rings: Buffer,
}

impl Painter {
    pub fn new(host: &Host, level: &Level, format: TextureFormat) -> Result<Self, Error> {
        let pipelines = Pipelines::new(host, format);
        let view = |(): ()| {
            let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
            let buffer = host.buffer(size_of::<View>() as u64, usage);
            (buffer.clone(), host.bind(&pipelines.view_layout, &[buffer.as_entire_binding()]))
        };
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let shadows = host.texture([SHADOW_SIDE; 2], DEPTH, 1, usage);
        let shadow_test: wgpu::Sampler = host.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let caption = caption::blank(host);
        let images = [
            BindingResource::TextureView(&shadows),
            BindingResource::Sampler(&shadow_test),
            BindingResource::TextureView(&caption),
        ];
        // Just outside the balls, which would hide half of each line.
        let rings = lines::unit_sphere().into_iter().map(|end| 1.03 * end);
        Ok(Self {
            views: [(); 2].map(view),
            images: host.bind(&pipelines.image_layout, &images),
            canvas: None,
            level: upload(host, &shapes::of_level(level)),
            ball: upload(host, &shapes::ball()),
            cube: upload(host, &shapes::cube()?),
            edges: upload(host, &shapes::of_lines(lines::unit_box())),
            rings: upload(host, &shapes::of_lines(rings)),
            caption,
            shadows,
            pipelines,
        })
    }

    pub fn paint(
        &mut self,
        host: &Host,
        (stage, camera): (&Stage, &Camera),
        shows_hulls: bool,
        target: &TextureView,
        encoder: &mut CommandEncoder,
    ) {
        let [width, height] = [target.texture().width(), target.texture().height()];
        let views =
            camera.views(stage.player.position, width as f32 / height as f32, player_index(stage));
        for ((buffer, _), view) in self.views.iter().zip(&views) {
            host.queue.write_buffer(buffer, 0, bytemuck::bytes_of(view));
        }

        let mut pass: RenderPass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(cleared(&self.shadows, StoreOp::Store)),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.views[0].1, &[]);
        self.draw_solids(&mut pass, &self.pipelines.shadows, stage);
        drop(pass);

        let [colour, depth] = self.canvas_for(host, target);
        let mut pass: RenderPass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &colour,
                depth_slice: None,
                resolve_target: Some(target),
                ops: Operations { load: LoadOp::Clear(SKY), store: StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(cleared(&depth, StoreOp::Discard)),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.views[1].1, &[]);
        pass.set_bind_group(1, &self.images, &[]);
        self.draw_solids(&mut pass, &self.pipelines.surfaces, stage);
        if shows_hulls {
            self.draw_hulls(host, &mut pass, stage);
        }
        pass.set_pipeline(&self.pipelines.caption);
        pass.set_scissor_rect(0, 0, width.min(caption::SIZE[0]), height.min(caption::SIZE[1]));
        pass.draw(0..3, 0..1);
    }

    /// The fixtures come last, since one can see through water.
    fn draw_solids(&self, pass: &mut RenderPass, pipelines: &[RenderPipeline; 2], stage: &Stage) {
        pass.set_vertex_buffer(1, stage.engine.poses().slice(..));
        draw(pass, &pipelines[0], &self.level, 0..1);
        draw(pass, &pipelines[1], &self.ball, player_index(stage)..stage.engine.pose_count());
        draw(pass, &pipelines[1], &self.cube, 0..player_index(stage));
    }

    fn draw_hulls(&self, host: &Host, pass: &mut RenderPass, stage: &Stage) {
        let [in_world, on_hull] = &self.pipelines.lines;
        draw(pass, on_hull, &self.edges, 0..stage.engine.pose_count());
        draw(pass, on_hull, &self.rings, player_index(stage)..stage.engine.pose_count());
        if !stage.player.contacts.is_empty() {
            let ends =
                (stage.player.contacts.iter()).flat_map(|contact| lines::of_contact(contact, 64.0));
            draw(pass, in_world, &upload(host, &shapes::of_lines(ends)), 0..1);
        }
    }

    fn canvas_for(&mut self, host: &Host, target: &TextureView) -> [TextureView; 2] {
        let target = target.texture();
        self.canvas.take_if(|[old, _]| old.texture().size() != target.size());
        let create = |format: TextureFormat| {
            let size = [target.width(), target.height()];
            host.texture(size, format, SAMPLES, TextureUsages::RENDER_ATTACHMENT)
        };
        self.canvas.get_or_insert_with(|| [target.format(), DEPTH].map(create)).clone()
    }
}

fn player_index(stage: &Stage) -> u32 {
    stage.player.id.index() as u32
}

fn upload(host: &Host, vertices: &[Vertex]) -> Buffer {
    host.vertices(bytemuck::cast_slice(vertices))
}

fn draw(pass: &mut RenderPass, pipeline: &RenderPipeline, shape: &Buffer, instances: Range<u32>) {
    pass.set_pipeline(pipeline);
    pass.set_vertex_buffer(0, shape.slice(..));
    pass.draw(0..(shape.size() / size_of::<Vertex>() as u64) as u32, instances);
}

fn cleared(view: &TextureView, store: StoreOp) -> RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store });
    RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
