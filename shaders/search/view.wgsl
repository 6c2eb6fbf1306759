// The entities as one request sees them on the GPU. Counterparts: `src/cpu/view.rs` and
// `src/cpu/sensor_pass.rs`.
//
// Requires: ROTATES, aimed_hull, is_in_scope, with_drift

struct View {
    sight: Sight,
    // Movers with a lower rank are seen as they landed. Zero for a trace.
    rank: u32,
    // The length of the list of neighbours of `me`, or NONE to search the BVH.
    neighbour_count: u32,
}

// What a search keeps from one obstacle to the next.
struct Searching {
    mesh: Traversal,
    // One word for each node of the mesh's BVH that was left unfinished: its index above its lanes.
    unfinished_nodes: array<u32, MAX_BVH_DEPTH>,
    neighbours_visited: u32,
    parked_search: array<Search, 2>,
    parked_entities: array<Traversal, 2>,
}

var<private> view: View;
var<private> searching: Searching;

// The obstacles that were returned since this was last set to zero.
var<private> visits: u32;

// A probe's searches meet only this entity, or for NONE only the level.
var<private> focus: u32;

fn focus_on(entity: u32) {
    focus = entity;
}

// The entity's landing, or all zero unless it has landed and has a lower rank than this view.
fn seen_landing(entity: u32) -> vec4u {
    if rank_of(entity, batch.rules.seed) >= view.rank {
        return vec4u(0u);
    }
    let landing = landing_of(entity);
    return select(vec4u(0u), landing, all(landing != vec4u(0u)));
}

fn own_sight() -> Sight {
    return view.sight;
}

fn position_of(entity: u32) -> vec3f {
    let landing = seen_landing(entity);
    return select(landed_position(landing), entities[entity].position, landing.w == 0u);
}

fn pressure_of(entity: u32) -> u32 {
    let status = seen_landing(entity).w;
    return select(status, entities[entity].traits, status == 0u) & PRESSURE;
}

fn obb_of(entity: u32) -> Obb {
    if ROTATES && (seen_landing(entity).w & TURNED) != 0u {
        return aimed_hull(entity);
    }
    return entities[entity].obb;
}

// The root is not parked. If a much-used uniform is, lavapipe 22 compiles the kernel again for every
// dispatch, and never frees it.
fn begin_entities(path: Path) {
    searching.parked_entities[0] = traversal_of(0u, Path(with_drift(path.start), path.inv_dir));
    searching.neighbours_visited = 0u;
}

// Returns at least every entity whose bounds are entered by `limit`, and then NONE.
fn next_entity(limit: f32) -> u32 {
    if PROBES {
        searching.neighbours_visited++;
        return select(NONE, focus, searching.neighbours_visited == 1u);
    }
    if view.neighbour_count == NONE {
        var bvh = searching.parked_entities[fence];
        bvh.root = batch.entity_root;
        let entity = next_in_full_bvh(&bvh, limit, obstacle_interest(view.sight, KEEPS_TRAIL));
        bvh.root = 0u;
        searching.parked_entities[fence] = bvh;
        return entity;
    }
    if searching.neighbours_visited == view.neighbour_count {
        return NONE;
    }
    searching.neighbours_visited++;
    return movers[view.sight.me].neighbours[searching.neighbours_visited - 1u];
}

// Begins a traversal of the entities' BVH, or in the sensor pass of the sensors'.
fn bvh_along(path: Path) -> Traversal {
    return traversal_of(batch.entity_root, path);
}

fn begin_search(search: Search) {
    searching.parked_search[0] = search;
    begin_entities(Path(bounds_union(search.boxes.start, search.polygons.start), search.boxes.inv_dir));
    begin_level(search.polygons, search.wants_polygons && level_blocks(view.sight) && (!PROBES || focus == NONE));
}

// `begin_search`, but a `body` other than NONE is met alone, as if from a list with no other neighbours.
fn begin_body_search(search: Search, body: u32) {
    view.neighbour_count = select(0u, NONE, body == NONE);
    begin_search(search);
    if body != NONE {
        parts = Parts(body, THE_BOX, 0u, 0u, false);
    }
}

// Returns, in any order, at least every obstacle that blocks and can be touched by `limit`, and then
// NO_OBSTACLE.
fn next_obstacle(limit: f32) -> Obstacle {
    var obstacle = NO_OBSTACLE;
    visits++;
    loop {
        obstacle = next_part(limit);
        if is_obstacle(obstacle) {
            break;
        }
        var entity = NONE;
        if !MEETS_POLYGONS || !parts.is_field_next {
            entity = next_entity(limit);
            if entity == NONE {
                break;
            }
            if !entity_blocks(view.sight, entity, entities[entity].traits, entities[entity].push) || !is_in_scope(entity) {
                continue;
            }
        }
        begin_parts(entity, searching.parked_search[fence], limit);
    }
    return obstacle;
}
