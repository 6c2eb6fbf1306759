//! Which pairs a query reports, in what order, and how bodies get on with the rest of a world.

use hullcast::glam::{Vec3, vec3};
use hullcast::{
    Backend, ContactQuery, Convex, Entity, EntityId, EventKind, Events, Filter, Hull, Kind, Mesh,
    Move, Rotate, Settings, Shape, Trace, World,
};

use super::draws::{Body, FORMS, manifolds, wide};
use crate::scenes::{
    Dice, HOME, ROOM, assert_near, assert_same_bits, cpu_world, floor, populate, with_floor,
};

tests![
    a_heap_has_the_pairs_that_parry_finds_in_order,
    threads_and_the_shape_of_the_tree_change_nothing,
    filters_flags_and_push_choose_the_pairs,
    a_margin_adds_points_that_are_apart_but_no_events,
    each_body_of_a_pair_gets_one_event_if_it_wants_it,
    bodies_in_one_place_are_pushed_apart_the_shortest_way,
    parallel_capsules_touch_at_two_points,
    actors_meet_the_hull_which_bounds_the_shape,
    a_shape_counts_even_outside_its_hull,
    a_swept_shape_meets_bodies_boxes_and_polygons,
    a_capsule_stands_along_the_worlds_up_axis,
    bad_input_is_refused_and_changes_nothing,
];

fn ball(at: [f32; 3]) -> Entity {
    Entity::at(at).shape(Shape::sphere(10.0))
}

fn pairs(world: &World, filter: Filter) -> Vec<(usize, Option<usize>)> {
    let found = world.contacts(ContactQuery::new().filter(filter)).unwrap().manifolds;
    found.iter().map(|one| (one.a.index(), one.b.map(EntityId::index))).collect()
}

fn a_heap_has_the_pairs_that_parry_finds_in_order() {
    let bodies = Dice::new(1, HOME).bodies(130.0, 200);
    let mut world = cpu_world(&Mesh::new());
    bodies.iter().for_each(|body| _ = body.add_to(&mut world));
    let placed: Vec<_> = bodies.iter().map(|body| (body.pose(), body.shape())).collect();
    let mut want = Vec::new();
    for (a, (pose, shape)) in placed.iter().enumerate() {
        for (b, (other_pose, other)) in placed.iter().enumerate().skip(a + 1) {
            if parry3d_f64::query::intersection_test(pose, &**shape, other_pose, &**other)
                .unwrap()
                .intersecting
            {
                want.push((a, Some(b)));
            }
        }
    }
    assert!(want.len() > 100);
    assert_eq!(pairs(&world, Filter::new()), want);
    for one in manifolds(&world, 0.0) {
        let (normal, [a, b]) =
            (wide(one.normal), [one.a, one.b.unwrap()].map(|id| &bodies[id.index()]));
        assert!((a.reach(-normal) + b.reach(normal) - f64::from(one.depth())).abs() < 1e-3);
    }
}

fn threads_and_the_shape_of_the_tree_change_nothing() {
    let mut dice = Dice::new(2, HOME);
    let (room, bodies) = (dice.room(), dice.bodies(ROOM, 900));
    let found = [1, 2, 5].map(|threads| {
        let mut settings = Settings::on(Backend::Cpu);
        settings.threads = threads;
        let mut world = World::with_settings(&room, settings).unwrap();
        // Each gets its place only after the BVH was built for another.
        let elsewhere = |body: &Body| Body { position: dice.point(ROOM), ..body.clone() };
        let moved: Vec<_> = bodies.iter().map(elsewhere).collect();
        let ids: Vec<_> = moved.iter().map(|body| body.add_to(&mut world)).collect();
        manifolds(&world, 0.0);
        for (id, body) in ids.into_iter().zip(&bodies) {
            world.set(id, world.entity(id).unwrap().position(body.position)).unwrap();
        }
        manifolds(&world, 1.0)
    });
    assert!(found[0].len() > 500);
    found[1..].iter().for_each(|other| assert_same_bits(other, &found[0]));
}

