//! Views of the level with a few chosen entities in it, for trying out walks.

use smallvec::SmallVec;

use super::Cpu;
use super::culling::NoCuller;
use super::entity_bvh::EntityBvh;
use super::stage::Stage;
use super::traversal::traverse_bounds;
use super::view::View;
use crate::motion::filter::Sight;
use crate::motion::obstacle::Surroundings;
use crate::records::Node;
use crate::scene::Scene;
use crate::scene::sah_bvh::build_sah_bvh;
use crate::shapes::aabb::Aabb;
use crate::shapes::entity_aabb::entity_aabb;

pub struct Explorer<'a> {
    stage: Stage<'a>,
    sight: Sight,
    /// A BVH over the chosen entities.
    nodes: Vec<Node>,
    /// A view needs one, but with a list of neighbours never looks at it.
    empty: EntityBvh,
}

impl Cpu {
    pub fn explorer<'a>(
        &'a self,
        scene: &'a Scene,
        sight: Sight,
        entities: impl Iterator<Item = u32>,
    ) -> Explorer<'a> {
        let stage = self.still_stage(scene);
        let leaf = |entity: u32| (entity_aabb(&scene.geometry.pool, stage.record(entity)), entity);
        Explorer { stage, sight, nodes: build_sah_bvh(entities.map(leaf)), empty: EntityBvh::new() }
    }
}

impl Explorer<'_> {
    /// The chosen entities whose AABBs meet `bounds`.
    pub fn within(&self, bounds: &Aabb) -> SmallVec<[u32; 8]> {
        let mut found = SmallVec::new();
        traverse_bounds(self.stage.simd, &self.nodes, (bounds, &NoCuller), |entity| {
            found.push(entity);
            true
        });
        found
    }

    pub fn view<'b>(&'b self, entities: &'b [u32]) -> impl Surroundings {
        View { neighbours: Some(entities), ..View::still(self.stage, &self.empty, self.sight) }
    }
}
