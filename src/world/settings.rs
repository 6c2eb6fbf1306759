//! The choices made once for a world.

use glam::Vec3;

use super::Up;
use super::check;
use crate::Fault;
use crate::backend::Backend;
use crate::limits::MAX_THREADS;
use crate::records::{MAX_COLLISIONS, NONE, Rules};

/// The unit in which the standard hulls are given, the quant, is a little more than an inch.
const QUANTS_PER_METRE: f32 = 32.0;

/// Settings of a [`World`](crate::World). Start from the default and change what you need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Which processor runs the batches: by default [`Backend::Auto`].
    pub backend: Backend,
    /// The place among [`adapters`](crate::adapters) of the one to use. The default, zero, is the
    /// best. Past the last, [`Backend::Auto`] takes the CPU, and a GPU back end is an error. An
    /// embedded engine has its host's.
    pub adapter: usize,
    /// CPU threads, up to 1,024. Zero, the default, uses rayon's global pool: one for each core.
    /// One uses the caller's thread alone. More than there are cores gain nothing, and make
    /// [`Backend::Auto`] wait for larger batches before it takes a GPU.
    pub threads: usize,
    /// The lowest and the highest corner of [`Hull::Narrow`](crate::Hull::Narrow), in the world's
    /// unit: by default ±16. It has the limits of [`Hull::Custom`](crate::Hull::Custom).
    pub narrow: [Vec3; 2],
    /// The same for [`Hull::Fat`](crate::Hull::Fat): by default 32 sideways, 16 down and 32 up.
    pub fat: [Vec3; 2],
    /// The limit of depenetration: how far one gliding move may push a hull out of overlaps, as a
    /// share of its radius in the direction of the push: 0.1 to 4, by default 1. With less, a lift
    /// or a door that is set by more than this at each step gets into an actor. With more, leaving
    /// an overlap looks like a jump.
    pub push_out: f32,
    /// The collision that ends a gliding move: 1 to 8, by default 3. With less, a mover cannot
    /// glide along a wall while it is on a floor. More lets a fast one follow a curved wall
    /// further, and takes 32 bytes each for every move. A walk always has at least 3.
    pub max_collisions: u32,
    up: Up,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            backend: Backend::Auto,
            adapter: 0,
            threads: 0,
            narrow: [Vec3::splat(-16.0), Vec3::splat(16.0)],
            fat: [Vec3::new(-32.0, -32.0, -16.0), Vec3::splat(32.0)],
            push_out: 1.0,
            max_collisions: 3,
            up: Up::Z,
        }
    }
}

impl Settings {
    /// The default settings on the given back end.
    pub fn on(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }

    /// The default settings for a world with y up that is measured in metres, as in most renderers.
    /// A metre is 32 of the default units, so the narrow hull is a sphere of radius 0.5.
    pub fn y_up_metres() -> Self {
        let settings = Self::default().with_up(Up::Y);
        let in_metres = |corner: Vec3| corner / QUANTS_PER_METRE;
        Self {
            narrow: settings.narrow.map(in_metres),
            fat: settings.fat.map(in_metres),
            ..settings
        }
    }

    /// With another axis up. The two standard hulls are turned to stay upright.
    #[must_use]
    pub fn with_up(self, up: Up) -> Self {
        let upright = |[min, max]: [Vec3; 2]| {
            let is_flipped = self.up.convert(Vec3::ONE, up).cmplt(Vec3::ZERO);
            let (min, max) = (self.up.convert(min, up), self.up.convert(max, up));
            [Vec3::select(is_flipped, max, min), Vec3::select(is_flipped, min, max)]
        };
        Self { narrow: upright(self.narrow), fat: upright(self.fat), up, ..self }
    }

    /// The axis that points up: by default z.
    pub fn up(&self) -> Up {
        self.up
    }

    pub(super) fn rules(&self) -> Result<Rules, Fault> {
        check::count("threads", self.threads, MAX_THREADS)?;
        check::corners(self.narrow[0], self.narrow[1])?;
        check::corners(self.fat[0], self.fat[1])?;
        check::number("max_collisions", self.max_collisions as f32, 1.0..=MAX_COLLISIONS as f32)?;
        Ok(Rules {
            up: self.up.axis(),
            push_out: check::number("push_out", self.push_out, 0.1..=4.0)?,
            max_collisions: self.max_collisions,
            lowest_push: f32::MAX,
            goals: NONE,
            ..Rules::default()
        })
    }
}
