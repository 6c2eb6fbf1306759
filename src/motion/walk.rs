//! A whole walk: out of any overlap, then stride by stride. Twin: `shaders/motion/walk.wgsl`.

use super::escape::{Escape, begin_escape, end_push, must_push, push_course};
use super::footing::{Feeler, Footing, NO_FOOTING, find_footing};
use super::gait::{Gait, gait_of};
use super::glide::{Course, Halt, glide};
use super::journey::{Journey, Mark, end_journey, mark_of};
use super::obstacle::Surroundings;
use super::overlap::{NO_OVERLAPS, Overlaps, Shortlist, glide_radius, survey};
use super::stride::{
    DONE, PAUSE, START, Walker, begin_walker, feels_toward, next_stage, stage_course,
};
use super::sweep::contact_with;
use crate::math::{Float3, length3, max, smallest};
use crate::records::{EntityRecord, GROUNDED, Obb, Outcome, Rules, Triangle, WalkRecord};
use crate::shapes::bounds::Bounds;
use crate::shapes::bulk::roaming_bounds;
use crate::shapes::ellipsoid::{Ellipsoid, ellipsoid_in};
use crate::shapes::obb::half_sizes;

/// Bounds that hold the entity throughout the walk and all its probes, whatever it meets.
pub fn walk_reach(
    pool: &[Triangle],
    entity: &EntityRecord,
    request: &WalkRecord,
    rules: &Rules,
) -> Bounds {
    let obb: &Obb = &entity.obb;
    let gait: Gait = gait_of(obb, request, rules);
    let push: f32 = rules.push_out * smallest(half_sizes(obb));
    let aside: f32 = max(push, gait.leeway) + 0.5 * gait.fall;
    // Each of the many glides rounds, at a float step that the fall may have raised.
    let rounding: f32 =
        glide_radius(obb, entity.position + gait.wish - gait.up * gait.max_drop, Float3::ZERO)
            + glide_radius(obb, entity.position, Float3::ZERO);
    let radius: f32 = glide_radius(obb, entity.position, gait.wish) + (aside + 4.0 * rounding);
    let height: f32 = 0.5 * (gait.max_rise + gait.max_drop);
    let shift: Float3 = gait.wish * 0.5 + gait.up * (0.5 * (gait.max_rise - gait.max_drop));
    roaming_bounds(pool, entity, obb, shift, Float3::splat(radius) + gait.up * height)
}

pub fn run_walk(
    world: &impl Surroundings,
    obb: &Obb,
    request: &WalkRecord,
    rules: &Rules,
    journey: &mut Journey,
) -> Outcome {
    let hull: Ellipsoid = ellipsoid_in(obb);
    let gait: Gait = gait_of(obb, request, rules);
    let origin: Float3 = journey.position;
    let mut escape: Escape = begin_escape(rules.push_out * hull.radius, true);
    let mut walker: Walker = begin_walker(&hull, &gait);
    let mut shortlist: Shortlist = Shortlist::default();
    let mut overlaps: Overlaps = NO_OVERLAPS;
    let mut halt: Halt = Halt::default();
    loop {
        let start: Mark = mark_of(journey);
        let position: Float3 = start.position;
        let mut is_pushed: bool = false;
        if walker.stage == START || walker.stage == PAUSE {
            let drop: Float3 = gait.up * -gait.usual_drop;
            overlaps = survey(world, &hull, position, walker.wish, drop, &mut shortlist);
            is_pushed = must_push(&mut escape, &overlaps);
        }
        if walker.stage == START {
            walker.leeway = max(gait.leeway - length3(position - origin), 0.0);
        }
        if !is_pushed {
            let toward: Float3 = feels_toward(&walker, &gait, &halt);
            let mut footing: Footing = NO_FOOTING;
            if toward != Float3::ZERO {
                let feeler: Feeler = Feeler { position, toward, up: gait.up, min_z: gait.min_z };
                footing = find_footing(world, &hull, &shortlist, &feeler);
            }
            next_stage(&mut walker, &gait, journey, &halt, &footing);
            if walker.stage == DONE {
                break;
            }
            if walker.stage == PAUSE {
                // Like strides round alike, which would add up to sinking into a slope.
                escape = begin_escape(escape.allowed, false);
                continue;
            }
        }
        shortlist.complete &= !is_pushed && !walker.has_strayed;
        let course: Course = if is_pushed {
            push_course(&escape, &overlaps)
        } else {
            stage_course(&walker, &gait, journey, &overlaps)
        };
        halt = glide(world, &hull, &shortlist, &course, journey);
        if is_pushed {
            end_push(&mut escape, journey, &start);
        }
    }

    let Footing { is_walkable, obstacle, point, normal, .. }: Footing = walker.ground;
    let outcome: Outcome =
        end_journey(journey, if is_walkable { GROUNDED } else { 0 }, Float3::ZERO);
    if is_walkable {
        journey.contacts.push(contact_with(obstacle, point, normal));
    }
    outcome
}
