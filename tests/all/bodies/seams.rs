//! Many triangles act as the surface that they make up.

use std::collections::BTreeSet;

use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::{Convex, Entity, Heights, Kind, Manifold, Mesh, Shape, Trace, World};

use super::draws::{Body, FORMS, manifolds, wide};
use crate::scenes::{
    Dice, assert_near, at_each_site, cpu_world, floor, ground, mapped, quad, with_floor,
};

tests![
    a_flat_floor_gives_one_manifold_with_its_normal,
    a_floor_of_many_entities_gives_only_its_normal,
    a_ball_on_a_rug_touches_the_rug_and_the_floor,
    a_resting_shape_slides_over_a_flat_floor,
    a_ball_just_short_of_the_end_of_a_long_edge_has_its_true_depth,
    a_tip_that_drops_on_a_seam_meets_the_floor,
    a_box_keeps_its_corners_and_their_ids_as_it_slides_over_tiles,
    equal_boxes_in_a_stack_keep_their_ids_as_they_jitter,
    a_corner_of_a_room_gives_a_manifold_for_each_side,
    a_box_against_a_step_is_pushed_back_and_not_up,
    a_box_over_a_ledge_rests_on_the_part_that_is_there,
    a_box_on_a_low_ridge_keeps_both_points_that_bear_it,
    the_rim_of_a_sheet_does_not_lift_a_tall_box,
    a_capsule_that_is_deep_in_small_tiles_is_pushed_up,
    no_side_of_a_tight_cage_is_left_out,
    following_the_manifolds_frees_a_body_from_rough_ground,
];

const HALF: f32 = 120.0;

/// Of side 2 × [`HALF`] around the origin, with its top at zero.
fn flat_floor(dice: &mut Dice) -> Mesh {
    let cuts = |dice: &mut Dice| {
        let mut cuts: Vec<_> =
            (0..dice.random.u32(1..14)).map(|_| dice.between(-60.0, 60.0)).collect();
        cuts.extend([-HALF, HALF]);
        cuts.sort_by(f32::total_cmp);
        cuts
    };
    let (style, rows, shared) = (dice.random.u32(..3), cuts(dice), cuts(dice));
    let mut floor = Mesh::new();
    for y in rows.windows(2) {
        // Other cuts in each row make T-junctions.
        for x in if style == 0 { shared.clone() } else { cuts(dice) }.windows(2) {
            let corners = [[x[0], y[0]], [x[1], y[0]], [x[1], y[1]], [x[0], y[1]]];
            let part = match style {
                2 => Mesh::cuboid([x[0], y[0], -40.0], [x[1], y[1], 0.0]),
                _ => Mesh::from_triangles(quad(corners.map(|[x, y]| vec3(x, y, 0.0)))),
            };
            floor.append(&part.unwrap()).unwrap();
        }
    }
    floor
}

/// A world with a flat floor through the site's centre, and a body at this depth in it.
fn on_flat_floor(dice: &mut Dice, slant: Quat, depth: f32) -> (World, Body) {
    let (site, up) = (dice.site, slant * Vec3::Z);
    let floor = mapped(&flat_floor(dice), |at| site.centre + slant * at * site.unit);
    let (form, over) = (FORMS[dice.random.usize(..4)], dice.point(30.0));
    let mut body = dice.body(form, over);
    let height = -body.reach(-wide(up)) - wide(site.centre).dot(wide(up));
    body.position -= up * (height as f32 + depth);
    (cpu_world(&floor), body)
}

