//! What a back end returns for a batch that moves entities.

use crate::math::Float3;
use crate::prefetch::prefetch;
use crate::records::{ContactRecord, EventRecord, Outcome};

/// The answers to one batch. The lists keep their memory for the next.
#[derive(Default)]
pub struct Answers {
    /// For each request, an [`Outcome`] and then room for its contacts.
    pub rows: Vec<ContactRecord>,
    /// The rows that each request has.
    pub stride: usize,
    /// Where each request's rows are among all. Empty if they are in the order of the requests.
    pub places: Vec<u32>,
    /// The pushes, triggers and impacts of drives, in any order.
    pub events: Vec<EventRecord>,
    /// The entities that drives have moved, which are more than they name, in any order.
    pub arrivals: Vec<Arrival>,
}

/// Where a batch of drives has left an entity.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub entity: u32,
    pub position: Float3,
    /// `None` unless the entity has turned.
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

    /// For one who reads the answers in the order of the requests, and is at this one. The CPU leaves
    /// them in the order of its BVH, so each would be a wait for memory.
    #[inline]
    pub fn read_ahead(&self, request: usize) {
        const AHEAD: usize = 12;
        if let Some(&place) = self.places.get(request + AHEAD) {
            // The rows need not start at a cache line, so the outcome and two contacts may be in three.
            for row in [0, 1, 3] {
                prefetch(&self.rows, place as usize * self.stride + row);
            }
        }
    }

    /// A request's outcome, and the room for its contacts.
    #[inline]
    pub fn of(&self, request: usize) -> (&Outcome, &[ContactRecord]) {
        let place = self.places.get(request).map_or(request, |&place| place as usize);
        let rows = &self.rows[place * self.stride..][..self.stride];
        (bytemuck::cast_ref(&rows[0]), &rows[1..])
    }
}