fn filters_flags_and_push_choose_the_pairs() {
    let mut world = cpu_world(&floor());
    let ids = populate(
        &mut world,
        &[
            Entity::new(Kind::Map, None, [-25.0, 0.0, 20.0]),
            ball([0.0, 0.0, 9.0]),
            ball([19.0, 0.0, 9.0]).group(3).push(5.0),
            Entity::at([0.0, 25.0, 20.0]),
            Entity::at([19.0, -25.0, 20.0]).polygon(),
            ball([5.0, 0.0, 9.0]).passable(),
        ],
    );
    let all = Filter::new();
    assert_eq!(
        pairs(&world, all),
        [(1, None), (1, Some(0)), (1, Some(2)), (1, Some(4)), (2, None)]
    );
    assert_eq!(
        pairs(&world, all.ignore_level().ignore_kind(Kind::Map)),
        [(1, Some(2)), (1, Some(4))]
    );
    assert_eq!(pairs(&world, all.ignore(ids[1])), [(2, None)]);
    assert_eq!(pairs(&world, all.ignore_groups(1 << 3)), [(1, None), (1, Some(0)), (1, Some(4))]);
    assert_eq!(pairs(&world, all.ignore_kind(Kind::Model)), []);
    assert_eq!(
        pairs(&world, all.use_polygons().ignore_level()),
        [(1, Some(0)), (1, Some(2)), (1, Some(3)), (1, Some(4))]
    );
    world.remove(ids[1]).unwrap();
    assert_eq!(pairs(&world, all), [(2, None)]);
    assert_eq!(pairs(&cpu_world(&floor()), all), []);
}

fn a_margin_adds_points_that_are_apart_but_no_events() {
    let mut world = cpu_world(&floor());
    let capsule = Entity::at([500.0, 0.0, 12.0]).shape(Shape::capsule(10.0, 30.0));
    world.add(capsule.angles([0.0, 89.0, 0.0]).events(Events::FRICTION)).unwrap();
    let depths = |margin| {
        let result = world.contacts(ContactQuery::new().margin(margin)).unwrap();
        assert_eq!(result.events, []);
        let points = result.manifolds.iter().flat_map(|one| one.points());
        points.map(|point| (point.depth * 100.0).round()).collect::<Vec<_>>()
    };
    assert_eq!([1.0, 2.0, 3.0].map(depths), [vec![], vec![-148.0], vec![-148.0, -252.0]]);
}

fn each_body_of_a_pair_gets_one_event_if_it_wants_it() {
    let mut world = cpu_world(&with_floor(&[([-99.0, -99.0, 0.0], [-9.0, 99.0, 99.0])]));
    let ids = populate(
        &mut world,
        &[
            ball([0.0, 0.0, 9.5]).events(Events::all()),
            ball([18.0, 0.0, 9.5]).events(Events::FRICTION),
            ball([36.0, 0.0, 9.5]),
            Entity::new(Kind::Map, None, [18.0, 25.0, 9.5]).events(Events::all()),
        ],
    );
    let events = world.contacts(ContactQuery::new()).unwrap().events;
    assert!(events.iter().all(|event| event.kind == EventKind::Friction));
    let brief = |event: &hullcast::Event| {
        (event.receiver.index(), event.sender.map(EntityId::index), event.normal.unwrap())
    };
    let want = [
        (0, None, Vec3::X),
        (0, Some(1), Vec3::NEG_X),
        (1, Some(0), Vec3::X),
        (0, Some(3), vec3(-2.0, -9.0, 0.0).normalize()),
        (1, None, Vec3::Z),
        (1, Some(2), Vec3::NEG_X),
        (1, Some(3), Vec3::NEG_Y),
    ];
    assert_eq!(events.len(), want.len());
    for (got, want) in events.iter().map(brief).zip(want) {
        assert_eq!((got.0, got.1), (want.0, want.1));
        assert_near(got.2, want.2);
    }
    assert_eq!((events[1].receiver, events[1].point), (ids[0], Some(vec3(9.0, 0.0, 9.5))));
}

