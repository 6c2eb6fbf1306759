//! Who receives which events, and in which order.

use hullcast::glam::Vec3;
use hullcast::{
    Entity, EntityId, Event, EventKind, Events, Filter, Hull, Mesh, Move, Rotate, Trace, Walk,
};

use crate::scenes::{Dice, HOME, assert_near, cpu_world, floor, populate, with_floor};

tests![
    events_come_in_their_order_and_only_to_those_who_ask,
    a_push_is_sent_on_the_path_really_taken,
    triggers_are_those_within_the_sum_of_both_ranges,
    a_trigger_is_where_it_stands_at_the_senders_turn,
    the_probes_of_a_walk_cause_no_events,
    a_rotation_sends_impacts_and_pushes,
];

fn summary(events: &[Event]) -> Vec<(EventKind, EntityId, Option<EntityId>)> {
    events.iter().map(|event| (event.kind, event.receiver, event.sender)).collect()
}

fn listening(position: [f32; 3]) -> Entity {
    Entity::at(position).events(Events::all())
}

fn events_come_in_their_order_and_only_to_those_who_ask() {
    let play = |events| {
        let mut world = cpu_world(&floor());
        let cast = [
            Entity::at([0.0, 0.0, 20.0]).push(1.0),
            Entity::at([50.0, 80.0, 16.0]).trigger_range(90.0),
            Entity::at([200.0, 0.0, 16.0]),
            Entity::at([100.0, 0.0, 16.0]),
            Entity::at([300.0, 0.0, 16.0]).push(1.0),
        ];
        let ids = populate(&mut world, &cast.map(|entity| entity.events(events)));
        let request = Move::new(ids[0]).absolute([400.0, 0.0, -80.0]).glide();
        (world.move_entity(request.filter(Filter::new().activate_triggers())).unwrap(), ids)
    };
    let (result, ids) = play(Events::all());
    let me = Some(ids[0]);
    let want = [
        (Events::BLOCK, (EventKind::Block, ids[0], None)),
        (Events::ENTITY, (EventKind::Entity, ids[0], Some(ids[4]))),
        (Events::IMPACT, (EventKind::Impact, ids[4], me)),
        (Events::PUSH, (EventKind::Push, ids[2], me)),
        (Events::PUSH, (EventKind::Push, ids[3], me)),
        (Events::TRIGGER, (EventKind::Trigger, ids[1], me)),
    ];
    assert_eq!(summary(&result.events), want.map(|(_, event)| event));
    assert_near(result.events[0].point.unwrap(), [20.0, 0.0, 0.0]);
    for (event, x) in result.events[1..5].iter().zip([284.0, 284.0, 184.0, 84.0]) {
        assert!(
            (event.point.unwrap().x - x).abs() < 1e-3 && event.normal == Some(Vec3::NEG_X),
            "{event:?}"
        );
    }
    assert_eq!((result.events[5].point, result.events[5].normal), (None, None));

    for chosen in Events::all().iter().chain([Events::empty()]) {
        let wanted = want.iter().filter(|(kind, _)| *kind == chosen).map(|&(_, event)| event);
        assert_eq!(summary(&play(chosen).0.events), wanted.collect::<Vec<_>>());
    }
}

fn a_push_is_sent_on_the_path_really_taken() {
    let mut world = cpu_world(&floor());
    // It falls to (200, 0, 16) and glides on to (400, 0, 16).
    let me = world.add(Entity::at([0.0, 0.0, 416.0]).push(1.0)).unwrap();
    let [at_the_bend, on_the_chord, as_wished] =
        [[200.0, 0.0, 16.0], [300.0, 0.0, 116.0], [300.0, 0.0, -184.0]];
    let ids = populate(&mut world, &[at_the_bend, on_the_chord, as_wished].map(listening));
    let result = world.move_entity(Move::new(me).absolute([400.0, 0.0, -800.0]).glide()).unwrap();
    assert_eq!(summary(&result.events), [(EventKind::Push, ids[0], Some(me))]);
}

