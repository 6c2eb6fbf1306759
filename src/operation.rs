//! What a back end needs to know of the requests that move entities. Counterparts:
//! `shaders/operations`.

use bytemuck::Pod;

use crate::backend::Operations;
use crate::math::Float3;
use crate::motion::move_state::{MoveState, begin_move};
use crate::motion::mover::{move_aabb, run_move};
use crate::motion::obstacle::Surroundings;
use crate::motion::passage::find_passages;
use crate::motion::rotate::{Pose, aim, rotation_aabb, run_rotation};
use crate::motion::swept_aabb::{CERTAIN, NO_DEEP_PUSH, NO_LONG_WAY, is_long};
use crate::motion::walk::{run_walk, walk_aabb};
use crate::records::{
    CORNER, ContactRecord, EntityRecord, FilterRecord, MAX_COLLISIONS, MoveRecord, Obb, Outcome,
    RotateRecord, Rules, Stance, TURNED, Triangle, WalkRecord,
};
use crate::shapes::aabb::Aabb;

/// The kind of a request, which chooses its kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RequestKind {
    Trace,
    Scan,
    Probe,
    Move,
    Walk,
    Rotate,
    Drive,
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "the CPU needs no kernels"))]
    Steer,
}

impl RequestKind {
    /// Whether such a request moves nothing.
    #[cfg(feature = "gpu")]
    pub fn is_query(self) -> bool {
        self == Self::Trace || self.is_survey()
    }

    /// Whether such a request is a [`Survey`](crate::survey::Survey), which answers with a list.
    #[cfg(feature = "gpu")]
    pub fn is_survey(self) -> bool {
        matches!(self, Self::Scan | Self::Probe)
    }

    pub fn operation(self) -> Operations {
        match self {
            Self::Trace => Operations::TRACES,
            Self::Scan => Operations::SCANS,
            Self::Probe => Operations::PROBES,
            Self::Move => Operations::MOVES,
            Self::Walk => Operations::WALKS,
            Self::Rotate => Operations::ROTATIONS,
            Self::Drive => Operations::DRIVES,
            Self::Steer => Operations::STEERING,
        }
    }

    /// The most contacts that a move's state holds at a time.
    pub fn contact_room(self, rules: &Rules) -> usize {
        let of_a_glide = rules.max_collisions.max(CORNER) as usize;
        match self {
            Self::Trace | Self::Scan | Self::Probe | Self::Rotate | Self::Steer => CORNER as usize,
            Self::Move => of_a_glide,
            Self::Walk => 2 * of_a_glide + 1,
            Self::Drive => MAX_COLLISIONS as usize,
        }
    }
}

/// With up to this many long movers in a batch, their swept AABBs are not guessed.
const FEW_LONG_MOVERS: usize = 8;

/// How much to guess of a batch's swept AABBs. A few long movers cost less than another attempt
/// would.
pub fn optimism_for<O: Operation>(records: &[EntityRecord], requests: &[O]) -> u32 {
    if O::KIND == RequestKind::Rotate || requests.len() == 1 {
        return CERTAIN;
    }
    let mut long = requests.iter().filter(|one| one.is_long(&records[one.entity() as usize].obb));
    if long.nth(FEW_LONG_MOVERS).is_some() { NO_LONG_WAY } else { NO_DEEP_PUSH }
}

/// Whether to widen the swept AABBs of the strays after so many failed guesses, or to make all
/// certain.
pub fn is_worth_another_guess(optimism: u32, failed: u32, strays: usize, movers: usize) -> bool {
    match optimism {
        // Certain AABBs of long moves cost many attempts.
        NO_LONG_WAY => failed < 8,
        // Those of short ones cost about two. In a heap, each attempt would find new strays.
        _ => failed < 2 && strays <= movers / 16,
    }
}

/// An entity, and what a request has to go by.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    pub record: &'a EntityRecord,
    /// The pose that the entity aims for, if the request turns it.
    pub target: &'a Pose,
    pub rules: &'a Rules,
}

