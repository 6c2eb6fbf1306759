// Reads the entities as they were before the batch, so that the rules need know no binding.

fn record_of(entity: u32) -> EntityRecord {
    return entities[entity];
}

fn traits_of(entity: u32) -> u32 {
    return entities[entity].traits;
}

fn push_of(entity: u32) -> f32 {
    return entities[entity].push;
}

fn hull_of(entity: u32) -> Obb {
    return entities[entity].obb;
}

fn span_of(entity: u32) -> f32 {
    return entities[entity].obb.span;
}

fn mesh_of(entity: u32) -> u32 {
    return entities[entity].mesh;
}

fn scale_of(entity: u32) -> vec3f {
    return entities[entity].scale;
}

fn trigger_range_of(entity: u32) -> f32 {
    return entities[entity].trigger_range;
}

fn hull_centre_of(entity: u32) -> vec3f {
    return stances[entity].centre;
}

fn up_axis() -> vec3f {
    return batch.rules.up;
}
