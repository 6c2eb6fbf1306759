//! Contacts and sweeps have the same bits on every back end.

use hullcast::glam::{Vec3, vec3};
use hullcast::internals::{TestHooks, world_with_hooks};
use hullcast::{
    Backend, ContactQuery, Entity, Filter, Heights, Kind, Mesh, Move, Settings, Shape, Trace, World,
};

use super::draws::{Body, Model};
use crate::loop_cap::{Skips, caps_loops};
use crate::scenes::{Dice, HOME, ROOM, SITES, assert_same_bits, cpu_world, ground, world_on};

tests![heaps_agree_on_the_gpu, heaps_agree_with_rt, a_small_gpu_finds_them_in_parts];

fn heaps_agree_on_the_gpu() {
    heaps_agree(Backend::Gpu);
}

fn heaps_agree_with_rt() {
    heaps_agree(Backend::Rt);
}

#[track_caller]
fn assert_same_contacts([got, want]: &[World; 2], query: ContactQuery, skips: &mut Skips) -> usize {
    let want = want.contacts(query).unwrap();
    if let Some(got) = skips.unless_cut_short(got.contacts(query)) {
        assert_same_bits(&got.manifolds, &want.manifolds);
        assert_same_bits(&got.events, &want.events);
    }
    want.manifolds.len()
}

/// Bodies of one size on a lattice, which meet in ties of every kind.
fn stacks(dice: &mut Dice) -> Vec<Body> {
    let mut bodies = dice.bodies(0.0, 100);
    for (number, body) in bodies.iter_mut().enumerate() {
        let place = vec3((number % 5) as f32, (number / 5 % 5) as f32, (number / 25) as f32);
        body.position = place * 15.0 + vec3(7.0, 7.0, 8.0);
        body.model = match &body.model {
            Model::Plain(Shape::Sphere { .. }) => Model::Plain(Shape::sphere(8.0)),
            Model::Plain(Shape::Capsule { .. }) => Model::Plain(Shape::capsule(7.5, 7.5)),
            Model::Plain(_) => Model::Plain(Shape::cuboid([8.0; 3])),
            Model::Points(_) => {
                Model::Points(Vec3::AXES.map(|axis| [axis * 8.0, axis * -8.0]).concat())
            }
        };
    }
    bodies
}

fn heaps_agree(backend: Backend) {
    // One world holds a room at each site, since a world takes long to compile its shaders.
    let mut dice: Vec<_> = SITES[1..].iter().map(|&site| Dice::new(11, site)).collect();
    let mut level = ground(&[[0.0; 31]; 31], 3.0);
    dice.iter_mut().for_each(|dice| level.append(&dice.room()).unwrap());
    let mut worlds = [world_on(backend, &level), cpu_world(&level)];
    assert_eq!(worlds[0].backend_for(1).backend, backend);

    let mut ids = vec![];
    for body in stacks(&mut Dice::new(0, HOME)) {
        ids.push(worlds.each_mut().map(|world| body.add_to(world))[0]);
    }
    let mut traces: Vec<_> = (ids.iter().zip(0..))
        .map(|(&id, step)| Trace::shape(id, [step as f32, -40.0, 8.0], [step as f32, 99.0, 8.0]))
        .collect();
    for dice in &mut dice {
        let unit = dice.site.unit;
        let heights = [(); 9].map(|()| [(); 9].map(|()| dice.between(0.0, 60.0) * unit));
        let hills = Heights::new(&heights, 40.0 * unit).unwrap();
        let block = Mesh::cuboid(Vec3::splat(-50.0 * unit), Vec3::splat(50.0 * unit)).unwrap();
        let (places, turn) = ([(); 2].map(|()| dice.point(200.0)), dice.rotation());
        let actors = dice.heap(ROOM, 40);
        for world in &mut worlds {
            let (hills, block) =
                (world.add_heights(&hills).unwrap(), world.add_mesh(&block).unwrap());
            world.add(Entity::new(Kind::Terrain, hills, places[0])).unwrap();
            let door = Entity::new(Kind::Map, block, places[1]).scale([2.0, -1.0, 0.5]);
            world.add(door.orientation(turn).group(1)).unwrap();
            actors.iter().for_each(|&actor| _ = world.add(actor).unwrap());
        }
        for body in dice.bodies(0.5 * ROOM, 400) {
            let id = worlds.each_mut().map(|world| body.add_to(world))[0];
            let from = if dice.one_in(2) { body.position } else { dice.point(ROOM) };
            let trace = Trace::shape(id, from, from + dice.displacement(1.0, 2000.0));
            let polygons = trace.filter(Filter::new().use_polygons());
            traces.extend([if dice.one_in(3) { polygons } else { trace }, dice.trace(&[id])]);
            ids.push(id);
        }
    }

    let filter = Filter::new().use_polygons().ignore(ids[7]).ignore_groups(2);
    let skips = &mut Skips::at_most(8);
    let count = assert_same_contacts(&worlds, ContactQuery::new(), skips);
    assert!(count > 1500, "{count}");
    assert_same_contacts(&worlds, ContactQuery::new().margin(0.3).filter(filter), skips);
    // A driver with a cap on loops then loses only the batches with the heaviest sweeps.
    for traces in traces.chunks(if caps_loops() { 200 } else { traces.len() }) {
        if let Some(got) = skips.unless_cut_short(worlds[0].trace_batch(traces)) {
            assert_same_bits(&got, &worlds[1].trace_batch(traces).unwrap());
        }
    }

    // Poses that the GPU worked out itself, and changes from the CPU.
    let falls: Vec<_> =
        ids[100..].iter().map(|&id| Move::new(id).absolute([0.0, 0.0, -0.5])).collect();
    for world in &mut worlds {
        world.move_batch(&falls).unwrap();
        world.remove(ids[3]).unwrap();
        world.set(ids[4], world.entity(ids[4]).unwrap().shape(Shape::cuboid([40.0; 3]))).unwrap();
    }
    assert_same_contacts(&worlds, ContactQuery::new().margin(0.01), skips);
}

fn a_small_gpu_finds_them_in_parts() {
    let hooks = TestHooks {
        limit: |limits| limits.max_storage_buffer_binding_size = 1 << 17,
        ..TestHooks::default()
    };
    let small = world_with_hooks(&Mesh::new(), Settings::on(Backend::Gpu), &hooks).unwrap();
    let (mut worlds, mut dice) = ([small, cpu_world(&Mesh::new())], Dice::new(0, HOME));
    for _ in 0..120 {
        let ball = Entity::at(dice.point(20.0)).shape(Shape::sphere(16.0));
        worlds.iter_mut().for_each(|world| _ = world.add(ball).unwrap());
    }
    let count = assert_same_contacts(&worlds, ContactQuery::new(), &mut Skips::at_most(0));
    assert!(count * 112 > 3 << 17);
}
