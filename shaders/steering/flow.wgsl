// Reads the flow fields that `src/records/steering.rs` lays out. Twin: `src/steering/flow.rs`.
//
// Requires: pool_row, pool_word

const FURTHEST_CELL: f32 = 4000000.0;
const NODE_REACH: f32 = 1.25;
const SAME_LEVEL: f32 = 0.5;

struct FlowNode {
    position: vec3f,
    flags: u32,
    lead: vec3f,
}

fn field_of_goal(table: u32, goal: u32) -> u32 {
    if table == NONE || goal >= pool_word(table, 1u) {
        return NONE;
    }
    return pool_word(table, FIRST_GOAL_ROW + goal);
}

fn cell_number(coordinate: f32, inverse_cell: f32) -> u32 {
    return bitcast<u32>(min(max(coordinate * inverse_cell, -FURTHEST_CELL), FURTHEST_CELL) + ROUNDER) & 0x7fffffu;
}

fn tile_key(x: u32, y: u32) -> vec3f {
    return vec3f(whole_number(x / TILE_SIDE), whole_number(y / TILE_SIDE), 0.0);
}

fn tile_hash(x: u32, y: u32) -> u32 {
    return rank_of(x / TILE_SIDE, y / TILE_SIDE);
}

fn node_row(x: u32, y: u32) -> u32 {
    return NODE_ROWS * (y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE);
}

fn find_node(field: u32, position: vec3f) -> FlowNode {
    let cell = pool_row(field, 0u).x;
    let inverse_cell = pool_row(field, 0u).y;
    let headroom = pool_row(field, 0u).z;
    let own_x = cell_number(position.x, inverse_cell);
    let own_y = cell_number(position.y, inverse_cell);
    let mask = pool_word(field, 1u);
    let climb = max(pool_row(field, 1u).x, cell);
    var best = FlowNode();
    var least = HUGE;
    for (var around = 4u; around < 13u; around++) {
        let x = own_x + around % 3u - 1u;
        let y = own_y + around / 3u % 3u - 1u;
        // The count bounds the loop even if the pool is not what this batch was recorded for.
        for (var tries = 0u; tries <= mask; tries++) {
            let tile = FIRST_TILE_ROW + ((tile_hash(x, y) + tries) & mask);
            if pool_word(field, tile) == 0u {
                break;
            }
            if any(pool_row(field, tile) != tile_key(x, y)) {
                continue;
            }
            let row = pool_word(field, tile) + node_row(x, y);
            let flags = pool_word(field, row);
            let apart = flush3((pool_row(field, row) - position) * inverse_cell);
            let aside = apart.x * apart.x + apart.y * apart.y;
            let score = (aside + (0.25 + 16.0 * aside) * (apart.z * apart.z)) + select(0.0, 1024.0, (flags & WAY_IS_BARRED) != 0u);
            let is_near = around == 4u || aside <= NODE_REACH * NODE_REACH;
            let is_in_reach = -headroom <= apart.z * cell && apart.z * cell <= climb;
            if flags != 0u && is_near && is_in_reach && score < least {
                best = FlowNode(pool_row(field, row), flags, pool_row(field, row + 1u));
                least = score;
            }
        }
        let is_level = abs(best.position.z - position.z) <= SAME_LEVEL * cell;
        if around == 4u && best.flags != 0u && (best.flags & WAY_IS_BARRED) == 0u && is_level {
            break;
        }
    }
    return best;
}
