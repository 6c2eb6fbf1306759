// Finds the leaves of the level or of a mesh with ray queries. Counterpart: `src/gpu/rays`.
//
// A query cannot outlive its function, so each one fills a list. A path with too many leaves for that
// is cast in pieces. If that does not help, or no structure was grown enough, the BVH takes over.

const MAX_PROPOSED: u32 = 64u;
const MAX_CASTS: u32 = 16u;

// The rounding of a path, as a share of the coordinates involved.
const PATH_ROUNDING: f32 = 0x1p-19f;

// A search that stands still is a ray of this length in its cell.
const SHORTEST_RAY: f32 = 0x1p-20f;

struct Structure {
    low: vec3f,
    root: u32,
    high: vec3f,
    scale: f32,
    growth: vec3f,
    cell: vec3f,
}

// The acceleration structures, sorted by root, and then by growth.
@group(0) @binding(14) var<storage> structures: array<Structure>;
@group(0) @binding(15) var accelerator: acceleration_structure;

struct Casting {
    // The structure that rays are cast against, or NONE once the BVH has taken over.
    structure: u32,
    // The place of leaf zero in the pool, or NONE if the leaves are patches of terrain.
    first_triangle: u32,
    // The leaves that are listed and not yet visited.
    count: u32,
    casts: u32,
    // All leaves that are entered by this time have been listed.
    covered: f32,
    // The longest time that a piece may take.
    piece: f32,
}

var<private> casting: Casting;
var<private> proposed: array<u32, MAX_PROPOSED>;

fn begin_leaves(root: u32, path: Path, first_triangle: u32) {
    searching.mesh = traversal_of(root, path);
    casting = Casting(estimate_structure(root, path.start), first_triangle, 0u, 0u, -1.0, HUGE);
}

fn next_mesh_leaf(limit: f32) -> u32 {
    while casting.structure != NONE && casting.count == 0u && casting.covered < limit {
        estimate_next_piece(searching.mesh.path, limit);
    }
    if casting.structure == NONE {
        return next_leaf(limit);
    }
    if casting.count == 0u {
        return NONE;
    }
    casting.count--;
    return proposed[casting.count];
}

// The tightest structure that is grown by at least half of `start`, or NONE.
fn estimate_structure(root: u32, start: Aabb) -> u32 {
    var first = 0u;
    var end = batch.structure_count;
    while first < end {
        let middle = (first + end) / 2u;
        let is_before = structures[middle].root < root;
        first = select(first, middle + 1u, is_before);
        end = select(middle, end, is_before);
    }
    var tightest = NONE;
    for (; first < batch.structure_count && structures[first].root == root; first++) {
        let structure = structures[first];
        let furthest = max(abs(start.low), abs(start.high)) + max(abs(structure.low), abs(structure.high));
        if all((start.high - start.low) * 0.5 + PATH_ROUNDING * largest(furthest) <= structure.growth) {
            tightest = first;
            break;
        }
    }
    return tightest;
}

fn estimate_next_piece(path: Path, limit: f32) {
    let structure = structures[casting.structure];
    let times = times_within(path, Aabb(structure.low, structure.high));
    let last = min(times.y, limit);
    let start = max(times.x, casting.covered);
    let end = min(start + casting.piece, last);
    if start > last {
        casting.covered = HUGE;
        return;
    }

    let delta = select(1.0 / path.inv_dir, vec3f(0.0), path.inv_dir == vec3f(HUGE));
    let centre = (path.start.low + path.start.high) * 0.5 + delta * start;
    let origin = (centre - (structure.low + structure.high) * 0.5) * structure.scale + structure.cell;
    let way = delta * (end - start) * structure.scale;
    let ray = select(way, vec3f(SHORTEST_RAY), max_norm(way) < SHORTEST_RAY);

    casting.casts++;
    if estimate_list(path, end, RayDesc(0u, 0xffu, 0.0, length(ray), origin, normalize(ray))) {
        casting.covered = select(end, HUGE, end == last);
    } else if casting.casts < MAX_CASTS && start < end {
        casting.piece = 0.25 * (end - start);
    } else {
        casting.structure = NONE;
    }
}

// Lists the leaves that are first entered by `end`, and returns whether they fit.
fn estimate_list(path: Path, end: f32, ray: RayDesc) -> bool {
    var query: ray_query;
    rayQueryInitialize(&query, accelerator, ray);
    var count = 0u;
    while count <= MAX_PROPOSED && rayQueryProceed(&query) {
        let candidate = rayQueryGetCandidateIntersection(&query);
        if candidate.instance_custom_data == casting.structure && is_in_piece(path, end, candidate.primitive_index) {
            proposed[min(count, MAX_PROPOSED - 1u)] = candidate.primitive_index;
            count++;
        }
    }
    let fits = count <= MAX_PROPOSED && casting.casts <= MAX_CASTS;
    casting.count = select(0u, count, fits);
    return fits;
}

// A patch is tested later, cell by cell.
fn is_in_piece(path: Path, end: f32, leaf: u32) -> bool {
    if casting.first_triangle == NONE {
        return true;
    }
    let entry = entry_time(path, triangle_bounds(pool_triangle(casting.first_triangle + leaf)));
    return casting.covered < entry && entry <= end;
}

// When the path enters and leaves, by the formula of `entry_time`.
fn times_within(path: Path, bounds: Aabb) -> vec2f {
    let to_low = (bounds.low - path.start.high) * path.inv_dir;
    let to_high = (bounds.high - path.start.low) * path.inv_dir;
    return vec2f(max(largest(min(to_low, to_high)), 0.0), smallest(max(to_low, to_high)));
}
