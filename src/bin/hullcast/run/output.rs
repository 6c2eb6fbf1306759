//! The lines of JSON that a scene prints.

use std::io::Write;

use anyhow::ensure;
use hullcast::{
    Contact, ContactResult, Content, DriveResult, EntityId, Event, Hit, Manifold, ManifoldPoint,
    MoveResult, RotateResult, TraceResult, WalkResult,
};
use serde::Serialize;

use super::limits::MAX_HELD_BYTES;
use super::names::Names;
use super::scene::Point;

/// Lines wait here until they are flushed, since a scene with an error must print no results.
#[derive(Default)]
pub struct Output {
    waiting: Vec<u8>,
}

impl Output {
    pub fn add(&mut self, line: &impl Serialize) -> anyhow::Result<()> {
        serde_json::to_writer(&mut self.waiting, line)?;
        self.waiting.push(b'\n');
        Ok(())
    }

    pub fn size(&self) -> u64 {
        self.waiting.len() as u64
    }

    /// Refuses at once what would fill the memory in the end.
    pub fn check_room(&self, more: u64) -> anyhow::Result<()> {
        ensure!(
            self.size().saturating_add(more) <= MAX_HELD_BYTES,
            "results wait for the last step, and these would pass the limit of {} GiB; \
             repeat less, or add \"print\": \"last\"",
            MAX_HELD_BYTES >> 30
        );
        Ok(())
    }

    pub fn flush(&mut self) -> anyhow::Result<()> {
        std::io::stdout().write_all(&self.waiting)?;
        self.waiting.clear();
        Ok(())
    }
}

pub trait Printable {
    fn line(&self, step: usize, names: &Names) -> impl Serialize;
}

#[derive(Serialize)]
struct TraceLine<'a> {
    step: usize,
    hit: Option<HitLine<'a>>,
    #[serde(flatten)]
    content: ContentLine<'a>,
    events: Vec<EventLine<'a>>,
}

impl Printable for TraceResult {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        TraceLine {
            step,
            hit: self.hit.map(|hit| hit_line(&hit, names)),
            content: content_line(self.content, names),
            events: event_lines(&self.events, names),
        }
    }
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
    #[serde(flatten)]
    content: ContentLine<'a>,
    events: Vec<EventLine<'a>>,
}

impl Printable for MoveResult {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        MoveLine {
            step,
            entity: names.name(self.entity),
            turn: self.turn,
            position: self.position.into(),
            distance: self.distance,
            contacts: contact_lines(self.contacts(), names),
            bounce: self.bounce.map(Point::from),
            at_boundary: self.at_boundary,
            content: content_line(self.content, names),
            events: event_lines(&self.events, names),
        }
    }
}

#[derive(Serialize)]
struct DriveLine<'a> {
    step: usize,
    entity: &'a str,
    turn: u32,
    position: Point,
    angles: Point,
    blocked_by: Option<&'a str>,
    events: Vec<EventLine<'a>>,
}

impl Printable for DriveResult {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        DriveLine {
            step,
            entity: names.name(self.entity),
            turn: self.turn,
            position: self.position.into(),
            angles: self.angles,
            blocked_by: self.blocked_by().map(|id| names.name(id)),
            events: event_lines(&self.events, names),
        }
    }
}

#[derive(Serialize)]
struct RotateLine<'a> {
    step: usize,
    entity: &'a str,
    turn: u32,
    turned: bool,
    position: Point,
    angles: Point,
    contacts: Vec<ContactLine<'a>>,
    events: Vec<EventLine<'a>>,
}

impl Printable for RotateResult {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        RotateLine {
            step,
            entity: names.name(self.entity),
            turn: self.turn,
            turned: self.turned,
            position: self.position.into(),
            angles: self.angles,
            contacts: contact_lines(self.contact.as_slice(), names),
            events: event_lines(&self.events, names),
        }
    }
}

#[derive(Serialize)]
pub struct WalkLine<'a> {
    step: usize,
    entity: &'a str,
    turn: u32,
    position: Point,
    grounded: bool,
    ground_normal: Option<Point>,
    ground_entity: Option<&'a str>,
    contacts: Vec<ContactLine<'a>>,
    at_boundary: bool,
    #[serde(flatten)]
    content: ContentLine<'a>,
    events: Vec<EventLine<'a>>,
}

impl Printable for WalkResult {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        WalkLine::new(self, step, names)
    }
}

