// Collide and slide: a hull is swept, stops at its time of impact, and glides on along the contact.
// Twin: `src/motion/glide.rs`.

const MAX_LEGS: u32 = 24u;
const HOP: f32 = 8.0;
const LEAN: f32 = 0x1p-25f;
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

struct SlideSettings {
    wish: vec3f,
    max_collisions: u32,
    first_contact: u32,
    allowance: AllowedPenetration,
    pinned: bool,
    goal: vec3f,
    goal_distance: f32,
    manner: u32,
    up: vec3f,
    min_z: f32,
    friction: f32,
    room: Aabb,
    ground: vec3f,
    step_limit: f32,
    step_reach: f32,
}

fn slide_along(wish: vec3f, max_collisions: u32, overlaps: Overlaps) -> SlideSettings {
    var slide = SlideSettings();
    slide.wish = wish;
    slide.max_collisions = max_collisions;
    slide.allowance = allowed_penetration(overlaps);
    slide.pinned = is_pinned(overlaps);
    slide.min_z = -1.0;
    slide.room = EVERYWHERE;
    slide.step_limit = HUGE;
    slide.step_reach = HUGE;
    return slide;
}

struct Halt {
    ledge: Plane,
    left: vec3f,
    ulp: f32,
}

// What a glide keeps from leg to leg.
struct Gliding {
    start: vec3f,
    manner: u32,
    left: vec3f,
    heading: vec3f,
    ground: vec3f,
    bank: vec3f,
    hop: vec3f,
}

var<private> parked_slide: array<SlideSettings, 3>;
var<private> parked_glide: array<Gliding, 4>;

fn glide(hull: Ellipsoid, given: SlideSettings) -> Halt {
    parked_slide[0] = given;
    let slide = &parked_slide[fence];
    let own = &parked_glide[fence];
    own.start = state.position;
    let last_contact = slide.first_contact + slide.max_collisions;
    own.manner = slide.manner;
    var planes = Planes();
    own.left = slide.wish;
    own.ground = slide.ground;
    let is_walking = any(own.ground != vec3f(0.0));
    own.heading = own.left;
    if is_walking {
        own.heading = flush3(along_ground(own.left, own.ground, slide.up));
    }
    own.bank = vec3f(0.0);
    var ulp = 0.0;
    var has_advanced = false;
    var is_braked = false;
    own.hop = vec3f(0.0);
    var halt = Halt();
    for (var legs = 0u; legs < MAX_LEGS; legs++) {
        let origin = state.position;
        ulp = max(ulp, obb_ulp(hull.obb, origin));
        let in_range = share_in_range(origin, own.heading);
        let to_goal = slide.goal_distance - dot3(origin - own.start, slide.goal);
        let in_room = min(in_range, share_within(origin, own.heading, slide.room));
        let to_end = min(in_room, share_to_rise(own.heading, slide.goal, to_goal));
        let share = min(to_end, share_to_rise(own.heading, own.hop, 1.0));
        var delta = flush3(own.heading * share);
        if slide.pinned {
            delta = flush3((origin + delta) - origin);
        }
        let leg = Leg(origin, delta, ulp, slide.allowance, false);
        let impact = first_impact(hull, leg);
        let travel = delta * min(impact.time, 1.0);
        state.position = into_range(origin + travel);
        let furthest = into_range(origin + delta * min(impact.decided, 1.0));
        lists.visited = bounds_union(lists.visited, Aabb(furthest, furthest));
        if impact.time == HUGE && share < to_end {
            own.left = flush3(own.left * (1.0 - share));
            own.heading = own.left;
            own.hop = vec3f(0.0);
            planes.added = 0u;
            own.ground = slide.up;
            continue;
        }
        if impact.time == HUGE {
            state.at_boundary |= in_range < 1.0 && in_range == in_room;
            break;
        }

        own.left = flush3(own.left * (1.0 - share * impact.time));
        if max_norm(travel) > TOUCHING * impact.ulp {
            planes.added = 0u;
            own.bank = vec3f(0.0);
            own.ground = select(own.ground, slide.up, dot3(own.heading, slide.up) > 0.0);
            has_advanced = true;
            is_braked = false;
            add_waypoint();
        }
        if -dot3(impact.normal, delta) <= tangent_drift(delta) {
            own.heading = leaning_off(flush3(own.heading * (1.0 - share * impact.time)), impact.normal);
            continue;
        }
        let contact = contact_at(hull, leg, impact);
        let known = known_plane(slide.first_contact, contact, impact.decided > impact.time, impact.ulp);
        let is_polygon = impact.obstacle.triangle != NONE;
        let lift = dot3(contact.normal, slide.up);
        let height = dot3(contact.point, slide.up);
        let reach = dot3(state.position, slide.up) + slide.step_reach;
        let is_steep = lift < slide.min_z
            || (is_polygon && !impact.on_face && !is_under(height, min(slide.step_limit, reach), impact.ulp));
        if max_norm(known) == 0.0 && (is_steep || (own.manner & FOLLOW_GROUND) == 0u) {
            let may_be_step = lift >= slide.min_z || is_under(height, reach, impact.ulp);
            if (own.manner & HALT_AT_LEDGE) != 0u && is_polygon && may_be_step {
                if (own.manner & LEDGE_REFUSED) == 0u {
                    halt = Halt(Plane(contact.point, contact.normal), own.left, impact.ulp);
                    break;
                }
                own.manner &= ~LEDGE_REFUSED;
            }
            add_contact(contact);
            if !is_braked {
                own.left = flush3(own.left * (1.0 - slide.friction));
                is_braked = true;
            }
        }
        let is_last = state.contacts == last_contact;
        if (is_last && (has_advanced || slide.max_collisions < CORNER)) || ((own.manner & SLIDES) != 0u && !is_steep) {
            break;
        }

        own.hop = select(vec3f(0.0), known * divide(1.0, HOP * impact.ulp), impact.decided > impact.time);
        if (own.manner & LEVEL) != 0u {
            own.left = flatten(own.left, slide.up);
        }
        if !is_walking {
            add_contact_planes(&planes, *slide, impact.normal, is_steep);
        } else if !is_steep {
            own.ground = impact.normal;
        } else {
            let face = select(vec3f(0.0), impact.normal, is_polygon && lift > UPRIGHT);
            own.ground = add_wall(&planes, *slide, impact.normal, own.bank, face, own.ground);
            own.bank = select(face, own.bank, all(face == vec3f(0.0)));
        }
        own.heading = flush3(nearest_free(&planes, own.left));
        if is_walking {
            own.heading = flush3(along_ground(own.heading, own.ground, slide.up));
        } else if (own.manner & SLIDES) != 0u {
            let normal = holding_normal(own.left, own.heading, impact.normal, slide.up, slide.min_z);
            if any(normal != vec3f(0.0)) {
                halt = Halt(Plane(contact.point, normal), own.left, ulp);
                break;
            }
        }
        if max_norm(own.heading) <= max(0.5 * ulp, 2.0 * TANGENT * max_norm(own.left)) {
            break;
        }
        if is_last {
            drop_idle_contact(slide.first_contact, own.heading);
        }
    }
    return halt;
}

