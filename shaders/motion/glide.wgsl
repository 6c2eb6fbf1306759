// Sweeping, stopping and gliding on. Twin: `src/motion/glide.rs`.

const MAX_LEGS: u32 = 24u;
const HOP: f32 = 8.0;

const LEVEL: u32 = 1u << 0u;
const EDGES_ARE_STEEP: u32 = 1u << 1u;
const STOP_ON_FLOOR: u32 = 1u << 2u;
const HALT_AT_LEDGE: u32 = 1u << 3u;
const LEDGE_REFUSED: u32 = 1u << 4u;
const FOLLOW_GROUND: u32 = 1u << 5u;

struct Plane {
    point: vec3f,
    normal: vec3f,
}

struct Course {
    wish: vec3f,
    max_collisions: u32,
    first_contact: u32,
    slack: Slack,
    pinned: bool,
    goal: vec3f,
    goal_distance: f32,
    manner: u32,
    up: vec3f,
    min_z: f32,
    friction: f32,
    ledge: Plane,
}

fn course_along(wish: vec3f, max_collisions: u32, overlaps: Overlaps) -> Course {
    var course: Course = Course();
    course.wish = wish;
    course.max_collisions = max_collisions;
    course.slack = slack_of(overlaps);
    course.pinned = is_pinned(overlaps);
    course.min_z = -1.0;
    return course;
}

struct Halt {
    ledge: Plane,
    left: vec3f,
}

var<private> parked_course: array<Course, 3>;

fn glide(hull: Ellipsoid, given: Course) -> Halt {
    parked_course[0] = given;
    let course: ptr<private, Course> = &parked_course[fence];
    let start: vec3f = journey.position;
    let last_contact: u32 = course.first_contact + course.max_collisions;
    var manner: u32 = course.manner;
    var planes: Planes = Planes();
    var left: vec3f = course.wish;
    var heading: vec3f = course.wish;
    var step: f32 = 0.0;
    var has_advanced: bool = false;
    var is_braked: bool = false;
    var hop: vec3f = vec3f(0.0);
    var halt: Halt = Halt();
    for (var legs: u32 = 0u; legs < MAX_LEGS; legs++) {
        let origin: vec3f = journey.position;
        step = max(step, obb_step(hull.obb, origin));
        let in_range: f32 = share_in_range(origin, heading);
        let to_goal: f32 = course.goal_distance - dot3(origin - start, course.goal);
        let to_end: f32 = min(in_range, share_to_rise(heading, course.goal, to_goal));
        let share: f32 = min(to_end, share_to_rise(heading, hop, 1.0));
        var delta: vec3f = tidy3(heading * share);
        if course.pinned {
            delta = tidy3((origin + delta) - origin);
        }
        let leg: Leg = Leg(origin, delta, step, course.slack, false);
        let impact: Impact = first_impact(hull, leg);
        let travel: vec3f = delta * min(impact.time, 1.0);
        journey.position = into_range(origin + travel);
        if impact.time == HUGE && share < to_end {
            left = tidy3(left * (1.0 - share));
            heading = left;
            hop = vec3f(0.0);
            planes.added = 0u;
            continue;
        }
        if impact.time == HUGE {
            journey.at_boundary |= in_range < 1.0;
            break;
        }

        left = tidy3(left * (1.0 - share * impact.time));
        if magnitude(travel) > TOUCHING * impact.step {
            planes.added = 0u;
            has_advanced = true;
            is_braked = false;
            add_waypoint();
        }
        let contact: ContactRecord = contact_at(hull, leg, impact);
        let known: vec3f = known_plane(course.first_contact, contact, impact.step);
        let is_edge: bool = !impact.on_face && impact.obstacle.triangle != NONE;
        let is_steep: bool = dot3(contact.normal, course.up) < course.min_z || (is_edge && (manner & EDGES_ARE_STEEP) != 0u);
        if magnitude(known) == 0.0 && (is_steep || (manner & FOLLOW_GROUND) == 0u) {
            if is_steep && may_be_step(*course, impact, contact.point) {
                if (manner & LEDGE_REFUSED) == 0u {
                    halt = Halt(Plane(contact.point, contact.normal), left);
                    break;
                }
                manner &= ~LEDGE_REFUSED;
            }
            add_contact(contact);
            if !is_braked {
                left = tidy3(left * (1.0 - course.friction));
                is_braked = true;
            }
        }
        let is_last: bool = journey.contacts == last_contact;
        if (is_last && (has_advanced || course.max_collisions < CORNER)) || ((manner & STOP_ON_FLOOR) != 0u && !is_steep) {
            break;
        }

        hop = select(vec3f(0.0), known * divide(1.0, HOP * impact.step), impact.decided > impact.time);
        if (manner & LEVEL) != 0u {
            left = flatten(left, course.up);
        }
        add_contact_planes(&planes, *course, impact.normal, is_steep);
        heading = tidy3(nearest_free(&planes, left));
        if magnitude(heading) <= max(0.5 * step, 2.0 * TANGENT * magnitude(left)) {
            break;
        }
        if is_last {
            drop_idle_contact(course.first_contact, heading);
        }
    }
    return halt;
}

fn may_be_step(course: Course, impact: Impact, point: vec3f) -> bool {
    return (course.manner & HALT_AT_LEDGE) != 0u && impact.obstacle.triangle != NONE && is_under(course.ledge, point, impact.step);
}

fn is_under(plane: Plane, point: vec3f, step: f32) -> bool {
    return dot3(point - plane.point, plane.normal) <= 2.0 * TOUCHING * step;
}

fn add_contact_planes(planes: ptr<function, Planes>, course: Course, normal: vec3f, is_steep: bool) {
    let is_level: bool = (course.manner & LEVEL) != 0u;
    if !is_level {
        add_plane(planes, normal);
    }
    if is_level || (is_steep && dot3(normal, course.up) > TINY) {
        let sideways: vec3f = flatten(normal, course.up);
        if magnitude(sideways) > 0.25 * TANGENT {
            add_plane(planes, normalize3(sideways));
        }
    }
}

fn first_impact(hull: Ellipsoid, leg: Leg) -> Impact {
    let search: Search = leg_search(hull, leg);
    var earliest: Impact = NO_IMPACT;
    var limit: f32 = 1.0;
    begin_search(search);
    let has_not_moved: bool = all(leg.origin == shortlist.position) && leg.step == obb_step(hull.obb, leg.origin);
    for (var index: u32 = 0u;;) {
        let obstacle: Obstacle = next_candidate(&index, leg.origin, leg.delta, has_not_moved, limit);
        if !is_obstacle(obstacle) {
            break;
        }
        limit = keep_earliest(hull, leg, search, obstacle, &earliest);
    }
    return earliest;
}

fn share_in_range(origin: vec3f, heading: vec3f) -> f32 {
    if magnitude(origin + heading) <= WORLD_LIMIT {
        return 1.0;
    }
    let room: vec3f = WORLD_LIMIT - select(origin, -origin, heading < vec3f(0.0));
    return smallest(select(vec3f(1.0), divide3(room, abs(heading)), abs(heading) > room));
}

fn into_range(position: vec3f) -> vec3f {
    return tidy3(min(max(position, vec3f(-WORLD_LIMIT)), vec3f(WORLD_LIMIT)));
}

fn share_to_rise(heading: vec3f, up: vec3f, height: f32) -> f32 {
    let needed: f32 = max(height, 0.0);
    let offered: f32 = dot3(heading, up);
    if offered > needed {
        return divide(needed, offered);
    }
    return 1.0;
}
