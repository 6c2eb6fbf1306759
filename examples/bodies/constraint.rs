//! One manifold as a constraint: a stiff spring at each point, with friction against sliding and
//! rolling.

use hullcast::glam::Vec3;
use hullcast::{EntityId, Manifold, ManifoldPoint};

use crate::body::{Body, Motion};

const FRICTION: f32 = 0.7;

/// The spring's angular frequency and damping ratio.
const STIFFNESS: f32 = std::f32::consts::TAU * 60.0;
const DAMPING: f32 = 10.0;

/// Deep overlaps part no faster than this, in units a second.
const MAX_PARTING_SPEED: f32 = 64.0;

/// A manifold continues an earlier one of its pair if their normals are this alike.
const ALIKE: f32 = 0.95;

struct Point {
    id: u32,
    depth: f32,
    /// The way to the point from the centre of each body.
    arms: [Vec3; 2],
    normal_mass: f32,
    friction_mass: f32,
    pressure: f32,
    friction: Vec3,
}

pub struct Constraint {
    /// The two bodies' places in the list of motions.
    pub pair: [usize; 2],
    normal: Vec3,
    points: Vec<Point>,
    rolling_lever: f32,
    rolling_mass: f32,
    rolling: Vec3,
}

impl Constraint {
    /// The level's motion follows those of the bodies.
    pub fn new(manifold: &Manifold, bodies: &[Body], motions: &[Motion]) -> Self {
        let pair = [manifold.a.index(), manifold.b.map_or(bodies.len(), EntityId::index)];
        let [a, b] = pair.map(|place| &motions[place]);
        let own = pair.map(|place| bodies.get(place));
        let (across, along) = manifold.normal.any_orthonormal_pair();
        let point = |&ManifoldPoint { position, depth, id, .. }: &ManifoldPoint| {
            let arms = own.map(|body| body.map_or(Vec3::ZERO, |body| position - body.position));
            let response = |way: Vec3| a.response(arms[0], way) + b.response(arms[1], way);
            Point {
                id,
                depth,
                arms,
                normal_mass: response(manifold.normal).recip(),
                friction_mass: response(across).max(response(along)).recip(),
                pressure: 0.0,
                friction: Vec3::ZERO,
            }
        };
        let levers = own.iter().flatten().map(|body| body.model.rolling_lever);
        Self {
            pair,
            normal: manifold.normal,
            points: manifold.points().iter().map(point).collect(),
            rolling_lever: levers.fold(0.0, f32::max),
            rolling_mass: (a.inverse_inertia + b.inverse_inertia).diagonal().max_element().recip(),
            rolling: Vec3::ZERO,
        }
    }

    /// Takes the impulses of the same pair's last step. This is what the points' ids are for.
    pub fn inherit(&mut self, earlier: &[Self]) {
        let likeness = |other: &&Self| other.normal.dot(self.normal);
        let nearest = earlier.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let Some(before) = nearest.filter(|other| likeness(other) > ALIKE) else { return };
        self.rolling = before.rolling;
        for point in &mut self.points {
            if let Some(same) = before.points.iter().find(|old| old.id == point.id) {
                point.pressure = same.pressure;
                point.friction = same.friction.reject_from_normalized(self.normal);
            }
        }
    }

    pub fn warm_start(&self, motions: &mut [Motion]) {
        let [a, b] = two_of(motions, self.pair);
        for point in &self.points {
            point.push(a, b, self.normal * point.pressure + point.friction);
        }
        a.twist(self.rolling);
        b.twist(-self.rolling);
    }

    /// One iteration over the points. without `parts` it only takes back the speed that parting
    /// gave.
    pub fn solve(&mut self, motions: &mut [Motion], time: f32, parts: bool) {
        let [a, b] = two_of(motions, self.pair);
        let spring = 2.0 * DAMPING + time * STIFFNESS;
        let softness = (1.0 + time * STIFFNESS * spring).recip();
        for point in &mut self.points {
            let moved = a.shift_at(point.arms[0]) - b.shift_at(point.arms[1]);
            let gap = moved.dot(self.normal) - point.depth;
            let (bias, softness): (f32, f32) = match (gap > 0.0, parts) {
                (true, _) => (gap / time, 0.0),
                (false, true) => ((gap * STIFFNESS / spring).max(-MAX_PARTING_SPEED), softness),
                (false, false) => (0.0, 0.0),
            };
            let excess = point.normal_mass * (point.velocity(a, b).dot(self.normal) + bias);
            let pressure: f32 = ((1.0 - softness) * (point.pressure - excess)).max(0.0);
            point.push(a, b, self.normal * (pressure - point.pressure));
            point.pressure = pressure;
        }
        for point in &mut self.points {
            let slip = point.velocity(a, b).reject_from_normalized(self.normal);
            let friction =
                limited(point.friction - slip * point.friction_mass, FRICTION * point.pressure);
            point.push(a, b, friction - point.friction);
            point.friction = friction;
        }
        let pressure: f32 = self.points.iter().map(|point| point.pressure).sum();
        let rolling = limited(
            self.rolling - (a.spin - b.spin) * self.rolling_mass,
            self.rolling_lever * pressure,
        );
        a.twist(rolling - self.rolling);
        b.twist(self.rolling - rolling);
        self.rolling = rolling;
    }
}

impl Point {
    fn velocity(&self, a: &Motion, b: &Motion) -> Vec3 {
        a.velocity_at(self.arms[0]) - b.velocity_at(self.arms[1])
    }

    fn push(&self, a: &mut Motion, b: &mut Motion, impulse: Vec3) {
        a.push(self.arms[0], impulse);
        b.push(self.arms[1], -impulse);
    }
}

fn two_of(motions: &mut [Motion], pair: [usize; 2]) -> [&mut Motion; 2] {
    motions.get_disjoint_mut(pair).expect("a manifold is of two different things")
}

fn limited(impulse: Vec3, most: f32) -> Vec3 {
    let length = impulse.length();
    if length > most { impulse * (most / length) } else { impulse }
}
