//! The separating axis test (SAT) of two cores: their distance, or their penetration depth.
//! Twin: `shaders/bodies/nearness.wgsl`.
//!
//! Either is the widest gap along any axis. That axis is a face's normal, is square to an edge of
//! each, or, if the cores are apart, leads from an edge to a vertex. Every axis is measured against
//! both whole cores, so rounding can never part two that overlap.

use super::core::{Core, TRIANGLE};
use super::features::{Edge, HalfSpace, support_along, support_of, vertex_of};
use super::wide_features::{
    Edges, FaceGap, Way, crossing_pairs, edges_behind, shorten_way, widest_face,
};
use crate::math::{
    Float3, HUGE, NEGLIGIBLE, TINY, cross_units, cross3, dot3, float3, flush, flush3, max, min,
    normalize3, square_to,
};
use crate::records::SPHERE;
use crate::shapes::aabb::PADDING;
use crate::shapes::ellipsoid_triangle::nearest_on_edge;
use crate::shapes::separation::{FACE_MARGIN, TOUCHING};

// Where an axis comes from.
pub const OBSTACLE_FACE: u32 = 0;
pub const HULL_FACE: u32 = 1;
pub const EDGES: u32 = 2;

/// Two polyhedra whose faces are within the margin are measured exactly up to this many margins.
const EXACT_MARGINS: f32 = 16.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Nearness {
    /// Points from the obstacle toward the hull.
    pub normal: Float3,
    /// The distance of the surfaces, which is negative in an overlap.
    pub gap: f32,
    /// The point of the obstacle's core that the hull is nearest to or deepest at. Where a face
    /// lies flat on something, it is only somewhere in their plane.
    pub witness: Float3,
    pub source: u32,
}

/// The axis with the widest gap between the cores so far.
struct Contest {
    best: Nearness,
    /// The axis's gap, less its handicap.
    score: f32,
    /// Ties go to the obstacle's face, so that a flat floor stays flat at its seams.
    handicap: f32,
}

/// The best separating axis. If its gap is over `margin`, it may be less than the distance. Its
/// plane separates all the same.
pub fn nearness_of(hull: &Core, obstacle: &Core, margin: f32, ulp: f32) -> Nearness {
    let radii = hull.radius + obstacle.radius;
    let range = margin + radii;
    let mut contest =
        Contest { best: Nearness::default(), score: -HUGE, handicap: FACE_MARGIN * ulp };
    try_faces(&mut contest, obstacle, hull, OBSTACLE_FACE);
    if contest.score <= range {
        try_faces(&mut contest, hull, obstacle, HULL_FACE);
    }
    if contest.score == -HUGE {
        try_any_axis(&mut contest, hull, obstacle);
    }
    if contest.score <= range && hull.kind != SPHERE && obstacle.kind != SPHERE {
        let allowance = max(-contest.best.gap, range) + PADDING * ulp;
        try_crossed_edges(&mut contest, hull, obstacle, allowance);
    }
    if contest.score <= range && (radii > 0.0 || contest.best.gap > TOUCHING * ulp) {
        let allowance = if radii > 0.0 { HUGE } else { EXACT_MARGINS * range };
        try_vertices(&mut contest, hull, obstacle, allowance);
    }
    let Nearness { normal, gap, witness, source } = contest.best;
    let witness =
        if source == HULL_FACE { witness_under(hull, obstacle, normal, ulp) } else { witness };
    Nearness { normal, gap: flush(gap - radii), witness: flush3(witness), source }
}

#[inline(always)]
fn try_faces(contest: &mut Contest, owner: &Core, other: &Core, source: u32) {
    let handicap: f32 = if source == OBSTACLE_FACE { 0.0 } else { contest.handicap };
    if owner.face_count > 0
        && let Some(FaceGap { normal, gap, deepest }) =
            widest_face(owner, other, handicap, contest.score)
    {
        contest.score = gap - handicap;
        contest.best = Nearness {
            normal: if source == OBSTACLE_FACE { normal } else { -normal },
            gap,
            witness: deepest - normal * gap,
            source,
        };
    }
}

/// Points and segments that coincide still need a way out.
#[inline]
fn try_any_axis(contest: &mut Contest, hull: &Core, obstacle: &Core) {
    let axis = if hull.kind != SPHERE {
        square_to(hull.axes[0])
    } else if obstacle.kind != SPHERE && obstacle.kind != TRIANGLE {
        square_to(obstacle.axes[0])
    } else {
        float3(1.0, 0.0, 0.0)
    };
    try_unit_axis(contest, hull, obstacle, axis, vertex_of(obstacle, support_of(obstacle, axis)));
}