fn leaning_off(heading: vec3f, normal: vec3f) -> vec3f {
    return flush3(heading + normal * (LEAN * max_norm(heading) - dot3(heading, normal)));
}

fn is_under(height: f32, limit: f32, ulp: f32) -> bool {
    return height - limit <= 2.0 * TOUCHING * ulp;
}

// Adds a wall's plane as the twin does, and returns the ground from now on.
fn add_wall(planes: ptr<function, Planes>, slide: SlideSettings, normal: vec3f, first_bank: vec3f, second_bank: vec3f, old_ground: vec3f) -> vec3f {
    var ground = old_ground;
    if any(first_bank != vec3f(0.0)) && any(second_bank != vec3f(0.0)) {
        let bed = gully_floor(first_bank, second_bank, slide.up, slide.min_z);
        if any(bed != vec3f(0.0)) && max_norm(bed - ground) > SAME_GROUND {
            ground = bed;
            planes.added = 0u;
        }
    }
    let wall = wall_on_ground(normal, ground, slide.up);
    if max_norm(wall) > 0.25 * TANGENT {
        add_plane(planes, normalize3(wall));
    }
    return ground;
}

fn add_contact_planes(planes: ptr<function, Planes>, slide: SlideSettings, normal: vec3f, is_steep: bool) {
    let is_level = (slide.manner & LEVEL) != 0u;
    if !is_level {
        add_plane(planes, normal);
    }
    if is_level || (is_steep && dot3(normal, slide.up) > TINY) {
        let sideways = flatten(normal, slide.up);
        if max_norm(sideways) > 0.25 * TANGENT {
            add_plane(planes, normalize3(sideways));
        }
    }
}

fn first_impact(hull: Ellipsoid, leg: Leg) -> Impact {
    let search = leg_search(hull, leg);
    parked_impact[0] = NO_IMPACT;
    var limit = 1.0;
    begin_candidates(search, leg.origin);
    let has_not_moved = all(leg.origin == shortlist.position) && leg.ulp == obb_ulp(hull.obb, leg.origin);
    for (var index = 0u;;) {
        let obstacle = next_candidate(&index, leg.origin, leg.delta, has_not_moved, limit);
        if !is_obstacle(obstacle) {
            break;
        }
        limit = keep_earliest(hull, leg, search, obstacle, has_not_moved && shortlist.is_in_use);
    }
    return parked_impact[fence];
}

fn share_in_range(origin: vec3f, heading: vec3f) -> f32 {
    if max_norm(origin + heading) <= WORLD_LIMIT {
        return 1.0;
    }
    let room = WORLD_LIMIT - select(origin, -origin, heading < vec3f(0.0));
    return smallest(select(vec3f(1.0), divide3(room, abs(heading)), abs(heading) > room));
}

fn share_within(origin: vec3f, heading: vec3f, room: Aabb) -> f32 {
    let end = origin + heading;
    if largest(max(room.low - end, end - room.high)) <= 0.0 {
        return 1.0;
    }
    let free = max(select(origin - room.low, room.high - origin, heading > vec3f(0.0)), vec3f(0.0));
    return smallest(select(vec3f(1.0), divide3(free, abs(heading)), abs(heading) > free));
}

fn into_range(position: vec3f) -> vec3f {
    return flush3(min(max(position, vec3f(-WORLD_LIMIT)), vec3f(WORLD_LIMIT)));
}

fn share_to_rise(heading: vec3f, up: vec3f, height: f32) -> f32 {
    let needed = max(height, 0.0);
    let offered = dot3(heading, up);
    if offered > needed {
        return divide(needed, offered);
    }
    return 1.0;
}
