//! What a survey can ask of the world. Counterpart: `shaders/search/view.wgsl`.

use crate::math::Float3;
use crate::motion::filter::Sight;
use crate::motion::obstacle::Surroundings;
use crate::records::Stance;
use crate::shapes::aabb::{Aabb, Path};

/// The world as one survey sees it.
pub trait Lookout {
    fn up(&self) -> Float3;

    fn sight(&self) -> &Sight;

    fn stance(&self, entity: u32) -> &Stance;

    fn everything(&self) -> &impl Surroundings;

    /// The world with only this entity in it, or for [`NONE`](crate::records::NONE) only the level.
    fn alone<'a>(&'a self, entity: &'a u32) -> impl Surroundings;

    /// Visits the level, and then at least every entity that blocks and whose AABB the path enters by
    /// the limit. Each visit returns the limit from then on. A negative one ends the search.
    fn owners_along(&self, path: &Path, limit: f32, visit: impl FnMut(u32) -> f32);

    /// Visits at least every entity that a scan may list whose origin is within `bounds`, until a
    /// visit returns `false`.
    fn origins_within(&self, bounds: &Aabb, visit: impl FnMut(u32) -> bool);
}
