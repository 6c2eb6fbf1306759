// A whole walk: out of any overlap, then stage by stage. Twin: `src/motion/walk.rs`.

fn walk_reach(entity: EntityRecord, request: WalkRecord, rules: Rules, optimism: u32) -> Bounds {
    let hull = ellipsoid_in(entity.obb);
    let gait = gait_of(hull, request, rules);
    let wish = likely_wish(entity.obb, gait.wish, rules.up, optimism);
    let push_out = likely_push_out(entity.traits, rules, optimism);
    return reach_over(entity, walk_room(hull, entity.position, gait, wish, push_out));
}

fn run_walk(obb: Obb, traits: u32, request: WalkRecord, rules: Rules) -> Outcome {
    let hull = ellipsoid_in(obb);
    let origin = journey.position;
    let given = gait_of(hull, request, rules);
    let room = walk_room(hull, origin, given, given.wish, rules.push_out);
    begin_walker(given, origin, Bounds(origin + room.low, origin + room.high));
    begin_escape(hull, traits, given.wish, rules, true);
    let walker = &parked_walker[fence];
    let gait = &parked_gait[fence];
    var overlaps = NO_OVERLAPS;
    var halt = Halt();
    loop {
        let start = journey;
        var is_pushed = false;
        if walker.stage == START || walker.stage == NEXT_STRIDE {
            let path = likely_path(*gait, start.position, traits);
            overlaps = survey(hull, start.position, path[0], path[1], path[2]);
            overlaps.polygon.measure = select(overlaps.polygon.measure, 0.0, is_graze_of_step(overlaps.polygon, *gait));
            is_pushed = must_push(hull, start.position, overlaps);
        }
        if !is_pushed {
            let feeler = stage_feeler(*gait, start.position, halt);
            var footing = NO_FOOTING;
            if any(feeler.toward != vec3f(0.0)) {
                footing = find_footing(hull, feeler);
            }
            next_stage(*gait, hull, halt, footing, traits);
        }
        if walker.stage == DONE {
            break;
        }
        if !is_pushed && walker.stage == NEXT_STRIDE {
            renew_escape(walker.room);
        } else {
            var course = stage_course(*gait, overlaps);
            if is_pushed {
                course = push_course(overlaps);
            }
            halt = glide(hull, course);
        }
        if is_pushed {
            end_push(start);
            if parked_escape[fence].is_deep {
                walker.anchor = journey.position;
            }
        }
    }

    let ground = walker.ground;
    let status = select(GROUNDED | WAS_GROUNDED, WAS_AIRBORNE, ground.grip == NO_GRIP);
    let outcome = end_journey(status | parked_escape[fence].pressure, vec3f(0.0));
    if ground.grip != NO_GRIP {
        add_contact(contact_with(ground.obstacle, ground.point, ground.normal));
    }
    return outcome;
}

fn is_graze_of_step(deepest: Deepest, gait: Gait) -> bool {
    let lift = dot3(deepest.normal, gait.up);
    let is_ahead = dot3(flatten(deepest.normal, gait.up), gait.unit) < -NEGLIGIBLE;
    return deepest.depth <= GRAZE * deepest.step && UPRIGHT < lift && lift < gait.min_z && is_ahead;
}

fn likely_path(gait: Gait, position: vec3f, traits: u32) -> array<vec3f, 3> {
    if parked_walker[fence].stage == START && ((traits & WAS_GROUNDED) == 0u || is_jump(gait)) {
        return array<vec3f, 3>(gait.wish, vec3f(0.0), gait.up * -select(0.0, gait.fall, gait.fall < gait.size));
    }
    let stride = gait.unit * whole_number(next_stride_units());
    let run = length3(stride);
    return array<vec3f, 3>(stride, gait.up * (gait.grade * run), gait.up * -snap_depth(gait, position, run));
}

fn next_stage(gait: Gait, hull: Ellipsoid, halt: Halt, footing: Footing, traits: u32) {
    let stage = parked_walker[fence].stage;
    if stage == START {
        begin_walk(gait, footing, traits);
    } else if stage == NEXT_STRIDE {
        begin_stride(gait);
    } else if stage == SINK {
        end_sink(gait, footing);
    } else if stage == ADVANCE && all(halt.ledge.normal == vec3f(0.0)) {
        end_advance(gait);
    } else if stage == ADVANCE {
        face_ledge(gait, halt, footing);
    } else if stage == LIFT {
        end_lift(gait);
    } else if stage == SNAP {
        end_snap(gait, footing);
    } else if stage == SNAP_SLIDE {
        end_snap_slide(gait, halt, footing);
    } else if stage == FLY {
        begin_fall(gait);
    } else if stage == FALL {
        end_fall(gait, footing);
    } else if stage == PROBE_UP {
        probe_across(gait, hull);
    } else if stage == PROBE_ACROSS {
        probe_down(gait);
    } else if stage == PROBE_DOWN {
        end_probe(gait, footing);
    } else {
        end_fall_slide(gait, halt, footing);
    }
}

fn begin_walk(gait: Gait, footing: Footing, traits: u32) {
    let was_grounded = (traits & WAS_GROUNDED) != 0u;
    if is_jump(gait) {
        begin_flight(gait.wish);
    } else if footing.grip == FIRM || (was_grounded && footing.grip != NO_GRIP) {
        parked_walker[fence].ground = footing;
        begin_stride(gait);
    } else if was_grounded {
        parked_walker[fence].drop_start = journey;
        begin_stage(SINK, gait.up * -snap_depth(gait, journey.position, 0.0));
    } else if footing.grip >= STEEP && (traits & WAS_AIRBORNE) == 0u {
        probe_landing(gait, footing);
    } else {
        begin_flight(gait.wish);
    }
}

fn end_sink(gait: Gait, footing: Footing) {
    let walker = &parked_walker[fence];
    if footing.grip == NO_GRIP {
        go_back(walker.drop_start);
        begin_flight(gait.wish);
    } else {
        forget_since(walker.drop_start);
        walker.ground = footing;
        walker.anchor = journey.position;
        begin_stride(gait);
    }
}

fn end_probe(gait: Gait, tread: Footing) {
    let verdict = end_try(gait, tread);
    let cause = parked_walker[fence].probe.cause;
    let ground = landing_with(tread);
    if verdict == TREAD {
        if cause == ADVANCE {
            begin_lift(gait, tread);
        } else if cause == SNAP {
            arrive(gait, ground);
        } else if cause == FALL {
            land(gait, ground);
        } else {
            parked_walker[fence].ground = ground;
            begin_stride(gait);
        }
    } else if verdict == WALL {
        if cause == ADVANCE {
            refuse_ledge(gait);
        } else if cause == SNAP {
            slip(gait);
        } else if cause == FALL {
            slide_on(gait);
        } else {
            begin_flight(gait.wish);
        }
    }
}
