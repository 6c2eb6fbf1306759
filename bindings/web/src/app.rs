//! What the page's worker calls. It must await each call before it makes the next.

use std::rc::Rc;

use hullcast::glam::{Vec2, Vec3};
use hullcast::{Operations, Up};
use js_sys::Function;
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};
use web_sys::OffscreenCanvas;

use crate::camera::Camera;
use crate::comparison::{Comparison, compare};
use crate::crowd::{Crowd, Goal};
use crate::gpu::Gpu;
use crate::painter::Painter;
use crate::processor::Processor;
use crate::site::Site;
use crate::{golden, scenery};

#[wasm_bindgen]
pub struct App {
    gpu: Option<Rc<Gpu>>,
    painter: Option<Painter>,
    camera: Camera,
    /// There is none until the first call that loads one.
    scene: Option<Scene>,
    progress: Function,
}

struct Scene {
    site: Site,
    crowd: Crowd,
}

#[wasm_bindgen]
impl App {
    /// An app on the CPU. Its caller draws a map of it.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "(task: string, done: number, all: number) => void")]
        progress: Function,
    ) -> Self {
        console_error_panic_hook::set_once();
        Self { gpu: None, painter: None, camera: Camera::new(true), scene: None, progress }
    }

    /// Runs and draws all later crowds on the GPU.
    #[wasm_bindgen(js_name = openGpu)]
    pub async fn open_gpu(&mut self, canvas: OffscreenCanvas) -> Result<(), JsError> {
        let gpu = Rc::new(Gpu::open().await.map_err(thrown)?);
        self.painter = Some(Painter::new(Rc::clone(&gpu), canvas).map_err(thrown)?);
        (self.gpu, self.camera, self.scene) = (Some(gpu), Camera::new(false), None);
        Ok(())
    }

    #[wasm_bindgen(getter)]
    pub fn adapter(&self) -> Option<String> {
        self.gpu.as_ref()?.name()
    }

    #[wasm_bindgen(getter, js_name = isSoftware)]
    pub fn is_software(&self) -> bool {
        self.gpu.as_ref().is_some_and(|gpu| gpu.is_software())
    }

    /// Why the GPU can no longer be trusted.
    #[wasm_bindgen(getter, js_name = gpuFailure)]
    pub fn gpu_failure(&self) -> Option<String> {
        self.gpu.as_ref()?.failure()
    }

    /// Puts a crowd into a town that suits its size, and returns how many fit.
    #[wasm_bindgen(js_name = loadTown)]
    pub async fn load_town(&mut self, people: usize) -> Result<usize, JsError> {
        self.load(Site::town(people)?, people).await.map_err(thrown)
    }

    /// As `loadTown`, for a file whose `unit` is in metres. After an error the old crowd goes on.
    #[wasm_bindgen(js_name = loadFile)]
    pub async fn load_file(
        &mut self,
        people: usize,
        name: String,
        bytes: Vec<u8>,
        is_z_up: bool,
        unit: f32,
    ) -> Result<usize, JsError> {
        let up = if is_z_up { Up::Z } else { Up::Y };
        let site = Site::from_file(name, &bytes, up, unit).map_err(thrown)?;
        drop(bytes);
        self.load(site, people).await.map_err(thrown)
    }

    /// Moves the goal to the ground at this point of the screen.
    pub fn aim(&mut self, x: f32, y: f32) -> Result<(), JsError> {
        let Some(Scene { site, crowd }) = &mut self.scene else { return Ok(()) };
        crowd.aim(site, self.camera.ray(Vec2::new(x, y))).map_err(thrown)
    }

    pub fn orbit(&mut self, x: f32, y: f32) {
        self.camera.orbit(Vec2::new(x, y));
    }

    pub fn pan(&mut self, x: f32, y: f32) {
        self.camera.pan(Vec2::new(x, y));
    }

    pub fn zoom(&mut self, factor: f32) {
        self.camera.zoom(factor);
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.camera.aspect = width.max(1) as f32 / height.max(1) as f32;
        self.painter.iter_mut().for_each(|painter| painter.resize(width, height));
    }

    pub fn step(&mut self, seconds: f32) -> Result<(), JsError> {
        Ok(self.scene.iter_mut().try_for_each(|scene| scene.crowd.step(seconds))?)
    }

    /// Draws a frame on the GPU, and ends once that has caught up.
    pub async fn paint(&mut self) -> Result<(), JsError> {
        if let (Some(painter), Some(Scene { site, crowd })) = (&self.painter, &mut self.scene)
            && let Processor::Gpu(engine, gpu) = &mut crowd.processor
        {
            let goal = crowd.goal.place - Vec3::Z * site.figure.half_height;
            painter.paint(engine, &self.camera, goal).map_err(thrown)?;
            gpu.finish().await.map_err(thrown)?;
        }
        Ok(())
    }

    /// The metres that people had left before the last step, unless nobody had a way.
    #[wasm_bindgen(js_name = meanWay)]
    pub async fn mean_way(&mut self) -> Result<Option<f32>, JsError> {
        let Some(scene) = &mut self.scene else { return Ok(None) };
        Ok(scene.crowd.mean_way().await?)
    }

    pub async fn compare(&self, people: usize) -> Result<Comparison, JsError> {
        compare(people, self.gpu.as_ref(), &self.reporter()).await.map_err(thrown)
    }

    /// What `hullcast crowd --actors 1000 --steps 400 --seed 1` prints as its checksum.
    #[wasm_bindgen(js_name = goldenChecksum)]
    pub async fn golden_checksum(&self) -> Result<String, JsError> {
        let checksum = golden::replay(self.gpu.as_ref(), &self.reporter()).await.map_err(thrown)?;
        Ok(format!("{checksum:016x}"))
    }
}

