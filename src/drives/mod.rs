//! The rules of driving: an entity goes to a pose, carries its riders and pushes who is in its way.
//! Each file has a twin in `shaders/drives`.

pub mod context;
pub mod drive;
pub mod riders;
pub mod route;
pub mod scope;
pub mod shove;
