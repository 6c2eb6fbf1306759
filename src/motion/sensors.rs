//! Sensors, which a line reports without being stopped: passable entities and triggers.
//! Twin: `shaders/motion/sensors.wgsl`.
//!
//! Neither changes a path, so they are looked for after a batch, in a BVH of their own. That keeps
//! a wide trigger range from making movers wait for each other.

use super::filter::{Sight, is_excluded, is_seen};
use crate::math::{Float3, HUGE, dot3, largest, max_norm, ulp_of};
use crate::records::{
    ACTIVATE_TRIGGER, EntityRecord, IGNORE_CONTENT, IGNORE_PASSENTS, IN_PASSABLE, MODEL, NONE,
    ON_PASSABLE, Obb, PASSABLE, SPRITE, TERRAIN, TRIGGER_EVENT, WORLD_LIMIT,
};
use crate::shapes::aabb::{
    Aabb, NO_BOUNDS, PADDING, Path, bounds_around, bounds_union, entry_time, inverse_direction,
    line_path,
};
use crate::shapes::ellipsoid_triangle::nearest_on_edge;
use crate::shapes::obb::{half_sizes, obb_bounds, to_local};

/// Further than any point of the range is from any hull.
const ENDLESS: f32 = 16.0 * WORLD_LIMIT;

/// The sensors as one request sees them: after the moves with a lower rank, before the others.
pub trait Sensors {
    /// Visits at least every sensor whose [`sensor_bounds`] the path enters, with its place. Each
    /// visit returns the index from which passable entities are no longer wanted as content.
    fn along(&self, path: &Path, visit: impl FnMut(u32, &EntityRecord, Float3, &Obb) -> u32);
}

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub start: Float3,
    pub delta: Float3,
    /// The trigger range of the entity that moves or traces.
    pub range: f32,
}

/// The first passable entity on a line.
#[derive(Clone, Copy, Debug)]
pub struct Passable {
    /// [`IN_PASSABLE`], [`ON_PASSABLE`] or zero.
    pub status: u32,
    pub entity: u32,
    /// When the line enters the entity; negative if it starts inside.
    time: f32,
}

/// An AABB that holds a sensor whose hull stays within `hull` while its origin goes to `landing`.
pub fn sensor_bounds(entity: &EntityRecord, hull: &Aabb, landing: Float3) -> Aabb {
    let mut bounds = NO_BOUNDS;
    if entity.traits & PASSABLE != 0 {
        bounds = content_bounds(entity.traits, hull);
    }
    if entity.traits & TRIGGER_EVENT != 0 {
        bounds = bounds_union(&bounds, &trigger_bounds(entity.position, entity.trigger_range));
        bounds = bounds_union(&bounds, &trigger_bounds(landing, entity.trigger_range));
    }
    bounds
}

fn content_bounds(traits: u32, hull: &Aabb) -> Aabb {
    if traits & TERRAIN == 0 { *hull } else { bounds_around(Float3::ZERO, Float3::ZERO, ENDLESS) }
}

fn trigger_bounds(origin: Float3, range: f32) -> Aabb {
    bounds_around(origin, Float3::splat(range), PADDING * ulp_of(max_norm(origin) + range))
}

/// Calls `trigger` for each entity that the line sets off.
#[inline]
pub fn sense(
    sensors: &impl Sensors,
    sight: &Sight,
    line: &Line,
    up: Float3,
    mut trigger: impl FnMut(u32),
) -> Passable {
    let activates = sight.mode & ACTIVATE_TRIGGER != 0;
    let thin = line_path(line.start, line.delta, 0.0);
    let wide = if activates { line_path(line.start, line.delta, line.range) } else { thin };
    let mut first = Passable { status: 0, entity: 0, time: HUGE };
    sensors.along(&wide, |entity, record, position, obb| {
        let traits = record.traits;
        if is_content(sight, entity, traits)
            && entry_time(&thin, &content_bounds(traits, &obb_bounds(obb, position))) <= 1.0
        {
            let down = if traits & TERRAIN != 0 { up * ENDLESS } else { Float3::ZERO };
            let time = time_into_box(line, position, obb, down);
            if time <= 1.0 && (time < first.time || (time == first.time && entity < first.entity)) {
                let status = if time < 0.0 { IN_PASSABLE } else { ON_PASSABLE };
                first = Passable { status, entity, time };
            }
        }
        if activates
            && traits & TRIGGER_EVENT != 0
            && is_seen(sight, entity, traits)
            && entry_time(&wide, &trigger_bounds(position, record.trigger_range)) <= 1.0
            && comes_within(line, position, record.trigger_range)
        {
            trigger(entity);
        }
        if first.status == IN_PASSABLE { first.entity } else { NONE }
    });
    first
}

pub fn is_content(sight: &Sight, entity: u32, traits: u32) -> bool {
    traits & PASSABLE != 0
        && sight.mode & IGNORE_CONTENT == 0
        && (sight.mode & IGNORE_PASSENTS == 0 || traits & (MODEL | SPRITE) == 0)
        && !is_excluded(sight, entity, traits)
}

/// When the line enters a box whose low sides are moved out by `down`, or −1 if it starts inside.
fn time_into_box(line: &Line, position: Float3, obb: &Obb, down: Float3) -> f32 {
    let start = to_local(obb, (line.start - position) - obb.offset);
    let inside = Aabb { low: -half_sizes(obb) - down, high: half_sizes(obb) };
    if largest((inside.low - start).max(start - inside.high)) <= 0.0 {
        return -1.0;
    }
    let inv_dir = inverse_direction(to_local(obb, line.delta));
    entry_time(&Path { start: Aabb { low: start, high: start }, inv_dir }, &inside)
}

fn comes_within(line: &Line, origin: Float3, range: f32) -> bool {
    let start = line.start - origin;
    let nearest = nearest_on_edge(start, start + line.delta);
    dot3(nearest, nearest) <= (range + line.range) * (range + line.range)
}
