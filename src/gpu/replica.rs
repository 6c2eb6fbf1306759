//! The scene as a device holds it, and the kernels that work on it.

use bytemuck::Zeroable;
use wgpu::CommandEncoder;

use super::buffers::{Batch, Buffers, Guests};
use super::device::Device;
use super::drives::berth_capacity;
use super::entity_tree::EntityTree;
use super::geometry::GeometryCopy;
use super::kernels::{Kernels, Plan};
use super::rays::Rays;
use crate::scene::Scene;

pub struct Replica {
    pub buffers: Buffers,
    pub tree: EntityTree,
    pub geometry: GeometryCopy,
    pub rays: Rays,
    pub kernels: Kernels,
}

impl Replica {
    /// Uploads the level.
    pub fn new(device: &Device, scene: &Scene) -> Result<Self, String> {
        let mut replica = Self {
            buffers: Buffers::new(device),
            tree: EntityTree::default(),
            geometry: GeometryCopy::default(),
            rays: Rays::default(),
            kernels: Kernels::default(),
        };
        replica.upload_geometry(device, scene)?;
        Ok(replica)
    }

    /// From now on nothing in the buffers is taken for granted.
    pub fn distrust(&mut self) {
        (self.tree, self.geometry, self.rays) = Default::default();
    }

    /// The entities' tree is refitted for each batch, so it can go wherever the meshes' nodes end.
    pub fn upload_geometry(&mut self, device: &Device, scene: &Scene) -> Result<(), String> {
        let spare = self.tree.node_count + self.tree.summary_nodes;
        self.geometry.upload(device, &mut self.buffers, &scene.geometry, spare)
    }

    pub fn batch_of(
        &self,
        device: &Device,
        scene: &Scene,
        request_count: usize,
        event_capacity: usize,
    ) -> Batch {
        Batch {
            rules: scene.rules,
            request_count: request_count as u32,
            entity_count: scene.entities.records.len() as u32,
            entity_root: scene.geometry.nodes.len() as u32,
            root_children: self.tree.root_children() as u32,
            event_capacity: event_capacity as u32,
            structure_count: self.rays.count() as u32,
            summary_root: (scene.geometry.nodes.len() + self.tree.node_count) as u32,
            berth_capacity: berth_capacity(device, scene) as u32,
            field: scene.geometry.field,
            ..Batch::zeroed()
        }
    }

    pub fn record(
        &mut self,
        device: &Device,
        guests: Guests,
        plan: &Plan,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        self.kernels.record(device, &mut self.buffers, guests, plan, encoder)
    }
}
