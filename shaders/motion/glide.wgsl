// Sweeping, stopping and gliding on. Twin: `src/motion/glide.rs`.

const MAX_LEGS: u32 = 24u;
const SAME_PLANE: f32 = 0x1p-7f;
const HOP: f32 = 8.0;

struct Course {
    wish: vec3f,
    gliding: bool,
    slack: Slack,
    pinned: bool,
    goal: vec3f,
    goal_distance: f32,
}

struct Journey {
    position: vec3f,
    contacts: array<ContactRecord, MAX_CONTACTS>,
    contact_count: u32,
    at_boundary: bool,
}

fn glide(hull: Ellipsoid, start: vec3f, course: Course) -> Journey {
    var journey: Journey = Journey();
    journey.position = start;
    var planes: Planes = Planes();
    var left: vec3f = course.wish;
    var heading: vec3f = course.wish;
    var step: f32 = 0.0;
    var has_advanced: bool = false;
    var hop: vec3f = vec3f(0.0);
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
            journey.at_boundary = in_range < 1.0;
            break;
        }

        let known: vec3f = add_contact(&journey, contact_at(hull, leg, impact), impact.step);
        hop = select(vec3f(0.0), known * divide(1.0, HOP * impact.step), impact.decided > impact.time);
        if magnitude(travel) > TOUCHING * impact.step {
            planes.added = 0u;
            has_advanced = true;
        }
        if !course.gliding || (has_advanced && journey.contact_count == MAX_CONTACTS) {
            break;
        }
        add_plane(&planes, impact.normal);
        left = tidy3(left * (1.0 - share * impact.time));
        heading = tidy3(nearest_free(&planes, left));
        if magnitude(heading) <= max(0.5 * step, 2.0 * TANGENT * magnitude(left)) {
            break;
        }
        if journey.contact_count == MAX_CONTACTS {
            drop_idle_contact(&journey, heading);
        }
    }
    return journey;
}

fn first_impact(hull: Ellipsoid, leg: Leg) -> Impact {
    let search: Search = leg_search(hull, leg, false);
    var earliest: Impact = NO_IMPACT;
    var limit: f32 = 1.0;
    begin_search(search);
    for (var index: u32 = 0u;; index++) {
        var obstacle: Obstacle = NO_OBSTACLE;
        if !shortlist.complete {
            obstacle = next_obstacle(limit);
        } else if index < shortlist.count {
            obstacle = shortlist.obstacles[index];
        }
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

fn add_contact(journey: ptr<function, Journey>, contact: ContactRecord, step: f32) -> vec3f {
    for (var index: u32 = 0u; index < (*journey).contact_count; index++) {
        let known: ContactRecord = (*journey).contacts[index];
        let between: vec3f = contact.point - known.point;
        let rise: f32 = abs(dot3(between, known.normal));
        if dot3(contact.normal, known.normal) > PARALLEL && rise <= SAME_PLANE * magnitude(between) + TOUCHING * step {
            return known.normal;
        }
    }
    (*journey).contacts[(*journey).contact_count] = contact;
    (*journey).contact_count++;
    return vec3f(0.0);
}

fn drop_idle_contact(journey: ptr<function, Journey>, heading: vec3f) {
    var idle: u32 = 0u;
    for (var index: u32 = 1u; index < MAX_CONTACTS; index++) {
        if dot3((*journey).contacts[index].normal, heading) > dot3((*journey).contacts[idle].normal, heading) {
            idle = index;
        }
    }
    for (var index: u32 = idle + 1u; index < MAX_CONTACTS; index++) {
        (*journey).contacts[index - 1u] = (*journey).contacts[index];
    }
    (*journey).contact_count--;
    (*journey).contacts[(*journey).contact_count] = ContactRecord();
}
