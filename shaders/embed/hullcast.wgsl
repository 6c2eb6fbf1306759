// The records that hullcast shares with a host's shaders. Their layouts and values never change.
// An entity is named by `EntityId::index`.

// In place of an entity or a triangle: there is none.
const HULLCAST_NONE: u32 = 0xffffffffu;

// The kinds of entities. Among a request's flags, each ignores that kind.
const HULLCAST_MODEL: u32 = 1u << 0u;
const HULLCAST_SPRITE: u32 = 1u << 1u;
const HULLCAST_MAP: u32 = 1u << 2u;
const HULLCAST_TERRAIN: u32 = 1u << 3u;

// Where an entity is. 96 bytes, as six rows of four words.
struct HullcastPose {
    position: vec3f,
    // Zero, like all of the record, if no entity has this index.
    kind: u32,
    // Where the entity's own axes point, each with half the hull's size along it.
    x_axis: vec3f,
    half_x: f32,
    y_axis: vec3f,
    half_y: f32,
    z_axis: vec3f,
    half_z: f32,
    // The hull's centre, along the entity's own axes.
    centre: vec3f,
    group: u32,
    // Pan, tilt and roll in degrees.
    angles: vec3f,
}

// A direction along the entity's own axes, in the world.
fn hullcast_turn(pose: HullcastPose, direction: vec3f) -> vec3f {
    return pose.x_axis * direction.x + pose.y_axis * direction.y + pose.z_axis * direction.z;
}

// Maps the cube from -1 to 1 onto the entity's box, and so the unit sphere onto its ellipsoid.
fn hullcast_on_hull(pose: HullcastPose, point: vec3f) -> vec3f {
    return pose.position + hullcast_turn(pose, pose.centre + point * vec3f(pose.half_x, pose.half_y, pose.half_z));
}

// Flags for any request, named after the methods of `Filter`.
const HULLCAST_IGNORE_LEVEL: u32 = 1u << 5u;
const HULLCAST_IGNORE_CONTENT: u32 = 1u << 6u;
const HULLCAST_IGNORE_PASSABLE_MODELS: u32 = 1u << 7u;
const HULLCAST_USE_POLYGONS: u32 = 1u << 8u;
const HULLCAST_ACTIVATE_TRIGGERS: u32 = 1u << 9u;
// For traces and probes: as `Trace::obb`, or with HULLCAST_USE_POLYGONS as `Trace::ellipsoid`.
const HULLCAST_SWEEP_HULL: u32 = 1u << 10u;
// For moves and rotations.
const HULLCAST_GLIDE: u32 = 1u << 11u;
// For moves.
const HULLCAST_KEEP_HEIGHT: u32 = 1u << 12u;
// For rotations, at most one of the two.
const HULLCAST_ABOUT_WORLD: u32 = 1u << 13u;
const HULLCAST_ABOUT_SELF: u32 = 1u << 14u;
// For traces and probes, in place of HULLCAST_SWEEP_HULL: as `Trace::shape`.
const HULLCAST_SWEEP_SHAPE: u32 = 1u << 15u;
// For drives: each makes it go to that part of the request. The second also turns a probe's hull.
const HULLCAST_TO_POSITION: u32 = 1u << 16u;
const HULLCAST_TO_ANGLES: u32 = 1u << 17u;
// For probes, with HULLCAST_SWEEP_HULL: the hull is the request's own.
const HULLCAST_OWN_HULL: u32 = 1u << 18u;
// For scans and probes: it starts and ends at its entity's origin.
const HULLCAST_AT_ENTITY: u32 = 1u << 19u;
// For probes, in place of a sweep: as `Probe::nearest`.
const HULLCAST_NEAREST: u32 = 1u << 20u;
// For scans.
const HULLCAST_IN_SIGHT: u32 = 1u << 21u;
// For steered actors.
const HULLCAST_HEEDLESS: u32 = 1u << 22u;

// In place of a step height: the default of `Walk`.
const HULLCAST_USUAL_STEP: f32 = -1.0;

// The requests mean what the Rust types of their names do. Start from the function beside each,
// which gives the same defaults.

// 48 bytes.
struct HullcastMove {
    relative: vec3f,
    entity: u32,
    absolute: vec3f,
    flags: u32,
    ignore: u32,
    ignore_groups: u32,
    min_up: f32,
    friction: f32,
}

fn hullcast_move(entity: u32) -> HullcastMove {
    return HullcastMove(vec3f(0.0), entity, vec3f(0.0), 0u, HULLCAST_NONE, 0u, -1.0, 0.0);
}

