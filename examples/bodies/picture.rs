//! Draws what the engine sees. Each line of sight is the sweep of a tiny ball.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use hullcast::demo::camera::Camera;
use hullcast::demo::level::Level;
use hullcast::glam::{Vec3, vec3};
use hullcast::{Contact, Entity, EntityId, Shape, Trace, World};

use crate::body::Body;

const SIZE: [usize; 2] = [1280, 720];
const TO_SUN: Vec3 = vec3(0.64, -0.48, 0.6);
const BACKDROP: Vec3 = vec3(0.3, 0.4, 0.5);

/// All that is drawn lies this near the camera's centre, along a line of sight or toward the sun.
const REACH: f32 = 1000.0;

struct Painter<'a> {
    world: &'a World,
    level: &'a Level,
    bodies: &'a [Body],
    /// The camera, with two samples along each side of a pixel.
    camera: Camera,
    ball: EntityId,
}

pub fn save(world: &mut World, level: &Level, bodies: &[Body], path: &Path) -> Result<()> {
    let file = File::create(path).with_context(|| path.display().to_string())?;
    let ball = world.add(Entity::at(Vec3::ZERO).shape(Shape::sphere(0.1)))?;
    let camera = Camera::looking_at(level, SIZE.map(|pixels| 2 * pixels));
    let painter = Painter { world, level, bodies, camera, ball };
    let mut bytes: Vec<u8> = Vec::new();
    for y in 0..SIZE[1] {
        let [upper, lower] = [painter.row(2 * y)?, painter.row(2 * y + 1)?];
        for (upper, lower) in upper.chunks(2).zip(lower.chunks(2)) {
            let light = upper.iter().chain(lower).sum::<Vec3>() / 4.0;
            bytes.extend((light.powf(1.0 / 2.2) * 255.0).as_u8vec3().to_array());
        }
    }
    let mut encoder = png::Encoder::new(file, SIZE[0] as u32, SIZE[1] as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    encoder.write_header()?.write_image_data(&bytes)?;
    Ok(world.remove(ball)?)
}

impl Painter<'_> {
    fn row(&self, y: usize) -> Result<Vec<Vec3>> {
        let reach = self.camera.forward * REACH;
        let look = |x: usize| (self.camera.point(x, y) - reach, 2.0 * reach);
        let seen = self.first_contacts((0..self.camera.size[0]).map(look))?;
        let sunbeam = |contact: &Option<Contact>| {
            let Contact { point, normal, .. } = contact.unwrap_or_default();
            (point + normal * 0.3, TO_SUN * REACH)
        };
        let blockers = self.first_contacts(seen.iter().map(sunbeam))?;
        let shade = |(contact, blocker): (Option<Contact>, Option<Contact>)| {
            contact.map_or(BACKDROP, |contact| self.shade(&contact, blocker.is_none()))
        };
        Ok(seen.into_iter().zip(blockers).map(shade).collect())
    }

    fn first_contacts(
        &self,
        lines: impl Iterator<Item = (Vec3, Vec3)>,
    ) -> Result<Vec<Option<Contact>>> {
        let sweep = |(from, by): (Vec3, Vec3)| Trace::shape(self.ball, from, from + by);
        let results = self.world.trace_batch(&lines.map(sweep).collect::<Vec<Trace>>())?;
        Ok(results.iter().map(|result| result.hit.map(|hit| hit.contact)).collect())
    }

    fn shade(&self, contact: &Contact, is_sunlit: bool) -> Vec3 {
        let colour = match contact.entity {
            Some(id) => self.bodies[id.index()].model.colour,
            None => self.level.colour(contact.triangle.unwrap_or_default(), contact.point),
        };
        let sun: f32 = if is_sunlit { contact.normal.dot(TO_SUN).max(0.0) } else { 0.0 };
        colour * (0.28 + 0.1 * contact.normal.z + 0.9 * sun)
    }
}
