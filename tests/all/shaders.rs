//! What can be checked of the shaders without a device.

use std::mem::offset_of;

use hullcast::Exactness;
use hullcast::internals::buffers::{Batch, LIST_HEAD, MOVER_SIZE, QueueHead, SLOT_SIZE};
use hullcast::internals::compile::Shader;
use hullcast::internals::drives::{PARTICIPANT_SIZE, SCRATCH_HEAD};
use hullcast::internals::rays::structure::StructureRecord as Structure;
use hullcast::internals::recorded::sync::EntityPatch;
use hullcast::internals::shaders::{Dialect, Needs, Program, parse};
use hullcast::internals::*;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, BinaryOperator, Expression, TypeInner};

tests![
    records_have_the_same_layout_in_both_languages,
    no_kernel_needs_more_than_eight_storage_buffers,
    inexact_operations_are_rejected,
    every_float_operation_is_fenced_and_no_other,
];

/// A struct's size, and the name and offset of each member.
pub fn layout_of(module: &naga::Module, name: &str) -> (usize, Vec<(String, usize)>) {
    let (_, ty) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let TypeInner::Struct { members, span } = &ty.inner else { panic!("{name} is no struct") };
    let place =
        |member: &naga::StructMember| (member.name.clone().unwrap(), member.offset as usize);
    (*span as usize, members.iter().map(place).collect())
}

fn records_have_the_same_layout_in_both_languages() {
    let dialect = Dialect { casts_rays: true, has_subgroups: true };
    let module = parse(&Program::BODIES.embedded().source(dialect)).unwrap();
    let layout = |name: &str| layout_of(&module, name);
    macro_rules! check {
        ($($record:ident { $($field:ident),* })*) => {$(
            let fields = vec![$((stringify!($field).to_owned(), offset_of!($record, $field))),*];
            assert_eq!(layout(stringify!($record)), (size_of::<$record>(), fields));
        )*};
    }
    check! {
        Triangle { a, ulp, b, c, normal }
        Axis { direction, half }
        Obb { offset, span, extent, shape, axes }
        EntityRecord { position, traits, obb, scale, mesh, push, trigger_range, shape }
        Stance { angles, centre }
        MeshHeader { low, first_node, high, columns, up, rows, cell, corner }
        LevelField { mesh, first_triangle, triangle_count }
        Node { low, high, children }
        Rules { up, push_out, max_collisions, lowest_push, seed, goals }
        FilterRecord { mode, you, groups }
        TraceRecord { start, me, end, filtering }
        MoveRecord { relative, entity, absolute, filtering, min_z, friction }
        WalkRecord { relative, entity, absolute, filtering, min_z, fall, step_height }
        RotateRecord { by, entity, filtering }
        DriveRecord { position, entity, angles, filtering }
        ScanRecord { start, me, toward, filtering, most, range, angle }
        ProbeRecord { start, me, end, filtering, most, range, low, high, angles }
        Finding { contact, distance, depth, count, status }
        SteerRecord { toward, entity, filtering, goal, speed, seconds, fall, time_gap }
        Bearing { heading, way_left, to_node, flags, goal, stride }
        Course { bearing, step, turn, step_height, min_z, status }
        Placement { position, angles, obb }
        PoseRecord { position, kind, axes, centre, group, angles, memory }
        ContactRecord { point, entity, normal, triangle }
        Outcome { position, status, vector, passable }
        TraceOutcome { contact, distance, depth, status, passable }
        EventRecord { point, receiver, normal, request }
        Batch {
            rules, request_count, entity_count, entity_root,
            root_children, event_capacity, structure_count, version, next_version,
            summary_root, optimism, keeps_aabbs, participant_capacity, field
        }
        EntityPatch { record, stance, entity, keeps_pose, _after_keeps_pose }
        QueryRecord { filtering, margin }
        ContactJob { query, first_slot, capacity }
        PointRecord { position, depth }
        ManifoldRecord { normal, point_count, a, b, rank, is_first_touch, ids, points }
        Structure { low, root, high, scale, growth, cell }
    }
    assert_eq!((layout("Mover").0, layout("Slot").0), (MOVER_SIZE, SLOT_SIZE));
    assert_eq!(layout("Queue").1[3], ("entities".to_owned(), size_of::<QueueHead>()));
    assert_eq!(layout("ManifoldList").1[2], ("records".to_owned(), LIST_HEAD));
    assert_eq!(layout("ListedManifolds"), layout("HullcastManifolds"));
    assert_eq!(layout("ManifoldRecord"), layout("HullcastManifold"));
    assert_eq!(layout("Events").1[2], ("records".to_owned(), LIST_HEAD));

    let drives = parse(&Program::DRIVES.source(dialect)).unwrap();
    let (participant_size, participant) = layout_of(&drives, "Participant");
    assert_eq!((participant_size, &participant[4]), (PARTICIPANT_SIZE, &("before".to_owned(), 16)));
    assert_eq!(layout_of(&drives, "DriveScratch").1[6], ("participants".to_owned(), SCRATCH_HEAD));
    assert_eq!(layout_of(&drives, "Answer").0, 32 * Program::DRIVES.answer_rows());
}

