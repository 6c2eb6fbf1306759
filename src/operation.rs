//! What a back end needs to know of the requests that move entities. Counterparts:
//! `shaders/operations`.

use bytemuck::Pod;

use crate::math::Float3;
use crate::motion::journey::{Journey, begin_journey};
use crate::motion::mover::{move_reach, run_move};
use crate::motion::obstacle::Surroundings;
use crate::motion::passage::find_passages;
use crate::motion::reach::{CERTAIN, NO_DEEP_PUSH, NO_LONG_WAY, is_long};
use crate::motion::rotate::{Pose, aim, rotation_reach, run_rotation};
use crate::motion::walk::{run_walk, walk_reach};
use crate::records::{
    CORNER, ContactRecord, EntityRecord, FilterRecord, MAX_COLLISIONS, MoveRecord, Obb, Outcome,
    RotateRecord, Rules, Stance, TURNED, Triangle, WalkRecord,
};
use crate::shapes::bounds::Bounds;

/// Which of the five a request is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Trace,
    Move,
    Walk,
    Rotate,
    #[cfg_attr(not(any(feature = "gpu", feature = "internals")), expect(dead_code))]
    Drive,
}

impl Verb {
    /// Whether it is a [`Query`](crate::query::Query), which moves nothing.
    #[cfg(feature = "gpu")]
    pub fn is_query(self) -> bool {
        self == Self::Trace
    }

    /// The most contacts that a journey holds at a time.
    pub fn contact_room(self, rules: &Rules) -> usize {
        let of_a_glide = rules.max_collisions.max(CORNER) as usize;
        match self {
            Self::Trace | Self::Rotate => CORNER as usize,
            Self::Move => of_a_glide,
            Self::Walk => 2 * of_a_glide + 1,
            Self::Drive => MAX_COLLISIONS as usize,
        }
    }
}

/// With up to this many long movers in a batch, their reaches are not guessed.
const FEW_LONG_MOVERS: usize = 8;

/// How much to guess of a batch's reaches. A few long movers cost less than another attempt would.
pub fn optimism_for<O: Operation>(records: &[EntityRecord], requests: &[O]) -> u32 {
    if O::VERB == Verb::Rotate || requests.len() == 1 {
        return CERTAIN;
    }
    let mut long = requests.iter().filter(|one| one.is_long(&records[one.entity() as usize].obb));
    if long.nth(FEW_LONG_MOVERS).is_some() { NO_LONG_WAY } else { NO_DEEP_PUSH }
}

/// Whether to widen the reaches of the strays after so many failed guesses, or to make all certain.
pub fn is_worth_another_guess(optimism: u32, failed: u32, strays: usize, movers: usize) -> bool {
    match optimism {
        // Certain reaches of long moves cost many attempts.
        NO_LONG_WAY => failed < 8,
        // Those of short ones cost about two. In a heap, each attempt would find new strays.
        _ => failed < 2 && strays <= movers / 16,
    }
}

/// An entity, and what a request has to go by.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    pub record: &'a EntityRecord,
    /// The pose that it aims for, if the request turns it.
    pub target: &'a Pose,
    pub rules: &'a Rules,
}

pub trait Operation: Pod + Send + Sync {
    const VERB: Verb;

    fn entity(&self) -> u32;

    fn filtering(&self) -> &FilterRecord;

    /// `None` for all requests of an operation that turns nothing.
    fn aim(&self, _: &Obb, _: &Stance, _: Float3) -> Option<Pose> {
        None
    }

    /// Whether it may go further than twice its hull's reach.
    fn is_long(&self, _: &Obb) -> bool {
        false
    }

    /// Bounds that hold the entity throughout. That is a guess, unless `optimism` is
    /// [`CERTAIN`].
    fn reach(&self, pool: &[Triangle], actor: Actor, optimism: u32) -> Bounds;

    fn travel(&self, world: &impl Surroundings, actor: Actor, journey: &mut Journey) -> Outcome;

    /// Leaves the contacts in `journey`, and calls `push` for each entity that it went through.
    #[inline]
    fn perform(
        &self,
        world: &impl Surroundings,
        actor: Actor,
        journey: &mut Journey,
        push: impl FnMut(ContactRecord),
    ) -> Outcome {
        begin_journey(journey, actor.record.position);
        let outcome = self.travel(world, actor, journey);
        let has_turned = outcome.status & TURNED != 0;
        if actor.record.push > actor.rules.lowest_push && (has_turned || Self::VERB != Verb::Rotate)
        {
            let obb = if has_turned { &actor.target.obb } else { &actor.record.obb };
            find_passages(world, obb, &journey.trail, push);
        }
        outcome
    }
}

impl Operation for MoveRecord {
    const VERB: Verb = Verb::Move;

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
    fn reach(&self, pool: &[Triangle], actor: Actor, optimism: u32) -> Bounds {
        move_reach(pool, actor.record, self, actor.rules, optimism)
    }

    #[inline]
    fn travel(&self, world: &impl Surroundings, actor: Actor, journey: &mut Journey) -> Outcome {
        run_move(world, actor.record, self, actor.rules, journey)
    }
}

impl Operation for WalkRecord {
    const VERB: Verb = Verb::Walk;

    fn entity(&self) -> u32 {
        self.entity
    }

    fn filtering(&self) -> &FilterRecord {
        &self.filtering
    }

    fn is_long(&self, obb: &Obb) -> bool {
        is_long(obb, self.relative.abs() + self.absolute.abs())
    }

    fn reach(&self, pool: &[Triangle], actor: Actor, optimism: u32) -> Bounds {
        walk_reach(pool, actor.record, self, actor.rules, optimism)
    }

    fn travel(&self, world: &impl Surroundings, actor: Actor, journey: &mut Journey) -> Outcome {
        run_walk(world, actor.record, self, actor.rules, journey)
    }
}

impl Operation for RotateRecord {
    const VERB: Verb = Verb::Rotate;

    fn entity(&self) -> u32 {
        self.entity
    }

    fn filtering(&self) -> &FilterRecord {
        &self.filtering
    }

    fn aim(&self, obb: &Obb, stance: &Stance, up: Float3) -> Option<Pose> {
        Some(aim(obb, stance, self, up))
    }

    fn reach(&self, pool: &[Triangle], actor: Actor, _: u32) -> Bounds {
        rotation_reach(pool, actor.record, &actor.target.obb, self)
    }

    fn travel(&self, world: &impl Surroundings, actor: Actor, journey: &mut Journey) -> Outcome {
        run_rotation(world, actor.record, actor.target, self, journey)
    }
}
