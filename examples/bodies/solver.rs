//! Sequential impulses in substeps, with one query for contacts in each step.

use hullcast::glam::{Vec3, vec3};
use hullcast::{ContactQuery, ContactResult, Error, Filter, Kind, Manifold, Trace, World};

use crate::body::{Body, Motion};
use crate::constraint::Constraint;

/// The length of a step, in seconds.
pub const STEP: f32 = 1.0 / 60.0;
const SUBSTEPS: u32 = 4;
const GRAVITY: Vec3 = vec3(0.0, 0.0, -314.0);

/// Contacts are known this far ahead. A body that goes further in a step is swept.
const MARGIN: f32 = 2.0;

pub struct Solver {
    /// The bodies, by the index of their entities.
    pub bodies: Vec<Body>,
    found: ContactResult,
    /// The last step's constraints, in the order of their pairs.
    constraints: Vec<Constraint>,
}

impl Solver {
    pub fn new(bodies: Vec<Body>) -> Self {
        Self { bodies, found: ContactResult::default(), constraints: Vec::new() }
    }

    pub fn step(&mut self, world: &mut World) -> Result<(), Error> {
        world.contacts_into(ContactQuery::new().margin(MARGIN), &mut self.found)?;
        let mut motions: Vec<Motion> =
            self.bodies.iter().map(Body::motion).chain([Motion::FIXED]).collect();
        self.renew_constraints(&motions);
        for _ in 0..SUBSTEPS {
            self.substep(&mut motions, STEP / SUBSTEPS as f32);
        }
        self.stop_at_the_level(world, &mut motions)?;

        for (body, motion) in self.bodies.iter_mut().zip(motions) {
            body.position += motion.shift;
            body.rotation = (motion.turn * body.rotation).normalize();
            (body.velocity, body.spin) = (motion.velocity, motion.spin);
            world.set(body.id, body.model.entity(body.position, body.rotation))?;
        }
        Ok(())
    }

    fn renew_constraints(&mut self, motions: &[Motion]) {
        let renewed = |manifold: &Manifold| {
            let mut new = Constraint::new(manifold, &self.bodies, motions);
            let first = self.constraints.partition_point(|old| old.pair < new.pair);
            let end = self.constraints.partition_point(|old| old.pair <= new.pair);
            new.inherit(&self.constraints[first..end]);
            new
        };
        self.constraints = self.found.manifolds.iter().map(renewed).collect();
        // The level comes last, and so has the last word.
        self.constraints.sort_by_key(|constraint| constraint.pair);
    }

    fn substep(&mut self, motions: &mut [Motion], time: f32) {
        for motion in &mut motions[..self.bodies.len()] {
            motion.velocity += GRAVITY * time;
        }
        self.constraints.iter().for_each(|one| one.warm_start(motions));
        self.constraints.iter_mut().for_each(|one| one.solve(motions, time, true));
        motions.iter_mut().for_each(|motion| motion.advance(time));
        self.constraints.iter_mut().for_each(|one| one.solve(motions, time, false));
    }

    /// A fast body ends its step where it first meets a polygon. The next step finds the contact.
    fn stop_at_the_level(&self, world: &World, motions: &mut [Motion]) -> Result<(), Error> {
        let mut fast: Vec<(&Body, &mut Motion)> = self.bodies.iter().zip(motions).collect();
        fast.retain(|(_, motion)| motion.shift.length() > MARGIN);
        let sweep = |(body, motion): &(&Body, &mut Motion)| -> Trace {
            Trace::shape(body.id, body.position, body.position + motion.shift)
                .filter(Filter::new().ignore_kind(Kind::Model))
        };
        let sweeps: Vec<Trace> = fast.iter().map(sweep).collect();
        for ((_, motion), result) in fast.into_iter().zip(world.trace_batch(&sweeps)?) {
            // A body that touches from the start is held by its contacts.
            if let Some(hit) = result.hit
                && hit.distance > 0.0
            {
                motion.shift = motion.shift.clamp_length_max(hit.distance);
            }
        }
        Ok(())
    }
}
