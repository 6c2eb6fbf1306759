//! The scene as the rules of motion see it on the CPU.

use fearless_simd::Level;

use super::landing::Landing;
use super::walk::{walk_bounds, walk_path};
use crate::math::Float3;
use crate::motion::obstacle::{Obstacle, Search, Surroundings};
use crate::records::{EntityRecord, NONE, Node, Obb, Triangle};
use crate::scene::Scene;
use crate::shapes::bounds::{Path, bounds_meet};
use crate::shapes::obb::{BOX_TRIANGLES, obb_bounds};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub simd: Level,
    pub scene: &'a Scene,
    pub entity_nodes: &'a [Node],
    /// Where this batch's movers have ended so far. Empty outside a batch of moves.
    pub landings: &'a [Landing],
    pub me: u32,
    /// All entities within reach of `me`, if they are known.
    pub neighbours: Option<&'a [u32]>,
}

impl View<'_> {
    #[inline]
    fn walk(
        &self,
        nodes: &[Node],
        path: &Path,
        limit: f32,
        mut visit: impl FnMut(u32) -> f32,
    ) -> f32 {
        if limit > 0.0 {
            return walk_path(self.simd, nodes, path, limit, visit);
        }
        walk_bounds(self.simd, nodes, &path.start, |leaf: u32| {
            visit(leaf);
            true
        });
        limit
    }
}

impl Surroundings for View<'_> {
    #[inline]
    fn level_triangle(&self, index: u32) -> &Triangle {
        &self.scene.level.triangles[index as usize]
    }

    #[inline]
    fn placed(&self, entity: u32) -> (Float3, &Obb) {
        let record: &EntityRecord = &self.scene.entities.records[entity as usize];
        let landed: Option<Float3> = self.landings.get(entity as usize).and_then(Landing::position);
        (landed.unwrap_or(record.position), &record.obb)
    }

    #[inline]
    fn search(&self, search: &Search, mut visit: impl FnMut(Obstacle) -> f32) {
        let mut limit: f32 =
            self.walk(&self.scene.level.nodes, &search.polygons, search.limit, |triangle: u32| {
                visit(Obstacle { entity: NONE, triangle })
            });

        if let Some(neighbours) = self.neighbours {
            for &entity in neighbours {
                let (position, obb): (Float3, &Obb) = self.placed(entity);
                if limit > 0.0 || bounds_meet(&search.boxes.start, &obb_bounds(obb, position)) {
                    limit = visit(Obstacle { entity, triangle: NONE });
                }
            }
            return;
        }
        let path: &Path = if search.as_triangles { &search.polygons } else { &search.boxes };
        self.walk(self.entity_nodes, path, limit, |entity: u32| {
            if entity != self.me && search.as_triangles {
                for triangle in 0..BOX_TRIANGLES {
                    limit = visit(Obstacle { entity, triangle });
                }
            } else if entity != self.me {
                limit = visit(Obstacle { entity, triangle: NONE });
            }
            limit
        });
    }
}
