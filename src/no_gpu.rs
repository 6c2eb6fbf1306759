//! Stands in for the GPU back end in builds without the `gpu` feature.

use crate::Adapter;
use crate::answers::Answers;
use crate::operation::Operation;
use crate::records::{EventRecord, TraceOutcome, TraceRecord};
use crate::scene::Scene;
use crate::scene::changes::Changes;
use crate::scene::geometry::Span;

/// It has no values, so only [`Gpu::open`] can ever be called.
pub enum Gpu {}

pub fn adapters() -> Vec<Adapter> {
    Vec::new()
}

impl Gpu {
    pub fn open(_: &Scene, _: bool) -> Result<Self, String> {
        Err("hullcast was built without its `gpu` feature".to_owned())
    }

    pub fn adapter(&self) -> &Adapter {
        match *self {}
    }

    pub fn changes(&mut self) -> &mut Changes {
        match *self {}
    }

    pub fn trace(
        &self,
        _: &Scene,
        _: &[TraceRecord],
        _: &mut [TraceOutcome],
        _: &mut Vec<EventRecord>,
    ) -> Result<(), String> {
        match *self {}
    }

    pub fn run(&self, _: &Scene, _: &[impl Operation], _: &mut Answers) -> Result<(), String> {
        match *self {}
    }

    pub fn note_mesh(&mut self, _: &Span) {
        match *self {}
    }
}
