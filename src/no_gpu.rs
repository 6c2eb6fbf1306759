//! Stands in for the GPU back end in builds without the `gpu` feature.

use crate::answers::Answers;
use crate::backend::{Adapter, Backend, Exactness, GpuProfile};
use crate::operation::Operation;
use crate::query::Query;
use crate::records::{DriveRecord, EventRecord, ManifoldRecord, QueryRecord};
use crate::scene::Scene;
use crate::scene::changes::Changes;

const NOT_BUILT: &str = "hullcast was built without its `gpu` feature";

#[derive(Default)]
pub struct TestHooks {}

/// This type has no values, so only [`Gpu::open`] can ever be called.
pub enum Gpu {}

pub fn adapters() -> Vec<Adapter> {
    Vec::new()
}

pub fn test_adapter(_: &Adapter) -> Result<Exactness, String> {
    Err(NOT_BUILT.to_owned())
}

impl Gpu {
    pub fn open(_: &Scene, _: Backend, _: usize, _: &TestHooks) -> Result<Self, String> {
        Err(NOT_BUILT.to_owned())
    }

    pub fn adapter(&self) -> &Adapter {
        match *self {}
    }

    pub fn changes(&mut self) -> &mut Changes {
        match *self {}
    }

    pub fn query<Q: Query>(
        &self,
        _: &Scene,
        _: &[Q],
        _: &mut [Q::Outcome],
        _: &mut Vec<EventRecord>,
    ) -> Result<(), String> {
        match *self {}
    }

    pub fn find_contacts(
        &self,
        _: &Scene,
        _: &QueryRecord,
        _: &mut Vec<ManifoldRecord>,
    ) -> Result<(), String> {
        match *self {}
    }

    pub fn run(&self, _: &Scene, _: &[impl Operation], _: &mut Answers) -> Result<(), String> {
        match *self {}
    }

    pub fn drive(&self, _: &Scene, _: &[DriveRecord], _: &mut Answers) -> Result<(), String> {
        match *self {}
    }

    pub fn start_profile(&mut self) {
        match *self {}
    }

    pub fn end_profile(&mut self) -> Option<GpuProfile> {
        match *self {}
    }

    pub fn backend(&self) -> Backend {
        match *self {}
    }
}
