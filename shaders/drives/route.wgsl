// The straight line and the shortest rotation between two poses. Twin: `src/drives/route.rs`.

const WHOLE_WAY: u32 = 1u << 23u;
const MAX_SUBSTEP_TURN: f32 = 4.0;

struct Route {
    start: Placement,
    end: Placement,
    axis: vec3f,
    angle: f32,
    is_level: bool,
}

fn route_of(start: Placement, stance: Stance, request: DriveRecord, up: vec3f) -> Route {
    var end = start;
    if (request.filtering.mode & TO_POSITION) != 0u {
        end.position = request.position;
    }
    if (request.filtering.mode & TO_ANGLES) != 0u && any(request.angles != start.angles) {
        end = posed(end.position, pose_at(start.obb, stance, request.angles, up));
    }
    let change = end.angles - start.angles;
    let pan = flush(change.x - nearest_whole(change.x * 0.0027777778) * 360.0);
    var route = Route(start, end, up, pan, change.y == 0.0 && change.z == 0.0);
    if !route.is_level {
        find_rotation(&route);
    }
    return route;
}

fn posed(position: vec3f, pose: Pose) -> Placement {
    return Placement(position, pose.angles, pose.obb);
}

fn find_rotation(route: ptr<function, Route>) {
    var old = axes_of(route.start.obb);
    var aimed = axes_of(route.end.obb);
    let sine = flush3((cross3(old[0], aimed[0]) + cross3(old[1], aimed[1]) + cross3(old[2], aimed[2])) * 0.5);
    let cosine = (dot3(old[0], aimed[0]) + dot3(old[1], aimed[1]) + dot3(old[2], aimed[2]) - 1.0) * 0.5;
    var along = sine;
    for (var index = 0u; cosine < -0.5 && index < 3u; index++) {
        let back = turned(route.end, route.start, old[index]);
        let column = flush3((aimed[index] + back) * 0.5 - old[index] * cosine);
        if dot3(column, column) > dot3(along, along) {
            along = select(column, -column, dot3(column, sine) < 0.0);
        }
    }
    route.angle = arc_tangent(length3(sine), cosine);
    if any(along != vec3f(0.0)) {
        route.axis = flush3(normalize3(along));
    }
}

fn longest_stride(route: Route) -> u32 {
    var stride = WHOLE_WAY;
    for (var angle = abs(route.angle); angle > MAX_SUBSTEP_TURN; angle *= 0.5) {
        stride /= 2u;
    }
    return stride;
}

fn share_of(units: u32) -> f32 {
    return select(whole_number(units) * 0x1p-23f, 1.0, units == WHOLE_WAY);
}

fn placement_along(route: Route, stance: Stance, units: u32, up: vec3f) -> Placement {
    if units == WHOLE_WAY {
        return route.end;
    }
    let start = route.start;
    let share = share_of(units);
    let position = flush3(start.position + (route.end.position - start.position) * share);
    let angle = flush(route.angle * share);
    if angle == 0.0 {
        return Placement(position, start.angles, start.obb);
    }
    var angles = vec3f(flush(start.angles.x + angle), start.angles.yz);
    if !route.is_level {
        var axes = axes_from_angles(start.angles, up);
        for (var index = 0u; index < 3u; index++) {
            axes[index] = about_axis(axes[index], route.axis, angle);
        }
        angles = angles_from_axes(axes, up);
    }
    return posed(position, pose_at(start.obb, stance, angles, up));
}

fn about_axis(v: vec3f, axis: vec3f, degrees: f32) -> vec3f {
    let turn = sine_cosine(degrees);
    return flush3(v * turn.y + cross3(axis, v) * turn.x + axis * (dot3(axis, v) * (1.0 - turn.y)));
}

fn route_length(route: Route, radius: f32) -> f32 {
    return length3(route.end.position - route.start.position) + radius * (abs(route.angle) * 0.0175);
}

fn has_same_axes(a: Placement, b: Placement) -> bool {
    let ours = axes_of(a.obb);
    let theirs = axes_of(b.obb);
    return all(ours[0] == theirs[0]) && all(ours[1] == theirs[1]) && all(ours[2] == theirs[2]);
}

fn turned(then: Placement, now: Placement, v: vec3f) -> vec3f {
    return select(flush3(to_world(now.obb, flush3(to_local(then.obb, v)))), v, has_same_axes(then, now));
}

fn way_of(then: Placement, now: Placement, arm: vec3f) -> vec3f {
    return (now.position - then.position) + (turned(then, now, arm) - arm);
}
