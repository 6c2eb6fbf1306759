//! What a batch leaves out.

use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::ids::Ids;
use crate::input::{self, Array};
use crate::names;

/// Chooses what a batch meets. What it ignores neither blocks nor gets events.
///
/// `ignore` is one entity. `ignore_content` saves the search for passable entities,
/// `use_polygons` meets models by their meshes and not as boxes, and `activate_triggers` sets off
/// the triggers near each path.
#[pyclass(frozen, module = "hullcast")]
pub struct Filter {
    /// Only a world can turn this into a handle.
    ignored: Option<i64>,
    rest: hullcast::Filter,
}

type Switch = fn(hullcast::Filter) -> hullcast::Filter;

#[pymethods]
impl Filter {
    #[new]
    #[pyo3(signature = (
        *, ignore = None, ignore_kinds = Vec::new(), ignore_groups = None,
        ignore_level = false, ignore_content = false, ignore_passable_models = false,
        use_polygons = false, activate_triggers = false,
    ))]
    fn new(
        ignore: Option<&Array>,
        ignore_kinds: Vec<String>,
        ignore_groups: Option<&Array>,
        ignore_level: bool,
        ignore_content: bool,
        ignore_passable_models: bool,
        use_polygons: bool,
        activate_triggers: bool,
    ) -> Result<Self> {
        let switches: [(bool, Switch); 5] = [
            (ignore_level, hullcast::Filter::ignore_level),
            (ignore_content, hullcast::Filter::ignore_content),
            (ignore_passable_models, hullcast::Filter::ignore_passable_models),
            (use_polygons, hullcast::Filter::use_polygons),
            (activate_triggers, hullcast::Filter::activate_triggers),
        ];
        let mut rest = hullcast::Filter::new();
        for (_, switch) in switches.into_iter().filter(|&(is_on, _)| is_on) {
            rest = switch(rest);
        }
        for name in ignore_kinds {
            rest = rest.ignore_kind(names::kind(&name)?);
        }
        for number in ignore_groups.map_or(Ok(Vec::new()), |it| input::rows("ignore_groups", it))? {
            rest = rest.ignore_groups(1 << group(number)?);
        }
        let ignored = ignore.map(|id| input::one_id("ignore", id)).transpose()?;
        Ok(Self { ignored, rest })
    }
}

pub fn resolve(filter: Option<&Filter>, ids: &Ids) -> Result<hullcast::Filter> {
    Ok(match filter {
        Some(Filter { ignored: Some(number), rest }) => rest.ignore(ids.get(*number)?),
        Some(Filter { ignored: None, rest }) => *rest,
        None => hullcast::Filter::new(),
    })
}

pub fn group(number: i64) -> Result<u8> {
    (u8::try_from(number).ok().filter(|&group| group < 32))
        .ok_or_else(|| Error::value(format!("a group is {number}, but must be from 0 to 31")))
}
