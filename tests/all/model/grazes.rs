//! The CPU's culling hides no triangle, even from a trace that only just touches it.

use std::collections::HashMap;

use hullcast::glam::{Vec3, vec3};
use hullcast::{Entity, Kind, Mesh, Trace};

use super::brute::Choices;
use super::serial::Model;
use crate::scenes::{Dice, ROOM, assert_same_bits, at_each_site, cpu_world, mapped};

tests![traces_that_barely_touch_follow_the_model, so_do_those_that_barely_touch_a_stretched_mesh];

fn traces_that_barely_touch_follow_the_model() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let solid = HashMap::from([(None, (0..level.triangles().len() as u32).collect())]);
        graze(dice, Model { keeper: cpu_world(&level), ids: Vec::new(), solid }, &level);
    });
}

fn so_do_those_that_barely_touch_a_stretched_mesh() {
    at_each_site(2, |dice| {
        let (centre, turn) = (dice.site.centre, dice.rotation());
        let scale = vec3(-dice.between(0.05, 1.0), 1.0, dice.between(1.0, 20.0));
        let level = dice.room();
        let own = mapped(&level, |at| turn.inverse() * (at - centre) / scale);
        let mut keeper = cpu_world(&Mesh::new());
        let mesh = keeper.add_mesh(&own).unwrap();
        let room = Entity::new(Kind::Map, mesh, centre).orientation(turn).scale(scale);
        let ids = vec![keeper.add(room).unwrap()];
        let triangles = (0..level.triangles().len() as u32).collect();
        let solid = HashMap::from([(None, Vec::new()), (Some(mesh), triangles)]);
        graze(dice, Model { keeper, ids, solid }, &level);
    });
}

fn graze(dice: &mut Dice, mut model: Model, level: &Mesh) {
    let (mut hits, mut misses) = (0, 0);
    for _ in 0..150 {
        let me = model.keeper.add(dice.entity(Vec3::ZERO)).unwrap();
        let mut check = |trace: Trace| {
            let got = model.keeper.trace(trace).unwrap();
            assert_same_bits(&[&got], &[&model.trace(&trace, &Choices::default(), true)]);
            *(if got.hit.is_some() { &mut hits } else { &mut misses }) += 1;
            got.hit
        };
        // Lines in a triangle's plane, and along its edges.
        let [a, b, c] = *dice.random.choice(level.triangles()).unwrap();
        for to in [a, b, b.lerp(c, dice.between(-1.0, 2.0))] {
            check(Trace::ray(a.lerp(b, dice.between(-1.0, 1.0)), to + nudge(dice)).me(me));
        }
        // Sweeps that end where they touch, or start there and run along the surface.
        let (from, way) = (dice.point(ROOM), dice.direction());
        let far = from + way * 4.0 * ROOM * dice.site.unit;
        let hit = check(Trace::ellipsoid(me, from, far));
        for hit in [hit; 4].into_iter().flatten() {
            let touch = from + way * hit.distance;
            let along = dice.displacement(0.1, 100.0).reject_from(hit.contact.normal);
            check(Trace::ellipsoid(me, from, touch + nudge(dice)));
            check(Trace::ellipsoid(me, touch + nudge(dice), touch + along));
            check(Trace::ellipsoid(me, touch - along, touch + along + nudge(dice)));
        }
        model.keeper.remove(me).unwrap();
    }
    assert!(hits > 200 && misses > 200, "{hits} {misses}");
}

fn nudge(dice: &mut Dice) -> Vec3 {
    dice.direction() * dice.between(0.0, 3.0).powi(2) * dice.step()
}