fn triggers_are_those_within_the_sum_of_both_ranges() {
    let mut dice = Dice::new(0, HOME);
    let mut world = cpu_world(&Mesh::new());
    let traps: Vec<_> = (0..2000)
        .map(|_| {
            listening(dice.point(2000.0).into()).passable().trigger_range(dice.length(1.0, 800.0))
        })
        .collect();
    let ids = populate(&mut world, &traps);
    let me = world.add(Entity::at(Vec3::ZERO).trigger_range(30.0)).unwrap();
    let mut set_off = 0;
    for _ in 0..300 {
        let (from, by) = (dice.point(2000.0), dice.displacement(1.0, 3000.0));
        let trace = Trace::ray(from, from + by).me(me);
        assert_eq!(world.trace(trace).unwrap().events, []);
        let events = world.trace(trace.filter(Filter::new().activate_triggers())).unwrap().events;
        for (trap, id) in traps.iter().zip(&ids) {
            let (to_trap, by) = ((trap.position - from).as_dvec3(), by.as_dvec3());
            let distance =
                to_trap.distance(by * (to_trap.dot(by) / by.length_squared()).clamp(0.0, 1.0));
            let beyond = distance - f64::from(trap.trigger_range) - 30.0;
            let is_set_off = events.iter().any(|event| event.receiver == *id);
            assert!(is_set_off == (beyond < 0.0) || beyond.abs() < 0.002, "{beyond}");
        }
        set_off += events.len();
    }
    assert!(set_off > 1000);
}

fn a_trigger_is_where_it_stands_at_the_senders_turn() {
    let outcomes: Vec<_> = (0..16)
        .map(|seed| {
            let mut world = cpu_world(&Mesh::new());
            world.set_seed(seed);
            let ids = populate(
                &mut world,
                &[Entity::at(Vec3::ZERO), listening([0.0, 900.0, 0.0]).trigger_range(500.0)],
            );
            let sender = Move::new(ids[0]).filter(Filter::new().activate_triggers());
            let results =
                world.move_batch(&[sender, Move::new(ids[1]).absolute(Vec3::Y * -450.0)]).unwrap();
            let came_first = results[1].turn < results[0].turn;
            assert_eq!(results[0].events.len(), usize::from(came_first));
            came_first
        })
        .collect();
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

fn the_probes_of_a_walk_cause_no_events() {
    // The walker looks for the top of a step that is too high, right under a lamp and a cobweb.
    let mut world = cpu_world(&with_floor(&[([20.0, -99.0, 0.0], [99.0, 99.0, 40.0])]));
    let overhead = |y: f32| {
        listening([0.0, y, 40.0]).hull(Hull::custom([-30.0, -4.0, -2.0], [30.0, 4.0, 2.0]))
    };
    let me = world.add(listening([0.0, 0.0, 16.0])).unwrap();
    populate(&mut world, &[overhead(5.0), overhead(-5.0).push(-1.0)]);
    let result = world.walk(Walk::new(me).absolute(Vec3::X * 8.0).step_height(25.0)).unwrap();
    assert_near(result.position, [4.0, 0.0, 16.0]);
    assert_eq!(summary(&result.events), [(EventKind::Block, me, None)]);
    assert_eq!(result.events[0].normal, Some(Vec3::NEG_X));

    // Being drawn down to the ground is a probe too, and gravity is not.
    assert_eq!(world.walk(Walk::new(me).absolute(Vec3::NEG_X)).unwrap().events, []);
    assert_eq!(world.walk(Walk::new(me).fall(1.0)).unwrap().events[0].normal, Some(Vec3::Z));
}

fn a_rotation_sends_impacts_and_pushes() {
    let mut world = cpu_world(&Mesh::new());
    let pole = listening([0.0; 3]).hull(Hull::custom([-80.0, -4.0, -4.0], [80.0, 4.0, 4.0]));
    let ids = populate(&mut world, &[pole, listening([0.0, 60.0, 0.0])]);
    let turn = Rotate::by(ids[0], [90.0, 0.0, 0.0]);
    assert_eq!(
        summary(&world.rotate(turn).unwrap().events),
        [(EventKind::Entity, ids[0], Some(ids[1])), (EventKind::Impact, ids[1], Some(ids[0]))]
    );
    world.set(ids[0], pole.push(1.0)).unwrap();
    assert_eq!(
        summary(&world.rotate(turn).unwrap().events),
        [(EventKind::Push, ids[1], Some(ids[0]))]
    );
}
