// A mesh instance: a mesh where an entity has put it. Twin: `src/shapes/mesh.rs`.
//
// Requires: mesh_header, pool_triangle

struct PlacedMesh {
    mesh: u32,
    scale: vec3f,
    position: vec3f,
    obb: Obb,
}

fn mesh_span(header: MeshHeader, scale: vec3f) -> f32 {
    return length3(flush3(max(abs(header.low), abs(header.high)) * scale));
}

fn mesh_bounds(header: MeshHeader, placed: PlacedMesh, shift: vec3f, spread: vec3f) -> Aabb {
    let centre = to_world(placed.obb, (header.low + header.high) * 0.5 * placed.scale);
    let half = (header.high - header.low) * 0.5 * abs(placed.scale);
    let furthest = max_norm(placed.position) + max_norm(abs(shift) + spread);
    let ulp = ulp_of(furthest + 2.0 * mesh_span(header, placed.scale));
    let extent = extent_in_world(placed.obb, half) + spread;
    return bounds_around(placed.position + (centre + shift), extent, 4.0 * PADDING * ulp);
}

fn path_in_mesh(header: MeshHeader, placed: PlacedMesh, start: Aabb, delta: vec3f, aspect: f32) -> Path {
    let unscale = divide3(vec3f(1.0), placed.scale);
    let furthest = max_norm(max(abs(start.low), abs(start.high)));
    let ulp = ulp_of(furthest + max_norm(placed.position) + mesh_span(header, placed.scale));
    let centre = to_local(placed.obb, (start.low + start.high) * 0.5 - placed.position);
    let extent = extent_in_local(placed.obb, (start.high - start.low) * 0.5) + vec3f(4.0 * PADDING * ulp * aspect);
    return Path(
        bounds_around(centre * unscale, extent * abs(unscale), TINY),
        inverse_direction(to_local(placed.obb, delta) * unscale),
    );
}

fn mesh_triangle(placed: PlacedMesh, index: u32) -> Triangle {
    var own: Triangle;
    if mesh_header(placed.mesh).columns == 0u {
        own = pool_triangle(placed.mesh + 1u + index);
    } else {
        own = height_triangle(placed.mesh, index);
    }
    let scaled = array(own.a * placed.scale, own.b * placed.scale, own.c * placed.scale);
    let a = flush3(placed.position + to_world(placed.obb, scaled[0]));
    let b = flush3(placed.position + to_world(placed.obb, scaled[1]));
    let c = flush3(placed.position + to_world(placed.obb, scaled[2]));

    let normal = normalize3(own.normal * (placed.scale.yzx * placed.scale.zxy));
    let ulp = ulp_of(max(2.0 * largest_of(scaled), largest_of(array(a, b, c))));
    return Triangle(a, ulp, b, c, flush3(to_world(placed.obb, normal)));
}

fn largest_of(corners: array<vec3f, 3>) -> f32 {
    return max_norm(max(max(abs(corners[0]), abs(corners[1])), abs(corners[2])));
}

fn placed_field(field: LevelField) -> PlacedMesh {
    var obb = Obb();
    obb.axes[0].direction.x = 1.0;
    obb.axes[1].direction.y = 1.0;
    obb.axes[2].direction.z = 1.0;
    return PlacedMesh(field.mesh, vec3f(1.0), vec3f(0.0), obb);
}