pub trait Operation: Pod + Send + Sync {
    const KIND: RequestKind;

    fn entity(&self) -> u32;

    fn filtering(&self) -> &FilterRecord;

    /// The pose that the request aims for, or `None` for an operation that rotates nothing.
    fn aim(&self, _: &Obb, _: &Stance, _: Float3) -> Option<Pose> {
        None
    }

    /// Whether the request may go further than twice its hull's reach.
    fn is_long(&self, _: &Obb) -> bool {
        false
    }

    /// An AABB that holds the entity throughout. That is a guess, unless `optimism` is [`CERTAIN`].
    fn swept_aabb(&self, pool: &[Triangle], actor: Actor, optimism: u32) -> Aabb;

    fn travel(&self, world: &impl Surroundings, actor: Actor, state: &mut MoveState) -> Outcome;

    /// Leaves the contacts in `state`, and calls `push` for each entity that it went through.
    #[inline]
    fn perform(
        &self,
        world: &impl Surroundings,
        actor: Actor,
        state: &mut MoveState,
        push: impl FnMut(ContactRecord),
    ) -> Outcome {
        begin_move(state, actor.record.position);
        let outcome = self.travel(world, actor, state);
        let has_turned = outcome.status & TURNED != 0;
        if actor.record.push > actor.rules.lowest_push
            && (has_turned || Self::KIND != RequestKind::Rotate)
        {
            let obb = if has_turned { &actor.target.obb } else { &actor.record.obb };
            find_passages(world, obb, &state.trail, push);
        }
        outcome
    }
}

impl Operation for MoveRecord {
    const KIND: RequestKind = RequestKind::Move;

    #[inline]
    fn entity(&self) -> u32 {
        self.entity
    }

    #[inline]
    fn filtering(&self) -> &FilterRecord {
        &self.filtering
    }

    #[inline]
    fn is_long(&self, obb: &Obb) -> bool {
        is_long(obb, self.relative.abs() + self.absolute.abs())
    }

    #[inline]
    fn swept_aabb(&self, pool: &[Triangle], actor: Actor, optimism: u32) -> Aabb {
        move_aabb(pool, actor.record, self, actor.rules, optimism)
    }

    #[inline]
    fn travel(&self, world: &impl Surroundings, actor: Actor, state: &mut MoveState) -> Outcome {
        run_move(world, actor.record, self, actor.rules, state)
    }
}

impl Operation for WalkRecord {
    const KIND: RequestKind = RequestKind::Walk;

    fn entity(&self) -> u32 {
        self.entity
    }

    fn filtering(&self) -> &FilterRecord {
        &self.filtering
    }

    fn is_long(&self, obb: &Obb) -> bool {
        is_long(obb, self.relative.abs() + self.absolute.abs())
    }

    fn swept_aabb(&self, pool: &[Triangle], actor: Actor, optimism: u32) -> Aabb {
        walk_aabb(pool, actor.record, self, actor.rules, optimism)
    }

    fn travel(&self, world: &impl Surroundings, actor: Actor, state: &mut MoveState) -> Outcome {
        run_walk(world, actor.record, self, actor.rules, state)
    }
}

impl Operation for RotateRecord {
    const KIND: RequestKind = RequestKind::Rotate;

    fn entity(&self) -> u32 {
        self.entity
    }

    fn filtering(&self) -> &FilterRecord {
        &self.filtering
    }

    fn aim(&self, obb: &Obb, stance: &Stance, up: Float3) -> Option<Pose> {
        Some(aim(obb, stance, self, up))
    }

    fn swept_aabb(&self, pool: &[Triangle], actor: Actor, _: u32) -> Aabb {
        rotation_aabb(pool, actor.record, &actor.target.obb, self)
    }

    fn travel(&self, world: &impl Surroundings, actor: Actor, state: &mut MoveState) -> Outcome {
        run_rotation(world, actor.record, actor.target, self, state)
    }
}
