// An actor's step and turn, once all have their bearings. Twin: `src/steering/course.rs`.
//
// Requires: bearing_of, hull_of, pool_row, position_of, traits_of

const TURN_RATE: f32 = 360.0;
const LEAST_TURN: f32 = 2.0;
const FIDGET: f32 = 0.03125;
const HEADING_WEIGHT: f32 = 0.25;
const OVERHANG: f32 = 0.1;
const STUCK_OVERHANG: f32 = 0.6;

fn choose_course(rules: Rules, request: SteerRecord) -> Course {
    let bearing = bearing_of(request.entity);
    var course = Course(bearing, vec3f(0.0), 0.0, TAKES_USUAL_STEP, USUAL_SLOPE, FINISHED);
    if request.goal != NONE {
        let gait = pool_row(field_of_goal(rules.goals, request.goal), 1u);
        course.step_height = gait.x;
        course.min_z = gait.y;
    }
    if (bearing.flags & HAS_HEADING) != 0u {
        let own = flush3(bearing.heading * bearing.stride);
        var step = own;
        if (request.filtering.mode & HEEDLESS) == 0u {
            step = give_way(request);
        }
        let hull = hull_of(request.entity);
        let is_stuck = (traits_of(request.entity) & WAS_BLOCKED) != 0u
            && (bearing.flags & (LEADS_TO_GOAL | IS_AT_GOAL | WAY_IS_BARRED)) == LEADS_TO_GOAL;
        let wish = select(to_z_up(step, rules.up), flush3(any_way(position_of(request.entity), hull) * length3(step)), is_stuck);
        let overhang = level_radius(hull, rules.up) * select(OVERHANG, STUCK_OVERHANG, is_stuck);
        course.step = flush3(from_z_up(safe_step(bearing, overhang, to_z_up(own, rules.up), wish), rules.up));
        course.turn = select(turn_toward(hull, course, request, rules.up), FIDGET, is_stuck);
    }
    return course;
}

fn any_way(position: vec3f, obb: Obb) -> vec3f {
    let pose = abs(flush3(position + obb.axes[0].direction * (obb.span + max_norm(position))));
    let hash = rank_of(bitcast<u32>(pose.x), rank_of(bitcast<u32>(pose.y), bitcast<u32>(pose.z)));
    return normalize3(vec3f(whole_number(hash & 0xffu) - 127.5, whole_number(hash >> 24u) - 127.5, 0.0));
}

fn safe_step(bearing: Bearing, overhang: f32, own: vec3f, wish: vec3f) -> vec3f {
    if (bearing.flags & DROP_OFFS) == 0u {
        return wish;
    }
    let step = keep_from_drops(bearing, overhang, own, wish);
    let length = length3(wish);
    if length3(step) >= 0.25 * length {
        return step;
    }
    return keep_from_drops(bearing, overhang, own, flush3(normalize3(own) * length));
}

fn keep_from_drops(bearing: Bearing, overhang: f32, own: vec3f, wish: vec3f) -> vec3f {
    let back = vec3f(bearing.to_node.xy, 0.0);
    var step = wish;
    for (var drops = bearing.flags & DROP_OFFS; drops != 0u; drops &= drops - 1u) {
        let side = compass_point(firstTrailingBit(drops));
        let past = -(back * side);
        if (side.x == 0.0 || past.x > overhang) && (side.y == 0.0 || past.y > overhang) {
            return flush3(normalize3(back) * min(length3(back), bearing.stride));
        }
        let beyond = flush3(step * side - min(back * side, own * side));
        let excess = max(min(beyond, step * side), vec3f(0.0)) * side;
        if side.y == 0.0 || (side.x != 0.0 && 0.0 < beyond.x && beyond.x <= beyond.y) {
            step.x -= excess.x;
        } else if side.x == 0.0 || (0.0 < beyond.y && beyond.y < beyond.x) {
            step.y -= excess.y;
        }
    }
    return step;
}

fn compass_point(number: u32) -> vec3f {
    let points = vec2u(number, number + 6u);
    let along = select(vec2f(-1.0), vec2f(1.0), (points + vec2u(1u)) % vec2u(8u) < vec2u(3u));
    return vec3f(select(along, vec2f(0.0), points % vec2u(4u) == vec2u(2u)), 0.0);
}

fn turn_toward(obb: Obb, course: Course, request: SteerRecord, up: vec3f) -> f32 {
    let forward = obb.axes[0].direction;
    let most = flush(TURN_RATE * request.seconds);
    let gaze = normalize3(course.step + course.bearing.heading * (HEADING_WEIGHT * full_stride(request)));
    let turn = arc_tangent(dot3(cross3(up, forward), gaze), dot3(forward, gaze));
    let is_needless = (course.bearing.flags & IS_AT_GOAL) != 0u || abs(turn) < LEAST_TURN;
    return select(flush(min(max(turn, -most), most)), 0.0, is_needless);
}
