//! The table of each kind of result. `results.py` says what the columns mean.

use hullcast::glam::{EulerRot, Vec3};
use hullcast::{
    Contact, ContactResult, Content, DriveResult, Entity, EntityId, Event, EventKind, Events,
    MoveResult, Orientation, RotateResult, ScanResult, SteerResult, TraceResult, Up, WalkResult,
};

use crate::ids::{NONE, number};
use crate::table::Table;

pub fn traces(rows: &[TraceResult]) -> Table {
    let contact = |row: &TraceResult| row.hit.map_or_else(Contact::default, |hit| hit.contact);
    with_contact(Table::new("Traces"), rows, contact)
        .column("hit", rows, |row| row.hit.is_some())
        .column("distance", rows, |row| row.hit.map_or(f32::INFINITY, |hit| hit.distance))
        .column("depth", rows, |row| row.hit.map_or(0.0, |hit| hit.depth))
        .column("content", rows, |row| number(row.content.map(Content::entity)))
        .nested("events", events(rows, |row| &row.events))
}

pub fn moves(rows: &[MoveResult]) -> Table {
    Table::new("Moves")
        .column("position", rows, |row| row.position)
        .column("distance", rows, |row| row.distance)
        .column("bounce", rows, |row| row.bounce.unwrap_or_default())
        .column("at_boundary", rows, |row| row.at_boundary)
        .column("content", rows, |row| number(row.content.map(Content::entity)))
        .nested("contacts", contacts(rows, MoveResult::contacts))
        .nested("events", events(rows, |row| &row.events))
}

pub fn walks(rows: &[WalkResult]) -> Table {
    with_walk(Table::new("Walks"), rows, |row| row)
}

pub fn steps(rows: &[SteerResult]) -> Table {
    with_walk(Table::new("Steps"), rows, |row| &row.walk)
        .column("way", rows, |row| row.way.map_or(f32::INFINITY, |way| way.length))
        .column("barred", rows, |row| row.way.is_some_and(|way| way.is_barred))
        .column("pan", rows, |row| row.pan)
}

pub fn rotations(rows: &[RotateResult]) -> Table {
    Table::new("Rotations")
        .column("turned", rows, |row| row.turned)
        .column("position", rows, |row| row.position)
        .column("angles", rows, |row| row.angles)
        .nested("contacts", contacts(rows, |row| row.contact.as_slice()))
        .nested("events", events(rows, |row| &row.events))
}

pub fn drives(rows: &[DriveResult]) -> Table {
    Table::new("Drives")
        .column("position", rows, |row| row.position)
        .column("angles", rows, |row| row.angles)
        .column("blocked_by", rows, |row| number(row.blocked_by()))
        .nested("events", events(rows, |row| &row.events))
}

pub fn neighbours(rows: &[ScanResult]) -> Table {
    let found = &flatten(rows, |row| &row.found);
    Table::new("Neighbours")
        .column("row", found, |&(row, _)| row)
        .column("entity", found, |(_, neighbour)| number(neighbour.entity))
        .column("position", found, |(_, neighbour)| neighbour.position)
        .column("distance", found, |(_, neighbour)| neighbour.distance)
}

pub fn manifolds(result: &ContactResult) -> Table {
    let rows = &result.manifolds;
    let points = &flatten(rows, |row| row.points());
    let points = Table::new("ManifoldPoints")
        .column("row", points, |&(row, _)| row)
        .column("position", points, |(_, point)| point.position)
        .column("depth", points, |(_, point)| point.depth)
        .column("id", points, |(_, point)| i64::from(point.id));
    Table::new("Manifolds")
        .column("a", rows, |row| number(row.a))
        .column("b", rows, |row| number(row.b))
        .column("normal", rows, |row| row.normal)
        .nested("points", points)
        .nested("events", events(std::slice::from_ref(result), |result| &result.events))
}

pub fn entities(rows: &[(EntityId, Entity)], up: Up) -> Table {
    Table::new("Entities")
        .column("id", rows, |&(id, _)| number(id))
        .column("position", rows, |(_, entity)| entity.position)
        .column("angles", rows, |(_, entity)| angles(entity.orientation, up))
        .column("quaternion", rows, |(_, entity)| entity.orientation.to_quat(up))
        .column("user_data", rows, |(_, entity)| entity.user_data.cast_signed())
}

fn with_walk<R>(table: Table, rows: &[R], walk: impl Fn(&R) -> &WalkResult) -> Table {
    let ground = |row: &R| walk(row).ground;
    table
        .column("position", rows, |row| walk(row).position)
        .column("grounded", rows, |row| ground(row).is_some())
        .column("ground_normal", rows, |row| ground(row).map_or(Vec3::ZERO, |it| it.normal))
        .column("ground_entity", rows, |row| number(ground(row).and_then(|it| it.entity)))
        .column("at_boundary", rows, |row| walk(row).at_boundary)
        .column("content", rows, |row| number(walk(row).content.map(Content::entity)))
        .nested("contacts", contacts(rows, |row| walk(row).contacts()))
        .nested("events", events(rows, |row| &walk(row).events))
}

fn with_contact<R>(table: Table, rows: &[R], contact: impl Fn(&R) -> Contact) -> Table {
    table
        .column("point", rows, |row| contact(row).point)
        .column("normal", rows, |row| contact(row).normal)
        .column("entity", rows, |row| number(contact(row).entity))
        .column("triangle", rows, |row| contact(row).triangle.map_or(NONE, i64::from))
}

fn contacts<R>(rows: &[R], list: impl Fn(&R) -> &[Contact]) -> Table {
    let all = &flatten(rows, list);
    with_contact(Table::new("Contacts"), all, |&(_, &contact)| contact).column(
        "row",
        all,
        |&(row, _)| row,
    )
}

fn events<R>(rows: &[R], list: impl Fn(&R) -> &[Event]) -> Table {
    let all = &flatten(rows, list);
    Table::new("Events")
        .column("kind", all, |(_, event)| i64::from(flag(event.kind).bits()))
        .column("receiver", all, |(_, event)| number(event.receiver))
        .column("sender", all, |(_, event)| number(event.sender))
        .column("point", all, |(_, event)| event.point.unwrap_or_default())
        .column("normal", all, |(_, event)| event.normal.unwrap_or_default())
}

/// The items of all rows' lists, each with the number of its row.
fn flatten<R, T>(rows: &[R], list: impl Fn(&R) -> &[T]) -> Vec<(i64, &T)> {
    let mut all: Vec<(i64, &T)> = Vec::new();
    for (row, number) in rows.iter().zip(0..) {
        all.extend(list(row).iter().map(|item| (number, item)));
    }
    all
}

fn flag(kind: EventKind) -> Events {
    match kind {
        EventKind::Block => Events::BLOCK,
        EventKind::Entity => Events::ENTITY,
        EventKind::Impact => Events::IMPACT,
        EventKind::Push => Events::PUSH,
        EventKind::Trigger => Events::TRIGGER,
        EventKind::Friction => Events::FRICTION,
        _ => Events::empty(),
    }
}

/// Pan, tilt and roll in degrees.
fn angles(orientation: Orientation, up: Up) -> [f32; 3] {
    if let Orientation::Angles(angles) = orientation {
        return angles;
    }
    // Tilt lifts the nose, which with z up is a turn against the y axis.
    let (order, nose_up) = if up == Up::Y { (EulerRot::YZX, 1.0) } else { (EulerRot::ZYX, -1.0) };
    let (pan, tilt, roll) = orientation.to_quat(up).to_euler(order);
    [pan, nose_up * tilt, roll].map(f32::to_degrees)
}
