// Collision filtering: which things a request sees, and how. Twin: `src/motion/filter.rs`.
//
// Requires: push_of, traits_of

const IS_RAY: u32 = 1u << 30u;

struct Sight {
    me: u32,
    you: u32,
    mode: u32,
    groups: u32,
    push: f32,
}

fn mover_sight(filtering: FilterRecord, me: u32) -> Sight {
    let mode = filtering.mode | (traits_of(me) & PASSABLE);
    return Sight(me, filtering.you, mode, filtering.groups, push_of(me));
}

fn tracer_sight(filtering: FilterRecord, me: u32) -> Sight {
    // As a literal, naga would write the lowest float with digits that Tint takes to be out of range.
    let lowest = 0xff7fffffu;
    var push = bitcast<f32>(lowest);
    if me != NONE {
        push = push_of(me);
    }
    let ray = select(0u, IS_RAY, (filtering.mode & (SWEEP_HULL | NEAREST)) == 0u);
    return Sight(me, filtering.you, filtering.mode | ray, filtering.groups, push);
}

fn scanner_sight(filtering: FilterRecord, me: u32) -> Sight {
    var sight = tracer_sight(filtering, NONE);
    sight.me = me;
    sight.mode = filtering.mode;
    return sight;
}

fn is_excluded(sight: Sight, entity: u32, traits: u32) -> bool {
    return entity == sight.me || entity == sight.you || ((sight.groups >> (traits >> GROUP_SHIFT)) & 1u) != 0u;
}

fn is_seen(sight: Sight, entity: u32, traits: u32) -> bool {
    return (traits & KINDS & ~sight.mode) != 0u && !is_excluded(sight, entity, traits);
}

fn level_blocks(sight: Sight) -> bool {
    return (sight.mode & (IGNORE_LEVEL | PASSABLE)) == 0u;
}

fn entity_blocks(sight: Sight, entity: u32, traits: u32, push: f32) -> bool {
    return is_seen(sight, entity, traits) && ((traits | sight.mode) & PASSABLE) == 0u && push >= sight.push;
}

fn is_pushed(sight: Sight, entity: u32, traits: u32, push: f32) -> bool {
    return is_seen(sight, entity, traits) && (traits & PUSH_EVENT) != 0u && push < sight.push;
}

fn can_meet(sight: Sight, entity: u32, traits: u32, push: f32) -> bool {
    return entity_blocks(sight, entity, traits, push) || is_pushed(sight, entity, traits, push);
}

fn is_met_as_shape(sight: Sight, traits: u32, mesh: u32) -> bool {
    return (traits & BODY) != 0u && ((sight.mode & USE_SHAPE) != 0u || ((sight.mode & IS_RAY) != 0u && mesh == NONE));
}

fn is_met_as_polygons(sight: Sight, traits: u32) -> bool {
    return ((traits & POLYGON) | (sight.mode & USE_POLYGON)) != 0u;
}
