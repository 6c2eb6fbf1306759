//! Summaries of what lies under a node of an entities' BVH, so that a search skips whole subtrees
//! that its filter ignores. Twin: `shaders/motion/summary.wgsl`.
//!
//! Without this, a heap of entities that ignore each other would cost the square of its size.

use super::filter::Sight;
use crate::math::{HUGE, max, min};
use crate::records::{
    ACTIVATE_TRIGGER, EntityRecord, GROUP_SHIFT, IGNORE_CONTENT, IGNORE_PASSENTS, KINDS, MAP, NONE,
    PASSABLE, PUSH_EVENT, TERRAIN, TRIGGER_EVENT,
};

// The roles that an entity can have. Each takes four bits, one for each kind.
const AS_SOLID: u32 = 0;
const AS_PUSHABLE: u32 = 4;
const AS_CONTENT: u32 = 8;
const AS_TRIGGER: u32 = 12;

/// The roles, groups and pushes of some entities, taken together.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    roles: u32,
    /// A bit for each group.
    groups: u32,
    highest_push: f32,
    first_passable: u32,
}

pub const NOBODY: Summary =
    Summary { roles: 0, groups: 0, highest_push: -HUGE, first_passable: NONE };

/// What a search is looking for.
#[derive(Clone, Copy, Debug)]
pub struct Interest {
    roles: u32,
    groups: u32,
    /// Solid entities with a lower push do not block the search.
    push: f32,
    /// Only passable entities with a lower index can still change the request's content.
    pub content_before: u32,
}

pub const NO_INTEREST: Interest =
    Interest { roles: 0, groups: 0, push: f32::MAX, content_before: NONE };

#[inline]
pub fn summary_of(entity: u32, record: &EntityRecord) -> Summary {
    let traits = record.traits;
    let role = |has_it: bool, role: u32| if has_it { (traits & KINDS) << role } else { 0 };
    let is_passable = traits & PASSABLE != 0;
    Summary {
        roles: role(!is_passable, AS_SOLID)
            | role(traits & PUSH_EVENT != 0, AS_PUSHABLE)
            | role(is_passable, AS_CONTENT)
            | role(traits & TRIGGER_EVENT != 0, AS_TRIGGER),
        groups: u32::from(traits != 0) << (traits >> GROUP_SHIFT),
        highest_push: record.push,
        first_passable: if is_passable { entity } else { NONE },
    }
}

#[inline]
pub fn summary_union(a: Summary, b: Summary) -> Summary {
    Summary {
        roles: a.roles | b.roles,
        groups: a.groups | b.groups,
        highest_push: max(a.highest_push, b.highest_push),
        first_passable: a.first_passable.min(b.first_passable),
    }
}

/// What blocks the request, and with `pushes` also what it may send a push event to.
#[inline]
pub fn obstacle_interest(sight: &Sight, pushes: bool) -> Interest {
    let kinds = KINDS & !sight.mode;
    let solid = if sight.mode & PASSABLE == 0 { kinds << AS_SOLID } else { 0 };
    let roles = solid | if pushes { kinds << AS_PUSHABLE } else { 0 };
    Interest { roles, groups: !sight.groups, push: sight.push, content_before: NONE }
}

/// What a scan may list.
#[inline]
pub fn scanner_interest(sight: &Sight) -> Interest {
    let kinds = KINDS & !sight.mode;
    let content = if sight.mode & IGNORE_CONTENT == 0 { kinds << AS_CONTENT } else { 0 };
    Interest { roles: kinds << AS_SOLID | content, ..obstacle_interest(sight, false) }
}

#[inline]
pub fn sensor_interest(sight: &Sight) -> Interest {
    let passable = if sight.mode & IGNORE_PASSENTS == 0 { KINDS } else { MAP | TERRAIN };
    let content = if sight.mode & IGNORE_CONTENT == 0 { passable << AS_CONTENT } else { 0 };
    let triggers = if sight.mode & ACTIVATE_TRIGGER == 0 { 0 } else { KINDS & !sight.mode };
    Interest {
        roles: content | triggers << AS_TRIGGER,
        groups: !sight.groups,
        push: sight.push,
        content_before: NONE,
    }
}

/// The shader has no use for this, since each of its threads searches alone.
#[inline]
pub fn interest_union(a: Interest, b: Interest) -> Interest {
    Interest {
        roles: a.roles | b.roles,
        groups: a.groups | b.groups,
        push: min(a.push, b.push),
        ..a
    }
}

#[inline]
pub fn may_matter(summary: &Summary, interest: &Interest) -> bool {
    let ranks_low = if summary.highest_push < interest.push { KINDS << AS_SOLID } else { 0 };
    let comes_late =
        if summary.first_passable < interest.content_before { 0 } else { KINDS << AS_CONTENT };
    (summary.groups & interest.groups != 0)
        & (summary.roles & interest.roles & !(ranks_low | comes_late) != 0)
}
