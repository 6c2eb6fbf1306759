//! The shapes of bodies.

use pyo3::prelude::*;

use crate::input::Vector;

/// What makes an entity a body, which has contacts. It lies around the entity's origin.
///
/// `World.add_convex` makes the shape of a convex hull.
#[pyclass(frozen, module = "hullcast")]
pub struct Shape(pub hullcast::Shape);

#[pymethods]
impl Shape {
    /// A ball.
    #[staticmethod]
    fn sphere(radius: f32) -> Self {
        Self(hullcast::Shape::sphere(radius))
    }

    /// An upright capsule. `half_length` leaves out the round ends.
    #[staticmethod]
    fn capsule(radius: f32, half_length: f32) -> Self {
        Self(hullcast::Shape::capsule(radius, half_length))
    }

    /// A box, by half its size along each of the entity's axes.
    #[staticmethod]
    fn cuboid(half_sizes: Vector) -> Self {
        Self(hullcast::Shape::cuboid(half_sizes))
    }
}
