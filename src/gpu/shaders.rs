//! The shaders' text. WGSL has no imports, so files are joined into one module for each
//! operation.

use naga::Module;
use naga::front::wgsl::{ParseError, parse_str};

use super::exact::make_exact;
use crate::operation::Verb;
use crate::records::CORNER;

macro_rules! join_shaders {
    ($($path:literal),* $(,)?) => {
        concat!($(include_str!(concat!("../../shaders/", $path, ".wgsl"))),*)
    };
}

const COMMON: &str = join_shaders![
    "math/rotation",
    "math/scalar",
    "math/trigonometry",
    "math/vector",
    "records/entity",
    "records/geometry",
    "records/outcomes",
    "records/requests",
    "shapes/bounds",
    "shapes/box_box",
    "shapes/box_contact",
    "shapes/bulk",
    "shapes/ellipsoid",
    "shapes/ellipsoid_triangle",
    "shapes/heights",
    "shapes/mesh",
    "shapes/obb",
    "shapes/ray_triangle",
    "shapes/separation",
    "motion/conflict",
    "motion/escape",
    "motion/filter",
    "motion/footing",
    "motion/gait",
    "motion/glide",
    "motion/journey",
    "motion/mover",
    "motion/obstacle",
    "motion/overlap",
    "motion/passage",
    "motion/planes",
    "motion/rotate",
    "motion/sensors",
    "motion/slack",
    "motion/stride",
    "motion/sweep",
    "motion/trace",
    "motion/walk",
    "search/parts",
    "search/pool",
    "search/traversal",
    "search/view",
    "passes/buffers",
    "passes/fit",
    "passes/order",
    "passes/sort",
];

/// What a module is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub verb: Verb,
    pub contact_room: usize,
    /// Movers remember their paths, which push events need. That costs registers.
    pub keeps_trail: bool,
}

impl Program {
    /// The kernels that are the same for all operations are taken from this one too.
    pub const TRACES: Self =
        Self { verb: Verb::Trace, contact_room: CORNER as usize, keeps_trail: false };

    pub fn source(self) -> String {
        let Self { verb, contact_room, keeps_trail }: Self = self;
        let own: &str = match verb {
            Verb::Trace => join_shaders!["operations/traces", "operations/unturned"],
            Verb::Move => join_shaders!["operations/moves", "operations/unturned", "passes/rounds"],
            Verb::Walk => join_shaders!["operations/walks", "operations/unturned", "passes/rounds"],
            Verb::Rotate => join_shaders!["operations/rotations", "passes/rounds"],
        };
        format!(
            "const MAX_CONTACTS: u32 = {contact_room}u; const KEEPS_TRAIL: bool = {keeps_trail};\n{COMMON}{own}"
        )
    }

    /// The size of an answer to a move, a walk or a rotation, counted in contacts.
    pub fn answer_rows(self) -> usize {
        const POSE_ROWS: usize = 3;
        1 + self.contact_room + if self.verb == Verb::Rotate { POSE_ROWS } else { 0 }
    }
}

pub fn parse(source: &str) -> Result<Module, String> {
    parse_str(source).map_err(|error: ParseError| error.emit_to_string(source))
}

pub fn parse_exact(source: &str) -> Result<Module, String> {
    let mut module: Module = parse(source)?;
    make_exact(&mut module)?;
    Ok(module)
}
