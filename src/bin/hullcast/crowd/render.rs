//! Draws a crowd from above. The level is traced once with the engine's own rays, and the actors
//! are painted over it for each frame.

use hullcast::glam::{Vec2, Vec3, vec3};
use hullcast::{Backend, Contact, Error, Hit, Settings, Trace, World};

use super::level::{Level, Material};
use super::steering::Actor;
use super::{RADIUS, ray_in_range};

/// Samples along each side of a pixel.
const SAMPLES: usize = 2;

const SKY: Vec3 = vec3(0.035, 0.045, 0.065);
const TO_SUN: Vec3 = vec3(0.64, -0.48, 0.6);
const COATS: [Vec3; 5] = [
    vec3(0.85, 0.10, 0.07),
    vec3(0.95, 0.52, 0.03),
    vec3(0.04, 0.25, 0.85),
    vec3(0.02, 0.58, 0.62),
    vec3(0.50, 0.12, 0.68),
];

/// An orthographic camera. Its axes are unit vectors.
struct Camera {
    centre: Vec3,
    right: Vec3,
    down: Vec3,
    forward: Vec3,
    /// In samples.
    size: [usize; 2],
    sample_width: f32,
    /// The level lies within this distance of the centre.
    depth: f32,
}

impl Camera {
    fn looking_at(level: &Level, size: [usize; 2]) -> Self {
        let forward: Vec3 = vec3(0.38, 0.62, -0.69).normalize();
        let right: Vec3 = forward.cross(Vec3::Z).normalize();
        let down: Vec3 = forward.cross(right);
        let seen = level
            .mesh
            .triangles()
            .iter()
            .flatten()
            .map(|at: &Vec3| vec3(at.dot(right), at.dot(down), at.dot(forward)));
        let (low, high): (Vec3, Vec3) = seen
            .fold((Vec3::MAX, Vec3::MIN), |(low, high): (Vec3, Vec3), at: Vec3| {
                (low.min(at), high.max(at))
            });
        let (middle, span): (Vec3, Vec3) = ((low + high) / 2.0, high - low + 4.0 * RADIUS);
        let (centre, width): (Vec3, f32) = level.focus.unwrap_or((
            right * middle.x + down * middle.y + forward * middle.z,
            span.x.max(span.y * size[0] as f32 / size[1] as f32),
        ));
        Self {
            centre,
            right,
            down,
            forward,
            size,
            sample_width: width / size[0] as f32,
            depth: span.z,
        }
    }

    /// The point of a sample that is level with the centre.
    fn point(&self, x: usize, y: usize) -> Vec3 {
        let offset: Vec2 = (Vec2::new(x as f32, y as f32) - self.middle()) * self.sample_width;
        self.centre + self.right * offset.x + self.down * offset.y
    }

    /// The samples within `radius` of a point, as seen.
    fn samples_around(
        &self,
        at: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let seen: Vec2 =
            Vec2::new((at - self.centre).dot(self.right), (at - self.centre).dot(self.down));
        let low: Vec2 = (seen - radius) / self.sample_width + self.middle();
        let high: Vec2 = (seen + radius) / self.sample_width + self.middle() + 1.0;
        let [width, height]: [usize; 2] = self.size;
        (low.y as usize..height.min(high.y as usize)).flat_map(move |y: usize| {
            (low.x as usize..width.min(high.x as usize)).map(move |x: usize| (x, y))
        })
    }

    fn middle(&self) -> Vec2 {
        Vec2::new(self.size[0] as f32, self.size[1] as f32) / 2.0
    }
}

#[derive(Clone, Copy)]
struct Sample {
    /// Linear light.
    colour: Vec3,
    /// Beyond the camera's centre.
    depth: f32,
}

pub struct Renderer {
    camera: Camera,
    backdrop: Vec<Sample>,
}

impl Renderer {
    pub fn new(level: &Level, size: [usize; 2]) -> Result<Self, Error> {
        let camera: Camera = Camera::looking_at(level, size.map(|pixels: usize| pixels * SAMPLES));
        let world: World = World::with_settings(&level.mesh, Settings::on(Backend::Cpu))?;
        let mut backdrop: Vec<Sample> = Vec::new();
        for y in 0..camera.size[1] {
            backdrop.extend(trace_row(&world, level, &camera, y)?);
        }
        Ok(Self { camera, backdrop })
    }

