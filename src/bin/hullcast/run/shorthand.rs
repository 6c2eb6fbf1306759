//! Values of a scene that have more than one form. They are read by hand, since an untagged enum
//! would lose the place and the cause of an error.

use std::marker::PhantomData;

use clap::ValueEnum;
use hullcast::Hull;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::limits;
use super::scene::Point;
use super::words::word;

/// One request, or a list of them.
pub struct Batch<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Batch<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BatchVisitor(PhantomData))
    }
}

struct BatchVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for BatchVisitor<T> {
    type Value = Batch<T>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a request or a list of requests")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Batch<T>, A::Error> {
        Ok(Batch(vec![T::deserialize(MapAccessDeserializer::new(map))?]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Batch<T>, A::Error> {
        limits::list(SeqAccessDeserializer::new(list)).map(Batch)
    }
}

/// An unsigned integer, which many programs write as `50.0`.
#[derive(Clone, Copy, Default)]
pub struct Whole<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WholeVisitor(PhantomData)).map(Self)
    }
}

struct WholeVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for WholeVisitor<T> {
    type Value = T;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a whole number")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        T::deserialize(number.into_deserializer())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        if number < 0.0 || number.fract() != 0.0 {
            return Err(E::custom(format!("{number} is no whole number from zero up")));
        }
        self.visit_u64(number as u64)
    }
}

#[derive(Clone, Copy)]
pub struct HullEntry(pub Hull);

impl<'de> Deserialize<'de> for HullEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(HullVisitor).map(Self)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum HullName {
    Narrow,
    Fat,
    Mesh,
    Shape,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HullKeys {
    frame: Option<Whole<usize>>,
    min: Option<Point>,
    max: Option<Point>,
}

struct HullVisitor;

impl<'de> Visitor<'de> for HullVisitor {
    type Value = Hull;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("\"narrow\", \"fat\", \"mesh\", \"shape\", a frame, or min and max")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Hull, E> {
        Ok(match word::<HullName, E>("hull", name)? {
            HullName::Narrow => Hull::Narrow,
            HullName::Fat => Hull::Fat,
            HullName::Mesh => Hull::Mesh,
            HullName::Shape => Hull::Shape,
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Hull, A::Error> {
        match HullKeys::deserialize(MapAccessDeserializer::new(map))? {
            HullKeys { frame: Some(frame), min: None, max: None } => Ok(Hull::Frame(frame.0)),
            HullKeys { frame: None, min: Some(min), max: Some(max) } => Ok(Hull::custom(min, max)),
            _ => Err(A::Error::custom("a hull needs either frame, or both min and max")),
        }
    }
}
