//! Keeps acceleration structures for the level and the meshes, on a device that casts rays.
//!
//! The hardware only proposes. A hull's centre line is cast against boxes that were grown by the
//! hull's size, and the same exact tests decide as without it.

mod classes;
pub mod structure;

use std::collections::{BTreeMap, HashMap, HashSet};

use wgpu::{Blas, CommandEncoder};

pub use classes::{body_radii, likely_radii, mover_radii, query_radii, survey_radii};

use super::buffers::{Binding, Buffers};
use super::device::Device;
use crate::math::Float3;
use crate::records::{EntityRecord, NONE};
use crate::scene::Scene;
use crate::scene::geometry::{Geometry, Span};
use classes::Classes;
use structure::{Structure, StructureRecord, build_top};

/// Meshes beyond this many are searched by their BVHs.
const MAX_MESHES: usize = 4096;

/// A search's bounds are wider along the axes of a mesh that is turned.
const TURNING_ROOM: f32 = 1.5;

/// A mesh's key in the geometry, or zero for the level, and the bits of a class's radius.
type Key = (u64, u32);

#[derive(Default)]
pub struct Rays {
    classes: Classes,
    /// The structures, each with its cell.
    built: BTreeMap<Key, (u32, Structure)>,
    /// The version of the geometry that the structures were built for.
    version: Option<u64>,
}

impl Rays {
    pub fn count(&self) -> usize {
        self.built.len()
    }

    /// Notes the radii of a batch's searches, and returns whether a structure is missing.
    pub fn must_rebuild(
        &mut self,
        device: &Device,
        scene: &Scene,
        radii: impl Iterator<Item = f32>,
    ) -> bool {
        device.dialect.casts_rays
            && (self.classes.serve(radii) || self.version != Some(scene.geometry.version))
    }

    pub fn rebuild(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        scene: &Scene,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        self.catch_up(device, encoder, scene);

        // The shader looks for a root, and then takes the first class that fits.
        let mut sorted: Vec<&Structure> =
            self.built.values().map(|(_, structure)| structure).collect();
        sorted.sort_by_key(|structure| structure.record.root);
        let records: Vec<StructureRecord> =
            sorted.iter().map(|structure| structure.record).collect();
        let bottoms: Vec<&Blas> = sorted.iter().map(|structure| &structure.blas).collect();
        buffers.upload(device, Binding::Structures, &records)?;
        buffers.set_accelerator(build_top(device, encoder, &bottoms));
        self.version = Some(scene.geometry.version);
        Ok(())
    }

    fn catch_up(&mut self, device: &Device, encoder: &mut CommandEncoder, scene: &Scene) {
        let Geometry { level, meshes, nodes, .. } = &scene.geometry;
        let radii: Vec<u32> = self.classes.radii().map(f32::to_bits).collect();
        self.built.retain(|(mesh, radius), _| {
            (*mesh == 0 || meshes.contains_key(mesh)) && radii.contains(radius)
        });
        let taken: HashSet<u32> = self.built.values().map(|&(cell, _)| cell).collect();
        let mut free_cells = (0..).filter(|cell| !taken.contains(cell));
        let scales = least_scales(&scene.entities.records);

        for (&mesh, Span { slots, nodes: own }) in
            [(&0, level)].into_iter().chain(meshes).take(1 + MAX_MESHES)
        {
            let scale = scales.get(&(slots.start as u32)).copied().unwrap_or(Float3::splat(1.0));
            let stretch = if mesh == 0 {
                Float3::splat(1.0)
            } else {
                scale.map(|factor| TURNING_ROOM / factor)
            };
            for &radius in &radii {
                if !self.built.contains_key(&(mesh, radius))
                    && let Some(cell) = free_cells.next()
                    && let Some(structure) = Structure::build(
                        device,
                        encoder,
                        (own.start, &nodes[own.clone()]),
                        stretch * f32::from_bits(radius),
                        cell,
                    )
                {
                    self.built.insert((mesh, radius), (cell, structure));
                }
            }
        }
    }
}

/// The least scale of each mesh, by its header. A hull is largest in the space of the entity that
/// shrinks it most.
fn least_scales(entities: &[EntityRecord]) -> HashMap<u32, Float3> {
    let mut scales: HashMap<u32, Float3> = HashMap::new();
    for entity in entities.iter().filter(|entity| entity.mesh != NONE && entity.traits != 0) {
        let least = scales.entry(entity.mesh).or_insert(entity.scale.abs());
        *least = least.min(entity.scale.abs());
    }
    scales
}
