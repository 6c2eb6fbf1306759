//! A camera that orbits a point on the ground. Screen coordinates run from −1 to 1, with y up.

use std::f32::consts::FRAC_PI_2;

use hullcast::glam::camera::rh::proj::directx::{orthographic, perspective_infinite_reverse};
use hullcast::glam::camera::rh::view::look_at_mat4;
use hullcast::glam::{Mat4, Vec2, Vec3};

/// In radians, across the shorter side of the screen.
const FIELD_OF_VIEW: f32 = 0.7;

/// From the eye to the nearest and the farthest that can be picked, as shares of its distance.
const NEAR: f32 = 0.01;
const FAR: f32 = 20.0;

pub struct Camera {
    /// Width over height.
    pub aspect: f32,
    target: Vec3,
    /// The way that it looks, and how far down, in radians.
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// It looks straight down, without perspective.
    is_map: bool,
}

impl Camera {
    pub fn new(is_map: bool) -> Self {
        let (yaw, pitch) = if is_map { (FRAC_PI_2, FRAC_PI_2) } else { (1.0, 0.7) };
        Self { aspect: 1.0, target: Vec3::ZERO, yaw, pitch, distance: 1.0, is_map }
    }

    /// Shows this much of the ground around a point.
    pub fn frame(&mut self, target: Vec3, width: f32) {
        (self.target, self.distance) = (target, 0.5 * width / (0.5 * FIELD_OF_VIEW).tan());
        self.zoom(1.0);
    }

    pub fn orbit(&mut self, by: Vec2) {
        self.yaw -= 2.0 * by.x;
        if !self.is_map {
            self.pitch = (self.pitch - by.y).clamp(0.1, 1.5);
        }
    }

    /// Drags the ground along.
    pub fn pan(&mut self, by: Vec2) {
        let along = by * self.half_view() / Vec2::new(1.0, self.pitch.sin());
        self.target -= Vec2::from_angle(self.yaw - FRAC_PI_2).rotate(along).extend(0.0);
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(100.0, 40_000.0);
    }

    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// Depth is 1 nearby, and falls from there.
    pub fn to_screen(&self) -> Mat4 {
        let (Vec2 { x, y }, near) = (self.half_view(), NEAR * self.distance);
        let projection = match self.is_map {
            true => orthographic(-x, x, -y, y, FAR * self.distance, near),
            false => {
                perspective_infinite_reverse(2.0 * (y / self.distance).atan(), self.aspect, near)
            }
        };
        let [_, up, ahead] = self.axes();
        projection * look_at_mat4(self.target - ahead * self.distance, self.target, up)
    }

    /// The ends of the line of sight through a point of the screen.
    pub fn ray(&self, point: Vec2) -> [Vec3; 2] {
        let ([right, up, ahead], offset) = (self.axes(), point * self.half_view());
        let seen = self.target + right * offset.x + up * offset.y;
        let eye = if self.is_map { seen } else { self.target } - ahead * self.distance;
        [eye, eye.lerp(seen, FAR)]
    }

    /// Right, up and ahead.
    fn axes(&self) -> [Vec3; 3] {
        let heading = Vec2::from_angle(self.yaw);
        let right = -heading.perp().extend(0.0);
        let ahead = (heading * self.pitch.cos()).extend(-self.pitch.sin());
        [right, right.cross(ahead), ahead]
    }

    /// Half the width and height of what is seen, at the target's distance.
    fn half_view(&self) -> Vec2 {
        let shorter = self.distance * (0.5 * FIELD_OF_VIEW).tan();
        Vec2::new(self.aspect.max(1.0), self.aspect.recip().max(1.0)) * shorter
    }
}
