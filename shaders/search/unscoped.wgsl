// Stands in for `drives/scope.wgsl` in the operations whose searches see all that their filters do.

fn is_in_scope(entity: u32) -> bool {
    return true;
}

fn with_drift(bounds: Aabb) -> Aabb {
    return bounds;
}
