// The overlap test of a rotation: what keeps a hull from taking a new pose.
// Twin: `src/motion/conflict.rs`.
//
// Requires: begin_search, next_obstacle

const TURNING_GRAZE: f32 = 2.0;

struct Conflict {
    contact: ContactRecord,
    clearance: f32,
}

fn find_conflict(before: Ellipsoid, after: Ellipsoid, position: vec3f, allowance_before: AllowedPenetration) -> Conflict {
    let leg = traced_leg(after.obb, position, vec3f(0.0));
    let swing = flush3(after.obb.offset - before.obb.offset);
    let crossing = trace_ray(position + before.obb.offset, swing, false);
    if (crossing.status & CONTACT_COUNT) != 0u {
        let normal = crossing.contact.normal;
        let beyond = max(dot3((crossing.contact.point - position) - after.obb.offset, normal), 0.0);
        let depth = beyond + length3(normal_to_round(after, normal));
        return Conflict(crossing.contact, depth + TOUCHING * leg.ulp);
    }

    var allowance = allowance_before;
    allowance.only_buried = true;
    allowance.polygon_height += dot3(swing, allowance.polygon_normal);
    var search = search_around(after, position + after.obb.offset, vec3f(PADDING * leg.ulp));
    search.wants_polygons = !(after.is_sphere || only_spins(before.obb, after.obb)) || max_norm(swing) > 0.0;
    begin_search(search);
    let own_ulp = obb_ulp(after.obb, vec3f(0.0));
    var worst = NO_IMPACT;
    var worst_share = 0.0;
    loop {
        let obstacle = next_obstacle(0.0);
        if !is_obstacle(obstacle) {
            break;
        }
        let solid = solid_of(obstacle);
        let ulp = max(obb_ulp(after.obb, position), solid_ulp(solid));
        let apart = separation_from(after, solid, position, after.obb.offset, ulp);
        if -apart.gap > tolerated_depth(allowance, solid, apart, ulp, own_ulp)
            && apart.gap < separation_from(before, solid, position, before.obb.offset, ulp).gap
        {
            let share = divide(-apart.gap, select(apart.thickness, obb_thickness(after.obb, apart.normal), solid.is_box));
            if share > worst_share || (share == worst_share && comes_first(obstacle, worst.obstacle)) {
                worst = Impact(0.0, HUGE, obstacle, apart.normal, apart.gap, after.obb.offset + apart.nearest, ulp, false);
                worst_share = share;
            }
        }
    }
    if worst_share == 0.0 {
        return Conflict();
    }
    return Conflict(contact_at(after, leg, worst), TOUCHING * worst.ulp - worst.gap);
}

fn tolerated_depth(allowance: AllowedPenetration, solid: Solid, apart: Separation, ulp: f32, own_ulp: f32) -> f32 {
    var sunk = select(0.0, allowance.box_depth, dot3(apart.normal, allowance.box_normal) > PARALLEL);
    if !solid.is_box {
        sunk = sunk_depth(allowance, apart, ulp);
    }
    return max(TURNING_GRAZE * ulp, sunk + GRAZE * own_ulp);
}
