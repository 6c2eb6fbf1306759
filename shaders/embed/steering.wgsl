// Checks a host's steered actors, and turns their courses into rotations and walks. Counterpart:
// `src/world/steering.rs`.
//
// Those take the place of the requests and the answers, so each course waits in its result.

alias HostRequest = HullcastSteer;

const OWN_FLAGS: u32 = HEEDLESS;
const HAS_CONTACT_EVENTS: bool = true;

// Among a result's flags until the step is over: it holds a course.
const HAS_COURSE: u32 = 1u << 31u;

@group(0) @binding(11) var<storage, read_write> rotations: array<RotateRecord>;
@group(0) @binding(11) var<storage, read_write> walks: array<WalkRecord>;

fn is_in_range(host_request: HostRequest) -> bool {
    return all_within(host_request.toward, MAX_DISPLACEMENT)
        && (host_request.goal == NONE || field_of_goal(batch.rules.goals, host_request.goal) != NONE)
        && is_up_to(host_request.speed, WORLD_LIMIT)
        && is_up_to(host_request.seconds, MAX_SECONDS)
        && is_up_to(host_request.fall, MAX_DISPLACEMENT)
        && is_up_to(host_request.time_gap, MAX_SECONDS);
}

fn request_of(host_request: HostRequest) -> Request {
    return SteerRecord(
        flush3(host_request.toward),
        host_request.entity,
        filter_of(host_request, 0u),
        host_request.goal,
        flush(host_request.speed),
        flush(host_request.seconds),
        flush(host_request.fall),
        flush(host_request.time_gap),
    );
}

@compute @workgroup_size(LIGHT)
fn keep_courses(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) && answers[id.x].status == FINISHED {
        let course = answers[id.x];
        results[id.x].flags = HAS_COURSE
            | select(0u, HULLCAST_ON_WAY, (course.bearing.flags & LEADS_TO_GOAL) != 0u)
            | select(0u, HULLCAST_BARRED, (course.bearing.flags & WAY_IS_BARRED) != 0u);
        results[id.x].distance = course.bearing.way_left;
        results[id.x].vector = course.step;
        results[id.x].position = vec3f(course.turn, course.step_height, course.min_z);
    }
}

fn has_course(number: u32) -> bool {
    return (results[number].flags & HAS_COURSE) != 0u;
}

// A request that is refused does nothing.
fn filter_if(is_wanted: bool, host_request: HostRequest, more_flags: u32) -> FilterRecord {
    var filtering = filter_of(host_request, more_flags);
    filtering.mode = select(REFUSED, filtering.mode & ~OWN_FLAGS, is_wanted);
    return filtering;
}

@compute @workgroup_size(LIGHT)
fn ask_rotations(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.request_count {
        let turn = results[id.x].position.x;
        let filtering = filter_if(has_course(id.x) && turn != 0.0, host_requests[id.x], IGNORE_CONTENT);
        rotations[id.x] = RotateRecord(vec3f(turn, 0.0, 0.0), host_requests[id.x].entity, filtering);
    }
}

@compute @workgroup_size(LIGHT)
fn ask_walks(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.request_count {
        let host_request = host_requests[id.x];
        let course = results[id.x];
        let filtering = filter_if(has_course(id.x), host_request, 0u);
        walks[id.x] = WalkRecord(vec3f(0.0), host_request.entity, course.vector, filtering, course.position.z, flush(host_request.fall), course.position.y);
        results[id.x].vector = vec3f(0.0);
    }
}

@compute @workgroup_size(LIGHT)
fn close_steps(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.request_count {
        var result = results[id.x];
        if result.verdict == HULLCAST_DONE {
            result.flags &= ~HAS_COURSE;
            result.depth = stances[result.entity].angles.x;
        } else {
            result = HullcastResult();
            result.entity = results[id.x].entity;
            result.verdict = results[id.x].verdict;
        }
        results[id.x] = result;
    }
}
