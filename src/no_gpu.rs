//! Stands in for the GPU back end in builds without the `gpu` feature.

use crate::answers::Answers;
use crate::backend::{Adapter, Backend, Exactness, GpuProfile, Operations};
use crate::operation::Operation;
use crate::query::Query;
use crate::records::{
    Course, DriveRecord, EventRecord, Finding, ManifoldRecord, QueryRecord, SteerRecord,
};
use crate::scene::Scene;
use crate::scene::changes::Changes;
use crate::survey::Survey;

const NOT_BUILT: &str = "hullcast was built without its `gpu` feature";

#[derive(Clone, Copy)]
pub struct TestHooks;

impl TestHooks {
    pub fn none() -> Self {
        Self
    }
}

#[derive(Clone, Copy)]
pub enum KernelName {}

/// This type has no values, so only [`Gpu::open`] can ever be called.
pub enum Gpu {}

pub fn adapters() -> Vec<Adapter> {
    Vec::new()
}

pub fn test_adapter(_: &Adapter) -> Result<Exactness, String> {
    Err(NOT_BUILT.to_owned())
}

pub fn backends_for_auto(_: usize, _: &TestHooks) -> Result<&'static [Backend], String> {
    Err(NOT_BUILT.to_owned())
}

pub fn kernels_for(_: &Scene, _: Operations) -> Vec<KernelName> {
    Vec::new()
}

impl Gpu {
    pub fn open(_: Backend, _: usize, _: &TestHooks) -> Result<Self, String> {
        Err(NOT_BUILT.to_owned())
    }

    pub fn adapter(&self) -> &Adapter {
        match *self {}
    }

    pub fn upload_geometry(&self, _: &Scene) -> Result<(), String> {
        match *self {}
    }

    pub fn has_compiled(&self, _: KernelName) -> bool {
        match *self {}
    }

    pub fn compile(&self, _: KernelName) -> Result<(), String> {
        match *self {}
    }

    pub fn note(&self, _: impl FnOnce(&mut Changes)) {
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

    pub fn survey(
        &self,
        _: &Scene,
        _: &[impl Survey],
        _: impl FnMut(usize, &[Finding]),
    ) -> Result<(), String> {
        match *self {}
    }

    pub fn steer(&self, _: &Scene, _: &[SteerRecord], _: &mut [Course]) -> Result<(), String> {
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

    pub fn start_profile(&self) {
        match *self {}
    }

    pub fn end_profile(&self) -> Option<GpuProfile> {
        match *self {}
    }

    pub fn backend(&self) -> Backend {
        match *self {}
    }
}
