//! The fixed words of a scene, such as modes and flags, which may be in any letter case.

use std::marker::PhantomData;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};

use super::scene::{Flag, KindName, Mode, Preset, Print, UpAxis};
use super::spelling;

/// `what` is the kind of word, for the message.
pub fn word<T: ValueEnum, E: Error>(what: &str, typed: &str) -> Result<T, E> {
    T::from_str(typed, true).map_err(|_| {
        let values: Vec<PossibleValue> =
            T::value_variants().iter().filter_map(T::to_possible_value).collect();
        let known: Vec<&str> = values.iter().map(PossibleValue::get_name).collect();
        E::custom(spelling::unknown(what, typed, &known))
    })
}

/// An error gets the word's own line only if it comes from within a visitor.
struct WordVisitor<T>(&'static str, PhantomData<T>);

impl<T: ValueEnum> Visitor<'_> for WordVisitor<T> {
    type Value = T;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "the {} in quotes", self.0)
    }

    fn visit_str<E: Error>(self, typed: &str) -> Result<T, E> {
        word(self.0, typed)
    }
}

macro_rules! words {
    ($($kind:ty: $what:literal),*) => {$(
        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(WordVisitor($what, PhantomData))
            }
        }
    )*};
}

words!(Flag: "flag", KindName: "kind", Mode: "mode", Preset: "preset", Print: "choice", UpAxis: "axis");
