//! The overlap test of a rotation: what keeps a hull from taking a new pose.
//! Twin: `shaders/motion/conflict.wgsl`.

use super::obstacle::{
    Candidate, Range, Search, Solid, Surroundings, comes_first, search_around, separation_from,
};
use super::penetration::{AllowedPenetration, GRAZE, sunk_depth};
use super::sweep::{Impact, NO_IMPACT, contact_at, traced_leg};
use super::trace::trace_ray;
use crate::math::{Float3, dot3, flush3, length3, max, max_norm};
use crate::records::{CONTACT_COUNT, ContactRecord};
use crate::shapes::aabb::PADDING;
use crate::shapes::cylinder::only_spins;
use crate::shapes::ellipsoid::{Ellipsoid, normal_to_round};
use crate::shapes::obb::{obb_thickness, obb_ulp};
use crate::shapes::separation::{PARALLEL, Separation, TOUCHING};

/// The ULPs by which a new pose may sink in. That is less than a move's graze, since the moves that
/// follow round too.
const TURNING_GRAZE: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Conflict {
    pub contact: ContactRecord,
    /// How far the entity must go along the contact's normal to be clear. Zero if nothing is wrong.
    pub clearance: f32,
}

/// The polygon that the centre would cross, or else the worst of the overlaps that would deepen.
/// `allowance` is that of the pose `before`.
pub fn find_conflict(
    world: &impl Surroundings,
    before: &Ellipsoid,
    after: &Ellipsoid,
    position: Float3,
    allowance: &AllowedPenetration,
) -> Conflict {
    let leg = traced_leg(after.obb, position, Float3::ZERO);
    let swing = flush3(after.obb.offset - before.obb.offset);
    let crossing = trace_ray(world, position + before.obb.offset, swing, false);
    if crossing.status & CONTACT_COUNT != 0 {
        let ContactRecord { point, normal, .. } = crossing.contact;
        let beyond = max(dot3((point - position) - after.obb.offset, normal), 0.0);
        let depth = beyond + length3(normal_to_round(after, normal));
        return Conflict { contact: crossing.contact, clearance: depth + TOUCHING * leg.ulp };
    }

    let allowance = AllowedPenetration {
        only_buried: true,
        polygon_height: allowance.polygon_height + dot3(swing, allowance.polygon_normal),
        ..*allowance
    };
    let spread = Float3::splat(PADDING * leg.ulp);
    let search = Search {
        wants_polygons: !(after.is_sphere || only_spins(before.obb, after.obb))
            || max_norm(swing) > 0.0,
        ..search_around(after, position + after.obb.offset, spread)
    };
    let own_ulp = obb_ulp(after.obb, Float3::ZERO);
    let mut worst = NO_IMPACT;
    let mut worst_share: f32 = 0.0;
    world.search_range((&search, &Range::at(after, position)), 0.0, |candidate, &apart, _| {
        let (Candidate { obstacle, solid, .. }, ulp) = (*candidate, max(leg.ulp, candidate.ulp));
        let Separation { normal, gap, .. } = apart;
        if -gap > tolerated_depth(&allowance, solid, &apart, ulp, own_ulp)
            && gap < separation_from(before, solid, position, before.obb.offset, ulp).gap
        {
            // By its share, a face is deeper than any of its seams.
            let is_box = matches!(solid, Solid::Box(..));
            let share =
                -gap / if is_box { obb_thickness(after.obb, normal) } else { apart.thickness };
            if share > worst_share
                || (share == worst_share && comes_first(obstacle, worst.obstacle))
            {
                let point = after.obb.offset + apart.nearest;
                worst = Impact { time: 0.0, obstacle, normal, gap, point, ulp, ..NO_IMPACT };
                worst_share = share;
            }
        }
        0.0
    });
    if worst_share == 0.0 {
        return Conflict::default();
    }
    let contact = contact_at(world, after, &leg, &worst);
    Conflict { contact, clearance: TOUCHING * worst.ulp - worst.gap }
}

/// A graze, or as much as the hull is already sunk into the surface that the obstacle is part of.
/// Both at once would let it sink by a graze at every rotation. `own_ulp` is the ULP of its size.
fn tolerated_depth(
    allowance: &AllowedPenetration,
    solid: Solid,
    apart: &Separation,
    ulp: f32,
    own_ulp: f32,
) -> f32 {
    let sunk: f32 = match solid {
        Solid::Triangle(_) => sunk_depth(allowance, apart, ulp),
        Solid::Box(..) if dot3(apart.normal, allowance.box_normal) > PARALLEL => {
            allowance.box_depth
        }
        Solid::Box(..) => 0.0,
    };
    max(TURNING_GRAZE * ulp, sunk + GRAZE * own_ulp)
}
