// Sweeping, stopping and gliding on. Twin: `src/motion/glide.rs`.

const MAX_LEGS: u32 = 24u;
const HOP: f32 = 8.0;
const SAME_GROUND: f32 = 0x1p-16f;

const LEVEL: u32 = 1u << 0u;
const SLIDES: u32 = 1u << 1u;
const HALT_AT_LEDGE: u32 = 1u << 2u;
const LEDGE_REFUSED: u32 = 1u << 3u;
const FOLLOW_GROUND: u32 = 1u << 4u;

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
    room: Bounds,
    ground: vec3f,
    step_limit: f32,
    step_reach: f32,
}

fn course_along(wish: vec3f, max_collisions: u32, overlaps: Overlaps) -> Course {
    var course = Course();
    course.wish = wish;
    course.max_collisions = max_collisions;
    course.slack = slack_of(overlaps);
    course.pinned = is_pinned(overlaps);
    course.min_z = -1.0;
    course.room = EVERYWHERE;
    course.step_limit = HUGE;
    course.step_reach = HUGE;
    return course;
}

struct Halt {
    ledge: Plane,
    left: vec3f,
    step: f32,
}

var<private> parked_course: array<Course, 3>;

fn glide(hull: Ellipsoid, given: Course) -> Halt {
    parked_course[0] = given;
    let course = &parked_course[fence];
    let start = journey.position;
    let last_contact = course.first_contact + course.max_collisions;
    var manner = course.manner;
    var planes = Planes();
    var left = course.wish;
    var ground = course.ground;
    let is_walking = any(ground != vec3f(0.0));
    var heading = left;
    if is_walking {
        heading = tidy3(along_ground(left, ground, course.up));
    }
    var bank = vec3f(0.0);
    var step = 0.0;
    var has_advanced = false;
    var is_braked = false;
    var hop = vec3f(0.0);
    var halt = Halt();
    for (var legs = 0u; legs < MAX_LEGS; legs++) {
        let origin = journey.position;
        step = max(step, obb_step(hull.obb, origin));
        let in_range = share_in_range(origin, heading);
        let to_goal = course.goal_distance - dot3(origin - start, course.goal);
        let in_room = min(in_range, share_within(origin, heading, course.room));
        let to_end = min(in_room, share_to_rise(heading, course.goal, to_goal));
        let share = min(to_end, share_to_rise(heading, hop, 1.0));
        var delta = tidy3(heading * share);
        if course.pinned {
            delta = tidy3((origin + delta) - origin);
        }
        let leg = Leg(origin, delta, step, course.slack, false);
        let impact = first_impact(hull, leg);
        let travel = delta * min(impact.time, 1.0);
        journey.position = into_range(origin + travel);
        let furthest = into_range(origin + delta * min(impact.decided, 1.0));
        lists.visited = bounds_union(lists.visited, Bounds(furthest, furthest));
        if impact.time == HUGE && share < to_end {
            left = tidy3(left * (1.0 - share));
            heading = left;
            hop = vec3f(0.0);
            planes.added = 0u;
            ground = course.up;
            continue;
        }
        if impact.time == HUGE {
            journey.at_boundary |= in_range < 1.0 && in_range == in_room;
            break;
        }

        left = tidy3(left * (1.0 - share * impact.time));
        if magnitude(travel) > TOUCHING * impact.step {
            planes.added = 0u;
            bank = vec3f(0.0);
            ground = select(ground, course.up, dot3(heading, course.up) > 0.0);
            has_advanced = true;
            is_braked = false;
            add_waypoint();
        }
        let contact = contact_at(hull, leg, impact);
        let known = known_plane(course.first_contact, contact, impact.decided > impact.time, impact.step);
        let is_polygon = impact.obstacle.triangle != NONE;
        let lift = dot3(contact.normal, course.up);
        let height = dot3(contact.point, course.up);
        let reach = dot3(journey.position, course.up) + course.step_reach;
        let is_steep = lift < course.min_z
            || (is_polygon && !impact.on_face && !is_under(height, min(course.step_limit, reach), impact.step));
        if magnitude(known) == 0.0 && (is_steep || (manner & FOLLOW_GROUND) == 0u) {
            let may_be_step = lift >= course.min_z || is_under(height, reach, impact.step);
            if (manner & HALT_AT_LEDGE) != 0u && is_polygon && may_be_step {
                if (manner & LEDGE_REFUSED) == 0u {
                    halt = Halt(Plane(contact.point, contact.normal), left, impact.step);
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
        let is_last = journey.contacts == last_contact;
        if (is_last && (has_advanced || course.max_collisions < CORNER)) || ((manner & SLIDES) != 0u && !is_steep) {
            break;
        }

        hop = select(vec3f(0.0), known * divide(1.0, HOP * impact.step), impact.decided > impact.time);
        if (manner & LEVEL) != 0u {
            left = flatten(left, course.up);
        }
        if !is_walking {
            add_contact_planes(&planes, *course, impact.normal, is_steep);
        } else if !is_steep {
            ground = impact.normal;
        } else {
            let own = select(vec3f(0.0), impact.normal, is_polygon && lift > UPRIGHT);
            ground = add_wall(&planes, *course, impact.normal, bank, own, ground);
            bank = select(own, bank, all(own == vec3f(0.0)));
        }
        heading = tidy3(nearest_free(&planes, left));
        if is_walking {
            heading = tidy3(along_ground(heading, ground, course.up));
        } else if (manner & SLIDES) != 0u {
            let normal = holding_normal(left, heading, impact.normal, course.up, course.min_z);
            if any(normal != vec3f(0.0)) {
                halt = Halt(Plane(contact.point, normal), left, step);
                break;
            }
        }
        if magnitude(heading) <= max(0.5 * step, 2.0 * TANGENT * magnitude(left)) {
            break;
        }
        if is_last {
            drop_idle_contact(course.first_contact, heading);
        }
    }
    return halt;
}

fn is_under(height: f32, limit: f32, step: f32) -> bool {
    return height - limit <= 2.0 * TOUCHING * step;
}

// Returns the ground from now on.
fn add_wall(planes: ptr<function, Planes>, course: Course, normal: vec3f, first_bank: vec3f, second_bank: vec3f, old_ground: vec3f) -> vec3f {
    var ground = old_ground;
    if any(first_bank != vec3f(0.0)) && any(second_bank != vec3f(0.0)) {
        let bed = gully_floor(first_bank, second_bank, course.up, course.min_z);
        if any(bed != vec3f(0.0)) && magnitude(bed - ground) > SAME_GROUND {
            ground = bed;
            planes.added = 0u;
        }
    }
    let wall = wall_on_ground(normal, ground, course.up);
    if magnitude(wall) > 0.25 * TANGENT {
        add_plane(planes, normalize3(wall));
    }
    return ground;
}

fn add_contact_planes(planes: ptr<function, Planes>, course: Course, normal: vec3f, is_steep: bool) {
    let is_level = (course.manner & LEVEL) != 0u;
    if !is_level {
        add_plane(planes, normal);
    }
    if is_level || (is_steep && dot3(normal, course.up) > TINY) {
        let sideways = flatten(normal, course.up);
        if magnitude(sideways) > 0.25 * TANGENT {
            add_plane(planes, normalize3(sideways));
        }
    }
}

fn first_impact(hull: Ellipsoid, leg: Leg) -> Impact {
    let search = leg_search(hull, leg);
    var earliest = NO_IMPACT;
    var limit = 1.0;
    begin_candidates(search, leg.origin, leg.delta);
    let has_not_moved = all(leg.origin == shortlist.position) && leg.step == obb_step(hull.obb, leg.origin);
    for (var index = 0u;;) {
        let obstacle = next_candidate(&index, leg.origin, leg.delta, has_not_moved, limit);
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
    let room = WORLD_LIMIT - select(origin, -origin, heading < vec3f(0.0));
    return smallest(select(vec3f(1.0), divide3(room, abs(heading)), abs(heading) > room));
}

fn share_within(origin: vec3f, heading: vec3f, room: Bounds) -> f32 {
    let end = origin + heading;
    if largest(max(room.low - end, end - room.high)) <= 0.0 {
        return 1.0;
    }
    let free = max(select(origin - room.low, room.high - origin, heading > vec3f(0.0)), vec3f(0.0));
    return smallest(select(vec3f(1.0), divide3(free, abs(heading)), abs(heading) > free));
}

fn into_range(position: vec3f) -> vec3f {
    return tidy3(min(max(position, vec3f(-WORLD_LIMIT)), vec3f(WORLD_LIMIT)));
}

fn share_to_rise(heading: vec3f, up: vec3f, height: f32) -> f32 {
    let needed = max(height, 0.0);
    let offered = dot3(heading, up);
    if offered > needed {
        return divide(needed, offered);
    }
    return 1.0;
}
