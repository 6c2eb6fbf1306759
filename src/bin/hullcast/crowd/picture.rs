//! Writes a crowd's last step as a PNG, or its last steps as an animated GIF.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use color_quant::NeuQuant;
use hullcast::demo::level::Level;

use super::render::Renderer;
use super::simulation::Simulation;

const STILL_SIZE: [usize; 2] = [1280, 720];
const FILM_SIZE: [usize; 2] = [800, 450];
const MAX_FRAMES: usize = 100;
const STEPS_PER_FRAME: usize = 2;

/// The palette's last index: a pixel that is as in the frame before.
const UNCHANGED: u8 = 255;

pub struct Picture {
    path: PathBuf,
    is_animated: bool,
    renderer: Renderer,
    frames: Vec<Vec<[u8; 4]>>,
}

impl Picture {
    pub fn new(path: &Path, level: &Level) -> anyhow::Result<Self> {
        let is_animated = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => false,
            Some("gif") => true,
            _ => bail!("{}: a picture's name must end in .png or .gif", path.display()),
        };
        // Fails now if the file cannot be written, not after the run.
        std::fs::File::options()
            .append(true)
            .create(true)
            .open(path)
            .with_context(|| path.display().to_string())?;
        let renderer = Renderer::new(level, if is_animated { FILM_SIZE } else { STILL_SIZE })?;
        Ok(Self { path: path.to_owned(), is_animated, renderer, frames: Vec::new() })
    }

    /// Call before the first step and after each.
    pub fn watch(&mut self, crowd: &Simulation, steps_left: usize) {
        let frames: usize = if self.is_animated { MAX_FRAMES } else { 1 };
        if steps_left.is_multiple_of(STEPS_PER_FRAME) && steps_left / STEPS_PER_FRAME < frames {
            self.frames.push(self.renderer.frame(&crowd.actors, &crowd.fixtures.all));
        }
    }

    pub fn save(self) -> anyhow::Result<()> {
        let bytes: Vec<u8> =
            if self.is_animated { encode_gif(&self.frames)? } else { encode_png(&self.frames[0])? };
        std::fs::write(&self.path, bytes).with_context(|| self.path.display().to_string())
    }
}

fn encode_png(pixels: &[[u8; 4]]) -> anyhow::Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, STILL_SIZE[0] as u32, STILL_SIZE[1] as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    Ok(bytes)
}

/// One palette for all frames, so that the level does not flicker and is stored once.
fn encode_gif(frames: &[Vec<[u8; 4]>]) -> anyhow::Result<Vec<u8>> {
    let palette = NeuQuant::new(3, usize::from(UNCHANGED), frames[0].as_flattened());
    let [width, height] = FILM_SIZE.map(|side| side as u16);
    let mut encoder: gif::Encoder<Vec<u8>> =
        gif::Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut known: HashMap<[u8; 4], u8> = HashMap::new();
    let mut before: &[[u8; 4]] = &[];
    for pixels in frames {
        let index_of = |(place, pixel): (usize, &[u8; 4])| {
            if before.get(place) == Some(pixel) {
                return UNCHANGED;
            }
            *known.entry(*pixel).or_insert_with(|| palette.index_of(pixel) as u8)
        };
        let indices: Vec<u8> = pixels.iter().enumerate().map(index_of).collect();
        let frame = gif::Frame::from_indexed_pixels(width, height, indices, Some(UNCHANGED));
        encoder.write_frame(&gif::Frame {
            delay: 4,
            dispose: gif::DisposalMethod::Keep,
            ..frame
        })?;
        before = pixels;
    }
    Ok(encoder.into_inner()?)
}
