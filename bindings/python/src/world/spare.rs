//! The memory of results, which is kept from batch to batch.

use std::sync::{Mutex, PoisonError};

use hullcast::{
    ContactResult, DriveResult, MoveResult, RotateResult, ScanResult, SteerResult, TraceResult,
    WalkResult,
};

use crate::error::Result;
use crate::table::Table;

#[derive(Default)]
pub struct Spares {
    pub traces: Spare<Vec<TraceResult>>,
    pub scans: Spare<Vec<ScanResult>>,
    pub contacts: Spare<ContactResult>,
    pub moves: Spare<Vec<MoveResult>>,
    pub walks: Spare<Vec<WalkResult>>,
    pub rotations: Spare<Vec<RotateResult>>,
    pub drives: Spare<Vec<DriveResult>>,
    pub steps: Spare<Vec<SteerResult>>,
}

#[derive(Default)]
pub struct Spare<T>(Mutex<T>);

impl<T: Default> Spare<T> {
    /// Runs a batch into this memory, or into new memory while another thread has it.
    pub fn run(
        &self,
        batch: impl FnOnce(&mut T) -> std::result::Result<(), hullcast::Error>,
        tabulate: impl FnOnce(&T) -> Table,
    ) -> Result<Table> {
        let slot = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut results: T = std::mem::take(&mut slot());
        batch(&mut results)?;
        let table = tabulate(&results);
        *slot() = results;
        Ok(table)
    }
}
