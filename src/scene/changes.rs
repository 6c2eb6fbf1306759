//! What a back end has yet to learn about the entities. It catches up when it is next used.

use crate::math::{Float3, TINY, max_norm, min};
use crate::operation::Operation;
use crate::records::EntityRecord;

/// Once this share of the entities has changed, going through all of them is cheaper.
pub const WHOLESALE: usize = 8;

/// What sorting the entities' BVH costs, in visits to a node for each entity.
const SORT_COST: f32 = 16.0;

#[derive(Clone, Debug, Default)]
pub struct Changes {
    listed: Vec<u32>,
    everything: bool,
    /// Nodes that a query now visits in vain, since entities have strayed from their neighbours.
    detour: f32,
    /// The visits that were made in vain since the last sort.
    wasted: f32,
}

impl Changes {
    /// `detour` is the sum of [`detour_of`] for these entities.
    pub fn note(
        &mut self,
        entities: impl ExactSizeIterator<Item = u32>,
        entity_count: usize,
        detour: f32,
    ) {
        self.detour += detour;
        if !self.everything && self.listed.len() + entities.len() <= entity_count / WHOLESALE {
            self.listed.extend(entities);
        } else {
            self.everything = true;
        }
    }

    /// The entities that changed, some perhaps twice, or `None` if any may have.
    pub fn listed(&self) -> Option<&[u32]> {
        (!self.everything).then_some(&self.listed)
    }

    pub fn clear(&mut self) {
        self.listed.clear();
        self.everything = false;
    }

    /// Whether to sort before these queries: it is due once disorder has cost as much as a sort.
    pub fn sort_is_due(&mut self, queries: usize, entity_count: usize) -> bool {
        self.wasted += self.detour * queries as f32;
        let due = self.wasted > SORT_COST * entity_count as f32;
        if due {
            (self.detour, self.wasted) = (0.0, 0.0);
        }
        due
    }
}

pub fn movers(requests: &[impl Operation]) -> impl ExactSizeIterator<Item = u32> + Clone {
    requests.iter().map(Operation::entity)
}

/// The most that one entity adds to a query's detour: it stretches one node over everything.
pub const FULL_DETOUR: f32 = 1.0;

/// An estimate of what an entity adds to every query's detour by going to `position`.
#[inline]
pub fn detour_of(record: &EntityRecord, position: Float3, entity_count: usize) -> f32 {
    let node_widths = max_norm(position - record.position) / (4.0 * record.obb.span + TINY);
    min(8.0 * node_widths * (1.0 + node_widths) / entity_count as f32, FULL_DETOUR)
}
