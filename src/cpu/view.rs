//! The scene as the rules of motion see it on the CPU.

use super::culling::{Culler, LineCuller, NoCuller, PlaneCuller, SummaryCuller, VolumeCuller};
use super::entity_bvh::EntityBvh;
use super::packet::Packet;
use super::shortcut::Shortcut;
use super::stage::Stage;
use super::traversal::{traverse_bounds, traverse_bounds_from, traverse_path, traverse_path_from};
use crate::math::{Float3, min};
use crate::motion::filter::{
    Sight, entity_blocks, is_met_as_polygons, is_met_as_shape, is_pushed, level_blocks,
};
use crate::motion::obstacle::{
    BOX_FACE, Candidate, Obstacle, Range, Search, Solid, Surroundings, candidate_of,
    entity_triangle, placed_mesh,
};
use crate::motion::summary::obstacle_interest;
use crate::records::{BRANCHES, EntityRecord, LEAF, LevelField, NONE, Node, Obb, Triangle};
use crate::shapes::aabb::{Aabb, Path, bounds_meet, bounds_union, entry_time};
use crate::shapes::heights::{PATCH_SIDE, cell_bounds, cell_in_patch, has_cell};
use crate::shapes::mesh::{PlacedMesh, mesh_header, path_in_mesh, placed_field};
use crate::shapes::obb::{BOX_TRIANGLES, obb_bounds};
use crate::shapes::separation::Separation;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub stage: Stage<'a>,
    pub bvh: &'a EntityBvh,
    pub sight: Sight,
    /// Movers with a lower rank are seen as they landed.
    pub rank: u32,
    /// All entities within its swept AABB that the mover can meet, if they are known.
    pub neighbours: Option<&'a [u32]>,
    /// The nodes of the level's BVH from which a moving search starts, with their entry times.
    pub entry_points: &'a [(u32, f32)],
    /// Where a standing search of the level may start.
    pub shortcut: Option<&'a Shortcut>,
}

impl<'a> View<'a> {
    /// The view of a request that moves nothing.
    #[inline]
    pub fn still(stage: Stage<'a>, bvh: &'a EntityBvh, sight: Sight) -> Self {
        Self {
            stage,
            bvh,
            sight,
            rank: 0,
            neighbours: None,
            entry_points: &[(0, 0.0)],
            shortcut: None,
        }
    }
}

