//! The CPU's tree over the entities.

use super::workers::Workers;
use crate::math::Float3;
use crate::records::{BRANCHES, EntityRecord, LEAF, Node};
use crate::scene::tree::{Tiers, order_by_place};
use crate::shapes::bounds::Bounds;

const NODES_PER_TASK: usize = 256;

#[derive(Clone)]
pub struct EntityTree {
    pub nodes: Vec<Node>,
    /// The entity in each slot. Neighbours in this row are neighbours in space.
    pub order: Vec<u32>,
    /// Each entity's slot.
    slots: Vec<u32>,
    tiers: Tiers,
}

impl EntityTree {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::EMPTY],
            order: Vec::new(),
            slots: Vec::new(),
            tiers: Tiers::over(0),
        }
    }

    /// Gives new entities the next slots. Returns whether the tree had to grow; if so, all of it
    /// must be fitted.
    pub fn admit(&mut self, entity_count: usize) -> bool {
        for entity in self.order.len() as u32..entity_count as u32 {
            self.order.push(entity);
            self.slots.push(entity);
        }
        let grows: bool = entity_count > self.tiers.slot_count();
        if grows {
            self.tiers = Tiers::over(entity_count + entity_count / 4);
            self.nodes.clear();
            self.nodes.resize(self.tiers.node_count(), Node::EMPTY);
        }
        grows
    }

    /// All of the tree must be fitted afterwards.
    pub fn sort(&mut self, records: &[EntityRecord]) {
        let place = |&entity: &u32| -> (Float3, u32) {
            let record: &EntityRecord = &records[entity as usize];
            (record.position + record.obb.offset, entity)
        };
        let mut items: Vec<(Float3, u32)> = self.order.iter().map(place).collect();
        order_by_place(&mut items);
        for (slot, (_, entity)) in items.into_iter().enumerate() {
            self.order[slot] = entity;
            self.slots[entity as usize] = slot as u32;
        }
    }

    pub fn fit_all(&mut self, workers: &Workers, bounds_of: impl Fn(u32) -> Bounds + Sync) {
        let lowest: &mut [Node] = &mut self.nodes[self.tiers.nodes[0].clone()];
        workers.for_chunks(lowest, NODES_PER_TASK, |first: usize, nodes: &mut [Node]| {
            for (node, entities) in nodes.iter_mut().zip(self.order.chunks(BRANCHES).skip(first)) {
                for (lane, &entity) in entities.iter().enumerate() {
                    node.set_child(lane, LEAF | entity, &bounds_of(entity));
                }
            }
        });
        self.tiers.fit_upper(&mut self.nodes);
    }

    pub fn fit_one(&mut self, entity: u32, bounds: &Bounds) {
        self.tiers.fit_slot(&mut self.nodes, self.slots[entity as usize] as usize, entity, bounds);
    }
}
