//! How large a scene may be.

use std::marker::PhantomData;

use hullcast::demo::MAX_ENTITIES;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub const MAX_FILE_SIZE: u64 = 1 << 30;

/// The most bytes of results that wait for the last step.
pub const MAX_HELD_BYTES: u64 = 4 << 30;

/// Reads a list, but stops at the most entities that a world holds, since `{}` takes far more room in memory than in a file.
pub fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(source: D) -> Result<Vec<T>, D::Error> {
    source.deserialize_seq(ListVisitor(PhantomData))
}

pub fn some_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    source: D,
) -> Result<Option<Vec<T>>, D::Error> {
    list(source).map(Some)
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
        let mut items: Vec<T> = Vec::new();
        while let Some(item) = list.next_element()? {
            if items.len() == MAX_ENTITIES {
                return Err(A::Error::custom(format!(
                    "the list passes the limit of {MAX_ENTITIES}"
                )));
            }
            items.push(item);
        }
        Ok(items)
    }
}
