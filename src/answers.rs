//! What a back end returns for a batch that moves entities.

use crate::math::Float3;
use crate::records::{ContactRecord, EventRecord, Outcome};

/// Keeps its memory from batch to batch.
#[derive(Default)]
pub struct Answers {
    /// For each request, an [`Outcome`] and then room for its contacts.
    pub rows: Vec<ContactRecord>,
    /// The rows that each request has.
    pub stride: usize,
    /// Where in that sequence each request is. Empty if they are in their own order.
    pub places: Vec<u32>,
    /// In any order.
    pub events: Vec<EventRecord>,
    /// For drives, which move more entities than they name. In any order.
    pub arrivals: Vec<Arrival>,
}

/// Where a batch of drives has left an entity.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub entity: u32,
    pub position: Float3,
    /// `None` unless it has turned.
    pub angles: Option<Float3>,
}

impl Answers {
    pub fn prepare(&mut self, requests: usize, stride: usize) {
        self.rows.resize(requests * stride, ContactRecord::default());
        self.stride = stride;
        self.places.clear();
        self.events.clear();
        self.arrivals.clear();
    }

    /// A request's outcome, and the room for its contacts.
    #[inline]
    pub fn of(&self, request: usize) -> (&Outcome, &[ContactRecord]) {
        let place = self.places.get(request).map_or(request, |&place| place as usize);
        let rows = &self.rows[place * self.stride..][..self.stride];
        (bytemuck::cast_ref(&rows[0]), &rows[1..])
    }
}
