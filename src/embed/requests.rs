//! What sets the kinds of requests apart in a recorded batch. Counterparts: the files with
//! their names in `shaders/embed`.

use glam::Vec3;

use super::listing::{Listing, done, flag, index_of, plain};
use super::reader::Reader;
use crate::operation::RequestKind;
use crate::records::{
    HAS_TURNED, IS_AT_BOUNDARY, IS_BARRED, IS_GROUNDED, IS_ON_WAY, NONE, ResultRecord, TraceRecord,
};
use crate::{
    Drive, DriveResult, Error, Ground, Hit, Move, MoveResult, Rotate, RotateResult, Steer,
    SteerResult, Trace, TraceResult, Walk, WalkResult, Way, World,
};

/// A [`Move`], a [`Walk`], a [`Rotate`], a [`Drive`], a [`Steer`], a [`Trace`], a
/// [`Scan`](crate::Scan) or a [`Probe`](crate::Probe). No other type can be one.
#[expect(private_bounds, reason = "it seals the trait, and hides the items of the bound")]
pub trait Request: Recordable<<Self as Request>::Result> {
    /// What comes of it.
    type Result: Send + 'static;

    /// The bytes that it takes in a buffer.
    const SIZE: u64;
}

pub(super) trait Recordable<T>: Sized + 'static {
    const KIND: RequestKind;

    /// Checks the requests, and lays them out as a host's shader would.
    fn host_requests(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error>;

    /// Runs the batch on the CPU, and lists its results as the device would.
    fn run(world: &mut World, requests: &[Self], listing: &mut Listing) -> Result<(), Error>;

    /// `None` if the result lacks the entity that it needs.
    fn read(from: &Reader) -> Option<T>;
}

impl Request for Move {
    type Result = MoveResult;
    const SIZE: u64 = 48;
}

impl Recordable<MoveResult> for Move {
    const KIND: RequestKind = RequestKind::Move;

    fn host_requests(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(world.check_all(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self], listing: &mut Listing) -> Result<(), Error> {
        for result in world.move_batch(requests)? {
            let flags = flag(result.at_boundary, IS_AT_BOUNDARY);
            let record = ResultRecord {
                vector: plain(result.bounce.unwrap_or_default()),
                distance: result.distance,
                ..done(Some(result.entity), result.position, result.content, flags)
            };
            listing.add(record, &result.contacts, &result.events);
        }
        Ok(())
    }

    fn read(from: &Reader) -> Option<MoveResult> {
        let contacts = from.contacts();
        Some(MoveResult {
            entity: from.entity()?,
            turn: from.rank(),
            position: from.position(),
            distance: from.record.distance,
            bounce: (!contacts.is_empty()).then(|| from.vector()),
            at_boundary: from.has(IS_AT_BOUNDARY),
            content: from.content(),
            events: from.events(),
            contacts,
        })
    }
}

impl Request for Walk {
    type Result = WalkResult;
    const SIZE: u64 = 64;
}

impl Recordable<WalkResult> for Walk {
    const KIND: RequestKind = RequestKind::Walk;

    fn host_requests(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(world.check_all(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self], listing: &mut Listing) -> Result<(), Error> {
        for result in world.walk_batch(requests)? {
            listing.add(walk_record(&result), &result.contacts, &result.events);
        }
        Ok(())
    }

    fn read(from: &Reader) -> Option<WalkResult> {
        let ground = from.has(IS_GROUNDED).then(|| Ground {
            normal: from.vector(),
            entity: from.id(from.record.ground_entity),
            triangle: Some(from.record.ground_triangle).filter(|&triangle| triangle != NONE),
        });
        Some(WalkResult {
            entity: from.entity()?,
            turn: from.rank(),
            position: from.position(),
            ground,
            at_boundary: from.has(IS_AT_BOUNDARY),
            content: from.content(),
            events: from.events(),
            contacts: from.contacts(),
        })
    }
}

fn walk_record(result: &WalkResult) -> ResultRecord {
    let flags =
        flag(result.at_boundary, IS_AT_BOUNDARY) | flag(result.ground.is_some(), IS_GROUNDED);
    let mut record = done(Some(result.entity), result.position, result.content, flags);
    if let Some(ground) = result.ground {
        record.vector = plain(ground.normal);
        record.ground_entity = index_of(ground.entity);
        record.ground_triangle = ground.triangle.unwrap_or(NONE);
    }
    record
}

impl Request for Steer {
    type Result = SteerResult;
    const SIZE: u64 = 48;
}

impl Recordable<SteerResult> for Steer {
    const KIND: RequestKind = RequestKind::Steer;

