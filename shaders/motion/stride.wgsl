// The stages of a walk, and which follows which. Twin: `src/motion/stride.rs`.

const START: u32 = 0u;
const ADVANCE: u32 = 1u;
const PEEK_UP: u32 = 2u;
const PEEK_ACROSS: u32 = 3u;
const PEEK_DOWN: u32 = 4u;
const LIFT: u32 = 5u;
const DROP: u32 = 6u;
const SLIDE: u32 = 7u;
const PAUSE: u32 = 8u;
const DONE: u32 = 9u;

const MAX_LEDGES: u32 = 32u;
const MAX_WAYPOINTS: u32 = TRAIL_LENGTH - 2u * MAX_LEGS - 12u;
const SAME_CONTACT: f32 = 0.99;

struct Walker {
    stage: u32,
    wish: vec3f,
    ground: Footing,
    sole: f32,
    size: f32,
    base: f32,
    leeway: f32,
    may_step: bool,
    snaps: bool,
    strides_left: u32,
    ledges_left: u32,
    stride_start: vec3f,
    has_strayed: bool,
    halt: Halt,
    halted_at: Mark,
    is_refused: bool,
    ledge: Footing,
    lifted: f32,
    unlifted_at: Mark,
    unlifted_left: vec3f,
    unlifted_ground: Footing,
    drop_start: Mark,
    drop_depth: f32,
}

var<private> parked_walker: array<Walker, 2>;
var<private> parked_gait: array<Gait, 4>;

fn begin_walker(hull: Ellipsoid, gait: Gait) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    *walker = Walker();
    walker.sole = dot3(hull.obb.offset - hull.extent, gait.up);
    walker.size = 2.0 * hull.obb.span;
    walker.strides_left = gait.strides;
    walker.ledges_left = MAX_LEDGES;
    walker.wish = gait.wish;
    parked_gait[0] = gait;
}

fn stage_course(gait: Gait, overlaps: Overlaps) -> Course {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    var course: Course = course_along(tidy3(walker.wish), gait.max_collisions, overlaps);
    course.up = gait.up;
    course.min_z = gait.min_z;
    if walker.stage == ADVANCE {
        course.manner = EDGES_ARE_STEEP | FOLLOW_GROUND;
        if walker.may_step && walker.ledges_left > 0u {
            course.manner |= HALT_AT_LEDGE | select(0u, LEDGE_REFUSED, walker.is_refused);
            course.ledge = step_limit(gait);
        }
        return course;
    }
    course.first_contact = journey.contacts;
    if walker.stage == SLIDE {
        course.manner = EDGES_ARE_STEEP | STOP_ON_FLOOR;
    } else {
        course.max_collisions = 1u;
    }
    return course;
}

fn feels_toward(gait: Gait, halt: Halt) -> vec3f {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    if walker.stage == ADVANCE {
        return halt.ledge.normal;
    }
    let is_aloft: bool = walker.stage == PEEK_UP || walker.stage == PEEK_ACROSS || walker.stage == LIFT;
    return select(gait.up, vec3f(0.0), is_aloft || walker.stage == PAUSE);
}

fn next_stage(gait: Gait, halt: Halt, footing: Footing) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    if walker.stage == START {
        set_out(gait, footing);
    } else if walker.stage == PAUSE {
        begin_advance();
    } else if walker.stage == ADVANCE && magnitude(halt.ledge.normal) == 0.0 {
        end_advance(gait);
    } else if walker.stage == ADVANCE {
        face_ledge(gait, halt, footing);
    } else if walker.stage == PEEK_UP {
        peek_across(gait);
    } else if walker.stage == PEEK_ACROSS {
        peek_down(gait);
    } else if walker.stage == PEEK_DOWN {
        end_peek(gait, footing);
    } else if walker.stage == LIFT {
        end_lift(gait);
    } else {
        land(gait, footing);
    }
}