#[inline]
fn try_unit_axis(
    contest: &mut Contest,
    hull: &Core,
    obstacle: &Core,
    normal: Float3,
    witness: Float3,
) {
    let gap = flush(-support_along(hull, -normal) - support_along(obstacle, normal));
    if gap - contest.handicap > contest.score {
        contest.score = gap - contest.handicap;
        contest.best = Nearness { normal, gap, witness, source: EDGES };
    }
}

/// The planes behind which the hull's features, and then the obstacle's, are within `allowance` of the
/// other core along the best axis so far.
#[inline]
fn fronts_of(contest: &Contest, obstacle: &Core, allowance: f32) -> [HalfSpace; 2] {
    let Nearness { normal, gap, .. } = contest.best;
    let top = support_along(obstacle, normal);
    [
        HalfSpace { normal, offset: top + allowance },
        HalfSpace { normal: -normal, offset: allowance - (top + gap) },
    ]
}

#[inline]
fn try_crossed_edges(contest: &mut Contest, hull: &Core, obstacle: &Core, allowance: f32) {
    let fronts = fronts_of(contest, obstacle, allowance);
    let (mut ours, mut theirs) = (Edges::new(), Edges::new());
    edges_behind(obstacle, &fronts[1], &mut theirs);
    if theirs.is_empty() {
        return;
    }
    edges_behind(hull, &fronts[0], &mut ours);
    for (our, their) in crossing_pairs(&ours, &theirs, contest.handicap, contest.score) {
        let (our, their) = (&ours[usize::from(our)].1, &theirs[usize::from(their)].1);
        try_edge_pair(contest, hull, obstacle, our, their);
    }
}

#[inline(always)]
fn try_edge_pair(contest: &mut Contest, hull: &Core, obstacle: &Core, ours: &Edge, theirs: &Edge) {
    let across = flush3(cross_units(ours.direction, theirs.direction));
    // The axis counts only if both edges are the nearest parts of their cores along it.
    let [a, b] = ours.inward.map(|inward| dot3(across, inward));
    let [c, d] = theirs.inward.map(|inward| -dot3(across, inward));
    let is_forward = min(min(a, b), min(c, d)) > -NEGLIGIBLE;
    let is_backward = max(max(a, b), max(c, d)) < NEGLIGIBLE;
    let length_squared = dot3(across, across);
    if !(is_forward || is_backward) || length_squared < TINY {
        return;
    }
    let apart = flush3(ours.start - theirs.start);
    let flips = !is_forward || (is_backward && dot3(across, apart) < -NEGLIGIBLE);
    let inverse = 1.0 / length_squared.sqrt();
    let normal = flush3(across * if flips { -inverse } else { inverse });
    if flush(dot3(normal, apart)) - contest.handicap > contest.score {
        let sideways = flush3(cross3(across, ours.direction));
        let along = flush(dot3(apart, sideways)) * (inverse * inverse);
        try_unit_axis(contest, hull, obstacle, normal, theirs.start + theirs.direction * along);
    }
}

/// Tries the shortest way between a vertex of either core and an edge of the other.
#[inline]
fn try_vertices(contest: &mut Contest, hull: &Core, obstacle: &Core, allowance: f32) {
    let fronts = fronts_of(contest, obstacle, allowance);
    let mut shortest = Way { length_squared: HUGE, start: Float3::ZERO, by: Float3::ZERO };
    if hull.kind == SPHERE || obstacle.kind != SPHERE {
        shorten_way(&mut shortest, hull, obstacle, &fronts[0]);
    }
    let from_hull = shortest.length_squared;
    if hull.kind != SPHERE {
        shorten_way(&mut shortest, obstacle, hull, &fronts[1]);
    }
    if TINY * TINY < shortest.length_squared && shortest.length_squared < HUGE {
        let Way { length_squared, start, by } = shortest;
        let (away, witness) =
            if length_squared < from_hull { (by, start) } else { (-by, start + by) };
        // In an overlap this axis could only tie with a pair of edges, whose witness is the true one.
        contest.score = max(contest.score, -contest.handicap);
        try_unit_axis(contest, hull, obstacle, flush3(normalize3(away)), witness);
    }
}

/// The obstacle's point that is deepest in the hull's face. Of a triangle's edge that lies flat on
/// the face, that is the point nearest the hull, since its ends may be far away.
#[inline]
fn witness_under(hull: &Core, obstacle: &Core, normal: Float3, ulp: f32) -> Float3 {
    let support = support_of(obstacle, normal);
    let start = vertex_of(obstacle, support);
    if obstacle.kind != TRIANGLE {
        return start;
    }
    let [next, last] = [1, 2].map(|turns| obstacle.axes[((support + turns) % 3) as usize]);
    let end = if flush(dot3(next - last, normal)) > 0.0 { next } else { last };
    if dot3(start - end, normal) > PADDING * ulp {
        return start;
    }
    hull.centre + nearest_on_edge(start - hull.centre, end - hull.centre)
}
