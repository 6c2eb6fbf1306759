//! The polygons of entities are met where a level with the same triangles would be.

use hullcast::glam::{DVec3, Vec3, vec3};
use hullcast::{
    Backend, Entity, Heights, Kind, Mesh, Move, PreparedMesh, Settings, Trace, Up, Walk, World,
};

use crate::guarantees::assert_free;
use crate::reference::{Shape, distance_to_triangle};
use crate::scenes::{
    Dice, HOME, ROOM, assert_near, at_each_site, cpu_world, floor, mapped, with_floor,
};

tests![
    a_mesh_prepared_on_another_thread_makes_the_same_world,
    a_placed_mesh_is_hit_like_the_same_triangles_in_a_level,
    nobody_enters_a_placed_mesh,
    heights_are_hit_like_their_triangles,
    oblong_cells_lie_where_their_grid_says,
    no_ray_slips_through_turned_terrain,
    passable_triangles_keep_their_numbers,
    a_lift_carries_its_rider_up_and_down,
];

/// A world with the mesh on an entity that is scaled, mirrored and turned, and where that puts it.
fn placed(dice: &mut Dice, mesh: &Mesh) -> (World, Mesh) {
    let mut world = cpu_world(&Mesh::new());
    let scale = Vec3::from_array(
        [(); 3].map(|()| dice.length(0.7, 1.5) * dice.random.choice([1.0, -1.0]).unwrap()),
    );
    let (position, turn) = (dice.point(50.0), dice.rotation());
    let entity = Entity::new(Kind::Map, world.add_mesh(mesh).unwrap(), position);
    world.add(entity.scale(scale).orientation(turn)).unwrap();
    let place = |at: Vec3| -> DVec3 {
        position.as_dvec3() + turn.as_dquat().normalize() * (at.as_dvec3() * scale.as_dvec3())
    };
    (world, mapped(mesh, |at| place(at).as_vec3()))
}

fn a_placed_mesh_is_hit_like_the_same_triangles_in_a_level() {
    at_each_site(2, |dice| {
        let room = Dice::new(dice.random.u64(..), HOME).room();
        let (mut world, level) = placed(dice, &room);
        let mut reference = cpu_world(&level);
        reference.add(Entity::at(Vec3::ZERO).passable()).unwrap();
        let (mut hits, mut differing) = (0, 0);
        for _ in 0..1000 {
            let (from, to) = (dice.point(ROOM), dice.point(2.0 * ROOM));
            let entity = dice.entity(Vec3::ZERO).passable();
            let is_ray = dice.one_in(2);
            let [got, want] = [&mut world, &mut reference].map(|world| {
                let me = world.add(entity).unwrap();
                let hit = world
                    .trace(if is_ray {
                        Trace::ray(from, to)
                    } else {
                        Trace::ellipsoid(me, from, to)
                    })
                    .unwrap()
                    .hit;
                world.remove(me).unwrap();
                hit
            });
            // Along a grazing line, the rounding of a corner is magnified.
            match (got, want) {
                (None, None) => {}
                (Some(got), Some(want))
                    if (got.distance - want.distance).abs() < 100.0 * dice.step() =>
                {
                    let triangle = &level.triangles()[got.contact.triangle.unwrap() as usize];
                    assert!(
                        distance_to_triangle(got.contact.point, triangle)
                            < 40.0 * f64::from(dice.step())
                    );
                    hits += usize::from(got.contact.normal.abs_diff_eq(want.contact.normal, 0.05));
                }
                _ => differing += 1,
            }
        }
        assert!(hits > 600 && differing <= 10, "{hits} agree, {differing} differ");
    });
}

fn nobody_enters_a_placed_mesh() {
    at_each_site(1, |dice| {
        let room = Dice::new(dice.random.u64(..), HOME).room();
        let (mut world, level) = placed(dice, &room);
        for entity in dice.free_crowd(&level, 100.0, 40) {
            let id = world.add(entity).unwrap();
            for _ in 0..60 {
                let start = world.entity(id).unwrap().position;
                world
                    .move_entity(Move::new(id).absolute(dice.displacement(20.0, 2000.0)).glide())
                    .unwrap();
                // The mesh's own coordinates round too, and so does the reference's copy of it.
                let far = start.abs().max(Vec3::splat(4.0 * ROOM * dice.site.unit)) * 2.0;
                assert_free(&Shape::of(&world.entity(id).unwrap()), far, &level);
            }
            world.remove(id).unwrap();
        }
    });
}

