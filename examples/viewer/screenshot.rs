//! Runs the viewer without a window.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::Context;
use hullcast::glam::Vec2;
use wgpu::{
    Buffer, BufferUsages, CommandEncoder, Instance, InstanceDescriptor, PollType, TextureFormat,
    TextureUsages,
};

use crate::Arguments;
use crate::host::Host;
use crate::viewer::Viewer;

/// A row has a multiple of 256 bytes, as a copy needs.
const SIZE: [u32; 2] = [1024, 576];
const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub fn take(arguments: &Arguments, path: &Path) -> anyhow::Result<()> {
    let instance = Instance::new(InstanceDescriptor::new_without_display_handle_from_env());
    let mut viewer = Viewer::new(Host::open(&instance, None)?, arguments, FORMAT)?;
    for _ in 0..arguments.frames {
        let mut encoder = viewer.host.encoder();
        viewer.step(&mut encoder, Vec2::ZERO)?;
        finish(&viewer.host, encoder)?;
    }
    let pixels = paint(&mut viewer)?;
    save(path, &pixels).with_context(|| path.display().to_string())
}

fn paint(viewer: &mut Viewer) -> anyhow::Result<Vec<u8>> {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let target = viewer.host.texture(SIZE, FORMAT, 1, usage);
    let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
    let pixels: Buffer = viewer.host.buffer((4 * SIZE[0] * SIZE[1]).into(), usage);
    let mut encoder = viewer.host.encoder();
    viewer.paint(&mut encoder, &target);
    let layout: wgpu::TexelCopyBufferLayout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
    encoder.copy_texture_to_buffer(
        target.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
        target.texture().size(),
    );
    encoder.map_buffer_on_submit(&pixels, wgpu::MapMode::Read, .., drop);
    finish(&viewer.host, encoder)?;
    Ok(pixels.get_mapped_range(..)?.to_vec())
}

fn finish(host: &Host, encoder: CommandEncoder) -> anyhow::Result<()> {
    host.queue.submit([encoder.finish()]);
    host.device.poll(PollType::wait_indefinitely())?;
    Ok(())
}

fn save(path: &Path, pixels: &[u8]) -> anyhow::Result<()> {
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}
