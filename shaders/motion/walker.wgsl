// The state of a walk between two of its glides. Twin: `src/motion/walker.rs`.

const START: u32 = 0u;
const NEXT_STRIDE: u32 = 1u;
const SINK: u32 = 2u;
const ADVANCE: u32 = 3u;
const LIFT: u32 = 4u;
const SNAP: u32 = 5u;
const SNAP_SLIDE: u32 = 6u;
const FLY: u32 = 7u;
const FALL: u32 = 8u;
const FALL_SLIDE: u32 = 9u;
const PROBE_UP: u32 = 10u;
const PROBE_ACROSS: u32 = 11u;
const PROBE_DOWN: u32 = 12u;
const DONE: u32 = 13u;

const MAX_DOUBTS: u32 = 96u;
const INSISTENCE: f32 = 256.0;

struct Probe {
    cause: u32,
    start: Mark,
    first_height: f32,
    top: f32,
    limit: f32,
    contact: Plane,
    direction: vec3f,
    tries: u32,
    overshoot: f32,
    try_start: vec3f,
    is_clear: bool,
}

struct Walker {
    stage: u32,
    wish: vec3f,
    room: Aabb,
    ground: Footing,
    units_left: u32,
    doubts_left: u32,
    stride_start: Mark,
    anchor: vec3f,
    stride_units: u32,
    slope: vec3f,
    base: f32,
    lifted: f32,
    may_step: bool,
    halt: Halt,
    halted_at: Mark,
    is_refused: bool,
    drop_start: Mark,
    drop_depth: f32,
    landing: Footing,
    probe: Probe,
}

var<private> parked_walker: array<Walker, 2>;
var<private> parked_settings: array<WalkSettings, 4>;

fn begin_walker(settings: WalkSettings, position: vec3f, room: Aabb) {
    let walker = &parked_walker[fence];
    *walker = Walker();
    walker.wish = settings.wish;
    walker.room = room;
    walker.ground = NO_FOOTING;
    walker.units_left = settings.units;
    walker.doubts_left = MAX_DOUBTS;
    walker.anchor = position;
    walker.slope = settings.up;
    walker.may_step = true;
    walker.landing = NO_FOOTING;
    parked_settings[0] = settings;
}

fn begin_stage(stage: u32, wish: vec3f) {
    parked_walker[fence].stage = stage;
    parked_walker[fence].wish = wish;
}

fn is_probing(stage: u32) -> bool {
    return PROBE_UP <= stage && stage <= PROBE_DOWN;
}

fn feet_height(settings: WalkSettings, position: vec3f) -> f32 {
    return dot3(position, settings.up) + settings.sole;
}

fn margin(settings: WalkSettings, position: vec3f) -> f32 {
    return CORE * ulp_of(max(max_norm(position), settings.size));
}

fn rise_to(settings: WalkSettings, position: vec3f, height: f32, ulp: f32) -> vec3f {
    let clearance = SKIN * max(ulp_of(max(abs(height), settings.size)), ulp);
    return settings.up * max((height - feet_height(settings, position)) + clearance, 0.0);
}

fn step_limit(settings: WalkSettings, position: vec3f) -> f32 {
    return min(parked_walker[fence].base, feet_height(settings, position)) + settings.step_height;
}

fn stage_slide(settings: WalkSettings, overlaps: Overlaps) -> SlideSettings {
    let walker = &parked_walker[fence];
    let stage = walker.stage;
    var slide = slide_along(flush3(walker.wish), settings.max_collisions, overlaps);
    slide.up = settings.up;
    slide.min_z = settings.min_z;
    slide.room = walker.room;
    slide.step_limit = -HUGE;
    slide.allowance.ignores_boxes = is_probing(stage);
    if stage == ADVANCE {
        slide.manner = FOLLOW_GROUND;
        if walker.may_step && walker.doubts_left > 0u {
            slide.manner |= HALT_AT_LEDGE | select(0u, LEDGE_REFUSED, walker.is_refused);
        }
        slide.ground = walker.slope;
        slide.step_limit = walker.base + settings.step_height;
        slide.step_reach = settings.sole + settings.step_height;
    } else if stage == FLY {
        slide.manner = FOLLOW_GROUND;
    } else {
        slide.first_contact = state.contacts;
        if stage == SNAP_SLIDE || stage == FALL_SLIDE {
            slide.manner = SLIDES;
        } else if stage != PROBE_ACROSS {
            slide.max_collisions = 1u;
        }
    }
    return slide;
}

fn stage_feeler(settings: WalkSettings, position: vec3f, halt: Halt) -> Feeler {
    let stage = parked_walker[fence].stage;
    var toward = settings.up;
    var limit = feet_height(settings, position) + settings.step_height;
    if stage == ADVANCE {
        toward = halt.ledge.normal * INSISTENCE;
        limit = step_limit(settings, position);
    } else if stage == PROBE_DOWN {
        limit = min(limit, parked_walker[fence].probe.limit);
    } else if stage == NEXT_STRIDE || stage == LIFT || stage == FLY || stage == PROBE_UP || stage == PROBE_ACROSS {
        toward = vec3f(0.0);
    }
    return Feeler(position, toward, settings.up, settings.min_z, limit, is_probing(stage));
}
