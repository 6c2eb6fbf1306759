//! What exists and where: the data that every back end starts from.

mod area_tree;
pub mod changes;
pub mod entities;
pub mod level;
pub mod tree;

use entities::Entities;
use level::Level;

pub struct Scene {
    pub level: Level,
    pub entities: Entities,
    /// The share of its smallest radius by which a move may push a hull out of overlaps.
    pub push_out: f32,
    /// Shuffles the serial order of a batch.
    pub seed: u32,
}
