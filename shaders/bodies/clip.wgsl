// Clips two cores against each other along a contact normal, which gives a manifold's points.
// Twin: `src/bodies/clip.rs`.

const SHEER: f32 = 0x1p-6f;
const WITNESS_ID: u32 = 1u << 29u;
const SHARED_ID: u32 = 1u << 30u;

struct Gauge {
    margin: f32,
    slop: f32,
    ulp: f32,
}

struct Patch {
    core: Core,
    face: u32,
    count: u32,
    plane: HalfSpace,
}

fn frame_along(normal: vec3f) -> array<vec3f, 3> {
    let across = square_to(normal);
    return array(across, flush3(cross3(normal, across)), normal);
}

fn mirrored(frame: array<vec3f, 3>) -> array<vec3f, 3> {
    return array(frame[0], frame[1], -frame[2]);
}

fn patch_of(original: Core, frame: array<vec3f, 3>) -> Patch {
    var top = Patch(core_along(original, frame), 0u, 0u, HalfSpace());
    var support = 0u;
    if top.core.kind == CONVEX {
        support = support_of(top.core, vec3f(0.0, 0.0, 1.0));
    }
    var best = -HUGE;
    for (var face = 0u; face < top.core.face_count; face++) {
        let plane = face_of(top.core, face);
        if plane.normal.z > best && (top.core.kind != CONVEX || has_vertex(top.core, face, support)) {
            top.face = face;
            top.plane = plane;
            best = plane.normal.z;
        }
    }
    top.count = corner_count(top.core, top.face);
    return top;
}

fn has_vertex(core: Core, face: u32, vertex: u32) -> bool {
    var has_it = false;
    for (var corner = 0u; corner < corner_count(core, face) && !has_it; corner++) {
        has_it = corner_vertex(core, face, corner) == vertex;
    }
    return has_it;
}

fn corner_of(top: Patch, corner: u32) -> vec3f {
    return flush3(vertex_of(top.core, corner_vertex(top.core, top.face, corner)));
}

fn corner_after(top: Patch, corner: u32) -> u32 {
    return select(corner + 1u, 0u, corner + 1u == top.count);
}

fn side_count(top: Patch) -> u32 {
    return select(top.count - 1u, top.count, top.count > 2u);
}

fn side_id(top: Patch, side: u32) -> u32 {
    let start = corner_vertex(top.core, top.face, side);
    let end = corner_vertex(top.core, top.face, corner_after(top, side));
    return (min(start, end) << 16u) | max(start, end);
}

fn is_off_line(cross: f32, side: vec3f, slop: f32) -> bool {
    return cross * cross > slop * slop * dot3(side, side) + NEGLIGIBLE;
}

fn height_under(top: Patch, point: vec3f, slop: f32) -> f32 {
    var least = HUGE;
    var most = -HUGE;
    var on_side = -HUGE;
    var end = corner_of(top, 0u);
    for (var corner = 0u; corner < side_count(top); corner++) {
        let start = end;
        end = corner_of(top, corner_after(top, corner));
        let side = flat(end - start);
        let to_point = flat(point - start);
        let cross = cross2(side, to_point);
        least = min(least, cross);
        most = max(most, cross);
        if !is_off_line(cross, side, slop) {
            let along = divide(dot3(to_point, side), max(dot3(side, side), TINY * TINY));
            let share = flush(min(max(along, 0.0), 1.0));
            let off = flat(to_point - side * share);
            if dot3(off, off) <= 2.0 * slop * slop {
                on_side = max(on_side, start.z + (end.z - start.z) * share);
            }
        }
    }
    let normal = top.plane.normal;
    if normal.z > SHEER && (least > 0.0 || most < 0.0) {
        return divide(flush(top.plane.offset - (normal.x * point.x + normal.y * point.y)), normal.z);
    }
    return on_side;
}

fn is_at_corner(top: Patch, point: vec3f, slop: f32) -> bool {
    var is_near = false;
    for (var corner = 0u; corner < top.count && !is_near; corner++) {
        let off = flat(point - corner_of(top, corner));
        is_near = dot3(off, off) <= 4.0 * slop * slop;
    }
    return is_near;
}

fn add_shared(ours: Patch, theirs: Patch, at: vec3f, their_height: f32, id: u32, gauge: Gauge) {
    let height = at.z + ours.core.radius;
    let depth = flush(height + (their_height + theirs.core.radius));
    if depth >= -gauge.margin {
        add_spot(Spot(flush3(vec3f(at.xy, height)), depth, id), gauge.slop);
    }
}

fn clip(ours: Patch, theirs: Patch, triangle: u32, gauge: Gauge) {
    for (var corner = 0u; corner < ours.count; corner++) {
        let at = corner_of(ours, corner);
        add_shared(ours, theirs, at, height_under(theirs, at, gauge.slop), corner_vertex(ours.core, ours.face, corner), gauge);
    }
    for (var corner = 0u; corner < theirs.count; corner++) {
        let at = corner_of(theirs, corner);
        let height = height_under(ours, at, gauge.slop);
        if height > -HUGE && !is_at_corner(ours, at, gauge.slop) {
            let id = shared_id(0u, corner_vertex(theirs.core, theirs.face, corner), triangle);
            add_shared(ours, theirs, vec3f(at.xy, height), at.z, id, gauge);
        }
    }
    for (var our_side = 0u; our_side < side_count(ours); our_side++) {
        let a = corner_of(ours, our_side);
        let b = corner_of(ours, corner_after(ours, our_side));
        for (var their_side = 0u; their_side < side_count(theirs); their_side++) {
            let c = corner_of(theirs, their_side);
            let d = corner_of(theirs, corner_after(theirs, their_side));
            let shares = vec2f(crossing_share(a, b, c, d, gauge.slop), crossing_share(c, d, a, b, gauge.slop));
            if all(shares >= vec2f(0.0)) {
                let id = shared_id(side_id(ours, our_side), side_id(theirs, their_side), triangle);
                add_shared(ours, theirs, a + (b - a) * shares.x, c.z + (d.z - c.z) * shares.y, id, gauge);
            }
        }
    }
}

// The twin's share, or a negative number where that returns `None`.
fn crossing_share(a: vec3f, b: vec3f, c: vec3f, d: vec3f, slop: f32) -> f32 {
    let line = flat(d - c);
    let before = cross2(line, flat(a - c));
    let after = cross2(line, flat(b - c));
    if (before > 0.0) != (after > 0.0) && is_off_line(min(abs(before), abs(after)), line, slop) {
        return divide(before, before - after);
    }
    return -1.0;
}

fn shared_id(ours: u32, theirs: u32, triangle: u32) -> u32 {
    return SHARED_ID | (rank_of(rank_of(ours, theirs), triangle) >> 2u);
}

fn add_witness(hull: Core, obstacle: Core, nearness: Nearness, frame: array<vec3f, 3>, gauge: Gauge) {
    if outline_depth() <= -nearness.gap - select(gauge.slop, TOUCHING * gauge.ulp, nearness.source == EDGES) {
        let witness = along_axes(frame, nearness.witness);
        let at = flush3(vec3f(witness.xy, -nearness.gap - (witness.z + obstacle.radius)));
        add_spot(Spot(at, flush(-nearness.gap), select(WITNESS_ID, 0u, hull.kind == SPHERE)), gauge.slop);
    }
}
