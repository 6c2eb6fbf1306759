// The state of a move: where the mover is, where it has been and what it has met.
// Twin: `src/motion/move_state.rs`.
//
// A thread makes one move. `MAX_CONTACTS` and `KEEPS_TRAIL` are set for each program.

const TRAIL_LENGTH: u32 = 160u;
const SAME_PLANE: f32 = 0x1p-7f;

// The move's state is no more than a mark here: its lists lie beside it.
struct Mark {
    position: vec3f,
    contacts: u32,
    waypoints: u32,
    at_boundary: bool,
}

// Together these lists have over 256 bytes, so that a compiler keeps them in memory and not in
// registers.
struct Lists {
    contacts: array<ContactRecord, max(MAX_CONTACTS, 5u)>,
    trail: array<vec3f, select(1u, TRAIL_LENGTH, KEEPS_TRAIL)>,
    planes: array<vec3f, MAX_PLANES>,
    visited: Aabb,
}

var<private> state: Mark;
var<private> lists: Lists;

fn begin_move(position: vec3f) {
    state = Mark(position, 0u, 0u, false);
    lists.visited = Aabb(position, position);
    add_waypoint();
}

fn add_waypoint() {
    if KEEPS_TRAIL {
        lists.trail[state.waypoints] = state.position;
    }
    state.waypoints++;
}

fn add_contact(contact: ContactRecord) {
    lists.contacts[state.contacts] = contact;
    state.contacts++;
}

fn go_back(mark: Mark) {
    state = Mark(mark.position, min(state.contacts, mark.contacts), min(state.waypoints, mark.waypoints), mark.at_boundary);
}

fn forget_since(mark: Mark) {
    go_back(Mark(state.position, mark.contacts, mark.waypoints, mark.at_boundary));
}

fn known_plane(first: u32, contact: ContactRecord, is_edge: bool, ulp: f32) -> vec3f {
    var normal = vec3f(0.0);
    for (var index = first; index < state.contacts; index++) {
        let known = lists.contacts[index];
        let between = contact.point - known.point;
        let rise = abs(dot3(between, known.normal));
        let cosine = dot3(contact.normal, known.normal);
        let is_ridge = is_edge && cosine > 0.5 && rise <= 2.0 * TOUCHING * ulp;
        if is_ridge || (cosine > PARALLEL && rise <= SAME_PLANE * max_norm(between) + TOUCHING * ulp) {
            normal = known.normal;
            break;
        }
    }
    return normal;
}

fn drop_idle_contact(first: u32, heading: vec3f) {
    var idle = first;
    for (var index = first + 1u; index < state.contacts; index++) {
        if dot3(lists.contacts[index].normal, heading) > dot3(lists.contacts[idle].normal, heading) {
            idle = index;
        }
    }
    for (var index = idle + 1u; index < state.contacts; index++) {
        lists.contacts[index - 1u] = lists.contacts[index];
    }
    state.contacts--;
}

fn end_move(status: u32, vector: vec3f) -> Outcome {
    add_waypoint();
    let boundary = select(0u, AT_BOUNDARY, state.at_boundary);
    return Outcome(state.position, status | FINISHED | boundary | state.contacts, vector, 0u);
}
