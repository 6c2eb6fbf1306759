//! Writes one step of a crowd as a PNG, or many as an animated GIF.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use color_quant::NeuQuant;
use hullcast::demo::Figure;
use hullcast::demo::crowd::{Actor, Crowd};
use hullcast::demo::fixtures::Fixture;
use hullcast::demo::level::Level;

use super::plan::Plan;
use super::render::Renderer;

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
    /// The step that ends a wandering crowd's run. That of an evacuation is not known ahead.
    last_step: Option<usize>,
    steps_per_frame: usize,
    /// The actors that are in view, and the fixtures. Many of an evacuation's are never drawn.
    frames: Vec<(Vec<Actor>, Vec<Fixture>)>,
}

impl Picture {
    pub fn new(path: &Path, level: &Level, plan: &Plan, steps: usize) -> anyhow::Result<Self> {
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
        let exits = plan.evacuation().map_or(&[][..], |evacuation| &evacuation.exits);
        Ok(Self {
            path: path.to_owned(),
            is_animated,
            renderer: Renderer::new(
                level,
                exits,
                if is_animated { FILM_SIZE } else { STILL_SIZE },
            )?,
            last_step: exits.is_empty().then_some(steps),
            steps_per_frame: STEPS_PER_FRAME,
            frames: Vec::new(),
        })
    }

    /// Call before the first step and after each.
    pub fn watch(&mut self, crowd: &Crowd) {
        if self.last_step.is_none() && self.frames.len() == 2 * MAX_FRAMES {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.steps_per_frame *= 2;
        }
        let most: usize = if self.is_animated { MAX_FRAMES } else { 1 };
        let is_due = match self.last_step.map(|last| last - crowd.steps) {
            Some(left) => left.is_multiple_of(STEPS_PER_FRAME) && left / STEPS_PER_FRAME < most,
            None => crowd.steps.is_multiple_of(self.steps_per_frame),
        };
        if is_due {
            let shows = |actor: &&Actor| !actor.has_left && self.renderer.shows(actor);
            self.frames.push((
                crowd.actors.iter().filter(shows).copied().collect(),
                crowd.fixtures.all.clone(),
            ));
        }
    }

    pub fn save(self, figure: Figure) -> anyhow::Result<()> {
        let draw = |(actors, fixtures): &(Vec<Actor>, Vec<Fixture>)| {
            self.renderer.frame(figure, actors, fixtures)
        };
        let bytes: Vec<u8> = if self.is_animated {
            encode_gif(&self.frames.iter().map(draw).collect::<Vec<_>>())?
        } else {
            encode_png(&draw(&self.frames[self.frames.len() / 8]))?
        };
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
