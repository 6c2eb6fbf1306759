// Strides: a walker's way along the ground, and up stairs. Twin: `src/motion/stride.rs`.

const MAX_WAYPOINTS: u32 = TRAIL_LENGTH - 3u * MAX_LEGS - 4u;
const SAME_CONTACT: f32 = 1.0 - 0x1p-12f;

fn next_stride_units() -> u32 {
    let left = parked_walker[fence].units_left;
    return min(STRIDE_UNITS, left & (0u - left));
}

fn begin_stride(settings: WalkSettings) {
    let walker = &parked_walker[fence];
    walker.stride_start = state;
    walker.may_step = true;
    walker.stride_units = next_stride_units();
    set_out(settings);
}

fn stride_wish(settings: WalkSettings) -> vec3f {
    return settings.unit * whole_number(parked_walker[fence].stride_units);
}

fn set_out(settings: WalkSettings) {
    let walker = &parked_walker[fence];
    walker.slope = slope_of(walker.ground, settings);
    walker.base = feet_height(settings, walker.stride_start.position);
    walker.lifted = 0.0;
    walker.is_refused = false;
    begin_stage(ADVANCE, stride_wish(settings));
}

fn slope_of(footing: Footing, settings: WalkSettings) -> vec3f {
    return select(settings.up, footing.contact_normal, footing.grip == FIRM);
}

fn redo_without_steps(settings: WalkSettings) {
    go_back(parked_walker[fence].stride_start);
    parked_walker[fence].may_step = false;
    set_out(settings);
}

fn can_halve(settings: WalkSettings) -> bool {
    let is_long = max_norm(stride_wish(settings)) > 0.125 * settings.half_width;
    return parked_walker[fence].stride_units > 1u && is_long && parked_walker[fence].doubts_left > 0u;
}

fn halve_stride(settings: WalkSettings) -> bool {
    let walker = &parked_walker[fence];
    if !can_halve(settings) {
        return false;
    }
    go_back(walker.stride_start);
    walker.stride_units >>= 1u;
    walker.doubts_left--;
    set_out(settings);
    return true;
}

fn face_ledge(settings: WalkSettings, halt: Halt, footing: Footing) {
    let walker = &parked_walker[fence];
    walker.halt = halt;
    walker.halted_at = state;
    walker.doubts_left--;
    if state.waypoints > MAX_WAYPOINTS {
        end_advance(settings);
        return;
    }
    let stands = footing.grip == FIRM;
    if stands {
        walker.base = feet_height(settings, state.position);
    }
    walker.slope = slope_of(footing, settings);
    let limit = step_limit(settings, state.position);
    let is_in_reach = is_under(dot3(halt.ledge.point, settings.up), limit, halt.ulp);
    let is_footing = stands && dot3(footing.contact_normal, halt.ledge.normal) > SAME_CONTACT;
    if dot3(halt.ledge.normal, settings.up) >= settings.min_z && (is_in_reach || is_footing) {
        walker.slope = halt.ledge.normal;
        resume_advance(false);
    } else if is_in_reach {
        begin_probe(settings, halt.ledge, limit);
    } else {
        refuse_ledge(settings);
    }
}

fn refuse_ledge(settings: WalkSettings) {
    let is_aloft = feet_height(settings, state.position) - parked_walker[fence].base > margin(settings, state.position);
    if !(is_aloft && halve_stride(settings)) {
        resume_advance(true);
    }
}

fn begin_lift(settings: WalkSettings, tread: Footing) {
    parked_walker[fence].landing = tread;
    begin_stage(LIFT, rise_to(settings, state.position, parked_walker[fence].probe.top, tread.ulp));
}

fn end_lift(settings: WalkSettings) {
    let walker = &parked_walker[fence];
    let rise = dot3(state.position - walker.halted_at.position, settings.up);
    forget_since(walker.halted_at);
    if rise > 0.0 {
        let tread = min(dot3(walker.landing.point, settings.up), feet_height(settings, state.position));
        walker.base = max(walker.base, tread);
        walker.slope = settings.up;
        walker.lifted += rise;
    }
    resume_advance(rise <= 0.0);
}

fn resume_advance(is_refused: bool) {
    parked_walker[fence].is_refused = is_refused;
    begin_stage(ADVANCE, parked_walker[fence].halt.left);
}

fn is_stopped(settings: WalkSettings) -> bool {
    let end = parked_walker[fence].drop_start;
    let way = max_norm(end.position - parked_walker[fence].stride_start.position);
    return end.contacts == settings.max_collisions || end.waypoints > MAX_WAYPOINTS || end.at_boundary || way <= margin(settings, end.position);
}

fn end_advance(settings: WalkSettings) {
    let walker = &parked_walker[fence];
    if walker.lifted == 0.0 {
        add_waypoint();
    }
    let way = state.position - walker.stride_start.position;
    let run = length3(flatten(way, settings.up));
    let depth = max(dot3(way, settings.up), 0.0) + snap_depth(settings, state.position, run);
    walker.drop_start = state;
    walker.drop_depth = depth;
    begin_stage(SNAP, settings.up * -depth);
}

fn snap_depth(settings: WalkSettings, position: vec3f, run: f32) -> f32 {
    return settings.step_height + settings.grade * run + margin(settings, position);
}
