//! Finds the way to a goal, on the CPU. The result is a flow field, which every back end reads.
//!
//! The ground is a grid with a node on each storey of each cell. Two nodes are linked if the engine's
//! own walk gets from each to the other, so the grid agrees with where a walker can really go.
//! All positions here have z up.

pub mod chart;
pub mod field;
pub mod flood;
pub mod scout;
