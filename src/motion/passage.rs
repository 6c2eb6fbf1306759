//! Finds the entities that a mover went through, for their push events.
//! Twin: `shaders/motion/passage.wgsl`.

use super::obstacle::Surroundings;
use super::sweep::{NO_IMPACT, contact_at, leg_search, sweep_each, traced_leg};
use crate::math::{Float3, HUGE, flush3};
use crate::records::{ContactRecord, Obb};
use crate::shapes::aabb::{NO_BOUNDS, bounds_union};
use crate::shapes::ellipsoid::ellipsoid_in;
use crate::shapes::obb::obb_bounds;

/// Reports the first contact with each entity that the hull pushes on its way along the trail.
pub fn find_passages(
    world: &impl Surroundings,
    obb: &Obb,
    trail: &[Float3],
    mut report: impl FnMut(ContactRecord),
) {
    let hull = ellipsoid_in(obb);
    let mut bounds = NO_BOUNDS;
    for &waypoint in trail {
        bounds = bounds_union(&bounds, &obb_bounds(obb, waypoint));
    }
    world.pushed_within(&bounds, |entity| {
        for end in 1..trail.len() {
            let leg = traced_leg(obb, trail[end - 1], flush3(trail[end] - trail[end - 1]));
            let search = leg_search(&hull, &leg);
            let mut impact = NO_IMPACT;
            world.search_entity(
                entity,
                &search,
                sweep_each(world, &hull, &leg, &search, &mut impact),
            );
            if impact.time != HUGE {
                report(contact_at(world, &hull, &leg, &impact));
                break;
            }
        }
    });
}
