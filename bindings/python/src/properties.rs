//! The keyword arguments that describe entities, which adding and changing them share.

use hullcast::glam::Quat;
use hullcast::{Entity, Events, Hull};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{Error, Result};
use crate::filter::group;
use crate::input::{Array, Batch, Column, Vector};

type Change = Box<dyn Fn(&mut [Entity]) + Send + Sync>;

/// Each keyword that was given, as a change to the entities of its batch.
pub struct Properties(Vec<Change>);

impl Properties {
    pub fn read(batch: &mut Batch, keywords: Option<&Bound<PyDict>>) -> Result<Self> {
        let given = keywords.into_iter().flatten().filter(|(_, value)| !value.is_none());
        let read = |(name, value): (Array, Array)| read(batch, &name.to_string(), &value);
        Ok(Self(given.map(read).collect::<Result<_>>()?))
    }

    pub fn apply(&self, entities: &mut [Entity]) {
        self.0.iter().for_each(|change| change(entities));
    }
}

fn read(batch: &mut Batch, name: &str, value: &Array) -> Result<Change> {
    Ok(match name {
        "angles" => per_row(batch.read::<Vector>("angles", value)?, Entity::angles),
        "quaternion" => per_row(batch.read("quaternion", value)?, |entity, parts| {
            entity.orientation(Quat::from_array(parts))
        }),
        "hull" => per_row(batch.read("hull", value)?, |entity, [low, high]: [Vector; 2]| {
            entity.hull(Hull::custom(low, high))
        }),
        "scale" => per_row(batch.read::<Vector>("scale", value)?, Entity::scale),
        "push" => per_row(batch.read("push", value)?, Entity::push),
        "group" => per_row(batch.read("group", value)?.try_map(group)?, Entity::group),
        "trigger_range" => per_row(batch.read("trigger_range", value)?, Entity::trigger_range),
        "events" => per_row(batch.read("events", value)?.try_map(events)?, Entity::events),
        "user_data" => per_row(batch.read("user_data", value)?, |entity, number: i64| {
            entity.user_data(number.cast_unsigned())
        }),
        "passable" => for_all(name, value, |entity| &mut entity.passable)?,
        "polygon" => for_all(name, value, |entity| &mut entity.polygon)?,
        "round" => for_all(name, value, |entity| &mut entity.round)?,
        _ => return Err(Error::type_(format!("got an unexpected keyword argument '{name}'"))),
    })
}

fn per_row<T: Copy + Send + Sync + 'static>(
    column: Column<T>,
    with: fn(Entity, T) -> Entity,
) -> Change {
    Box::new(move |entities| column.apply(entities, with))
}

fn for_all(name: &str, value: &Array, flag: fn(&mut Entity) -> &mut bool) -> Result<Change> {
    let is_set: bool =
        value.extract().map_err(|_| Error::type_(format!("{name} must be True or False")))?;
    Ok(Box::new(move |entities| entities.iter_mut().for_each(|entity| *flag(entity) = is_set)))
}

fn events(bits: i64) -> Result<Events> {
    (u32::try_from(bits).ok().and_then(Events::from_bits))
        .ok_or_else(|| Error::value(format!("events is {bits}, but must be made of Event's flags")))
}
