//! Each pair of shapes, and each shape with a triangle, against parry in `f64`.

use std::cell::Cell;

use hullcast::glam::Vec3;
use hullcast::{EntityId, Manifold, Mesh, Trace, World};
use libtest_mimic::Trial;
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query::{ShapeCastOptions, cast_shapes, contact};
use parry3d_f64::shape::SharedShape;

use super::draws::{Body, FORMS, Form, manifolds, wide};
use crate::scenes::{Dice, at_each_site, cpu_world};

pub fn tests() -> Vec<Trial> {
    let mut trials = Vec::new();
    for form in FORMS {
        for other in FORMS.map(Some).into_iter().chain([None]) {
            let name = other.map_or("Triangle".to_owned(), |other| format!("{other:?}"));
            let name = format!("bodies::pairs::{form:?}_and_{name}").to_lowercase();
            trials
                .push(crate::trial(&format!("{name}_meet_as_in_parry"), move || meet(form, other)));
            trials.push(crate::trial(&format!("{name}_sweep_as_in_parry"), move || {
                sweep(form, other)
            }));
        }
    }
    trials
}

struct Pair {
    world: World,
    id: EntityId,
    body: Body,
    placed: [(Pose, SharedShape); 2],
    /// The spec's ε.
    epsilon: f64,
}

impl Pair {
    fn new(dice: &mut Dice, form: Form, other: Option<Form>, within: f32) -> Self {
        let (here, there) = (dice.point(within), dice.point(5.0));
        let body = dice.body(form, here);
        let corners = [(); 3].map(|()| there + dice.displacement(20.0, 90.0));
        let other = other.map(|form| dice.body(form, there));
        let level = Mesh::from_triangles(other.is_none().then_some(corners)).unwrap();
        let mut world = cpu_world(&level);
        let id = body.add_to(&mut world);
        let obstacle = other.map_or_else(
            || {
                (
                    Pose::IDENTITY,
                    SharedShape::triangle(wide(corners[0]), wide(corners[1]), wide(corners[2])),
                )
            },
            |other| {
                other.add_to(&mut world);
                (other.pose(), other.shape())
            },
        );
        let placed = [(body.pose(), body.shape()), obstacle];
        Self { world, id, body, placed, epsilon: 4.0 * f64::from(dice.step()) }
    }

    fn gap_along(&self, normal: Vector, shift: Vector) -> f64 {
        let support = |(pose, shape): &(Pose, SharedShape), direction| {
            shape.as_support_map().unwrap().support_point(pose, direction)
        };
        (support(&self.placed[0], -normal) + shift - support(&self.placed[1], normal)).dot(normal)
    }

    /// Zero inside it.
    fn distance_to(&self, which: usize, point: Vector) -> f64 {
        let (pose, shape) = &self.placed[which];
        shape.distance_to_point(pose, point, true)
    }

    /// A round shape comes within a ULP of a plane over this much of it.
    fn slop(&self, unit: f64) -> f64 {
        0.1 * unit + (30.0 * unit * self.epsilon).sqrt()
    }

    fn assert_points_are_shared(&self, manifold: &Manifold, slop: f64) {
        for point in manifold.points() {
            let half = wide(manifold.normal) * f64::from(point.depth) / 2.0;
            let off = self
                .distance_to(0, wide(point.position) - half)
                .max(self.distance_to(1, wide(point.position) + half));
            assert!(off <= slop, "{point:?} is {off} off {:?}", self.body);
            assert_eq!(manifold.points().iter().filter(|other| other.id == point.id).count(), 1);
        }
    }
}

