//! Lays out flow fields and the table of goals as `records/steering.rs` describes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::math::{Float3, float3};
use crate::records::{FIRST_GOAL_ROW, FIRST_TILE_ROW, NODE_ROWS, Row, TILE_SIDE};
use crate::scene::prepared::Prepared;
use crate::steering::flow::{FlowNode, cell_number, node_row, tile_hash, tile_key};

const LAYER_ROWS: u32 = NODE_ROWS * TILE_SIDE * TILE_SIDE;

/// What a flow field says of the walker that it is for.
#[derive(Clone, Copy)]
pub struct FieldHeader {
    pub cell: f32,
    /// How far below an actor its node may be.
    pub headroom: f32,
    pub step_height: f32,
    pub min_z: f32,
}

pub fn flow_field(header: FieldHeader, nodes: impl Iterator<Item = FlowNode> + Clone) -> Prepared {
    let inverse_cell = 1.0 / header.cell;
    let cell_of = |node: &FlowNode| {
        [node.position.x, node.position.y].map(|at| cell_number(at, inverse_cell))
    };

    // Each layer has a cell of its tile, and a bit for each cell that is taken.
    let mut layers: Vec<([u32; 2], u64)> = Vec::new();
    let mut of_tile: FxHashMap<[u32; 2], SmallVec<[u32; 4]>> = FxHashMap::default();
    let layer_for = |node: FlowNode| -> u32 {
        let [x, y] = cell_of(&node);
        let (own, bit) = (
            of_tile.entry([x / TILE_SIDE, y / TILE_SIDE]).or_default(),
            1 << (node_row(x, y) / NODE_ROWS),
        );
        let layer =
            own.iter().copied().find(|&layer| layers[layer as usize].1 & bit == 0).unwrap_or_else(
                || {
                    own.push(layers.len() as u32);
                    layers.push(([x, y], 0));
                    layers.len() as u32 - 1
                },
            );
        layers[layer as usize].1 |= bit;
        layer
    };
    let homes: Vec<u32> = nodes.clone().map(layer_for).collect();

    let mask = (2 * layers.len() as u32).next_power_of_two() - 1;
    let first_row = |layer: u32| FIRST_TILE_ROW + mask + 1 + layer * LAYER_ROWS;
    Prepared::of_rows(first_row(layers.len() as u32) as usize, |rows| {
        rows[0].vector = float3(header.cell, inverse_cell, header.headroom);
        rows[1] = Row { vector: float3(header.step_height, header.min_z, 0.0), word: mask };
        for (&([x, y], _), layer) in layers.iter().zip(0..) {
            let mut place = tile_hash(x, y) & mask;
            while rows[(FIRST_TILE_ROW + place) as usize].word != 0 {
                place = (place + 1) & mask;
            }
            rows[(FIRST_TILE_ROW + place) as usize] =
                Row { vector: tile_key(x, y), word: first_row(layer) };
        }
        for (node, layer) in nodes.zip(homes) {
            let [x, y] = cell_of(&node);
            let row = (first_row(layer) + node_row(x, y)) as usize;
            rows[row] = Row { vector: node.position, word: node.flags };
            rows[row + 1].vector = node.lead;
        }
    })
}

/// What [`flow_field`] was given, with the nodes in an order from which it makes the same rows.
pub fn read_flow_field(rows: &[Row]) -> (FieldHeader, impl Iterator<Item = FlowNode>) {
    let (sizes, gait) = (rows[0].vector, rows[1].vector);
    let header =
        FieldHeader { cell: sizes.x, headroom: sizes.z, step_height: gait.x, min_z: gait.y };
    let layers = &rows[(FIRST_TILE_ROW + rows[1].word + 1) as usize..];
    let node = |rows: &[Row]| FlowNode {
        position: rows[0].vector,
        flags: rows[0].word,
        lead: rows[1].vector,
    };
    (header, layers.chunks_exact(NODE_ROWS as usize).map(node).filter(|node| node.flags != 0))
}

/// `fields` has the slot of each goal's flow field.
pub fn goal_table(fields: impl ExactSizeIterator<Item = u32>) -> Prepared {
    Prepared::of_rows(FIRST_GOAL_ROW as usize + fields.len(), |rows| {
        rows[1].word = fields.len() as u32;
        for (row, word) in rows[FIRST_GOAL_ROW as usize..].iter_mut().zip(fields) {
            *row = Row { vector: Float3::ZERO, word };
        }
    })
}
