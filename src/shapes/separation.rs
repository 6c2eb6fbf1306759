//! The separating plane of two convex shapes, and their distance from each other.
//! Twin: `shaders/shapes/separation.wgsl`.

use crate::math::{Float3, power_of_two};

/// An overlap of up to this many ULPs is only touching.
pub const TOUCHING: f32 = 4.0;

/// An edge at most this many ULPs further than the plane of the obstacle's face counts as that
/// face. Its own normal would be rounding noise, and would tilt a flat floor at every seam.
pub const FACE_MARGIN: f32 = 1.0;

/// Unit normals whose dot product exceeds this (under half a degree apart) are one direction.
pub const PARALLEL: f32 = 1.0 - power_of_two(-15);

/// A plane with the whole obstacle behind it, and the hull's distance from that plane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Separation {
    /// Points from the obstacle toward the hull.
    pub normal: Float3,
    /// The hull's distance from the plane, which is negative in an overlap.
    pub gap: f32,
    /// From the ellipsoid's centre to the triangle's nearest point. Zero for boxes.
    pub nearest: Float3,
    /// How far the ellipsoid reaches along the normal. Zero for boxes.
    pub thickness: f32,
    /// By how much the gap beats that in any other direction. Zero for triangles.
    pub lead: f32,
    /// The plane is a real surface here. That of an edge or a corner may belong to a mere seam.
    pub on_face: bool,
}
