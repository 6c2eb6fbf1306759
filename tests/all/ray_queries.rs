//! `rt` takes its candidates from ray queries where it can, and from the BVHs where it cannot.

use hullcast::glam::{Vec3, vec3};
use hullcast::internals::{TestHooks, erase_gpu_bvhs, world_with_hooks};
use hullcast::{
    Backend, Entity, Heights, Hull, Kind, Mesh, Move, Rotate, Settings, Trace, Walk, World,
};

use crate::gpu_self_test::Tamper;
use crate::scenes::{
    Dice, HOME, assert_same_bits, cpu_world, floor, ground, mapped, populate, world_on,
};

tests![
    rt_finds_the_polygons_without_any_tree,
    rt_leaves_an_unusual_hull_to_the_tree_in_the_same_batch,
    rt_follows_a_long_path_through_many_triangles,
    rt_is_only_taken_if_it_passes_its_self_test,
];

/// Three floors far apart: the level, terrain, and a turned and scaled lift that has just moved. On
/// each, every operation is tried. Returns each result as text, and how many met something.
fn play(world: &mut World, before_the_last_round: fn(&mut World)) -> (Vec<String>, usize) {
    let field = world.add_heights(&Heights::new(&[[0.0; 30]; 30], 20.0).unwrap()).unwrap();
    let slab = world.add_mesh(&Mesh::cuboid([-1.0, -1.0, -1.0], [1.0, 1.0, 0.0]).unwrap()).unwrap();
    let lift = Entity::new(Kind::Map, slab, [9000.0, 0.0, -50.0])
        .scale([200.0, -90.0, 8.0])
        .angles([30.0, 0.0, 0.0]);
    let scenery =
        populate(world, &[Entity::new(Kind::Terrain, field, [4800.0, -200.0, 0.0]), lift]);
    let spots = [0.0, 5000.0, 9000.0].map(|x| vec3(x, 3.0, 10.0));
    let plank = |spot| Entity::at(spot).hull(Hull::custom([-20.0, -8.0, -8.0], [20.0, 8.0, 8.0]));
    let ids = populate(world, &spots.map(plank));

    let round = |world: &mut World| {
        let (mut texts, mut met) = (Vec::new(), 0);
        let mut note = |text: String, has_met: bool| {
            texts.push(text);
            met += usize::from(has_met);
        };
        for (id, spot) in ids.iter().copied().zip(spots) {
            world.set(id, plank(spot)).unwrap();
            let down = spot - vec3(1.0, 2.0, 30.0);
            for result in world
                .trace_batch(&[Trace::ray(spot, down).me(id), Trace::ellipsoid(id, spot, down)])
                .unwrap()
            {
                note(format!("{result:?}"), result.hit.is_some());
            }
            let turned = world.rotate(Rotate::by(id, [0.0, 60.0, 0.0])).unwrap();
            note(format!("{turned:?}"), !turned.turned);
            let moved =
                world.move_entity(Move::new(id).absolute([3.0, 0.0, -4.0]).glide()).unwrap();
            note(format!("{moved:?}"), !moved.contacts().is_empty());
            let walked = world.walk(Walk::new(id).absolute([3.0, 0.0, 0.0]).fall(2.0)).unwrap();
            note(format!("{walked:?}"), walked.ground.is_some());
        }
        (texts, met)
    };
    round(world);
    before_the_last_round(world);
    world.set(scenery[1], lift.position([9000.0, 0.0, 0.0])).unwrap();
    round(world)
}

fn rt_finds_the_polygons_without_any_tree() {
    let want = play(&mut cpu_world(&floor()), |_| {});
    assert_eq!(want.1, 15);
    assert_eq!(play(&mut world_on(Backend::Rt, &floor()), erase_gpu_bvhs), want);
    assert_eq!(play(&mut world_on(Backend::Gpu, &floor()), erase_gpu_bvhs).1, 0);
}

fn rt_leaves_an_unusual_hull_to_the_tree_in_the_same_batch() {
    // The first four sizes take all classes.
    let mut world = world_on(Backend::Rt, &floor());
    let ball = |radius: f32| {
        Entity::at(Vec3::ZERO).hull(Hull::custom([-radius; 3], [radius; 3])).passable()
    };
    let ids = populate(&mut world, &[0.1, 1.0, 4.0, 16.0, 400.0].map(ball));
    let traces: Vec<_> =
        ids.iter().map(|&id| Trace::ellipsoid(id, Vec3::Z * 500.0, Vec3::ZERO)).collect();
    let hits = |world: &World| -> Vec<_> {
        world.trace_batch(&traces).unwrap().iter().map(|result| result.hit.is_some()).collect()
    };
    assert_eq!(hits(&world), [true; 5]);
    erase_gpu_bvhs(&mut world);
    assert_eq!(hits(&world), [true, true, true, true, false]);
}

fn rt_follows_a_long_path_through_many_triangles() {
    // Far from the origin and finely meshed, with a passable copy just above.
    let mut dice = Dice::new(0, HOME);
    let rows = [(); 120].map(|()| [(); 120].map(|()| dice.between(0.0, 6.0)));
    let corner = vec3(-40_000.0, 9000.0, 300.0);
    let mut level = mapped(&ground(&rows, 9.0), |at| at + corner + Vec3::Z * 3.0).passable();
    level.append(&mapped(&ground(&rows, 9.0), |at| at + corner)).unwrap();
    let [mut rt, mut cpu] = [Backend::Rt, Backend::Cpu].map(|backend| world_on(backend, &level));
    let disc = Entity::at(Vec3::ZERO)
        .hull(Hull::custom([-9.0, -9.0, -2.0], [9.0, 9.0, 2.0]))
        .angles([0.0, 9.0, 0.0]);
    let [me, _] = [&mut rt, &mut cpu].map(|world| world.add(disc).unwrap());
    let traces = [(); 3000].map(|()| {
        let [from, to] = [(); 2].map(|()| {
            corner
                + vec3(
                    dice.between(-99.0, 1200.0),
                    dice.between(-99.0, 1200.0),
                    dice.between(4.0, 14.0),
                )
        });
        let from = if dice.one_in(10) { to + (from - to) * 500.0 } else { from };
        if dice.one_in(2) { Trace::ray(from, to) } else { Trace::ellipsoid(me, from, to) }
    });
    assert_same_bits(&rt.trace_batch(&traces).unwrap(), &cpu.trace_batch(&traces).unwrap());
}

fn rt_is_only_taken_if_it_passes_its_self_test() {
    let open = |backend, tamper| {
        let hooks = TestHooks { tamper, trusts_software: true, ..TestHooks::default() };
        world_with_hooks(&Mesh::new(), Settings::on(backend), &hooks)
            .inspect(|world| world.warm_up(hullcast::Operations::TRACES).unwrap())
            .map(|world| world.backend_for(1 << 20).backend)
    };
    assert_eq!(open(Backend::Auto, TestHooks::default().tamper), Ok(Backend::Rt));
    let short_sighted: Tamper = |text, _| text.replace("probe.length,", "0.2 * probe.length,");
    assert_eq!(open(Backend::Auto, short_sighted), Ok(Backend::Gpu));
    assert!(
        open(Backend::Rt, short_sighted)
            .unwrap_err()
            .to_string()
            .contains("its ray queries miss a box")
    );
}
