//! The town's doors, lifts and pools: map entities that share one mesh, a cube.

use glam::Vec3;

use crate::{Drive, DriveResult, Entity, EntityId, Error, Events, Kind, Mesh, MeshId, World};

/// Distances in one step.
const RISE: f32 = 1.5;
const DOOR_DROP: f32 = 8.0;

/// A sunk fixture still stands this high, so that it shows.
const SILL: f32 = 2.0;

/// Steps that a door stays open behind the last actor, and that a lift waits at each end.
const DOOR_WAIT: u32 = 8;
const LIFT_WAIT: u32 = 50;

/// The group of all doors.
pub const DOORS: u8 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Sinks into the ground while someone is near.
    Door,
    /// A column that rises out of the ground and sinks again.
    Lift,
    Pool,
}

/// A box that stands on the ground, which is at height zero.
#[derive(Clone, Copy)]
pub struct Fixture {
    pub role: Role,
    pub size: Vec3,
    /// The middle of its top.
    pub top: Vec3,
    is_rising: bool,
    /// Steps until the fixture turns round.
    wait: u32,
}

impl Fixture {
    /// `middle` is on the ground. Lifts start sunk, so that nobody is placed inside one.
    pub fn new(role: Role, middle: Vec3, size: Vec3) -> Self {
        let top = middle.with_z(if role == Role::Lift { SILL } else { size.z });
        Self {
            role,
            size,
            top,
            is_rising: role != Role::Lift,
            wait: (middle.x + 3.0 * middle.y) as u32 % LIFT_WAIT,
        }
    }

    pub fn corners(&self) -> [Vec3; 2] {
        let half = (self.size / 2.0).with_z(0.0);
        [self.top - half - Vec3::Z * self.size.z, self.top + half]
    }

    pub fn is_moving(&self) -> bool {
        self.top.z != self.goal()
    }

    fn goal(&self) -> f32 {
        if self.is_rising { self.size.z } else { SILL }
    }

    fn advance(&mut self) {
        if self.is_moving() {
            let drop = if self.role == Role::Door { DOOR_DROP } else { RISE };
            self.top.z = self.goal().clamp(self.top.z - drop, self.top.z + RISE);
        } else if self.wait > 0 {
            self.wait -= 1;
        } else {
            (self.is_rising, self.wait) = (self.role != Role::Lift || !self.is_rising, LIFT_WAIT);
        }
    }

    pub fn entity(&self, cube: MeshId) -> Entity {
        let entity = Entity::new(Kind::Map, cube, self.top).scale(self.size);
        match self.role {
            Role::Door => entity
                .trigger_range(self.size.max_element() * 0.7)
                .events(Events::TRIGGER)
                .group(DOORS),
            Role::Lift => entity,
            Role::Pool => entity.passable(),
        }
    }
}

pub struct Fixtures {
    pub all: Vec<Fixture>,
    /// The fixtures' entities, in rising order.
    ids: Vec<EntityId>,
}

impl Fixtures {
    /// Adds the fixtures to a world that has no entities yet.
    pub fn install(world: &mut World, all: Vec<Fixture>) -> Result<Self, Error> {
        let cube = world.add_mesh(&cube()?)?;
        Self::new(all, |fixture| world.add(fixture.entity(cube)))
    }

    pub fn new(
        all: Vec<Fixture>,
        add: impl FnMut(&Fixture) -> Result<EntityId, Error>,
    ) -> Result<Self, Error> {
        Ok(Self { ids: all.iter().map(add).collect::<Result<_, _>>()?, all })
    }

    pub fn get(&self, id: EntityId) -> Option<&Fixture> {
        self.ids.binary_search(&id).ok().map(|place| &self.all[place])
    }

    pub fn open_door(&mut self, id: EntityId) {
        if let Ok(place) = self.ids.binary_search(&id) {
            (self.all[place].is_rising, self.all[place].wait) = (false, DOOR_WAIT);
        }
    }

    /// Leaves all lifts sunk for good.
    pub fn stop_lifts(&mut self) {
        let lifts = self.all.iter_mut().filter(|fixture| fixture.role == Role::Lift);
        lifts.for_each(|lift| lift.wait = u32::MAX);
    }

    /// Returns a drive for each fixture that moves.
    pub fn advance(&mut self) -> Vec<Drive> {
        let advance = |(fixture, &id): (&mut Fixture, &EntityId)| {
            let was_moving = fixture.is_moving();
            fixture.advance();
            was_moving.then(|| Drive::new(id).to(fixture.top))
        };
        self.all.iter_mut().zip(&self.ids).filter_map(advance).collect()
    }

    /// A fixture that would have crushed someone sinks again.
    pub fn note_drive(&mut self, result: &DriveResult) {
        if let (Some(_), Ok(place)) = (result.blocked_by(), self.ids.binary_search(&result.entity))
        {
            (self.all[place].top, self.all[place].is_rising) = (result.position, false);
        }
    }
}

/// The mesh of all fixtures.
pub fn cube() -> Result<Mesh, Error> {
    Mesh::cuboid([-0.5, -0.5, -1.0], [0.5, 0.5, 0.0])
}
