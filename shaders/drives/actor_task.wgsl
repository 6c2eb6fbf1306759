// Carries a rider or shoves an actor. Counterparts: `carry` in `src/drives/riders.rs`, and
// `src/drives/shove.rs`.
//
// Compilers inline every call, so the twins' calls that look around and glide are one of each here,
// in a state machine. Each stage looks around first.

// Stages that look with the rider's hull as it is, and as it would be after its pan.
const BEFORE_PAN: u32 = 0u;
const AFTER_PAN: u32 = 1u;
// Looks with the hull that has turned with the pusher.
const RIGID: u32 = 2u;
// Finds the outset, and glides from there against the pusher.
const APPROACH: u32 = 3u;
// `sweep_actor`, before and after it has undone rounding.
const SWEEP: u32 = 4u;
const SWEEP_ON: u32 = 5u;
const OVER: u32 = 6u;

struct ActorTask {
    stage: u32,
    actor: u32,
    // The entity that pushes, or NONE for a rider that is carried.
    pusher: u32,
    wave: u32,
    // Where and how the stage looks.
    at: Placement,
    scope: u32,
    // What a sweep is to do, and where it began.
    wish: vec3f,
    sweep_start: vec3f,
    // The depths in a polygon and in a box that the actor had before.
    allowed: vec2f,
    outset: vec3f,
    pushes: u32,
    yields: u32,
    ulp: f32,
    is_free: bool,
}

var<private> actor_task: ActorTask;

// Returns whether nothing held a rider back.
fn run_actor_task(pusher: u32, actor: u32, wave: u32, pan: f32) -> bool {
    actor_task = ActorTask();
    actor_task.actor = actor;
    actor_task.pusher = pusher;
    actor_task.wave = wave;
    actor_task.at = placement_of(actor);
    actor_task.scope = select(pusher, BYSTANDERS, pusher == NONE);
    actor_task.stage = select(BEFORE_PAN, AFTER_PAN, pan == 0.0);
    if pusher != NONE {
        begin_shove();
    }
    while actor_task.stage != OVER {
        let hull = ellipsoid_in(actor_task.at.obb);
        var overlaps = NO_OVERLAPS;
        look_as(actor, actor_task.scope);
        if actor_task.stage != AFTER_PAN || pan != 0.0 {
            overlaps = gather_candidates(hull, actor_task.at.position, vec3f(0.0), vec3f(0.0), vec3f(0.0));
            shortlist.complete = false;
        }
        var slide = slide_along(vec3f(0.0), MAX_CONTACTS, overlaps);
        let stage = actor_task.stage;
        var glides = stage >= SWEEP;
        if stage == BEFORE_PAN {
            aim_pan(overlaps, pan);
        } else if stage == AFTER_PAN {
            end_pan(overlaps);
        } else if stage == RIGID {
            end_rigid_look(overlaps);
        } else if stage == APPROACH {
            glides = is_at_outset(hull, overlaps);
            slide.wish = flush3(entities[actor].position - actor_task.at.position);
        } else {
            plan_sweep(&slide, overlaps.polygon);
        }
        if glides {
            begin_move(actor_task.at.position);
            glide(hull, slide);
            if stage == APPROACH {
                end_approach();
            } else {
                end_sweep();
            }
        }
    }
    return actor_task.is_free;
}
