// Stair stepping: the probes that tell a step from a wall. Twin: `src/motion/tread.rs`.

const MAX_TRIES: u32 = 5u;
const FIRST_OVERSHOOT: f32 = 0x1p-5f;
const OVERSHOOT_GROWTH: f32 = 2.5;

const UNDECIDED: u32 = 0u;
const TREAD: u32 = 1u;
const WALL: u32 = 2u;

fn begin_probe(settings: WalkSettings, contact: Plane, limit: f32) {
    let height = dot3(contact.point, settings.up);
    parked_walker[fence].probe = Probe(
        parked_walker[fence].stage,
        state,
        height,
        height,
        limit,
        contact,
        normalize3(-flatten(contact.normal, settings.up)),
        0u,
        max(FIRST_OVERSHOOT * settings.half_width, 2.0 * margin(settings, state.position)),
        state.position,
        false,
    );
    begin_stage(PROBE_UP, rise_to(settings, state.position, height, 0.0));
}

fn probe_across(settings: WalkSettings, hull: Ellipsoid) {
    let probe = &parked_walker[fence].probe;
    let direction = probe.direction;
    forget_since(probe.start);
    let flank = support_point(hull, normalize3(direction * settings.grade - settings.up));
    let ahead = dot3((probe.contact.point - state.position) - (hull.obb.offset + flank), direction);
    let gone = abs(flatten(state.position - probe.start.position, settings.up));
    let width = flatten(hull.extent, settings.up) + settings.up;
    let free = divide3(max(width - gone, vec3f(0.0)), max(abs(direction), vec3f(TINY)));
    begin_stage(PROBE_ACROSS, direction * min(max(ahead, 0.0) + probe.overshoot, smallest(free)));
}

fn probe_down(settings: WalkSettings) {
    let probe = &parked_walker[fence].probe;
    probe.is_clear = state.contacts == probe.start.contacts;
    forget_since(probe.start);
    let depth = dot3(state.position - probe.start.position, settings.up) + settings.step_height;
    begin_stage(PROBE_DOWN, settings.up * -(depth + margin(settings, state.position)));
}

fn end_try(settings: WalkSettings, footing: Footing) -> u32 {
    let probe = &parked_walker[fence].probe;
    let position = state.position;
    let height = dot3(footing.point, settings.up);
    let has_advanced = dot3(position - probe.try_start, probe.direction) > margin(settings, position);
    let is_tread = footing.grip == FIRM
        && has_advanced
        && is_under(height, probe.limit, footing.ulp)
        && (probe.is_clear || is_under(probe.first_height, height, footing.ulp));
    let is_hopeless = footing.grip == NO_GRIP
        || footing.grip == SUPPORT
        || (probe.tries > 0u && !has_advanced)
        || probe.tries + 1u == MAX_TRIES;
    probe.top = max(probe.top, height);
    if is_tread || is_hopeless {
        go_back(probe.start);
        return select(WALL, TREAD, is_tread);
    }

    forget_since(probe.start);
    if footing.grip != FIRM {
        probe.contact = Plane(footing.point, footing.contact_normal);
        let direction = normalize3(-flatten(footing.contact_normal, settings.up));
        if dot3(direction, probe.direction) > 0.5 {
            probe.direction = direction;
        }
    }
    probe.tries++;
    probe.try_start = position;
    probe.overshoot *= OVERSHOOT_GROWTH;
    begin_stage(PROBE_UP, rise_to(settings, position, probe.limit, footing.ulp));
    return UNDECIDED;
}
