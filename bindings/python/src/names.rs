//! The strings that stand for the engine's enums.

use hullcast::{Backend, Kind, Up};

use crate::error::{Error, Result};

pub fn up(argument: &str, name: &str) -> Result<Up> {
    choose(argument, name, &[("y", Up::Y), ("z", Up::Z)])
}

pub fn backend(name: &str) -> Result<Backend> {
    use Backend::{Auto, Cpu, Gpu, Rt};
    choose("backend", name, &[("auto", Auto), ("cpu", Cpu), ("gpu", Gpu), ("rt", Rt)])
}

pub fn kind(name: &str) -> Result<Kind> {
    use Kind::{Map, Model, Sprite, Terrain};
    choose(
        "kind",
        name,
        &[("model", Model), ("sprite", Sprite), ("map", Map), ("terrain", Terrain)],
    )
}

pub fn choose<T: Copy>(argument: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let known: Vec<String> = choices.iter().map(|(known, _)| format!("'{known}'")).collect();
        Error::value(format!("{argument} is '{name}', but must be one of {}", known.join(", ")))
    })
}
