// Obstacles, and the broad-phase searches by which a rule asks for them.
// Twin: `src/motion/obstacle.rs`.
//
// Requires: level_field, mesh_of, obb_of, pool_triangle, position_of, scale_of

const BOX_FACE: u32 = 1u << 31u;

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
    delta: vec3f,
    aspect: f32,
    wants_polygons: bool,
}

fn search_around(hull: Ellipsoid, centre: vec3f, spread: vec3f) -> Search {
    return Search(
        standing(Aabb(centre - (hull.extent + spread), centre + (hull.extent + spread))),
        standing(Aabb(centre - (hull.obb.extent + spread), centre + (hull.obb.extent + spread))),
        vec3f(0.0),
        hull.aspect,
        true,
    );
}

// Either a triangle, or a box at a position.
struct Solid {
    is_box: bool,
    triangle: Triangle,
    position: vec3f,
    obb: Obb,
}

fn solid_of(obstacle: Obstacle) -> Solid {
    var solid = Solid();
    let field = level_field();
    let in_field = obstacle.triangle - field.first_triangle;
    let is_before = !MEETS_POLYGONS || obstacle.triangle < field.first_triangle;
    if obstacle.entity == NONE && (is_before || in_field >= field.triangle_count) {
        solid.triangle = pool_triangle(obstacle.triangle - select(field.triangle_count, 0u, is_before));
        return solid;
    }
    var placed = placed_field(field);
    if !MEETS_POLYGONS || obstacle.entity != NONE {
        solid.position = position_of(obstacle.entity);
        solid.obb = obb_of(obstacle.entity);
        solid.is_box = !MEETS_POLYGONS || obstacle.triangle == NONE;
        placed = placed_mesh(obstacle.entity, solid.position, solid.obb);
    }
    if MEETS_POLYGONS && !solid.is_box {
        solid.triangle = entity_triangle(placed, select(obstacle.triangle, in_field, obstacle.entity == NONE));
    }
    return solid;
}

fn entity_triangle(placed: PlacedMesh, triangle: u32) -> Triangle {
    if (triangle & BOX_FACE) != 0u {
        return obb_triangle(placed.obb, placed.position, triangle & ~BOX_FACE);
    }
    return mesh_triangle(placed, triangle);
}

fn placed_mesh(entity: u32, position: vec3f, obb: Obb) -> PlacedMesh {
    return PlacedMesh(mesh_of(entity), scale_of(entity), position, obb);
}

fn solid_ulp(solid: Solid) -> f32 {
    return select(solid.triangle.ulp, obb_ulp(solid.obb, solid.position), solid.is_box);
}

fn solid_bounds(solid: Solid) -> Aabb {
    if solid.is_box {
        return obb_bounds(solid.obb, solid.position);
    }
    return triangle_bounds(solid.triangle);
}

fn centres_apart(position: vec3f, obb: Obb, origin: vec3f, shift: vec3f) -> vec3f {
    return (origin - position) + (shift - obb.offset);
}

fn separation_from(hull: Ellipsoid, solid: Solid, origin: vec3f, shift: vec3f, ulp: f32) -> Separation {
    if solid.is_box {
        return box_box(hull.obb, solid.obb, centres_apart(solid.position, solid.obb, origin, shift), ulp);
    }
    return ellipsoid_triangle(hull, solid.triangle, origin, shift, ulp);
}
