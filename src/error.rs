//! What can go wrong. After any error the world is as it was before the call.

use crate::{ConvexId, EntityId, GoalId, MeshId};

/// Why a call did nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input was refused. One bad request refuses its whole batch.
    #[error("{subject}: {fault}")]
    #[non_exhaustive]
    Input {
        /// Which input.
        subject: Subject,
        /// What is wrong with it.
        fault: Fault,
    },
    /// The back end that was asked for cannot be had, for the reason given.
    #[error("the back end is not available: {0}")]
    Unavailable(String),
    /// The GPU did not complete a batch, for the reason given.
    #[error("the GPU failed: {0}")]
    Gpu(String),
    /// A ticket has nothing to give.
    #[error("the ticket was taken already, or an encoder that it depends on was dropped")]
    VoidTicket,
}

/// The input that an [`Error::Input`] is about. Numbers count from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The world's [`Settings`](crate::Settings).
    Settings,
    /// A mesh as a whole.
    Mesh,
    /// This triangle of a mesh.
    Triangle(usize),
    /// A convex hull.
    Convex,
    /// The entity being added, changed or read.
    Entity,
    /// This move of a batch.
    Move(usize),
    /// This walk of a batch.
    Walk(usize),
    /// This rotation of a batch.
    Rotation(usize),
    /// This drive of a batch.
    Drive(usize),
    /// This trace of a batch.
    Trace(usize),
    /// This steered actor of a batch.
    Steer(usize),
    /// A navigation grid, a flow field or a goal.
    Goal,
    /// This point of a goal.
    GoalPoint(usize),
    /// This scan of a batch.
    Scan(usize),
    /// This probe of a batch.
    Probe(usize),
    /// A query for the contacts of bodies.
    ContactQuery,
    /// A [`Snapshot`](crate::Snapshot), or the bytes of one.
    Snapshot,
    /// A batch as a whole.
    Batch,
    /// The poses that an embedded engine is to catch up with.
    Poses,
}

impl std::fmt::Display for Subject {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Settings => write!(out, "settings"),
            Self::Mesh => write!(out, "mesh"),
            Self::Triangle(index) => write!(out, "triangle {index}"),
            Self::Convex => write!(out, "convex hull"),
            Self::Entity => write!(out, "entity"),
            Self::Move(index) => write!(out, "move {index}"),
            Self::Walk(index) => write!(out, "walk {index}"),
            Self::Rotation(index) => write!(out, "rotation {index}"),
            Self::Drive(index) => write!(out, "drive {index}"),
            Self::Trace(index) => write!(out, "trace {index}"),
            Self::Steer(index) => write!(out, "steer {index}"),
            Self::Goal => write!(out, "goal"),
            Self::GoalPoint(index) => write!(out, "point {index} of the goal"),
            Self::Scan(index) => write!(out, "scan {index}"),
            Self::Probe(index) => write!(out, "probe {index}"),
            Self::ContactQuery => write!(out, "contact query"),
            Self::Snapshot => write!(out, "snapshot"),
            Self::Batch => write!(out, "batch"),
            Self::Poses => write!(out, "poses"),
        }
    }
}

/// What is wrong with an input.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A number is NaN, infinite or outside its range.
    #[error("{what} has the value {value}, but must be a number from {low} to {high}")]
    #[non_exhaustive]
    OutOfRange {
        /// The field that holds the number.
        what: &'static str,
        /// The number.
        value: f32,
        /// The least that is allowed.
        low: f32,
        /// The most that is allowed.
        high: f32,
    },
    /// There are more of something than the engine takes.
    #[error("{count} {what} are more than the limit of {limit}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// A triangle names a vertex that is not there.
    #[error("vertex index {index} is out of range for {count} vertices")]
    #[non_exhaustive]
    NoSuchVertex {
        /// The index.
        index: u32,
        /// The number of vertices.
        count: usize,
    },
    /// A height field is smaller than one cell, or its rows differ in length.
    #[error("heights need at least two rows, all of one length of at least two")]
    NotAGrid,
    /// A box's `min` is above its `max` on some axis.
    #[error("the box is inverted: min exceeds max")]
    InvertedBox,
    /// A hull with these radii cannot be swept.
    #[error("a swept hull needs radii of at least 0.000001 and within 100:1, but has {0:?}")]
    FlatHull([f32; 3]),
    /// A quaternion has no length, so it is no rotation.
    #[error("the quaternion is zero")]
    ZeroQuaternion,
    /// A direction has no length.
    #[error("the direction is zero")]
    ZeroDirection,
    /// The entity was removed, or was never in this world.
    #[error("{0} is not in this world; it may have been removed")]
    StaleEntity(EntityId),
    /// The entity already has the request with this number in the same batch.
    #[error("its entity is already moved by request {0} of this batch")]
    MovedTwice(usize),
    /// A part of an entity's scale is zero, or nearly so.
    #[error("a scale needs factors of at least 0.000001, of either sign, but is {0:?}")]
    ZeroScale([f32; 3]),
    /// The mesh was removed, or was never in this world.
    #[error("{0} is not in this world; it may have been removed")]
    StaleMesh(MeshId),
    /// The convex hull was removed, or was never in this world.
    #[error("{0} is not in this world; it may have been removed")]
    StaleConvex(ConvexId),
    /// The goal was removed, or was never in this world.
    #[error("{0} is not in this world; it may have been removed")]
    StaleGoal(GoalId),
    /// The hull cannot stand at or below a goal's point.
    #[error("there is no ground at or below it on which the hull can stand")]
    NoGround,
    /// It was made for a world with another level or other settings.
    #[error("it was made for a world with another level or other settings")]
    OtherWorld,
    /// The bytes do not start as those of a snapshot do.
    #[error("the bytes are not those of a hullcast snapshot")]
    NoSnapshot,
    /// A snapshot is of this version of the format, which this release does not know.
    #[error("its format is version {0}, and this release of hullcast reads up to version 2")]
    UnknownVersion(u32),
    /// A snapshot is not as it was written.
    #[error("it is damaged or cut short")]
    Damaged,
    /// The points of a convex hull enclose no volume.
    #[error("the points are flat: it takes at least four that are not in one plane")]
    FlatConvex,
    /// A convex hull has too many faces.
    #[error("it has more than the limit of 256 faces; give fewer points")]
    TooManyFaces,
    /// An entity that has no shape is to be swept by it, or to take its hull from it.
    #[error("the entity has no shape")]
    NoShape,
    /// A mesh or a convex hull cannot be removed while this many entities have it.
    #[error("{0} entities still have it")]
    InUse(usize),
    /// A hull is to be taken from the mesh of an entity that has none.
    #[error("the hull is to come from the mesh, but there is no mesh")]
    NoMesh,
    /// A mesh lacks a frame that is needed.
    #[error("frame {frame} is out of range for a mesh of {count} frames")]
    #[non_exhaustive]
    NoSuchFrame {
        /// The frame, counted from zero.
        frame: usize,
        /// The number of frames.
        count: usize,
    },
    /// A buffer cannot serve as requests, for the reason given.
    #[error("the buffer of requests {0}")]
    BadBuffer(&'static str),
    /// It was made by another embedded engine.
    #[error("it belongs to another engine")]
    OtherEngine,
    /// A change that is to keep an entity's pose has altered it.
    #[error("a change keeps the position and the orientation; use `place` for those")]
    PoseChanged,
}

impl Fault {
    pub(crate) fn of(self, subject: Subject) -> Error {
        Error::Input { subject, fault: self }
    }
}
