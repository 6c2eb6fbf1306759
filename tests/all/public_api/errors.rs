//! Bad input can be told apart by its subject and its fault.

use std::fmt::{Debug, Display};

use hullcast::glam::{Quat, Vec3};
use hullcast::{
    Backend, ContactQuery, Convex, Entity, Error, Fault, Heights, Hull, Kind, Mesh, Move, Rotate,
    Settings, Subject, Trace, Walk, World,
};

use super::{floor, implements, world};

tests![bad_geometry_names_its_fault, bad_entities_and_requests_name_their_fault];

implements!([Clone + PartialEq + std::error::Error]: Error);
implements!([Copy + PartialEq + std::error::Error]: Fault);
implements!([Copy + Eq + Display]: Subject);

#[track_caller]
pub fn flaw<T: Debug>(result: Result<T, Error>) -> (Subject, Fault) {
    match result {
        Err(Error::Input { subject, fault, .. }) => (subject, fault),
        other => panic!("{other:?}"),
    }
}

fn bad_geometry_names_its_fault() {
    let mut settings = Settings::on(Backend::Gpu);
    settings.adapter = usize::MAX;
    let unavailable = World::with_settings(&floor(), settings.clone()).unwrap_err();
    assert!(matches!(unavailable, Error::Unavailable(reason) if reason.contains("adapter")));
    assert_eq!(Error::Gpu("it is lost".to_owned()).to_string(), "the GPU failed: it is lost");
    settings.push_out = 5.0;
    assert!(matches!(
        flaw(World::with_settings(&floor(), settings)),
        (
            Subject::Settings,
            Fault::OutOfRange { what: "push_out", value: 5.0_f32, low: 0.1, high: 4.0, .. }
        )
    ));
    assert!(matches!(
        flaw(Mesh::from_indexed(&[Vec3::ZERO], &[[0, 0, 7]])),
        (Subject::Triangle(0_usize), Fault::NoSuchVertex { index: 7_u32, count: 1_usize, .. })
    ));
    assert!(matches!(
        flaw(world().add_frames(&[])),
        (Subject::Mesh, Fault::NoSuchFrame { frame: 0_usize, count: 0_usize, .. })
    ));
    assert_eq!(flaw(Mesh::cuboid(Vec3::ONE, Vec3::ZERO)), (Subject::Mesh, Fault::InvertedBox));
    assert_eq!(flaw(Heights::new(&[[0.0]], 1.0)), (Subject::Mesh, Fault::NotAGrid));
    assert_eq!(flaw(Convex::from_points([Vec3::ZERO])), (Subject::Convex, Fault::FlatConvex));
    let ball = (0..400).map(|n| {
        let (angle, height) = (2.4 * n as f32, n as f32 / 200.0 - 1.0);
        (Vec3::new(angle.cos(), angle.sin(), 0.0) * (1.0 - height * height).sqrt()).with_z(height)
    });
    assert_eq!(flaw(Convex::from_points(ball)), (Subject::Convex, Fault::TooManyFaces));
}

fn bad_entities_and_requests_name_their_fault() {
    let mut world = world();
    let actor = Entity::at(Vec3::ZERO);
    for (entity, fault) in [
        (actor.orientation(Quat::from_array([0.0; 4])), Fault::ZeroQuaternion),
        (actor.scale([0.0; 3]), Fault::ZeroScale([0.0_f32; 3])),
        (actor.hull(Hull::Mesh), Fault::NoMesh),
        (actor.hull(Hull::Shape), Fault::NoShape),
    ] {
        assert_eq!(flaw(world.add(entity)), (Subject::Entity, fault));
    }

    let mesh = world.add_mesh(&floor()).unwrap();
    let convex = world.add_convex(&Convex::from_mesh(&floor()).unwrap()).unwrap();
    let (id, slab) = (world.add(actor).unwrap(), world.add(Entity::new(Kind::Map, mesh, Vec3::Z)));
    let slab = slab.unwrap();
    let flat = Fault::FlatHull([900.0_f32, 900.0, 4.0]);
    assert_eq!(flaw(world.walk(Walk::new(slab))), (Subject::Walk(0_usize), flat));
    let twice = (Subject::Move(1_usize), Fault::MovedTwice(0_usize));
    assert_eq!(flaw(world.move_batch(&[Move::new(id); 2])), twice);
    assert_eq!(flaw(world.remove_mesh(mesh)), (Subject::Mesh, Fault::InUse(1_usize)));
    assert_eq!(flaw(world.contacts(ContactQuery::new().margin(-1.0))).0, Subject::ContactQuery);

    world.remove(slab).and(world.remove_mesh(mesh)).and(world.remove_convex(convex)).unwrap();
    let (stale, ray) = (Fault::StaleEntity(slab), Trace::ray(Vec3::ZERO, Vec3::X));
    assert_eq!(flaw(world.rotate(Rotate::by(slab, Vec3::X))), (Subject::Rotation(0_usize), stale));
    assert_eq!(flaw(world.trace(ray.me(slab))), (Subject::Trace(0_usize), stale));
    assert_eq!(flaw(world.remove_mesh(mesh)).1, Fault::StaleMesh(mesh));
    assert_eq!(flaw(world.remove_convex(convex)).1, Fault::StaleConvex(convex));
}
