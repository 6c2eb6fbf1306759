//! A few lines of text, as a texture.

use embedded_graphics::framebuffer::Framebuffer;
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_8X13;
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::pixelcolor::raw::{LittleEndian, RawU8};
use embedded_graphics::prelude::{Drawable, GrayColor, Point};
use embedded_graphics::text::Text;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::host::Host;

const WIDTH: usize = 560;
const HEIGHT: usize = 52;
pub const SIZE: [u32; 2] = [WIDTH as u32, HEIGHT as u32];

type Page = Framebuffer<Gray8, RawU8, LittleEndian, WIDTH, HEIGHT, { WIDTH * HEIGHT }>;

pub fn blank(host: &Host) -> TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    host.texture(SIZE, TextureFormat::R8Unorm, 1, usage)
}

pub fn write(host: &Host, caption: &TextureView, text: &str) {
    let mut page: Page = Page::new();
    let style = MonoTextStyle::new(&FONT_8X13, Gray8::WHITE);
    let Ok(_) = Text::new(text, Point::new(8, 16), style).draw(&mut page);
    host.queue.write_texture(
        caption.texture().as_image_copy(),
        page.data(),
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE[0]), ..Default::default() },
        caption.texture().size(),
    );
}
