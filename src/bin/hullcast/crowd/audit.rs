//! Checks a crowd in `f64`, sharing no code with the engine.

use hullcast::Mesh;
use hullcast::demo::Figure;
use hullcast::demo::crowd::Actor;
use hullcast::glam::{DVec2, DVec3, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use serde::Serialize;

type Boxed = GeomWithData<Rectangle<[f32; 3]>, u32>;

/// An actor's position and pan.
type Centre = GeomWithData<[f32; 3], f32>;

/// Numbers of actors.
#[derive(Serialize)]
pub struct Faults {
    /// Actors that were found deeper in a polygon than touching.
    pub inside_level: usize,
    /// Actors that went through a polygon at some time.
    pub through_level: usize,
    /// Actors that were found deeper in another than touching.
    pub overlapping: usize,
}

pub struct Audit<'a> {
    level: &'a Mesh,
    triangles: RTree<Boxed>,
    figure: Figure,
    files: Vec<File>,
}

/// Where an actor's trail was last checked, and its faults.
#[derive(Clone, Copy, Default)]
struct File {
    checked: Vec3,
    was_inside: bool,
    went_through: bool,
    overlapped: bool,
}

impl<'a> Audit<'a> {
    pub fn new(level: &'a Mesh, figure: Figure, actors: &[Actor]) -> Self {
        let boxed = |(&[a, b, c], index): (&[Vec3; 3], u32)| -> Boxed {
            Boxed::new(
                Rectangle::from_corners(a.min(b).min(c).into(), a.max(b).max(c).into()),
                index,
            )
        };
        Self {
            level,
            triangles: RTree::bulk_load(level.triangles().iter().zip(0..).map(boxed).collect()),
            figure,
            files: actors
                .iter()
                .map(|actor| File { checked: actor.position, ..File::default() })
                .collect(),
        }
    }

    /// Call after each step. No polygon can lie between two free hulls less than a diameter apart,
    /// so the line between them is checked once it is a radius long.
    pub fn follow(&mut self, actors: &[Actor]) {
        self.check_trails(actors, self.figure.radius);
    }

    /// Looks for actors in the level and in each other.
    pub fn inspect(&mut self, actors: &[Actor]) {
        let present = || actors.iter().enumerate().filter(|(_, actor)| !actor.has_left);
        let centres: RTree<Centre> = RTree::bulk_load(
            present().map(|(_, actor)| Centre::new(actor.position.into(), actor.pan)).collect(),
        );
        for (number, &Actor { position, pan, .. }) in present() {
            let near = centres.locate_in_envelope(envelope(
                position,
                position,
                self.figure.half_sizes() * 3.0,
            ));
            let is_deep = |other: &&Centre| {
                let apart = Vec3::from(*other.geom()).as_dvec3() - position.as_dvec3();
                hull_gap(self.figure, apart, [pan, other.data]) < -self.touching(&[position])
            };
            // The actor finds itself too.
            self.files[number].overlapped |= near.filter(is_deep).count() > 1;
            self.files[number].was_inside |= self.is_inside(position);
        }
    }

    pub fn finish(mut self, actors: &[Actor]) -> Faults {
        self.check_trails(actors, 0.0);
        self.inspect(actors);
        let count = |has: fn(&&File) -> bool| self.files.iter().filter(has).count();
        Faults {
            inside_level: count(|file| file.was_inside),
            through_level: count(|file| file.went_through),
            overlapping: count(|file| file.overlapped),
        }
    }

    fn check_trails(&mut self, actors: &[Actor], least_length: f32) {
        for (number, actor) in actors.iter().enumerate() {
            let (from, to) = (self.files[number].checked, actor.position);
            if from.distance(to) > least_length {
                let crosses = self.near(from, to, Vec3::ZERO).any(|corners| {
                    line_crosses(from.as_dvec3(), to.as_dvec3(), corners.map(Vec3::as_dvec3))
                });
                self.files[number].went_through |= crosses;
                self.files[number].checked = to;
            }
        }
    }

    fn is_inside(&self, centre: Vec3) -> bool {
        let Figure { radius, half_height, .. } = self.figure;
        let squash = DVec3::new(1.0, 1.0, f64::from(radius) / f64::from(half_height));
        self.near(centre, centre, self.figure.half_sizes()).any(|[a, b, c]| {
            distance(centre.as_dvec3() * squash, [a, b, c].map(|corner| corner.as_dvec3() * squash))
                < f64::from(radius) - self.touching(&[centre, a, b, c])
        })
    }

    fn near(&self, from: Vec3, to: Vec3, margin: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
        let found = self.triangles.locate_in_envelope_intersecting(envelope(from, to, margin));
        found.map(|boxed| self.level.triangles()[boxed.data as usize])
    }

    /// The depth that still counts as touching: four ULPs of the largest coordinate or hull.
    fn touching(&self, points: &[Vec3]) -> f64 {
        let largest = points
            .iter()
            .map(|at| at.abs().max_element())
            .fold(2.0 * self.figure.half_height, f32::max);
        4.0 * f64::from(largest.next_up() - largest)
    }
}

fn envelope(from: Vec3, to: Vec3, margin: Vec3) -> AABB<[f32; 3]> {
    AABB::from_corners((from.min(to) - margin).into(), (from.max(to) + margin).into())
}

/// The widest gap between two actors' boxes or cylinders, on any axis that could separate them.
fn hull_gap(figure: Figure, apart: DVec3, pans: [f32; 2]) -> f64 {
    let (radius, above) =
        (f64::from(figure.radius), apart.z.abs() - f64::from(2.0 * figure.half_height));
    if figure.is_round {
        return above.max(apart.truncate().length() - 2.0 * radius);
    }
    let [first, second] = pans.map(|pan| DVec2::from_angle(f64::from(pan).to_radians()));
    let widths = 1.0 + first.dot(second).abs() + first.perp_dot(second).abs();
    [first, first.perp(), second, second.perp()]
        .map(|axis| apart.truncate().dot(axis).abs() - widths * radius)
        .into_iter()
        .fold(above, f64::max)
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
            Actor::new(world.add(Entity::at(position)).unwrap(), position)
        });
        let mut audit = Audit::new(&level, Figure::BALL, &actors);
        (actors[4].position.z, actors[7].pan) = (15.99, 45.0);
        // This actor comes back, so only the check after each step can see it.
        for height in [-20.0, 16.0] {
            actors[5].position.z = height;
            audit.follow(&actors);
        }
        let Faults { inside_level, through_level, overlapping } = audit.finish(&actors);
        assert_eq!((inside_level, through_level, overlapping), (1, 1, 4));
    }

    #[test]
    fn people_are_tall_and_round_and_their_faults_are_kept_once_they_have_left() {
        let level = Mesh::cuboid([-900.0, -900.0, -1.0], [900.0, 900.0, 0.0]).unwrap();
        let mut world = World::with_settings(&level, Settings::on(Backend::Cpu)).unwrap();
        let places = [
            [0.0, 0.0, 28.0],
            [9.1, 9.1, 28.0],
            [99.0, 0.0, 28.0],
            [108.0, 9.0, 28.0],
            [200.0, 0.0, 27.9],
        ];
        let mut actors = places.map(|at| Actor::new(world.add(Entity::at(at)).unwrap(), at.into()));
        let mut audit = Audit::new(&level, Figure::PERSON, &actors);
        audit.inspect(&actors);
        actors.iter_mut().for_each(|actor| actor.has_left = true);
        let Faults { inside_level, through_level, overlapping } = audit.finish(&actors);
        assert_eq!((inside_level, through_level, overlapping), (1, 0, 2));
    }
}