fn bodies_in_one_place_are_pushed_apart_the_shortest_way() {
    let mut dice = Dice::new(3, HOME);
    for (one, other) in FORMS.into_iter().flat_map(|one| FORMS.map(|other| (one, other))) {
        let a = dice.body(one, Vec3::ONE);
        let b = if one == other { a.clone() } else { dice.body(other, Vec3::ONE) };
        let mut world = cpu_world(&Mesh::new());
        _ = [&a, &b].map(|body| body.add_to(&mut world));
        let found = &manifolds(&world, 0.0)[0];
        let depth_along = |way: Vec3| (a.reach(-wide(way)) + b.reach(wide(way))) as f32;
        assert!(found.normal.is_normalized());
        assert!((depth_along(found.normal) - found.depth()).abs() < 1e-3, "{a:?} {b:?} {found:?}");
        assert!((0..30).all(|_| depth_along(dice.direction()) > found.depth() - 1e-3));
    }
}

fn parallel_capsules_touch_at_two_points() {
    let mut world = cpu_world(&Mesh::new());
    let log = Entity::at([0.0; 3]).shape(Shape::capsule(10.0, 30.0));
    populate(&mut world, &[log, log.position([19.0, 0.0, 20.0])]);
    let found = &manifolds(&world, 0.0)[0];
    let mut points: Vec<_> = found.points().iter().map(|point| point.position.to_array()).collect();
    points.sort_by(|a, b| a[2].total_cmp(&b[2]));
    assert_eq!((found.normal, points), (Vec3::NEG_X, vec![[9.5, 0.0, -10.0], [9.5, 0.0, 30.0]]));
}

fn actors_meet_the_hull_which_bounds_the_shape() {
    let mut world = cpu_world(&Mesh::new());
    let wedge = [[0.0, -9.0, -9.0], [0.0, 9.0, -9.0], [0.0, 0.0, 9.0], [-40.0, 0.0, 0.0]];
    let convex = Convex::from_points(wedge).unwrap();
    let shape = Shape::Convex(world.add_convex(&convex).unwrap());
    let body = world.add(Entity::at([100.0, 0.0, 0.0]).shape(shape)).unwrap();
    let actor = world.add(Entity::at([0.0; 3])).unwrap();
    assert_eq!(world.entity(body).unwrap().hull, Hull::Shape);
    let moved = world.move_batch(&[Move::new(actor).absolute([99.0, 0.0, 0.0])]).unwrap();
    assert_near(moved[0].position, [44.0, 0.0, 0.0]);

    let ray = Trace::ray([80.0, 0.0, 50.0], [80.0, 0.0, -50.0]);
    assert_near(world.trace(ray).unwrap().hit.unwrap().contact.point, [80.0, 0.0, 4.5]);
    let mut drawn = world.entity(body).unwrap();
    drawn.mesh = Some(world.add_mesh(&convex.to_mesh()).unwrap());
    world.set(body, drawn).unwrap();
    assert_near(world.trace(ray).unwrap().hit.unwrap().contact.point, [80.0, 0.0, 4.5]);

    world.rotate_batch(&[Rotate::by(body, [180.0, 0.0, 0.0])]).unwrap();
    assert_eq!(world.entity(body).unwrap().shape, Some(shape));
}

fn a_shape_counts_even_outside_its_hull() {
    let mut world = cpu_world(&Mesh::new());
    let speck = ball([0.0; 3]).hull(Hull::custom([-1.0; 3], [1.0; 3]));
    let ids = populate(&mut world, &[speck, speck.position([19.0, 0.0, 0.0])]);
    assert_eq!(manifolds(&world, 0.0)[0].depth(), 1.0);
    world.move_batch(&[Move::new(ids[1]).absolute([-1.0, 0.0, 0.0])]).unwrap();
    assert_eq!(manifolds(&world, 0.0)[0].depth(), 2.0);
}

