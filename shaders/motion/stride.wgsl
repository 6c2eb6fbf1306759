// A walker's way along the ground. Twin: `src/motion/stride.rs`.

const MAX_WAYPOINTS: u32 = TRAIL_LENGTH - 3u * MAX_LEGS - 4u;
const SAME_CONTACT: f32 = 1.0 - 0x1p-12f;

fn next_stride_units() -> u32 {
    let left = parked_walker[fence].units_left;
    return min(STRIDE_UNITS, left & (0u - left));
}

fn begin_stride(gait: Gait) {
    let walker = &parked_walker[fence];
    walker.stride_start = journey;
    walker.may_step = true;
    walker.stride_units = next_stride_units();
    set_out(gait);
}

fn stride_wish(gait: Gait) -> vec3f {
    return gait.unit * whole_number(parked_walker[fence].stride_units);
}

fn set_out(gait: Gait) {
    let walker = &parked_walker[fence];
    walker.slope = slope_of(walker.ground, gait);
    walker.base = feet_height(gait, walker.stride_start.position);
    walker.lifted = 0.0;
    walker.is_refused = false;
    begin_stage(ADVANCE, stride_wish(gait));
}

fn slope_of(footing: Footing, gait: Gait) -> vec3f {
    return select(gait.up, footing.contact_normal, footing.grip == FIRM);
}

fn redo_without_steps(gait: Gait) {
    go_back(parked_walker[fence].stride_start);
    parked_walker[fence].may_step = false;
    set_out(gait);
}

fn can_halve(gait: Gait) -> bool {
    let is_long = magnitude(stride_wish(gait)) > 0.125 * gait.half_width;
    return parked_walker[fence].stride_units > 1u && is_long && parked_walker[fence].doubts_left > 0u;
}

fn halve_stride(gait: Gait) -> bool {
    let walker = &parked_walker[fence];
    if !can_halve(gait) {
        return false;
    }
    go_back(walker.stride_start);
    walker.stride_units >>= 1u;
    walker.doubts_left--;
    set_out(gait);
    return true;
}

fn face_ledge(gait: Gait, halt: Halt, footing: Footing) {
    let walker = &parked_walker[fence];
    walker.halt = halt;
    walker.halted_at = journey;
    walker.doubts_left--;
    if journey.waypoints > MAX_WAYPOINTS {
        end_advance(gait);
        return;
    }
    let stands = footing.grip == FIRM;
    if stands {
        walker.base = feet_height(gait, journey.position);
    }
    walker.slope = slope_of(footing, gait);
    let limit = step_limit(gait, journey.position);
    let is_in_reach = is_under(dot3(halt.ledge.point, gait.up), limit, halt.step);
    let is_footing = stands && dot3(footing.contact_normal, halt.ledge.normal) > SAME_CONTACT;
    if dot3(halt.ledge.normal, gait.up) >= gait.min_z && (is_in_reach || is_footing) {
        walker.slope = halt.ledge.normal;
        resume_advance(false);
    } else if is_in_reach {
        begin_probe(gait, halt.ledge, limit);
    } else {
        refuse_ledge(gait);
    }
}

fn refuse_ledge(gait: Gait) {
    let is_aloft = feet_height(gait, journey.position) - parked_walker[fence].base > margin(gait, journey.position);
    if !(is_aloft && halve_stride(gait)) {
        resume_advance(true);
    }
}

fn begin_lift(gait: Gait, tread: Footing) {
    parked_walker[fence].landing = tread;
    begin_stage(LIFT, rise_to(gait, journey.position, parked_walker[fence].probe.top, tread.step));
}

fn end_lift(gait: Gait) {
    let walker = &parked_walker[fence];
    let rise = dot3(journey.position - walker.halted_at.position, gait.up);
    forget_since(walker.halted_at);
    if rise > 0.0 {
        let tread = min(dot3(walker.landing.point, gait.up), feet_height(gait, journey.position));
        walker.base = max(walker.base, tread);
        walker.slope = gait.up;
        walker.lifted += rise;
    }
    resume_advance(rise <= 0.0);
}

fn resume_advance(is_refused: bool) {
    parked_walker[fence].is_refused = is_refused;
    begin_stage(ADVANCE, parked_walker[fence].halt.left);
}

fn is_stopped(gait: Gait) -> bool {
    let end = parked_walker[fence].drop_start;
    let way = magnitude(end.position - parked_walker[fence].stride_start.position);
    return end.contacts == gait.max_collisions || end.waypoints > MAX_WAYPOINTS || end.at_boundary || way <= margin(gait, end.position);
}

fn end_advance(gait: Gait) {
    let walker = &parked_walker[fence];
    if walker.lifted == 0.0 {
        add_waypoint();
    }
    let way = journey.position - walker.stride_start.position;
    let run = length3(flatten(way, gait.up));
    let depth = max(dot3(way, gait.up), 0.0) + snap_depth(gait, journey.position, run);
    walker.drop_start = journey;
    walker.drop_depth = depth;
    begin_stage(SNAP, gait.up * -depth);
}

fn snap_depth(gait: Gait, position: vec3f, run: f32) -> f32 {
    return gait.step_height + gait.grade * run + margin(gait, position);
}