/// In all of these methods, each visit returns the limit from then on, and so does the function.
impl View<'_> {
    #[inline]
    pub fn traverse(
        &self,
        nodes: &[Node],
        (path, culler): (&Path, &impl Culler),
        mut limit: f32,
        mut visit: impl FnMut(u32) -> f32,
    ) -> f32 {
        if limit > 0.0 {
            return traverse_path(self.stage.simd, nodes, (path, culler), limit, visit);
        }
        traverse_bounds(self.stage.simd, nodes, (&path.start, culler), |leaf| {
            limit = min(visit(leaf), limit);
            limit >= 0.0
        });
        limit
    }

    /// Visits the level's triangles that are stored, by their slots.
    #[inline(always)]
    fn visit_level(
        &self,
        search: &Search,
        culler: &impl Culler,
        mut limit: f32,
        mut visit: impl FnMut(u32) -> f32,
    ) -> f32 {
        let (simd, nodes, path) =
            (self.stage.simd, &self.stage.scene.geometry.nodes, &search.polygons);
        if limit > 0.0 {
            return traverse_path_from(
                simd,
                (nodes, self.entry_points),
                (path, culler),
                limit,
                visit,
            );
        }
        let root = self.shortcut.and_then(|shortcut| shortcut.root_for(&path.start));
        traverse_bounds_from(
            simd,
            (nodes, root.unwrap_or(&nodes[0])),
            (&path.start, culler),
            |slot| {
                limit = min(visit(slot), limit);
                limit >= 0.0
            },
        );
        limit
    }

    #[inline]
    fn stored_obstacle(&self, slot: u32) -> Obstacle {
        let field = self.field();
        let skipped = if slot < field.first_triangle { 0 } else { field.triangle_count };
        Obstacle { entity: NONE, triangle: slot + skipped }
    }

    #[inline]
    fn visit_field(
        &self,
        search: &Search,
        limit: f32,
        mut visit: impl FnMut(Obstacle) -> f32,
    ) -> f32 {
        let field = self.field();
        if field.mesh == NONE {
            return limit;
        }
        self.visit_mesh(&placed_field(field), search, limit, &mut |index: u32| {
            visit(Obstacle { entity: NONE, triangle: field.first_triangle + index })
        })
    }

    /// Visits at least every entity that blocks and can be touched, with the limit so far.
    #[inline]
    fn visit_blockers(
        &self,
        search: &Search,
        mut limit: f32,
        mut visit: impl FnMut(u32, f32) -> f32,
    ) {
        let first_limit = limit;
        let mut meet = |entity: u32| {
            let &EntityRecord { traits, push, .. } = self.record(entity);
            if entity_blocks(&self.sight, entity, traits, push) {
                limit = visit(entity, limit);
            }
            limit
        };
        if let Some(neighbours) = self.neighbours {
            for &entity in neighbours {
                meet(entity);
            }
        } else if !self.stage.scene.entities.records.is_empty() {
            let start = bounds_union(&search.boxes.start, &search.polygons.start);
            let culler = SummaryCuller::new(self.bvh, obstacle_interest(&self.sight, false));
            let path = Path { start, ..search.boxes };
            self.traverse(&self.bvh.nodes, (&path, &culler), first_limit, meet);
        }
    }

    #[inline]
    fn visit_parts(
        &self,
        entity: u32,
        search: &Search,
        limit: f32,
        visit: &mut impl FnMut(Obstacle) -> f32,
    ) -> f32 {
        let &EntityRecord { traits, mesh, .. } = self.record(entity);
        if is_met_as_shape(&self.sight, traits, mesh) {
            return visit(Obstacle { entity, triangle: NONE });
        }
        if is_met_as_polygons(&self.sight, traits) {
            return self.visit_polygons(entity, search, limit, visit);
        }
        let (position, obb) = self.placed(entity);
        if limit > 0.0 || bounds_meet(&search.boxes.start, &obb_bounds(obb, position)) {
            return visit(Obstacle { entity, triangle: NONE });
        }
        limit
    }

    #[inline(never)]
    fn visit_polygons(
        &self,
        entity: u32,
        search: &Search,
        mut limit: f32,
        visit: &mut dyn FnMut(Obstacle) -> f32,
    ) -> f32 {
        if !search.wants_polygons {
            return limit;
        }
        let placed = placed_mesh(self, entity);
        let mut visit_triangle = |triangle: u32| visit(Obstacle { entity, triangle });
        if placed.mesh == NONE {
            if entry_time(&search.polygons, &obb_bounds(placed.obb, placed.position)) <= limit {
                (0..BOX_TRIANGLES).for_each(|face| limit = visit_triangle(BOX_FACE | face));
            }
            return limit;
        }
        self.visit_mesh(&placed, search, limit, &mut visit_triangle)
    }

    #[inline(never)]
    fn visit_mesh(
        &self,
        placed: &PlacedMesh,
        search: &Search,
        mut limit: f32,
        visit_triangle: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        let header = mesh_header(self.pool(), placed.mesh);
        let nodes = &self.stage.scene.geometry.nodes[header.first_node as usize..];
        let path =
            path_in_mesh(header, placed, &search.polygons.start, search.delta, search.aspect);
        if header.columns == 0 {
            // In a small mesh a culler would cost more than it spares. Nodes are numbered depth first.
            let is_far_down = |&child: &u32| (BRANCHES as u32..LEAF).contains(&child);
            if search.volume.is_point() || !nodes[0].children.iter().any(is_far_down) {
                return self.traverse(nodes, (&path, &NoCuller), limit, visit_triangle);
            }
            let culler = VolumeCuller::in_mesh(search, header, placed);
            return self.traverse(nodes, (&path, &culler), limit, visit_triangle);
        }
        self.traverse(nodes, (&path, &NoCuller), limit, |patch| {
            for cell in 0..PATCH_SIDE * PATCH_SIDE {
                let (column, row) = cell_in_patch(header, patch, cell);
                if has_cell(header, column, row)
                    && entry_time(&path, &cell_bounds(self.pool(), placed.mesh, column, row))
                        <= limit
                {
                    let first = 2 * (row * header.columns + column);
                    visit_triangle(first);
                    limit = visit_triangle(first + 1);
                }
            }
            limit
        })
    }
}

