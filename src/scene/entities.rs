//! The table of entities. Slots are reused, and a generation tells their tenants apart.

use crate::math::{Float3, float3, length3, tidy3};
use crate::records::{Axis, EntityRecord, Obb};
use crate::shapes::bounds::{Bounds, NO_BOUNDS};
use crate::shapes::obb::{obb_bounds, obb_thickness, to_world};

#[derive(Default)]
pub struct Entities {
    pub records: Vec<EntityRecord>,
    generations: Vec<u32>,
    vacant: Vec<u32>,
}

impl Entities {
    pub fn count(&self) -> usize {
        self.records.len() - self.vacant.len()
    }

    /// Returns the slot.
    pub fn insert(&mut self, position: Float3, obb: Obb) -> u32 {
        let record: EntityRecord = EntityRecord { position, present: 1, obb };
        if let Some(index) = self.vacant.pop() {
            self.records[index as usize] = record;
            return index;
        }
        self.records.push(record);
        self.generations.push(0);
        self.records.len() as u32 - 1
    }

    pub fn remove(&mut self, index: u32) {
        self.records[index as usize].present = 0;
        let generation: &mut u32 = &mut self.generations[index as usize];
        *generation += 1;
        // A slot that has run out of generations retires, so no old handle comes back to life.
        if *generation < u32::MAX {
            self.vacant.push(index);
        }
    }

    #[inline]
    pub fn generation(&self, index: u32) -> u32 {
        self.generations[index as usize]
    }

    #[inline]
    pub fn holds(&self, index: u32, generation: u32) -> bool {
        self.generations.get(index as usize) == Some(&generation)
            && self.records[index as usize].present != 0
    }
}

/// The box `hull`, given along the entity's own `axes`, in world space.
pub fn turned_hull(hull: &Bounds, axes: [Float3; 3]) -> Obb {
    let half: Float3 = tidy3((hull.high - hull.low) * 0.5);
    let mut obb: Obb = Obb {
        axes: std::array::from_fn(|index: usize| Axis {
            direction: axes[index],
            half: half.to_array()[index],
        }),
        span: length3(hull.low.abs().max(hull.high.abs())),
        ..Obb::default()
    };
    obb.offset = tidy3(to_world(&obb, (hull.low + hull.high) * 0.5));
    obb.extent = float3(
        obb_thickness(&obb, float3(1.0, 0.0, 0.0)),
        obb_thickness(&obb, float3(0.0, 1.0, 0.0)),
        obb_thickness(&obb, float3(0.0, 0.0, 1.0)),
    );
    obb
}

#[inline]
pub fn entity_bounds(record: &EntityRecord) -> Bounds {
    if record.present == 0 { NO_BOUNDS } else { obb_bounds(&record.obb, record.position) }
}