    /// sRGB pixels with an opaque alpha, row by row.
    pub fn frame(&self, actors: &[Actor]) -> Vec<[u8; 4]> {
        let mut samples: Vec<Sample> = self.backdrop.clone();
        actors.iter().for_each(|actor: &Actor| self.paint_shadow(actor, &mut samples));
        actors.iter().for_each(|actor: &Actor| self.paint_actor(actor, &mut samples));

        let width: usize = self.camera.size[0];
        let pixel = |rows: &[Sample], x: usize| -> [u8; 4] {
            let own = rows.chunks(width).flat_map(|row: &[Sample]| &row[x..x + SAMPLES]);
            let light: Vec3 =
                own.map(|sample: &Sample| sample.colour).sum::<Vec3>() / (SAMPLES * SAMPLES) as f32;
            light.extend(1.0).to_array().map(|part: f32| (part.powf(1.0 / 2.2) * 255.0) as u8)
        };
        samples
            .chunks(width * SAMPLES)
            .flat_map(|rows: &[Sample]| {
                (0..width).step_by(SAMPLES).map(move |x: usize| pixel(rows, x))
            })
            .collect()
    }

    /// Darkens what lies close behind the actor, as the sun sees it.
    fn paint_shadow(&self, actor: &Actor, samples: &mut [Sample]) {
        for (x, y) in self.camera.samples_around(actor.position, 3.0 * RADIUS) {
            let sample: &mut Sample = &mut samples[y * self.camera.size[0] + x];
            let to_actor: Vec3 =
                actor.position - (self.camera.point(x, y) + self.camera.forward * sample.depth);
            let along: f32 = to_actor.dot(TO_SUN);
            if (0.0..3.0 * RADIUS).contains(&along) && (to_actor - TO_SUN * along).length() < RADIUS
            {
                sample.colour *= 0.55;
            }
        }
    }

    fn paint_actor(&self, actor: &Actor, samples: &mut [Sample]) {
        let forward: Vec3 = self.camera.forward;
        for (x, y) in self.camera.samples_around(actor.position, RADIUS) {
            let sample: &mut Sample = &mut samples[y * self.camera.size[0] + x];
            let to_actor: Vec3 = actor.position - self.camera.point(x, y);
            let aside: Vec3 = to_actor.reject_from_normalized(forward);
            let bulge: f32 = (RADIUS * RADIUS - aside.length_squared()).max(0.0).sqrt();
            let depth: f32 = to_actor.dot(forward) - bulge;
            if bulge > 0.0 && depth < sample.depth {
                let normal: Vec3 = (-aside - forward * bulge) / RADIUS;
                let shine: f32 = 0.5 * normal.dot((TO_SUN - forward).normalize()).max(0.0).powi(40);
                *sample = Sample {
                    colour: COATS[actor.id.index() % COATS.len()] * light(normal, true) + shine,
                    depth,
                };
            }
        }
    }
}

fn trace_row(
    world: &World,
    level: &Level,
    camera: &Camera,
    y: usize,
) -> Result<Vec<Sample>, Error> {
    let reach: Vec3 = camera.forward * camera.depth;
    let look =
        |x: usize| -> (Vec3, Vec3) { (camera.point(x, y) - reach, camera.point(x, y) + reach) };
    let seen: Vec<Option<Contact>> = first_fronts(world, level, (0..camera.size[0]).map(look))?;
    let sunbeam = |contact: &Option<Contact>| -> (Vec3, Vec3) {
        let Contact { point, normal, .. }: Contact = contact.unwrap_or_default();
        (point + TO_SUN * camera.depth, point + normal * 0.5)
    };
    let blockers: Vec<Option<Contact>> = first_fronts(world, level, seen.iter().map(sunbeam))?;

    let shade = |(contact, blocker): (Option<Contact>, Option<Contact>)| -> Sample {
        contact.map_or(Sample { colour: SKY, depth: camera.depth }, |contact: Contact| Sample {
            colour: albedo(level, &contact) * light(contact.normal, blocker.is_none()),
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
    let mut fronts: Vec<Option<Contact>> = vec![None; open.len()];
    for _ in 0..MAX_BACKS {
        let rays: Vec<Trace> = open
            .iter()
            .map(|&(_, (from, to)): &(usize, (Vec3, Vec3))| ray_in_range(from, to))
            .collect();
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
                hit => fronts[index] = hit.map(|hit: Hit| hit.contact),
            }
        }
    }
    Ok(fronts)
}

fn albedo(level: &Level, contact: &Contact) -> Vec3 {
    match contact.triangle.and_then(|index: u32| level.materials.get(index as usize)) {
        Some(Material::Grass) => {
            vec3(0.13, 0.30, 0.10).lerp(vec3(0.36, 0.48, 0.15), (contact.point.z + 40.0) / 110.0)
        }
        Some(Material::Paving) => vec3(0.58, 0.52, 0.42),
        Some(Material::Brick) => vec3(0.56, 0.24, 0.15),
        Some(Material::Timber) => vec3(0.42, 0.26, 0.13),
        Some(Material::Stone) | None => vec3(0.72, 0.70, 0.66),
    }
}

fn light(normal: Vec3, sees_sun: bool) -> Vec3 {
    let sun: f32 = if sees_sun { normal.dot(TO_SUN).max(0.0) } else { 0.0 };
    vec3(0.30, 0.34, 0.42) * (0.7 + 0.3 * normal.z) + vec3(1.0, 0.94, 0.82) * sun
}