impl<'a> WalkLine<'a> {
    pub fn new(walk: &WalkResult, step: usize, names: &'a Names) -> Self {
        Self {
            step,
            entity: names.name(walk.entity),
            turn: walk.turn,
            position: walk.position.into(),
            grounded: walk.ground.is_some(),
            ground_normal: walk.ground.map(|ground| ground.normal.into()),
            ground_entity: name_of(walk.ground.and_then(|ground| ground.entity), names),
            contacts: contact_lines(walk.contacts(), names),
            at_boundary: walk.at_boundary,
            content: content_line(walk.content, names),
            events: event_lines(&walk.events, names),
        }
    }

    /// The line of one who stays where that walk has left it.
    pub fn at_rest(self, names: &'a Names) -> Self {
        Self {
            contacts: Vec::new(),
            content: content_line(None, names),
            events: Vec::new(),
            ..self
        }
    }
}

#[derive(Serialize)]
struct ContactsLine<'a> {
    step: usize,
    pairs: Vec<ManifoldLine<'a>>,
    events: Vec<EventLine<'a>>,
}

impl Printable for ContactResult {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        ContactsLine {
            step,
            pairs: self.manifolds.iter().map(|one| manifold_line(one, names)).collect(),
            events: event_lines(&self.events, names),
        }
    }
}

#[derive(Serialize)]
struct ManifoldLine<'a> {
    a: &'a str,
    b: Option<&'a str>,
    normal: Point,
    depth: f32,
    points: Vec<Point>,
    depths: Vec<f32>,
    ids: Vec<u32>,
}

fn manifold_line<'a>(manifold: &Manifold, names: &'a Names) -> ManifoldLine<'a> {
    let parts = |point: &ManifoldPoint| (point.position.to_array(), point.depth, point.id);
    let (points, depths, ids): (Vec<Point>, Vec<f32>, Vec<u32>) =
        manifold.points().iter().map(parts).collect();
    ManifoldLine {
        a: names.name(manifold.a),
        b: name_of(manifold.b, names),
        normal: manifold.normal.into(),
        depth: manifold.depth(),
        points,
        depths,
        ids,
    }
}

#[derive(Serialize)]
pub struct HitLine<'a> {
    distance: f32,
    depth: f32,
    #[serde(flatten)]
    contact: ContactLine<'a>,
}

pub fn hit_line<'a>(hit: &Hit, names: &'a Names) -> HitLine<'a> {
    HitLine { distance: hit.distance, depth: hit.depth, contact: contact_line(&hit.contact, names) }
}

#[derive(Serialize)]
struct ContactLine<'a> {
    point: Point,
    normal: Point,
    entity: Option<&'a str>,
    triangle: Option<u32>,
}

fn contact_line<'a>(contact: &Contact, names: &'a Names) -> ContactLine<'a> {
    ContactLine {
        point: contact.point.into(),
        normal: contact.normal.into(),
        entity: name_of(contact.entity, names),
        triangle: contact.triangle,
    }
}

fn contact_lines<'a>(contacts: &[Contact], names: &'a Names) -> Vec<ContactLine<'a>> {
    contacts.iter().map(|contact| contact_line(contact, names)).collect()
}

#[derive(Serialize)]
struct ContentLine<'a> {
    in_passable: bool,
    on_passable: bool,
    passable_entity: Option<&'a str>,
}

fn content_line(content: Option<Content>, names: &Names) -> ContentLine<'_> {
    ContentLine {
        in_passable: matches!(content, Some(Content::Inside(_))),
        on_passable: matches!(content, Some(Content::Entered(_))),
        passable_entity: name_of(content.map(Content::entity), names),
    }
}

#[derive(Serialize)]
struct EventLine<'a> {
    event: String,
    to: &'a str,
    from: Option<&'a str>,
    point: Option<Point>,
    normal: Option<Point>,
}

fn event_lines<'a>(events: &[Event], names: &'a Names) -> Vec<EventLine<'a>> {
    let line = |event: &Event| EventLine {
        event: event.kind.to_string(),
        to: names.name(event.receiver),
        from: name_of(event.sender, names),
        point: event.point.map(Point::from),
        normal: event.normal.map(Point::from),
    };
    events.iter().map(line).collect()
}

fn name_of(entity: Option<EntityId>, names: &Names) -> Option<&str> {
    entity.map(|id| names.name(id))
}
