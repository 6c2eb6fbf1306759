//! Worlds, and what they hold.

use std::fmt::Display;
use std::hash::Hash;
use std::time::Duration;

use hullcast::glam::{Quat, Vec3};
use hullcast::{
    Adapter, AdapterKind, Backend, BackendInfo, Entity, EntityId, Error, Events, Exactness,
    GpuProfile, Heights, Hull, Kind, Mesh, MeshId, Operations, Orientation, PreparedMesh, Settings,
    Shape, Trace, Up, World, adapters, lines,
};

use super::{floor, implements, world};

tests![
    settings_have_their_defaults,
    meshes_are_built_and_shared,
    entities_are_added_changed_and_removed,
    events_are_a_set_with_the_bits_of_the_shaders,
    hulls_are_drawn_as_lines,
    a_gpu_is_described_and_profiled,
];

implements!([Sized]: World);
implements!([Clone + PartialEq]: Adapter, BackendInfo, Heights);
implements!([Clone + PartialEq + Default]: Mesh, Settings);
implements!([Copy + PartialEq]: Entity, Orientation);
implements!([Copy + PartialEq + Default]: Hull);
implements!([Copy + Eq]: Up);
implements!([Copy + Eq + Default]: Backend, Events, GpuProfile, Kind);
implements!([Copy + Eq + Display]: AdapterKind, Backend, Exactness);
implements!([Copy + Ord + Hash + Display]: EntityId, MeshId);

fn settings_have_their_defaults() {
    let usual = Settings::default();
    let Settings { backend, adapter, threads, narrow, fat, push_out, max_collisions, .. } = usual;
    assert_eq!((backend, adapter, threads), (Backend::Auto, 0_usize, 0_usize));
    assert_eq!((push_out, max_collisions, usual.up()), (1.0_f32, 3_u32, Up::Z));
    assert_eq!(narrow, [Vec3::splat(-16.0), Vec3::splat(16.0)]);
    assert_eq!(fat, [Vec3::new(-32.0, -32.0, -16.0), Vec3::splat(32.0)]);
    assert_eq!(usual.with_up(Up::Y).fat[0], Vec3::new(-32.0, -16.0, -32.0));

    let mut settings = Settings::y_up_metres();
    assert_eq!((settings.up().vector(), settings.narrow[1]), (Vec3::Y, Vec3::splat(0.5)));
    (settings.backend, settings.threads) = (Backend::Cpu, 3);
    let info: BackendInfo = World::with_settings(&Mesh::new(), settings).unwrap().backend_for(1);
    assert_eq!((info.backend, info.threads), (Backend::Cpu, 3_usize));
    assert_eq!((info.adapter, info.fallback), (None::<Adapter>, None::<String>));
    assert_eq!(World::new(&floor()).unwrap().backend_for(1).backend, Backend::Cpu);

    let all = Operations::TRACES | Operations::MOVES | Operations::WALKS | Operations::ROTATIONS;
    let for_crowds = Operations::SCANS | Operations::PROBES | Operations::STEERING;
    assert_eq!(all | for_crowds | Operations::DRIVES | Operations::CONTACTS, Operations::all());
    assert_eq!(World::new(&floor()).unwrap().warm_up(Operations::WALKS), Ok(()));

    let names = [Backend::Auto, Backend::Cpu, Backend::Gpu, Backend::Rt].map(|one| one.to_string());
    assert_eq!(names, ["auto", "cpu", "gpu", "rt"]);
}

fn meshes_are_built_and_shared() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::Y];
    let quad: Mesh = Mesh::quad(corners).unwrap();
    let triangles: &[[Vec3; 3]] = quad.triangles();
    assert_eq!(Mesh::from_indexed(&corners, &[[0_u32, 1, 2], [0, 2, 3]]), Ok(quad.clone()));
    assert_eq!(Mesh::from_triangles(triangles.iter().copied()), Ok(quad.clone()));
    let heights: Heights = Heights::new(&[[0.0_f32; 2]; 2], 1.0_f32).unwrap();
    assert_eq!(heights.to_mesh(Up::Z), Ok(quad.clone()));
    assert_eq!(Heights::on_grid(&[[0.0; 2]; 2], [1.0_f32; 2], [0.0_f32; 2]), Ok(heights.clone()));

    let mut level = quad.clone().passable();
    level.append(&Mesh::cuboid([0.0, 0.0, -9.0], [1.0, 1.0, -8.0]).unwrap()).unwrap();
    let mut world = World::with_settings(&level, Settings::on(Backend::Cpu)).unwrap();
    let hit = world.trace(Trace::ray([0.5, 0.25, 1.0], [0.5, 0.25, -9.0])).unwrap().hit.unwrap();
    assert_eq!(hit.contact.point.z, -8.0);

    let prepared: [PreparedMesh; 3] = [
        PreparedMesh::new(&quad),
        PreparedMesh::from_frames(std::slice::from_ref(&quad)).unwrap(),
        PreparedMesh::from_heights(&heights, Up::Z),
    ];
    assert!(prepared.iter().all(|mesh| world.add_prepared(mesh).is_ok()));
    let ids: [Result<MeshId, Error>; 3] =
        [world.add_mesh(&quad), world.add_frames(&[quad, level]), world.add_heights(&heights)];
    assert_eq!(ids.map(|id| world.remove_mesh(id?)), [Ok(()), Ok(()), Ok(())]);
}

