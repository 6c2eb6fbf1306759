// One entity pushes one actor out of its way. Twin: `src/drives/shove.rs`.

const NEAR_ENOUGH: f32 = TOUCHING;
const OLD_OVERLAP: f32 = 4.0 * TOUCHING;
const MAX_YIELDS: u32 = 4u;
const MAX_SLIDE: f32 = 16.0;
const MAX_HOLDS: u32 = 3u;

fn begin_shove() {
    let then = yard.berths[berth_of(errand.pusher)].before;
    let now = placement_of(errand.pusher);
    let before = yard.berths[berth_of(errand.actor)].before;
    let arm = tidy3((before.position - then.position) + before.obb.offset);
    let way = way_of(then, now, arm) + before.obb.offset;
    var axes = axes_of(before.obb);
    for (var index = 0u; index < 3u; index++) {
        axes[index] = turned(then, now, axes[index]);
    }
    errand.outset = tidy3(before.position + (way - errand.at.obb.offset));
    errand.at.obb = turned_obb(before.obb, stances[errand.actor].centre, axes);
    errand.at.position = tidy3(before.position + (way - errand.at.obb.offset));
    errand.stage = RIGID;
}

fn end_rigid_look(overlaps: Overlaps) {
    let old = deepest_of(overlaps);
    errand.allowed.x = select(0.0, old.depth, old.depth > OLD_OVERLAP * old.step);
    begin_approach();
}

fn begin_approach() {
    errand.at = Placement(errand.outset, stances[errand.actor].angles, entities[errand.actor].obb);
    errand.scope = errand.pusher;
    errand.stage = APPROACH;
}

// If not, the outset was pushed, or the actor has no room there.
fn is_at_outset(hull: Ellipsoid, overlaps: Overlaps) -> bool {
    let deepest = deepest_of(overlaps);
    let excess = deepest.depth - errand.allowed.x;
    if excess > deepest.step && errand.pushes < MAX_YIELDS && excess <= max(0.25 * hull.radius, OLD_OVERLAP * deepest.step) {
        errand.outset = tidy3(errand.outset + deepest.normal * (excess + deepest.step));
        errand.at.position = errand.outset;
        errand.pushes++;
        return false;
    }
    let fits = excess <= TOUCHING * deepest.step;
    if !fits {
        strike(entities[errand.actor].position + hull.obb.offset, deepest.normal);
        hold();
    }
    return fits;
}

fn end_approach() {
    let bulk = bulk_bounds(entities[errand.pusher]);
    let before = yard.berths[berth_of(errand.actor)].before;
    errand.step = max(
        float_step(max(magnitude(bulk.low), magnitude(bulk.high))),
        max(obb_step(before.obb, before.position), obb_step(before.obb, errand.outset)),
    );
    errand.sweep_start = entities[errand.actor].position;
    errand.wish = tidy3(journey.position - errand.sweep_start);
    if journey.contacts == 0u || length3(errand.wish) <= NEAR_ENOUGH * errand.step {
        errand.stage = OVER;
        return;
    }
    strike(lists.contacts[0].point, lists.contacts[0].normal);
    errand.at.position = errand.sweep_start;
    errand.scope = FIXED;
    errand.stage = SWEEP;
    if errand.yields == MAX_YIELDS || entities[errand.actor].push > convoy.sight.push {
        hold();
    }
}

fn strike(point: vec3f, normal: vec3f) {
    yard.berths[berth_of(errand.actor)].contact = ContactRecord(tidy3(point), errand.actor, tidy3(-normal), NONE);
    yard.berths[berth_of(errand.actor)].flags |= STRUCK;
    enqueue(errand.actor, errand.wave + 1u);
}

fn hold() {
    let holds = &yard.berths[berth_of(errand.actor)].holds;
    *holds += 1u;
    if errand.pusher == convoy.sight.me || *holds >= MAX_HOLDS {
        convoy.blocker = min(convoy.blocker, errand.actor);
    }
    errand.stage = OVER;
}

// After this, the stage is SWEEP only if the glide undoes rounding.
fn plan_sweep(course: ptr<function, Course>, sunk: Deepest) {
    course.slack.only_buried = true;
    if errand.stage == SWEEP && 0.0 < sunk.depth && sunk.depth <= 2.0 * TOUCHING * sunk.step {
        course.wish = tidy3(sunk.normal * (sunk.depth + sunk.step));
        return;
    }
    errand.stage = SWEEP_ON;
    course.wish = errand.wish;
    if errand.scope == FIXED && any(course.wish != vec3f(0.0)) {
        course.goal_distance = length3(course.wish);
        course.goal = tidy3(course.wish * divide(1.0, course.goal_distance));
        course.wish *= MAX_SLIDE;
    }
}

fn end_sweep() {
    errand.at.position = journey.position;
    put(errand.actor, errand.at);
    claim(footprint(entities[errand.actor], lists.visited));
    if errand.stage == SWEEP {
        errand.stage = SWEEP_ON;
    } else if errand.pusher == NONE {
        errand.is_free = errand.is_free && journey.contacts == 0u && !journey.at_boundary;
        errand.stage = OVER;
    } else if dot3(journey.position - errand.sweep_start, errand.wish) <= errand.step * length3(errand.wish) {
        hold();
    } else {
        errand.yields++;
        begin_approach();
    }
}

fn deepest_of(overlaps: Overlaps) -> Deepest {
    if overlaps.boxes.measure > 0.0 {
        return overlaps.boxes;
    }
    return overlaps.polygon;
}
