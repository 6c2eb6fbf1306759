//! Keeps the entities on the device up to date, and plans the passes over their BVH.

use std::ops::Range;

use super::buffers::{
    BLOCK, Binding, Buffers, LIGHT, MAX_ROUNDS, MOVER_SIZE, QueueHead, SLOT_SIZE,
};
use super::device::Device;
use super::kernels::{Groups, Plan};
use crate::records::{BRANCHES, EntityRecord, Stance};
use crate::scene::bvh::Tiers;
use crate::scene::changes::Changes;
use crate::scene::entities::Entities;

/// More changes than this are sent as one span, since each write has a fixed cost.
const MAX_SINGLE_WRITES: usize = 256;

/// What the BVH is fitted around. Counterpart: `shaders/passes/fit.wgsl`.
#[derive(Clone, Copy)]
pub enum Fit {
    Entities,
    Sensors,
    /// For scans: the entities and their origins, which need not lie in their hulls.
    WithOrigins,
}

#[derive(Default)]
pub struct EntityBvh {
    pub changes: Changes,
    /// The number of slots, which is a power of two for the sort. Zero while the device holds
    /// nothing valid.
    slot_count: usize,
    /// The nodes of the BVH. The same ones hold the sensors' BVH once a batch has landed.
    pub node_count: usize,
    /// The nodes after those, which hold two summaries each.
    pub summary_nodes: usize,
    /// The slots hold no entities yet.
    is_blank: bool,
}

impl EntityBvh {
    /// A BVH that no device holds, for plans that are only read.
    pub fn unfilled(entity_count: usize) -> Self {
        Self { slot_count: sortable_count(entity_count), is_blank: true, ..Self::default() }
    }

    /// Sends the entities that changed.
    pub fn upload(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        Entities { records, stances, .. }: &Entities,
    ) -> Result<(), String> {
        self.make_room(device, buffers, records.len())?;
        let mut write = |span: Range<usize>| -> Result<(), String> {
            buffers.write(device, Binding::Entities, records, span.clone())?;
            buffers.write(device, Binding::Stances, stances, span)
        };
        match self.changes.listed().filter(|_| !self.is_blank) {
            Some(listed) if listed.len() <= MAX_SINGLE_WRITES => {
                for &entity in listed {
                    write(entity as usize..entity as usize + 1)?;
                }
            }
            Some(listed) => {
                let first = listed.iter().copied().fold(u32::MAX, u32::min);
                let last = listed.iter().copied().fold(0, u32::max);
                write(first as usize..last as usize + 1)?;
            }
            None => write(0..records.len())?,
        }
        self.changes.clear();
        Ok(())
    }

    /// The buffers that have to grow for this many entities lose their contents.
    pub fn make_room(
        &mut self,
        device: &Device,
        buffers: &mut Buffers,
        entity_count: usize,
    ) -> Result<(), String> {
        let slots = sortable_count(entity_count);
        if slots <= self.slot_count {
            return Ok(());
        }
        buffers.reserve(device, Binding::RoundGroups, size_of::<[[u32; 3]; MAX_ROUNDS]>())?;
        buffers.reserve(device, Binding::Entities, slots * size_of::<EntityRecord>())?;
        buffers.reserve(device, Binding::Stances, slots * size_of::<Stance>())?;
        buffers.reserve(device, Binding::Slots, slots * SLOT_SIZE)?;
        buffers.reserve(device, Binding::Movers, slots * MOVER_SIZE)?;
        buffers.reserve(
            device,
            Binding::Queue,
            size_of::<QueueHead>() + slots * size_of::<u32>(),
        )?;
        (self.slot_count, self.is_blank) = (slots, true);
        self.node_count = Tiers::over(slots).node_count();
        self.summary_nodes = (self.node_count - slots / BRANCHES).div_ceil(2);
        Ok(())
    }

    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    pub fn root_children(&self) -> usize {
        self.slot_count / BRANCHES.pow((self.slot_count - 1).ilog(BRANCHES))
    }

    /// A thread for each slot.
    pub fn each_slot(&self) -> Groups {
        Groups::Count(self.slot_count / LIGHT)
    }

    /// Plans a refit, after a sort if these queries are worth one.
    pub fn plan_refit(&mut self, plan: &mut Plan, fit: Fit, queries: usize, entity_count: usize) {
        if self.changes.sort_is_due(queries, entity_count) && !self.is_blank {
            self.plan_sort(plan);
        }
        self.plan_filling(plan);
        self.plan_fit(plan, fit);
    }

    /// Puts the entities into the slots, if those are new.
    pub fn plan_filling(&mut self, plan: &mut Plan) {
        if std::mem::take(&mut self.is_blank) {
            plan.add("reset_slots", self.each_slot(), &[]);
            self.plan_sort(plan);
        }
    }

    pub fn plan_fit(&self, plan: &mut Plan, fit: Fit) {
        let mut children: Range<usize> = 0..self.slot_count;
        let mut kernel = "fit_slots";
        for nodes in Tiers::over(self.slot_count).nodes {
            let threads = nodes.len() * BRANCHES / 4;
            plan.add(
                kernel,
                Groups::Count(threads.div_ceil(LIGHT)),
                &[nodes.start, children.start, children.len(), fit as usize],
            );
            (children, kernel) = (nodes, "fit_nodes");
        }
    }

    fn plan_sort(&self, plan: &mut Plan) {
        self.plan_fit(plan, Fit::Entities);
        plan.add("make_keys", self.each_slot(), &[]);
        plan_merges(plan, self.slot_count);
    }
}

/// The fewest slots that can be sorted and hold this many.
pub fn sortable_count(count: usize) -> usize {
    count.next_power_of_two().max(BLOCK)
}

/// Sorts the slots by their keys.
pub fn plan_merges(plan: &mut Plan, slot_count: usize) {
    let each_block = Groups::Count(slot_count / BLOCK);
    for run in BLOCK.ilog2()..=slot_count.ilog2() {
        for stride in (BLOCK.ilog2()..run).rev() {
            plan.add("merge_far", each_block, &[1 << run, 1 << stride]);
        }
        plan.add("merge_near", each_block, &[1 << run]);
    }
}
