//! Checks a crowd in `f64`, sharing no code with the engine.

use hullcast::Mesh;
use hullcast::demo::RADIUS;
use hullcast::glam::{DVec2, DVec3, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use serde::Serialize;

use super::steering::Actor;

type Boxed = GeomWithData<Rectangle<[f32; 3]>, u32>;

/// An actor's position and pan.
type Centre = GeomWithData<[f32; 3], f32>;

/// Numbers of actors.
#[derive(Serialize)]
pub struct Faults {
    /// Actors that end deeper in a polygon than touching.
    pub inside_level: usize,
    /// Actors that went through a polygon at some time.
    pub through_level: usize,
    /// Actors that end deeper in another than touching.
    pub overlapping: usize,
}

pub struct Audit<'a> {
    level: &'a Mesh,
    triangles: RTree<Boxed>,
    /// Where each actor was last checked, and whether it has gone through a polygon.
    trails: Vec<(Vec3, bool)>,
}

impl<'a> Audit<'a> {
    pub fn new(level: &'a Mesh, actors: &[Actor]) -> Self {
        let boxed = |(&[a, b, c], index): (&[Vec3; 3], u32)| -> Boxed {
            Boxed::new(
                Rectangle::from_corners(a.min(b).min(c).into(), a.max(b).max(c).into()),
                index,
            )
        };
        Self {
            level,
            triangles: RTree::bulk_load(level.triangles().iter().zip(0..).map(boxed).collect()),
            trails: actors.iter().map(|actor| (actor.position, false)).collect(),
        }
    }

    /// Call after each step. No polygon can lie between two free hulls less than a diameter apart,
    /// so the line between them is checked once it is a radius long.
    pub fn follow(&mut self, actors: &[Actor]) {
        self.check_trails(actors, RADIUS);
    }

    pub fn finish(mut self, actors: &[Actor]) -> Faults {
        self.check_trails(actors, 0.0);
        let centres: RTree<Centre> = RTree::bulk_load(
            actors.iter().map(|actor| Centre::new(actor.position.into(), actor.pan)).collect(),
        );
        let overlaps = |actor: &&Actor| {
            let near =
                centres.locate_in_envelope(envelope(actor.position, actor.position, 3.0 * RADIUS));
            let is_deep = |other: &&Centre| {
                let apart = Vec3::from(*other.geom()).as_dvec3() - actor.position.as_dvec3();
                cube_gap(apart, [actor.pan, other.data]) < -touching(&[actor.position])
            };
            // The actor finds itself too.
            near.filter(is_deep).count() > 1
        };
        Faults {
            inside_level: actors.iter().filter(|actor| self.is_inside(actor.position)).count(),
            through_level: self.trails.iter().filter(|trail| trail.1).count(),
            overlapping: actors.iter().filter(overlaps).count(),
        }
    }

    fn check_trails(&mut self, actors: &[Actor], least_length: f32) {
        for (index, actor) in actors.iter().enumerate() {
            let ((from, crossed), to) = (self.trails[index], actor.position);
            if from.distance(to) > least_length {
                let crosses = self.near(from, to, 0.0).any(|corners| {
                    line_crosses(from.as_dvec3(), to.as_dvec3(), corners.map(Vec3::as_dvec3))
                });
                self.trails[index] = (to, crossed || crosses);
            }
        }
    }

    fn is_inside(&self, centre: Vec3) -> bool {
        self.near(centre, centre, RADIUS).any(|[a, b, c]| {
            distance(centre.as_dvec3(), [a, b, c].map(Vec3::as_dvec3))
                < f64::from(RADIUS) - touching(&[centre, a, b, c])
        })
    }

    fn near(&self, from: Vec3, to: Vec3, margin: f32) -> impl Iterator<Item = [Vec3; 3]> {
        let found = self.triangles.locate_in_envelope_intersecting(envelope(from, to, margin));
        found.map(|boxed| self.level.triangles()[boxed.data as usize])
    }
}

fn envelope(from: Vec3, to: Vec3, margin: f32) -> AABB<[f32; 3]> {
    AABB::from_corners((from.min(to) - margin).into(), (from.max(to) + margin).into())
}

/// The depth that still counts as touching: four ULPs of the largest coordinate or hull.
fn touching(points: &[Vec3]) -> f64 {
    let largest = points.iter().map(|at| at.abs().max_element()).fold(2.0 * RADIUS, f32::max);
    4.0 * f64::from(largest.next_up() - largest)
}

/// The widest gap between two actors' boxes, on any axis that could separate them.
fn cube_gap(apart: DVec3, pans: [f32; 2]) -> f64 {
    let [first, second] = pans.map(|pan| DVec2::from_angle(f64::from(pan).to_radians()));
    let widths = 1.0 + first.dot(second).abs() + first.perp_dot(second).abs();
    [first, first.perp(), second, second.perp()]
        .map(|axis| apart.truncate().dot(axis).abs() - widths * f64::from(RADIUS))
        .into_iter()
        .fold(apart.z.abs() - f64::from(2.0 * RADIUS), f64::max)
}

fn is_over(point: DVec3, [a, b, c]: [DVec3; 3], normal: DVec3) -> bool {
    [(a, b), (b, c), (c, a)]
        .iter()
        .all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0)
}

fn line_crosses(from: DVec3, to: DVec3, [a, b, c]: [DVec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    let (before, after) = (normal.dot(from - a), normal.dot(to - a));
    (before < 0.0) != (after < 0.0)
        && is_over(from.lerp(to, before / (before - after)), [a, b, c], normal)
}

fn distance(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    if let Some(normal) = (b - a).cross(c - a).try_normalize()
        && is_over(point, [a, b, c], normal)
    {
        return normal.dot(point - a).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let along =
            (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    [(a, b), (b, c), (c, a)].map(to_edge).into_iter().fold(f64::MAX, f64::min)
}

#[cfg(test)]
mod tests {
    use hullcast::{Backend, Entity, Settings, World};

    use super::*;

    #[test]
    fn each_fault_is_counted_and_touching_is_not() {
        let level = Mesh::cuboid([-900.0, -900.0, -1.0], [900.0, 900.0, 0.0]).unwrap();
        let mut world = World::with_settings(&level, Settings::on(Backend::Cpu)).unwrap();
        let mut actors = [0.0, 32.0, 100.0, 131.99, 200.0, 300.0, 400.0, 438.0].map(|x| {
            let position = Vec3::new(x, 5.0, 16.0);
            Actor::new(
                world.add(Entity::at(position)).unwrap(),
                position,
                &mut fastrand::Rng::with_seed(0),
            )
        });
        let mut audit = Audit::new(&level, &actors);
        (actors[4].position.z, actors[7].pan) = (15.99, 45.0);
        // This actor comes back, so only the check after each step can see it.
        for height in [-20.0, 16.0] {
            actors[5].position.z = height;
            audit.follow(&actors);
        }
        let Faults { inside_level, through_level, overlapping } = audit.finish(&actors);
        assert_eq!((inside_level, through_level, overlapping), (1, 1, 4));
    }
}
