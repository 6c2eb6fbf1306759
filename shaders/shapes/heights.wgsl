// The triangles of a height field, in its own space. Twin: `src/shapes/heights.rs`.
//
// Requires: mesh_header, pool_height

const PATCH_SIDE: u32 = 4u;

fn cell_corners(mesh: u32, cell: vec2u) -> array<vec3f, 4> {
    let header = mesh_header(mesh);
    return array(
        grid_point(mesh, header, cell),
        grid_point(mesh, header, cell + vec2u(1u, 0u)),
        grid_point(mesh, header, cell + vec2u(1u, 1u)),
        grid_point(mesh, header, cell + vec2u(0u, 1u)),
    );
}

fn grid_point(mesh: u32, header: MeshHeader, at: vec2u) -> vec3f {
    let height = pool_height(mesh + 1u, at.y * (header.columns + 1u) + at.x);
    let x = flush(header.corner.x + whole_number(at.x) * header.cell.x);
    let y = flush(header.corner.y + whole_number(at.y) * header.cell.y);
    return vec3f(x, y, height);
}

fn cell_in_patch(header: MeshHeader, leaf: u32, cell: u32) -> vec2u {
    let across = (header.columns + PATCH_SIDE - 1u) / PATCH_SIDE;
    return vec2u(leaf % across, leaf / across) * PATCH_SIDE + vec2u(cell % PATCH_SIDE, cell / PATCH_SIDE);
}

fn has_cell(header: MeshHeader, cell: vec2u) -> bool {
    return cell.x < header.columns && cell.y < header.rows;
}

fn cell_bounds(mesh: u32, cell: vec2u) -> Aabb {
    let up = mesh_header(mesh).up;
    let at = cell_corners(mesh, cell);
    let low = from_z_up(vec3f(at[0].xy, min(min(at[0].z, at[1].z), min(at[2].z, at[3].z))), up);
    let high = from_z_up(vec3f(at[2].xy, max(max(at[0].z, at[1].z), max(at[2].z, at[3].z))), up);
    return Aabb(min(low, high), max(low, high));
}

fn height_triangle(mesh: u32, index: u32) -> Triangle {
    let header = mesh_header(mesh);
    let at = cell_corners(mesh, vec2u(index / 2u % header.columns, index / 2u / header.columns));
    let is_first = (index & 1u) == 0u;
    let normal = cross3(select(at[2] - at[3], at[1] - at[0], is_first), select(at[3] - at[0], at[2] - at[1], is_first));
    return Triangle(
        from_z_up(at[0], header.up),
        0.0,
        from_z_up(select(at[2], at[1], is_first), header.up),
        from_z_up(select(at[3], at[2], is_first), header.up),
        from_z_up(normal, header.up),
    );
}