fn begin(stage: u32, wish: vec3f) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    walker.stage = stage;
    walker.wish = wish;
    walker.has_strayed |= stage != ADVANCE && stage != DROP;
}

fn step_limit(gait: Gait) -> Plane {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    return Plane(walker.ground.point + gait.up * gait.step_height, walker.ground.normal);
}

fn is_within_a_step(gait: Gait, footing: Footing) -> bool {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    return is_under(step_limit(gait), footing.point, max(footing.step, walker.ground.step));
}

fn margin() -> f32 {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    return CORE * float_step(max(magnitude(journey.position), walker.size));
}

fn set_out(gait: Gait, footing: Footing) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    walker.base = dot3(journey.position, gait.up);
    walker.may_step = footing.is_supported && dot3(gait.wish, gait.up) <= gait.fall;
    walker.snaps = walker.may_step && footing.is_walkable;
    walker.ground = footing;
    if !footing.is_walkable {
        walker.ground.point = journey.position + gait.up * walker.sole;
        walker.ground.normal = gait.up;
    }
    plan_stride(gait);
    begin_advance();
}

fn plan_stride(gait: Gait) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    let count: u32 = select(walker.strides_left, 1u, walker.may_step);
    walker.strides_left -= count;
    walker.stage = PAUSE;
    walker.wish = gait.stride * whole_number(count);
}

fn begin_advance() {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    walker.stride_start = journey.position;
    walker.lifted = 0.0;
    walker.is_refused = false;
    walker.stage = ADVANCE;
    walker.has_strayed = false;
}

fn face_ledge(gait: Gait, halt: Halt, footing: Footing) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    walker.halt = halt;
    walker.halted_at = journey;
    walker.ledges_left--;
    if journey.waypoints > MAX_WAYPOINTS {
        walker.strides_left = 0u;
        begin_drop(gait);
    } else if footing.alignment > SAME_CONTACT && is_step(gait, footing) {
        begin_lift(gait, footing);
    } else {
        let limit: Plane = step_limit(gait);
        let rise: f32 = divide(dot3(limit.point - halt.ledge.point, limit.normal), dot3(limit.normal, gait.up));
        begin(PEEK_UP, rise_to(gait, dot3(halt.ledge.point, gait.up) + rise));
    }
}

fn is_step(gait: Gait, footing: Footing) -> bool {
    return footing.is_walkable && footing.obstacle.triangle != NONE && is_within_a_step(gait, footing);
}

fn rise_to(gait: Gait, height: f32) -> vec3f {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    let now: f32 = dot3(journey.position, gait.up);
    let clearance: f32 = SKIN * max(float_step(max(abs(height), walker.size)), walker.ledge.step);
    let needed: f32 = (height - (now + walker.sole)) + clearance;
    return gait.up * max(min(needed, (walker.base - now) + gait.max_rise), 0.0);
}

fn peek_across(gait: Gait) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    let normal: vec3f = walker.halt.ledge.normal;
    let away: vec3f = flatten(normal, gait.up);
    let sole: f32 = dot3(journey.position, gait.up) + walker.sole;
    let rise: f32 = max(sole - dot3(walker.halt.ledge.point, gait.up), 0.0);
    let run: f32 = divide(rise * max(dot3(normal, gait.up), 0.0), max(length3(away), 0.125));
    let distance: f32 = min(run + 0.125 * gait.leeway, walker.leeway);
    begin(PEEK_ACROSS, normalize3(away) * -distance);
}

fn peek_down(gait: Gait) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    begin(PEEK_DOWN, gait.up * dot3(walker.halted_at.position - journey.position, gait.up));
}

fn end_peek(gait: Gait, footing: Footing) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    let rise: f32 = dot3(journey.position - walker.halted_at.position, gait.up);
    go_back(walker.halted_at);
    if rise > margin() && is_step(gait, footing) {
        begin_lift(gait, footing);
    } else {
        resume(true);
    }
}

