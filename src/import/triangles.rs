//! Collects a file's triangles in the world's axes and units.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::limits::MAX_TRIANGLES;
use crate::records::WORLD_LIMIT;
use crate::world::check;
use crate::world::labels::{Label, Labels};
use crate::{Mesh, Up};

#[derive(Clone, Copy)]
pub struct Conversion {
    pub file_up: Up,
    pub world_up: Up,
    pub scale: f32,
}

/// The name of an object or a material, which many runs of triangles may share.
pub type Name = Option<Arc<str>>;

pub fn name(text: &str) -> Name {
    (!text.is_empty()).then(|| text.into())
}

pub struct Triangles {
    conversion: Conversion,
    corners: Vec<[Vec3; 3]>,
    labels: Labels,
    passable: Vec<Range<usize>>,
}

impl Triangles {
    pub fn new(conversion: Conversion) -> Result<Self, String> {
        let scale = conversion.scale;
        if !scale.is_normal() {
            return Err(format!(
                "the scale is {scale}, but must be a finite number other than zero"
            ));
        }
        Ok(Self {
            conversion,
            corners: Vec::new(),
            labels: Labels::default(),
            passable: Vec::new(),
        })
    }

    /// Names the triangles that are added from now on.
    pub fn label(&mut self, object: Name, material: Name) {
        self.labels.begin(self.corners.len(), Label { object, material });
    }

    pub fn add(&mut self, [a, b, c]: [DVec3; 3]) -> Result<(), String> {
        check_count(self.corners.len() + 1)?;
        self.corners.push([self.convert(a)?, self.convert(b)?, self.convert(c)?]);
        Ok(())
    }

    /// Adds a triangle that is no obstacle.
    pub fn add_passable(&mut self, corners: [DVec3; 3]) -> Result<(), String> {
        let place = self.corners.len();
        let run = self.passable.pop_if(|run| run.end == place);
        self.passable.push(run.map_or(place, |run| run.start)..place + 1);
        self.add(corners)
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    /// Takes all triangles, so that the next frame can be added.
    pub fn take_mesh(&mut self) -> Result<Mesh, String> {
        if self.is_empty() {
            return Err("it holds no triangles; points and lines cannot be hit".to_owned());
        }
        let mesh =
            Mesh::from_triangles(self.corners.drain(..)).map_err(|error| error.to_string())?;
        Ok(mesh.described(take(&mut self.labels), take(&mut self.passable)))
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
