//! A large height field in the level stays heights, and acts as its triangles would.

use hullcast::glam::{Vec3, vec3};
use hullcast::{Backend, ContactQuery, Entity, Heights, Mesh, Shape, Trace, Up, Walk, World};

use crate::scenes::{Dice, HOME, assert_same_bits, cpu_world, populate, world_on};

tests![
    it_is_hit_and_numbered_as_its_triangles_are,
    passable_parts_and_a_second_field_keep_their_numbers,
    its_grid_tells_worlds_apart,
    the_gpu_agrees,
    rt_agrees,
];

const SIDE: f32 = 3700.0;

pub fn hills(points: usize) -> Heights {
    hills_on_grid(points, [10.0; 2], [0.0; 2])
}

fn hills_on_grid(points: usize, cell: [f32; 2], corner: [f32; 2]) -> Heights {
    let height = |i: usize, j: usize| 20.0 * (i as f32 * 0.3).sin() * (j as f32 * 0.2).cos();
    let rows: Vec<Vec<_>> =
        (0..points).map(|j| (0..points).map(|i| height(i, j)).collect()).collect();
    Heights::on_grid(&rows, cell, corner).unwrap()
}

/// The field lies between two blocks, in the list of triangles.
fn level() -> Mesh {
    let mut level = Mesh::cuboid([0.0, 0.0, -50.0], [900.0, SIDE, 10.0]).unwrap();
    let field = hills_on_grid(371, [10.1, 10.3], [-17.7, -55.3]);
    level.append(&field.to_mesh(Up::Z).unwrap()).unwrap();
    level.append(&Mesh::cuboid([2800.0, 0.0, -50.0], [SIDE, SIDE, 10.0]).unwrap()).unwrap();
    level
}

fn spot(dice: &mut Dice) -> Vec3 {
    vec3(dice.between(100.0, SIDE - 100.0), dice.between(100.0, SIDE - 100.0), 40.0)
}

fn rays(dice: &mut Dice) -> Vec<Trace> {
    let ray = |_| {
        let from = spot(dice);
        Trace::ray(from, from + dice.direction() * 50.0 - Vec3::Z * 200.0)
    };
    (0..500).map(ray).collect()
}

fn walkers(world: &mut World, dice: &mut Dice) -> Vec<Walk> {
    let crowd = [(); 60].map(|()| Entity::at(spot(dice)).shape(Shape::sphere(16.0)));
    let walk = |id| Walk::new(id).absolute(dice.direction().with_z(0.0) * 4.0).fall(50.0);
    populate(world, &crowd).into_iter().map(walk).collect()
}

fn it_is_hit_and_numbered_as_its_triangles_are() {
    let level = level();
    let soup = Mesh::from_triangles(level.triangles().iter().copied()).unwrap();
    assert_eq!((&level, level.triangles().len()), (&soup, 24 + 2 * 370 * 370));
    let mut worlds = [&level, &soup].map(cpu_world);
    let rays = rays(&mut Dice::new(0, HOME));
    let [got, want] = worlds.each_ref().map(|world| world.trace_batch(&rays).unwrap());
    for (got, want) in got.iter().zip(&want) {
        let (got, want) = (got.hit.unwrap().contact, want.hit.unwrap().contact);
        assert_eq!((got.entity, got.triangle), (None, want.triangle));
        assert!(got.point.distance(want.point) < 0.01 && got.normal.distance(want.normal) < 1e-5);
    }
    let [got, want] = worlds.each_mut().map(|world| {
        let walks = walkers(world, &mut Dice::new(1, HOME));
        world.walk_batch(&walks).unwrap()
    });
    assert!(got.iter().zip(&want).all(|(got, want)| got.position.distance(want.position) < 0.1));
}

fn passable_parts_and_a_second_field_keep_their_numbers() {
    let field = hills(371).to_mesh(Up::Z).unwrap();
    let slab = |z| Mesh::cuboid([0.0, 0.0, z], [SIDE, SIDE, z + 1.0]).unwrap();
    let (cells, down) = (2 * 370 * 370, Trace::ray([7.0, 2.0, 99.0], [7.0, 2.0, -99.0]));
    for (parts, numbers) in [
        ([slab(50.0).passable(), field.clone(), slab(40.0).passable()], 12..13),
        ([slab(-60.0), field.clone().passable(), slab(-50.0)], 12 + cells..24 + cells),
        ([field.clone().passable(), slab(50.0).passable(), field.clone()], 12 + cells..13 + cells),
    ] {
        let mut level = Mesh::new();
        parts.iter().for_each(|part| level.append(part).unwrap());
        let hit = cpu_world(&level).trace(down).unwrap().hit.unwrap().contact;
        assert!(numbers.contains(&hit.triangle.unwrap()), "{hit:?}");

        let mut world = cpu_world(&Mesh::new());
        let mesh = world.add_mesh(&level).unwrap();
        world.add(Entity::new(hullcast::Kind::Map, mesh, [0.0; 3])).unwrap();
        assert_eq!(world.trace(down).unwrap().hit.unwrap().contact.triangle, hit.triangle);
    }
}

fn its_grid_tells_worlds_apart() {
    let checksum = |cell, corner| {
        let field = Heights::on_grid(&vec![[1.0; 371]; 371], cell, corner).unwrap();
        cpu_world(&field.to_mesh(Up::Z).unwrap()).checksum()
    };
    // Snapshots of version 1 hold this world's fingerprint.
    let plain = checksum([10.0; 2], [0.0; 2]);
    assert_eq!(plain, 0x8081_98d0_ac93_8aee);
    assert_ne!(checksum([10.0, 11.0], [0.0; 2]), plain);
    assert_ne!(checksum([10.0; 2], [0.0, -1.0]), plain);
}

fn the_gpu_agrees() {
    agrees(Backend::Gpu);
}

fn rt_agrees() {
    agrees(Backend::Rt);
}

fn agrees(backend: Backend) {
    let level = level();
    let [got, want] = [backend, Backend::Cpu].map(|backend| {
        let (mut world, mut dice) = (world_on(backend, &level), Dice::new(2, HOME));
        let walks = walkers(&mut world, &mut dice);
        let walked: Vec<_> = (0..3).flat_map(|_| world.walk_batch(&walks).unwrap()).collect();
        let contacts = world.contacts(ContactQuery::new().margin(0.5)).unwrap().manifolds;
        (walked, world.trace_batch(&rays(&mut dice)).unwrap(), contacts)
    });
    assert_same_bits(&got.0, &want.0);
    assert_same_bits(&got.1, &want.1);
    assert_same_bits(&got.2, &want.2);
    assert!(want.2.len() > 40);
}