fn begin_lift(gait: Gait, ledge: Footing) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    walker.ledge = ledge;
    begin(LIFT, rise_to(gait, dot3(ledge.point, gait.up)));
}

fn end_lift(gait: Gait) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    let rise: f32 = dot3(journey.position - walker.halted_at.position, gait.up);
    forget_since(walker.halted_at);
    if rise > 0.0 {
        if walker.lifted == 0.0 {
            walker.unlifted_at = walker.halted_at;
            walker.unlifted_left = walker.halt.left;
            walker.unlifted_ground = walker.ground;
        }
        walker.lifted += rise;
        walker.ground = walker.ledge;
    }
    resume(rise <= 0.0);
}

fn resume(is_refused: bool) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    walker.is_refused = is_refused;
    begin(ADVANCE, walker.halt.left);
}

fn end_advance(gait: Gait) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    let way: f32 = magnitude(journey.position - walker.stride_start);
    if journey.contacts == gait.max_collisions || journey.waypoints > MAX_WAYPOINTS || journey.at_boundary || way <= margin() {
        walker.strides_left = 0u;
    }
    if walker.lifted == 0.0 {
        add_waypoint();
    }
    begin_drop(gait);
}

fn free_fall(gait: Gait) -> f32 {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    return walker.lifted + select(0.0, gait.fall, walker.strides_left == 0u);
}

fn begin_drop(gait: Gait) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    var depth: f32 = free_fall(gait);
    if walker.snaps {
        let run: f32 = length3(flatten(journey.position - walker.stride_start, gait.up));
        depth += gait.step_height + gait.grade * run + margin();
    }
    let room: f32 = (dot3(journey.position, gait.up) - walker.base) + gait.max_drop;
    walker.drop_start = journey;
    walker.drop_depth = max(min(depth, room), 0.0);
    begin(DROP, gait.up * -walker.drop_depth);
}

fn land(gait: Gait, footing: Footing) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    let fallen: f32 = dot3(walker.drop_start.position - journey.position, gait.up);
    let is_blocked: bool = journey.contacts > walker.drop_start.contacts;
    let is_raised: bool = walker.lifted - fallen > margin();
    let is_too_high: bool = footing.is_walkable && footing.is_edge && walker.may_step && !is_within_a_step(gait, footing);

    if is_raised && footing.is_walkable && footing.obstacle.triangle == NONE {
        go_back(walker.unlifted_at);
        walker.lifted = 0.0;
        walker.ledges_left = 0u;
        walker.ground = walker.unlifted_ground;
        begin(ADVANCE, walker.unlifted_left);
    } else if footing.is_walkable && !is_too_high {
        walker.ground = footing;
        end_stride(gait, fallen);
    } else if is_raised && is_blocked && !is_too_high && walker.stage == DROP {
        end_stride(gait, fallen);
    } else if is_blocked && walker.stage == DROP && (is_too_high || walker.strides_left == 0u) {
        let room: f32 = gait.fall + 2.0 * walker.leeway;
        walker.strides_left = 0u;
        journey.contacts = walker.drop_start.contacts;
        begin(SLIDE, gait.up * -min(max(walker.drop_depth - fallen, 0.0), room));
    } else if walker.snaps {
        go_back(walker.drop_start);
        walker.snaps = false;
        begin_drop(gait);
    } else {
        walker.ground.is_walkable = false;
        walker.may_step = false;
        end_stride(gait, fallen);
    }
}

fn end_stride(gait: Gait, fallen: f32) {
    let walker: ptr<private, Walker> = &parked_walker[fence];
    let has_fallen: bool = walker.strides_left == 0u && gait.fall > 0.0;
    if !has_fallen || fallen > free_fall(gait) + margin() {
        journey.contacts = walker.drop_start.contacts;
    }
    if walker.strides_left == 0u {
        walker.stage = DONE;
        return;
    }
    add_waypoint();
    walker.snaps = walker.may_step;
    plan_stride(gait);
}
