//! A camera that orbits the player, and the sun that shines on what it sees.

use bytemuck::{Pod, Zeroable};
use hullcast::glam::camera::rh::proj::directx::{orthographic, perspective_infinite_reverse};
use hullcast::glam::camera::rh::view::look_at_mat4;
use hullcast::glam::{Vec2, Vec3, vec3};

const TO_SUN: Vec3 = vec3(0.64, -0.48, 0.6);

/// The twin of `View` in `painter.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct View {
    to_screen: [f32; 16],
    to_shadow: [f32; 16],
    eye: [f32; 3],
    distance: f32,
    to_sun: [f32; 3],
    player: u32,
}

pub struct Camera {
    /// The way that the camera looks, and how far down, in radians.
    yaw: f32,
    pitch: f32,
    distance: f32,
}

impl Camera {
    pub const START: Self = Self { yaw: 0.9, pitch: 0.55, distance: 1000.0 };

    pub fn orbit(&mut self, radians: Vec2) {
        self.yaw -= radians.x;
        self.pitch = (self.pitch + radians.y).clamp(0.05, 1.5);
    }

    pub fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * 0.9_f32.powf(notches)).clamp(80.0, 100_000.0);
    }

    /// From x to the right and y ahead, as on the screen, to the world's axes.
    pub fn on_ground(&self, direction: Vec2) -> Vec2 {
        Vec2::from_angle(self.yaw).rotate(-direction.perp())
    }

    /// The sun's view and the camera's. Depth is 1 nearby and falls from there, in both.
    pub fn views(&self, target: Vec3, aspect: f32, player: u32) -> [View; 2] {
        let ahead = (Vec2::from_angle(self.yaw) * self.pitch.cos()).extend(-self.pitch.sin());
        let eye = target - ahead * self.distance;
        let to_screen =
            perspective_infinite_reverse(0.75, aspect, 4.0) * look_at_mat4(eye, target, Vec3::Z);
        let reach: f32 = 2.0 * self.distance.max(400.0);
        let middle = target + ahead.with_z(0.0) * (0.4 * reach);
        let to_shadow = orthographic(-reach, reach, -reach, reach, 2.0 * reach, -2.0 * reach)
            * look_at_mat4(middle, middle - 1000.0 * TO_SUN, Vec3::Z);
        [to_shadow, to_screen].map(|to_screen| View {
            to_screen: to_screen.to_cols_array(),
            to_shadow: to_shadow.to_cols_array(),
            eye: eye.into(),
            distance: self.distance,
            to_sun: TO_SUN.into(),
            player,
        })
    }
}
