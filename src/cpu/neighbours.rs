//! Finds the entities that each mover can meet within its swept AABB, and tells when those that go
//! first have landed.

use bytemuck::{Pod, Zeroable};

use super::culling::SummaryCuller;
use super::entity_bvh::EntityBvh;
use super::stage::Stage;
use super::traversal::{children_meeting, traverse_bounds};
use crate::motion::filter::{Sight, can_meet};
use crate::motion::summary::{Interest, NO_INTEREST, interest_union, obstacle_interest};
use crate::prefetch::prefetch;
use crate::records::{BRANCHES, ContactRecord, NONE, Node};
use crate::shapes::aabb::{Aabb, NO_BOUNDS, bounds_union};

/// With more neighbours than this, a mover asks the BVH each time.
const MAX_NEIGHBOURS: usize = 15;

/// Movers that search the BVH together.
pub const GROUP: usize = BRANCHES;

const VICINITY: usize = u64::BITS as usize;

/// A mover's neighbours. Until it goes, they lie in the rows that its answer will take.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Neighbours {
    entities: [u32; MAX_NEIGHBOURS],
    /// Their number, which is more than [`MAX_NEIGHBOURS`] if they are not listed.
    count: u16,
    /// A bit for each neighbour that goes first.
    earlier: u16,
}

impl Neighbours {
    pub const UNLISTED: Self = Self { entities: [0; MAX_NEIGHBOURS], count: u16::MAX, earlier: 0 };

    #[inline]
    pub fn within(rows: &mut [ContactRecord]) -> &mut Self {
        let own = &mut rows[..size_of::<Self>() / size_of::<ContactRecord>()];
        &mut bytemuck::cast_slice_mut(own)[0]
    }

    #[inline]
    pub fn listed(&self) -> Option<&[u32]> {
        self.entities.get(..self.count.into())
    }
}

/// The entities near a group of movers.
pub struct Vicinity {
    nodes: [Node; VICINITY / BRANCHES],
    /// Their number, which is more than [`VICINITY`] if they did not fit.
    count: usize,
}

impl Vicinity {
    pub fn new() -> Self {
        Self { nodes: [Node::EMPTY; VICINITY / BRANCHES], count: 0 }
    }
}

pub struct NeighbourFinder<'a> {
    pub stage: &'a Stage<'a>,
    /// The BVH that holds each mover's swept AABB.
    pub bvh: &'a EntityBvh,
}

impl NeighbourFinder<'_> {
    /// Returns the AABB that it searched, which holds the swept AABBs of the movers.
    pub fn gather(&self, movers: &[Sight], Vicinity { nodes, count }: &mut Vicinity) -> Aabb {
        let grow = |all: Aabb, mover: &Sight| bounds_union(&all, &self.bvh.bounds_of(mover.me));
        let interest =
            movers.iter().map(|one| self.interest(one)).fold(NO_INTEREST, interest_union);
        *count = 0;
        let bounds = movers.iter().fold(NO_BOUNDS, grow);
        self.each_within(&bounds, interest, |entity| {
            prefetch(&self.stage.scene.entities.records, entity as usize);
            prefetch(self.stage.landings, entity as usize);
            if let Some(node) = nodes.get_mut(*count / BRANCHES) {
                node.set_child(*count % BRANCHES, entity, &self.bvh.bounds_of(entity));
            }
            *count += 1;
            *count <= VICINITY
        });
        bounds
    }

    /// Lists the neighbours of a mover, which must be one of those for whom the vicinity was
    /// gathered.
    pub fn list(&self, sight: &Sight, vicinity: &Vicinity, found: &mut Neighbours) {
        let me = sight.me;
        let (swept_aabb, rank) = (self.bvh.bounds_of(me), self.stage.rank(me));
        let (mut count, mut earlier): (usize, u16) = (0, 0);
        let mut add = |entity: u32| {
            if count < MAX_NEIGHBOURS {
                found.entities[count] = entity;
                earlier |= u16::from(self.goes_before(entity, rank)) << count;
            }
            count += usize::from(self.meets(sight, entity));
            count <= MAX_NEIGHBOURS
        };
        if let Some(nodes) = vicinity.nodes.get(..vicinity.count.div_ceil(BRANCHES)) {
            let in_use = u64::MAX.unbounded_shr((VICINITY - vicinity.count) as u32);
            let mut met = children_meeting(self.stage.simd, nodes, &swept_aabb) & in_use;
            while met != 0 {
                let place = met.trailing_zeros() as usize;
                add(nodes[place / BRANCHES].children[place % BRANCHES]);
                met &= met - 1;
            }
        } else {
            self.each_within(&swept_aabb, self.interest(sight), add);
        }
        (found.count, found.earlier) = (count as u16, earlier);
    }

    #[inline]
    pub fn is_ready(&self, sight: impl FnOnce() -> Sight, neighbours: &mut Neighbours) -> bool {
        if neighbours.listed().is_none() {
            let sight = &sight();
            let (rank, mut ready) = (self.stage.rank(sight.me), true);
            self.each_within(&self.bvh.bounds_of(sight.me), self.interest(sight), |entity| {
                ready = !self.goes_before(entity, rank)
                    || self.has_landed(entity)
                    || !self.meets(sight, entity);
                ready
            });
            return ready;
        }
        let Neighbours { entities, earlier, .. } = neighbours;
        while *earlier != 0 && self.has_landed(entities[earlier.trailing_zeros() as usize]) {
            *earlier &= *earlier - 1;
        }
        *earlier == 0
    }

    #[inline]
    fn each_within(&self, bounds: &Aabb, interest: Interest, visit: impl FnMut(u32) -> bool) {
        let culler = SummaryCuller::new(self.bvh, interest);
        traverse_bounds(self.stage.simd, &self.bvh.nodes, (bounds, &culler), visit);
    }

    #[inline]
    fn interest(&self, sight: &Sight) -> Interest {
        obstacle_interest(sight, sight.push > self.stage.scene.rules.lowest_push)
    }

    #[inline]
    fn meets(&self, sight: &Sight, entity: u32) -> bool {
        let record = self.stage.record(entity);
        can_meet(sight, entity, record.traits, record.push)
    }

    #[inline]
    fn goes_before(&self, entity: u32, rank: u32) -> bool {
        (self.stage.request_of(entity) != NONE) & (self.stage.rank(entity) < rank)
    }

    #[inline]
    fn has_landed(&self, entity: u32) -> bool {
        self.stage.landings[entity as usize].position().is_some()
    }
}
