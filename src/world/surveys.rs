//! What batches of scans and probes have in common: checks, a back end, and results.

use bytemuck::Zeroable;

use super::{World, check};
use crate::cpu::workers::LIGHT_TASK;
use crate::limits::MAX_ENTITIES;
use crate::records::{Finding, NONE};
use crate::survey::Survey;
use crate::{Error, Fault, Subject};

/// A request that lists what it finds, as the user makes it.
pub trait SurveyRequest: Sync {
    type Record: Survey;
    type Result: Default + Send;

    fn subject(number: usize) -> Subject;

    fn record(&self, world: &World) -> Result<Self::Record, Fault>;

    /// Overwrites `result`, so that its list keeps its memory.
    fn read(findings: &[Finding], generations: &[u32], result: &mut Self::Result);
}

/// No list is longer than the entities and the level.
pub fn most_of(at_most: usize) -> Result<u32, Fault> {
    if at_most > MAX_ENTITIES {
        return Ok(NONE);
    }
    check::number("at_most", at_most as f32, 1.0..=MAX_ENTITIES as f32).and(Ok(at_most as u32))
}

impl World {
    pub(super) fn survey_one<S: SurveyRequest>(&self, request: S) -> Result<S::Result, Error> {
        Ok(self.survey_all(&[request])?.swap_remove(0))
    }

    pub(super) fn survey_all<S: SurveyRequest>(
        &self,
        requests: &[S],
    ) -> Result<Vec<S::Result>, Error> {
        let mut results: Vec<S::Result> = Vec::new();
        self.survey_into(requests, &mut results)?;
        Ok(results)
    }

    /// Leaves `results` empty after an error.
    pub(super) fn survey_into<S: SurveyRequest>(
        &self,
        requests: &[S],
        results: &mut Vec<S::Result>,
    ) -> Result<(), Error> {
        let records = self.check_surveys(requests).inspect_err(|_| results.clear())?;
        results.resize_with(requests.len(), Default::default);
        let read = |findings: &[Finding], result: &mut S::Result| {
            S::read(findings, &self.scene.entities.generations, result);
        };
        self.engines.survey(&self.scene, &records, results, read).inspect_err(|_| results.clear())
    }

    pub(crate) fn check_surveys<S: SurveyRequest>(
        &self,
        requests: &[S],
    ) -> Result<Vec<S::Record>, Error> {
        check::batch_size(requests.len())?;
        let mut records: Vec<S::Record> = vec![Zeroable::zeroed(); requests.len()];
        self.engines.cpu.workers.try_for_chunks(&mut records, LIGHT_TASK, |first, records| {
            for (record, number) in records.iter_mut().zip(first..) {
                *record =
                    requests[number].record(self).map_err(|fault| fault.of(S::subject(number)))?;
            }
            Ok(())
        })?;
        Ok(records)
    }
}
