// What can be in the way, and how a rule asks for it. Twin: `src/motion/obstacle.rs`.
//
// The Rust twin's `Surroundings` is `search/view.wgsl`.

struct Obstacle {
    entity: u32,
    triangle: u32,
}

const NO_OBSTACLE: Obstacle = Obstacle(NONE, NONE);

fn is_obstacle(obstacle: Obstacle) -> bool {
    return (obstacle.entity & obstacle.triangle) != NONE;
}

fn comes_first(a: Obstacle, b: Obstacle) -> bool {
    return select(a.entity + 1u < b.entity + 1u, a.triangle < b.triangle, a.entity == b.entity);
}

struct Search {
    polygons: Path,
    boxes: Path,
    as_triangles: bool,
}

// Either a triangle, or a box at a position.
struct Solid {
    is_box: bool,
    triangle: Triangle,
    position: vec3f,
    obb: Obb,
}

fn solid_of(obstacle: Obstacle) -> Solid {
    var solid: Solid = Solid();
    if obstacle.entity == NONE {
        solid.triangle = level_triangles[obstacle.triangle];
        return solid;
    }
    solid.position = position_of(obstacle.entity);
    solid.obb = entities[obstacle.entity].obb;
    solid.is_box = obstacle.triangle == NONE;
    if !solid.is_box {
        solid.triangle = obb_triangle(solid.obb, solid.position, obstacle.triangle);
    }
    return solid;
}

fn solid_step(solid: Solid) -> f32 {
    return select(solid.triangle.step, obb_step(solid.obb, solid.position), solid.is_box);
}

fn solid_bounds(solid: Solid) -> Bounds {
    if solid.is_box {
        return obb_bounds(solid.obb, solid.position);
    }
    return triangle_bounds(solid.triangle);
}

fn centres_apart(position: vec3f, obb: Obb, origin: vec3f, shift: vec3f) -> vec3f {
    return (origin - position) + (shift - obb.offset);
}

fn separation_from(hull: Ellipsoid, solid: Solid, origin: vec3f, shift: vec3f, step: f32) -> Separation {
    if solid.is_box {
        return box_box(hull.obb, solid.obb, centres_apart(solid.position, solid.obb, origin, shift), step);
    }
    return ellipsoid_triangle(hull, solid.triangle, origin, shift, step);
}
