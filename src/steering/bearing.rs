//! Where an actor would go if it were alone. Twin: `shaders/steering/bearing.wgsl`.

use super::flow::{field_of_goal, find_node, rows_from};
use crate::math::{
    Float3, HUGE, TINY, dot3, flatten, float3, flush, flush3, from_z_up, length3, max, max_norm,
    min, normalize3, to_z_up, whole_number,
};
use crate::records::{
    Bearing, CLEARANCE, CLEARANCE_UNIT, HAS_HEADING, IS_AT_GOAL, IS_ROUGH, NONE, Row, Rules,
    SteerRecord, Triangle,
};

/// The share of a cell that a step may take for each cell of clearance, so that it passes no drop-off
/// unseen, even along a diagonal.
const SAFE_STRIDE: f32 = 0.5;

#[inline]
pub fn full_stride(request: &SteerRecord) -> f32 {
    flush(request.speed * request.seconds)
}

#[inline]
pub fn take_bearing(
    pool: &[Triangle],
    rules: &Rules,
    request: &SteerRecord,
    position: Float3,
) -> Bearing {
    if request.goal != NONE {
        let field = rows_from(pool, field_of_goal(pool, rules.goals, request.goal));
        return Bearing {
            goal: request.goal,
            ..bearing_in(field, position, rules.up, full_stride(request))
        };
    }
    let heading = flush3(normalize3(flatten(request.toward, rules.up)));
    let flags = if max_norm(heading) > 0.0 { HAS_HEADING } else { 0 };
    Bearing { heading, flags, goal: NONE, stride: full_stride(request), ..Bearing::default() }
}

#[inline]
pub fn bearing_in(field: &[Row], position: Float3, up: Float3, stride: f32) -> Bearing {
    let (cell, here) = (field[0].vector.x, to_z_up(position, up));
    let node = find_node(field, here);
    if node.flags == 0 {
        return Bearing::default();
    }
    let to_lead = |from: Float3| flush3(float3(node.lead.x - from.x, node.lead.y - from.y, 0.0));
    let distance = length3(to_lead(here));
    let way_left = flush(max((node.lead.z - length3(to_lead(node.position))) + distance, 0.0));
    let is_at_goal = way_left < cell;
    let clearance =
        SAFE_STRIDE * cell * max(whole_number((node.flags & CLEARANCE) / CLEARANCE_UNIT), 1.0);
    let safe = if node.flags & CLEARANCE == CLEARANCE { HUGE } else { clearance };
    let is_rough = node.flags & IS_ROUGH != 0 && !is_at_goal;
    let aim = if is_rough {
        onto_line(to_lead(node.position), to_lead(node.position) - to_lead(here), cell)
    } else {
        to_lead(here)
    };
    let stride = min(min(stride, safe), if is_rough { length3(aim) } else { max(distance, cell) });
    let length = if is_at_goal { max(distance, stride) } else { length3(aim) };
    Bearing {
        heading: flush3(from_z_up(aim * (1.0 / max(length, TINY)), up)),
        way_left,
        to_node: flush3(node.position - here),
        flags: node.flags | HAS_HEADING | if is_at_goal { IS_AT_GOAL } else { 0 },
        stride,
        ..Bearing::default()
    }
}

/// The way to a point of the `line` from a node through its waypoint, for an actor at `place`, which
/// counts from the node. Near the line that point lies ahead, and from further aside it is the nearest.
#[inline]
fn onto_line(line: Float3, place: Float3, cell: f32) -> Float3 {
    let along = normalize3(line);
    let done = flush(dot3(place, along));
    let ahead = max(cell - 4.0 * length3(flush3(place - along * done)), 0.0);
    flush3(along * max(done + ahead, 0.0) - place)
}
