//! Collects a file's triangles in the world's axes and units.

use glam::{DVec3, Vec3};

use crate::limits::MAX_TRIANGLES;
use crate::records::WORLD_LIMIT;
use crate::world::check;
use crate::{Mesh, Up};

#[derive(Clone, Copy)]
pub struct Conversion {
    pub file_up: Up,
    pub world_up: Up,
    pub scale: f32,
}

pub struct Triangles {
    conversion: Conversion,
    corners: Vec<[Vec3; 3]>,
}

impl Triangles {
    pub fn new(conversion: Conversion) -> Result<Self, String> {
        let scale = conversion.scale;
        if !scale.is_normal() {
            return Err(format!(
                "the scale is {scale}, but must be a finite number other than zero"
            ));
        }
        Ok(Self { conversion, corners: Vec::new() })
    }

    pub fn add(&mut self, [a, b, c]: [DVec3; 3]) -> Result<(), String> {
        check_count(self.corners.len() + 1)?;
        self.corners.push([self.convert(a)?, self.convert(b)?, self.convert(c)?]);
        Ok(())
    }

    /// Takes all triangles, so that the next frame can be added.
    pub fn take_mesh(&mut self) -> Result<Mesh, String> {
        if self.corners.is_empty() {
            return Err("it holds no triangles; points and lines cannot be hit".to_owned());
        }
        Mesh::from_triangles(self.corners.drain(..)).map_err(|error| error.to_string())
    }

    fn convert(&self, corner: DVec3) -> Result<Vec3, String> {
        let Conversion { file_up, world_up, scale } = self.conversion;
        if !corner.is_finite() {
            return Err(format!("a corner is {corner}, but must be finite"));
        }
        let scaled = (corner * f64::from(scale)).as_vec3();
        if scaled.abs().max_element() > WORLD_LIMIT {
            return Err(format!(
                "a corner is scaled to {scaled}, outside ±{WORLD_LIMIT}; use a smaller scale, or \
                 move the model to the origin"
            ));
        }
        Ok(file_up.convert(scaled, world_up))
    }
}

/// Lets a reader refuse a file before it does the work.
pub fn check_count(triangles: usize) -> Result<(), String> {
    check::count("triangles", triangles, MAX_TRIANGLES)
        .map_err(|fault| format!("{fault}; split or simplify the model"))
}
