// Goes through the level's triangles, or the parts of one entity, one at a time.
// Counterpart: `src/cpu/view.rs`.

const TRIANGLES_IN_PATCH: u32 = 2u * PATCH_SIDE * PATCH_SIDE;

// What is left to visit.
const NOTHING: u32 = 0u;
const THE_BOX: u32 = 1u;
const FACES: u32 = 2u;
const TRIANGLES: u32 = 3u;
const CELLS_OF_PATCHES: u32 = 4u;

struct Parts {
    // The entity whose parts these are, or NONE for the level.
    entity: u32,
    left: u32,
    // The next face of a box, or the next triangle of the patch `leaf`.
    next: u32,
    leaf: u32,
    // The level's height field follows its other triangles.
    is_field_next: bool,
}

var<private> parts: Parts;

fn begin_level(path: Path, is_wanted: bool) {
    parts = Parts(NONE, select(NOTHING, TRIANGLES, is_wanted), 0u, 0u, is_wanted && batch.field.mesh != NONE);
    begin_leaves(0u, path, 0u);
}

// Begins with the parts of an entity, or with NONE those of the level's height field.
fn begin_parts(entity: u32, search: Search, limit: f32) {
    parts = Parts(entity, NOTHING, 0u, 0u, false);
    var placed = placed_field(batch.field);
    if !MEETS_POLYGONS || entity != NONE {
        placed = placed_mesh(entity, position_of(entity), obb_of(entity));
        parts.left = first_part(entity, placed, search, limit);
    }
    if MEETS_POLYGONS && (entity == NONE || parts.left == TRIANGLES) {
        let header = mesh_header(placed.mesh);
        let path = path_in_mesh(header, placed, search.polygons.start, search.delta, search.aspect);
        begin_leaves(header.first_node, path, select(NONE, placed.mesh + 1u, header.columns == 0u));
        parts.left = select(CELLS_OF_PATCHES, TRIANGLES, header.columns == 0u);
        parts.next = TRIANGLES_IN_PATCH;
    }
}

// Which kind of part an entity is met by. TRIANGLES stands for any mesh.
fn first_part(entity: u32, placed: PlacedMesh, search: Search, limit: f32) -> u32 {
    let bounds = obb_bounds(placed.obb, placed.position);
    if MEETS_SHAPES && is_met_as_shape(view.sight, entities[entity].traits, placed.mesh) {
        return THE_BOX;
    }
    if !MEETS_POLYGONS || !is_met_as_polygons(view.sight, entities[entity].traits) {
        return select(NOTHING, THE_BOX, limit > 0.0 || bounds_meet(search.boxes.start, bounds));
    }
    if placed.mesh == NONE {
        return select(NOTHING, FACES, search.wants_polygons && entry_time(search.polygons, bounds) <= limit);
    }
    return select(NOTHING, TRIANGLES, search.wants_polygons);
}

// The next part, or NO_OBSTACLE once there are no more.
fn next_part(limit: f32) -> Obstacle {
    if parts.left == THE_BOX {
        parts.left = NOTHING;
        return Obstacle(parts.entity, NONE);
    }
    if MEETS_POLYGONS && parts.left == FACES {
        parts.next++;
        parts.left = select(FACES, NOTHING, parts.next == BOX_TRIANGLES);
        return Obstacle(parts.entity, BOX_FACE | (parts.next - 1u));
    }
    var triangle = NONE;
    while parts.left != NOTHING && triangle == NONE {
        if MEETS_POLYGONS && parts.left == CELLS_OF_PATCHES && parts.next < TRIANGLES_IN_PATCH {
            triangle = next_in_patch(limit);
        } else {
            parts.leaf = next_mesh_leaf(limit);
            parts.next = 0u;
            triangle = select(NONE, parts.leaf, parts.left == TRIANGLES);
            parts.left = select(parts.left, NOTHING, parts.leaf == NONE);
            if MEETS_POLYGONS && parts.entity == NONE && triangle != NONE {
                triangle += select(batch.field.triangle_count, 0u, triangle < batch.field.first_triangle);
            }
        }
    }
    return Obstacle(select(parts.entity, NONE, triangle == NONE), triangle);
}

// The next triangle of a patch. NONE if the path misses that cell, which is then skipped.
fn next_in_patch(limit: f32) -> u32 {
    var mesh = batch.field.mesh;
    var first = batch.field.first_triangle;
    if parts.entity != NONE {
        mesh = entities[parts.entity].mesh;
        first = 0u;
    }
    let header = mesh_header(mesh);
    let cell = cell_in_patch(header, parts.leaf, parts.next / 2u);
    let half = parts.next % 2u;
    if half == 0u && !(has_cell(header, cell) && entry_time(searching.mesh.path, cell_bounds(mesh, cell)) <= limit) {
        parts.next += 2u;
        return NONE;
    }
    parts.next++;
    return first + 2u * (cell.y * header.columns + cell.x) + half;
}
