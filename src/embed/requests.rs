//! What sets the five kinds of requests apart in a recorded batch. Counterparts: the files with
//! their names in `shaders/embed`.

use glam::Vec3;

use super::answer::Answer;
use crate::operation::Verb;
use crate::records::TraceRecord;
use crate::{
    Contact, Drive, DriveResult, Error, Hit, Move, MoveResult, Rotate, RotateResult, Trace,
    TraceResult, Walk, WalkResult, World,
};

/// A [`Move`], a [`Walk`], a [`Rotate`], a [`Drive`] or a [`Trace`]. No other type can be one.
#[expect(private_bounds, reason = "it seals the trait, and hides the items of the bound")]
pub trait Request: Recordable<<Self as Request>::Result> {
    /// What comes of it.
    type Result: Send + 'static;

    /// The bytes that it takes in a buffer.
    const SIZE: u64;
}

pub(super) trait Recordable<T>: Sized + 'static {
    const VERB: Verb;

    /// Checks the requests, and lays them out as a host's shader would.
    fn offers(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error>;

    fn run(world: &mut World, requests: &[Self]) -> Result<Vec<Answer>, Error>;

    /// `None` if it lacks the entity that it needs.
    fn result(answer: Answer) -> Option<T>;
}

impl Request for Move {
    type Result = MoveResult;
    const SIZE: u64 = 48;
}

impl Recordable<MoveResult> for Move {
    const VERB: Verb = Verb::Move;

    fn offers(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(world.check_all(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self]) -> Result<Vec<Answer>, Error> {
        let answer = |result: MoveResult| Answer {
            entity: Some(result.entity),
            position: result.position,
            vector: result.bounce.unwrap_or_default(),
            at_boundary: result.at_boundary,
            content: result.content,
            contacts: result.contacts,
            events: result.events,
            distance: result.distance,
            ..Answer::default()
        };
        Ok(world.move_batch(requests)?.into_iter().map(answer).collect())
    }

    fn result(answer: Answer) -> Option<MoveResult> {
        Some(MoveResult {
            entity: answer.entity?,
            turn: answer.turn,
            position: answer.position,
            distance: answer.distance,
            bounce: (!answer.contacts.is_empty()).then_some(answer.vector),
            at_boundary: answer.at_boundary,
            content: answer.content,
            events: answer.events,
            contacts: answer.contacts,
        })
    }
}

impl Request for Walk {
    type Result = WalkResult;
    const SIZE: u64 = 64;
}

impl Recordable<WalkResult> for Walk {
    const VERB: Verb = Verb::Walk;

    fn offers(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(world.check_all(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self]) -> Result<Vec<Answer>, Error> {
        let answer = |result: WalkResult| Answer {
            entity: Some(result.entity),
            position: result.position,
            at_boundary: result.at_boundary,
            content: result.content,
            ground: result.ground,
            contacts: result.contacts,
            events: result.events,
            ..Answer::default()
        };
        Ok(world.walk_batch(requests)?.into_iter().map(answer).collect())
    }

    fn result(answer: Answer) -> Option<WalkResult> {
        Some(WalkResult {
            entity: answer.entity?,
            turn: answer.turn,
            position: answer.position,
            ground: answer.ground,
            at_boundary: answer.at_boundary,
            content: answer.content,
            events: answer.events,
            contacts: answer.contacts,
        })
    }
}

impl Request for Rotate {
    type Result = RotateResult;
    const SIZE: u64 = 32;
}

impl Recordable<RotateResult> for Rotate {
    const VERB: Verb = Verb::Rotate;

    fn offers(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(world.check_all(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self]) -> Result<Vec<Answer>, Error> {
        let answer = |result: RotateResult| Answer {
            entity: Some(result.entity),
            position: result.position,
            vector: Vec3::from_array(result.angles),
            turned: result.turned,
            contacts: result.contact.into_iter().collect(),
            events: result.events,
            ..Answer::default()
        };
        Ok(world.rotate_batch(requests)?.into_iter().map(answer).collect())
    }

    fn result(answer: Answer) -> Option<RotateResult> {
        Some(RotateResult {
            entity: answer.entity?,
            turn: answer.turn,
            turned: answer.turned,
            position: answer.position,
            angles: answer.vector.to_array(),
            contact: answer.contacts.first().copied(),
            events: answer.events,
        })
    }
}

impl Request for Drive {
    type Result = DriveResult;
    const SIZE: u64 = 48;
}

impl Recordable<DriveResult> for Drive {
    const VERB: Verb = Verb::Drive;

    fn offers(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(world.check_all(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self]) -> Result<Vec<Answer>, Error> {
        let answer = |result: DriveResult| Answer {
            entity: Some(result.entity),
            position: result.position,
            vector: Vec3::from_array(result.angles),
            contacts: result.contact.into_iter().collect(),
            events: result.events,
            ..Answer::default()
        };
        Ok(world.drive_batch(requests)?.into_iter().map(answer).collect())
    }

    fn result(answer: Answer) -> Option<DriveResult> {
        Some(DriveResult {
            entity: answer.entity?,
            turn: answer.turn,
            position: answer.position,
            angles: answer.vector.to_array(),
            contact: answer.contacts.first().copied(),
            events: answer.events,
        })
    }
}

impl Request for Trace {
    type Result = TraceResult;
    const SIZE: u64 = 48;
}

impl Recordable<TraceResult> for Trace {
    const VERB: Verb = Verb::Trace;

    fn offers(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        let mut records: Vec<TraceRecord> = vec![TraceRecord::default(); requests.len()];
        world.check_traces(requests, 0, &mut records)?;
        Ok(bytemuck::cast_slice(&records).to_vec())
    }

    fn run(world: &mut World, requests: &[Self]) -> Result<Vec<Answer>, Error> {
        let answer = |(result, trace): (TraceResult, &Self)| Answer {
            entity: trace.me,
            content: result.content,
            contacts: result.hit.iter().map(|hit: &Hit| hit.contact).collect(),
            events: result.events,
            distance: result.hit.map_or(0.0, |hit: Hit| hit.distance),
            depth: result.hit.map_or(0.0, |hit: Hit| hit.depth),
            ..Answer::default()
        };
        Ok(world.trace_batch(requests)?.into_iter().zip(requests).map(answer).collect())
    }

    fn result(answer: Answer) -> Option<TraceResult> {
        let Answer { distance, depth, content, events, contacts, .. }: Answer = answer;
        let hit = |&contact: &Contact| -> Hit { Hit { distance, depth, contact } };
        Some(TraceResult { hit: contacts.first().map(hit), content, events })
    }
}
