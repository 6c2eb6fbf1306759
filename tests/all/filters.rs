//! What a request leaves out, and the content that it reports.

use hullcast::glam::{Vec3, vec3};
use hullcast::{
    Content, Entity, EntityId, Filter, Heights, Hull, Kind, Mesh, Move, Rotate, Trace, Walk, World,
};

use crate::scenes::{cpu_world, floor, populate};

tests![
    each_filter_skips_its_own_and_nothing_else,
    passable_things_never_block_and_are_never_blocked,
    only_a_lower_push_gives_way,
    content_is_the_box_along_its_own_axes,
    the_first_content_before_the_hit_is_reported,
    content_has_filters_of_its_own,
    a_terrain_reaches_down_without_end,
];

const WAY: Vec3 = vec3(1000.0, 0.0, 0.0);

/// Whether each operation is blocked on the way from the origin along x: they must agree.
fn is_blocked(world: &mut World, mover: Entity, filter: Filter) -> bool {
    let me = world.add(mover).unwrap();
    let mut verdicts = Vec::new();
    if !mover.passable {
        let traces = [
            Trace::ray(Vec3::ZERO, WAY).me(me),
            Trace::ellipsoid(me, Vec3::ZERO, WAY),
            Trace::obb(me, Vec3::ZERO, WAY),
        ];
        verdicts
            .extend(traces.map(|trace| world.trace(trace.filter(filter)).unwrap().hit.is_some()));
    }
    verdicts.push(
        world.move_entity(Move::new(me).absolute(WAY).filter(filter)).unwrap().position != WAY,
    );
    world.set(me, mover).unwrap();
    verdicts.push(world.walk(Walk::new(me).absolute(WAY).filter(filter)).unwrap().position != WAY);
    world.set(me, mover.hull(Hull::custom([-8.0, -110.0, -8.0], [8.0, 110.0, 8.0]))).unwrap();
    verdicts.push(!world.rotate(Rotate::by(me, [90.0, 0.0, 0.0]).filter(filter)).unwrap().turned);
    world.remove(me).unwrap();
    assert!(verdicts.iter().all(|&verdict| verdict == verdicts[0]), "{verdicts:?} with {filter:?}");
    verdicts[0]
}

fn block() -> Mesh {
    Mesh::cuboid([84.0, -16.0, -16.0], [116.0, 16.0, 16.0]).unwrap()
}

fn in_the_way(kind: Kind) -> Entity {
    Entity::new(kind, None, Vec3::X * 100.0)
}

fn each_filter_skips_its_own_and_nothing_else() {
    let kinds = [Kind::Model, Kind::Sprite, Kind::Map, Kind::Terrain];
    for kind in kinds.map(Some).into_iter().chain([None]) {
        let mut world = cpu_world(&if kind.is_none() { block() } else { Mesh::new() });
        let bystander = world.add(Entity::at(Vec3::Z * 500.0)).unwrap();
        let it = kind.map_or(bystander, |kind| world.add(in_the_way(kind).group(31)).unwrap());
        let plain = Filter::new();
        let mut table = vec![
            (plain, false),
            (plain.ignore(bystander), false),
            (plain.ignore(it), kind.is_some()),
            (plain.ignore_groups(!(1 << 31)), false),
            (plain.ignore_groups(1 << 31).ignore_groups(2), kind.is_some()),
            (plain.ignore_level(), kind.is_none()),
            (plain.ignore_content().ignore_passable_models().activate_triggers(), false),
        ];
        table.extend(kinds.map(|ignored| (plain.ignore_kind(ignored), kind == Some(ignored))));
        for (filter, is_skipped) in table {
            assert_eq!(
                is_blocked(&mut world, Entity::at(Vec3::ZERO), filter),
                !is_skipped,
                "{kind:?} {filter:?}"
            );
        }
    }
}

fn passable_things_never_block_and_are_never_blocked() {
    let (mover, filter) = (Entity::at(Vec3::ZERO), Filter::new());
    assert!(!is_blocked(&mut cpu_world(&block().passable()), mover, filter));
    assert!(!is_blocked(&mut cpu_world(&block()), mover.passable(), filter));
    for kind in [Kind::Model, Kind::Map] {
        let mut world = cpu_world(&Mesh::new());
        let other = world.add(in_the_way(kind)).unwrap();
        assert!(!is_blocked(&mut world, mover.passable(), filter));
        world.set(other, in_the_way(kind).passable()).unwrap();
        assert!(!is_blocked(&mut world, mover, filter));
    }
}

