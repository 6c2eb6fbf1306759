// One entity pushes one actor out of its way. Twin: `src/drives/shove.rs`.

const NEAR_ENOUGH: f32 = TOUCHING;
const OLD_OVERLAP: f32 = 4.0 * TOUCHING;
const MAX_YIELDS: u32 = 4u;
const MAX_SLIDE: f32 = 16.0;
const MAX_HOLDS: u32 = 3u;

fn begin_shove() {
    let then = scratch.participants[participant_of(actor_task.pusher)].before;
    let now = placement_of(actor_task.pusher);
    let before = scratch.participants[participant_of(actor_task.actor)].before;
    let arm = flush3((before.position - then.position) + before.obb.offset);
    let way = way_of(then, now, arm) + before.obb.offset;
    var axes = axes_of(before.obb);
    for (var index = 0u; index < 3u; index++) {
        axes[index] = turned(then, now, axes[index]);
    }
    actor_task.outset = flush3(before.position + (way - actor_task.at.obb.offset));
    actor_task.at.obb = turned_obb(before.obb, stances[actor_task.actor].centre, axes);
    actor_task.at.position = flush3(before.position + (way - actor_task.at.obb.offset));
    actor_task.stage = RIGID;
}

fn end_rigid_look(overlaps: Overlaps) {
    let old = deepest_of(overlaps);
    actor_task.allowed.x = select(0.0, old.depth, old.depth > OLD_OVERLAP * old.ulp);
    begin_approach();
}

fn begin_approach() {
    actor_task.at = Placement(actor_task.outset, stances[actor_task.actor].angles, entities[actor_task.actor].obb);
    actor_task.scope = actor_task.pusher;
    actor_task.stage = APPROACH;
}

// Whether the actor fits at its outset. If not, the outset was pushed, or has no room.
fn is_at_outset(hull: Ellipsoid, overlaps: Overlaps) -> bool {
    let deepest = deepest_of(overlaps);
    let excess = deepest.depth - actor_task.allowed.x;
    if excess > deepest.ulp && actor_task.pushes < MAX_YIELDS && excess <= max(0.25 * hull.radius, OLD_OVERLAP * deepest.ulp) {
        actor_task.outset = flush3(actor_task.outset + deepest.normal * (excess + deepest.ulp));
        actor_task.at.position = actor_task.outset;
        actor_task.pushes++;
        return false;
    }
    let fits = excess <= TOUCHING * deepest.ulp;
    if !fits {
        strike(entities[actor_task.actor].position + hull.obb.offset, deepest.normal);
        hold();
    }
    return fits;
}

fn end_approach() {
    let aabb = entity_aabb(entities[actor_task.pusher]);
    let before = scratch.participants[participant_of(actor_task.actor)].before;
    actor_task.ulp = max(
        ulp_of(max(max_norm(aabb.low), max_norm(aabb.high))),
        max(obb_ulp(before.obb, before.position), obb_ulp(before.obb, actor_task.outset)),
    );
    actor_task.sweep_start = entities[actor_task.actor].position;
    actor_task.wish = flush3(state.position - actor_task.sweep_start);
    if state.contacts == 0u || length3(actor_task.wish) <= NEAR_ENOUGH * actor_task.ulp {
        actor_task.stage = OVER;
        return;
    }
    strike(lists.contacts[0].point, lists.contacts[0].normal);
    actor_task.at.position = actor_task.sweep_start;
    actor_task.scope = FIXED;
    actor_task.stage = SWEEP;
    if actor_task.yields == MAX_YIELDS || entities[actor_task.actor].push > context.sight.push {
        hold();
    }
}

fn strike(point: vec3f, normal: vec3f) {
    scratch.participants[participant_of(actor_task.actor)].contact = ContactRecord(flush3(point), actor_task.actor, flush3(-normal), NONE);
    scratch.participants[participant_of(actor_task.actor)].flags |= STRUCK;
    enqueue(actor_task.actor, actor_task.wave + 1u);
}

fn hold() {
    let holds = &scratch.participants[participant_of(actor_task.actor)].holds;
    *holds += 1u;
    if actor_task.pusher == context.sight.me || *holds >= MAX_HOLDS {
        context.blocker = min(context.blocker, actor_task.actor);
    }
    actor_task.stage = OVER;
}

// After this, the stage is SWEEP only if the glide undoes rounding.
fn plan_sweep(slide: ptr<function, SlideSettings>, sunk: Deepest) {
    slide.allowance.only_buried = true;
    if actor_task.stage == SWEEP && 0.0 < sunk.depth && sunk.depth <= 2.0 * TOUCHING * sunk.ulp {
        slide.wish = flush3(sunk.normal * (sunk.depth + sunk.ulp));
        return;
    }
    actor_task.stage = SWEEP_ON;
    slide.wish = actor_task.wish;
    if actor_task.scope == FIXED && any(slide.wish != vec3f(0.0)) {
        slide.goal_distance = length3(slide.wish);
        slide.goal = flush3(slide.wish * divide(1.0, slide.goal_distance));
        slide.wish *= MAX_SLIDE;
    }
}

fn end_sweep() {
    actor_task.at.position = state.position;
    put(actor_task.actor, actor_task.at);
    claim(footprint(entities[actor_task.actor], lists.visited));
    if actor_task.stage == SWEEP {
        actor_task.stage = SWEEP_ON;
    } else if actor_task.pusher == NONE {
        actor_task.is_free = actor_task.is_free && state.contacts == 0u && !state.at_boundary;
        actor_task.stage = OVER;
    } else if dot3(state.position - actor_task.sweep_start, actor_task.wish) <= actor_task.ulp * length3(actor_task.wish) {
        hold();
    } else {
        actor_task.yields++;
        begin_approach();
    }
}

fn deepest_of(overlaps: Overlaps) -> Deepest {
    if overlaps.boxes.measure > 0.0 {
        return overlaps.boxes;
    }
    return overlaps.polygon;
}
