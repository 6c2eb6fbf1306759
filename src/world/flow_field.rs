//! The ways to one goal, from everywhere.

use std::sync::Arc;

use glam::Vec3;

use super::{Up, check, vector};
use crate::math::normalize3;
use crate::records::{Bearing, LEADS_TO_GOAL, WAY_IS_BARRED};
use crate::scene::prepared::Prepared;
use crate::steering::bearing::bearing_in;
use crate::steering::flow::rows_from;

/// The ways to a goal from everywhere, made by a [`NavGrid`](super::NavGrid). It takes 32 bytes for
/// each cell, which its clones share.
///
/// Hand it to [`World::add_goal`](super::World::add_goal), or read it for steering of your own.
#[derive(Clone)]
pub struct FlowField {
    pub(super) prepared: Arc<Prepared>,
    pub(super) up: Up,
    pub(super) places: Arc<[Vec3]>,
    pub(super) is_whole: bool,
}

/// An actor's way to its goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// How long it is, in the world's unit, to within about a cell for each bend.
    pub length: f32,
    /// Every way led through an entity, such as a shut door, when the flow field was made. An actor
    /// goes up to that, and waits until it can pass.
    pub is_barred: bool,
}

impl Way {
    pub(super) fn of(bearing: &Bearing) -> Option<Self> {
        let is_barred = bearing.flags & WAY_IS_BARRED != 0;
        (bearing.flags & LEADS_TO_GOAL != 0).then_some(Self { length: bearing.way_left, is_barred })
    }
}

impl FlowField {
    /// The level unit vector to walk along, and the way, for a hull whose origin stands here. `None`
    /// if there is no way, or it is well above the ground.
    pub fn way_from(&self, position: impl Into<[f32; 3]>) -> Option<(Vec3, Way)> {
        let position = check::point("position", vector(position)).ok()?;
        let bearing = bearing_in(rows_from(&self.prepared.slots, 0), position, self.up.axis(), 0.0);
        Some((normalize3(bearing.heading).to_array().into(), Way::of(&bearing)?))
    }

    /// For each of the goal's points, where the hull's origin is when it stands there.
    pub fn places(&self) -> &[Vec3] {
        &self.places
    }

    /// Whether it has all ways, and none was left out for the grid's [range](super::NavGrid::range).
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }
}

impl std::fmt::Debug for FlowField {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("FlowField").field("places", &self.places).finish_non_exhaustive()
    }
}
