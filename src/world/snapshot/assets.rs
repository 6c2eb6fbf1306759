//! Reads meshes and flow fields back from the pool as a snapshot holds them, and prepares them again.

use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::format::{Point, SavedAsset, SavedNode, decode, encode};
use crate::Fault;
use crate::limits::{MAX_CONVEX_FACES, MAX_DISPLACEMENT, MAX_NAV_CELLS, MIN_SCALE};
use crate::math::{Float3, HUGE, float3};
use crate::navigation::field::{FieldHeader, flow_field, read_flow_field};
use crate::records::{
    CLEARANCE, CLEARANCE_UNIT, IS_ROUGH, LEADS_TO_GOAL, Row, Triangle, WAY_IS_BARRED, WORLD_LIMIT,
};
use crate::scene::bvh::bounds_of_points;
use crate::scene::polyhedron::Polyhedron;
use crate::scene::prepared::{Prepared, plain_cell, stored_heights, triangle_record};
use crate::shapes::aabb::{Aabb, bounds_union};
use crate::shapes::mesh::mesh_header;
use crate::steering::flow::FlowNode;
use crate::world::{Heights, check};

/// An encoded [`SavedAsset`].
#[derive(Clone)]
pub struct Asset {
    pub(super) checksum: u64,
    pub(super) bytes: Arc<[u8]>,
}

pub enum Role {
    /// With the bounds of its frames.
    Mesh(Vec<Aabb>),
    Convex,
    FlowField,
}

impl Asset {
    /// `slots` are those of a mesh or a height field, from its header on.
    pub fn of_mesh(slots: &[Triangle], frames: &[Aabb]) -> Self {
        let header = mesh_header(slots, 0);
        if header.columns > 0 {
            let (heights, width) = (stored_heights(slots).to_vec(), header.columns + 1);
            return Self::of(&match plain_cell(header) {
                Some(cell) => SavedAsset::Heights { heights, width, cell },
                None => {
                    SavedAsset::Grid { heights, width, cell: header.cell, corner: header.corner }
                }
            });
        }
        let solid = |&Triangle { a, b, c, .. }: &Triangle| {
            (a.x != HUGE).then(|| [a, b, c].map(Float3::to_array))
        };
        Self::of(&SavedAsset::Mesh {
            triangles: slots[1..].iter().map(solid).collect(),
            frames: frames
                .iter()
                .map(|frame| [frame.low, frame.high].map(Float3::to_array))
                .collect(),
        })
    }

    pub fn of_convex(Polyhedron { vertices, faces }: &Polyhedron) -> Self {
        let vertices = vertices.iter().map(|vertex| vertex.to_array()).collect();
        Self::of(&SavedAsset::Convex { vertices, faces: faces.clone() })
    }

    pub fn of_flow_field(slots: &[Triangle]) -> Self {
        let (FieldHeader { cell, headroom, step_height, min_z }, nodes) =
            read_flow_field(bytemuck::cast_slice(slots));
        let saved = |FlowNode { position, flags, lead }: FlowNode| SavedNode {
            position: position.to_array(),
            waypoint: [lead.x, lead.y],
            way_left: lead.z,
            drop_offs: flags as u8,
            clearance: ((flags & CLEARANCE) / CLEARANCE_UNIT) as u8,
            is_barred: flags & WAY_IS_BARRED != 0,
            is_rough: flags & IS_ROUGH != 0,
        };
        let nodes = nodes.map(saved).collect();
        Self::of(&SavedAsset::FlowField { cell, headroom, step_height, min_up: min_z, nodes })
    }

    fn of(saved: &SavedAsset) -> Self {
        let bytes: Arc<[u8]> = encode(saved).into();
        Self { checksum: xxh3_64(&bytes), bytes }
    }

