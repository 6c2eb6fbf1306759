//! Whole batches give the same bits on the GPU and the CPU.

use hullcast::glam::{Vec3, vec3};
use hullcast::internals::set_least_gpu_batch;
use hullcast::{Backend, Entity, EntityId, Error, Mesh, Move, Trace, World};
use libtest_mimic::Trial;

use crate::loop_cap::Skips;
use crate::scenes::{
    Dice, HOME, ROOM, SITES, assert_same_bits, cpu_world, floor, mapped, populate, world_on,
};

pub fn tests() -> Vec<Trial> {
    let checks = [
        ("mixed_crowds_agree_at_every_step", mixed_crowds_agree_at_every_step as fn(Backend)),
        (
            "changes_between_batches_reach_either_processor",
            changes_between_batches_reach_either_processor,
        ),
        ("extreme_input_agrees", extreme_input_agrees),
        (
            "a_heap_that_outlasts_the_planned_rounds_agrees",
            a_heap_that_outlasts_the_planned_rounds_agrees,
        ),
        (
            "a_sweep_over_200_000_triangles_agrees_or_is_an_error",
            a_sweep_over_200_000_triangles_agrees_or_is_an_error,
        ),
    ];
    let on = |backend| {
        checks.map(|(name, check)| {
            crate::trial(&format!("agreement::{backend}::{name}"), move || check(backend))
        })
    };
    [Backend::Gpu, Backend::Rt].into_iter().flat_map(on).collect()
}

/// Does everything on both back ends.
struct Both {
    gpu: World,
    cpu: World,
}

impl Both {
    fn new(backend: Backend, level: &Mesh) -> Self {
        let gpu = world_on(backend, level);
        assert_eq!(gpu.backend_for(1).backend, backend);
        Self { gpu, cpu: cpu_world(level) }
    }

    fn add(&mut self, entities: &[Entity]) -> Vec<EntityId> {
        populate(&mut self.gpu, entities);
        populate(&mut self.cpu, entities)
    }

    fn change(&mut self, change: impl Fn(&mut World) -> Result<(), Error>) {
        change(&mut self.gpu).unwrap();
        change(&mut self.cpu).unwrap();
    }

    #[track_caller]
    fn moves(&mut self, moves: &[Move]) {
        assert_same_bits(
            &self.gpu.move_batch(moves).unwrap(),
            &self.cpu.move_batch(moves).unwrap(),
        );
    }

    #[track_caller]
    fn traces(&self, traces: &[Trace]) {
        assert_same_bits(
            &self.gpu.trace_batch(traces).unwrap(),
            &self.cpu.trace_batch(traces).unwrap(),
        );
    }
}

fn mixed_crowds_agree_at_every_step(backend: Backend) {
    // One world holds a room at each site, since a world takes long to compile its shaders.
    let mut dice: Vec<_> = SITES[1..].iter().map(|&site| Dice::new(7, site)).collect();
    let rooms: Vec<_> = dice.iter_mut().map(Dice::room).collect();
    let mut both = Both::new(
        backend,
        &Mesh::from_triangles(rooms.iter().flat_map(Mesh::triangles).copied()).unwrap(),
    );
    let mut crowds = Vec::new();
    for (dice, room) in dice.iter_mut().zip(&rooms) {
        crowds.push(
            both.add(&[dice.free_crowd(room, ROOM - 50.0, 120), dice.heap(ROOM, 15)].concat()),
        );
    }
    for step in 0..200 {
        both.change(|world| {
            world.set_seed(step);
            Ok(())
        });
        both.moves(
            &dice
                .iter_mut()
                .zip(&crowds)
                .flat_map(|(dice, ids)| dice.requests(ids))
                .collect::<Vec<_>>(),
        );
        if step % 20 == 0 {
            both.traces(
                &dice
                    .iter_mut()
                    .zip(&crowds)
                    .flat_map(|(dice, ids)| [(); 1000].map(|()| dice.trace(ids)))
                    .collect::<Vec<_>>(),
            );
        }
    }
}

fn changes_between_batches_reach_either_processor(backend: Backend) {
    let mut dice = Dice::new(1, HOME);
    let mut both = Both::new(backend, &dice.room());
    both.traces(&[Trace::ray(Vec3::ZERO, Vec3::X * 900.0)]);
    both.moves(&[]);
    set_least_gpu_batch(&mut both.gpu, 20);
    let mut ids = both.add(&dice.heap(ROOM, 30));
    for round in 0..40 {
        // The crowd outgrows the device's buffers several times.
        ids.extend(both.add(&dice.heap(8.0 * ROOM, if round % 4 == 0 { 450 } else { 3 })));
        dice.random.shuffle(&mut ids);
        let gone = ids.pop().unwrap();
        both.change(|world| world.remove(gone));
        for (&id, entity) in ids.iter().zip(dice.heap(ROOM, if round % 7 == 6 { 300 } else { 2 })) {
            both.change(|world| world.set(id, entity));
        }
        for count in [10, 25, if round % 5 == 0 { ids.len() } else { 1 }] {
            both.moves(&dice.requests(&ids[..count]));
        }
        both.traces(&[(); 100].map(|()| dice.trace(&ids))[..if round % 2 == 0 { 100 } else { 10 }]);
    }
}

fn extreme_input_agrees(backend: Backend) {
    let mut dice = Dice::new(2, HOME);
    let mut both = Both::new(backend, &dice.extreme_level());
    let shards = mapped(&dice.extreme_level(), |at| at * 1e-3);
    let [mesh, _] = [&mut both.gpu, &mut both.cpu].map(|world| world.add_mesh(&shards).unwrap());
    let mut skips = Skips::at_most(3);
    for _ in 0..40 {
        let ids = both.add(&[(); 20].map(|()| dice.extreme_entity(mesh)));
        for _ in 0..2 {
            let mut batches = dice.extreme_batches(&ids);
            let got = batches.run(&mut both.gpu, &mut skips);
            assert_same_bits(&got, &batches.run(&mut both.cpu, &mut Skips::at_most(0)));
        }
        both.change(|world| ids.iter().try_for_each(|&id| world.remove(id)));
    }
}

fn a_heap_that_outlasts_the_planned_rounds_agrees(backend: Backend) {
    let mut dice = Dice::new(3, HOME);
    let mut both = Both::new(backend, &floor());
    let ids = both.add(&[Entity::at([0.0, 0.0, 16.0]); 400]);
    both.add(&[Entity::at([20.0, 0.0, 16.0]).passable()]);
    for _ in 0..2 {
        both.moves(&dice.requests(&ids));
    }
}

fn a_sweep_over_200_000_triangles_agrees_or_is_an_error(backend: Backend) {
    let copies =
        vec![[vec3(-50.0, -50.0, 0.0), vec3(50.0, -50.0, 0.0), vec3(0.0, 50.0, 0.0)]; 200_000];
    let mut both = Both::new(backend, &Mesh::from_triangles(copies).unwrap());
    let start = Entity::at(Vec3::Z * 17.0);
    let ids = both.add(&[start, Entity::at(Vec3::Z * 500.0)]);
    let [heavy, light] = [0, 1].map(|index| Move::new(ids[index]).absolute(Vec3::Z * -5.0).glide());
    match Skips::at_most(1).unless_cut_short(both.gpu.move_batch(&[heavy, light])) {
        Some(results) => assert_same_bits(&results, &both.cpu.move_batch(&[heavy, light]).unwrap()),
        None => assert_eq!(both.gpu.entity(ids[0]), Ok(start)),
    }
    both.moves(&[light]);
}
