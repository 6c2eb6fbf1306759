//! Reads the flow fields that `records/steering.rs` lays out. Twin: `shaders/steering/flow.wgsl`.

use crate::math::{Float3, HUGE, ROUNDER, float3, flush3, max, min, whole_number};
use crate::motion::mover::rank_of;
use crate::records::{
    FIRST_GOAL_ROW, FIRST_TILE_ROW, NODE_ROWS, NONE, Row, TILE_SIDE, Triangle, WAY_IS_BARRED,
};

/// Cells are counted exactly up to this far from zero.
const FURTHEST_CELL: f32 = 4_000_000.0;

/// In cells. No wall fits between an actor and a node that is nearer than this.
const NODE_REACH: f32 = 1.25;

/// In cells. An actor that is further above or below its cell's node may be across a step from it.
const SAME_LEVEL: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlowNode {
    /// Where the hull's origin rests.
    pub position: Float3,
    pub flags: u32,
    /// The x and y to head for from anywhere in its cell, and the length of its own way.
    pub lead: Float3,
}

/// The place of a goal's flow field in the pool, or [`NONE`]. `table` is that of the goals.
#[inline]
pub fn field_of_goal(pool: &[Triangle], table: u32, goal: u32) -> u32 {
    if table == NONE || goal >= rows_from(pool, table)[1].word {
        return NONE;
    }
    rows_from(pool, table)[(FIRST_GOAL_ROW + goal) as usize].word
}

#[inline]
pub fn rows_from(pool: &[Triangle], slot: u32) -> &[Row] {
    bytemuck::cast_slice(&pool[slot as usize..])
}

/// Cells have their middles at whole multiples of their size, and are numbered from 2²² at zero.
#[inline]
pub fn cell_number(coordinate: f32, inverse_cell: f32) -> u32 {
    (min(max(coordinate * inverse_cell, -FURTHEST_CELL), FURTHEST_CELL) + ROUNDER).to_bits()
        & 0x7f_ffff
}

/// The key of the tile that has this cell.
#[inline]
pub fn tile_key(x: u32, y: u32) -> Float3 {
    float3(whole_number(x / TILE_SIDE), whole_number(y / TILE_SIDE), 0.0)
}

#[inline]
pub fn tile_hash(x: u32, y: u32) -> u32 {
    rank_of(x / TILE_SIDE, y / TILE_SIDE)
}

/// The row of a cell's node, counted from the first of its layer.
#[inline]
pub fn node_row(x: u32, y: u32) -> u32 {
    NODE_ROWS * (y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE)
}

/// The node of the actor's own cell, if that is level with it and has an open way. Else it is the
/// nearest of those around, where height counts for more the further aside a node is. Its flags are
/// zero if there is none.
#[inline]
pub fn find_node(field: &[Row], position: Float3) -> FlowNode {
    let Float3 { x: cell, y: inverse_cell, z: headroom } = field[0].vector;
    let (own_x, own_y) =
        (cell_number(position.x, inverse_cell), cell_number(position.y, inverse_cell));
    let climb = max(field[1].vector.x, cell);
    let (mut best, mut least) = (FlowNode::default(), HUGE);
    // The fifth of nine is the actor's own cell.
    for around in 4..13 {
        let (x, y) = (own_x + around % 3 - 1, own_y + around / 3 % 3 - 1);
        let mut place = tile_hash(x, y);
        loop {
            let tile = field[(FIRST_TILE_ROW + (place & field[1].word)) as usize];
            if tile.word == 0 {
                break;
            }
            place = place.wrapping_add(1);
            if tile.vector != tile_key(x, y) {
                continue;
            }
            let row = (tile.word + node_row(x, y)) as usize;
            let (flags, apart) =
                (field[row].word, flush3((field[row].vector - position) * inverse_cell));
            let aside = apart.x * apart.x + apart.y * apart.y;
            let score = (aside + (0.25 + 16.0 * aside) * (apart.z * apart.z))
                + if flags & WAY_IS_BARRED != 0 { 1024.0 } else { 0.0 };
            let is_near = around == 4 || aside <= NODE_REACH * NODE_REACH;
            let is_in_reach = -headroom <= apart.z * cell && apart.z * cell <= climb;
            if flags != 0 && is_near && is_in_reach && score < least {
                (best, least) = (
                    FlowNode { position: field[row].vector, flags, lead: field[row + 1].vector },
                    score,
                );
            }
        }
        let is_level = (best.position.z - position.z).abs() <= SAME_LEVEL * cell;
        if around == 4 && best.flags != 0 && best.flags & WAY_IS_BARRED == 0 && is_level {
            break;
        }
    }
    best
}
