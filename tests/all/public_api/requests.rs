//! Traces, moves, walks, rotations and drives, with their filters and results.

use std::fmt::Display;
use std::hash::Hash;

use hullcast::glam::{Quat, Vec3};
use hullcast::{
    Contact, Content, Drive, DriveResult, Entity, EntityId, Error, Event, EventKind, Events,
    Filter, Ground, Hit, Hull, Kind, Move, MoveResult, Rotate, RotateResult, Trace, TraceResult,
    Walk, WalkResult, World,
};

use super::{implements, world};

tests![
    traces_hit_what_their_filter_leaves,
    a_move_reports_its_contacts_and_events,
    a_walk_reports_its_ground,
    a_rotation_reports_its_pose,
    a_drive_reports_its_pose_and_whom_it_pushed,
];

implements!([Copy + PartialEq]: Drive, Event, Ground, Hit, Move, Rotate, Trace, Walk);
implements!([Copy + PartialEq + Default]: Contact);
implements!([Copy + Eq]: Content);
implements!([Copy + Eq + Default]: Filter);
implements!([Copy + Eq + Hash + Display]: EventKind);
implements!([Clone + PartialEq]: DriveResult, MoveResult, RotateResult, TraceResult, WalkResult);

/// An actor on the floor, and a crate 100 ahead of it.
fn yard() -> (World, EntityId, EntityId) {
    let mut world = world();
    let actor = Entity::at([0.0, 0.0, 16.0]).events(Events::BLOCK | Events::ENTITY);
    let chest = Entity::at([100.0, 0.0, 16.0]).group(3).events(Events::IMPACT);
    let [actor, chest] = [actor, chest].map(|entity| world.add(entity).unwrap());
    (world, actor, chest)
}

/// The same request alone, in a batch, and in a batch that reuses memory.
#[expect(clippy::type_complexity, reason = "it spells out the signatures")]
fn each_way<R: Copy, T: PartialEq + std::fmt::Debug>(
    world: impl Fn() -> World,
    request: R,
    alone: fn(&mut World, R) -> Result<T, Error>,
    batch: fn(&mut World, &[R]) -> Result<Vec<T>, Error>,
    batch_into: fn(&mut World, &[R], &mut Vec<T>) -> Result<(), Error>,
) -> T {
    let (result, mut reused) = (alone(&mut world(), request).unwrap(), Vec::new());
    batch_into(&mut world(), &[request], &mut reused).unwrap();
    assert_eq!(batch(&mut world(), &[request]).unwrap(), reused);
    assert_eq!(reused, std::slice::from_ref(&result));
    result
}

fn traces_hit_what_their_filter_leaves() {
    let (mut world, actor, chest) = yard();
    let pond = world.add(Entity::at([50.0, 0.0, 16.0]).passable()).unwrap();
    let (world, from, to): (&World, _, _) = (&world, [0.0, 0.0, 16.0], Vec3::new(256.0, 0.0, 16.0));
    let ray: Trace = Trace::ray(from, to).me(actor);
    let TraceResult { hit, content, events, .. } = world.trace(ray).unwrap();
    let Hit { distance, depth, contact, .. } = hit.unwrap();
    assert_eq!((distance, depth, events), (84.0_f32, 0.0_f32, Vec::<Event>::new()));
    assert_eq!((contact.point, contact.normal), (Vec3::new(84.0, 0.0, 16.0), Vec3::NEG_X));
    assert_eq!((contact.entity, contact.triangle), (Some(chest), None::<u32>));
    assert_eq!((content, content.map(Content::entity)), (Some(Content::Entered(pond)), Some(pond)));

    let sweeps = [Trace::ellipsoid(actor, from, to), Trace::obb(actor, from, to)];
    let mut results: Vec<TraceResult> = world.trace_batch(&sweeps).unwrap();
    assert!(results.iter().all(|result| (result.hit.unwrap().distance - 68.0).abs() < 1e-3));

    let all = Filter::new();
    let traces = [
        ray.filter(all.ignore(chest).use_polygons()),
        ray.filter(all.ignore_kind(Kind::Model).ignore_content()),
        ray.filter(all.ignore_groups(1_u32 << 3).ignore_passable_models()),
        Trace::ray([50.0, 0.0, 16.0], [50.0, 0.0, -99.0]).filter(all.ignore_level()),
    ];
    world.trace_batch_into(&traces, &mut results).unwrap();
    let found: Vec<_> = results.iter().map(|result| (result.hit, result.content)).collect();
    let contents = [Some(Content::Entered(pond)), None, None, Some(Content::Inside(pond))];
    assert_eq!(found, contents.map(|content| (None, content)));
}

