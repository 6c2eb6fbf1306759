// A whole walk: out of any overlap, then stride by stride. Twin: `src/motion/walk.rs`.

fn walk_reach(entity: EntityRecord, request: WalkRecord, rules: Rules) -> Bounds {
    let obb: Obb = entity.obb;
    let gait: Gait = gait_of(obb, request, rules);
    let push: f32 = rules.push_out * smallest(half_sizes(obb));
    let aside: f32 = max(push, gait.leeway) + 0.5 * gait.fall;
    let rounding: f32 = glide_radius(obb, entity.position + gait.wish - gait.up * gait.max_drop, vec3f(0.0))
        + glide_radius(obb, entity.position, vec3f(0.0));
    let radius: f32 = glide_radius(obb, entity.position, gait.wish) + (aside + 4.0 * rounding);
    let height: f32 = 0.5 * (gait.max_rise + gait.max_drop);
    let shift: vec3f = gait.wish * 0.5 + gait.up * (0.5 * (gait.max_rise - gait.max_drop));
    return roaming_bounds(entity, obb, shift, vec3f(radius) + gait.up * height);
}

fn run_walk(obb: Obb, request: WalkRecord, rules: Rules) -> Outcome {
    let hull: Ellipsoid = ellipsoid_in(obb);
    let origin: vec3f = journey.position;
    var escape: Escape = begin_escape(rules.push_out * hull.radius, true);
    var overlaps: Overlaps = NO_OVERLAPS;
    var halt: Halt = Halt();
    begin_walker(hull, gait_of(obb, request, rules));
    let walker: ptr<private, Walker> = &parked_walker[fence];
    let gait: ptr<private, Gait> = &parked_gait[fence];
    loop {
        let start: Mark = journey;
        var is_pushed: bool = false;
        if walker.stage == START || walker.stage == PAUSE {
            overlaps = survey(hull, start.position, walker.wish, gait.up * -gait.usual_drop);
            is_pushed = must_push(&escape, overlaps);
        }
        if walker.stage == START {
            walker.leeway = max(gait.leeway - length3(start.position - origin), 0.0);
        }
        if !is_pushed {
            let toward: vec3f = feels_toward(*gait, halt);
            var footing: Footing = NO_FOOTING;
            if magnitude(toward) > 0.0 {
                footing = find_footing(hull, Feeler(start.position, toward, gait.up, gait.min_z));
            }
            next_stage(*gait, halt, footing);
        }
        if walker.stage == DONE {
            break;
        }
        if !is_pushed && walker.stage == PAUSE {
            escape = begin_escape(escape.allowed, false);
        } else {
            shortlist.complete &= !is_pushed && !walker.has_strayed;
            var course: Course = stage_course(*gait, overlaps);
            if is_pushed {
                course = push_course(escape, overlaps);
            }
            halt = glide(hull, course);
        }
        if is_pushed {
            end_push(&escape, start);
        }
    }

    let ground: Footing = walker.ground;
    let outcome: Outcome = end_journey(select(0u, GROUNDED, ground.is_walkable), vec3f(0.0));
    if ground.is_walkable {
        add_contact(contact_with(ground.obstacle, ground.point, ground.normal));
    }
    return outcome;
}