fn a_flat_floor_gives_one_manifold_with_its_normal() {
    at_each_site(200, |dice| {
        // Far out, rounding leaves a slanted floor of small tiles less than flat.
        let is_slanted = dice.site.centre.length() < 10.0 && dice.one_in(2);
        let slant = if is_slanted { dice.rotation() } else { Quat::IDENTITY };
        let depth = if dice.one_in(4) { -dice.length(0.01, 1.0) } else { dice.length(0.01, 3.0) };
        let (mut world, body) = on_flat_floor(dice, slant, depth);
        body.add_to(&mut world);
        let margin = if depth < 0.0 || dice.one_in(2) { 2.0 * dice.site.unit } else { 0.0 };
        let found = manifolds(&world, margin);
        let [one] = &found[..] else { panic!("{body:?} at {depth}: {found:#?}") };
        assert!(one.normal.distance(slant * Vec3::Z) < 0.002, "{body:?} at {depth}: {one:?}");
        let tolerance = 8.0 * dice.step() + if is_slanted { 0.01 * dice.site.unit } else { 0.0 };
        assert!((one.depth() - depth).abs() <= tolerance, "{body:?} at {depth}: {one:?}");
    });
}

/// Four quarters, each a block, a chunk of terrain or a part of the level.
fn a_floor_of_many_entities_gives_only_its_normal() {
    at_each_site(100, |dice| {
        let (centre, side) = (dice.site.centre, 128.0 * dice.site.unit);
        let block = Mesh::cuboid([0.0, 0.0, -0.25 * side], [side, side, 0.0]).unwrap();
        let mut corners = [[0.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [-1.0, -1.0]]
            .map(|[x, y]| centre + vec3(x, y, 0.0) * side);
        dice.random.shuffle(&mut corners);
        let mut world = cpu_world(&mapped(&block, |at| at + corners[0]));
        let meshes = [
            (Kind::Map, world.add_mesh(&block).unwrap()),
            (
                Kind::Terrain,
                world.add_heights(&Heights::new(&[[0.0; 5]; 5], side / 4.0).unwrap()).unwrap(),
            ),
        ];
        for &corner in &corners[1..] {
            let (kind, mesh) = meshes[dice.random.usize(..2)];
            world.add(Entity::new(kind, mesh, corner)).unwrap();
        }
        let (form, over, depth) =
            (FORMS[dice.random.usize(..4)], dice.point(15.0), dice.length(0.2, 2.0));
        let mut body = dice.body(form, over);
        body.position.z += body.reach(-wide(Vec3::Z)) as f32 + centre.z - depth;
        body.add_to(&mut world);
        let found = manifolds(&world, dice.random.choice([0.0, dice.site.unit]).unwrap());
        assert!(
            found.iter().all(|one| one.normal.distance(Vec3::Z) < 0.002),
            "{body:?}: {found:#?}"
        );
        let deepest = found.iter().map(Manifold::depth).fold(f32::MIN, f32::max);
        assert!((deepest - depth).abs() <= 8.0 * dice.step(), "{body:?} at {depth}: {found:#?}");
    });
}

fn a_ball_on_a_rug_touches_the_rug_and_the_floor() {
    let mut world = cpu_world(&floor());
    let mesh =
        world.add_mesh(&Mesh::cuboid([-50.0, -50.0, 0.0], [50.0, 50.0, 0.25]).unwrap()).unwrap();
    let rug = world.add(Entity::new(Kind::Map, mesh, [0.0; 3])).unwrap();
    world.add(Entity::at([3.0, 9.0, 9.5]).shape(Shape::sphere(10.0))).unwrap();
    let found: Vec<_> =
        manifolds(&world, 0.0).iter().map(|one| (one.b, one.normal, one.depth())).collect();
    assert_eq!(found, [(None, Vec3::Z, 0.5), (Some(rug), Vec3::Z, 0.75)]);
}

fn a_resting_shape_slides_over_a_flat_floor() {
    at_each_site(100, |dice| {
        let (mut world, body) = on_flat_floor(dice, Quat::IDENTITY, 0.0);
        let (id, from) = (body.add_to(&mut world), body.position);
        let along = dice.displacement(5.0, 50.0).with_z(0.0);
        assert_eq!(
            world.trace(Trace::shape(id, from, from + along)).unwrap().hit,
            None,
            "{body:?}"
        );

        let lift = Vec3::Z * dice.length(5.0, 50.0);
        let (start, end) = (from + along + lift, from - along - lift);
        let hit = world.trace(Trace::shape(id, start, end)).unwrap().hit.unwrap();
        let height = (start + (end - start).normalize() * hit.distance).z - from.z;
        assert!(height.abs() <= 8.0 * dice.step(), "{body:?}: {hit:?} is {height} off");
        assert_eq!(hit.contact.normal, Vec3::Z, "{body:?}");
    });
}

fn a_ball_just_short_of_the_end_of_a_long_edge_has_its_true_depth() {
    let fin = [[0.0, 0.0, -40.0], [0.0, 0.0, 0.0], [900.0, 0.0, 0.0]];
    let mut world = cpu_world(&Mesh::from_triangles([fin]).unwrap());
    let ball = Entity::at([0.0; 3]).shape(Shape::sphere(16.0));
    let id = world.add(ball).unwrap();
    for step in 0..100 {
        world.set(id, ball.position([1e-4 * step as f32, 0.0, 15.5])).unwrap();
        assert!((only(&world).depth() - 0.5).abs() < 1e-4, "{:?}", only(&world));
    }
}

fn a_tip_that_drops_on_a_seam_meets_the_floor() {
    let mut world = cpu_world(&ground(&[[0.0; 3]; 3], 50.0));
    let spike = [[0.0, 0.0, -20.0], [5.0, 0.0, 9.0], [-3.0, 4.0, 9.0], [-3.0, -4.0, 9.0]];
    let shape = Shape::Convex(world.add_convex(&Convex::from_points(spike).unwrap()).unwrap());
    let id = world.add(Entity::at([0.0, 0.0, 99.0]).shape(shape)).unwrap();
    for (spot, drift) in [([50.0, 50.0], 0.0), ([20.0, 20.0], 0.0), ([50.0, 20.0], 30.0)] {
        let (resting, up) = (vec3(spot[0], spot[1], 20.0), vec3(drift, 0.0, 10.0));
        let hit = world.trace(Trace::shape(id, resting + up, resting - up)).unwrap().hit.unwrap();
        assert_eq!(hit.contact.normal, Vec3::Z, "{spot:?}");
        assert_near(hit.contact.point, resting.with_z(0.0));
    }
}

fn only(world: &World) -> Manifold {
    let found = manifolds(world, 0.0);
    let [one] = &found[..] else { panic!("{found:#?}") };
    one.clone()
}

fn ids(manifold: &Manifold) -> BTreeSet<u32> {
    manifold.points().iter().map(|point| point.id).collect()
}

#[track_caller]
fn assert_points(manifold: &Manifold, want: &[Vec3]) {
    assert_eq!(manifold.points().len(), want.len(), "{manifold:?}");
    for &want in want {
        let is_there = manifold.points().iter().any(|got| got.position.distance(want) < 0.002);
        assert!(is_there, "{want} is not in {manifold:?}");
    }
}

fn a_box_keeps_its_corners_and_their_ids_as_it_slides_over_tiles() {
    let mut world = cpu_world(&Mesh::new());
    let tiles = world.add_heights(&Heights::new(&[[0.0; 60]; 60], 7.0).unwrap()).unwrap();
    let terrain = world.add(Entity::new(Kind::Terrain, tiles, [0.0; 3])).unwrap();
    let crate_ = Entity::at([0.0; 3]).shape(Shape::cuboid([20.0, 15.0, 10.0]));
    let (id, mut all_ids) = (world.add(crate_).unwrap(), BTreeSet::new());
    for step in 0..200 {
        let (at, pan) = (vec3(100.0 + 0.7 * step as f32, 105.0, 9.5), 1.5 * step as f32);
        world.set(id, crate_.position(at).angles([pan, 0.0, 0.0])).unwrap();
        let manifold = only(&world);
        assert_eq!((manifold.a, manifold.b, manifold.normal), (id, Some(terrain), Vec3::Z));
        let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, y]| {
            at + Quat::from_rotation_z(pan.to_radians()) * vec3(20.0 * x, 15.0 * y, -9.75)
        });
        assert_points(&manifold, &corners);
        all_ids.extend(ids(&manifold));
    }
    assert_eq!(all_ids.len(), 4);
}

