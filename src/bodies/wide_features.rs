//! The searches of [`nearness`](super::nearness) over faces, edges and vertices, eight at a time.
//! They give the bits of the shader's plain loops, whose order decides each tie.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use smallvec::SmallVec;

use super::core::{Core, TRIANGLE, along_axes};
use super::features::{Edge, HalfSpace, edge_ends, edge_of, face_row, own_vertex, vertex_of};
use crate::math::wide::{LANES, Wide3, flush_wide, take_lane, transpose};
use crate::math::{Float3, HUGE, NEGLIGIBLE, TINY, dot3, flush, power_of_two};
use crate::records::{CONVEX, CUBOID, FACE_ROWS, FIRST_VERTEX_ROW, Row};
use crate::shapes::wide_triangles::nearest_on_edges;

/// A face, and the other core's vertex that is deepest in it.
pub struct FaceGap {
    pub normal: Float3,
    pub gap: f32,
    pub deepest: Float3,
}

/// The owner's face with the widest gap, if that less the handicap beats `score`.
pub fn widest_face(owner: &Core, other: &Core, handicap: f32, mut score: f32) -> Option<FaceGap> {
    let mut widest: Option<FaceGap> = None;
    // No face is further from the other core than from this one vertex, which spares most a search.
    let mut probe = vertex_of(other, 0);
    dispatch!(Level::new(), simd => {
        for first in (0..owner.face_count).step_by(LANES) {
            let (normals, offsets) = faces_from(simd, owner, first);
            let mut lanes = lanes_up_to(owner.face_count - first);
            if lanes & beating(normals.along(probe) - offsets, handicap, score) == 0 {
                continue;
            }
            let deepest = furthest_vertices(simd, other, -normals);
            let gaps = flush_wide(normals.dot(deepest) - offsets);
            let (by_lane, deepest) = (normals.to_lanes(), deepest.to_lanes());
            loop {
                let winners = lanes
                    & beating(normals.along(probe) - offsets, handicap, score)
                    & beating(gaps, handicap, score);
                if winners == 0 {
                    break;
                }
                let lane = winners.trailing_zeros() as usize % LANES;
                let gap = gaps.to_array()[lane];
                (score, probe) = (gap - handicap, deepest.lane(lane));
                widest = Some(FaceGap { normal: by_lane.lane(lane), gap, deepest: probe });
                lanes &= !1 << lane;
            }
        }
    });
    widest
}

#[inline(always)]
fn beating<S: Simd>(gaps: f32x8<S>, handicap: f32, score: f32) -> u32 {
    (flush_wide(gaps) - handicap).simd_gt(score).to_bitmask() as u32
}

#[inline(always)]
fn lanes_up_to(count: u32) -> u32 {
    (1 << count.min(LANES as u32)) - 1
}

/// The normals and offsets of eight faces. Those past the last are of no use.
#[inline(always)]
fn faces_from<S: Simd>(simd: S, core: &Core, first: u32) -> (Wide3<S>, f32x8<S>) {
    let signs = f32x8::load_array(simd, [-1.0, 1.0, -1.0, 1.0, -1.0, 1.0, 0.0, 0.0]);
    if core.kind == TRIANGLE {
        let normals = Wide3::splat(simd, core.centre) * -signs;
        return (normals, normals.along(core.axes[0]));
    }
    let (normals, offsets) = if core.kind == CUBOID {
        let ([u, v, w], Float3 { x, y, z }) = (core.axes, core.half);
        let offsets = f32x8::load_array(simd, [x, x, y, y, z, z, z, z]);
        (Wide3::from_lanes(simd, [u, u, v, v, w, w, w, w]) * signs, offsets)
    } else {
        // The edges follow the faces, so these rows are there.
        let rows = &core.rows[face_row(core, first)..][..FACE_ROWS as usize * LANES];
        let mut faces = [signs; LANES];
        for (face, numbers) in faces.iter_mut().zip(bytemuck::cast_slice(rows)) {
            *face = f32x8::load_array_ref(simd, numbers);
        }
        let [x, y, z, _, offsets, ..] = transpose(faces);
        (Wide3 { x, y, z }.to_world(&core.axes).flush(), offsets)
    };
    (normals, normals.along(core.centre) + offsets)
}

