// The push out of overlaps that comes before a move or a walk. Twin: `src/motion/escape.rs`.

const LEAVE_POLYGON: u32 = 0u;
const LEAVE_BOX: u32 = 1u;
const ESCAPED: u32 = 2u;

struct Escape {
    stage: u32,
    allowed: f32,
    gliding: bool,
}

fn begin_escape(allowed: f32, gliding: bool) -> Escape {
    return Escape(LEAVE_POLYGON, allowed, gliding);
}

fn must_push(escape: ptr<function, Escape>, overlaps: Overlaps) -> bool {
    if escape.stage == LEAVE_POLYGON && !needs_push(overlaps.polygon, escape.gliding) {
        escape.stage = LEAVE_BOX;
    }
    if escape.stage == LEAVE_BOX && !needs_push(overlaps.boxes, escape.gliding) {
        escape.stage = ESCAPED;
    }
    return escape.stage != ESCAPED;
}

fn needs_push(deepest: Deepest, gliding: bool) -> bool {
    return deepest.measure > 0.0 && (gliding || deepest.depth <= 2.0 * TOUCHING * deepest.step);
}

fn push_course(escape: Escape, overlaps: Overlaps) -> Course {
    var deepest: Deepest = overlaps.polygon;
    if escape.stage == LEAVE_BOX {
        deepest = overlaps.boxes;
    }
    var course: Course = course_along(tidy3(deepest.normal * escape.allowed), CORNER, overlaps);
    course.slack.only_buried = true;
    course.goal = deepest.normal;
    course.goal_distance = deepest.depth + deepest.step;
    return course;
}

fn end_push(escape: ptr<function, Escape>, start: Mark) {
    escape.stage++;
    escape.allowed = max(escape.allowed - length3(journey.position - start.position), 0.0);
    forget_since(start);
    add_waypoint();
}
