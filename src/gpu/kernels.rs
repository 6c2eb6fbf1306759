//! Records the dispatches of a plan, with each kernel bound to one world's buffers.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use wgpu::{
    CommandEncoder, ComputePass, ComputePassDescriptor, ComputePassTimestampWrites, QuerySet,
};

use super::buffers::{Binding, Buffers, Overrides, Parameters};
use super::compile::Kernel;
use super::device::Device;
use super::pipelines::KernelName;
use super::shaders::Program;

#[derive(Clone, Copy)]
pub enum Groups {
    Count(usize),
    /// As many workgroups as an earlier kernel wrote for this round.
    OfRound(usize),
}

/// Dispatches in order. Each sees what those before it wrote.
#[derive(Default)]
pub struct Plan {
    dispatches: Vec<Dispatch>,
}

struct Dispatch {
    program: Program,
    entry_point: &'static str,
    groups: Groups,
    parameters: Parameters,
}

impl Plan {
    pub fn dispatch_count(&self) -> usize {
        self.dispatches.len()
    }

    pub fn kernels(&self) -> impl Iterator<Item = KernelName> {
        self.dispatches.iter().map(|dispatch| (dispatch.program, dispatch.entry_point))
    }

    /// Adds a kernel that is the same in all programs.
    pub fn add(&mut self, entry_point: &'static str, groups: Groups, parameters: &[usize]) {
        self.add_from(Program::TRACES, entry_point, groups, parameters);
    }

    pub fn add_from(
        &mut self,
        program: Program,
        entry_point: &'static str,
        groups: Groups,
        parameters: &[usize],
    ) {
        let parameters: Parameters =
            std::array::from_fn(|index| parameters.get(index).map_or(0, |&n| n as u32));
        self.dispatches.push(Dispatch { program, entry_point, groups, parameters });
    }
}

#[derive(Default)]
pub struct Kernels {
    /// Timestamps for the start and the end of each pass.
    pub stamps: Option<QuerySet>,
    bound: HashMap<KernelName, Kernel>,
}

impl Kernels {
    /// Records the plan as one compute pass. After an error the encoder has none of the plan.
    pub fn record(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        overrides: Overrides,
        plan: &Plan,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        let mut offsets: Vec<u32> = Vec::with_capacity(plan.dispatches.len());
        for dispatch in &plan.dispatches {
            self.kernel(device, dispatch.program, dispatch.entry_point)?;
            offsets.push(buffers.offset_of(device, dispatch.parameters)?);
        }
        buffers.flush(encoder);
        let mut pass: ComputePass = encoder.begin_compute_pass(&ComputePassDescriptor {
            label: Some("hullcast"),
            timestamp_writes: self.stamps.as_ref().map(|query_set| ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(0),
                end_of_pass_write_index: Some(1),
            }),
        });
        for (&Dispatch { program, entry_point, groups, .. }, offset) in
            plan.dispatches.iter().zip(offsets)
        {
            let kernel = self.kernel(device, program, entry_point)?;
            kernel.prepare(device, buffers, overrides, &mut pass, offset);
            match groups {
                Groups::Count(count) => pass.dispatch_workgroups(count as u32, 1, 1),
                Groups::OfRound(round) => {
                    let offset = (round * size_of::<[u32; 3]>()) as u64;
                    pass.dispatch_workgroups_indirect(buffers.get(Binding::RoundGroups), offset);
                }
            }
        }
        Ok(())
    }

    fn kernel(
        &mut self,
        device: &Device,
        program: Program,
        entry_point: &'static str,
    ) -> Result<&mut Kernel, String> {
        let name: KernelName = (program, entry_point);
        Ok(match self.bound.entry(name) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(device.pipelines.find_or_compile(device, name)?),
        })
    }
}
