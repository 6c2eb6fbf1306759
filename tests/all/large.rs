//! Sizes that take minutes on a software driver, so they run on request: `-- --ignored large`.

use hullcast::glam::{Vec3, vec3};
use hullcast::{Backend, Entity, Mesh, Move, World};
use libtest_mimic::Trial;

use crate::scenes::{Dice, HOME, floor, ground, populate, world_on};

pub fn tests() -> Vec<Trial> {
    let all = [
        ("a_million_actors_on_two_million_triangles_on_the_gpu", a_million_actors as fn()),
        ("five_thousand_actors_on_one_spot_on_the_gpu", five_thousand_on_one_spot),
    ];
    all.map(|(name, test)| crate::trial(&format!("large::{name}"), test).with_ignored_flag(true))
        .into()
}

fn assert_agrees(level: &Mesh, crowd: &[Entity], steps: usize) {
    let [mut gpu, mut cpu]: [World; 2] =
        [Backend::Gpu, Backend::Cpu].map(|backend| world_on(backend, level));
    populate(&mut gpu, crowd);
    let (ids, mut dice) = (populate(&mut cpu, crowd), Dice::new(0, HOME));
    for _ in 0..steps {
        let step = |&id| Move::new(id).absolute(dice.displacement(4.0, 12.0).with_z(-9.0)).glide();
        let moves: Vec<_> = ids.iter().map(step).collect();
        let results = cpu.move_batch(&moves).unwrap();
        assert!(gpu.move_batch(&moves).unwrap() == results);
        assert!(
            results.iter().filter(|result| !result.contacts().is_empty()).count() > ids.len() / 2
        );
    }
}

fn a_million_actors() {
    let mut dice = Dice::new(1, HOME);
    let rows: Vec<Vec<_>> =
        (0..=1000).map(|_| (0..=1000).map(|_| dice.between(0.0, 6.0)).collect()).collect();
    let actor = |number: u32| {
        Entity::at(
            vec3((number % 1000) as f32, (number / 1000) as f32, 0.0) * 44.0
                + vec3(22.0, 22.0, 22.5),
        )
    };
    assert_agrees(&ground(&rows, 44.0), &(0..1_000_000).map(actor).collect::<Vec<_>>(), 2);
}

fn five_thousand_on_one_spot() {
    assert_agrees(&floor(), &[Entity::at(Vec3::Z * 16.0); 5000], 1);
}
