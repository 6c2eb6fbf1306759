// Depenetration: the pushes out of overlaps that come before a move or a walk.
// Twin: `src/motion/escape.rs`.

const LEAVE_BOX: u32 = CORNER;
const NO_WAY_LEFT: u32 = LEAVE_BOX + 5u;
const ESCAPED: u32 = NO_WAY_LEFT + 1u;

const YIELD: f32 = 0.5;

struct Escape {
    stage: u32,
    share: f32,
    room: Bounds,
    up: vec3f,
    gliding: bool,
    resistance: u32,
    pressure: u32,
    wish: vec3f,
    goal: vec3f,
    distance: f32,
    radius: f32,
    is_deep: bool,
}

var<private> parked_escape: array<Escape, 3>;

fn renew_escape(room: Bounds) {
    let escape = &parked_escape[fence];
    escape.stage = 0u;
    escape.room = room;
    escape.gliding = false;
    escape.resistance = PRESSURE;
}

fn begin_escape(hull: Ellipsoid, traits: u32, wish: vec3f, rules: Rules, gliding: bool) {
    let is_idle = gliding && magnitude(flatten(wish, rules.up)) == 0.0;
    let padding = PADDING * obb_step(hull.obb, journey.position);
    var escape = Escape();
    escape.share = rules.push_out;
    escape.room = bounds_around(journey.position, hull.extent * rules.push_out, padding);
    escape.up = rules.up;
    escape.gliding = gliding;
    escape.resistance = select(PRESSURE, traits & PRESSURE, is_idle);
    parked_escape[0] = escape;
}

fn must_push(hull: Ellipsoid, position: vec3f, overlaps: Overlaps) -> bool {
    let escape = &parked_escape[fence];
    if escape.stage < LEAVE_BOX {
        if needs_push(overlaps.polygon, escape.gliding && escape.share > 0.0) {
            plan_from_polygon(hull, overlaps.polygon);
            return true;
        }
        escape.stage = LEAVE_BOX;
    }
    let is_pressed = overlaps.pressure > escape.resistance
        && !is_deep(overlaps.boxes)
        && abs(dot3(overlaps.presser.normal, escape.up)) < 0.5;
    if escape.stage == ESCAPED || !(is_pressed || needs_push(overlaps.boxes, escape.gliding)) {
        escape.stage = ESCAPED;
        return false;
    }
    var cause = overlaps.boxes;
    if is_pressed {
        cause = overlaps.presser;
    }
    escape.is_deep = is_pressed || (escape.gliding && is_deep(cause));
    if plan_from_box(hull, position, cause) {
        return true;
    }
    escape.pressure = select(PRESSURE, overlaps.pressure - PRESSURE_UNIT, is_pressed);
    return false;
}

fn is_deep(deepest: Deepest) -> bool {
    return deepest.depth > 2.0 * TOUCHING * deepest.step;
}

fn needs_push(deepest: Deepest, gliding: bool) -> bool {
    return deepest.measure > 0.0 && (gliding || !is_deep(deepest));
}

fn plan_push(hull: Ellipsoid, goal: vec3f, distance: f32) {
    let escape = &parked_escape[fence];
    escape.radius = select(length3(normal_to_round(hull, goal)), hull.radius, hull.is_sphere);
    escape.goal = goal;
    escape.distance = distance;
    escape.wish = goal * (escape.share * escape.radius);
}

fn plan_from_polygon(hull: Ellipsoid, deepest: Deepest) {
    let escape = &parked_escape[fence];
    plan_push(hull, deepest.normal, deepest.depth + deepest.step);
    escape.is_deep = is_deep(deepest);
    let way = deepest.normal * min(escape.distance, escape.share * escape.radius);
    if !hull.is_sphere && largest(abs(way) - hull.extent * escape.share) > deepest.step {
        let inward = support_point(hull, deepest.normal);
        escape.wish = inward * escape.share;
        escape.radius = length3(inward);
    }
}

fn plan_from_box(hull: Ellipsoid, position: vec3f, cause: Deepest) -> bool {
    let escape = &parked_escape[fence];
    let up = escape.up;
    let normal = cause.normal;
    let is_buried = dot3(normal, up) > PARALLEL && cause.depth > dot3(hull.extent, up) + cause.step;
    if escape.stage == LEAVE_BOX && !(is_buried && escape.is_deep) {
        plan_push(hull, normal, select(YIELD * hull.radius, cause.depth + cause.step, cause.depth > 0.0));
        return true;
    }
    let obb = obb_of(cause.obstacle.entity);
    let between = centres_apart(position_of(cause.obstacle.entity), obb, position, hull.obb.offset);
    let across = select(normalize3(flatten(normal, up)), square_to(up), abs(dot3(normal, up)) > PARALLEL);
    escape.stage = max(escape.stage, LEAVE_BOX + 1u);
    while escape.stage < NO_WAY_LEFT {
        let side = escape.stage - (LEAVE_BOX + 1u);
        let axis = select(across, tidy3(cross3(up, across)), side < 2u);
        let way = select(-axis, axis, (side & 1u) == 0u);
        let depth = -box_gap_along(hull.obb, obb, between, way);
        if dot3(between, way) >= -TOUCHING * cause.step && dot3(way, normal) < PARALLEL && depth > 0.0 {
            plan_push(hull, way, depth + cause.step);
            break;
        }
        escape.stage++;
    }
    return escape.stage < NO_WAY_LEFT;
}

fn push_course(overlaps: Overlaps) -> Course {
    let escape = &parked_escape[fence];
    var course = course_along(tidy3(escape.wish), CORNER, overlaps);
    course.slack.only_buried = true;
    if escape.stage > LEAVE_BOX && dot3(escape.goal, course.slack.box_normal) < -0.5 {
        course.slack.box_normal = -course.slack.box_normal;
    }
    course.goal = escape.goal;
    course.goal_distance = escape.distance;
    course.room = escape.room;
    return course;
}

fn end_push(start: Mark) {
    let escape = &parked_escape[fence];
    let way = journey.position - start.position;
    let wanted = min(escape.distance, dot3(escape.wish, escape.goal));
    let has_worked = dot3(way, escape.goal) >= 0.5 * wanted;
    if escape.stage < LEAVE_BOX {
        escape.stage = select(LEAVE_BOX, escape.stage + 1u, escape.is_deep && has_worked);
    } else {
        escape.stage = select(ESCAPED, escape.stage + 1u, escape.is_deep && !has_worked);
    }
    escape.share = max(escape.share - divide(length3(way), escape.radius), 0.0);
    forget_since(start);
    add_waypoint();
}
