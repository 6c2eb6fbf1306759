//! Geometry in `f64` that shares no code, and few methods, with the engine.

use hullcast::glam::{DMat3, DVec3, Vec3};
use hullcast::{Entity, Hull, Orientation};

/// An entity's hull in world space.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub origin: DVec3,
    pub offset: DVec3,
    pub axes: DMat3,
    pub half: DVec3,
}

impl Shape {
    pub fn of(entity: &Entity) -> Self {
        let (min, max) = match entity.hull {
            Hull::Custom { min, max } => (min.as_dvec3(), max.as_dvec3()),
            Hull::Fat => (DVec3::new(-32.0, -32.0, -16.0), DVec3::splat(32.0)),
            _ => (DVec3::splat(-16.0), DVec3::splat(16.0)),
        };
        let axes = match entity.orientation {
            Orientation::Angles(angles) => {
                let [pan, tilt, roll] = angles.map(|degrees| f64::from(degrees).to_radians());
                DMat3::from_rotation_z(pan)
                    * DMat3::from_rotation_y(-tilt)
                    * DMat3::from_rotation_x(roll)
            }
            Orientation::Quaternion(quaternion) => {
                DMat3::from_quat(quaternion.as_dquat().normalize())
            }
            _ => unreachable!(),
        };
        Self {
            origin: entity.position.as_dvec3(),
            offset: axes * (min + max) / 2.0,
            axes,
            half: (max - min) / 2.0,
        }
    }

    pub fn at(self, origin: impl Into<DVec3>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    pub fn centre(&self) -> DVec3 {
        self.origin + self.offset
    }

    /// How far the ellipsoid reaches along a unit vector.
    pub fn thickness(&self, direction: DVec3) -> f64 {
        (self.axes.transpose() * direction * self.half).length()
    }

    pub fn box_thickness(&self, direction: DVec3) -> f64 {
        (self.axes.transpose() * direction).abs().dot(self.half)
    }

    /// The tolerance ε among this hull and these points.
    pub fn epsilon(&self, points: &[Vec3]) -> f64 {
        let size = 2.0 * (self.offset.length() + self.half.length());
        let own = self.origin.abs().max_element().max(size) as f32;
        let largest = points.iter().map(|point| point.abs().max_element()).fold(own, f32::max);
        4.0 * f64::from(largest.next_up() - largest)
    }

    /// The triangle's nearest point, in the space where the ellipsoid is the unit sphere.
    fn nearest(&self, triangle: &[Vec3; 3]) -> DVec3 {
        nearest_to_origin(
            triangle.map(|corner| {
                self.axes.transpose() * (corner.as_dvec3() - self.centre()) / self.half
            }),
        )
    }

    /// By how much the ellipsoid must be scaled to just touch the triangle.
    pub fn scale_to_touch(&self, triangle: &[Vec3; 3]) -> f64 {
        self.nearest(triangle).length()
    }

    /// The unit vector from the triangle toward the ellipsoid.
    pub fn normal(&self, triangle: &[Vec3; 3]) -> DVec3 {
        (self.axes * (-self.nearest(triangle) / self.half)).normalize_or(DVec3::Z)
    }

    /// The ellipsoid's distance from the triangle along that normal; negative in an overlap.
    pub fn gap(&self, triangle: &[Vec3; 3]) -> f64 {
        (self.scale_to_touch(triangle) - 1.0) * self.thickness(self.normal(triangle))
    }

    /// The ellipsoid at its closest to the triangle on a line to `end`.
    pub fn closest_on_way(&self, end: Vec3, triangle: &[Vec3; 3]) -> Self {
        let along = |time| self.at(self.origin.lerp(end.as_dvec3(), time));
        along(minimum(|time| along(time).scale_to_touch(triangle)))
    }

    /// The widest gap between the two boxes on any separating axis.
    pub fn box_gap(&self, other: &Self) -> f64 {
        let [ours, theirs] =
            [self, other].map(|shape| [shape.axes.x_axis, shape.axes.y_axis, shape.axes.z_axis]);
        let edge_pairs = ours.into_iter().flat_map(|a| theirs.map(|b| a.cross(b)));
        let axes =
            ours.into_iter().chain(theirs).chain(edge_pairs).filter_map(DVec3::try_normalize);
        let apart = self.centre() - other.centre();
        axes.map(|axis| {
            apart.dot(axis).abs() - self.box_thickness(axis) - other.box_thickness(axis)
        })
        .fold(f64::MIN, f64::max)
    }

    pub fn least_box_gap_on_way(&self, end: Vec3, other: &Self) -> f64 {
        let gap = |time| self.at(self.origin.lerp(end.as_dvec3(), time)).box_gap(other);
        gap(minimum(gap))
    }

    /// How far a point is outside the box; negative inside.
    pub fn beyond_box(&self, point: Vec3) -> f64 {
        ((self.axes.transpose() * (point.as_dvec3() - self.centre())).abs() - self.half)
            .max_element()
    }

    pub fn box_epsilon(&self, other: &Self) -> f64 {
        self.epsilon(&[]).max(other.epsilon(&[]))
    }

    /// False only if the hull stays far from these points on a line to `end`.
    pub fn may_reach(&self, end: Vec3, points: &[Vec3], margin: f64) -> bool {
        let reach = (self.offset.length() + self.half.length() + margin) as f32 * 1.1;
        let start = self.origin.as_vec3();
        let low = points.iter().fold(Vec3::MAX, |low, &point| low.min(point));
        let high = points.iter().fold(Vec3::MIN, |high, &point| high.max(point));
        (start.min(end) - reach).cmple(high).all() && (start.max(end) + reach).cmpge(low).all()
    }
}

/// Where a convex function is least between 0 and 1.
fn minimum(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..60 {
        let (left, right) = (low + (high - low) * 0.45, low + (high - low) * 0.55);
        if function(left) <= function(right) { high = right } else { low = left }
    }
    low
}

pub fn nearest_to_origin([a, b, c]: [DVec3; 3]) -> DVec3 {
    let edges = [(a, b), (b, c), (c, a)];
    if let Some(normal) = (b - a).cross(c - a).try_normalize()
        && edges.iter().all(|&(from, to)| from.cross(to - from).dot(normal) > 0.0)
    {
        return normal * normal.dot(a);
    }
    let on_edge = |(from, to): (DVec3, DVec3)| {
        from.lerp(
            to,
            (from.dot(from - to) / from.distance_squared(to).max(f64::MIN_POSITIVE))
                .clamp(0.0, 1.0),
        )
    };
    edges.map(on_edge).into_iter().min_by(|a, b| a.length().total_cmp(&b.length())).unwrap()
}

pub fn distance_to_triangle(point: Vec3, triangle: &[Vec3; 3]) -> f64 {
    nearest_to_origin(triangle.map(|corner| corner.as_dvec3() - point.as_dvec3())).length()
}
