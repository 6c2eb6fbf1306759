//! What a host may rely on: the records' layouts, the constants, and a world that threads share.

use hullcast::embed::{self, Request};
use hullcast::internals::shaders::parse;
use hullcast::{Drive, Move, Probe, Rotate, Scan, Steer, Trace, Walk};

use crate::scenes::{Dice, HOME, ROOM, assert_same_bits, cpu_world, populate};
use crate::shaders::layout_of;

tests![
    the_public_records_never_change,
    the_public_constants_and_functions_never_change,
    a_world_is_sent_to_a_thread_and_traced_from_many,
];

fn the_public_records_never_change() {
    let module = naga::front::wgsl::parse_str(embed::WGSL).unwrap();
    let travel =
        "relative 0, entity 12, absolute 16, flags 28, ignore 32, ignore_groups 36, min_up 40";
    for (name, size, fields) in [
        (
            "Pose",
            embed::POSE_SIZE,
            "position 0, kind 12, x_axis 16, half_x 28, y_axis 32, half_y 44, z_axis 48, \
             half_z 60, centre 64, group 76, angles 80",
        ),
        ("Move", Move::SIZE, &format!("{travel}, friction 44")),
        ("Walk", Walk::SIZE, &format!("{travel}, fall 44, step_height 48")),
        ("Rotate", Rotate::SIZE, "angles 0, entity 12, flags 16, ignore 20, ignore_groups 24"),
        (
            "Drive",
            Drive::SIZE,
            "position 0, entity 12, angles 16, flags 28, ignore 32, ignore_groups 36",
        ),
        ("Trace", Trace::SIZE, "start 0, entity 12, end 16, flags 28, ignore 32, ignore_groups 36"),
        (
            "Scan",
            Scan::SIZE,
            "start 0, entity 12, toward 16, flags 28, ignore 32, ignore_groups 36, at_most 40, \
             range 44, angle 48",
        ),
        (
            "Probe",
            Probe::SIZE,
            "start 0, entity 12, end 16, flags 28, ignore 32, ignore_groups 36, at_most 40, \
             range 44, low 48, high 64, angles 80",
        ),
        (
            "Steer",
            Steer::SIZE,
            "toward 0, entity 12, flags 16, ignore 20, ignore_groups 24, goal 28, speed 32, \
             seconds 36, fall 40, time_gap 44",
        ),
        ("Finding", 48, "contact 0, distance 32, depth 36"),
        (
            "Result",
            80,
            "position 0, verdict 12, vector 16, flags 28, entity 32, content 36, \
             ground_entity 40, ground_triangle 44, first_contact 48, contact_count 52, \
             first_event 56, event_count 60, distance 64, depth 68",
        ),
        ("Contact", 32, "point 0, entity 12, normal 16, triangle 28"),
        ("Event", 48, "point 0, receiver 12, normal 16, sender 28, kind 32, request 36"),
        ("Events", 64, "count 0, needed 4, records 16"),
        ("ManifoldPoint", 16, "position 0, depth 12"),
        (
            "Manifold",
            112,
            "normal 0, point_count 12, a 16, b 20, rank 24, is_first_touch 28, ids 32, points 48",
        ),
        ("Manifolds", 128, "count 0, needed 4, verdict 8, records 16"),
    ] {
        let (span, members) = layout_of(&module, &format!("Hullcast{name}"));
        let members: Vec<_> = members.iter().map(|(name, at)| format!("{name} {at}")).collect();
        assert_eq!((span as u64, members.join(", ").as_str()), (size, fields));
    }
}

fn the_public_constants_and_functions_never_change() {
    let mut host = "
        const_assert HULLCAST_NONE == 0xffffffffu && HULLCAST_USUAL_STEP == -1.0;
        fn requests(pose: HullcastPose, entity: u32) -> vec3f {
            return hullcast_move(entity).relative + hullcast_walk(entity).relative
                + hullcast_rotate(entity, pose.angles).angles
                + hullcast_drive(entity, pose.position, pose.angles).position
                + hullcast_scan(entity, 1.0, 8u).start + hullcast_probe(vec3f(), vec3f()).end
                + hullcast_steer(entity, 0u, 1.3, 0.05).toward
                + hullcast_ray(hullcast_turn(pose, vec3f()), hullcast_on_hull(pose, vec3f())).end;
        }"
    .to_owned();
    let flags = "IGNORE_LEVEL IGNORE_CONTENT IGNORE_PASSABLE_MODELS USE_POLYGONS ACTIVATE_TRIGGERS \
                 SWEEP_HULL GLIDE KEEP_HEIGHT ABOUT_WORLD ABOUT_SELF SWEEP_SHAPE TO_POSITION TO_ANGLES \
                 OWN_HULL AT_ENTITY NEAREST IN_SIGHT HEEDLESS";
    for (first_bit, names) in [
        (0, "MODEL SPRITE MAP TERRAIN"),
        (5, flags),
        (0, "AT_BOUNDARY INSIDE ENTERED GROUNDED TURNED ON_WAY BARRED"),
        (8, "BLOCK_EVENT ENTITY_EVENT IMPACT_EVENT PUSH_EVENT TRIGGER_EVENT FRICTION_EVENT"),
    ] {
        for (name, bit) in names.split(' ').zip(first_bit..) {
            host += &format!("const_assert HULLCAST_{name} == (1u << {bit}u);");
        }
    }
    let verdicts =
        "SKIPPED DONE NO_ENTITY NAMED_TWICE OUT_OF_RANGE FLAT_HULL UNFINISHED NO_SHAPE NO_ROOM";
    for (value, name) in verdicts.split(' ').enumerate() {
        host += &format!("const_assert HULLCAST_{name} == {value}u;");
    }
    assert_eq!(parse(&[embed::WGSL, &host].concat()).err(), None);
}

fn a_world_is_sent_to_a_thread_and_traced_from_many() {
    let mut dice = Dice::new(0, HOME);
    let mut world = cpu_world(&dice.room());
    let ids = populate(&mut world, &dice.heap(ROOM, 200));
    let (moves, traces) = (dice.requests(&ids), [(); 500].map(|()| dice.trace(&ids)));
    let mover = std::thread::spawn(move || world.move_batch(&moves).map(|_| world));
    let world = mover.join().unwrap().unwrap();
    let got = std::thread::scope(|scope| {
        let threads = [(); 8].map(|()| scope.spawn(|| traces.map(|one| world.trace(one).unwrap())));
        threads.map(|thread| thread.join().unwrap())
    });
    got.iter().for_each(|got| assert_same_bits(got, &world.trace_batch(&traces).unwrap()));
}
