//! Collision filtering: which things a request sees, and how. Twin: `shaders/motion/filter.wgsl`.

use crate::records::{
    BODY, EntityRecord, FilterRecord, GROUP_SHIFT, IGNORE_LEVEL, KINDS, NEAREST, NONE, PASSABLE,
    POLYGON, PUSH_EVENT, SWEEP_HULL, USE_POLYGON, USE_SHAPE,
};

/// A bit of a sight's mode that no request has.
const IS_RAY: u32 = 1 << 30;

/// A request's filter, with what it takes from the entity that moves or traces.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub me: u32,
    pub you: u32,
    /// The request's mode, [`PASSABLE`] if nothing blocks it, and `IS_RAY`.
    pub mode: u32,
    pub groups: u32,
    pub push: f32,
}

#[inline]
pub fn mover_sight(filtering: &FilterRecord, me: u32, own: &EntityRecord) -> Sight {
    let &FilterRecord { mode, you, groups } = filtering;
    Sight { me, you, mode: mode | (own.traits & PASSABLE), groups, push: own.push }
}

/// A passable entity's traces hit like any other's. Without `me`, every `push` blocks.
#[inline]
pub fn tracer_sight(filtering: &FilterRecord, me: u32, entities: &[EntityRecord]) -> Sight {
    let &FilterRecord { mode, you, groups } = filtering;
    let push = if me == NONE { f32::MIN } else { entities[me as usize].push };
    let ray: u32 = if mode & (SWEEP_HULL | NEAREST) == 0 { IS_RAY } else { 0 };
    Sight { me, you, mode: mode | ray, groups, push }
}

/// What a scan lists does not depend on any `push`, and bodies hide nothing from it.
#[inline]
pub fn scanner_sight(filtering: &FilterRecord, me: u32) -> Sight {
    Sight { me, mode: filtering.mode, ..tracer_sight(filtering, NONE, &[]) }
}

/// Whether the entity is skipped by name or by its group.
#[inline]
pub fn is_excluded(sight: &Sight, entity: u32, traits: u32) -> bool {
    (entity == sight.me)
        | (entity == sight.you)
        | (sight.groups >> (traits >> GROUP_SHIFT) & 1 != 0)
}

#[inline]
pub fn is_seen(sight: &Sight, entity: u32, traits: u32) -> bool {
    (traits & KINDS & !sight.mode != 0) & !is_excluded(sight, entity, traits)
}

#[inline]
pub fn level_blocks(sight: &Sight) -> bool {
    sight.mode & (IGNORE_LEVEL | PASSABLE) == 0
}

#[inline]
pub fn entity_blocks(sight: &Sight, entity: u32, traits: u32, push: f32) -> bool {
    is_seen(sight, entity, traits) & ((traits | sight.mode) & PASSABLE == 0) & (push >= sight.push)
}

/// Whether going through the entity sends it an event.
#[inline]
pub fn is_pushed(sight: &Sight, entity: u32, traits: u32, push: f32) -> bool {
    is_seen(sight, entity, traits) && traits & PUSH_EVENT != 0 && push < sight.push
}

/// Whether the entity's place can matter to the mover, which must then wait for it.
#[inline]
pub fn can_meet(sight: &Sight, entity: u32, traits: u32, push: f32) -> bool {
    entity_blocks(sight, entity, traits, push) | is_pushed(sight, entity, traits, push)
}

/// Whether an entity is met by its shape. This goes before [`is_met_as_polygons`]. A ray prefers a
/// mesh, which is the finer of the two.
#[inline]
pub fn is_met_as_shape(sight: &Sight, traits: u32, mesh: u32) -> bool {
    traits & BODY != 0
        && (sight.mode & USE_SHAPE != 0 || (sight.mode & IS_RAY != 0 && mesh == NONE))
}

#[inline]
pub fn is_met_as_polygons(sight: &Sight, traits: u32) -> bool {
    (traits & POLYGON) | (sight.mode & USE_POLYGON) != 0
}
