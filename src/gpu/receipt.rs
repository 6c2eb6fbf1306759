//! Tells whether a host has run its encoder or dropped it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wgpu::CommandEncoder;

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Open,
    Done,
    Dropped,
}

/// A receipt that is never attached to an encoder counts as dropped.
#[derive(Default)]
pub struct Receipt(Arc<AtomicBool>);

impl Receipt {
    pub fn attach(&self, encoder: &CommandEncoder) {
        let is_done = Arc::clone(&self.0);
        encoder.on_submitted_work_done(move || is_done.store(true, Ordering::Relaxed));
    }

    pub fn fate(&mut self) -> Fate {
        match Arc::get_mut(&mut self.0).map(AtomicBool::get_mut) {
            None => Fate::Open,
            Some(true) => Fate::Done,
            Some(false) => Fate::Dropped,
        }
    }
}
