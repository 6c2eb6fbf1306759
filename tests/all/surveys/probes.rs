//! Probes against single traces in worlds with one obstacle, and against geometry in `f64`.

use hullcast::glam::{DVec3, Vec3};
use hullcast::{Entity, EntityId, Hit, Hull, Mesh, Probe, Trace, World};

use crate::reference::{Shape, distance_to_triangle};
use crate::scenes::{ROOM, at_each_site, cpu_world, floor, populate};

tests![
    all_hits_are_the_hits_of_each_obstacle_alone,
    overlaps_are_those_of_brute_force,
    a_hull_of_its_own_acts_as_an_entitys,
    the_nearest_points_are_those_of_brute_force,
    inside_a_box_the_nearest_face_is_given,
    bad_probes_are_refused,
];

fn hits(world: &World, probe: Probe) -> Vec<Hit> {
    let hits = world.probe(probe).unwrap().hits;
    assert!(hits.is_sorted_by_key(|hit| (hit.distance, -hit.depth, hit.contact.entity)));
    hits
}

fn hit_on(hits: &[Hit], owner: Option<EntityId>) -> Option<Hit> {
    hits.iter().find(|hit| hit.contact.entity == owner).copied()
}

fn all_hits_are_the_hits_of_each_obstacle_alone() {
    at_each_site(1, |dice| {
        let (level, mut crowd) = (dice.room(), dice.heap(ROOM, 150));
        let ball = hullcast::Shape::sphere(20.0 * dice.site.unit);
        crowd.iter_mut().step_by(3).for_each(|body| *body = body.shape(ball));
        let (mut world, mut bare) = (cpu_world(&level), cpu_world(&level));
        let (ids, mut pair) = (populate(&mut world, &crowd), cpu_world(&Mesh::new()));
        let (me, other) = (bare.add(crowd[0]).unwrap(), populate(&mut pair, &crowd[..2])[1]);
        let mut count = 0;
        for round in 0..200 {
            let (from, to) = (dice.point(ROOM), dice.point(1.2 * ROOM));
            let ray = |me, from, to| Trace::ray(from, to).me(me);
            let trace = [ray, Trace::ellipsoid, Trace::obb, Trace::shape][round % 4](me, from, to);
            let all = hits(&world, Probe::all_hits(trace));
            assert_eq!(hit_on(&all, None), bare.trace(trace).unwrap().hit);
            for (&id, &entity) in ids.iter().zip(&crowd).skip(1) {
                pair.set(other, entity).unwrap();
                let mut want = pair.trace(trace).unwrap().hit;
                want.iter_mut().for_each(|hit| hit.contact.entity = Some(id));
                assert_eq!(hit_on(&all, Some(id)), want);
            }
            assert_eq!(hits(&world, Probe::all_hits(trace).at_most(2)), all[..all.len().min(2)]);
            count += all.len();
        }
        assert!(count > 300, "{count}");
    });
}

fn overlaps_are_those_of_brute_force() {
    at_each_site(1, |dice| {
        let (level, crowd) = (dice.room(), dice.heap(ROOM, 800));
        let mut world = cpu_world(&level);
        let (ids, shapes) =
            (populate(&mut world, &crowd), crowd.iter().map(Shape::of).collect::<Vec<_>>());
        let mut count = 0;
        for (me, own) in ids.iter().zip(&shapes).take(200) {
            let all = hits(&world, Probe::overlap(*me));
            for (id, other) in ids.iter().zip(&shapes).filter(|(id, _)| *id != me) {
                let (depth, epsilon) = (-own.box_gap(other), own.box_epsilon(other));
                match hit_on(&all, Some(*id)) {
                    Some(hit) => assert!((f64::from(hit.depth) - depth).abs() <= 2.0 * epsilon),
                    None => assert!(depth <= 2.0 * epsilon),
                }
            }
            let near = level
                .triangles()
                .iter()
                .filter(|one| own.may_reach(own.origin.as_vec3(), *one, 0.0));
            let deepest = near.map(|one| -own.gap(one) / own.epsilon(one)).fold(f64::MIN, f64::max);
            assert!(if hit_on(&all, None).is_some() { deepest > 0.0 } else { deepest <= 2.0 });
            assert!(all.iter().all(|hit| hit.distance == 0.0 && hit.depth > 0.0));
            count += all.len();
        }
        assert!(count > 100, "{count}");
    });
}

