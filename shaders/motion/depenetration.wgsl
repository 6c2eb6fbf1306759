// Depenetration: the pushes out of overlaps that come before a move or a walk.
// Twin: `src/motion/depenetration.rs`.
//
// Requires: obb_of, position_of

const LEAVE_BOX: u32 = CORNER;
const NO_WAY_LEFT: u32 = LEAVE_BOX + 5u;
const DEPENETRATED: u32 = NO_WAY_LEFT + 1u;

const YIELD: f32 = 0.5;

struct Depenetration {
    stage: u32,
    share: f32,
    room: Aabb,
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

var<private> parked_depenetration: array<Depenetration, 3>;

fn renew_depenetration(room: Aabb) {
    let depenetration = &parked_depenetration[fence];
    depenetration.stage = 0u;
    depenetration.room = room;
    depenetration.gliding = false;
    depenetration.resistance = PRESSURE;
}

fn begin_depenetration(hull: Ellipsoid, traits: u32, wish: vec3f, rules: Rules, gliding: bool) {
    let is_idle = gliding && max_norm(flatten(wish, rules.up)) == 0.0;
    let padding = PADDING * obb_ulp(hull.obb, state.position);
    var depenetration = Depenetration();
    depenetration.share = rules.push_out;
    depenetration.room = bounds_around(state.position, hull.extent * rules.push_out, padding);
    depenetration.up = rules.up;
    depenetration.gliding = gliding;
    depenetration.resistance = select(PRESSURE, traits & PRESSURE, is_idle);
    parked_depenetration[0] = depenetration;
}

fn must_push(hull: Ellipsoid, position: vec3f, overlaps: Overlaps) -> bool {
    let depenetration = &parked_depenetration[fence];
    if depenetration.stage < LEAVE_BOX {
        if needs_push(overlaps.polygon, depenetration.gliding && depenetration.share > 0.0) {
            plan_from_polygon(hull, overlaps.polygon);
            return true;
        }
        depenetration.stage = LEAVE_BOX;
    }
    let is_pressed = overlaps.pressure > depenetration.resistance
        && !is_deep(overlaps.boxes)
        && abs(dot3(overlaps.presser.normal, depenetration.up)) < 0.5;
    if depenetration.stage == DEPENETRATED || !(is_pressed || needs_push(overlaps.boxes, depenetration.gliding)) {
        depenetration.stage = DEPENETRATED;
        return false;
    }
    var cause = overlaps.boxes;
    if is_pressed {
        cause = overlaps.presser;
    }
    depenetration.is_deep = is_pressed || (depenetration.gliding && is_deep(cause));
    if plan_from_box(hull, position, cause) {
        return true;
    }
    depenetration.pressure = select(PRESSURE, overlaps.pressure - PRESSURE_UNIT, is_pressed);
    return false;
}

fn is_deep(deepest: Deepest) -> bool {
    return deepest.depth > 2.0 * TOUCHING * deepest.ulp;
}

fn needs_push(deepest: Deepest, gliding: bool) -> bool {
    return deepest.measure > 0.0 && (gliding || !is_deep(deepest));
}

fn plan_push(hull: Ellipsoid, goal: vec3f, distance: f32) {
    let depenetration = &parked_depenetration[fence];
    depenetration.radius = select(length3(normal_to_round(hull, goal)), hull.radius, hull.is_sphere);
    depenetration.goal = goal;
    depenetration.distance = distance;
    depenetration.wish = goal * (depenetration.share * depenetration.radius);
}

fn plan_from_polygon(hull: Ellipsoid, deepest: Deepest) {
    let depenetration = &parked_depenetration[fence];
    plan_push(hull, deepest.normal, deepest.depth + deepest.ulp);
    depenetration.is_deep = is_deep(deepest);
    let way = deepest.normal * min(depenetration.distance, depenetration.share * depenetration.radius);
    if !hull.is_sphere && largest(abs(way) - hull.extent * depenetration.share) > deepest.ulp {
        let inward = support_point(hull, deepest.normal);
        depenetration.wish = inward * depenetration.share;
        depenetration.radius = length3(inward);
    }
}

fn plan_from_box(hull: Ellipsoid, position: vec3f, cause: Deepest) -> bool {
    let depenetration = &parked_depenetration[fence];
    let up = depenetration.up;
    let normal = cause.normal;
    let is_buried = dot3(normal, up) > PARALLEL && cause.depth > dot3(hull.extent, up) + cause.ulp;
    if depenetration.stage == LEAVE_BOX && !(is_buried && depenetration.is_deep) {
        plan_push(hull, normal, select(YIELD * hull.radius, cause.depth + cause.ulp, cause.depth > 0.0));
        return true;
    }
    let obb = obb_of(cause.obstacle.entity);
    let between = centres_apart(position_of(cause.obstacle.entity), obb, position, hull.obb.offset);
    let across = select(normalize3(flatten(normal, up)), square_to(up), abs(dot3(normal, up)) > PARALLEL);
    depenetration.stage = max(depenetration.stage, LEAVE_BOX + 1u);
    while depenetration.stage < NO_WAY_LEFT {
        let side = depenetration.stage - (LEAVE_BOX + 1u);
        let axis = select(across, flush3(cross3(up, across)), side < 2u);
        let way = select(-axis, axis, (side & 1u) == 0u);
        let depth = -box_gap_along(hull.obb, obb, between, way);
        if dot3(between, way) >= -TOUCHING * cause.ulp && dot3(way, normal) < PARALLEL && depth > 0.0 {
            plan_push(hull, way, depth + cause.ulp);
            break;
        }
        depenetration.stage++;
    }
    return depenetration.stage < NO_WAY_LEFT;
}

fn push_slide(overlaps: Overlaps) -> SlideSettings {
    let depenetration = &parked_depenetration[fence];
    var slide = slide_along(flush3(depenetration.wish), CORNER, overlaps);
    slide.allowance.only_buried = true;
    if depenetration.stage > LEAVE_BOX && dot3(depenetration.goal, slide.allowance.box_normal) < -0.5 {
        slide.allowance.box_normal = -slide.allowance.box_normal;
    }
    slide.goal = depenetration.goal;
    slide.goal_distance = depenetration.distance;
    slide.room = depenetration.room;
    return slide;
}

fn end_push(start: Mark) {
    let depenetration = &parked_depenetration[fence];
    let way = state.position - start.position;
    let wanted = min(depenetration.distance, dot3(depenetration.wish, depenetration.goal));
    let has_worked = dot3(way, depenetration.goal) >= 0.5 * wanted;
    if depenetration.stage < LEAVE_BOX {
        depenetration.stage = select(LEAVE_BOX, depenetration.stage + 1u, depenetration.is_deep && has_worked);
    } else {
        depenetration.stage = select(DEPENETRATED, depenetration.stage + 1u, depenetration.is_deep && !has_worked);
    }
    depenetration.share = max(depenetration.share - divide(length3(way), depenetration.radius), 0.0);
    forget_since(start);
    add_waypoint();
}
