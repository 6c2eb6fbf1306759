//! The separating axis test (SAT) of two oriented boxes. Twin: `shaders/shapes/box_box.wgsl`.

use super::cylinder::{are_round, cylinder_cylinder, cylinders_thickness};
use super::obb::obb_thickness;
use super::separation::{FACE_MARGIN, PARALLEL, Separation, TOUCHING};
use crate::math::{Float3, HUGE, NEGLIGIBLE, TINY, cross_units, dot3, float3, max};
use crate::records::{Axis, Obb};

/// The axis with the widest gap so far.
struct Widest {
    normal: Float3,
    gap: f32,
    /// The gap, less the axis's handicap.
    score: f32,
    /// The widest gap in any other direction.
    rival: f32,
}

/// `apart` leads from the obstacle's centre to the hull's. Here and below, two round hulls are cylinders.
#[inline(always)]
pub fn box_box(hull: &Obb, obstacle: &Obb, apart: Float3, ulp: f32) -> Separation {
    if are_round(hull, obstacle) {
        return cylinder_cylinder(hull, obstacle, apart, ulp);
    }
    let mut widest = Widest { normal: Float3::ZERO, gap: -HUGE, score: -HUGE, rival: -HUGE };
    let margin = FACE_MARGIN * ulp;
    let mut share_an_axis = false;
    for index in 0..3 {
        let theirs = obstacle.axes[index];
        let ours = hull.axes[index];
        if ours.direction == theirs.direction {
            share_an_axis = true;
            try_axis(&mut widest, theirs.direction, apart, theirs.half + ours.half, 0.0);
            continue;
        }
        let reach = theirs.half + obb_thickness(hull, theirs.direction);
        try_axis(&mut widest, theirs.direction, apart, reach, 0.0);
        let reach = ours.half + obb_thickness(obstacle, ours.direction);
        try_axis(&mut widest, ours.direction, apart, reach, margin);
    }
    // Upright boxes share an axis, and then every product of edges repeats a face's normal.
    if !share_an_axis {
        try_edge_pairs(&mut widest, hull, obstacle, apart, margin);
    }
    Separation {
        normal: widest.normal,
        gap: widest.gap,
        nearest: Float3::ZERO,
        thickness: 0.0,
        lead: widest.gap - widest.rival,
        on_face: widest.rival < -TOUCHING * ulp,
    }
}

/// The gap between the boxes along one unit vector that points toward the hull.
#[inline]
pub fn box_gap_along(hull: &Obb, obstacle: &Obb, apart: Float3, normal: Float3) -> f32 {
    dot3(apart, normal) - joint_thickness(hull, obstacle, normal)
}

/// How far the two reach together along a unit vector.
#[inline]
pub fn joint_thickness(hull: &Obb, obstacle: &Obb, direction: Float3) -> f32 {
    if are_round(hull, obstacle) {
        return cylinders_thickness(hull, obstacle, direction);
    }
    obb_thickness(hull, direction) + obb_thickness(obstacle, direction)
}

fn try_edge_pairs(widest: &mut Widest, hull: &Obb, obstacle: &Obb, apart: Float3, margin: f32) {
    let mut theirs = [[0.0; 4]; 3];
    for (lane, Axis { direction, .. }) in obstacle.axes.iter().enumerate() {
        [theirs[0][lane], theirs[1][lane], theirs[2][lane]] = direction.to_array();
    }
    for ours in &hull.axes {
        let [x, y, z, lengths_squared, reaches] =
            axes_across(ours.direction, &theirs, hull, obstacle);
        for lane in (0..3).filter(|&lane| lengths_squared[lane] > TINY) {
            try_axis(widest, float3(x[lane], y[lane], z[lane]), apart, reaches[lane], margin);
        }
    }
}

/// One number for each of three edges, and a spare.
type Lanes = [f32; 4];

/// The unit axes square to one edge and each of three others, their squared lengths before, and
/// the boxes' reach along them. On its own and with no branches, this becomes SIMD code.
#[inline(never)]
fn axes_across(ours: Float3, [x, y, z]: &[Lanes; 3], hull: &Obb, obstacle: &Obb) -> [Lanes; 5] {
    let mut rows = [[0.0; 4]; 5];
    for lane in 0..4 {
        let across = cross_units(ours, float3(x[lane], y[lane], z[lane]));
        rows[3][lane] = dot3(across, across);
        let axis = across * (1.0 / max(rows[3][lane], TINY).sqrt());
        [rows[0][lane], rows[1][lane], rows[2][lane]] = axis.to_array();
        rows[4][lane] = obb_thickness(hull, axis) + obb_thickness(obstacle, axis);
    }
    rows
}

#[inline]
fn try_axis(widest: &mut Widest, axis: Float3, apart: Float3, reach: f32, handicap: f32) {
    let distance = dot3(apart, axis);
    let gap = distance.abs() - reach;
    let wins = gap - handicap > widest.score;
    if dot3(axis, widest.normal).abs() < PARALLEL {
        widest.rival = max(widest.rival, if wins { widest.gap } else { gap });
    }
    if wins {
        widest.score = gap - handicap;
        widest.gap = gap;
        widest.normal = if distance < -NEGLIGIBLE { -axis } else { axis };
    }
}
