//! What the keys and the mouse do.

use std::collections::HashSet;

use hullcast::glam::{Vec2, vec2};
use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::viewer::Viewer;

const RADIANS_PER_PIXEL: f32 = 0.005;
const RADIANS_PER_STEP: f32 = 0.03;
const NOTCHES_PER_PIXEL: f32 = 0.02;
const NOTCHES_PER_STEP: f32 = 0.3;

#[derive(Default)]
pub struct Controls {
    held: HashSet<KeyCode>,
    cursor: Vec2,
    is_dragging: bool,
}

impl Controls {
    pub fn follow(&mut self, event: &WindowEvent, viewer: &mut Viewer) {
        match *event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. },
                ..
            } => {
                if !state.is_pressed() {
                    self.held.remove(&key);
                } else if self.held.insert(key) && key == KeyCode::F11 {
                    viewer.shows_hulls = !viewer.shows_hulls;
                }
            }
            WindowEvent::Focused(false) => *self = Self::default(),
            WindowEvent::MouseInput { state, .. } => self.is_dragging = state.is_pressed(),
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = vec2(position.x as f32, position.y as f32);
                if self.is_dragging {
                    viewer.camera.orbit((cursor - self.cursor) * RADIANS_PER_PIXEL);
                }
                self.cursor = cursor;
            }
            WindowEvent::MouseWheel { delta, .. } => viewer.camera.zoom(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 * NOTCHES_PER_PIXEL,
            }),
            _ => {}
        }
    }

    /// Moves the camera by one step, and returns where the player wants to go.
    pub fn step(&self, viewer: &mut Viewer) -> Vec2 {
        use KeyCode::{
            ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Equal, KeyA, KeyD, KeyS, KeyW, Minus,
        };
        let look = vec2(self.axis(ArrowLeft, ArrowRight), self.axis(ArrowUp, ArrowDown));
        viewer.camera.orbit(look * RADIANS_PER_STEP);
        viewer.camera.zoom(self.axis(Minus, Equal) * NOTCHES_PER_STEP);
        vec2(self.axis(KeyA, KeyD), self.axis(KeyS, KeyW))
    }

    fn axis(&self, less: KeyCode, more: KeyCode) -> f32 {
        f32::from(self.held.contains(&more)) - f32::from(self.held.contains(&less))
    }
}
