// Ground snapping: how a stride or a fall ends, on the ground or in the air.
// Twin: `src/motion/touchdown.rs`.

const LEAST_GAIN: f32 = 0x1p-8f;

fn probe_landing(settings: WalkSettings, footing: Footing) {
    parked_walker[fence].landing = footing;
    begin_probe(settings, Plane(footing.point, footing.contact_normal), feet_height(settings, state.position) + settings.step_height);
}

fn landing_with(tread: Footing) -> Footing {
    var landing = parked_walker[fence].landing;
    if landing.grip != EDGE {
        landing.obstacle = tread.obstacle;
        landing.normal = tread.normal;
    }
    return landing;
}

fn end_snap(settings: WalkSettings, footing: Footing) {
    if footing.grip == FIRM {
        arrive(settings, footing);
    } else if footing.grip >= STEEP {
        probe_landing(settings, footing);
    } else {
        slip(settings);
    }
}

fn slip(settings: WalkSettings) {
    if state.contacts == parked_walker[fence].drop_start.contacts {
        lose_ground(settings);
    } else if parked_walker[fence].lifted > 0.0 && rise_so_far(settings) > 0.0 {
        redo_without_steps(settings);
    } else {
        begin_slide(settings, SNAP_SLIDE, 0.25 * settings.half_width);
    }
}

fn begin_slide(settings: WalkSettings, stage: u32, least: f32) {
    let walker = &parked_walker[fence];
    let fallen = dot3(walker.drop_start.position - state.position, settings.up);
    state.contacts = min(state.contacts, walker.drop_start.contacts);
    begin_stage(stage, settings.up * -max(walker.drop_depth - fallen, least));
}

fn slide_footing(halt: Halt, footing: Footing) -> Footing {
    var held = footing;
    if footing.grip != FIRM && footing.grip != NO_GRIP && any(halt.ledge.normal != vec3f(0.0)) {
        held.grip = FIRM;
        held.normal = halt.ledge.normal;
        held.contact_normal = halt.ledge.normal;
    }
    return held;
}

fn end_snap_slide(settings: WalkSettings, halt: Halt, footing: Footing) {
    let ground = slide_footing(halt, footing);
    let slid = flatten(state.position - parked_walker[fence].drop_start.position, settings.up);
    let wish = stride_wish(settings);
    let is_repelled = ground.grip != FIRM && dot3(slid, wish) < -0.25 * max_norm(slid) * max_norm(wish);
    if parked_walker[fence].stride_units > 0u && (is_repelled || !has_gained(settings)) {
        stand_still(settings);
    } else if ground.grip == FIRM {
        arrive(settings, ground);
    } else {
        lose_ground(settings);
    }
}

fn rise_so_far(settings: WalkSettings) -> f32 {
    return dot3(state.position - parked_walker[fence].stride_start.position, settings.up) - margin(settings, state.position);
}

fn has_gained(settings: WalkSettings) -> bool {
    let way = flatten(state.position - parked_walker[fence].anchor, settings.up);
    let wish = stride_wish(settings);
    return dot3(way, wish) > LEAST_GAIN * max_norm(way) * max_norm(wish);
}

fn stand_still(settings: WalkSettings) {
    let walker = &parked_walker[fence];
    walker.stride_start.position = walker.anchor;
    go_back(Mark(walker.anchor, walker.drop_start.contacts, walker.stride_start.waypoints, walker.stride_start.at_boundary));
    walker.units_left = 0u;
    walker.stride_units = 0u;
    walker.lifted = 0.0;
    end_advance(settings);
}

fn is_within_snap(settings: WalkSettings, to: Footing) -> bool {
    let walker = &parked_walker[fence];
    let way = state.position - walker.stride_start.position;
    let down = walker.ground.point - to.point;
    let ulp = max(walker.ground.ulp, to.ulp);
    return is_step(settings, down, settings.up, ulp)
        || is_step(settings, down, walker.ground.normal, ulp)
        || is_step(settings, down, to.normal, ulp)
        || (!can_halve(settings) && is_under(-dot3(way, settings.up), settings.grade * length3(stride_wish(settings)), ulp));
}

