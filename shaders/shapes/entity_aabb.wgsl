// The AABB of all of an entity that can be met: its hull, mesh and shape.
// Twin: `src/shapes/entity_aabb.rs`.
//
// Requires: mesh_header

fn entity_aabb(entity: EntityRecord) -> Aabb {
    var hull = obb_bounds(entity.obb, entity.position);
    if (entity.traits & BODY) != 0u {
        hull = bounds_union(hull, body_bounds(entity));
    }
    return with_mesh(entity, entity.obb, hull, vec3f(0.0), vec3f(0.0));
}

fn roaming_bounds(entity: EntityRecord, obb: Obb, shift: vec3f, spread: vec3f) -> Aabb {
    let centre = entity.position + (obb.offset + shift);
    return with_mesh(entity, obb, bounds_around(centre, obb.extent + spread, 0.0), shift, spread);
}

fn with_mesh(entity: EntityRecord, obb: Obb, hull: Aabb, shift: vec3f, spread: vec3f) -> Aabb {
    if entity.mesh == NONE {
        return hull;
    }
    let placed = PlacedMesh(entity.mesh, entity.scale, entity.position, obb);
    return bounds_union(hull, mesh_bounds(mesh_header(entity.mesh), placed, shift, spread));
}
