//! In a fine mesh a mover has more candidates than its shortlist holds, and a batch of traces goes
//! down the BVH together. Neither changes a bit.

use std::collections::HashMap;

use hullcast::glam::{Vec3, vec3};
use hullcast::internals::scene_of;
use hullcast::{Backend, Entity, Hull, Mesh, Move, Trace, Walk};

use super::brute::Choices;
use super::serial::Model;
use crate::loop_cap::caps_loops;
use crate::scenes::{Dice, HOME, assert_same_bits, cpu_world, ground, populate, world_on};

tests![
    people_follow_the_model,
    people_on_the_gpu_follow_the_model,
    a_batch_of_traces_in_a_large_level_equals_single_calls,
];

/// Rough ground with ridges, some of which are steps.
fn ridges(dice: &mut Dice, cells: usize, cell: f32) -> Mesh {
    let mut height = |x: usize, y: usize| {
        let ridge = (x as f32 * cell / 5.0).sin().max(0.0) * y as f32 * cell / 3.0;
        ridge + dice.between(0.0, 0.05)
    };
    let mut row = |y| (0..=cells).map(|x| height(x, y)).collect::<Vec<_>>();
    ground(&(0..=cells).map(&mut row).collect::<Vec<_>>(), cell)
}

fn people_follow(backend: Backend) {
    let dice = &mut Dice::new(1, HOME);
    let cells = if backend == Backend::Gpu && caps_loops() { 16 } else { 48 };
    let level = ridges(dice, cells, 60.0 / cells as f32);
    let half = vec3(8.0, 8.0, 28.8);
    let person = |y: f32| Entity::at([23.0, y, 50.0]).hull(Hull::custom(-half, half));
    let people = [person(9.0), person(28.0).angles([20.0, 9.0, 0.0]), person(48.0)];
    let (mut world, mut keeper) = (world_on(backend, &level), cpu_world(&level));
    populate(&mut world, &people);
    let ids = populate(&mut keeper, &people);
    let solid = HashMap::from([(None, (0..level.triangles().len() as u32).collect())]);
    let mut model = Model { keeper, ids: ids.clone(), solid };
    let (mut grounded, mut blocked) = (0, 0);
    for step in 0..40 {
        let mut way = || vec3(if step < 20 { 1.5 } else { -1.5 }, dice.between(-0.5, 0.5), 0.0);
        let walks: Vec<_> = ids.iter().map(|&id| Walk::new(id).absolute(way()).fall(6.0)).collect();
        let walked = world.walk_batch(&walks).unwrap();
        let asked: Vec<_> = walks.iter().map(|&walk| (walk, Choices::default())).collect();
        assert_same_bits(&walked, &model.batch(&asked));
        grounded += walked.iter().filter(|result| result.ground.is_some()).count();
        blocked += walked
            .iter()
            .filter(|result| result.contacts().iter().any(|it| it.normal.z < 0.7))
            .count();

        let glide = Move::new(ids[step % 3]).absolute(way() - Vec3::Z).glide();
        let moved = world.move_batch(&[glide]).unwrap();
        assert_same_bits(&moved, &model.batch(&[(glide, Choices::default())]));
    }
    assert!(grounded > 60 && blocked > 5, "{grounded} {blocked}");
}

fn people_follow_the_model() {
    people_follow(Backend::Cpu);
}

fn people_on_the_gpu_follow_the_model() {
    people_follow(Backend::Gpu);
}

fn a_batch_of_traces_in_a_large_level_equals_single_calls() {
    let dice = &mut Dice::new(2, HOME);
    let mut world = cpu_world(&ridges(dice, 150, 2.0));
    assert!(scene_of(&world).geometry.nodes.len() > 5000);
    let ids: Vec<_> =
        (0..8).map(|_| world.add(dice.entity(Vec3::splat(-900.0))).unwrap()).collect();
    let trace = |number: usize| {
        let from = vec3(150.0, 150.0, 60.0) + dice.displacement(1.0, 200.0);
        let to = if dice.one_in(20) { from } else { from + dice.displacement(0.1, 600.0) };
        ids.get(number % 24).map_or(Trace::ray(from, to), |&me| Trace::ellipsoid(me, from, to))
    };
    let traces: Vec<_> = (0..3001).map(trace).collect();
    let singly: Vec<_> = traces.iter().map(|&trace| world.trace(trace).unwrap()).collect();
    assert_same_bits(&world.trace_batch(&traces).unwrap(), &singly);
    assert!(singly.iter().filter(|result| result.hit.is_some()).count() > 500);
}
