//! One pool of triangles and one of nodes, for the level and all meshes. A GPU holds copies of
//! both.

use std::collections::BTreeMap;
use std::ops::Range;

use range_alloc::RangeAllocator;

use super::prepared::Prepared;
use crate::records::{LevelField, MeshHeader, NO_FIELD, Node, Triangle};

/// Where a mesh lies in the pools. Its header is in the first slot.
#[derive(Clone, Debug)]
pub struct Span {
    pub slots: Range<usize>,
    pub nodes: Range<usize>,
}

/// The level comes first in both pools.
pub struct Geometry {
    pub pool: Vec<Triangle>,
    pub nodes: Vec<Node>,
    pub level: Span,
    pub field: LevelField,
    /// The meshes, by the version that added them.
    pub meshes: BTreeMap<u64, Span>,
    /// Counts additions and removals.
    pub version: u64,
    /// The slots that are not free.
    pub slots_in_use: usize,
    slot_allocator: RangeAllocator<usize>,
    node_allocator: RangeAllocator<usize>,
}

/// Indices into the pools stay below the bit that marks a leaf or the face of a box.
const POOL_END: usize = 1 << 30;

impl Geometry {
    pub fn new(Prepared { slots, nodes }: Prepared) -> Self {
        Self {
            level: Span { slots: 0..slots.len(), nodes: 0..nodes.len() },
            field: NO_FIELD,
            meshes: BTreeMap::new(),
            version: 0,
            slots_in_use: slots.len(),
            slot_allocator: RangeAllocator::new(slots.len()..POOL_END),
            node_allocator: RangeAllocator::new(nodes.len()..POOL_END),
            pool: slots,
            nodes,
        }
    }

    /// Stores a mesh and returns its key, or `None` if no gap is large enough.
    pub fn insert(&mut self, mesh: &Prepared) -> Option<u64> {
        let slots = self.slot_allocator.allocate_range(mesh.slots.len()).ok()?;
        let Ok(nodes) = self.node_allocator.allocate_range(mesh.nodes.len()) else {
            self.slot_allocator.free_range(slots);
            return None;
        };
        write(&mut self.pool, &slots, &mesh.slots);
        write(&mut self.nodes, &nodes, &mesh.nodes);
        bytemuck::cast_mut::<Triangle, MeshHeader>(&mut self.pool[slots.start]).first_node =
            nodes.start as u32;
        self.slots_in_use += slots.len();
        self.version += 1;
        self.meshes.insert(self.version, Span { slots, nodes });
        Some(self.version)
    }

    /// The place of a mesh's first slot.
    pub fn slot_of(&self, key: u64) -> u32 {
        self.meshes[&key].slots.start as u32
    }

    pub fn slots_of(&self, key: u64) -> &[Triangle] {
        &self.pool[self.meshes[&key].slots.clone()]
    }

    pub fn add_field(&mut self, heights: &Prepared) {
        let key = self.insert(heights).expect("a level leaves most of the pool free");
        self.field.mesh = self.slot_of(key);
    }

    pub fn remove(&mut self, key: u64) {
        let Some(Span { slots, nodes }) = self.meshes.remove(&key) else { return };
        self.version += 1;
        self.slots_in_use -= slots.len();
        self.slot_allocator.free_range(slots);
        self.node_allocator.free_range(nodes);
        self.pool.truncate(end_of(&self.slot_allocator));
        self.nodes.truncate(end_of(&self.node_allocator));
    }
}

fn end_of(allocator: &RangeAllocator<usize>) -> usize {
    let last = allocator.allocated_ranges().last();
    last.map_or(allocator.initial_range().start, |range| range.end)
}

/// `place` is a gap in the pool, or starts at its end.
fn write<T: Copy>(pool: &mut Vec<T>, place: &Range<usize>, items: &[T]) {
    if place.start == pool.len() {
        pool.extend_from_slice(items);
    } else {
        pool[place.clone()].copy_from_slice(items);
    }
}
