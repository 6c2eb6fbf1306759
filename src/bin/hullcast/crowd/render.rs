//! Draws a crowd from above. The level is traced once with the engine's own rays, and the actors
//! and fixtures are painted over it for each frame.

use hullcast::demo::camera::Camera;
use hullcast::demo::crowd::Actor;
use hullcast::demo::fixtures::{Fixture, Role};
use hullcast::demo::level::Level;
use hullcast::demo::{Figure, RADIUS, ray_in_range};
use hullcast::glam::{Vec3, vec3};
use hullcast::{Backend, Contact, Error, Hit, Settings, Trace, World};

use super::evacuation::EXIT_RADIUS;

/// Samples along each side of a pixel.
const SAMPLES: usize = 2;

const SKY: Vec3 = vec3(0.035, 0.045, 0.065);
const TO_SUN: Vec3 = vec3(0.64, -0.48, 0.6);
const EXIT: Vec3 = vec3(0.05, 0.85, 0.15);
const VISOR: Vec3 = vec3(0.95, 0.95, 0.9);
const COATS: [Vec3; 5] = [
    vec3(0.85, 0.10, 0.07),
    vec3(0.95, 0.52, 0.03),
    vec3(0.04, 0.25, 0.85),
    vec3(0.02, 0.58, 0.62),
    vec3(0.50, 0.12, 0.68),
];

#[derive(Clone, Copy)]
struct Sample {
    /// The colour, in linear light.
    colour: Vec3,
    /// The depth beyond the camera's centre.
    depth: f32,
}

pub struct Renderer {
    camera: Camera,
    backdrop: Vec<Sample>,
}

impl Renderer {
    pub fn new(level: &Level, exits: &[Vec3], size: [usize; 2]) -> Result<Self, Error> {
        let camera = Camera::looking_at(level, size.map(|pixels| pixels * SAMPLES));
        let world = World::with_settings(&level.mesh, Settings::on(Backend::Cpu))?;
        let mut backdrop: Vec<Sample> = Vec::new();
        for y in 0..camera.size[1] {
            backdrop.extend(trace_row(&world, level, &camera, y)?);
        }
        let mut renderer = Self { camera, backdrop };
        exits
            .iter()
            .for_each(|&exit| renderer.paint_exit(exit - Vec3::Z * Figure::PERSON.half_height));
        Ok(renderer)
    }

    /// Whether an actor or its shadow may be in the picture.
    pub fn shows(&self, actor: &Actor) -> bool {
        self.camera.samples_around(actor.position, 4.0 * RADIUS).next().is_some()
    }

    /// sRGB pixels with an opaque alpha, row by row.
    pub fn frame(&self, figure: Figure, actors: &[Actor], fixtures: &[Fixture]) -> Vec<[u8; 4]> {
        let mut samples = self.backdrop.clone();
        let (pools, solids): (Vec<&Fixture>, Vec<&Fixture>) =
            fixtures.iter().partition(|fixture| fixture.role == Role::Pool);
        solids.iter().for_each(|solid| self.paint_fixture(solid, &mut samples));
        actors.iter().for_each(|actor| self.paint_shadow(figure, actor, &mut samples));
        actors.iter().for_each(|actor| self.paint_actor(figure, actor, &mut samples));
        pools.iter().for_each(|pool| self.paint_fixture(pool, &mut samples));

        let width = self.camera.size[0];
        let pixel = |rows: &[Sample], x: usize| {
            let own = rows.chunks(width).flat_map(|row| &row[x..x + SAMPLES]);
            let light = own.map(|sample| sample.colour).sum::<Vec3>() / (SAMPLES * SAMPLES) as f32;
            light.extend(1.0).to_array().map(|part| (part.powf(1.0 / 2.2) * 255.0) as u8)
        };
        samples
            .chunks(width * SAMPLES)
            .flat_map(|rows| (0..width).step_by(SAMPLES).map(move |x| pixel(rows, x)))
            .collect()
    }

    fn paint_fixture(&self, fixture: &Fixture, samples: &mut [Sample]) {
        let (colour, opacity): (Vec3, f32) = match fixture.role {
            Role::Door => (vec3(0.10, 0.13, 0.16), 1.0),
            Role::Lift => (vec3(0.85, 0.66, 0.10), 1.0),
            Role::Pool => (vec3(0.03, 0.28, 0.55), 0.7),
        };
        let ([low, high], forward) = (fixture.corners(), self.camera.forward);
        for (x, y) in self.camera.samples_around(low.midpoint(high), low.distance(high) / 2.0) {
            let sample = &mut samples[y * self.camera.size[0] + x];
            let [to_low, to_high] =
                [low, high].map(|corner| (corner - self.camera.point(x, y)) / forward);
            let entries = to_low.min(to_high);
            let depth = entries.max_element();
            if depth < sample.depth.min(to_low.max(to_high).min_element()) {
                let normal = Vec3::AXES[entries.max_position()] * -forward.signum();
                *sample = Sample {
                    colour: sample.colour.lerp(colour * light(normal, true), opacity),
                    depth,
                };
            }
        }
    }