/// For each direction, the first of the vertices that lie furthest along it.
#[inline(always)]
fn furthest_vertices<S: Simd>(simd: S, core: &Core, directions: Wide3<S>) -> Wide3<S> {
    let own = directions.to_local(&core.axes).flush();
    if core.kind == TRIANGLE {
        let [a, b, c] = core.axes;
        let of_two =
            Wide3::select(own.y.simd_gt(own.x), Wide3::splat(simd, b), Wide3::splat(simd, a));
        return Wide3::select(own.z.simd_gt(own.x.max(own.y)), Wide3::splat(simd, c), of_two);
    }
    let half = Wide3::splat(simd, core.half);
    let mut vertices = Wide3 {
        x: own.x.simd_gt(0.0).select(half.x, -half.x),
        y: own.y.simd_gt(0.0).select(half.y, -half.y),
        z: own.z.simd_gt(0.0).select(half.z, -half.z),
    };
    if core.kind == CONVEX {
        let mut furthest = f32x8::splat(simd, -HUGE);
        for &Row { vector, .. } in vertex_rows(core) {
            let height = own.along(vector);
            vertices =
                Wide3::select(height.simd_gt(furthest), Wide3::splat(simd, vector), vertices);
            furthest = furthest.max(height);
        }
    }
    vertices.to_world(&core.axes).flush() + core.centre
}

#[inline(always)]
fn vertex_rows<'a>(core: &Core<'a>) -> &'a [Row] {
    &core.rows[FIRST_VERTEX_ROW as usize..][..core.vertex_count as usize]
}

/// Edges with their numbers.
pub type Edges = SmallVec<[(u32, Edge); 32]>;

/// Adds the edges that have an end in or behind the plane.
#[inline]
pub fn edges_behind(core: &Core, plane: &HalfSpace, edges: &mut Edges) {
    let own = along_axes(&core.axes, plane.normal);
    let limit = plane.offset - dot3(core.centre, plane.normal);
    let is_behind = |vertex: u32| match core.kind {
        TRIANGLE => own.to_array()[vertex as usize] <= plane.offset,
        _ => dot3(own_vertex(core, vertex), own) <= limit,
    };
    let behind: SmallVec<[bool; 128]> = (0..core.vertex_count).map(is_behind).collect();
    let behind: &[bool] = &behind;
    for first in (0..core.edge_count).step_by(u32::BITS as usize) {
        let mut chosen: u32 = 0;
        for edge in first..core.edge_count.min(first + u32::BITS) {
            let [start, end] = edge_ends(core, edge);
            chosen |= u32::from(behind[start as usize] | behind[end as usize]) << (edge - first);
        }
        while chosen != 0 {
            let edge = first + chosen.trailing_zeros();
            edges.push((edge, edge_of(core, edge)));
            chosen &= chosen - 1;
        }
    }
}

