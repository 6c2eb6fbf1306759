//! Which hull meets which, and where hulls come from.

use hullcast::glam::{Vec3, vec3};
use hullcast::{Entity, Filter, Hull, Kind, Mesh, Move, Rotate, Trace, Walk, World};

use crate::scenes::{assert_near, cpu_world};

tests![
    every_cell_of_the_table_holds_for_sweeps,
    every_cell_of_the_table_holds_for_rotations,
    without_a_mesh_the_polygons_are_the_faces_of_the_box,
    a_hull_from_the_mesh_is_scaled_and_mirrored,
    a_hull_comes_from_any_frame_but_frame_zero_is_hit,
    each_kind_has_its_defaults,
];

/// The columns of the table. `None` is the level.
const THINGS: [(Option<Kind>, bool); 7] = [
    (Some(Kind::Model), false),
    (Some(Kind::Sprite), false),
    (Some(Kind::Model), true),
    (Some(Kind::Sprite), true),
    (Some(Kind::Map), false),
    (Some(Kind::Terrain), false),
    (None, false),
];

fn is_a_box((kind, polygon): (Option<Kind>, bool)) -> bool {
    matches!(kind, Some(Kind::Model | Kind::Sprite)) && !polygon
}

fn world_with((kind, polygon): (Option<Kind>, bool), mesh: &Mesh, hull: Hull) -> World {
    let Some(kind) = kind else { return cpu_world(mesh) };
    let mut world = cpu_world(&Mesh::new());
    let mut entity = Entity::new(kind, world.add_mesh(mesh).unwrap(), Vec3::ZERO).hull(hull);
    entity.polygon = polygon;
    world.add(entity).unwrap();
    world
}

/// A wall at 45 degrees to x, so that a sphere and a cube stop at different places.
fn every_cell_of_the_table_holds_for_sweeps() {
    let corners = [(-60.0, -60.0), (60.0, -60.0), (60.0, 60.0), (-60.0, 60.0)];
    let wall = Mesh::quad(corners.map(|(along, z)| [along, along, z])).unwrap();
    let (line_polygon, ellipsoid_polygon, box_box) = (200.0, 200.0 - 16.0 * 2f32.sqrt(), 104.0);
    for thing in THINGS {
        let mut world = world_with(thing, &wall, Hull::custom([-80.0; 3], [80.0; 3]));
        let (from, to) = (Vec3::X * -200.0, Vec3::X * 200.0);
        let me = world.add(Entity::at(from)).unwrap();
        let as_a_mover = if is_a_box(thing) { box_box } else { ellipsoid_polygon };
        let (plain, polygons) = (Filter::new(), Filter::new().use_polygons());
        let check =
            |got: f32, want: f32| assert!((got - want).abs() < 1e-3, "{thing:?}: {got} for {want}");

        for (trace, want) in [
            (Trace::ray(from, to).me(me), line_polygon),
            (Trace::ellipsoid(me, from, to), ellipsoid_polygon),
            (Trace::obb(me, from, to), as_a_mover),
            (Trace::obb(me, from, to).filter(polygons), ellipsoid_polygon),
        ] {
            check(world.trace(trace).unwrap().hit.unwrap().distance, want);
        }
        for (filter, want) in [(plain, as_a_mover), (polygons, ellipsoid_polygon)] {
            world.set(me, Entity::at(from)).unwrap();
            check(
                world
                    .move_entity(Move::new(me).absolute(to - from).filter(filter))
                    .unwrap()
                    .distance,
                want,
            );
            world.set(me, Entity::at(from)).unwrap();
            let walked = world.walk(Walk::new(me).absolute(to).filter(filter)).unwrap();
            assert_eq!(walked.contacts()[0].triangle.is_none(), want == box_box, "{thing:?}");
        }
    }
}

/// Panned by 45 degrees, the ellipsoid reaches 29 along x and the box 35.
fn every_cell_of_the_table_holds_for_rotations() {
    for thing in THINGS {
        for (distance, is_clear_of_ellipsoid) in [(25.0, false), (32.0, true)] {
            let (min, max) = ([distance, -99.0, -99.0], [99.0; 3]);
            let mut world =
                world_with(thing, &Mesh::cuboid(min, max).unwrap(), Hull::custom(min, max));
            let plank = Entity::at(Vec3::ZERO)
                .hull(Hull::custom([-10.0, -40.0, -10.0], [10.0, 40.0, 10.0]));
            let me = world.add(plank).unwrap();
            let mut turns = |filter| {
                world.rotate(Rotate::by(me, [45.0, 0.0, 0.0]).filter(filter)).unwrap().turned
            };
            if is_a_box(thing) {
                assert!(!turns(Filter::new()), "{thing:?}");
                assert_eq!(turns(Filter::new().use_polygons()), is_clear_of_ellipsoid, "{thing:?}");
            } else {
                assert_eq!(turns(Filter::new()), is_clear_of_ellipsoid, "{thing:?}");
            }
        }
    }
}

