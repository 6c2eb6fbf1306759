//! The contacts of bodies, for a physics solver.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{EntityId, Event, EventKind, Filter, World, check};
use crate::math::{Float3, flush3};
use crate::records::{
    FRICTION_EVENT, MANIFOLD_POINTS, ManifoldRecord, PointRecord, QueryRecord, WORLD_LIMIT,
};
use crate::scene::entities::Entities;
use crate::{Error, Fault, Subject};

/// A request for all contacts of bodies: with each other, and with the polygons of the level and of
/// entities.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactQuery {
    filter: Filter,
    margin: f32,
}

impl ContactQuery {
    /// Asks for all that touches or overlaps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also asks for what is up to this far apart, in the world's unit, and by default zero. With a
    /// little a solver keeps its contacts from step to step; with much, each body has many.
    #[must_use]
    pub fn margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Chooses what takes part. A body that it ignores has no contacts at all.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    pub(crate) fn record(&self, world: &World) -> Result<QueryRecord, Error> {
        let checked = || -> Result<QueryRecord, Fault> {
            Ok(QueryRecord {
                filtering: self.filter.record(world, 0)?,
                margin: check::number("margin", self.margin, 0.0..=WORLD_LIMIT)?,
            })
        };
        checked().map_err(|fault| fault.of(Subject::ContactQuery))
    }
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ManifoldPoint {
    /// Midway between the two surfaces.
    pub position: Vec3,
    /// How far they overlap there, along the normal. It is negative where they are apart.
    pub depth: f32,
    /// Stays the same while the same corners or edges meet, so that a solver can start from its
    /// last impulses. It is unique within its manifold.
    pub id: u32,
}

/// A contact manifold: where a body meets something else in one direction. A pair may have several.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Manifold {
    /// The body. Of two, the one with the lower index.
    pub a: EntityId,
    /// The other entity, or `None` for the level.
    pub b: Option<EntityId>,
    /// The unit vector along which `a` leaves `b`.
    pub normal: Vec3,
    points: ArrayVec<ManifoldPoint, MANIFOLD_POINTS>,
}

impl Manifold {
    /// From one to four: the deepest, and those that span the largest area with it.
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points
    }

    /// The greatest depth of any of its points.
    pub fn depth(&self) -> f32 {
        self.points.iter().map(|point| point.depth).fold(f32::MIN, f32::max)
    }

    /// `None` if `a` names no entity.
    pub(crate) fn new(record: &ManifoldRecord, generations: &[u32]) -> Option<Self> {
        let point = |(&PointRecord { position, depth }, id): (&PointRecord, u32)| ManifoldPoint {
            position: position.to_array().into(),
            depth,
            id,
        };
        let listed = record.points.iter().zip(record.ids).take(record.point_count as usize);
        Some(Self {
            a: EntityId::among(record.a, generations)?,
            b: EntityId::among(record.b, generations),
            normal: record.normal.to_array().into(),
            points: listed.map(point).collect(),
        })
    }
}

/// What a [`ContactQuery`] found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactResult {
    /// In the order of `a`, and then of `b` with the level first.
    pub manifolds: Vec<Manifold>,
    /// In the same order: [`EventKind::Friction`] for each body of each pair that touches.
    pub events: Vec<Event>,
}

impl World {
    /// Finds all contacts of all bodies. It changes nothing.
    ///
    /// # Errors
    /// If the margin is not from 0 to 1,000,000, the filter names a stale entity, or the GPU fails.
    pub fn contacts(&self, query: ContactQuery) -> Result<ContactResult, Error> {
        let mut result = ContactResult::default();
        self.contacts_into(query, &mut result)?;
        Ok(result)
    }

    /// [`World::contacts`], reusing the memory of `result`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::contacts`]; `result` is then left empty.
    pub fn contacts_into(
        &self,
        query: ContactQuery,
        result: &mut ContactResult,
    ) -> Result<(), Error> {
        result.manifolds.clear();
        result.events.clear();
        let records = self.manifold_records(query)?;
        result.manifolds.reserve(records.len());
        for record in &records {
            result.manifolds.extend(Manifold::new(record, &self.scene.entities.generations));
            result.events.extend(self.friction_of(record));
        }
        Ok(())
    }

    /// All manifolds, in their fixed order.
    pub(crate) fn manifold_records(
        &self,
        query: ContactQuery,
    ) -> Result<Vec<ManifoldRecord>, Error> {
        let mut records: Vec<ManifoldRecord> =
            self.engines.find_contacts(&self.scene, &query.record(self)?)?;
        records.sort_by_cached_key(|one| (one.a, one.b.wrapping_add(1), one.rank));
        Ok(records)
    }

    pub(crate) fn friction_of(&self, record: &ManifoldRecord) -> impl Iterator<Item = Event> {
        let &ManifoldRecord { a, b, normal, is_first_touch, .. } = record;
        let (entities, point): (&Entities, Vec3) =
            (&self.scene.entities, record.points[0].position.to_array().into());
        let event = move |(receiver, sender, normal): (u32, u32, Float3)| -> Option<Event> {
            let receiver = EntityId::of(receiver, entities)?;
            (entities.records[receiver.index()].traits & FRICTION_EVENT != 0).then(|| Event {
                kind: EventKind::Friction,
                receiver,
                sender: EntityId::of(sender, entities),
                point: Some(point),
                normal: Some(flush3(normal).to_array().into()),
            })
        };
        let receivers: usize = if is_first_touch == 0 { 0 } else { 2 };
        [(a, b, normal), (b, a, -normal)].into_iter().take(receivers).filter_map(event)
    }
}
