//! Keeps the device's copy of the level and the meshes up to date.

use std::ops::Range;

use bytemuck::Pod;

use super::buffers::{Binding, Buffers};
use super::device::Device;
use crate::scene::geometry::Geometry;

#[derive(Default)]
pub struct GeometryCopy {
    /// The version of the geometry that the device holds, if it holds any.
    version: Option<u64>,
}

impl GeometryCopy {
    pub fn is_stale(&self, geometry: &Geometry) -> bool {
        self.version != Some(geometry.version)
    }

    /// Sends what has changed, and leaves room for `more_nodes` after those of the meshes.
    pub fn upload(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        geometry: &Geometry,
        more_nodes: usize,
    ) -> Result<(), String> {
        let added = geometry.meshes.range(self.version.unwrap_or(0) + 1..).map(|(_, span)| span);
        let slots = added.clone().map(|span| span.slots.clone());
        self.update(device, buffers, Binding::Triangles, (&geometry.pool, 0), slots)?;
        let nodes = added.map(|span| span.nodes.clone());
        self.update(device, buffers, Binding::Nodes, (&geometry.nodes, more_nodes), nodes)?;
        self.version = Some(geometry.version);
        Ok(())
    }

    fn update<T: Pod>(
        &self,
        device: &Device,
        buffers: &mut Buffers,
        binding: Binding,
        (records, more): (&[T], usize),
        mut added: impl Iterator<Item = Range<usize>>,
    ) -> Result<(), String> {
        let version = buffers.version;
        buffers.reserve(device, binding, (records.len() + more) * size_of::<T>())?;
        if buffers.version != version || self.version.is_none() {
            buffers.write(device, binding, records, 0..records.len())
        } else {
            added.try_for_each(|span| buffers.write(device, binding, records, span))
        }
    }
}