fn meet(form: Form, other: Option<Form>) {
    let [overlaps, near_misses, outliers] = [0, 0, 0].map(Cell::new);
    at_each_site(60, |dice| {
        let pair = Pair::new(dice, form, other, 35.0);
        let (unit, epsilon) = (f64::from(dice.site.unit), pair.epsilon);
        let margin = if dice.one_in(2) { 0.0 } else { 8.0 * dice.site.unit };
        let [(pose, shape), (other_pose, other_shape)] = &pair.placed;
        let want =
            contact(pose, &**shape, other_pose, &**other_shape, 1e3 * unit).unwrap().unwrap();
        // parry's search for the depth stops at about this.
        let tolerance = 2.0 * epsilon + 1e-4 * unit;
        let got = manifolds(&pair.world, margin);
        let [got] = &got[..] else {
            assert!(
                got.is_empty() && want.dist > f64::from(margin) - tolerance,
                "{got:?}, not {want:?}"
            );
            return;
        };
        let (depth, normal) = (f64::from(got.depth()), wide(got.normal));
        // The gap along a normal proves it, and shows where parry's search has stopped early.
        let [ours, theirs] = [normal, -want.normal1].map(|way| pair.gap_along(way, Vector::ZERO));
        assert!(ours >= theirs - tolerance, "{got:?} has {ours}, not {theirs}");
        // Corners within a 512th of a body's size count as one.
        assert!((depth + ours).abs() <= tolerance + unit / 16.0, "{got:?}, not {ours}");
        let is_precise = dice.site.centre.length() < 10.0;
        let agrees = (depth + want.dist).abs() <= tolerance
            && (!is_precise || normal.distance(-want.normal1) < 0.01);
        outliers.set(outliers.get() + u32::from(!agrees));
        pair.assert_points_are_shared(got, pair.slop(unit));
        let tally = if depth > 0.0 { &overlaps } else { &near_misses };
        tally.set(tally.get() + 1);
    });
    assert!(overlaps.get() > 30 && near_misses.get() > 5, "{overlaps:?} {near_misses:?}");
    assert!(outliers.get() * 50 <= overlaps.get(), "{outliers:?} of {overlaps:?}");
}

fn sweep(form: Form, other: Option<Form>) {
    let hits = Cell::new(0);
    at_each_site(40, |dice| {
        let pair = Pair::new(dice, form, other, 150.0);
        let (from, aim) = (pair.body.position, dice.point(40.0));
        let to = from + (aim - from) * [0.8, 2.0, 30.0][dice.random.usize(..3)];
        let (way, tolerance) =
            (wide(to) - wide(from), 2.0 * pair.epsilon + 1e-4 * f64::from(dice.site.unit));
        let [(pose, shape), (other_pose, other_shape)] = &pair.placed;
        let options = ShapeCastOptions::with_max_time_of_impact(way.length());
        let want = cast_shapes(
            pose,
            way.normalize(),
            &**shape,
            other_pose,
            Vector::ZERO,
            &**other_shape,
            options,
        )
        .unwrap()
        .map(|hit| hit.time_of_impact);
        let moved =
            |by: f64| Pose::from_parts(pose.translation + way.normalize() * by, pose.rotation);
        let gap_at = |by: f64| {
            // parry finds no contact for some pairs that touch exactly.
            let met = contact(&moved(by), &**shape, other_pose, &**other_shape, 1e7).unwrap();
            met.map_or(0.0, |met| met.dist)
        };
        let Some(got) = pair.world.trace(Trace::shape(pair.id, from, to)).unwrap().hit else {
            // It may only have grazed.
            let later = (0..50)
                .filter_map(|step| Some(want? + f64::from(step) * f64::from(dice.site.unit)));
            let deepest = later.filter(|&by| by <= way.length()).map(gap_at).fold(0.0, f64::min);
            assert!(deepest > -tolerance, "a miss, not {want:?}: {deepest} deep");
            return;
        };
        let (at, normal) = (f64::from(got.distance), wide(got.contact.normal));
        if got.depth > 0.0 {
            assert!(
                at == 0.0 && (gap_at(0.0) + f64::from(got.depth)).abs() <= tolerance,
                "{got:?}"
            );
            return;
        }
        let closing = -normal.dot(way.normalize());
        assert!(
            closing > 0.0 && (at - want.unwrap()).abs() * closing <= 2.0 * tolerance,
            "{got:?}, not {want:?}"
        );
        let gap = pair.gap_along(normal, way.normalize() * at);
        assert!(gap.abs() <= tolerance, "{got:?} is {gap} off");
        let slop = pair.slop(dice.site.unit.into());
        assert!(pair.distance_to(1, wide(got.contact.point)) <= slop, "{got:?}");
        assert_eq!(got.contact.entity.is_some(), got.contact.triangle.is_none());
        assert_ne!(got.contact.normal, Vec3::ZERO);
        hits.set(hits.get() + 1);
    });
    assert!(hits.get() > 30, "{hits:?}");
}
