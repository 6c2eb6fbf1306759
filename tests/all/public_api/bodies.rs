//! Physics bodies.

use std::fmt::Display;
use std::hash::Hash;

use hullcast::glam::Vec3;
use hullcast::{
    ContactQuery, ContactResult, Convex, ConvexId, Entity, EntityId, EventKind, Events, Filter,
    Hull, Manifold, ManifoldPoint, Mesh, Shape, Trace,
};

use super::{implements, world};

tests![each_shape_meets_the_floor];

implements!([Clone + PartialEq]: Convex, Manifold);
implements!([Clone + PartialEq + Default]: ContactResult);
implements!([Copy + PartialEq]: ManifoldPoint, Shape);
implements!([Copy + PartialEq + Default]: ContactQuery);
implements!([Copy + Ord + Hash + Display]: ConvexId);

fn each_shape_meets_the_floor() {
    let mut world = world();
    let cube = Mesh::cuboid([-8.0; 3], [8.0; 3]).unwrap();
    let convex: Convex = Convex::from_mesh(&cube).unwrap();
    assert_eq!(Convex::from_points(cube.triangles().concat()), Ok(convex.clone()));
    assert_eq!(convex.to_mesh().triangles().len(), 12);
    let stored: ConvexId = world.add_convex(&convex).unwrap();

    assert_eq!(Shape::sphere(8.0), Shape::Sphere { radius: 8.0_f32 });
    assert_eq!(Shape::capsule(6.0, 2.0), Shape::Capsule { radius: 6.0_f32, half_length: 2.0_f32 });
    assert_eq!(Shape::cuboid([8.0; 3]), Shape::Cuboid { half_sizes: Vec3::splat(8.0) });
    for (shape, corners) in [
        (Shape::sphere(8.0), 1),
        (Shape::capsule(6.0, 2.0), 1),
        (Shape::cuboid([8.0; 3]), 4),
        (Shape::Convex(stored), 4),
    ] {
        let body = Entity::at([100.0, 0.0, 7.0]).shape(shape).events(Events::FRICTION);
        assert_eq!((body.shape, body.hull), (Some(shape), Hull::Shape));
        let id = world.add(body).unwrap();

        let mut found: ContactResult = world.contacts(ContactQuery::new().margin(0.5_f32)).unwrap();
        let [manifold]: &[Manifold; 1] = found.manifolds[..].try_into().unwrap();
        assert_eq!((manifold.a, manifold.b, manifold.normal), (id, None::<EntityId>, Vec3::Z));
        let points: &[ManifoldPoint] = manifold.points();
        let mut ids: Vec<u32> = points.iter().map(|point| point.id).collect();
        ids.sort_unstable();
        ids.dedup();
        assert_eq!(ids.len(), corners);
        let (position, depths): (Vec3, [f32; 2]) =
            (points[0].position, [points[0].depth, manifold.depth()]);
        assert!((position.z + 0.5).abs() < 1e-3 && depths.iter().all(|at| (at - 1.0).abs() < 1e-3));
        assert_eq!((found.events[0].kind, found.events[0].receiver), (EventKind::Friction, id));

        let aloft = ContactQuery::new().filter(Filter::new().ignore_level());
        world.contacts_into(aloft, &mut found).unwrap();
        assert_eq!(found, ContactResult::default());

        let drop = Trace::shape(id, [100.0, 0.0, 50.0], [100.0, 0.0, 0.0]);
        assert!((world.trace(drop).unwrap().hit.unwrap().distance - 42.0).abs() < 1e-3);
        world.remove(id).unwrap();
    }
    assert_eq!(world.remove_convex(stored), Ok(()));
}