    fn paint_exit(&mut self, exit: Vec3) {
        for (x, y) in self.camera.samples_around(exit, EXIT_RADIUS) {
            let sample = &mut self.backdrop[y * self.camera.size[0] + x];
            if exit.distance(self.camera.point(x, y) + self.camera.forward * sample.depth)
                < EXIT_RADIUS
            {
                sample.colour = EXIT;
            }
        }
    }

    /// Darkens what lies close behind the actor, as the sun sees it.
    fn paint_shadow(&self, figure: Figure, actor: &Actor, samples: &mut [Sample]) {
        let reach = 4.0 * figure.half_height;
        for (x, y) in self.camera.samples_around(actor.position, reach) {
            let sample = &mut samples[y * self.camera.size[0] + x];
            let point = self.camera.point(x, y) + self.camera.forward * sample.depth;
            if way_into(figure, point - actor.position, TO_SUN)
                .is_some_and(|way| (-figure.radius..reach).contains(&way))
            {
                sample.colour *= 0.55;
            }
        }
    }

    fn paint_actor(&self, figure: Figure, actor: &Actor, samples: &mut [Sample]) {
        let (forward, squash) = (self.camera.forward, figure.squash());
        let gaze = actor.facing().extend(0.6 / squash.z).normalize();
        for (x, y) in self.camera.samples_around(actor.position, figure.half_height) {
            let (sample, from) = (
                &mut samples[y * self.camera.size[0] + x],
                self.camera.point(x, y) - actor.position,
            );
            if let Some(depth) =
                way_into(figure, from, forward).filter(|&depth| depth < sample.depth)
            {
                let on_ball = ((from + forward * depth) * squash).normalize();
                let normal = (on_ball * squash).normalize();
                let shine: f32 = 0.5 * normal.dot((TO_SUN - forward).normalize()).max(0.0).powi(40);
                let coat = if on_ball.dot(gaze) > 0.88 {
                    VISOR
                } else {
                    COATS[actor.id.index() % COATS.len()]
                };
                *sample = Sample { colour: coat * light(normal, true) + shine, depth };
            }
        }
    }
}

/// How far along a unit vector a line enters a figure that stands at zero. That may be behind `from`.
fn way_into(figure: Figure, from: Vec3, along: Vec3) -> Option<f32> {
    let (from, (along, stretch)) =
        (from * figure.squash(), (along * figure.squash()).normalize_and_length());
    let bulge = figure.radius * figure.radius - from.reject_from_normalized(along).length_squared();
    (bulge > 0.0).then(|| (-from.dot(along) - bulge.sqrt()) / stretch)
}

fn trace_row(
    world: &World,
    level: &Level,
    camera: &Camera,
    y: usize,
) -> Result<Vec<Sample>, Error> {
    let reach = camera.forward * camera.depth;
    let look = |x: usize| (camera.point(x, y) - reach, camera.point(x, y) + reach);
    let seen = first_fronts(world, level, (0..camera.size[0]).map(look))?;
    let sunbeam = |contact: &Option<Contact>| {
        let Contact { point, normal, .. } = contact.unwrap_or_default();
        (point + TO_SUN * camera.depth, point + normal * 0.5)
    };
    let blockers = first_fronts(world, level, seen.iter().map(sunbeam))?;

    let shade = |(contact, blocker): (Option<Contact>, Option<Contact>)| {
        contact.map_or(Sample { colour: SKY, depth: camera.depth }, |contact| Sample {
            colour: level.colour(contact.triangle.unwrap_or_default(), contact.point)
                * light(contact.normal, blocker.is_none()),
            depth: (contact.point - camera.centre).dot(camera.forward),
        })
    };
    Ok(seen.into_iter().zip(blockers).map(shade).collect())
}

/// The first front of a triangle on each line. Passing through backs opens the ceilings of rooms.
fn first_fronts(
    world: &World,
    level: &Level,
    lines: impl Iterator<Item = (Vec3, Vec3)>,
) -> Result<Vec<Option<Contact>>, Error> {
    const MAX_BACKS: usize = 8;
    let mut open: Vec<(usize, (Vec3, Vec3))> = lines.enumerate().collect();
    let mut fronts = vec![None; open.len()];
    for _ in 0..MAX_BACKS {
        let rays: Vec<Trace> = open.iter().map(|&(_, (from, to))| ray_in_range(from, to)).collect();
        for ((index, (from, to)), result) in
            std::mem::take(&mut open).into_iter().zip(world.trace_batch(&rays)?)
        {
            match result.hit {
                Some(Hit { contact, .. }) if level.is_back(&contact) => {
                    open.push((
                        index,
                        (contact.point.move_towards(to, from.distance(to) * 1e-4), to),
                    ));
                }
                hit => fronts[index] = hit.map(|hit| hit.contact),
            }
        }
    }
    Ok(fronts)
}

fn light(normal: Vec3, sees_sun: bool) -> Vec3 {
    let sun: f32 = if sees_sun { normal.dot(TO_SUN).max(0.0) } else { 0.0 };
    vec3(0.30, 0.34, 0.42) * (0.7 + 0.3 * normal.z) + vec3(1.0, 0.94, 0.82) * sun
}
