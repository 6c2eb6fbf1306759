//! The scene as a device holds it, and the kernels that work on it.

use bytemuck::Zeroable;
use wgpu::CommandEncoder;

use super::buffers::{Batch, Buffers, Overrides};
use super::device::Device;
use super::drives::participant_capacity;
use super::entity_bvh::EntityBvh;
use super::geometry::GeometryCopy;
use super::kernels::{Kernels, Plan};
use super::rays::Rays;
use crate::scene::Scene;

pub struct Replica {
    pub buffers: Buffers,
    pub bvh: EntityBvh,
    pub geometry: GeometryCopy,
    pub rays: Rays,
    pub kernels: Kernels,
}

impl Replica {
    pub fn new(device: &Device) -> Self {
        Self {
            buffers: Buffers::new(device),
            bvh: EntityBvh::default(),
            geometry: GeometryCopy::default(),
            rays: Rays::default(),
            kernels: Kernels::default(),
        }
    }

    /// From now on nothing in the buffers is taken for granted.
    pub fn distrust(&mut self) {
        (self.bvh, self.geometry, self.rays) = Default::default();
    }

    /// The entities' BVH is refitted for each batch, so it can go wherever the meshes' nodes end.
    pub fn upload_geometry(&mut self, device: &Device, scene: &Scene) -> Result<(), String> {
        let spare = self.bvh.node_count + self.bvh.summary_nodes;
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
            root_children: self.bvh.root_children() as u32,
            event_capacity: event_capacity as u32,
            structure_count: self.rays.count() as u32,
            summary_root: (scene.geometry.nodes.len() + self.bvh.node_count) as u32,
            participant_capacity: participant_capacity(device, scene) as u32,
            field: scene.geometry.field,
            ..Batch::zeroed()
        }
    }

    pub fn record(
        &mut self,
        device: &Device,
        overrides: Overrides,
        plan: &Plan,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        self.kernels.record(device, &mut self.buffers, overrides, plan, encoder)
    }
}