/// The places in both lists of the pairs whose gap, less the handicap, may beat `score`. They come
/// in the shader's order: by blocks of 32 of our edges, then by theirs.
pub fn crossing_pairs(
    ours: &Edges,
    theirs: &Edges,
    handicap: f32,
    score: f32,
) -> SmallVec<[(u16, u16); 16]> {
    let mut pairs: SmallVec<[(u16, u16); 16]> = SmallVec::new();
    dispatch!(Level::new(), simd => {
        for (some, first) in ours.chunks(LANES).zip((0..).step_by(LANES)) {
            let edges: [&Edge; LANES] = std::array::from_fn(|lane| &some[lane.min(some.len() - 1)].1);
            let starts = Wide3::from_lanes(simd, edges.map(|edge| edge.start));
            let directions = Wide3::from_lanes(simd, edges.map(|edge| edge.direction));
            let one = Wide3::from_lanes(simd, edges.map(|edge| edge.inward[0]));
            let other = Wide3::from_lanes(simd, edges.map(|edge| edge.inward[1]));
            for ((_, edge), their_place) in theirs.iter().zip(0..) {
                let across = directions.cross_units(Wide3::splat(simd, edge.direction)).flush();
                let (a, b) = (across.dot(one), across.dot(other));
                let (c, d) = (-across.along(edge.inward[0]), -across.along(edge.inward[1]));
                let is_forward = a.min(b).min(c.min(d)).simd_gt(-NEGLIGIBLE);
                let is_backward = a.max(b).max(c.max(d)).simd_lt(NEGLIGIBLE);
                if !(is_forward | is_backward).any_true() {
                    continue;
                }
                let inverse = f32x8::splat(simd, 1.0) / across.dot(across).max(TINY).sqrt();
                let gaps = (across * inverse).flush().dot((starts - edge.start).flush());
                let mut lanes = (is_forward.to_bitmask() as u32 & beating(gaps, handicap, score)
                    | is_backward.to_bitmask() as u32 & beating(-gaps, handicap, score))
                    & lanes_up_to(some.len() as u32);
                while lanes != 0 {
                    pairs.push((first + take_lane(&mut lanes) as u16, their_place));
                }
            }
        }
    });
    pairs.sort_unstable_by_key(|&(our, their)| (ours[usize::from(our)].0 / u32::BITS, their, our));
    pairs
}

/// From a vertex to the nearest point of an edge.
#[derive(Clone, Copy)]
pub struct Way {
    pub length_squared: f32,
    pub start: Float3,
    pub by: Float3,
}

/// A way to the end of an edge loses a tie. Its normal would tilt the edge beside it into the hull.
const AT_AN_END: f32 = 1.0 + power_of_two(-20);

/// Tries the ways to each edge of `other`, from each vertex of `owner` that is behind `front`.
pub fn shorten_way(shortest: &mut Way, owner: &Core, other: &Core, front: &HalfSpace) {
    let ends: SmallVec<[Float3; 32]> =
        (0..other.vertex_count).map(|at| vertex_of(other, at)).collect();
    let (ends, mut count): (&[Float3], usize) = (&ends, 0);
    // Each lane has a vertex, and the two ends of an edge.
    let mut lanes = [[Float3::ZERO; LANES]; 3];
    for start in (0..owner.vertex_count).map(|vertex| vertex_of(owner, vertex)) {
        if flush(dot3(start, front.normal) - front.offset) > 0.0 {
            continue;
        }
        for edge in 0..other.edge_count {
            let [first, second] = edge_ends(other, edge);
            [lanes[0][count], lanes[1][count], lanes[2][count]] =
                [start, ends[first as usize], ends[second as usize]];
            count = (count + 1) % LANES;
            if count == 0 {
                keep_shortest(shortest, &lanes, LANES);
            }
        }
    }
    if count > 0 {
        keep_shortest(shortest, &lanes, count);
    }
}

fn keep_shortest(
    shortest: &mut Way,
    [starts, firsts, seconds]: &[[Float3; LANES]; 3],
    count: usize,
) {
    dispatch!(Level::new(), simd => {
        let start = Wide3::from_lanes(simd, *starts);
        let a = (Wide3::from_lanes(simd, *firsts) - start).flush();
        let b = (Wide3::from_lanes(simd, *seconds) - start).flush();
        let by = nearest_on_edges(a, b).flush();
        let squares = (by.equals(a) | by.equals(b)).select(by.dot(by) * AT_AN_END, by.dot(by));
        let is_used = fearless_simd::mask32x8::from_bitmask(simd, lanes_up_to(count as u32).into());
        let squares = is_used.select(squares, f32x8::splat(simd, HUGE));
        let least = squares.reduce_min();
        if least < shortest.length_squared {
            let lane = squares.simd_eq(least).to_bitmask().trailing_zeros() as usize % LANES;
            *shortest = Way { length_squared: least, start: starts[lane], by: by.to_lanes().lane(lane) };
        }
    });
}
