//! Where each actor has been: whether it has climbed, and whether it can go back.

use hullcast::demo::crowd::Actor;
use hullcast::demo::{Figure, RADIUS};
use hullcast::glam::Vec3;
use hullcast::{Backend, Error, Mesh, Move, Settings, Walk, World};

/// An actor that has risen by this much is on another storey.
const STOREY: f32 = 4.0 * RADIUS;

/// A shorter step says nothing about the way back.
const LEAST_STEP: f32 = 1.0;

#[derive(Clone, Copy)]
struct Place {
    position: Vec3,
    is_grounded: bool,
}

#[derive(Clone, Copy)]
struct Track {
    here: Place,
    /// Where it was before its last step that was long enough.
    before: Place,
    lowest: f32,
    has_climbed: bool,
}

pub struct Tracks(Vec<Track>);

impl Place {
    fn of(actor: &Actor) -> Self {
        Self { position: actor.position, is_grounded: actor.is_grounded }
    }
}

impl Tracks {
    pub fn new(actors: &[Actor]) -> Self {
        let track =
            |here: Place| Track { here, before: here, lowest: here.position.z, has_climbed: false };
        Self(actors.iter().map(Place::of).map(track).collect())
    }

    /// Call after each step.
    pub fn follow(&mut self, actors: &[Actor]) {
        for (track, actor) in self.0.iter_mut().zip(actors) {
            if actor.position.distance(track.here.position) >= LEAST_STEP {
                track.before = track.here;
            }
            track.here = Place::of(actor);
            track.lowest = track.lowest.min(actor.position.z);
            track.has_climbed |= actor.position.z - track.lowest >= STOREY;
        }
    }

    pub fn climbers(&self) -> usize {
        self.0.iter().filter(|track| track.has_climbed).count()
    }

    /// How many actors, alone in the level, get less than halfway back to where they came from.
    pub fn stuck(&self, level: &Mesh, figure: Figure) -> Result<usize, Error> {
        let mut world = World::with_settings(level, Settings::on(Backend::Cpu))?;
        let id = world.add(figure.at(Vec3::ZERO))?;
        let mut stuck: usize = 0;
        for &Track { here, before, .. } in &self.0 {
            let way = before.position - here.position;
            if way.length() < LEAST_STEP {
                continue;
            }
            world.set(id, figure.at(here.position))?;
            // What it fell or jumped down it cannot walk up, but the way must still be open.
            let has_walked =
                here.is_grounded && before.is_grounded && way.z.abs() <= way.truncate().length();
            let gain: f32 = if has_walked {
                let end = world.walk(Walk::new(id).absolute(way.with_z(0.0)))?.position;
                (end - here.position).truncate().length() / way.truncate().length()
            } else {
                world.move_entity(Move::new(id).absolute(way).glide())?.distance / way.length()
            };
            stuck += usize::from(gain < 0.5);
        }
        Ok(stuck)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_behind_a_wall_is_stuck_and_one_that_rose_has_climbed() {
        let wall = Mesh::cuboid([0.0, -99.0, -99.0], [0.1, 99.0, 99.0]).unwrap();
        let id = World::with_settings(&wall, Settings::on(Backend::Cpu))
            .unwrap()
            .add(Figure::BALL.at(Vec3::ZERO))
            .unwrap();
        let actors = |positions: [[f32; 3]; 3]| positions.map(|at| Actor::new(id, at.into()));
        let mut tracks =
            Tracks::new(&actors([[-17.0, 0.0, 0.0], [50.0, 0.0, 0.0], [90.0, 0.0, 0.0]]));
        tracks.follow(&actors([[17.0, 0.0, 0.0], [50.0, 0.0, 70.0], [90.0, 0.0, -70.0]]));
        assert_eq!((tracks.stuck(&wall, Figure::BALL).unwrap(), tracks.climbers()), (1, 1));
    }
}