fn no_kernel_needs_more_than_eight_storage_buffers() {
    let movers = [RequestKind::Move, RequestKind::Walk, RequestKind::Rotate]
        .map(|kind| (kind, Needs::Trails));
    for (kind, needs) in movers
        .into_iter()
        .chain([(RequestKind::Trace, Needs::Shapes), (RequestKind::Drive, Needs::Polygons)])
        .chain(
            [RequestKind::Scan, RequestKind::Probe, RequestKind::Steer]
                .map(|kind| (kind, Needs::Polygons)),
        )
    {
        let module = parse_exact(
            &Program { kind, contact_room: 3, needs, is_embedded: true }.source(Dialect::default()),
        )
        .unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::default())
            .validate(&module)
            .unwrap();
        for (index, entry) in module.entry_points.iter().enumerate() {
            let storage = module
                .global_variables
                .iter()
                .filter(|(_, global)| matches!(global.space, AddressSpace::Storage { .. }));
            let used = storage
                .filter(|&(handle, _)| !info.get_entry_point(index)[handle].is_empty())
                .count();
            assert!((1..=8).contains(&used), "{} of {kind:?} uses {used}", entry.name);
        }
    }
}

fn parse_exact(source: &str) -> Result<naga::Module, String> {
    Shader::new(source, Exactness::Fences).map(|shader| shader.module)
}

fn function(name: &str, body: &str) -> String {
    format!(
        "@group(0) @binding(0) var<uniform> fence: u32; fn {name}(x: f32, v: vec3f, n: u32) -> f32 {{ return {body}; }}"
    )
}

fn inexact_operations_are_rejected() {
    for (body, cause) in [
        ("x / 3.0", "Divide"),
        ("x % 3.0", "Modulo"),
        ("sqrt(x)", "Sqrt"),
        ("inverseSqrt(x)", "InverseSqrt"),
        ("dot(v, v)", "Dot"),
        ("cross(v, v).x", "Cross"),
        ("fma(x, x, x)", "Fma"),
        ("normalize(v).x", "Normalize"),
        ("length(v)", "Length"),
        ("mix(x, x, x)", "Mix"),
        ("sin(x)", "Sin"),
        ("f32(n)", "a conversion"),
        ("(mat3x3f(v, v, v) * v).x", "a matrix"),
    ] {
        for exactness in [Exactness::Fences, Exactness::NoContraction] {
            let error = |name| Shader::new(&function(name, body), exactness).err();
            assert_eq!(error("rule"), Some(format!("`rule` uses {cause}, which is not exact")));
            assert_eq!(error("estimate_rule"), None);
        }
    }
}

fn every_float_operation_is_fenced_and_no_other() {
    let module =
        parse_exact(&function("rule", "max(x * x + (v - v * x).y, bitcast<f32>(n * n / 3u + 1u))"))
            .unwrap();
    let (_, rule) = module.functions.iter().next().unwrap();
    let is_fence = |expression: &Expression| {
        matches!(expression, Expression::Binary { op: BinaryOperator::ExclusiveOr, .. })
    };
    assert_eq!(rule.expressions.iter().filter(|(_, expression)| is_fence(expression)).count(), 4);
}
