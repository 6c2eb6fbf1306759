// Finds the leaves of the level or of a mesh in its BVH. `leaves_by_ray.wgsl` can take its place.

fn begin_leaves(root: u32, path: Path, first_triangle: u32) {
    searching.mesh = traversal_of(root, path);
}

fn next_mesh_leaf(limit: f32) -> u32 {
    return next_leaf(limit);
}