fn a_swept_shape_meets_bodies_boxes_and_polygons() {
    let mut world = cpu_world(&Mesh::new());
    let sheet =
        Mesh::quad([[0.0, -9.0, -9.0], [0.0, 9.0, -9.0], [0.0, 9.0, 9.0], [0.0, -9.0, 9.0]]);
    let sheet = world.add_mesh(&sheet.unwrap()).unwrap();
    let ids = populate(
        &mut world,
        &[
            ball([0.0; 3]),
            ball([100.0, 12.0, 0.0]),
            Entity::new(Kind::Model, sheet, [200.0, 0.0, 0.0]),
            Entity::at([50.0, 0.0, 0.0]).passable(),
        ],
    );
    let sweep = |filter| {
        let trace = Trace::shape(ids[0], [0.0; 3], [9e5, 0.0, 0.0]).filter(filter);
        let result = world.trace(trace).unwrap();
        assert_eq!(result.content.map(|content| content.entity()), Some(ids[3]));
        let hit = result.hit.unwrap();
        ((hit.distance * 100.0).round() / 100.0, hit.contact.entity, hit.contact.triangle.is_some())
    };
    assert_eq!(sweep(Filter::new()), (84.0, Some(ids[1]), false));
    assert_eq!(sweep(Filter::new().use_polygons()), (84.0, Some(ids[1]), false));
    assert_eq!(sweep(Filter::new().ignore(ids[1])), (174.0, Some(ids[2]), false));
    assert_eq!(sweep(Filter::new().ignore(ids[1]).use_polygons()), (190.0, Some(ids[2]), true));
}

fn a_capsule_stands_along_the_worlds_up_axis() {
    let mut settings = Settings::y_up_metres();
    settings.backend = Backend::Cpu;
    let level = Mesh::cuboid([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]).unwrap();
    let mut world = World::with_settings(&level, settings).unwrap();
    let post = Entity::at([0.0, 1.0, 0.0]).shape(Shape::capsule(0.25, 1.0));
    let id = world.add(post).unwrap();
    let found = &manifolds(&world, 0.0)[0];
    assert_eq!((found.normal, found.depth(), world.entity(id).unwrap()), (Vec3::Y, 0.25, post));
}

fn bad_input_is_refused_and_changes_nothing() {
    let mut world = cpu_world(&floor());
    let tetrahedron = Convex::from_points(Vec3::AXES.into_iter().chain([Vec3::ZERO])).unwrap();
    let [kept, gone] = [(); 2].map(|()| world.add_convex(&tetrahedron).unwrap());
    world.remove_convex(gone).unwrap();
    let body = Entity::at([0.0; 3]).shape(Shape::Convex(kept));
    let ids = populate(&mut world, &[body, Entity::at([0.0; 3]), ball([0.0; 3])]);
    world.remove(ids[2]).unwrap();

    for (entity, cause) in [
        (body.shape(Shape::sphere(0.0)), "radius has the value 0"),
        (body.shape(Shape::sphere(f32::NAN)), "radius has the value NaN"),
        (body.shape(Shape::capsule(1.0, -1.0)), "half_length has the value -1"),
        (body.shape(Shape::cuboid([1.0, 0.0, 1.0])), "a half size has the value 0"),
        (body.shape(Shape::Convex(gone)), "convex hull 2 is not in this world"),
        (Entity::at([0.0; 3]).hull(Hull::Shape), "has no shape"),
    ] {
        for error in [world.add(entity).unwrap_err(), world.set(ids[0], entity).unwrap_err()] {
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
    let query = |query| world.contacts(query).unwrap_err().to_string();
    assert!(query(ContactQuery::new().margin(-1.0)).starts_with("contact query: margin has"));
    assert!(query(ContactQuery::new().filter(Filter::new().ignore(ids[2]))).contains("removed"));
    let sweep = world.trace(Trace::shape(ids[1], [0.0; 3], [1.0; 3]));
    assert_eq!(sweep.unwrap_err().to_string(), "trace 0: the entity has no shape");
    assert_eq!((world.entity_count(), world.entity(ids[0])), (2, Ok(body)));

    assert_eq!(
        world.remove_convex(kept).unwrap_err().to_string(),
        "convex hull: 1 entities still have it"
    );
    world.set(ids[0], ball([0.0; 3])).unwrap();
    world.remove_convex(kept).unwrap();
}
