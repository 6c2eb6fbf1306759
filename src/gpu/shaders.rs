//! The shaders' text. WGSL has no imports, so all files are joined into one module.

use naga::Module;
use naga::front::wgsl::{ParseError, parse_str};

use super::exact::make_exact;

macro_rules! join_shaders {
    ($($path:literal),* $(,)?) => {
        concat!($(include_str!(concat!("../../shaders/", $path, ".wgsl"))),*)
    };
}

pub const SOURCE: &str = join_shaders![
    "math/scalar",
    "math/vector",
    "records",
    "shapes/bounds",
    "shapes/box_box",
    "shapes/box_contact",
    "shapes/ellipsoid",
    "shapes/ellipsoid_triangle",
    "shapes/obb",
    "shapes/ray_triangle",
    "shapes/separation",
    "motion/glide",
    "motion/mover",
    "motion/obstacle",
    "motion/overlap",
    "motion/planes",
    "motion/slack",
    "motion/sweep",
    "motion/trace",
    "search/view",
    "search/walk",
    "passes/buffers",
    "passes/fit",
    "passes/moves",
    "passes/sort",
    "passes/traces",
];

pub fn parse(source: &str) -> Result<Module, String> {
    parse_str(source).map_err(|error: ParseError| error.emit_to_string(source))
}

pub fn parse_exact(source: &str) -> Result<Module, String> {
    let mut module: Module = parse(source)?;
    make_exact(&mut module)?;
    Ok(module)
}
