// The size and the AABB of a body's shape. Twin: `src/shapes/body.rs`.
//
// Requires: pool_row

struct Girth {
    offset: vec3f,
    extent: vec3f,
    half: vec3f,
    span: f32,
}

// A convex hull has none. Its words are a handle, whose bits as a float could be a NaN.
fn shape_sizes(entity: EntityRecord) -> vec3f {
    let sizes = bitcast<vec3f>(select(vec3u(entity.shape, entity.obb.shape & ~ROUND), vec3u(0u), (entity.traits & CONVEX) != 0u));
    return vec3f(sizes.xy, sizes.z * LAST_SIZE_UNIT);
}

fn girth_of(entity: EntityRecord) -> Girth {
    var centre = vec3f(0.0);
    var half = shape_sizes(entity);
    var radius = 0.0;
    if (entity.traits & CONVEX) != 0u {
        let low = pool_row(entity.shape.x, 0u);
        let high = pool_row(entity.shape.x, 1u);
        centre = (low + high) * 0.5;
        half = (high - low) * 0.5;
    } else if (entity.traits & CUBOID) == 0u {
        radius = half.x;
        half.x = 0.0;
    }
    let offset = to_world(entity.obb, centre);
    let extent = extent_in_world(entity.obb, half) + vec3f(radius);
    return Girth(offset, extent, half + vec3f(radius), max_norm(abs(offset) + extent));
}

fn girth_ulp(girth: Girth, position: vec3f) -> f32 {
    return ulp_of(max(max_norm(position), 2.0 * girth.span));
}

fn girth_bounds(girth: Girth, position: vec3f, margin: f32) -> Aabb {
    return bounds_around(position + girth.offset, girth.extent, PADDING * girth_ulp(girth, position) + margin);
}

fn body_bounds(entity: EntityRecord) -> Aabb {
    return girth_bounds(girth_of(entity), entity.position, 0.0);
}
