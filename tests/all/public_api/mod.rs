//! Uses every public item as a user would, with its types written out. If a change makes it
//! necessary to edit a line here, that change breaks users too.

mod bodies;
mod crowds;
mod embed;
mod errors;
mod import;
mod requests;
mod world;

use hullcast::{Backend, Mesh, Settings, World};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let modules = [
        bodies::tests,
        crowds::tests,
        embed::tests,
        errors::tests,
        import::tests,
        requests::tests,
        world::tests,
    ];
    modules.into_iter().flat_map(|tests| tests()).collect()
}

/// Its top is at zero.
fn floor() -> Mesh {
    Mesh::cuboid([-900.0, -900.0, -8.0], [900.0, 900.0, 0.0]).unwrap()
}

fn world() -> World {
    World::with_settings(&floor(), Settings::on(Backend::Cpu)).unwrap()
}

/// Compiles only if each type has all of the traits.
macro_rules! implements {
    ($bounds:tt: $($kind:ty),+) => {
        $(implements!(@one $bounds $kind);)+
    };
    (@one [$($bound:tt)+] $kind:ty) => {
        const _: fn() = || {
            fn has<T: $($bound)+ + std::fmt::Debug + Send + Sync + 'static>() {}
            has::<$kind>();
        };
    };
}
use implements;