fn a_move_reports_its_contacts_and_events() {
    let (_, actor, chest) = yard();
    let littered = || {
        let (mut world, coin) = (yard().0, Entity::at([40.0, 0.0, 16.0]).push(-1.0));
        world.add(coin.trigger_range(8.0).events(Events::PUSH | Events::TRIGGER)).unwrap();
        world.set_seed(7_u32);
        world
    };
    let request = (Move::new(actor).relative([400.0, 0.0, 0.0]).absolute([0.0, 0.0, -300.0]))
        .glide()
        .friction(0.25_f32)
        .keep_height()
        .min_up(0.5_f32)
        .filter(Filter::new().activate_triggers());
    let result: MoveResult =
        each_way(littered, request, World::move_entity, World::move_batch, World::move_batch_into);
    assert_eq!((result.entity, result.turn), (actor, 2_025_593_743_u32));
    assert!(result.position.abs_diff_eq(Vec3::new(68.0, 0.0, 16.0), 1e-3));
    assert!((result.distance - 68.0_f32).abs() < 1e-3);
    assert!(result.bounce.unwrap().abs_diff_eq(Vec3::new(0.8, 0.0, 0.6), 1e-6));
    assert_eq!((result.at_boundary, result.content), (false, None));
    let contacts: &[Contact] = result.contacts();
    assert_eq!(contacts.iter().map(|one| one.entity).collect::<Vec<_>>(), [None, Some(chest)]);

    use EventKind::{Block, Entity as Met, Impact, Push, Trigger};
    let kinds: Vec<EventKind> = result.events.iter().map(|event| event.kind).collect();
    assert_eq!(kinds, [Block, Met, Impact, Push, Trigger]);
    let Event { receiver, sender, point, normal, .. } = result.events[2];
    assert_eq!((receiver, sender), (chest, Some(actor)));
    assert_eq!((point, normal), (Some(contacts[1].point), Some(Vec3::NEG_X)));
}

fn a_walk_reports_its_ground() {
    let actor = yard().1;
    let request = (Walk::new(actor).relative([3.0, 0.0, 0.0]).absolute([0.0, 4.0, 0.0]))
        .fall(2.0_f32)
        .step_height(8.0_f32)
        .min_up(0.8_f32)
        .filter(Filter::new());
    let result: WalkResult =
        each_way(|| yard().0, request, World::walk, World::walk_batch, World::walk_batch_into);
    assert_eq!((result.entity, result.turn), (actor, 0_u32));
    assert_eq!((result.at_boundary, result.content), (false, None));
    assert!(result.position.abs_diff_eq(Vec3::new(3.0, 4.0, 16.0), 1e-3));
    let Ground { normal, entity, triangle, .. } = result.ground.unwrap();
    assert_eq!((normal, entity, triangle), (Vec3::Z, None::<EntityId>, Some(11_u32)));
    assert_eq!((result.contacts()[0].normal, result.events[0].kind), (Vec3::Z, EventKind::Block));
}

fn a_rotation_reports_its_pose() {
    let actor = yard().1;
    let turn = |world: &dyn Fn() -> World, request| -> RotateResult {
        each_way(world, request, World::rotate, World::rotate_batch, World::rotate_batch_into)
    };
    for request in [
        Rotate::by(actor, [90.0, 0.0, 0.0]).filter(Filter::new()),
        Rotate::about_world(actor, [90.0, 0.0, 0.0]),
        Rotate::about_self(actor, Quat::from_xyzw(0.0, 0.0, 1.0, 1.0)),
    ] {
        let result = turn(&|| yard().0, request);
        assert_eq!((result.entity, result.turn, result.turned), (actor, 0_u32, true));
        assert_eq!((result.position, result.angles), (Vec3::Z * 16.0, [90.0_f32, 0.0, 0.0]));
        assert_eq!((result.contact, result.events), (None::<Contact>, Vec::<Event>::new()));
    }

    let with_a_plank = || {
        let (mut world, plank) =
            (yard().0, Hull::custom([-40.0, -16.0, -16.0], [40.0, 16.0, 16.0]));
        world.set(actor, world.entity(actor).unwrap().hull(plank)).unwrap();
        world
    };
    let tilt = Rotate::by(actor, [0.0, 30.0, 0.0]);
    assert_eq!([tilt, tilt.glide()].map(|tilt| turn(&with_a_plank, tilt).turned), [false, true]);
}

fn a_drive_reports_its_pose_and_whom_it_pushed() {
    let (_, actor, chest) = yard();
    let request = Drive::new(actor).to([90.0, 0.0, 16.0]).facing([0.0; 3]).filter(Filter::new());
    let result =
        each_way(|| yard().0, request, World::drive, World::drive_batch, World::drive_batch_into);
    let DriveResult { entity, turn: _, position, angles, contact, ref events, .. } = result;
    assert_eq!((entity, position, angles), (actor, Vec3::new(90.0, 0.0, 16.0), [0.0; 3]));
    assert_eq!((contact, result.blocked_by()), (None, None));
    assert_eq!(
        events.iter().map(|one| (one.kind, one.receiver)).collect::<Vec<_>>(),
        [(EventKind::Impact, chest)]
    );
}
