// The character controller: a whole walk, from depenetration through all its stages.
// Twin: `src/motion/walk.rs`.

fn walk_aabb(entity: EntityRecord, request: WalkRecord, rules: Rules, optimism: u32) -> Aabb {
    let hull = ellipsoid_in(entity.obb);
    let settings = walk_settings(hull, request, rules);
    let wish = likely_wish(entity.obb, settings.wish, rules.up, optimism);
    let push_out = likely_push_out(entity.traits, rules, optimism);
    return swept_aabb_over(entity, walk_room(hull, entity.position, settings, wish, push_out));
}

fn run_walk(obb: Obb, traits: u32, request: WalkRecord, rules: Rules) -> Outcome {
    let hull = ellipsoid_in(obb);
    let origin = state.position;
    let given = walk_settings(hull, request, rules);
    let room = walk_room(hull, origin, given, given.wish, rules.push_out);
    begin_walker(given, origin, Aabb(origin + room.low, origin + room.high));
    begin_depenetration(hull, traits, given.wish, rules, true);
    let walker = &parked_walker[fence];
    let settings = &parked_settings[fence];
    let overlaps = &parked_overlaps[fence];
    var halt = Halt();
    loop {
        let start = state;
        var is_pushed = false;
        if walker.stage == START || walker.stage == NEXT_STRIDE {
            let path = likely_path(*settings, traits);
            gather_candidates(hull, start.position, path[0], path[1], path[2]);
            overlaps.polygon.measure = select(overlaps.polygon.measure, 0.0, is_graze_of_step(overlaps.polygon, *settings));
            is_pushed = must_push(hull, start.position, *overlaps);
        }
        if !is_pushed {
            let feeler = stage_feeler(*settings, start.position, halt);
            var footing = NO_FOOTING;
            if any(feeler.toward != vec3f(0.0)) {
                footing = find_footing(hull, feeler);
            }
            next_stage(*settings, hull, halt, footing, traits);
        }
        if walker.stage == DONE {
            break;
        }
        if !is_pushed && walker.stage == NEXT_STRIDE {
            renew_depenetration(walker.room);
        } else {
            var slide = stage_slide(*settings, *overlaps);
            if is_pushed {
                slide = push_slide(*overlaps);
            }
            halt = glide(hull, slide);
        }
        if is_pushed {
            end_push(start);
            if parked_depenetration[fence].is_deep {
                walker.anchor = state.position;
            }
        }
    }

    let ground = walker.ground;
    let status = select(GROUNDED | WAS_GROUNDED, WAS_AIRBORNE, ground.grip == NO_GRIP);
    let blocked = select(0u, ~traits & WAS_BLOCKED, is_blocked(*settings, state.position - origin));
    let outcome = end_move(status | blocked | parked_depenetration[fence].pressure, vec3f(0.0));
    if ground.grip != NO_GRIP {
        add_contact(contact_with(ground.obstacle, ground.point, ground.normal));
    }
    return outcome;
}

fn is_blocked(settings: WalkSettings, made: vec3f) -> bool {
    let way = flatten(settings.wish, settings.up);
    return flush(dot3(made, way)) < flush(0.125 * dot3(way, way));
}

fn is_graze_of_step(deepest: Deepest, settings: WalkSettings) -> bool {
    let lift = dot3(deepest.normal, settings.up);
    let is_ahead = dot3(flatten(deepest.normal, settings.up), settings.unit) < -NEGLIGIBLE;
    return deepest.depth <= GRAZE * deepest.ulp && UPRIGHT < lift && lift < settings.min_z && is_ahead;
}

fn likely_path(settings: WalkSettings, traits: u32) -> array<vec3f, 3> {
    if parked_walker[fence].stage == START && ((traits & WAS_GROUNDED) == 0u || is_jump(settings)) {
        return array<vec3f, 3>(settings.wish, vec3f(0.0), settings.up * -select(0.0, settings.fall, settings.fall < settings.size));
    }
    let stride = settings.unit * whole_number(next_stride_units());
    let rise = settings.up * (settings.grade * length3(stride));
    return array<vec3f, 3>(stride, rise, -rise);
}

// The tests are not nested, since each level would hold a mask of lanes in registers.
fn next_stage(settings: WalkSettings, hull: Ellipsoid, halt: Halt, footing: Footing, traits: u32) {
    let stage = parked_walker[fence].stage;
    if stage == START {
        begin_walk(settings, footing, traits);
    }
    if stage == NEXT_STRIDE {
        begin_stride(settings);
    }
    if stage == SINK {
        end_sink(settings, footing);
    }
    if stage == ADVANCE && all(halt.ledge.normal == vec3f(0.0)) {
        end_advance(settings);
    }
    if stage == ADVANCE && any(halt.ledge.normal != vec3f(0.0)) {
        face_ledge(settings, halt, footing);
    }
    if stage == LIFT {
        end_lift(settings);
    }
    if stage == SNAP {
        end_snap(settings, footing);
    }
    if stage == SNAP_SLIDE {
        end_snap_slide(settings, halt, footing);
    }
    if stage == FLY {
        begin_fall(settings);
    }
    if stage == FALL {
        end_fall(settings, footing);
    }
    if stage == PROBE_UP {
        probe_across(settings, hull);
    }
    if stage == PROBE_ACROSS {
        probe_down(settings);
    }
    if stage == PROBE_DOWN {
        end_probe(settings, footing);
    }
    if stage == FALL_SLIDE {
        end_fall_slide(settings, halt, footing);
    }
}

fn begin_walk(settings: WalkSettings, footing: Footing, traits: u32) {
    let was_grounded = (traits & WAS_GROUNDED) != 0u;
    if is_jump(settings) {
        begin_flight(settings.wish);
    } else if footing.grip == FIRM || (was_grounded && footing.grip != NO_GRIP) {
        parked_walker[fence].ground = footing;
        begin_stride(settings);
    } else if was_grounded {
        parked_walker[fence].drop_start = state;
        begin_stage(SINK, settings.up * -snap_depth(settings, state.position, 0.0));
    } else if footing.grip >= STEEP && (traits & WAS_AIRBORNE) == 0u {
        probe_landing(settings, footing);
    } else {
        begin_flight(settings.wish);
    }
}

fn end_sink(settings: WalkSettings, footing: Footing) {
    let walker = &parked_walker[fence];
    if footing.grip == NO_GRIP {
        go_back(walker.drop_start);
        begin_flight(settings.wish);
    } else {
        forget_since(walker.drop_start);
        walker.ground = footing;
        walker.anchor = state.position;
        begin_stride(settings);
    }
}

fn end_probe(settings: WalkSettings, tread: Footing) {
    let verdict = end_try(settings, tread);
    let cause = parked_walker[fence].probe.cause;
    let ground = landing_with(tread);
    if verdict == TREAD {
        if cause == ADVANCE {
            begin_lift(settings, tread);
        } else if cause == SNAP {
            arrive(settings, ground);
        } else if cause == FALL {
            land(settings, ground);
        } else {
            parked_walker[fence].ground = ground;
            begin_stride(settings);
        }
    } else if verdict == WALL {
        if cause == ADVANCE {
            refuse_ledge(settings);
        } else if cause == SNAP {
            slip(settings);
        } else if cause == FALL {
            slide_on(settings);
        } else {
            begin_flight(settings.wish);
        }
    }
}
