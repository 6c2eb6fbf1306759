//! One frame: a step and a picture, in one encoder.

use hullcast::glam::Vec2;
use hullcast::{Adapter, AdapterKind, Error};
use wgpu::{CommandEncoder, TextureFormat, TextureView};

use crate::camera::Camera;
use crate::host::Host;
use crate::painter::Painter;
use crate::stage::Stage;
use crate::stopwatch::Stopwatch;
use crate::{Arguments, caption};

pub struct Viewer {
    pub host: Host,
    pub camera: Camera,
    pub shows_hulls: bool,
    stage: Stage,
    painter: Painter,
    stopwatch: Option<Stopwatch>,
}

impl Viewer {
    pub fn new(host: Host, arguments: &Arguments, format: TextureFormat) -> anyhow::Result<Self> {
        let level = arguments.scene.level(arguments.actors)?;
        Ok(Self {
            camera: Camera::START,
            shows_hulls: arguments.hulls,
            stage: Stage::new(&host, &level, arguments)?,
            painter: Painter::new(&host, &level, format)?,
            stopwatch: Stopwatch::new(&host),
            host,
        })
    }

    /// `direction` is where the player wants to go on the screen.
    pub fn step(&mut self, encoder: &mut CommandEncoder, direction: Vec2) -> Result<(), Error> {
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch.start(encoder);
        }
        self.stage.step(encoder, self.camera.on_ground(direction))?;
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch.stop(encoder);
        }
        Ok(())
    }

    pub fn paint(&mut self, encoder: &mut CommandEncoder, target: &TextureView) {
        caption::write(&self.host, &self.painter.caption, &self.caption());
        let scene = (&self.stage, &self.camera);
        self.painter.paint(&self.host, scene, self.shows_hulls, target, encoder);
    }

    fn caption(&self) -> String {
        let time = (self.stopwatch.as_ref())
            .and_then(|stopwatch| stopwatch.milliseconds)
            .map_or("step not timed".to_owned(), |time| format!("{time:.2} ms a step"));
        let adapter = |Adapter { kind, name, .. }: Adapter| {
            if kind == AdapterKind::Software { format!("a software driver, {name}") } else { name }
        };
        format!(
            "{} actors, {time}\non {}\nWASD walk   drag or arrows look   wheel or +- zoom   F11 hulls",
            self.stage.crowd.actors.len(),
            self.stage.engine.backend().adapter.map(adapter).unwrap_or_default(),
        )
    }
}
