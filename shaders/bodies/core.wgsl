// All convex shapes in one form: an inner shape and a convex radius. Twin: `src/bodies/core.rs`.
//
// Requires: pool_row, pool_word, record_of, traits_of

const TRIANGLE: u32 = 0u;

struct Core {
    kind: u32,
    radius: f32,
    centre: vec3f,
    axes: array<vec3f, 3>,
    half: vec3f,
    vertex_count: u32,
    face_count: u32,
    edge_count: u32,
    // Where a polyhedron's rows start in the pool.
    slot: u32,
}

struct Found {
    core: Core,
    bounds: Aabb,
    ulp: f32,
}

fn row_vector(core: Core, row: u32) -> vec3f {
    return pool_row(core.slot, row);
}

fn row_word(core: Core, row: u32) -> u32 {
    return pool_word(core.slot, row);
}

// An index into the array would move it out of the registers.
fn axis_of(core: Core, axis: u32) -> vec3f {
    return select(select(core.axes[2], core.axes[1], axis == 1u), core.axes[0], axis == 0u);
}

fn triangle_core(triangle: Triangle) -> Core {
    let face_count = select(2u, 0u, max_norm(triangle.normal) == 0.0);
    return Core(TRIANGLE, 0.0, triangle.normal, array(triangle.a, triangle.b, triangle.c), vec3f(0.0), 3u, face_count, 3u, 0u);
}

fn box_core(centre: vec3f, obb: Obb, half: vec3f) -> Core {
    return Core(CUBOID, 0.0, centre, axes_of(obb), half, 8u, 6u, 12u, 0u);
}

fn body_core(entity: EntityRecord, position: vec3f) -> Core {
    let sizes = shape_sizes(entity);
    var core = box_core(position, entity.obb, sizes);
    core.kind = entity.traits & BODY;
    if core.kind == CONVEX {
        core.slot = entity.shape.x;
        core.half = vec3f(0.0);
        core.vertex_count = row_word(core, 1u);
        core.face_count = row_word(core, 2u);
        core.edge_count = row_word(core, 3u);
    } else if core.kind != CUBOID {
        core.radius = sizes.x;
        core.axes[0] = select(core.axes[2], core.axes[1], sizes.y > 0.0);
        core.half = vec3f(sizes.y + sizes.z, 0.0, 0.0);
        core.vertex_count = select(1u, 2u, core.kind == CAPSULE);
        core.face_count = 0u;
        core.edge_count = 1u;
    }
    return core;
}

fn find_core(obstacle: Obstacle) -> Found {
    if obstacle.triangle == NONE && (traits_of(obstacle.entity) & BODY) != 0u {
        let body = record_of(obstacle.entity);
        let girth = girth_of(body);
        return Found(body_core(body, body.position), girth_bounds(girth, body.position, 0.0), girth_ulp(girth, body.position));
    }
    let solid = solid_of(obstacle);
    var found = Found(triangle_core(solid.triangle), solid_bounds(solid), solid_ulp(solid));
    if solid.is_box {
        found.core = box_core(solid.position + solid.obb.offset, solid.obb, half_sizes(solid.obb));
    }
    return found;
}

fn core_from(core: Core, origin: vec3f) -> Core {
    var moved = core;
    if core.kind == TRIANGLE {
        moved.axes = array(flush3(core.axes[0] - origin), flush3(core.axes[1] - origin), flush3(core.axes[2] - origin));
    } else {
        moved.centre = flush3(core.centre - origin);
    }
    return moved;
}

fn core_along(core: Core, frame: array<vec3f, 3>) -> Core {
    var turned = core;
    turned.centre = along_axes(frame, core.centre);
    turned.axes = array(along_axes(frame, core.axes[0]), along_axes(frame, core.axes[1]), along_axes(frame, core.axes[2]));
    return turned;
}

fn along_axes(axes: array<vec3f, 3>, v: vec3f) -> vec3f {
    return flush3(vec3f(dot3(axes[0], v), dot3(axes[1], v), dot3(axes[2], v)));
}

fn from_axes(axes: array<vec3f, 3>, v: vec3f) -> vec3f {
    return flush3(axes[0] * v.x + axes[1] * v.y + axes[2] * v.z);
}