fn only_a_lower_push_gives_way() {
    let mut world = cpu_world(&Mesh::new());
    let other = world.add(in_the_way(Kind::Model).push(-2.5)).unwrap();
    for (push, blocks) in [(-3.0, true), (-2.5, true), (-2.0, false)] {
        assert_eq!(
            is_blocked(&mut world, Entity::at(Vec3::ZERO).push(push), Filter::new()),
            blocks
        );
    }
    assert!(world.trace(Trace::ray(Vec3::ZERO, WAY)).unwrap().hit.is_some());
    world.set(other, in_the_way(Kind::Map)).unwrap();
    assert!(is_blocked(
        &mut world,
        Entity::at(Vec3::ZERO).push(Entity::HIGHEST_PUSH),
        Filter::new()
    ));
}

/// What a ray, a move and a walk report: they must agree.
fn content(world: &mut World, from: Vec3, to: Vec3, filter: Filter) -> Option<Content> {
    let traced = world.trace(Trace::ray(from, to).filter(filter)).unwrap().content;
    let me = world.add(Entity::at(from)).unwrap();
    assert_eq!(
        world.move_entity(Move::new(me).absolute(to - from).filter(filter)).unwrap().content,
        traced
    );
    world.set(me, Entity::at(from)).unwrap();
    assert_eq!(
        world.walk(Walk::new(me).absolute(to - from).filter(filter)).unwrap().content,
        traced
    );
    world.remove(me).unwrap();
    traced
}

fn content_is_the_box_along_its_own_axes() {
    let mut world = cpu_world(&Mesh::new());
    let canal =
        Entity::at(Vec3::ZERO).hull(Hull::custom([-200.0, -10.0, -10.0], [200.0, 10.0, 10.0]));
    let water = world.add(canal.angles([45.0, 0.0, 0.0]).passable()).unwrap();
    let (inside, beside) = (vec3(100.0, 100.0, 0.0), vec3(100.0, -100.0, 0.0));
    let mut content = |from, to| content(&mut world, from, to, Filter::new());
    assert_eq!(content(inside, inside), Some(Content::Inside(water)));
    assert_eq!(content(inside, beside), Some(Content::Inside(water)));
    assert_eq!(content(beside, -beside), Some(Content::Entered(water)));
    assert_eq!(content(beside, beside * 0.1), None);
}

fn pools(world: &mut World, places: [f32; 3]) -> Vec<EntityId> {
    populate(world, &places.map(|x| Entity::at(Vec3::X * x).passable()))
}

fn the_first_content_before_the_hit_is_reported() {
    let mut world = cpu_world(&Mesh::cuboid([300.0, -99.0, -99.0], [310.0, 99.0, 99.0]).unwrap());
    let ids = pools(&mut world, [200.0, 100.0, 400.0]);
    let mut from = |x| content(&mut world, Vec3::X * x, WAY, Filter::new());
    assert_eq!(from(0.0), Some(Content::Entered(ids[1])));
    assert_eq!(from(150.0), Some(Content::Entered(ids[0])));
    assert_eq!(from(250.0), None);
}

fn content_has_filters_of_its_own() {
    for (kind, is_scenery) in
        [(Kind::Model, false), (Kind::Sprite, false), (Kind::Map, true), (Kind::Terrain, true)]
    {
        let mut world = cpu_world(&Mesh::new());
        let water = world.add(in_the_way(kind).passable().group(3)).unwrap();
        for (filter, is_reported) in [
            (Filter::new(), true),
            (Filter::new().ignore_kind(kind), true),
            (Filter::new().ignore_passable_models(), is_scenery),
            (Filter::new().ignore_content(), false),
            (Filter::new().ignore(water), false),
            (Filter::new().ignore_groups(1 << 3), false),
        ] {
            let want = is_reported.then_some(Content::Entered(water));
            assert_eq!(content(&mut world, Vec3::ZERO, WAY, filter), want, "{kind:?} {filter:?}");
        }
    }
}

fn a_terrain_reaches_down_without_end() {
    let mut world = cpu_world(&floor());
    let surface = world.add_heights(&Heights::new(&[[0.0; 2]; 2], 100.0).unwrap()).unwrap();
    let sea = world.add(Entity::new(Kind::Terrain, surface, Vec3::Z * 200.0).passable()).unwrap();
    let mut at = |x, z| content(&mut world, vec3(x, 50.0, z), vec3(x, 50.0, z), Filter::new());
    assert_eq!([at(50.0, 199.0), at(50.0, -900_000.0)], [Some(Content::Inside(sea)); 2]);
    assert_eq!([at(50.0, 201.0), at(101.0, 100.0)], [None; 2]);
}
