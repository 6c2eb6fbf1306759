//! Runs the viewer in a window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use wgpu::{CurrentSurfaceTexture, Instance, InstanceDescriptor, Surface, SurfaceConfiguration};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowAttributes, WindowId};

use crate::Arguments;
use crate::controls::Controls;
use crate::host::Host;
use crate::viewer::Viewer;

/// On a faster display some frames make no step. On a slower one the crowd slows down.
const STEP: Duration = Duration::from_micros(16_667);

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let mut application = Application { arguments, screen: None, outcome: Ok(()) };
    EventLoop::new()
        .context("no window can be opened; --screenshot needs none")?
        .run_app(&mut application)?;
    application.outcome
}

struct Application {
    arguments: Arguments,
    screen: Option<Screen>,
    outcome: anyhow::Result<()>,
}

impl Application {
    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        (self.screen, self.outcome) = (None, outcome);
        event_loop.exit();
    }
}

impl ApplicationHandler for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match Screen::open(event_loop, &self.arguments) {
            Ok(screen) => self.screen = Some(screen),
            Err(error) => self.end(event_loop, Err(error)),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = self.screen.as_mut() else { return };
        match event {
            WindowEvent::CloseRequested
            | WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key: Key::Named(NamedKey::Escape), .. },
                ..
            } => self.end(event_loop, Ok(())),
            WindowEvent::Resized(_) => screen.fit(),
            WindowEvent::RedrawRequested => {
                if let Err(error) = screen.redraw() {
                    self.end(event_loop, Err(error));
                }
            }
            _ => screen.controls.follow(&event, &mut screen.viewer),
        }
    }
}

struct Screen {
    window: Arc<Window>,
    surface: Surface<'static>,
    configuration: SurfaceConfiguration,
    viewer: Viewer,
    controls: Controls,
    next_step: Instant,
}

impl Screen {
    fn open(event_loop: &ActiveEventLoop, arguments: &Arguments) -> anyhow::Result<Self> {
        let attributes: WindowAttributes = Window::default_attributes()
            .with_title("hullcast viewer")
            .with_inner_size(LogicalSize::new(1280, 720));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let instance = Instance::new(InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(event_loop.owned_display_handle()),
        ));
        let surface = instance.create_surface(Arc::clone(&window))?;
        let host = Host::open(&instance, Some(&surface))?;
        let mut configuration =
            surface.get_default_config(&host.adapter, 1, 1).context("the window has no format")?;
        let formats = surface.get_capabilities(&host.adapter).formats;
        configuration.format = (formats.into_iter())
            .find(|format| format.has_srgb_suffix())
            .unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let mut screen = Self {
            viewer: Viewer::new(host, arguments, configuration.format)?,
            window,
            surface,
            configuration,
            controls: Controls::default(),
            next_step: Instant::now(),
        };
        screen.fit();
        Ok(screen)
    }

    fn fit(&mut self) {
        let PhysicalSize { width, height } = self.window.inner_size();
        (self.configuration.width, self.configuration.height) = (width.max(1), height.max(1));
        self.surface.configure(&self.viewer.host.device, &self.configuration);
        self.window.request_redraw();
    }

    fn redraw(&mut self) -> anyhow::Result<()> {
        self.window.request_redraw();
        let frame = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                frame
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(()),
            CurrentSurfaceTexture::Outdated => {
                self.fit();
                return Ok(());
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                bail!("the window can no longer be drawn in")
            }
        };
        let (mut encoder, now) = (self.viewer.host.encoder(), Instant::now());
        if now >= self.next_step {
            self.next_step = now.max(self.next_step + STEP);
            let direction = self.controls.step(&mut self.viewer);
            self.viewer.step(&mut encoder, direction)?;
        }
        self.viewer.paint(&mut encoder, &frame.texture.create_view(&Default::default()));
        self.viewer.host.queue.submit([encoder.finish()]);
        self.viewer.host.queue.present(frame);
        Ok(())
    }
}
