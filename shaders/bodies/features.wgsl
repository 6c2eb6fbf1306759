// The features of a core, which are its vertices, faces and edges, and its support function.
// Twin: `src/bodies/features.rs`.

struct HalfSpace {
    normal: vec3f,
    offset: f32,
}

struct Edge {
    start: vec3f,
    direction: vec3f,
    inward: array<vec3f, 2>,
}

fn sign_of_bit(bits: u32, bit: u32) -> f32 {
    return select(1.0, -1.0, ((bits >> bit) & 1u) == 0u);
}

fn own_vertex(core: Core, vertex: u32) -> vec3f {
    if core.kind == CONVEX {
        return row_vector(core, FIRST_VERTEX_ROW + vertex);
    }
    return vec3f(sign_of_bit(vertex, 0u), sign_of_bit(vertex, 1u), sign_of_bit(vertex, 2u)) * core.half;
}

fn vertex_of(core: Core, vertex: u32) -> vec3f {
    if core.kind == TRIANGLE {
        return axis_of(core, vertex);
    }
    return core.centre + from_axes(core.axes, own_vertex(core, vertex));
}

fn support_of(core: Core, direction: vec3f) -> u32 {
    let own = along_axes(core.axes, direction);
    if core.kind == TRIANGLE {
        return select(u32(own.y > own.x), 2u, own.z > max(own.x, own.y));
    }
    if core.kind != CONVEX {
        return (u32(own.x > 0.0) | (u32(own.y > 0.0) << 1u) | (u32(own.z > 0.0) << 2u)) & (core.vertex_count - 1u);
    }
    var support = 0u;
    var furthest = -HUGE;
    for (var vertex = 0u; vertex < core.vertex_count; vertex++) {
        let height = dot3(row_vector(core, FIRST_VERTEX_ROW + vertex), own);
        support = select(support, vertex, height > furthest);
        furthest = max(furthest, height);
    }
    return support;
}

fn support_along(core: Core, direction: vec3f) -> f32 {
    let own = along_axes(core.axes, direction);
    if core.kind == TRIANGLE {
        return largest(own);
    }
    var furthest = dot3(abs(own), core.half);
    if core.kind == CONVEX {
        furthest = -HUGE;
        for (var vertex = 0u; vertex < core.vertex_count; vertex++) {
            furthest = max(furthest, dot3(row_vector(core, FIRST_VERTEX_ROW + vertex), own));
        }
    }
    return dot3(core.centre, direction) + furthest;
}

fn face_row(core: Core, face: u32) -> u32 {
    return FIRST_VERTEX_ROW + core.vertex_count + FACE_ROWS * face;
}

fn face_of(core: Core, face: u32) -> HalfSpace {
    if core.kind == TRIANGLE {
        let normal = core.centre * -sign_of_bit(face, 0u);
        return HalfSpace(normal, dot3(normal, core.axes[0]));
    }
    var own: HalfSpace;
    if core.kind == CUBOID {
        own = HalfSpace(axis_of(core, face / 2u) * sign_of_bit(face, 0u), core.half[face / 2u]);
    } else {
        let row = face_row(core, face);
        own = HalfSpace(from_axes(core.axes, row_vector(core, row)), row_vector(core, row + 1u).x);
    }
    return HalfSpace(own.normal, dot3(own.normal, core.centre) + own.offset);
}

fn corner_count(core: Core, face: u32) -> u32 {
    if core.kind == CONVEX {
        return row_word(core, face_row(core, face) + 1u);
    }
    return select(core.vertex_count, 4u, core.kind == CUBOID);
}

fn corner_vertex(core: Core, face: u32, corner: u32) -> u32 {
    if core.kind == CONVEX {
        return row_word(core, row_word(core, face_row(core, face)) + corner);
    }
    return select(corner, box_vertex(face / 2u, face & 1u, corner ^ (corner >> 1u)), core.kind == CUBOID);
}

fn box_vertex(axis: u32, side: u32, others: u32) -> u32 {
    let bits = (side | (others << 1u)) << axis;
    return (bits | (bits >> 3u)) & 7u;
}

fn edge_row(core: Core, edge: u32) -> u32 {
    return face_row(core, core.face_count) + EDGE_ROWS * edge;
}

fn edge_ends(core: Core, edge: u32) -> vec2u {
    if core.kind == CONVEX {
        return vec2u(row_word(core, edge_row(core, edge)), row_word(core, edge_row(core, edge) + 1u));
    }
    if core.kind == CUBOID {
        return vec2u(box_vertex(edge / 4u, 0u, edge & 3u), box_vertex(edge / 4u, 1u, edge & 3u));
    }
    return vec2u(edge, select(edge + 1u, 0u, edge + 1u == core.vertex_count));
}

fn edge_of(core: Core, edge: u32) -> Edge {
    let ends = edge_ends(core, edge);
    let start = vertex_of(core, ends.x);
    if core.kind == TRIANGLE {
        let inward = flush3(axis_of(core, 3u - ends.x - ends.y) - start);
        return Edge(start, normalize3(axis_of(core, ends.y) - start), array(inward, inward));
    }
    if core.kind == CUBOID {
        let axis = edge / 4u;
        let one = axis_of(core, (axis + 1u) % 3u) * -sign_of_bit(edge, 0u);
        let other = axis_of(core, (axis + 2u) % 3u) * -sign_of_bit(edge, 1u);
        return Edge(start, axis_of(core, axis), array(one, other));
    }
    if core.kind == CONVEX {
        let row = edge_row(core, edge);
        let one = from_axes(core.axes, row_vector(core, row + 1u));
        let other = from_axes(core.axes, row_vector(core, row + 2u));
        return Edge(start, from_axes(core.axes, row_vector(core, row)), array(one, other));
    }
    return Edge(start, core.axes[0], array<vec3f, 2>());
}

fn edges_behind(core: Core, first: u32, plane: HalfSpace) -> u32 {
    let own = along_axes(core.axes, plane.normal);
    let limit = select(plane.offset - dot3(core.centre, plane.normal), plane.offset, core.kind == TRIANGLE);
    var edges = 0u;
    for (var edge = first; edge < min(core.edge_count, first + 32u); edge++) {
        let ends = edge_ends(core, edge);
        edges |= u32(min(own_height(core, ends.x, own), own_height(core, ends.y, own)) <= limit) << (edge - first);
    }
    return edges;
}

fn own_height(core: Core, vertex: u32, own: vec3f) -> f32 {
    if core.kind == TRIANGLE {
        return own[vertex];
    }
    return dot3(own_vertex(core, vertex), own);
}