fn entities_are_added_changed_and_removed() {
    let mut world = world();
    let mesh = world.add_frames(&[floor(), floor()]).unwrap();
    for (kind, hull, push) in [
        (Kind::Model, Hull::Narrow, 0.0_f32),
        (Kind::Sprite, Hull::Narrow, 0.0),
        (Kind::Map, Hull::Mesh, Entity::HIGHEST_PUSH),
        (Kind::Terrain, Hull::Mesh, Entity::HIGHEST_PUSH),
    ] {
        let entity = Entity::new(kind, mesh, Vec3::X);
        assert_eq!((entity.kind, entity.hull, entity.push), (kind, hull, push));
    }
    assert_eq!(Hull::custom([0.0; 3], Vec3::ONE), Hull::Custom { min: Vec3::ZERO, max: Vec3::ONE });

    let id: EntityId = world.add(Entity::at([0.0; 3]).hull(Hull::Fat)).unwrap();
    let changed = (Entity::new(Kind::Model, Some(mesh), [0.0; 3]).position([1.0, 2.0, 3.0]))
        .angles([90.0, 0.0, 0.0])
        .hull(Hull::Frame(1_usize))
        .scale([2.0; 3])
        .polygon()
        .passable()
        .push(4.0)
        .group(5)
        .trigger_range(6.0)
        .events(Events::BLOCK | Events::TRIGGER);
    world.set(id, changed).unwrap();
    let got: Entity = world.entity(id).unwrap();
    assert_eq!((got.position, got.scale), (Vec3::new(1.0, 2.0, 3.0), Vec3::splat(2.0)));
    assert_eq!(got.orientation, Orientation::Angles([90.0_f32, 0.0, 0.0]));
    assert_eq!((got.hull, got.mesh, got.shape), (Hull::Frame(1), Some(mesh), None::<Shape>));
    assert_eq!((got.polygon, got.passable, got.group), (true, true, 5_u8));
    assert_eq!((got.push, got.trigger_range), (4.0_f32, 6.0_f32));
    assert_eq!(got.events, Events::BLOCK | Events::TRIGGER);

    let turn: Quat = got.orientation.to_quat(Up::Z);
    assert!((turn * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
    assert_eq!(got.orientation(turn).orientation, Orientation::Quaternion(turn));
    assert_eq!((id.index(), id.to_bits(), world.entity_count()), (0_usize, 0_u64, 1_usize));
    assert_eq!((world.remove(id), world.entity_count()), (Ok(()), 0));
}

/// The bitflags crate supplies the other methods.
fn events_are_a_set_with_the_bits_of_the_shaders() {
    let kinds = ["BLOCK", "ENTITY", "IMPACT", "PUSH", "TRIGGER", "FRICTION"];
    for (name, bit) in kinds.into_iter().zip(8..) {
        let one: Events = Events::from_name(name).unwrap();
        assert!(one.bits() == 1_u32 << bit && Events::all().contains(one));
    }
    assert_eq!(Events::default(), Events::empty());
}

fn hulls_are_drawn_as_lines() {
    let mut world = world();
    let id = world.add(Entity::at([0.0; 3])).unwrap();
    let grown = |ends: Vec<Vec3>| ends.into_iter().map(|end| end * 16.0).collect::<Vec<_>>();
    assert_eq!(lines::of_box(&world, id), Ok(grown(lines::unit_box())));
    assert_eq!(lines::of_ellipsoid(&world, id), Ok(grown(lines::unit_sphere())));
    let hit = world.trace(Trace::ray([99.0, 0.0, 8.0], [99.0, 0.0, -8.0])).unwrap().hit.unwrap();
    let ends: Vec<Vec3> = lines::of_contact(&hit.contact, 2.0_f32);
    assert_eq!(ends[..2], [Vec3::new(99.0, 0.0, 0.0), Vec3::new(99.0, 0.0, 2.0)]);
}

fn a_gpu_is_described_and_profiled() {
    use AdapterKind::{Discrete, Integrated, Other, Software};
    let all: Vec<Adapter> = adapters();
    let Adapter { name, kind, api, driver, max_buffer_size, has_ray_queries, .. } = all[0].clone();
    let [name, api, _]: [String; 3] = [name, api, driver];
    assert!(!name.is_empty() && !api.is_empty() && max_buffer_size >= 128_u64 << 20);
    assert!([Discrete, Integrated, Other, Software].is_sorted() && kind <= Software);
    assert!(matches!(all[0].self_test(), Ok(Exactness::NoContraction | Exactness::Fences)));
    assert_eq!(World::with_settings(&floor(), Settings::on(Backend::Rt)).is_ok(), has_ray_queries);

    let mut world = World::with_settings(&floor(), Settings::on(Backend::Gpu)).unwrap();
    assert_eq!(world.warm_up(Operations::TRACES), Ok(()));
    assert_eq!(world.backend_for(1).adapter.as_ref(), all.first());
    let (traced, profile): (_, Option<GpuProfile>) =
        world.profile(|world: &mut World| world.trace(Trace::ray(Vec3::Z, Vec3::NEG_Z)));
    assert_eq!(traced.unwrap().hit.unwrap().distance, 1.0);
    let GpuProfile { upload, kernels, readback, dispatches, bytes_up, bytes_down, .. } =
        profile.unwrap();
    assert!(upload + kernels.unwrap_or(Duration::ZERO) + readback > Duration::ZERO);
    assert!(dispatches > 0_usize && bytes_up.min(bytes_down) >= 48_u64);
}
