//! Crowds of walking actors, levels and driven platforms for Bevy, by [`hullcast`].
//!
//! Add the [`HullcastPlugin`], mark meshes as [`Level`] or [`Platform`], and spawn [`Actor`]s. In
//! each fixed step the platforms are driven, and then all actors turn and walk as their [`Walker`]s
//! ask, in one batch. Results arrive as `Transform`s, [`Footing`]s and messages. Up is y, and
//! lengths are metres.
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod actors;
mod batch;
mod collisions;
mod components;
mod level;
mod meshes;
mod messages;
mod platforms;

use bevy_app::{App, FixedPostUpdate, Plugin};
use bevy_ecs::prelude::*;

pub use collisions::Collisions;
pub use components::{Actor, Footing, Ground, Level, Platform, Traits, Walker};
pub use hullcast;
pub use messages::{Blocked, Cause, Collision, Refused};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct ManualPage;

/// Runs the engine in `FixedPostUpdate`. It needs the plugins for time, assets and meshes, which
/// `DefaultPlugins` has.
#[derive(Debug, Default)]
pub struct HullcastPlugin;

/// The plugin's systems. What runs after them sees the results of this step.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HullcastSystems;

impl Plugin for HullcastPlugin {
    fn build(&self, app: &mut App) {
        let step = (
            collisions::unlink_departed,
            platforms::mirror,
            actors::mirror,
            platforms::drive,
            actors::shuffle,
            actors::turn,
            actors::walk,
            collisions::write_poses,
        );
        let step = step.chain().run_if(|collisions: Res<Collisions>| collisions.is_ready());
        app.init_resource::<Collisions>()
            .add_message::<Blocked>()
            .add_message::<Collision>()
            .add_message::<Refused>()
            .add_systems(
                FixedPostUpdate,
                (level::mirror, step, messages::log_refusals).chain().in_set(HullcastSystems),
            );
    }
}