fn equal_boxes_in_a_stack_keep_their_ids_as_they_jitter() {
    let mut dice = Dice::new(0, crate::scenes::HOME);
    for offset in [vec3(0.0, 0.0, 31.9), vec3(5.0, 0.0, 31.9), vec3(5.0, -3.0, 31.9)] {
        let mut world = cpu_world(&Mesh::new());
        let cube = Entity::at([0.0; 3]).shape(Shape::cuboid([16.0; 3]));
        world.add(cube).unwrap();
        let (top, mut all_ids) = (world.add(cube).unwrap(), BTreeSet::new());
        for _ in 0..100 {
            let jittered = cube.position(offset + dice.direction() * 0.005);
            world.set(top, jittered.angles(dice.direction() * 0.02)).unwrap();
            let manifold = only(&world);
            assert_near(manifold.normal, Vec3::NEG_Z);
            assert_eq!(manifold.points().len(), 4);
            all_ids.extend(ids(&manifold));
        }
        assert_eq!(all_ids.len(), 4, "at {offset}");
    }
}

fn a_corner_of_a_room_gives_a_manifold_for_each_side() {
    at_each_site(40, |dice| {
        let site = dice.site;
        let mut room = Mesh::new();
        for turns in 0..3 {
            let tiles = ground(&[[0.0; 9]; 9], 11.0 * site.unit);
            let side = |at: Vec3| Vec3::from_array([0, 1, 2].map(|axis| at[(axis + turns) % 3]));
            room.append(&mapped(&tiles, |at| site.centre + side(at))).unwrap();
        }
        let form = FORMS[dice.random.usize(..4)];
        let mut body = dice.body(form, site.centre);
        let depths = Vec3::from_array([(); 3].map(|()| dice.length(0.2, 0.5)));
        let out = Vec3::AXES
            .map(|axis| (body.reach(-wide(axis)) + wide(site.centre).dot(wide(axis))) as f32);
        body.position += Vec3::from_array(out) - depths;
        let mut world = cpu_world(&room);
        body.add_to(&mut world);
        let found = manifolds(&world, 0.0);
        assert_eq!(found.len(), 3, "{body:?}: {found:#?}");
        for axis in Vec3::AXES {
            let side = found.iter().find(|one| one.normal.distance(axis) < 0.002);
            let depth = side.unwrap_or_else(|| panic!("{body:?}: {found:#?}")).depth();
            assert!(depth > -8.0 * dice.step() && depth <= depths.dot(axis) + 8.0 * dice.step());
        }
    });
}