    /// Checks it like any other input, since anyone can seal bytes with a checksum.
    pub(super) fn prepare(&self, up: Float3) -> Result<(Prepared, Role), Fault> {
        match decode(&self.bytes)? {
            SavedAsset::Mesh { triangles, frames } => prepare_mesh(&triangles, &frames),
            SavedAsset::Heights { heights, width, cell } => {
                prepare_heights(&heights, width, [cell; 2], [0.0; 2], up)
            }
            SavedAsset::Grid { heights, width, cell, corner } => {
                prepare_heights(&heights, width, cell, corner, up)
            }
            SavedAsset::Convex { vertices, faces } => {
                let vertices = vertices.into_iter().map(Into::into).collect();
                Ok((prepare_convex(&Polyhedron { vertices, faces })?, Role::Convex))
            }
            SavedAsset::FlowField { cell, headroom, step_height, min_up, nodes } => {
                let header = FieldHeader {
                    cell: check::number("cell", cell, MIN_SCALE..=MAX_DISPLACEMENT)?,
                    headroom: check::number("headroom", headroom, 0.0..=MAX_DISPLACEMENT)?,
                    step_height: check::number("step_height", step_height, 0.0..=WORLD_LIMIT)?,
                    min_z: check::slope(min_up)?,
                };
                check::count("cells", nodes.len(), MAX_NAV_CELLS)?;
                let nodes: Vec<FlowNode> = nodes.iter().map(flow_node).collect::<Result<_, _>>()?;
                Ok((flow_field(header, nodes.iter().copied()), Role::FlowField))
            }
        }
    }
}

fn prepare_mesh(
    saved: &[Option<[Point; 3]>],
    frames: &[[Point; 2]],
) -> Result<(Prepared, Role), Fault> {
    let frame = |&[low, high]: &[Point; 2]| check::corners(low.into(), high.into());
    let frames: Vec<Aabb> = frames.iter().map(frame).collect::<Result<_, _>>()?;
    let bounds = *frames.first().ok_or(Fault::Damaged)?;
    let (mut triangles, mut passable): (Vec<Triangle>, Vec<Range<usize>>) = Default::default();
    for (index, corners) in saved.iter().enumerate() {
        let Some(corners) = corners else {
            passable.push(index..index + 1);
            triangles.push(Triangle::default());
            continue;
        };
        let [a, b, c] = corners.map(|corner| check::point("a corner", corner.into()));
        let corners = [a?, b?, c?];
        if bounds_union(&bounds, &bounds_of_points(corners.into_iter())) != bounds {
            return Err(Fault::Damaged);
        }
        triangles.push(triangle_record(corners));
    }
    Ok((Prepared::mesh(triangles, &passable, &bounds), Role::Mesh(frames)))
}

fn prepare_heights(
    heights: &[f32],
    width: u32,
    cell: [f32; 2],
    corner: [f32; 2],
    up: Float3,
) -> Result<(Prepared, Role), Fault> {
    let rows: Vec<&[f32]> = heights.chunks(width.max(1) as usize).collect();
    let prepared = Heights::checked(&rows, cell, corner)?.prepared(up);
    let frames = vec![prepared.nodes[0].bounds()];
    Ok((prepared, Role::Mesh(frames)))
}

fn prepare_convex(polyhedron: &Polyhedron) -> Result<Prepared, Fault> {
    let Polyhedron { vertices, faces } = polyhedron;
    let is_face = |face: &Vec<u32>| {
        (3..=MAX_CONVEX_FACES).contains(&face.len())
            && face.iter().all(|&vertex| (vertex as usize) < vertices.len())
    };
    vertices.iter().try_for_each(|vertex| check::point("a point", vertex.as_vec3()).map(drop))?;
    if !(4..=MAX_CONVEX_FACES).contains(&faces.len()) || !faces.iter().all(is_face) {
        return Err(Fault::Damaged);
    }
    // A side or a face of no size has no direction.
    let prepared = Prepared::convex(polyhedron);
    let is_finite = |row: &Row| row.vector.to_array().into_iter().all(f32::is_finite);
    if bytemuck::cast_slice(&prepared.slots).iter().all(is_finite) {
        Ok(prepared)
    } else {
        Err(Fault::Damaged)
    }
}

fn flow_node(node: &SavedNode) -> Result<FlowNode, Fault> {
    let lead = float3(node.waypoint[0], node.waypoint[1], node.way_left);
    Ok(FlowNode {
        position: check::point("a node", node.position.into())?,
        flags: LEADS_TO_GOAL
            | u32::from(node.drop_offs)
            | ((u32::from(node.clearance) * CLEARANCE_UNIT) & CLEARANCE)
            | (u32::from(node.is_barred) * WAY_IS_BARRED)
            | (u32::from(node.is_rough) * IS_ROUGH),
        lead: check::displacement("a way", lead.to_array().into())?,
    })
}
