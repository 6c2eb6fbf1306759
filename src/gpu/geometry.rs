//! Keeps the device's copy of the level and the meshes up to date.

use std::ops::Range;

use bytemuck::Pod;

use super::buffers::{Binding, Buffers};
use super::device::Device;
use crate::scene::geometry::{Geometry, Span};

#[derive(Default)]
pub struct GeometryCopy {
    /// The meshes that were added since the last upload.
    pub added: Vec<Span>,
    /// If not, the device holds nothing valid.
    is_complete: bool,
}

impl GeometryCopy {
    /// Leaves room for `more_nodes` after those of the meshes.
    pub fn upload(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        geometry: &Geometry,
        more_nodes: usize,
    ) -> Result<(), String> {
        let slots = self.added.iter().map(|span: &Span| span.slots.clone());
        self.update(device, buffers, Binding::Triangles, (&geometry.pool, 0), slots)?;
        let nodes = self.added.iter().map(|span: &Span| span.nodes.clone());
        self.update(device, buffers, Binding::Nodes, (&geometry.nodes, more_nodes), nodes)?;
        self.added.clear();
        self.is_complete = true;
        Ok(())
    }

    fn update<T: Pod>(
        &self,
        device: &Device,
        buffers: &mut Buffers,
        binding: Binding,
        (records, more): (&[T], usize),
        added: impl Iterator<Item = Range<usize>>,
    ) -> Result<(), String> {
        let edition: u64 = buffers.edition;
        buffers.reserve(device, binding, (records.len() + more) * size_of::<T>())?;
        if buffers.edition != edition || !self.is_complete {
            buffers.write(device, binding, records, 0..records.len());
            return Ok(());
        }
        // A mesh may have been removed again.
        for span in added.filter(|span: &Range<usize>| span.end <= records.len()) {
            buffers.write(device, binding, records, span);
        }
        Ok(())
    }
}
