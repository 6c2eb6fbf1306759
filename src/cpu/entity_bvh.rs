//! The CPU's BVH over the entities.

use super::workers::{LIGHT_TASK, Workers};
use crate::math::Float3;
use crate::motion::summary::{NOBODY, Summary, summary_of, summary_union};
use crate::records::{BRANCHES, EntityRecord, LEAF, Node};
use crate::scene::bvh::{Tiers, bounds_of_points, widest_axis};
use crate::shapes::aabb::Aabb;

const NODES_PER_TASK: usize = 256;

/// An entity, after its centre.
type Item = (Float3, u32);

#[derive(Clone)]
pub struct EntityBvh {
    pub nodes: Vec<Node>,
    /// One summary for each node.
    pub summaries: Vec<Summary>,
    /// The entity in each slot. Neighbours in this row are neighbours in space.
    pub order: Vec<u32>,
    /// Each entity's slot.
    slots: Vec<u32>,
    tiers: Tiers,
    /// Room for sorting, which is kept from sort to sort.
    items: Vec<Item>,
}

impl EntityBvh {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::EMPTY],
            summaries: vec![NOBODY],
            order: Vec::new(),
            slots: Vec::new(),
            tiers: Tiers::over(0),
            items: Vec::new(),
        }
    }

    /// Gives new entities the next slots. Returns whether the BVH had to grow; if so, all of it
    /// must be fitted.
    pub fn admit(&mut self, entity_count: usize) -> bool {
        for entity in self.order.len() as u32..entity_count as u32 {
            self.order.push(entity);
            self.slots.push(entity);
        }
        let grows = entity_count > self.tiers.slot_count();
        if grows {
            self.tiers = Tiers::over(entity_count + entity_count / 4);
            self.nodes.clear();
            self.nodes.resize(self.tiers.node_count(), Node::EMPTY);
            self.summaries = vec![NOBODY; self.nodes.len()];
        }
        grows
    }

    /// Puts the slots in spatial order. All of the BVH must be fitted afterwards.
    pub fn sort(&mut self, workers: &Workers, records: &[EntityRecord]) {
        self.items.resize(self.order.len(), Item::default());
        workers.for_chunks(&mut self.items, LIGHT_TASK, |first, items| {
            for (item, &entity) in items.iter_mut().zip(&self.order[first..]) {
                let record = &records[entity as usize];
                *item = (record.position + record.obb.offset, entity);
            }
        });
        order_by_place(workers, &mut self.items);
        for (slot, &(_, entity)) in self.items.iter().enumerate() {
            self.order[slot] = entity;
            self.slots[entity as usize] = slot as u32;
        }
    }

    /// The AABB that the entity was last fitted with.
    #[inline]
    pub fn bounds_of(&self, entity: u32) -> Aabb {
        let slot = self.slots[entity as usize] as usize;
        self.nodes[self.tiers.nodes[0].start + slot / BRANCHES].child_bounds(slot % BRANCHES)
    }

    pub fn fit_all(&mut self, workers: &Workers, bounds_of: impl Fn(u32) -> Aabb + Sync) {
        let lowest = &mut self.nodes[self.tiers.nodes[0].clone()];
        workers.for_chunks(lowest, NODES_PER_TASK, |first, nodes| {
            for (node, entities) in nodes.iter_mut().zip(self.order.chunks(BRANCHES).skip(first)) {
                for (lane, &entity) in entities.iter().enumerate() {
                    node.set_child(lane, LEAF | entity, &bounds_of(entity));
                }
            }
        });
        self.tiers.fit_upper(&mut self.nodes);
    }

    pub fn fit_one(&mut self, entity: u32, bounds: &Aabb) {
        self.tiers.fit_slot(&mut self.nodes, self.slots[entity as usize] as usize, entity, bounds);
    }

    /// Renews all summaries, as is needed after every sort.
    pub fn summarize_all(&mut self, workers: &Workers, records: &[EntityRecord]) {
        let lowest = &mut self.summaries[self.tiers.nodes[0].clone()];
        workers.for_chunks(lowest, NODES_PER_TASK, |first, summaries| {
            for (summary, entities) in
                summaries.iter_mut().zip(self.order.chunks(BRANCHES).skip(first))
            {
                *summary = summary_of_all(entities, records);
            }
        });
        for tier in 1..self.tiers.nodes.len() {
            (0..self.tiers.nodes[tier].len()).for_each(|node| self.summarize_node(tier, node));
        }
    }

    pub fn summarize_one(&mut self, entity: u32, records: &[EntityRecord]) {
        let mut node = self.slots[entity as usize] as usize / BRANCHES;
        let entities = &self.order[node * BRANCHES..self.order.len().min((node + 1) * BRANCHES)];
        self.summaries[self.tiers.nodes[0].start + node] = summary_of_all(entities, records);
        for tier in 1..self.tiers.nodes.len() {
            node /= BRANCHES;
            self.summarize_node(tier, node);
        }
    }

    fn summarize_node(&mut self, tier: usize, node: usize) {
        let children = self.tiers.nodes[tier - 1].clone().skip(node * BRANCHES).take(BRANCHES);
        self.summaries[self.tiers.nodes[tier].start + node] =
            children.map(|child| self.summaries[child]).fold(NOBODY, summary_union);
    }
}

fn summary_of_all(entities: &[u32], records: &[EntityRecord]) -> Summary {
    let each = entities.iter().map(|&entity| summary_of(entity, &records[entity as usize]));
    each.fold(NOBODY, summary_union)
}

/// Orders items so that those under each node of a [`Tiers`] lie close together.
fn order_by_place(workers: &Workers, items: &mut [Item]) {
    if items.len() <= BRANCHES {
        return;
    }
    let axis = widest_axis(&bounds_of_points(items.iter().map(|&(at, _)| at)));
    let subtree = BRANCHES.pow((items.len() - 1).ilog(BRANCHES));
    let middle = items.len().div_ceil(subtree) / 2 * subtree;
    items.select_nth_unstable_by(middle, |a, b| {
        a.0.to_array()[axis].total_cmp(&b.0.to_array()[axis])
    });
    let workers = if items.len() > LIGHT_TASK { workers } else { &Workers::Caller };
    let (left, right) = items.split_at_mut(middle);
    workers.join(|| order_by_place(workers, left), || order_by_place(workers, right));
}