fn heights_are_hit_like_their_triangles() {
    let mut dice = Dice::new(0, HOME);
    let (plain, oblong) = ([[12.5; 2], [0.0; 2]], [[12.7, 19.3], [-101.1, 40.9]]);
    for (up, columns, rows, [cell, corner]) in [
        (Up::Z, 2, 2, plain),
        (Up::Z, 38, 23, plain),
        (Up::Y, 5, 41, plain),
        (Up::Z, 17, 9, oblong),
        (Up::Y, 9, 17, oblong),
    ] {
        let rows: Vec<Vec<_>> =
            (0..rows).map(|_| (0..columns).map(|_| dice.between(-20.0, 20.0)).collect()).collect();
        let heights = Heights::on_grid(&rows, cell, corner).unwrap();
        let (mesh, settings) =
            (heights.to_mesh(up).unwrap(), Settings::on(Backend::Cpu).with_up(up));
        let reference = World::with_settings(&mesh, settings.clone()).unwrap();
        let mut world = World::with_settings(&Mesh::new(), settings).unwrap();
        let terrain = Entity::new(Kind::Terrain, world.add_heights(&heights).unwrap(), Vec3::ZERO);
        world.add(terrain).unwrap();
        for _ in 0..2000 {
            let [a, b, c] = *dice.random.choice(mesh.triangles()).unwrap();
            let (aim, away) = ((a + b + c) / 3.0, dice.displacement(1.0, 900.0));
            let [got, want] = [&world, &reference]
                .map(|world| world.trace(Trace::ray(aim + away, aim - away)).unwrap().hit.unwrap());
            assert_eq!(got.contact.triangle, want.contact.triangle);
            assert!((got.contact.point - want.contact.point).dot(want.contact.normal).abs() < 3e-4);
            assert!(got.contact.normal.abs_diff_eq(want.contact.normal, 1e-6));
        }
    }
}

