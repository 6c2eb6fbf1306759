//! Round actors meet as upright cylinders, checked in `f64`.

use hullcast::glam::{Vec3, Vec3Swizzles, vec3};
use hullcast::{Backend, Entity, EntityId, Hull, Mesh, Move, Probe, Rotate, Shape, Walk, World};

use crate::guarantees::assert_free;
use crate::reference;
use crate::scenes::{
    Dice, ROOM, SITES, assert_near, assert_same_bits, at_each_site, cpu_world, floor, populate,
    world_on,
};

tests![
    a_dense_round_crowd_is_never_in_the_level_or_each_other,
    a_move_stops_where_the_cylinders_touch,
    all_else_meets_a_round_actor_as_a_box,
    a_heap_of_round_actors_comes_apart,
    a_round_body_keeps_its_shape,
    round_crowds_agree_on_the_gpu,
];

/// The wider of the two gaps, in units of what counts as touching.
fn gap(a: &Entity, b: &Entity) -> f64 {
    let [a, b] = [a, b].map(reference::Shape::of);
    let apart = a.centre() - b.centre();
    let beside = apart.xy().length() - a.half.xy().max_element() - b.half.xy().max_element();
    beside.max(apart.z.abs() - a.half.z - b.half.z) / a.box_epsilon(&b)
}

fn entities(world: &World) -> Vec<Entity> {
    world.entities().map(|(_, entity)| entity).collect()
}

fn free_round_crowd(dice: &mut Dice, level: &Mesh) -> Vec<Entity> {
    let mut crowd: Vec<Entity> = Vec::new();
    for entity in dice.free_crowd(level, ROOM - 50.0, 300) {
        if crowd.iter().all(|other| gap(&entity, other) > 0.0) {
            crowd.push(entity.round());
        }
    }
    crowd
}

fn turns(dice: &mut Dice, ids: &[EntityId]) -> Vec<Rotate> {
    ids.iter().map(|&id| Rotate::by(id, dice.direction() * vec3(60.0, 9.0, 0.0)).glide()).collect()
}

fn a_dense_round_crowd_is_never_in_the_level_or_each_other() {
    at_each_site(1, |dice| {
        let level = dice.room();
        let (mut world, mut contacts) = (cpu_world(&level), 0);
        let ids = populate(&mut world, &free_round_crowd(dice, &level));
        for step in 0..100 {
            let before = entities(&world);
            if step % 5 == 0 {
                world.rotate_batch(&turns(dice, &ids)).unwrap();
            } else {
                let results = world.move_batch(&dice.requests(&ids)).unwrap();
                let met = results.iter().flat_map(|result| result.contacts());
                contacts += met.filter(|contact| contact.entity.is_some()).count();
            }
            let now = entities(&world);
            for (index, entity) in now.iter().enumerate() {
                assert_free(&reference::Shape::of(entity), before[index].position, &level);
                // A mover's start counts toward what is touching, and may be twice as far out.
                assert!(now[..index].iter().all(|other| gap(entity, other) >= -2.0));
            }
        }
        assert!(contacts > 15 * ids.len(), "the crowd is not dense: {contacts} contacts");
    });
}

fn a_move_stops_where_the_cylinders_touch() {
    at_each_site(40, |dice| {
        let mut world = cpu_world(&Mesh::new());
        let (centre, way) = (dice.site.centre, dice.direction() * 300.0 * dice.site.unit);
        let pair = [dice.entity(centre + way).round(), dice.entity(centre).round()];
        let id = populate(&mut world, &pair)[0];
        let between =
            reference::Shape::of(&pair[1]).centre() - reference::Shape::of(&pair[0]).centre();
        let result = world.move_entity(Move::new(id).absolute(between.as_vec3() * 2.0)).unwrap();
        let moved = pair[0].position(result.position);
        assert!(gap(&moved, &pair[1]).abs() <= 16.0, "{}", gap(&moved, &pair[1]));
        let spot = Entity::at(result.contacts()[0].point).hull(Hull::custom([0.0; 3], [0.0; 3]));
        assert!(gap(&spot, &moved).abs() <= 32.0 && gap(&spot, &pair[1]).abs() <= 32.0);
    });
}

fn all_else_meets_a_round_actor_as_a_box() {
    let mut world = cpu_world(&Mesh::new());
    let post = world.add(Entity::at(Vec3::ZERO).round()).unwrap();
    let start = Entity::at([-100.0, 30.0, 0.0]);
    for (mover, stop, overlaps) in [(start, -32.0, 1), (start.round(), -124.0_f32.sqrt(), 0)] {
        let id = world.add(mover).unwrap();
        let result = world.move_entity(Move::new(id).absolute(Vec3::X * 200.0)).unwrap();
        assert_near(result.position, [stop, 30.0, 0.0]);
        assert_eq!(result.contacts()[0].entity, Some(post));
        let corner = Probe::overlap(id).at([28.0, 28.0, 0.0]).hull(Hull::Narrow);
        assert_eq!(world.probe(corner).unwrap().hits.len(), overlaps);
        world.remove(id).unwrap();
    }
}

fn a_heap_of_round_actors_comes_apart() {
    let mut world = cpu_world(&floor());
    let person = Hull::custom([-8.0, -8.0, 0.0], [8.0, 8.0, 56.0]);
    let ids = populate(&mut world, &[Entity::at(Vec3::ZERO).hull(person).round(); 30]);
    let idle: Vec<_> = ids.iter().map(|&id| Walk::new(id).fall(2.0)).collect();
    for step in 0..400 {
        world.set_seed(step);
        world.walk_batch(&idle).unwrap();
    }
    let all = entities(&world);
    for (index, entity) in all.iter().enumerate() {
        assert!(
            entity.position.z < 0.01 && all[..index].iter().all(|other| gap(entity, other) >= -1.0)
        );
    }
}

fn a_round_body_keeps_its_shape() {
    let mut world = cpu_world(&Mesh::new());
    for shape in
        [Shape::cuboid([1e-6, 3.0, 1e6]), Shape::cuboid([1.0, 2.0, 1e-6]), Shape::capsule(2.0, 0.3)]
    {
        let body = Entity::at(Vec3::ZERO).shape(shape).round();
        let id = world.add(body).unwrap();
        assert_eq!(world.entity(id).unwrap(), body);
    }
}

fn round_crowds_agree_on_the_gpu() {
    for site in SITES {
        let mut dice = Dice::new(0, site);
        let (level, mut crowd) = (dice.room(), dice.heap(0.7 * ROOM, 300));
        crowd.iter_mut().skip(60).for_each(|entity| entity.round = true);
        let (mut gpu, mut cpu) = (world_on(Backend::Gpu, &level), cpu_world(&level));
        let ids = populate(&mut gpu, &crowd);
        populate(&mut cpu, &crowd);
        for _ in 0..4 {
            let (moves, turns) = (dice.requests(&ids), turns(&mut dice, &ids));
            assert_same_bits(&gpu.move_batch(&moves).unwrap(), &cpu.move_batch(&moves).unwrap());
            assert_same_bits(
                &gpu.rotate_batch(&turns).unwrap(),
                &cpu.rotate_batch(&turns).unwrap(),
            );
        }
    }
}