// 64 bytes.
struct HullcastWalk {
    relative: vec3f,
    entity: u32,
    absolute: vec3f,
    flags: u32,
    ignore: u32,
    ignore_groups: u32,
    min_up: f32,
    fall: f32,
    step_height: f32,
}

fn hullcast_walk(entity: u32) -> HullcastWalk {
    return HullcastWalk(vec3f(0.0), entity, vec3f(0.0), 0u, HULLCAST_NONE, 0u, 0.7, 0.0, HULLCAST_USUAL_STEP);
}

// 32 bytes.
struct HullcastRotate {
    // Pan, tilt and roll in degrees, within a million of zero.
    angles: vec3f,
    entity: u32,
    flags: u32,
    ignore: u32,
    ignore_groups: u32,
}

fn hullcast_rotate(entity: u32, angles: vec3f) -> HullcastRotate {
    return HullcastRotate(angles, entity, 0u, HULLCAST_NONE, 0u);
}

// 48 bytes.
struct HullcastDrive {
    position: vec3f,
    entity: u32,
    // Pan, tilt and roll in degrees, within a million of zero.
    angles: vec3f,
    flags: u32,
    ignore: u32,
    ignore_groups: u32,
}

fn hullcast_drive(entity: u32, position: vec3f, angles: vec3f) -> HullcastDrive {
    return HullcastDrive(position, entity, angles, HULLCAST_TO_POSITION | HULLCAST_TO_ANGLES, HULLCAST_NONE, 0u);
}

// 48 bytes.
struct HullcastTrace {
    start: vec3f,
    // The one that traces. A ray needs none.
    entity: u32,
    end: vec3f,
    flags: u32,
    ignore: u32,
    ignore_groups: u32,
}

fn hullcast_ray(start: vec3f, end: vec3f) -> HullcastTrace {
    return HullcastTrace(start, HULLCAST_NONE, end, 0u, HULLCAST_NONE, 0u);
}

// 48 bytes.
struct HullcastSteer {
    // Counts only without a goal.
    toward: vec3f,
    entity: u32,
    flags: u32,
    ignore: u32,
    ignore_groups: u32,
    // `GoalId::index`, or HULLCAST_NONE. A goal that is not there is out of range.
    goal: u32,
    speed: f32,
    seconds: f32,
    fall: f32,
    time_gap: f32,
}

fn hullcast_steer(entity: u32, goal: u32, speed: f32, seconds: f32) -> HullcastSteer {
    return HullcastSteer(vec3f(0.0), entity, 0u, HULLCAST_NONE, 0u, goal, speed, seconds, 2.0 * (speed * seconds), 0.57);
}

// 64 bytes.
struct HullcastScan {
    start: vec3f,
    // The one that scans, if any.
    entity: u32,
    toward: vec3f,
    flags: u32,
    ignore: u32,
    ignore_groups: u32,
    // HULLCAST_NONE for all.
    at_most: u32,
    range: f32,
    // The full angle of the cone about `toward`, up to 360.
    angle: f32,
}

// The nearest others around an entity.
fn hullcast_scan(entity: u32, range: f32, at_most: u32) -> HullcastScan {
    return HullcastScan(vec3f(0.0), entity, vec3f(0.0), HULLCAST_AT_ENTITY, HULLCAST_NONE, 0u, at_most, range, 360.0);
}

// 96 bytes.
struct HullcastProbe {
    start: vec3f,
    // The one that probes, if any.
    entity: u32,
    // For an overlap, the same as `start`.
    end: vec3f,
    flags: u32,
    ignore: u32,
    ignore_groups: u32,
    // HULLCAST_NONE for all.
    at_most: u32,
    // For HULLCAST_NEAREST.
    range: f32,
    // The corners of HULLCAST_OWN_HULL.
    low: vec3f,
    high: vec3f,
    // For HULLCAST_TO_ANGLES.
    angles: vec3f,
}

// All hits of a ray.
fn hullcast_probe(start: vec3f, end: vec3f) -> HullcastProbe {
    return HullcastProbe(start, HULLCAST_NONE, end, 0u, HULLCAST_NONE, 0u, HULLCAST_NONE, 0.0, vec3f(0.0), vec3f(0.0), vec3f(0.0));
}