fn oblong_cells_lie_where_their_grid_says() {
    // The plane z = x / 2 − y / 4, over x from −30 to 10 and y from 8 to 32.
    let rows = [8.0, 16.0, 24.0, 32.0].map(|y| [-30.0, -10.0, 10.0].map(|x| x / 2.0 - y / 4.0));
    let mut world = cpu_world(&Mesh::new());
    let mesh = world.add_heights(&Heights::on_grid(&rows, [20.0, 8.0], [-30.0, 8.0]).unwrap());
    world.add(Entity::new(Kind::Terrain, mesh.unwrap(), Vec3::ZERO)).unwrap();
    let below = |x, y| world.trace(Trace::ray([x, y, 64.0], [x, y, -64.0])).unwrap().hit;
    for (x, y, triangle) in [(-29.0, 8.25, 0), (-29.0, 15.0, 1), (9.0, 17.0, 6), (-9.0, 31.0, 11)] {
        let contact = below(x, y).unwrap().contact;
        assert_eq!(contact.triangle, Some(triangle));
        assert!(contact.point.abs_diff_eq(vec3(x, y, x / 2.0 - y / 4.0), 1e-4));
        assert!(contact.normal.abs_diff_eq(vec3(-0.5, 0.25, 1.0).normalize(), 1e-6));
    }
    for (x, y) in [(-30.1, 20.0), (10.1, 20.0), (0.0, 7.9), (0.0, 32.1)] {
        assert_eq!(below(x, y), None);
    }
    for (cell, corner, cause) in [
        ([1.0, f32::NAN], [0.0; 2], "cell has the value NaN"),
        ([1.0; 2], [0.0, f32::INFINITY], "the corner has the value inf"),
        ([0.01, 1.0], [-900_000.0, 0.0], "cell has the value 0.01"),
        ([1.0, 9.0], [0.0, 999_990.0], "the side of the ground has the value 1000017"),
    ] {
        let message = Heights::on_grid(&rows, cell, corner).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

fn no_ray_slips_through_turned_terrain() {
    at_each_site(1, |dice| {
        let rows = [(); 14].map(|()| [(); 14].map(|()| dice.between(0.0, 8.0)));
        let mut world = cpu_world(&Mesh::new());
        let mesh = world.add_heights(&Heights::new(&rows, 37.3).unwrap()).unwrap();
        let (site, turn) = (dice.site, dice.rotation());
        let scale = vec3(-1.0, 1.7, 1.0) * site.unit;
        world
            .add(Entity::new(Kind::Terrain, mesh, site.centre).orientation(turn).scale(scale))
            .unwrap();
        for _ in 0..4000 {
            let (i, j) = (dice.random.usize(2..12), dice.random.usize(2..12));
            let (next_i, next_j) =
                dice.random.choice([(i, j), (i + 1, j), (i, j + 1), (i + 1, j + 1)]).unwrap();
            let corner = |i: usize, j: usize| vec3(i as f32 * 37.3, j as f32 * 37.3, rows[j][i]);
            let aim = site.centre
                + turn
                    * (corner(i, j).lerp(corner(next_i, next_j), dice.between(0.0, 1.0)) * scale);
            let away = turn * (Vec3::Z + 0.5 * dice.direction()) * dice.length(20.0, 2000.0);
            assert!(world.trace(Trace::ray(aim + away, aim - away)).unwrap().hit.is_some());
        }
    });
}

fn passable_triangles_keep_their_numbers() {
    let mut mesh = mapped(&floor(), |at| at + Vec3::Z * 70.0).passable();
    mesh.append(&floor()).unwrap();
    let mut on_entity = cpu_world(&Mesh::new());
    let entity = Entity::new(Kind::Map, on_entity.add_mesh(&mesh).unwrap(), Vec3::ZERO);
    on_entity.add(entity).unwrap();
    for world in [cpu_world(&mesh), on_entity] {
        let hit =
            world.trace(Trace::ray([9.0, 0.0, 100.0], [9.0, 0.0, -100.0])).unwrap().hit.unwrap();
        assert_eq!((hit.distance, hit.contact.triangle), (100.0, Some(22)));
    }
}

fn a_lift_carries_its_rider_up_and_down() {
    let mut world = cpu_world(&with_floor(&[([50.0, -99.0, 0.0], [99.0, 99.0, 400.0])]));
    let slab =
        world.add_mesh(&Mesh::cuboid([-50.0, -50.0, -8.0], [50.0, 50.0, 0.0]).unwrap()).unwrap();
    let at = |height: f32| Entity::new(Kind::Map, slab, Vec3::Z * height);
    let lift = world.add(at(8.0)).unwrap();
    let rider = world.add(Entity::at([34.0, 0.0, 24.0])).unwrap();
    for height in (1..=100).chain((0..100).rev()).map(|step| 8.0 + 3.0 * step as f32) {
        world.set(lift, at(height)).unwrap();
        let result = world.walk(Walk::new(rider).absolute(Vec3::X).fall(4.0)).unwrap();
        assert_near(result.position, [34.0, 0.0, height + 16.0]);
        assert_eq!(result.ground.unwrap().entity, Some(lift));
    }
}

fn a_mesh_prepared_on_another_thread_makes_the_same_world() {
    let frames = [4.0, 8.0].map(|top| Mesh::cuboid([-9.0, -9.0, 0.0], [9.0, 9.0, top]).unwrap());
    let heights = Heights::new(&[[0.0, 1.0], [2.0, 3.0]], 9.0).unwrap();
    let prepare = || {
        let animated = PreparedMesh::from_frames(&frames).unwrap();
        [PreparedMesh::new(&frames[1]), animated, PreparedMesh::from_heights(&heights, Up::Z)]
    };
    let prepared = std::thread::scope(|scope| scope.spawn(prepare).join().unwrap());
    let [mut direct, mut world] = [(); 2].map(|()| cpu_world(&Mesh::new()));
    let ids =
        [direct.add_mesh(&frames[1]), direct.add_frames(&frames), direct.add_heights(&heights)];
    assert_eq!(prepared.each_ref().map(|mesh| world.add_prepared(mesh)), ids);
    assert!(world.save() == direct.save());

    let again = world.add_prepared(&prepared[1]).unwrap();
    world.add(Entity::new(Kind::Map, again, Vec3::ZERO).hull(hullcast::Hull::Frame(1))).unwrap();
    let hit = world.trace(Trace::ray([1.0, 2.0, 16.0], [1.0, 2.0, 0.0])).unwrap().hit.unwrap();
    assert_eq!(hit.distance, 12.0);
    let refusal = world.add_prepared(&PreparedMesh::from_heights(&heights, Up::Y)).unwrap_err();
    assert!(refusal.to_string().contains("other settings"), "{refusal}");
}
