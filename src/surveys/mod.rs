//! The rules of *surveys*: the queries that answer with a list. Each file has a twin in `shaders`.

pub mod findings;
pub mod lookout;
pub mod nearest;
pub mod probe;
pub mod reach;
pub mod scan;
