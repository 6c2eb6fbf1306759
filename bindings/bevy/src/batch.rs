//! Batches in which one bad request does not stop the others.

use bevy_ecs::prelude::*;
use hullcast::{Error, Subject};

use crate::Refused;

/// A batch, whose memory is kept from step to step.
pub struct Batch<Request, Outcome> {
    entities: Vec<Entity>,
    requests: Vec<Request>,
    outcomes: Vec<Outcome>,
}

impl<Request, Outcome> Default for Batch<Request, Outcome> {
    fn default() -> Self {
        Self { entities: Vec::new(), requests: Vec::new(), outcomes: Vec::new() }
    }
}

impl<Request, Outcome> Batch<Request, Outcome> {
    pub fn fill(&mut self, requests: impl Iterator<Item = (Entity, Request)>) {
        self.entities.clear();
        self.requests.clear();
        for (entity, request) in requests {
            self.entities.push(entity);
            self.requests.push(request);
        }
    }

    /// Runs the batch. The engine refuses all of it for one request, which is then left out.
    pub fn run(
        &mut self,
        refusals: &mut MessageWriter<Refused>,
        mut engine: impl FnMut(&[Request], &mut Vec<Outcome>) -> Result<(), Error>,
    ) {
        while !self.requests.is_empty() {
            let Err(error) = engine(&self.requests, &mut self.outcomes) else { return };
            let refuse = |entity| Refused { entity, cause: error.clone().into() };
            if let Some(number) = culprit(&error) {
                self.requests.swap_remove(number);
                refusals.write(refuse(self.entities.swap_remove(number)));
            } else {
                self.requests.clear();
                refusals.write_batch(self.entities.drain(..).map(refuse));
            }
        }
    }

    pub fn outcomes(&self) -> impl Iterator<Item = (Entity, &Outcome)> {
        self.entities.iter().copied().zip(&self.outcomes)
    }
}

fn culprit(error: &Error) -> Option<usize> {
    use Subject::{Drive, Rotation, Walk};
    match error {
        Error::Input { subject: Drive(number) | Rotation(number) | Walk(number), .. } => {
            Some(*number)
        }
        _ => None,
    }
}
