//! Tells worlds apart by what never changes in them.

use xxhash_rust::xxh3::Xxh3;

use super::World;
use crate::records::{Rules, Triangle};
use crate::scene::prepared::{plain_cell, stored_heights};
use crate::shapes::mesh::mesh_header;

impl World {
    /// A hash of the level and of the settings that results depend on. Snapshots store it, so what
    /// goes into it is part of their format.
    pub(super) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hash = Xxh3::new();
            let mut add = |numbers: &[f32]| {
                numbers.iter().for_each(|number| hash.update(&number.to_le_bytes()))
            };
            let (geometry, Rules { up, push_out, max_collisions, .. }) =
                (&self.scene.geometry, self.scene.rules);
            add(&[up.y, push_out, max_collisions as f32]);
            self.settings
                .narrow
                .iter()
                .chain(&self.settings.fat)
                .for_each(|corner| add(&corner.to_array()));
            for Triangle { a, b, c, .. } in &geometry.pool[geometry.level.slots.clone()] {
                add([a, b, c].map(|corner| corner.to_array()).as_flattened());
            }
            if let Some(slots) = geometry.pool.get(geometry.field.mesh as usize..) {
                let header = mesh_header(slots, 0);
                add(&[header.cell[0], header.up.y, header.columns as f32]);
                // Version 1 knew only plain grids, and their fingerprints stay.
                if plain_cell(header).is_none() {
                    add([header.cell, header.corner].as_flattened());
                }
                add(stored_heights(slots));
            }
            hash.digest()
        })
    }
}