    fn host_requests(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(world.check_all(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self], listing: &mut Listing) -> Result<(), Error> {
        for SteerResult { way, pan, walk } in world.steer_batch(requests)? {
            let mut record = ResultRecord { depth: pan, ..walk_record(&walk) };
            if let Some(Way { length, is_barred }) = way {
                record.flags |= IS_ON_WAY | flag(is_barred, IS_BARRED);
                record.distance = length;
            }
            listing.add(record, &walk.contacts, &walk.events);
        }
        Ok(())
    }

    fn read(from: &Reader) -> Option<SteerResult> {
        let way = Way { length: from.record.distance, is_barred: from.has(IS_BARRED) };
        Some(SteerResult {
            way: from.has(IS_ON_WAY).then_some(way),
            pan: from.record.depth,
            walk: Walk::read(from)?,
        })
    }
}

impl Request for Rotate {
    type Result = RotateResult;
    const SIZE: u64 = 32;
}

impl Recordable<RotateResult> for Rotate {
    const KIND: RequestKind = RequestKind::Rotate;

    fn host_requests(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(world.check_all(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self], listing: &mut Listing) -> Result<(), Error> {
        for result in world.rotate_batch(requests)? {
            let mut record =
                done(Some(result.entity), result.position, None, flag(result.turned, HAS_TURNED));
            record.vector = result.angles.into();
            listing.add(record, result.contact.as_slice(), &result.events);
        }
        Ok(())
    }

    fn read(from: &Reader) -> Option<RotateResult> {
        Some(RotateResult {
            entity: from.entity()?,
            turn: from.rank(),
            position: from.position(),
            turned: from.has(HAS_TURNED),
            angles: from.vector().to_array(),
            contact: from.contacts().first().copied(),
            events: from.events(),
        })
    }
}

impl Request for Drive {
    type Result = DriveResult;
    const SIZE: u64 = 48;
}

impl Recordable<DriveResult> for Drive {
    const KIND: RequestKind = RequestKind::Drive;

    fn host_requests(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(world.check_all(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self], listing: &mut Listing) -> Result<(), Error> {
        for result in world.drive_batch(requests)? {
            let mut record = done(Some(result.entity), result.position, None, 0);
            record.vector = result.angles.into();
            listing.add(record, result.contact.as_slice(), &result.events);
        }
        Ok(())
    }

    fn read(from: &Reader) -> Option<DriveResult> {
        Some(DriveResult {
            entity: from.entity()?,
            turn: from.rank(),
            position: from.position(),
            angles: from.vector().to_array(),
            contact: from.contacts().first().copied(),
            events: from.events(),
        })
    }
}

impl Request for Trace {
    type Result = TraceResult;
    const SIZE: u64 = 48;
}

impl Recordable<TraceResult> for Trace {
    const KIND: RequestKind = RequestKind::Trace;

    fn host_requests(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        let mut records = vec![TraceRecord::default(); requests.len()];
        world.check_queries(requests, 0, &mut records)?;
        Ok(bytemuck::cast_slice(&records).to_vec())
    }

    fn run(world: &mut World, requests: &[Self], listing: &mut Listing) -> Result<(), Error> {
        for (result, trace) in world.trace_batch(requests)?.iter().zip(requests) {
            let mut record = done(trace.me, Vec3::ZERO, result.content, 0);
            if let Some(hit) = result.hit {
                (record.distance, record.depth) = (hit.distance, hit.depth);
            }
            listing.add(record, result.hit.map(|hit| hit.contact).as_slice(), &result.events);
        }
        Ok(())
    }

    fn read(from: &Reader) -> Option<TraceResult> {
        let &ResultRecord { distance, depth, .. } = from.record;
        let hit = from.contacts().first().map(|&contact| Hit { distance, depth, contact });
        Some(TraceResult { hit, content: from.content(), events: from.events() })
    }
}
