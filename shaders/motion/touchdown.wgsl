// How a stride or a fall ends: on the ground, or in the air. Twin: `src/motion/touchdown.rs`.

const LEAST_GAIN: f32 = 0x1p-8f;

fn probe_landing(gait: Gait, footing: Footing) {
    parked_walker[fence].landing = footing;
    begin_probe(gait, Plane(footing.point, footing.contact_normal), feet_height(gait, journey.position) + gait.step_height);
}

fn landing_with(tread: Footing) -> Footing {
    var landing = parked_walker[fence].landing;
    if landing.grip != EDGE {
        landing.obstacle = tread.obstacle;
        landing.normal = tread.normal;
    }
    return landing;
}

fn end_snap(gait: Gait, footing: Footing) {
    if footing.grip == FIRM {
        arrive(gait, footing);
    } else if footing.grip >= STEEP {
        probe_landing(gait, footing);
    } else {
        slip(gait);
    }
}

fn slip(gait: Gait) {
    if journey.contacts == parked_walker[fence].drop_start.contacts {
        lose_ground(gait);
    } else if parked_walker[fence].lifted > 0.0 && journey_rise(gait) > 0.0 {
        redo_without_steps(gait);
    } else {
        begin_slide(gait, SNAP_SLIDE, 0.25 * gait.half_width);
    }
}

fn begin_slide(gait: Gait, stage: u32, least: f32) {
    let walker = &parked_walker[fence];
    let fallen = dot3(walker.drop_start.position - journey.position, gait.up);
    journey.contacts = min(journey.contacts, walker.drop_start.contacts);
    begin_stage(stage, gait.up * -max(walker.drop_depth - fallen, least));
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

fn end_snap_slide(gait: Gait, halt: Halt, footing: Footing) {
    let ground = slide_footing(halt, footing);
    let slid = flatten(journey.position - parked_walker[fence].drop_start.position, gait.up);
    let wish = stride_wish(gait);
    let is_repelled = ground.grip != FIRM && dot3(slid, wish) < -0.25 * magnitude(slid) * magnitude(wish);
    if parked_walker[fence].stride_units > 0u && (is_repelled || !has_gained(gait)) {
        stand_still(gait);
    } else if ground.grip == FIRM {
        arrive(gait, ground);
    } else {
        lose_ground(gait);
    }
}

fn journey_rise(gait: Gait) -> f32 {
    return dot3(journey.position - parked_walker[fence].stride_start.position, gait.up) - margin(gait, journey.position);
}

fn has_gained(gait: Gait) -> bool {
    let way = flatten(journey.position - parked_walker[fence].anchor, gait.up);
    let wish = stride_wish(gait);
    return dot3(way, wish) > LEAST_GAIN * magnitude(way) * magnitude(wish);
}

fn stand_still(gait: Gait) {
    let walker = &parked_walker[fence];
    walker.stride_start.position = walker.anchor;
    go_back(Mark(walker.anchor, walker.drop_start.contacts, walker.stride_start.waypoints, walker.stride_start.at_boundary));
    walker.units_left = 0u;
    walker.stride_units = 0u;
    walker.lifted = 0.0;
    end_advance(gait);
}

fn is_within_snap(gait: Gait, to: Footing) -> bool {
    let walker = &parked_walker[fence];
    let way = journey.position - walker.stride_start.position;
    let down = walker.ground.point - to.point;
    let step = max(walker.ground.step, to.step);
    return is_step(gait, down, gait.up, step)
        || is_step(gait, down, walker.ground.normal, step)
        || is_step(gait, down, to.normal, step)
        || (!can_halve(gait) && is_under(-dot3(way, gait.up), gait.grade * length3(stride_wish(gait)), step));
}

fn is_step(gait: Gait, down: vec3f, normal: vec3f, step: f32) -> bool {
    return is_under(dot3(down, normal), gait.step_height * dot3(normal, gait.up), step);
}

fn has_mounted_box(gait: Gait, ground: Footing) -> bool {
    let walker = &parked_walker[fence];
    let is_level = dot3(ground.normal, gait.up) > PARALLEL;
    return ground.obstacle.triangle == NONE
        && (walker.lifted > 0.0 || (is_level && walker.ground.obstacle.triangle != NONE))
        && journey_rise(gait) > 0.0;
}

fn arrive(gait: Gait, ground: Footing) {
    let walker = &parked_walker[fence];
    let is_deflected = walker.drop_start.contacts > 0u && walker.stride_units > 0u && any(journey.position != walker.anchor);
    let has_mounted = walker.stride_units > 0u && has_mounted_box(gait, ground);
    if !is_within_snap(gait, ground) {
        lose_ground(gait);
    } else if has_mounted && walker.lifted > 0.0 {
        redo_without_steps(gait);
    } else if has_mounted || (is_deflected && !has_gained(gait)) {
        stand_still(gait);
    } else {
        walker.ground = ground;
        end_stride(gait);
    }
}

fn count_stride(gait: Gait) {
    let walker = &parked_walker[fence];
    walker.units_left = select(walker.units_left - walker.stride_units, 0u, is_stopped(gait));
}

fn end_stride(gait: Gait) {
    let walker = &parked_walker[fence];
    count_stride(gait);
    let fallen = dot3(walker.drop_start.position - journey.position, gait.up);
    let free_fall = walker.lifted + gait.fall + margin(gait, journey.position);
    if walker.units_left > 0u || gait.fall == 0.0 || fallen > free_fall {
        journey.contacts = min(journey.contacts, walker.drop_start.contacts);
    }
    if walker.units_left == 0u {
        walker.stage = DONE;
    } else {
        add_waypoint();
        walker.stage = NEXT_STRIDE;
        walker.anchor = journey.position;
    }
}

fn lose_ground(gait: Gait) {
    if !halve_stride(gait) {
        go_back(parked_walker[fence].drop_start);
        count_stride(gait);
        begin_flight(gait.unit * whole_number(parked_walker[fence].units_left));
    }
}

fn begin_flight(wish: vec3f) {
    parked_walker[fence].ground = NO_FOOTING;
    begin_stage(FLY, wish);
}

fn begin_fall(gait: Gait) {
    let walker = &parked_walker[fence];
    add_waypoint();
    walker.drop_start = journey;
    walker.drop_depth = walker.lifted + gait.fall;
    begin_stage(FALL, gait.up * -walker.drop_depth);
}

fn end_fall(gait: Gait, footing: Footing) {
    let is_free = journey.contacts == parked_walker[fence].drop_start.contacts;
    if is_free && is_jump(gait) && dot3(gait.wish, footing.contact_normal) > 0.0 {
        parked_walker[fence].stage = DONE;
    } else if footing.grip == FIRM {
        land(gait, footing);
    } else if footing.grip == EDGE {
        probe_landing(gait, footing);
    } else {
        slide_on(gait);
    }
}

fn slide_on(gait: Gait) {
    if journey.contacts == parked_walker[fence].drop_start.contacts {
        parked_walker[fence].stage = DONE;
    } else {
        begin_slide(gait, FALL_SLIDE, 0.0);
    }
}

fn end_fall_slide(gait: Gait, halt: Halt, footing: Footing) {
    var ground = slide_footing(halt, footing);
    if ground.grip != FIRM {
        ground = NO_FOOTING;
    }
    land(gait, ground);
}

fn land(gait: Gait, ground: Footing) {
    let walker = &parked_walker[fence];
    if gait.fall == 0.0 {
        journey.contacts = min(journey.contacts, walker.drop_start.contacts);
    }
    walker.ground = ground;
    walker.stage = DONE;
}
