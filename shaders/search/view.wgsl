// The entities as one request sees them on the GPU. Counterparts: `src/cpu/view.rs` and
// `src/cpu/hindsight.rs`.

struct View {
    sight: Sight,
    // Movers with a lower turn are seen as they landed. Zero for a trace.
    turn: u32,
    // The length of the list of neighbours of `me`, or NONE to search the tree.
    neighbour_count: u32,
}

var<private> view: View;
var<private> entity_traversal: Traversal;

// How many listed neighbours were visited.
var<private> neighbours_visited: u32;

var<private> current_search: Search;

// The obstacles that were returned since this was last set to zero.
var<private> visits: u32;

// All zero unless the entity has landed, and did so before this view's turn.
fn seen_landing(entity: u32) -> vec4u {
    if turn_of(entity, batch.rules.seed) < view.turn {
        let landing: vec4u = landing_of(entity);
        if all(landing != vec4u(0u)) {
            return landing;
        }
    }
    return vec4u(0u);
}

fn position_of(entity: u32) -> vec3f {
    let landing: vec4u = seen_landing(entity);
    return select(bitcast<vec3f>(~landing.xyz), entities[entity].position, landing.w == 0u);
}

fn obb_of(entity: u32) -> Obb {
    if TURNS && (seen_landing(entity).w & TURNED) != 0u {
        return aimed_hull(entity);
    }
    return entities[entity].obb;
}

fn begin_entities(path: Path) {
    entity_traversal = traversal_of(batch.entity_root, path, 0u);
    neighbours_visited = 0u;
}

// At least every entity whose bounds are entered by `limit`, and then NONE.
fn next_entity(limit: f32) -> u32 {
    if view.neighbour_count == NONE {
        return next_leaf(&entity_traversal, limit);
    }
    if neighbours_visited == view.neighbour_count {
        return NONE;
    }
    neighbours_visited++;
    return movers[view.sight.me].neighbours[neighbours_visited - 1u];
}

fn begin_sensors(path: Path) {
    entity_traversal = traversal_of(batch.sensor_root, path, 0u);
}

fn next_sensor() -> u32 {
    return next_leaf(&entity_traversal, 1.0);
}

fn begin_search(search: Search) {
    current_search = search;
    begin_entities(Path(bounds_union(search.boxes.start, search.polygons.start), search.boxes.pace));
    begin_level(search.polygons, search.wants_polygons && level_blocks(view.sight));
}

// Returns, in any order, at least every obstacle that blocks and can be touched by `limit`, and then
// NO_OBSTACLE.
fn next_obstacle(limit: f32) -> Obstacle {
    var obstacle: Obstacle = NO_OBSTACLE;
    visits++;
    loop {
        obstacle = next_part(limit);
        if is_obstacle(obstacle) {
            break;
        }
        let entity: u32 = next_entity(limit);
        if entity == NONE {
            break;
        }
        if entity_blocks(view.sight, entity, entities[entity].traits, entities[entity].push) {
            begin_parts(entity, current_search, limit);
        }
    }
    return obstacle;
}