fn without_a_mesh_the_polygons_are_the_faces_of_the_box() {
    // The sphere passes the edge that the cube would catch.
    let by = Vec3::X * 200.0;
    for (entity, filter, want) in [
        (Entity::at(Vec3::ZERO), Filter::new(), 68.0),
        (Entity::at(Vec3::ZERO), Filter::new().use_polygons(), 200.0),
        (Entity::at(Vec3::ZERO).polygon(), Filter::new(), 200.0),
        (Entity::new(Kind::Map, None, Vec3::ZERO), Filter::new(), 200.0),
    ] {
        let mut world = cpu_world(&Mesh::new());
        let other = world.add(entity).unwrap();
        let me = world.add(Entity::at([-100.0, 30.0, 30.0])).unwrap();
        let result = world.move_entity(Move::new(me).absolute(by).filter(filter)).unwrap();
        assert!((result.distance - want).abs() < 1e-3, "{result:?}");

        world.set(me, Entity::at([-100.0, 0.0, 0.0])).unwrap();
        let head_on = world.move_entity(Move::new(me).absolute(by).filter(filter)).unwrap();
        assert_near(head_on.position, [-32.0, 0.0, 0.0]);
        assert_eq!(
            (head_on.contacts()[0].entity, head_on.contacts()[0].triangle),
            (Some(other), None)
        );
    }
}

/// The corners of the only box in the world, as the box of a point-like hull finds them.
fn corners_met(world: &mut World, middle: Vec3) -> [Vec3; 2] {
    let probe = world
        .add(Entity::at(Vec3::splat(900.0)).hull(Hull::custom([-1e-4; 3], [1e-4; 3])))
        .unwrap();
    let corners = [-1.0, 1.0].map(|side| {
        Vec3::from_array(std::array::from_fn(|axis| {
            let trace = Trace::obb(probe, middle + Vec3::AXES[axis] * side * 300.0, middle);
            world.trace(trace).unwrap().hit.unwrap().contact.point[axis]
        }))
    });
    world.remove(probe).unwrap();
    corners
}

fn a_hull_from_the_mesh_is_scaled_and_mirrored() {
    let mut world = cpu_world(&Mesh::new());
    let mesh = world.add_mesh(&Mesh::cuboid([10.0, -4.0, 0.0], [30.0, 8.0, 6.0]).unwrap()).unwrap();
    world
        .add(Entity::new(Kind::Model, mesh, Vec3::Z * 7.0).scale([-2.0, 3.0, 0.5]).hull(Hull::Mesh))
        .unwrap();
    let [min, max] = corners_met(&mut world, vec3(-40.0, 0.0, 8.0));
    assert_near(min, [-60.0, -12.0, 7.0]);
    assert_near(max, [-20.0, 24.0, 10.0]);
}

fn a_hull_comes_from_any_frame_but_frame_zero_is_hit() {
    let mut world = cpu_world(&Mesh::new());
    let frames =
        [10.0, 50.0, 20.0].map(|height| Mesh::cuboid([-5.0; 3], [5.0, 5.0, height]).unwrap());
    let dancer = Entity::new(Kind::Model, world.add_frames(&frames).unwrap(), Vec3::ZERO);
    let id = world.add(dancer).unwrap();
    for (hull, top) in
        [(Hull::Mesh, 10.0), (Hull::Frame(1), 50.0), (Hull::Frame(2), 20.0), (Hull::Fat, 32.0)]
    {
        world.set(id, dancer.hull(hull)).unwrap();
        assert!((corners_met(&mut world, Vec3::ZERO)[1].z - top).abs() < 1e-3);
        assert_eq!(
            world.trace(Trace::ray(Vec3::Z * 100.0, Vec3::ZERO)).unwrap().hit.unwrap().distance,
            90.0
        );
    }
}

fn each_kind_has_its_defaults() {
    let mesh = cpu_world(&Mesh::new()).add_mesh(&Mesh::new()).unwrap();
    for (kind, hull, push) in [
        (Kind::Model, Hull::Narrow, 0.0),
        (Kind::Sprite, Hull::Narrow, 0.0),
        (Kind::Map, Hull::Mesh, Entity::HIGHEST_PUSH),
        (Kind::Terrain, Hull::Mesh, Entity::HIGHEST_PUSH),
    ] {
        let entity = Entity::new(kind, mesh, Vec3::ZERO);
        assert_eq!((entity.hull, entity.push), (hull, push));
    }
}