fn a_box_against_a_step_is_pushed_back_and_not_up() {
    let mut world = cpu_world(&with_floor(&[([0.0, -99.0, 0.0], [99.0, 99.0, 8.0])]));
    world.add(Entity::at([-15.9, 0.0, 15.7]).shape(Shape::cuboid([16.0; 3]))).unwrap();
    let found = manifolds(&world, 0.0);
    let summary: Vec<_> =
        found.iter().map(|one| (one.normal, (one.depth() * 100.0).round())).collect();
    assert_eq!(summary, [(Vec3::Z, 30.0), (Vec3::NEG_X, 10.0)]);
    let corners = [[-16.0, 0.0], [16.0, 0.0], [-16.0, 8.0], [16.0, 8.0]];
    assert_points(&found[1], &corners.map(|[y, z]| vec3(0.05, y, z)));
}

fn a_box_over_a_ledge_rests_on_the_part_that_is_there() {
    let mut world = cpu_world(&floor());
    world.add(Entity::at([1006.0, 0.0, 15.8]).shape(Shape::cuboid([16.0; 3]))).unwrap();
    let corners = [[990.0, -16.0], [990.0, 16.0], [1000.0, -16.0], [1000.0, 16.0]];
    assert_points(&only(&world), &corners.map(|[x, y]| vec3(x, y, -0.1)));
}

