//! The rules of tracing, moving, walking and rotating. Each file has a twin in `shaders/motion`.

pub mod conflict;
pub mod depenetration;
pub mod filter;
pub mod footing;
pub mod glide;
pub mod ground;
pub mod move_state;
pub mod mover;
pub mod obstacle;
pub mod overlap;
pub mod passage;
pub mod penetration;
pub mod planes;
pub mod rotate;
pub mod sensors;
pub mod stride;
pub mod summary;
pub mod sweep;
pub mod swept_aabb;
pub mod touchdown;
pub mod trace;
pub mod tread;
pub mod walk;
pub mod walk_settings;
pub mod walker;
