// A whole move: out of any overlap first, then on its way. Twin: `src/motion/mover.rs`.

const LEAVE_POLYGON: u32 = 0u;
const LEAVE_BOX: u32 = 1u;
const TRAVEL: u32 = 2u;

fn turn_of(entity: u32, seed: u32) -> u32 {
    var hash: u32 = entity + seed * 0x9e3779b9u;
    hash = (hash ^ (hash >> 16u)) * 0x85ebca6bu;
    hash = (hash ^ (hash >> 13u)) * 0xc2b2ae35u;
    return hash ^ (hash >> 16u);
}

fn wish_of(obb: Obb, request: MoveRecord) -> vec3f {
    return tidy3(to_world(obb, request.relative) + request.absolute);
}

fn reach_of(entity: EntityRecord, request: MoveRecord, push_out: f32) -> Bounds {
    let obb: Obb = entity.obb;
    let wish: vec3f = wish_of(obb, request);
    let push: f32 = push_out * smallest(half_sizes(obb));
    let rounding: f32 = glide_radius(obb, entity.position, vec3f(0.0));
    let radius: f32 = glide_radius(obb, entity.position, wish) + (push + 2.0 * rounding);
    return bounds_around(entity.position + (obb.offset + wish * 0.5), obb.extent, radius);
}

fn run_move(entity: EntityRecord, request: MoveRecord, push_out: f32) -> MoveOutcome {
    let hull: Ellipsoid = ellipsoid_in(entity.obb);
    let wish: vec3f = wish_of(entity.obb, request);
    let gliding: bool = (request.mode & GLIDE) != 0u;
    var push_left: f32 = push_out * hull.radius;
    var journey: Journey = Journey();
    journey.position = entity.position;
    var overlaps: Overlaps = NO_OVERLAPS;
    var surveyed: bool = false;
    for (var stage: u32 = LEAVE_POLYGON; stage <= TRAVEL; stage++) {
        let start: vec3f = journey.position;
        if !surveyed {
            overlaps = survey(hull, start, wish);
            surveyed = true;
        }
        var course: Course = travel_course(wish, gliding, overlaps);
        if stage != TRAVEL {
            var deepest: Deepest = overlaps.polygon;
            if stage == LEAVE_BOX {
                deepest = overlaps.boxes;
            }
            if !needs_push(deepest, gliding) {
                continue;
            }
            shortlist.complete = false;
            surveyed = false;
            course = push_course(deepest, push_left, overlaps);
        }
        journey = glide(hull, start, course);
        push_left = max(push_left - length3(journey.position - start), 0.0);
    }
    return move_outcome(entity.position, wish, journey);
}

fn needs_push(deepest: Deepest, gliding: bool) -> bool {
    return deepest.measure > 0.0 && (gliding || deepest.depth <= 2.0 * TOUCHING * deepest.step);
}

fn is_pinned(overlaps: Overlaps) -> bool {
    let deepest: Deepest = overlaps.polygon;
    return deepest.thickness - deepest.depth < CORE * deepest.step;
}

fn push_course(deepest: Deepest, allowed: f32, overlaps: Overlaps) -> Course {
    let wish: vec3f = tidy3(deepest.normal * allowed);
    var slack: Slack = slack_of(overlaps);
    slack.only_buried = true;
    return Course(wish, true, slack, is_pinned(overlaps), deepest.normal, deepest.depth + deepest.step);
}

fn travel_course(wish: vec3f, gliding: bool, overlaps: Overlaps) -> Course {
    return Course(wish, gliding, slack_of(overlaps), is_pinned(overlaps), vec3f(0.0), 0.0);
}

fn move_outcome(start: vec3f, wish: vec3f, journey: Journey) -> MoveOutcome {
    var bounce: vec3f = vec3f(0.0);
    if journey.contact_count > 0u {
        let normal: vec3f = journey.contacts[0].normal;
        bounce = tidy3((wish - normal * (2.0 * dot3(wish, normal))) * divide(1.0, length3(wish)));
    }
    let status: u32 = FINISHED | select(0u, AT_BOUNDARY, journey.at_boundary) | journey.contact_count;
    return MoveOutcome(journey.position, tidy(length3(journey.position - start)), bounce, status, journey.contacts);
}