fn is_step(settings: WalkSettings, down: vec3f, normal: vec3f, ulp: f32) -> bool {
    return is_under(dot3(down, normal), settings.step_height * dot3(normal, settings.up), ulp);
}

fn has_mounted_box(settings: WalkSettings, ground: Footing) -> bool {
    let walker = &parked_walker[fence];
    let is_level = dot3(ground.normal, settings.up) > PARALLEL;
    return ground.obstacle.triangle == NONE
        && (walker.lifted > 0.0 || (is_level && walker.ground.obstacle.triangle != NONE))
        && rise_so_far(settings) > 0.0;
}

fn arrive(settings: WalkSettings, ground: Footing) {
    let walker = &parked_walker[fence];
    let is_deflected = walker.drop_start.contacts > 0u && walker.stride_units > 0u && any(state.position != walker.anchor);
    let has_mounted = walker.stride_units > 0u && has_mounted_box(settings, ground);
    if !is_within_snap(settings, ground) {
        lose_ground(settings);
    } else if has_mounted && walker.lifted > 0.0 {
        redo_without_steps(settings);
    } else if has_mounted || (is_deflected && !has_gained(settings)) {
        stand_still(settings);
    } else {
        walker.ground = ground;
        end_stride(settings);
    }
}

fn count_stride(settings: WalkSettings) {
    let walker = &parked_walker[fence];
    walker.units_left = select(walker.units_left - walker.stride_units, 0u, is_stopped(settings));
}

fn end_stride(settings: WalkSettings) {
    let walker = &parked_walker[fence];
    count_stride(settings);
    let fallen = dot3(walker.drop_start.position - state.position, settings.up);
    let free_fall = walker.lifted + settings.fall + margin(settings, state.position);
    if walker.units_left > 0u || settings.fall == 0.0 || fallen > free_fall {
        state.contacts = min(state.contacts, walker.drop_start.contacts);
    }
    if walker.units_left == 0u {
        walker.stage = DONE;
    } else {
        add_waypoint();
        walker.stage = NEXT_STRIDE;
        walker.anchor = state.position;
    }
}

fn lose_ground(settings: WalkSettings) {
    if !halve_stride(settings) {
        go_back(parked_walker[fence].drop_start);
        count_stride(settings);
        begin_flight(settings.unit * whole_number(parked_walker[fence].units_left));
    }
}

fn begin_flight(wish: vec3f) {
    parked_walker[fence].ground = NO_FOOTING;
    begin_stage(FLY, wish);
}

fn begin_fall(settings: WalkSettings) {
    let walker = &parked_walker[fence];
    add_waypoint();
    walker.drop_start = state;
    walker.drop_depth = walker.lifted + settings.fall;
    begin_stage(FALL, settings.up * -walker.drop_depth);
}

fn end_fall(settings: WalkSettings, footing: Footing) {
    let is_free = state.contacts == parked_walker[fence].drop_start.contacts;
    if is_free && is_jump(settings) && dot3(settings.wish, footing.contact_normal) > 0.0 {
        parked_walker[fence].stage = DONE;
    } else if footing.grip == FIRM {
        land(settings, footing);
    } else if footing.grip == EDGE {
        probe_landing(settings, footing);
    } else {
        slide_on(settings);
    }
}

fn slide_on(settings: WalkSettings) {
    if state.contacts == parked_walker[fence].drop_start.contacts {
        parked_walker[fence].stage = DONE;
    } else {
        begin_slide(settings, FALL_SLIDE, 0.0);
    }
}

fn end_fall_slide(settings: WalkSettings, halt: Halt, footing: Footing) {
    var ground = slide_footing(halt, footing);
    if ground.grip != FIRM {
        ground = NO_FOOTING;
    }
    land(settings, ground);
}

fn land(settings: WalkSettings, ground: Footing) {
    let walker = &parked_walker[fence];
    if settings.fall == 0.0 {
        state.contacts = min(state.contacts, walker.drop_start.contacts);
    }
    walker.ground = ground;
    walker.stage = DONE;
}
