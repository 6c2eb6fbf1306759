//! What exists and where: the data that every back end starts from.

pub mod bvh;
pub mod changes;
mod convex;
pub mod entities;
pub mod geometry;
pub mod polyhedron;
pub mod prepared;
pub mod sah_bvh;

use entities::Entities;
use geometry::Geometry;

use crate::records::{ACTIVATE_TRIGGER, FilterRecord, IGNORE_CONTENT, Rules};

pub struct Scene {
    pub geometry: Geometry,
    pub entities: Entities,
    pub rules: Rules,
}

impl Scene {
    /// Whether there is anything that a request with this filter could sense.
    #[inline]
    pub fn has_sensors_for(&self, filtering: &FilterRecord) -> bool {
        (self.entities.census.passables > 0 && filtering.mode & IGNORE_CONTENT == 0)
            || (self.entities.census.triggers > 0 && filtering.mode & ACTIVATE_TRIGGER != 0)
    }
}
