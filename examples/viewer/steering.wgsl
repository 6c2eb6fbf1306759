// Actors wander, turn from walls and ledges, and pass each other on the right.

override FIRST_ACTOR: u32;

// Distances and degrees in one step.
const SPEED: f32 = 2.0;
const FASTEST_FALL: f32 = 16.0;
const FASTEST_TURN: f32 = 20.0;

struct Mind {
    heading: vec2f,
    fall: f32,
    // The random state, which is zero before the first step.
    dice: u32,
}

@group(0) @binding(0) var<storage> poses: array<HullcastPose>;
@group(0) @binding(1) var<storage> looked: array<HullcastResult>;
@group(0) @binding(2) var<storage> walked: array<HullcastResult>;
@group(0) @binding(3) var<storage> contacts: array<HullcastContact>;
@group(0) @binding(4) var<storage, read_write> minds: array<Mind>;
@group(0) @binding(5) var<storage, read_write> looks: array<HullcastTrace>;
@group(0) @binding(6) var<storage, read_write> turns: array<HullcastRotate>;
@group(0) @binding(7) var<storage, read_write> walks: array<HullcastWalk>;

@compute @workgroup_size(64)
fn steer(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&minds) {
        return;
    }
    let me = FIRST_ACTOR + id.x;
    let mind = think(id.x);
    minds[id.x] = mind;

    let ahead = poses[me].position + vec3f(24.0 * mind.heading, 0.0);
    var look = hullcast_ray(ahead, ahead - vec3f(0.0, 0.0, 256.0));
    look.flags = HULLCAST_MODEL | HULLCAST_IGNORE_CONTENT;
    looks[id.x] = look;

    let facing = poses[me].x_axis.xy;
    let turn = degrees(atan2(dot(left_of(facing), mind.heading), dot(facing, mind.heading)));
    turns[id.x] = hullcast_rotate(me, vec3f(clamp(turn, -FASTEST_TURN, FASTEST_TURN), 0.0, 0.0));

    var walk = hullcast_walk(me);
    let wades = (walked[id.x].flags & HULLCAST_INSIDE) != 0u;
    walk.absolute = vec3f(mind.heading * select(SPEED, 0.5 * SPEED, wades), 0.0);
    walk.fall = mind.fall;
    walks[id.x] = walk;
}

// Reacts to the results of the last step.
fn think(actor: u32) -> Mind {
    var mind = minds[actor];
    if mind.dice == 0u {
        let angle = 2.4 * f32(actor % 1000u);
        return Mind(vec2f(cos(angle), sin(angle)), 1.0, (actor * 0x9e3779b9u) | 1u);
    }
    mind.dice *= 747796405u;
    var veer = 0.1 * (f32(mind.dice) * 0x1p-32f - 0.5);

    let last = walked[actor];
    for (var index = 0u; index < last.contact_count; index++) {
        let contact = contacts[last.first_contact + index];
        let inward = min(dot(mind.heading, contact.normal.xy), 0.0);
        if contact.triangle == HULLCAST_NONE {
            veer += 0.3 * inward;
        } else if contact.normal.z < 0.7 {
            mind.heading -= 1.5 * inward * contact.normal.xy;
        }
    }
    if looked[actor].contact_count == 0u {
        mind.heading = -mind.heading;
    }
    mind.heading = normalize(mind.heading + veer * left_of(mind.heading));
    mind.fall = select(min(mind.fall + 1.0, FASTEST_FALL), 1.0, (last.flags & HULLCAST_GROUNDED) != 0u);
    return mind;
}

fn left_of(direction: vec2f) -> vec2f {
    return vec2f(-direction.y, direction.x);
}