fn a_hull_of_its_own_acts_as_an_entitys() {
    at_each_site(1, |dice| {
        let (mut world, mut count) = (cpu_world(&dice.room()), 0);
        populate(&mut world, &dice.heap(ROOM, 300));
        for _ in 0..100 {
            let (from, to, angles) = (dice.point(ROOM), dice.point(ROOM), dice.direction() * 180.0);
            let hull = dice.entity(from).hull;
            let own = [Probe::sweep(hull, from, to), Probe::overlap_at(hull, from)]
                .map(|probe| hits(&world, probe.orientation(angles.to_array())));
            let dummy = world.add(Entity::at(from).hull(hull).angles(angles)).unwrap();
            assert_eq!(own[0], hits(&world, Probe::all_hits(Trace::obb(dummy, from, to))));
            assert_eq!(own[1], hits(&world, Probe::overlap(dummy)));
            world.set(dummy, Entity::at(to)).unwrap();
            let tried = Probe::overlap(dummy).at(from).hull(hull).orientation(angles.to_array());
            assert_eq!(own[1], hits(&world, tried));
            world.remove(dummy).unwrap();
            count += own[1].len();
        }
        assert!(count > 20, "{count}");
    });
}

fn the_nearest_points_are_those_of_brute_force() {
    at_each_site(2, |dice| {
        let (level, crowd) = (dice.room(), dice.heap(ROOM, 300));
        let mut world = cpu_world(&level);
        populate(&mut world, &crowd);
        for _ in 0..60 {
            let (from, range) = (dice.point(1.5 * ROOM), dice.length(20.0, 50_000.0));
            let to_box = |shape: Shape| {
                let local = shape.axes.transpose() * (from.as_dvec3() - shape.centre());
                (local.abs() - shape.half).max(DVec3::ZERO).length()
            };
            let to_level = level.triangles().iter().map(|one| distance_to_triangle(from, one));
            let mut want: Vec<_> = crowd.iter().map(Shape::of).map(to_box).collect();
            want.push(to_level.fold(f64::MAX, f64::min));
            want.sort_by(f64::total_cmp);

            let (got, slack) =
                (hits(&world, Probe::nearest(from, range).at_most(3)), 16.0 * dice.step());
            for (place, want) in want[..3].iter().map(|&it| it as f32).enumerate() {
                let Some(Hit { distance, depth, contact, .. }) = got.get(place) else {
                    assert!(want > range - slack);
                    continue;
                };
                assert!((distance - want).abs() <= slack, "{distance} {want}");
                let back = contact.point + contact.normal * (distance - depth);
                assert!(back.distance(from) <= slack + 0.01 * distance, "{contact:?} {from}");
            }
            assert_eq!(hits(&world, Probe::nearest(from, range)), got[..got.len().min(1)]);
        }
    });
}

fn inside_a_box_the_nearest_face_is_given() {
    let mut world = cpu_world(&Mesh::new());
    world.add(Entity::at([100.0, 0.0, 0.0])).unwrap();
    let hit = hits(&world, Probe::nearest([101.0, -12.0, 3.0], 1.0))[0];
    assert_eq!((hit.distance, hit.depth), (0.0, 4.0));
    assert_eq!((hit.contact.point, hit.contact.normal), ([101.0, -16.0, 3.0].into(), Vec3::NEG_Y));
}

fn bad_probes_are_refused() {
    let mut world = cpu_world(&floor());
    let flat = Hull::custom([0.0; 3], [9.0, 9.0, 0.0]);
    let sheet = world.add(Entity::at(Vec3::ZERO).hull(flat)).unwrap();
    let good = Probe::overlap(sheet).hull(Hull::Narrow);
    for (bad, cause) in [
        (Probe::overlap(sheet), "radii"),
        (Probe::overlap_at(flat, Vec3::ZERO), "radii"),
        (Probe::overlap_at(Hull::custom([1.0; 3], [0.0; 3]), Vec3::ZERO), "inverted"),
        (Probe::overlap_at(Hull::Mesh, Vec3::ZERO), "no mesh"),
        (Probe::nearest(Vec3::ZERO, f32::INFINITY), "range"),
        (Probe::all_hits(Trace::shape(sheet, Vec3::ZERO, Vec3::X)), "no shape"),
        (good.orientation([f32::NAN; 3]), "angles"),
        (good.at_most(0), "at_most"),
    ] {
        let message = world.probe_batch(&[good, bad]).unwrap_err().to_string();
        assert!(message.starts_with("probe 1: ") && message.contains(cause), "{message}");
    }
}