fn a_box_on_a_low_ridge_keeps_both_points_that_bear_it() {
    let mut world = cpu_world(&ground(&[[-1.0, 0.0, -1.0]; 2], 100.0));
    world.add(Entity::at([100.0, 50.0, 15.99]).shape(Shape::cuboid([16.0; 3]))).unwrap();
    let found = manifolds(&world, 2.0);
    let points = found.iter().flat_map(|one| one.points());
    let bearing = points.filter(|point| point.depth > 0.0).map(|point| point.position.y as i32);
    assert_eq!(bearing.collect::<BTreeSet<_>>(), [34, 66].into(), "{found:?}");
}

fn the_rim_of_a_sheet_does_not_lift_a_tall_box() {
    let mut world = cpu_world(&ground(&[[0.0; 3]; 3], 50.0));
    let corner_first =
        Entity::at([50.0, 0.1 - 16.0 * 2.0_f32.sqrt(), 0.0]).angles([45.0, 0.0, 0.0]);
    world.add(corner_first.shape(Shape::cuboid([16.0; 3]))).unwrap();
    let found = manifolds(&world, 0.0);
    assert!(!found.is_empty());
    assert!(found.iter().all(|one| one.normal.y < -0.7 && one.depth() < 0.11), "{found:?}");
}

fn a_capsule_that_is_deep_in_small_tiles_is_pushed_up() {
    let mut world = cpu_world(&ground(&[[0.0; 30]; 30], 3.0));
    world.add(Entity::at([40.0, 41.0, 22.0]).shape(Shape::capsule(10.0, 30.0))).unwrap();
    let manifold = only(&world);
    assert_eq!((manifold.normal, manifold.depth()), (Vec3::Z, 18.0));
}

fn no_side_of_a_tight_cage_is_left_out() {
    let mut dice = Dice::new(0, crate::scenes::HOME);
    let normals = [(); 300].map(|()| dice.direction());
    let bars = normals.map(|normal| {
        let (a, b) = normal.any_orthonormal_pair();
        [a, b - a, -b - a].map(|corner| corner - normal * dice.between(19.0, 19.01))
    });
    let mut world = cpu_world(&Mesh::from_triangles(bars).unwrap());
    world.add(Entity::at([0.0; 3]).shape(Shape::sphere(20.0))).unwrap();
    let found = manifolds(&world, 0.0);
    assert!((8..=20).contains(&found.len()));
    for normal in normals {
        assert!(found.iter().any(|one| one.normal.dot(normal) > 0.48), "{normal}");
    }
}

/// No contact is missing if none is left once all are resolved.
fn following_the_manifolds_frees_a_body_from_rough_ground() {
    at_each_site(30, |dice| {
        let site = dice.site;
        let heights = [(); 12].map(|()| [(); 12].map(|()| dice.between(0.0, 9.0) * site.unit));
        let corner = site.centre - vec3(99.0, 99.0, 0.0) * site.unit;
        let level = mapped(&ground(&heights, 18.0 * site.unit), |at| at + corner);
        let form = FORMS[dice.random.usize(..4)];
        let mut body = dice.body(form, site.centre);
        body.position.z += body.reach(-wide(Vec3::Z)) as f32 + site.centre.z + 3.0 * site.unit;
        let mut world = cpu_world(&level);
        let id = body.add_to(&mut world);
        for _ in 0..60 {
            if let Some(deepest) =
                manifolds(&world, 0.0).iter().max_by(|a, b| a.depth().total_cmp(&b.depth()))
            {
                assert!(
                    deepest.normal.z > 0.0 && deepest.depth() < 12.0 * site.unit,
                    "{deepest:?}"
                );
                body.position += deepest.normal * deepest.depth().max(0.0);
                world.set(id, world.entity(id).unwrap().position(body.position)).unwrap();
            }
        }
        let (pose, shape) = (body.pose(), body.shape());
        for corners in level.triangles() {
            let [a, b, c] = corners.map(wide);
            let triangle = parry3d_f64::shape::Triangle::new(a, b, c);
            let met =
                parry3d_f64::query::contact(&pose, &*shape, &Default::default(), &triangle, 0.0);
            let depth = met.unwrap().map_or(0.0, |met| -met.dist as f32);
            assert!(depth <= 0.05 * site.unit + 16.0 * dice.step(), "{body:?} is {depth} deep");
        }
    });
}
