//! The crate's own source files, for the tests that check its structure.

use std::path::Path;

use hullcast::internals::RequestKind;
use hullcast::internals::shaders::{Dialect, Needs, Program};

pub struct Source {
    /// From the crate's root, with forward slashes.
    pub path: String,
    pub text: String,
}

impl Source {
    /// The folder or the file directly in `src` or `shaders`.
    pub fn layer(&self) -> &str {
        self.path.split(['/', '.']).nth(1).unwrap()
    }
}

pub fn sources_in(folder: &str) -> Vec<Source> {
    let mut all = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap() {
        let entry = entry.unwrap();
        let path = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            all.extend(sources_in(&path));
        } else if path.ends_with(".rs") || path.ends_with(".wgsl") {
            all.push(Source { path, text: std::fs::read_to_string(entry.path()).unwrap() });
        }
    }
    all
}

/// Modules that together have every shader file but those of the self-test.
pub fn modules() -> Vec<String> {
    use RequestKind::{Move, Probe, Rotate, Scan, Steer, Walk};
    let programs =
        [Move, Walk, Rotate, Scan, Probe, Steer].map(|kind| Program::new(kind, 3, Needs::Polygons));
    let generous = Dialect { casts_rays: true, has_subgroups: true };
    (programs.into_iter().chain([
        Program::BODIES,
        Program::DRIVES,
        Program::new(Probe, 3, Needs::Shapes),
    ]))
    .map(|program| program.embedded().source(generous))
    .chain([Program::TRACES.source(Dialect::default())])
    .collect()
}