// Verdicts. All but HULLCAST_DONE are a `Refusal` in Rust, which explains them.
const HULLCAST_SKIPPED: u32 = 0u;
const HULLCAST_DONE: u32 = 1u;
const HULLCAST_NO_ENTITY: u32 = 2u;
const HULLCAST_NAMED_TWICE: u32 = 3u;
const HULLCAST_OUT_OF_RANGE: u32 = 4u;
const HULLCAST_FLAT_HULL: u32 = 5u;
const HULLCAST_UNFINISHED: u32 = 6u;
const HULLCAST_NO_SHAPE: u32 = 7u;
const HULLCAST_NO_ROOM: u32 = 8u;

// The flags of a result.
const HULLCAST_AT_BOUNDARY: u32 = 1u << 0u;
// The line starts inside `content`, or enters it.
const HULLCAST_INSIDE: u32 = 1u << 1u;
const HULLCAST_ENTERED: u32 = 1u << 2u;
const HULLCAST_GROUNDED: u32 = 1u << 3u;
const HULLCAST_TURNED: u32 = 1u << 4u;
// A steered actor has a way to its goal, and something bars that. All else is as for a walk.
const HULLCAST_ON_WAY: u32 = 1u << 5u;
const HULLCAST_BARRED: u32 = 1u << 6u;

// What came of any request. 80 bytes. What does not apply is zero; unless the verdict is
// HULLCAST_DONE, that is all but `entity`.
struct HullcastResult {
    // Where the mover is now.
    position: vec3f,
    verdict: u32,
    // A move's bounce, the normal of a walker's ground, or the angles after a rotation or a drive.
    vector: vec3f,
    flags: u32,
    entity: u32,
    content: u32,
    ground_entity: u32,
    ground_triangle: u32,
    // Its part of the batch's contacts. A trace that hits has one, and so has a drive that is blocked.
    // For a scan or a probe, its part of the batch's findings.
    first_contact: u32,
    contact_count: u32,
    // Its part of the batch's events.
    first_event: u32,
    event_count: u32,
    // How far a move went, how far along its line a trace hit, or the way that a steered actor had left.
    distance: f32,
    // How deep a trace's hull overlaps at its start, or a steered actor's pan.
    depth: f32,
}

// 32 bytes.
struct HullcastContact {
    point: vec3f,
    // HULLCAST_NONE for the level.
    entity: u32,
    normal: vec3f,
    // HULLCAST_NONE for an entity's box or shape.
    triangle: u32,
}

// A probe's `Hit`, or a scan's `Neighbour`, whose point is its origin and whose normal is zero. 48 bytes.
struct HullcastFinding {
    contact: HullcastContact,
    distance: f32,
    depth: f32,
}

const HULLCAST_BLOCK_EVENT: u32 = 1u << 8u;
const HULLCAST_ENTITY_EVENT: u32 = 1u << 9u;
const HULLCAST_IMPACT_EVENT: u32 = 1u << 10u;
const HULLCAST_PUSH_EVENT: u32 = 1u << 11u;
const HULLCAST_TRIGGER_EVENT: u32 = 1u << 12u;
const HULLCAST_FRICTION_EVENT: u32 = 1u << 13u;

// 48 bytes. A trigger's point and normal are zero.
struct HullcastEvent {
    point: vec3f,
    receiver: u32,
    normal: vec3f,
    sender: u32,
    kind: u32,
    // The number of the request, or of the manifold, that caused it.
    request: u32,
}

// All events of a batch, in the order of its requests. The records start at byte 16.
struct HullcastEvents {
    count: u32,
    // If this is more than the batch has room for, `count` is zero and no result lists any.
    needed: u32,
    records: array<HullcastEvent>,
}

struct HullcastManifoldPoint {
    position: vec3f,
    depth: f32,
}

// As `Manifold`. 112 bytes. Points and ids past the count are zero.
struct HullcastManifold {
    normal: vec3f,
    point_count: u32,
    a: u32,
    // HULLCAST_NONE for the level.
    b: u32,
    // Counts the manifolds of one pair, from zero.
    rank: u32,
    // One for the pair's first manifold that is not merely within the margin, and otherwise zero.
    is_first_touch: u32,
    ids: array<u32, 4>,
    points: array<HullcastManifoldPoint, 4>,
}

// All manifolds of a query, by `a` and then by `b`, with the level first. The records start at byte 16.
struct HullcastManifolds {
    count: u32,
    // If this is more than the batch has room for, `count` is zero and there are no events.
    needed: u32,
    // HULLCAST_DONE, HULLCAST_SKIPPED or HULLCAST_UNFINISHED. All else is zero unless it is done.
    verdict: u32,
    records: array<HullcastManifold>,
}
