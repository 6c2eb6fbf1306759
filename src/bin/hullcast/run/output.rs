//! The lines of JSON that a scene prints.

use std::io::Write;

use hullcast::{Contact, EntityId, Hit, MoveResult, TraceResult};
use serde::Serialize;

use super::names::Names;
use super::scene::Point;

#[derive(Serialize)]
struct ContactLine<'a> {
    point: Point,
    normal: Point,
    entity: Option<&'a str>,
    triangle: Option<u32>,
}

#[derive(Serialize)]
struct HitLine<'a> {
    distance: f32,
    depth: f32,
    #[serde(flatten)]
    contact: ContactLine<'a>,
}

#[derive(Serialize)]
struct TraceLine<'a> {
    step: usize,
    hit: Option<HitLine<'a>>,
}

#[derive(Serialize)]
struct MoveLine<'a> {
    step: usize,
    entity: &'a str,
    turn: u32,
    position: Point,
    distance: f32,
    contacts: Vec<ContactLine<'a>>,
    bounce: Option<Point>,
    at_boundary: bool,
}

/// Lines wait here until they are flushed, since a scene with an error must print no results.
#[derive(Default)]
pub struct Output {
    waiting: Vec<u8>,
}

impl Output {
    pub fn add_trace(
        &mut self,
        step: usize,
        result: &TraceResult,
        names: &Names,
    ) -> anyhow::Result<()> {
        let hit: Option<HitLine> = result.hit.map(|Hit { distance, depth, contact, .. }: Hit| {
            HitLine { distance, depth, contact: contact_line(&contact, names) }
        });
        self.add(&TraceLine { step, hit })
    }

    pub fn add_move(
        &mut self,
        step: usize,
        result: &MoveResult,
        names: &Names,
    ) -> anyhow::Result<()> {
        self.add(&MoveLine {
            step,
            entity: names.name(result.entity),
            turn: result.turn,
            position: result.position.into(),
            distance: result.distance,
            contacts: result
                .contacts()
                .iter()
                .map(|contact: &Contact| contact_line(contact, names))
                .collect(),
            bounce: result.bounce.map(Point::from),
            at_boundary: result.at_boundary,
        })
    }

    pub fn flush(&mut self) -> anyhow::Result<()> {
        std::io::stdout().write_all(&self.waiting)?;
        self.waiting.clear();
        Ok(())
    }

    fn add(&mut self, line: &impl Serialize) -> anyhow::Result<()> {
        serde_json::to_writer(&mut self.waiting, line)?;
        self.waiting.push(b'\n');
        Ok(())
    }
}

fn contact_line<'a>(contact: &Contact, names: &'a Names) -> ContactLine<'a> {
    ContactLine {
        point: contact.point.into(),
        normal: contact.normal.into(),
        entity: contact.entity.map(|id: EntityId| names.name(id)),
        triangle: contact.triangle,
    }
}