/// What a map is drawn from, where there is no GPU.
#[wasm_bindgen]
impl App {
    /// Three vertices for each triangle of the level: x, y, z, red, green and blue.
    pub fn scenery(&self) -> Result<Vec<f32>, JsError> {
        let Some(scene) = &self.scene else { return Ok(Vec::new()) };
        Ok(bytemuck::cast_slice(&scenery::vertices_of(&scene.site.level)?).to_vec())
    }

    /// The x and y of the goal, and then of each person.
    pub fn places(&self) -> Vec<f32> {
        let Some(Scene { crowd, .. }) = &self.scene else { return Vec::new() };
        let people = crowd.processor.world().entities().map(|(_, person)| person.position);
        std::iter::once(crowd.goal.place).chain(people).flat_map(|at| [at.x, at.y]).collect()
    }

    /// That of a person.
    #[wasm_bindgen(getter)]
    pub fn radius(&self) -> f32 {
        self.scene.as_ref().map_or(0.0, |scene| scene.site.figure.radius)
    }

    /// From the world to the screen, column by column.
    #[wasm_bindgen(js_name = toScreen)]
    pub fn to_screen(&self) -> Vec<f32> {
        self.camera.to_screen().to_cols_array().to_vec()
    }
}

impl App {
    async fn load(&mut self, site: Site, people: usize) -> anyhow::Result<usize> {
        let mut world = site.populate(people)?;
        let (goal, count) = (Goal::amid(&mut world, &site)?, world.entity_count());
        let processor =
            Processor::new(world, self.gpu.as_ref(), Operations::STEERING, &self.reporter())
                .await?;
        let crowd = Crowd::new(processor, goal)?;
        if let Some(painter) = &mut self.painter {
            painter.set_level(&scenery::vertices_of(&site.level)?);
        }
        let [low, high]: [Vec3; 2] = site.bounds();
        if self.scene.as_ref().is_none_or(|old| old.site.bounds() != [low, high]) {
            self.camera.frame(crowd.goal.place, (high - low).truncate().max_element());
        }
        self.scene = Some(Scene { site, crowd });
        Ok(count)
    }

    fn reporter(&self) -> impl Fn(&str, usize, usize) {
        |task: &str, done: usize, all: usize| {
            _ = self.progress.call3(&JsValue::NULL, &task.into(), &done.into(), &all.into());
        }
    }
}

/// An `Error` for JavaScript, with all causes in its message.
fn thrown(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}
