//! What a crowd is up to.

use hullcast::Error;
use hullcast::demo::crowd::{Crowd, Wandering};

use super::evacuation::Evacuation;

pub enum Plan {
    Wander(Wandering),
    Leave(Evacuation),
}

impl Plan {
    pub fn step(&mut self, crowd: &mut Crowd) -> Result<(), Error> {
        let drives = crowd.fixtures.advance();
        crowd.step(&drives, |crowd| match self {
            Self::Wander(wandering) => wandering.step(crowd),
            Self::Leave(evacuation) => evacuation.step(crowd),
        })
    }

    pub fn evacuation(&self) -> Option<&Evacuation> {
        match self {
            Self::Wander(_) => None,
            Self::Leave(evacuation) => Some(evacuation),
        }
    }
}
