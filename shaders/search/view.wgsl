// The scene as the rules of motion see it on the GPU. Counterpart: `src/cpu/view.rs`.

struct View {
    me: u32,
    // In a batch of moves, entities that have landed are seen where they landed.
    sees_landings: bool,
    // The length of the list of neighbours of `me`, or NONE to search the tree.
    neighbour_count: u32,
}

var<private> view: View;

struct Cursor {
    boxes: Path,
    as_triangles: bool,
    // How many listed neighbours were visited, or NONE while a tree is being walked.
    neighbour: u32,
    // The last obstacle returned, from which the triangles of a box go on.
    last: Obstacle,
}

var<private> cursor: Cursor;

fn position_of(entity: u32) -> vec3f {
    if view.sees_landings {
        let landing: vec3u = landing_of(entity);
        if all(landing != vec3u(0u)) {
            return bitcast<vec3f>(~landing);
        }
    }
    return entities[entity].position;
}

fn begin_search(search: Search) {
    cursor = Cursor(search.boxes, search.as_triangles, NONE, NO_OBSTACLE);
    if search.as_triangles {
        cursor.boxes = search.polygons;
    }
    begin_walk(search.polygons, false);
}

// Returns, in any order, at least every obstacle whose bounds are entered by `limit`, and then
// NO_OBSTACLE.
fn next_obstacle(limit: f32) -> Obstacle {
    if cursor.as_triangles && cursor.last.triangle < BOX_TRIANGLES - 1u {
        cursor.last.triangle++;
        return cursor.last;
    }
    while cursor.neighbour == NONE {
        let leaf: u32 = next_leaf(limit);
        if walk.among_entities {
            if leaf == NONE {
                return NO_OBSTACLE;
            }
            if leaf != view.me {
                cursor.last = Obstacle(leaf, select(NONE, 0u, cursor.as_triangles));
                return cursor.last;
            }
        } else if leaf != NONE {
            return Obstacle(NONE, leaf);
        } else if view.neighbour_count == NONE {
            begin_walk(cursor.boxes, true);
        } else {
            cursor.neighbour = 0u;
        }
    }
    while cursor.neighbour < view.neighbour_count {
        let entity: u32 = movers[view.me].neighbours[cursor.neighbour];
        cursor.neighbour++;
        if limit > 0.0 || bounds_meet(cursor.boxes.start, obb_bounds(entities[entity].obb, position_of(entity))) {
            return Obstacle(entity, NONE);
        }
    }
    return NO_OBSTACLE;
}
