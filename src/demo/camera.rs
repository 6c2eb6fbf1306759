//! The view of a picture.

use glam::{Vec2, Vec3, vec3};

use super::RADIUS;
use super::level::Level;

/// An orthographic camera. Its axes are unit vectors.
pub struct Camera {
    pub centre: Vec3,
    right: Vec3,
    down: Vec3,
    pub forward: Vec3,
    /// The picture's size in samples.
    pub size: [usize; 2],
    sample_width: f32,
    /// The level lies within this distance of the centre.
    pub depth: f32,
}

impl Camera {
    pub fn looking_at(level: &Level, size: [usize; 2]) -> Self {
        let forward = vec3(0.38, 0.62, -0.69).normalize();
        let right = forward.cross(Vec3::Z).normalize();
        let down = forward.cross(right);
        let seen = level
            .mesh
            .triangles()
            .iter()
            .flatten()
            .map(|at| vec3(at.dot(right), at.dot(down), at.dot(forward)));
        let (low, high) =
            seen.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let (middle, span) = ((low + high) / 2.0, high - low + 4.0 * RADIUS);
        let (centre, width) = level.focus.unwrap_or((
            right * middle.x + down * middle.y + forward * middle.z,
            span.x.max(span.y * size[0] as f32 / size[1] as f32),
        ));
        Self {
            centre,
            right,
            down,
            forward,
            size,
            sample_width: width / size[0] as f32,
            depth: span.z,
        }
    }

    /// The point of a sample that is level with the centre.
    pub fn point(&self, x: usize, y: usize) -> Vec3 {
        let offset = (Vec2::new(x as f32, y as f32) - self.middle()) * self.sample_width;
        self.centre + self.right * offset.x + self.down * offset.y
    }

    /// The samples within `radius` of a point, as seen.
    pub fn samples_around(
        &self,
        at: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let seen = Vec2::new((at - self.centre).dot(self.right), (at - self.centre).dot(self.down));
        let low = (seen - radius) / self.sample_width + self.middle();
        let high = (seen + radius) / self.sample_width + self.middle() + 1.0;
        let [width, height] = self.size;
        (low.y as usize..height.min(high.y as usize))
            .flat_map(move |y| (low.x as usize..width.min(high.x as usize)).map(move |x| (x, y)))
    }

    fn middle(&self) -> Vec2 {
        Vec2::new(self.size[0] as f32, self.size[1] as f32) / 2.0
    }
}