impl Surroundings for View<'_> {
    #[inline]
    fn pool(&self) -> &[Triangle] {
        &self.stage.scene.geometry.pool
    }

    #[inline]
    fn field(&self) -> &LevelField {
        &self.stage.scene.geometry.field
    }

    #[inline]
    fn record(&self, entity: u32) -> &EntityRecord {
        self.stage.record(entity)
    }

    #[inline]
    fn placed(&self, entity: u32) -> (Float3, &Obb) {
        self.stage.placed(entity, self.rank)
    }

    #[inline]
    fn pressure(&self, entity: u32) -> u32 {
        self.stage.pressure(entity, self.rank)
    }

    #[inline]
    fn search(&self, search: &Search, mut visit: impl FnMut(Obstacle) -> f32) {
        let mut limit = first_limit(search);
        if search.wants_polygons && level_blocks(&self.sight) {
            let (geometry, facets) = (&self.stage.scene.geometry, self.stage.facets);
            let visit_slot = |slot: u32| visit(self.stored_obstacle(slot));
            limit = if search.volume.is_point() {
                self.visit_level(
                    search,
                    &LineCuller::new(geometry, facets, search),
                    limit,
                    visit_slot,
                )
            } else {
                self.visit_level(
                    search,
                    &PlaneCuller::new(geometry, facets, search),
                    limit,
                    visit_slot,
                )
            };
            limit = self.visit_field(search, limit, &mut visit);
        }
        self.visit_blockers(search, limit, |entity, limit| {
            self.visit_parts(entity, search, limit, &mut visit)
        });
    }

    #[inline]
    fn search_range<'a>(
        &'a self,
        (search, range): (&Search, &Range),
        mut limit: f32,
        visit: impl FnMut(&Candidate, &Separation, Option<Solid<'a>>) -> f32,
    ) {
        let mut packet = Packet::new(self, range, limit, visit);
        if search.wants_polygons && level_blocks(&self.sight) {
            let culler = VolumeCuller::new(search, self.stage.facets.size);
            limit = self.visit_level(
                search,
                &culler,
                limit,
                #[inline(always)]
                |slot| packet.add(self.stored_obstacle(slot), &self.pool()[slot as usize]),
            );
            limit =
                self.visit_field(search, limit, |one| packet.add(one, &entity_triangle(self, one)));
        }
        self.visit_blockers(
            search,
            limit,
            #[inline(always)]
            |entity, limit| {
                if is_met_as_polygons(&self.sight, self.record(entity).traits) {
                    let mut add = |one: Obstacle| packet.add(one, &entity_triangle(self, one));
                    return self.visit_polygons(entity, search, limit, &mut add);
                }
                let (position, obb) = self.placed(entity);
                let candidate =
                    candidate_of(Obstacle { entity, triangle: NONE }, Solid::Box(position, obb));
                let is_near = match limit > 0.0 {
                    true => entry_time(&search.boxes, &candidate.bounds) <= limit,
                    false => bounds_meet(&search.boxes.start, &candidate.bounds),
                };
                if is_near { packet.add_box(&candidate) } else { limit }
            },
        );
        packet.drain();
    }

    fn search_entity(&self, entity: u32, search: &Search, mut visit: impl FnMut(Obstacle) -> f32) {
        self.visit_parts(entity, search, first_limit(search), &mut visit);
    }

    fn pushed_within(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        let mut meet = |entity: u32| {
            let &EntityRecord { traits, push, .. } = self.record(entity);
            if is_pushed(&self.sight, entity, traits, push) {
                visit(entity);
            }
            true
        };
        match self.neighbours {
            Some(neighbours) => _ = neighbours.iter().all(|&entity| meet(entity)),
            None => {
                let culler = SummaryCuller::new(self.bvh, obstacle_interest(&self.sight, true));
                traverse_bounds(self.stage.simd, &self.bvh.nodes, (bounds, &culler), meet);
            }
        }
    }
}

#[inline]
fn first_limit(search: &Search) -> f32 {
    if search.delta == Float3::ZERO { 0.0 } else { 1.0 }
}
